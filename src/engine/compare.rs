//! What changed? Every command that sets two diagnoses side by side takes its answer from here.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use foldhash::fast::RandomState;
use schemars::JsonSchema;
use serde::Serialize;

use super::{EntryState, FindingState, Report, Snapshot};
use crate::base::{Machine, Text};
use crate::model::{EntryId, Severity};

/// A report, and the machine whose overlay it was made on.
#[derive(Clone, Copy)]
pub struct Diagnosis<'s> {
    pub machine: &'s Machine,
    pub report: &'s Report,
}

impl Diagnosis<'_> {
    /// A path before any move, by which two states can be compared.
    pub fn home(&self, path: &Path) -> PathBuf {
        self.machine.overlay.before_moves(path)
    }
}

/// Which entry is which, and which findings came and went. Each number is a place in its side's findings.
pub struct Comparison {
    entries: Pairing,
    findings: Pairing,
    /// The later findings whose fingerprint the earlier side lacks.
    pub new_findings: Vec<usize>,
    pub resolved_findings: Vec<usize>,
}

impl Comparison {
    pub fn of(before: Diagnosis, after: Diagnosis) -> Self {
        Self::new(&Snapshot::of(before), &Snapshot::of(after))
    }

    pub fn new(before: &Snapshot, after: &Snapshot) -> Self {
        let mut entries = Pairing::new(before.entries.len(), after.entries.len());
        // An edit may change a name, a matcher or a command, so entries of one file are matched by less and less.
        for round in ENTRY_ROUNDS {
            // Among equals, what is loaded pairs with what is loaded.
            for is_strict in [true, false] {
                entries.pair_by(&before.entries, &after.entries, |entry| {
                    let (file, is_loaded) = (entry.home()?, is_strict && entry.status.is_loaded());
                    Some((&entry.host, entry.kind, file, is_loaded, entry_likeness(entry, round)))
                });
            }
        }
        let is_alarm = |finding: &FindingState| finding.severity > Severity::Info;
        let mut findings = Pairing::new(before.findings.len(), after.findings.len());
        findings.pair_by(&before.findings, &after.findings, |it| Some((&it.fingerprint, is_alarm(it))));
        let (resolved_findings, new_findings) = (unpaired(&findings.later), unpaired(&findings.earlier));
        // A move, or an edit nearby, changes a fingerprint and leaves the fault.
        for round in 0..4 {
            findings.pair_by(&before.findings, &after.findings, |finding| {
                let identity = finding.fresh?.identity.as_str();
                let (subject, quote) = identity.split_once('\0').unwrap_or_default();
                let likeness = [identity, subject, quote, ""][round];
                Some((&finding.host, &finding.rule, finding.home(), is_alarm(finding), likeness))
            });
        }
        Self { entries, findings, new_findings, resolved_findings }
    }

    /// What has become of an earlier entry. What is built in is listed only when it wins, and has no pair.
    pub fn later(&self, was: EntryId) -> Option<EntryId> {
        self.entries.later[was.0].map(EntryId)
    }

    pub fn earlier(&self, now: EntryId) -> Option<EntryId> {
        self.entries.earlier[now.0].map(EntryId)
    }

    /// The later finding about the same fault, even if it now quotes other text.
    pub fn later_finding(&self, was: usize) -> Option<usize> {
        self.findings.later[was]
    }

    /// The new findings that are not an earlier fault in other words.
    pub fn new_faults(&self) -> impl Iterator<Item = usize> {
        self.new_findings.iter().copied().filter(|now| self.findings.earlier[*now].is_none())
    }
}

/// Whether a round compares an entry's name, its command line, its matcher and its place in its file.
const ENTRY_ROUNDS: [[bool; 4]; 7] = [
    [true, true, true, true],
    [true, true, true, false],
    [true, true, false, false],
    [false, true, false, false],
    [true, false, true, false],
    [true, false, false, false],
    [false; 4],
];

