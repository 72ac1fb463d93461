//! The keys that `zdiag why` adds to the report.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::engine::{Explanation, Health, Link, PathRole, Recent, Topic, View};
use crate::model::{HostId, Kind, Profile};
use crate::output::text::{chain, explanation, observed, recent, verdict};
use crate::rules::guidance;

/// What `zdiag why` says for one host.
#[derive(Serialize, JsonSchema)]
pub(super) struct Answer<'r> {
    host: HostId,
    /// One sentence.
    verdict: String,
    /// The worst among the entries that were asked about. Null if nothing was found.
    health: Option<Health>,
    /// The ids of the parts that make a plugin less healthy.
    faulty_parts: Vec<&'r str>,
    /// The ids of the entries that were asked about.
    subjects: Vec<&'r str>,
    /// Where the host looks for such things, in order.
    looked_in: Vec<Cow<'r, str>>,
    /// What the subjects name, and what that names in turn.
    names: Vec<Naming<'r>>,
    /// What names the subjects.
    named_by: Vec<Naming<'r>>,
    /// When an edit takes effect.
    timing: Vec<String>,
    rests_on: Basis,
    /// What could still find a fault in the subjects. Null if none is active.
    next_step: Option<String>,
    /// Where it would have to be, if it is not read.
    belongs_in: Vec<&'static str>,
    /// Where a name stands that has no entry, such as in another agent's files.
    occurs_in: Vec<Occurrence<'r>>,
    /// The other folders whose sessions have it, if this one does not.
    other_folders: Vec<Cow<'r, str>>,
    /// What is no fault, and may yet be why it does less than was hoped.
    remarks: Vec<String>,
}

/// What an answer rests on.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Basis {
    /// The files alone.
    Files,
    /// The files, and the host's record of a session in this folder.
    Records,
}

/// What `zdiag why` with no argument says of one file, for one host.
#[derive(Serialize, JsonSchema)]
pub(super) struct RecentFile<'r> {
    host: HostId,
    path: Cow<'r, str>,
    #[schemars(extend("format" = "date-time"))]
    saved: String,
    /// The ids of the entries that it holds, or that use it.
    subjects: Vec<&'r str>,
    verdict: String,
    /// The cause, and what to do. It may be empty.
    advice: String,
}

#[derive(Serialize, JsonSchema)]
struct Occurrence<'r> {
    kind: Kind,
    path: Cow<'r, str>,
    line: Option<usize>,
}

/// One entry's name for something else.
#[derive(Serialize, JsonSchema)]
struct Naming<'r> {
    /// The id of the entry that has the name.
    from: &'r str,
    /// The key under which it stands.
    key: &'static str,
    name: String,
    path: String,
    line: usize,
    /// The id of the entry that it leads to.
    to: Option<&'r str>,
    /// The nearest name that exists, if this one does not.
    meant: Option<String>,
    /// Whether the host finds what is named.
    holds: bool,
    /// Where it leads, in words.
    outcome: String,
}

pub fn keys(explanation: &Explanation) -> Map<String, Value> {
    let suggestions =
        if let Topic::Unknown(_, nearest) = &explanation.topic { nearest.as_slice() } else { &[] };
    Map::from_iter([
        ("why".into(), answers(explanation, explanation.hosts()).into()),
        ("suggestions".into(), json!(suggestions)),
        ("log".into(), json!(explanation.view.log())),
    ])
}

/// `why` has the whole answer for each item of `recent`, in the same order.
pub fn recent_keys(view: &View, files: &[Recent]) -> Map<String, Value> {
    let of_host = |file: &Recent, host: &'static Profile| {
        let recent::Summary { verdict, advice, .. } = recent::summary(file, host);
        let subjects = file.explanation.subject_ids(host).map(|id| view.report.stable_id(id)).collect();
        let (path, saved) = (file.path.to_string_lossy(), file.saved.to_string());
        json!(RecentFile { host: host.id, path, saved, subjects, verdict, advice })
    };
    let listed =
        files.iter().flat_map(|file| recent::hosts(file).into_iter().map(|host| of_host(file, host)));
    Map::from_iter([
        ("recent".into(), listed.collect()),
        (
            "why".into(),
            files.iter().flat_map(|file| answers(&file.explanation, recent::hosts(file))).collect(),
        ),
        ("log".into(), json!(view.log())),
    ])
}

fn answers(explanation: &Explanation, hosts: Vec<&'static Profile>) -> Vec<Value> {
    let report = explanation.view.report;
    let of_host = |host: &'static Profile| {
        let kinds = explanation.kinds(host);
        let places = kinds
            .iter()
            .flat_map(|kind| explanation.search_order(host, *kind))
            .filter_map(|(place, _)| Some(place?.path.to_string_lossy()));
        let is_unread = matches!(explanation.topic, Topic::Unread(..) | Topic::Elsewhere(_));
        let homes = kinds.iter().filter(|_| is_unread).flat_map(|kind| guidance::about(host.id, *kind).homes);
        let occurrences = explanation.occurrences.iter().map(|occurrence| Occurrence {
            kind: occurrence.kind,
            path: occurrence.path.to_string_lossy(),
            line: occurrence.line,
        });
        let active = observed::active_subjects(explanation, host);
        let of_path = match explanation.path_role(host) {
            Some(PathRole::OtherSession(folder) | PathRole::InPlugin(folder)) => Some(folder),
            _ => None,
        };
        let sessions = explanation.other_sessions.iter().filter(|session| session.host == host);
        let other_folders = sessions.map(|session| session.folder.as_path()).chain(of_path);
        json!(Answer {
            host: host.id,
            verdict: verdict::verdict(explanation, host),
            health: explanation
                .health(host)
                .filter(|health| *health != Health::Ok || !verdict::is_bystander(explanation, host)),
            faulty_parts: explanation.faulty_parts(host).into_iter().map(|id| report.stable_id(id)).collect(),
            subjects: explanation.subject_ids(host).map(|id| report.stable_id(id)).collect(),
            looked_in: places.collect(),
            names: explanation.needs(host).iter().map(|link| naming(explanation, link)).collect(),
            named_by: explanation.needed_by(host).iter().map(|link| naming(explanation, link)).collect(),
            timing: explanation::timings(explanation, host),
            rests_on: observed::session(&explanation.view, host).map_or(Basis::Files, |_| Basis::Records),
            next_step: (!active.is_empty())
                .then(|| observed::next_step(explanation.view.machine, active.into_iter())),
            belongs_in: homes.collect(),
            occurs_in: occurrences.collect(),
            other_folders: other_folders.map(|folder| folder.to_string_lossy()).collect(),
            remarks: explanation::remarks(explanation, host),
        })
    };
    hosts.into_iter().map(of_host).collect()
}

fn naming<'r>(explanation: &Explanation<'r>, link: &Link) -> Naming<'r> {
    let (report, reference) = (explanation.view.report, link.reference);
    Naming {
        from: report.stable_id(link.holder),
        key: reference.key,
        name: reference.shown(),
        path: reference.source.path.to_string_lossy().into(),
        line: reference.line(),
        to: reference.found.entry().map(|id| report.stable_id(id)),
        meant: reference.shown_meant(),
        holds: link.holds,
        outcome: chain::destination(explanation.view.machine, report, link),
    }
}
