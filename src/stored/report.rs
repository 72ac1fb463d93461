//! Opens a JSON report of any release, for `diff`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::fingerprints;
use crate::base::{MASK, Text, secrets};
use crate::engine::{Diagnosis, EntryDetails, EntryState, Health, Report, Request, Snapshot};
use crate::model::Status;
use crate::rules::{self, Impact};

#[derive(Deserialize)]
struct Stored {
    zdiag_version: Option<String>,
    #[serde(flatten)]
    snapshot: Snapshot<'static>,
}

/// The report at `path`, in the terms of the diagnosis that it is to be compared with.
pub fn read(path: &Path, now: Diagnosis, request: &Request) -> Result<Snapshot<'static>, String> {
    let Stored { zdiag_version, snapshot: mut stored } = super::read_json(path, Text("the report", "报告"))?;
    if zdiag_version.as_deref() != Some("0.1.0") {
        leave_out_observations(&mut stored, now.report);
        return Ok(stored.for_this_run(now.machine, request));
    }
    migrate_from_0_1(&mut stored, &Snapshot::of(now));
    let mut stored = stored.for_this_run(now.machine, request);
    let earlier = fingerprints::earlier(now.machine, now.report).into_iter();
    let today: HashMap<_, _> = earlier.map(|earlier| (earlier.own, &earlier.finding.fingerprint)).collect();
    for finding in &mut stored.findings {
        if let Some(fingerprint) = today.get(&*finding.fingerprint) {
            finding.fingerprint = fingerprint.to_string().into();
        }
    }
    Ok(stored)
}

/// `diff` compares what the files say, so what a host's records added to a report is taken out again.
fn leave_out_observations(stored: &mut Snapshot, now: &Report) {
    let observed: HashSet<_> = rules::observed::ALL.iter().map(|rule| rule.id.to_string()).collect();
    stored.findings.retain(|finding| !observed.contains(&finding.rule));
    let mut overruled = HashSet::new();
    for entry in &mut stored.entries {
        let Some(health) = entry.health_by_files.take() else { continue };
        entry.health = health;
        if health == Health::Inactive {
            overruled.insert(&*entry.id);
        }
    }
    // The finding that drops an entry was lowered to a note if the record showed that it loaded.
    for finding in
        stored.findings.iter_mut().filter(|it| it.entries.iter().any(|id| overruled.contains(&**id)))
    {
        if let Some(same) = now.every_finding().find(|it| it.fingerprint == finding.fingerprint) {
            finding.severity = same.severity;
        }
    }
}

/// Both releases that call themselves 0.1.0 stored no health, and masked less.
fn migrate_from_0_1(stored: &mut Snapshot, now: &Snapshot) {
    const OF_FIRST_RELEASE: usize = 9;
    const WARNINGS: [&str; 18] = [
        "file-utf16",
        "hook-matcher-dead",
        "hook-path-unexpanded",
        "hook-path-unquoted",
        "hook-program-missing",
        "hook-quote-unclosed",
        "hook-script-relative",
        "hook-variable-unset",
        "subagent-skill-only",
        "hook-input-variable",
        "hook-variable-foreign",
        "link-as-text",
        "mcp-approval-never-matches",
        "mcp-script-missing",
        "mcp-stranded",
        "plugin-path-relative",
        "script-crlf",
        "subagent-server-missing",
    ];
    let is_first = stored.hosts.iter().any(|host| host.release_source.is_none());
    stored.known_warnings = Some(if is_first { &WARNINGS[..OF_FIRST_RELEASE] } else { &WARNINGS });
    let rules: HashMap<_, _> = rules::all().map(|rule| (rule.id.to_string(), rule)).collect();
    let statuses: HashMap<_, _> =
        stored.entries.iter().map(|entry| (entry.id.clone(), entry.status)).collect();
    let mut impacts = HashMap::<_, Impact>::new();
    for finding in &stored.findings {
        let Some(rule) = rules.get(&finding.rule) else { continue };
        // A rejected file's finding also lists what its switches no longer turn off.
        let is_of_active = finding.entries.iter().all(|id| statuses.get(id) == Some(&Status::Active));
        let impact = rule.impact_at(finding.severity).min(if is_of_active {
            Impact::Blocks
        } else {
            Impact::Doubtful
        });
        for id in &finding.entries {
            impacts.entry(id).and_modify(|worst| *worst = impact.max(*worst)).or_insert(impact);
        }
    }
    let today: HashMap<_, _> = now.entries.iter().map(|entry| (&*entry.id, &entry.details)).collect();
    for entry in &mut stored.entries {
        let impact = impacts.get(&entry.id).copied().unwrap_or_default();
        entry.health = entry.health.max(Health::of(entry.status, impact));
        let today = today.get(&*entry.id).copied();
        mask_again(entry, today);
    }
}

/// Masks an entry's texts as today's are, so that other masks neither show a secret nor count as an edit.
fn mask_again(entry: &mut EntryState, today: Option<&EntryDetails>) {
    let again = |old: &str, today: Option<&str>| {
        let masked = secrets::mask(old);
        today.filter(|today| may_be(&masked, today)).unwrap_or(&masked).to_owned()
    };
    entry.reason = again(&entry.reason, None).into();
    let (old, none) = (&mut entry.details, EntryDetails::default());
    let today = today.unwrap_or(&none);
    let arguments: Vec<_> = old.args.iter().map(String::as_str).collect();
    let arguments = secrets::mask_arguments(old.command.as_deref().unwrap_or_default(), &arguments);
    old.args = arguments
        .iter()
        .enumerate()
        .map(|(at, old)| again(old, today.args.get(at).map(String::as_str)))
        .collect();
    for (old, today) in [
        (&mut old.command, &today.command),
        (&mut old.matcher, &today.matcher),
        (&mut old.target, &today.target),
    ] {
        *old = old.as_deref().map(|old| again(old, today.as_deref()));
    }
    old.description = old.description.as_deref().map(|old| again(old, today.description.as_deref()).into());
}

/// Whether `text` has all that `masked` shows, with anything in place of each mask.
fn may_be(masked: &str, text: &str) -> bool {
    let Some((start, rest)) = masked.split_once(MASK) else { return false };
    let (middle, end) = rest.rsplit_once(MASK).unwrap_or(("", rest));
    let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inside
        .and_then(|text| middle.split(MASK).try_fold(text, |text, part| Some(text.split_once(part)?.1)))
        .is_some()
}