fn entry_likeness<'e>(entry: &'e EntryState, round: [bool; 4]) -> impl Eq + Hash + use<'e> {
    let (EntryState { name, key_path, details, .. }, [has_name, has_line, has_matcher, has_place]) =
        (entry, round);
    let (line, place) =
        (has_line.then_some((&details.command, &details.args)), has_place.then_some(*key_path));
    (has_name.then_some(&**name), line, has_matcher.then_some(&details.matcher), place)
}

enum_with_words! {
    /// A part of an entry that is compared.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
    #[serde(rename_all = "kebab-case")]
    #[schemars(rename = "Field")]
    pub enum Detail, pub fn noun() -> Text {
        Matcher => Text("matcher", "matcher "),
        /// A hook's command line, or a server's program.
        Command => Text("command", "命令"),
        Url => Text("URL", "地址"),
        /// A server's arguments.
        Arguments => Text("list of arguments", "参数"),
        Timeout => Text("timeout", "超时时间"),
        Description => Text("description", "描述"),
        /// What the host does with the action if a hook fails.
        OnError => Text("`onError`", "`onError` "),
        Async => Text("`async`", "`async` "),
    }
}

/// A part of an entry that differs.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Edit {
    pub field: Detail,
    /// As it was and as it is, masked. Null for a server's arguments, which no report holds.
    pub values: Option<[String; 2]>,
}

/// What an entry says now that it did not. A part that either side lacks, as an unread file does, is passed over.
pub fn edits(was: &EntryState, now: &EntryState) -> Vec<Edit> {
    let [old, new] = [was, now].map(|EntryState { details, .. }| {
        let is_url = details.target.as_ref().is_some_and(|target| target.contains("://"));
        let runs = if is_url { Detail::Url } else { Detail::Command };
        let line = details.command.iter().chain(&details.target).chain(&details.args).cloned();
        [
            (Detail::Matcher, details.command.as_ref().map(|_| details.matcher.clone().unwrap_or_default())),
            (runs, line.reduce(|line, word| line + " " + &word)),
            (Detail::Arguments, details.args_digest.clone()),
            (Detail::Timeout, details.timeout_ms.map(|ms| format!("{ms} ms"))),
            (Detail::Description, details.description.as_deref().map(String::from)),
            (Detail::OnError, details.fails_closed.map(|denies| if denies { "deny" } else { "" }.into())),
            (Detail::Async, details.background.map(|it| it.to_string())),
        ]
    });
    let edit = |((field, old), (_, new)): ((Detail, Option<String>), (Detail, Option<String>))| {
        let values = [old?, new?];
        (values[0] != values[1])
            .then(|| Edit { field, values: (field != Detail::Arguments).then_some(values) })
    };
    old.into_iter().zip(new).filter_map(edit).collect()
}

/// For each item of one side, its place on the other.
struct Pairing {
    later: Vec<Option<usize>>,
    earlier: Vec<Option<usize>>,
}

impl Pairing {
    fn new(before: usize, after: usize) -> Self {
        Self { later: vec![None; before], earlier: vec![None; after] }
    }

    /// Pairing, in order, the items that are still single and have the same key.
    fn pair_by<'i, T, K: Eq + Hash>(
        &mut self,
        before: &'i [T],
        after: &'i [T],
        key: impl Fn(&'i T) -> Option<K>,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>, RandomState> = HashMap::default();
        for was in unpaired(&self.later) {
            if let Some(key) = key(&before[was]) {
                waiting.entry(key).or_default().push_back(was);
            }
        }
        if waiting.is_empty() {
            return;
        }
        for now in unpaired(&self.earlier) {
            if let Some(was) = key(&after[now]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                (self.later[was], self.earlier[now]) = (Some(now), Some(was));
            }
        }
    }
}

fn unpaired(side: &[Option<usize>]) -> Vec<usize> {
    (0..side.len()).filter(|index| side[*index].is_none()).collect()
}
