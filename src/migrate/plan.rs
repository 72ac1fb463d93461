//! A whole migration: what becomes of each thing at the source, and the files that it takes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::item::{Content, Item, ItemLocation};
use super::precheck::{Precheck, PrecheckResult};
use super::row::{Pending, Row, RowOutcome};
use super::sources::{SourceItems, deny_rules};
use super::staging::{self, Packed, StagedFiles};
use super::targets::Target;
use super::trial::{TrialResult, Validator};
use super::{Agent, Note, Reason, Route, remarks};
use crate::base::Machine;
use crate::base::machine::ScopeFilter;
use crate::engine;
use crate::fix::gate::{Gate, Risk};
use crate::model::{Entry, Kind, NamedReleases, Profile, Scope};

pub struct MigrationRequest {
    pub route: Route,
    /// The route's host, in the release that was asked for.
    pub to: &'static Profile,
    /// Empty for every kind.
    pub only: Vec<Kind>,
    pub gate: Gate,
    pub private_to_user: bool,
    pub assume_trusted: bool,
    /// For either side. A host that is not named has the installed release.
    pub releases: NamedReleases,
}

pub struct MigrationPlan {
    pub route: Route,
    /// The release that the copies were checked against.
    pub host: &'static Profile,
    pub rows: Vec<Row>,
    pub files: StagedFiles,
    /// What holds for the migration as a whole.
    pub remarks: Vec<String>,
    /// With both scopes in reach.
    pub machine: Machine,
}

impl MigrationPlan {
    /// The machine's reach says whose things are carried. They are judged against everyone's.
    pub fn new(machine: &Machine, request: &MigrationRequest) -> Self {
        let mut whole = machine.clone();
        whole.scope = ScopeFilter::All;
        // A user's switch reaches into a project, but a project's has no say over the user's things.
        let mut source = SourceItems::of(
            request.route.from,
            if machine.reads_workspace() { &whole } else { machine },
            &request.releases,
        );
        source.look_below(request.route.from);
        let is_in_reach = |item: &&Item| machine.reads_user() || item.location.scope == Scope::Workspace;
        let items = source.items.iter().filter(is_in_reach).filter(|item| request.covers(item));
        Self::for_items(&whole, &source, items.collect(), request)
    }

    fn for_items(
        machine: &Machine,
        source: &SourceItems,
        mut items: Vec<&Item>,
        request: &MigrationRequest,
    ) -> Self {
        // Neither `zdiag.toml` nor a baseline may hide what a copy would break.
        let assume_trusted = request.assume_trusted;
        let asked = engine::Request {
            hosts: vec![request.to],
            assume_trusted,
            releases: request.releases.clone(),
            ..Default::default()
        };
        let diagnose = |machine: &Machine| engine::diagnose(machine, &asked);
        let before = diagnose(machine);
        let target = Target { machine, report: &before, route: request.route, host: before.hosts[0] };
        let (route, precheck) =
            (target.route, Precheck::new(&target, source, request.private_to_user, &request.gate));
        items.sort_by_key(|item| admission_order(item));

        let (mut rows, mut planned_writes, mut owners) = (Vec::new(), Vec::<Packed>::new(), Vec::new());
        let mut repeats = Vec::new();
        let decisions: Vec<_> = items.iter().map(|item| precheck.decision(item)).collect();
        let left = Left::new(items.iter().copied().zip(decisions.iter().map(|(decision, _)| decision)));
        for (item, (mut decision, mut notes)) in items.into_iter().zip(decisions) {
            if matches!(&decision, PrecheckResult::Candidate(planned) if !planned.is_off) {
                let risks = left.risks_to(item, route.from, machine);
                match precheck.ask_gate(item, &risks) {
                    Ok(()) => notes.extend(risks.into_iter().map(Note::Risk)),
                    Err(reason) => decision = PrecheckResult::Stays(reason),
                }
            }
            let result = match decision {
                PrecheckResult::Stays(reason) => Err(reason),
                PrecheckResult::Present(id) => Ok(present(&before[id], &mut notes)),
                PrecheckResult::Candidate(planned) => {
                    let destination = planned.path.clone();
                    let original =
                        planned_writes.iter().position(|other| other.planned.is_repeated_by(&planned));
                    repeats.extend(original.map(|original| (rows.len(), original)));
                    let packed =
                        original.is_none().then(|| Packed::new(machine, planned, &item.location, &mut notes));
                    packed.transpose().map(|packed| {
                        owners.extend(packed.is_some().then_some(rows.len()));
                        planned_writes.extend(packed);
                        (RowOutcome::Present, destination)
                    })
                }
            };
            rows.push(Pending { item, notes, result });
        }

        let validator = Validator {
            machine,
            before: &before,
            diagnose: &diagnose,
            assume_trusted,
            gate: &request.gate,
            planned_writes: &planned_writes,
        };
        let verdict = validator.verdict();
        for (index, reason) in &verdict.refused {
            let row = &mut rows[owners[*index]];
            row.result = Err(blame_subfolder(machine, &row.item.location, reason));
        }
        let mut remarks = Vec::new();
        if let Some(trial) = &verdict.passed {
            let (result, mut told) = (TrialResult::new(&validator, trial), HashSet::new());
            for index in &verdict.admitted {
                rows[owners[*index]].land(&result, &planned_writes[*index].planned, &mut told);
            }
            let carried: Vec<_> =
                verdict.admitted.iter().map(|index| &planned_writes[*index].planned).collect();
            remarks = remarks::on(route, &carried, &result, &told);
        }
        for (row, original) in repeats {
            rows[row].result = rows[owners[original]].result.clone();
        }

        let mut rows: Vec<_> = rows.into_iter().map(|row| row.worded(route, machine)).collect();
        rows.sort_by_key(|row| (row.kind, row.scope != Scope::User));
        let files = verdict.passed.map(|trial| trial.files).unwrap_or_default();
        Self { route, host: target.host, rows, files, remarks, machine: machine.clone() }
    }

    /// Returns where the originals of an earlier run now are, if its undo was refused.
    pub fn write(&self) -> Result<Option<PathBuf>, String> {
        staging::write(&self.machine, &self.files)
    }

    pub fn count(&self, outcome: RowOutcome) -> usize {
        self.rows.iter().filter(|row| row.outcome == outcome).count()
    }

    pub fn has_faults(&self) -> bool {
        self.rows.iter().any(|row| row.is_fault)
    }
}

impl MigrationRequest {
    /// A file that cannot be read may hold anything, and a lost guard bears on whatever can act.
    fn covers(&self, item: &Item) -> bool {
        let can_act = self.only.iter().any(|kind| matches!(kind, Kind::Mcp | Kind::Hook | Kind::Plugin));
        let bears_on_them = match &item.content {
            Err(reason) => {
                item.kind == Kind::Config && can_act && (reason.is_fault() || *reason == Reason::Guard)
            }
            Ok(_) => false,
        };
        self.only.is_empty() || self.only.contains(&item.kind) || bears_on_them
    }
}

/// What is in use at the source and stays behind, and so no longer guards or outranks the rest.
#[derive(Default)]
struct Left<'i> {
    guards: Vec<(&'i Item, &'i str)>,
    by_name: HashMap<(Kind, &'i str), Vec<&'i Item>>,
}

impl<'i> Left<'i> {
    fn new<'d>(decisions: impl Iterator<Item = (&'i Item, &'d PrecheckResult)>) -> Self {
        let mut left = Self::default();
        for (item, decision) in decisions {
            if matches!(decision, PrecheckResult::Stays(reason) if reason.leaves_a_gap()) {
                left.guards.extend(item.guards.as_deref().map(|matcher| (item, matcher)));
                left.by_name.entry((item.kind, &item.name)).or_default().push(item);
            }
        }
        left
    }

    fn risks_to(&self, item: &Item, from: Agent, machine: &Machine) -> Vec<Risk> {
        let narrowness = |item: &Item| (item.location.scope == Scope::Workspace, item.location.is_personal);
        let outranks = |other: &&&Item| match (item.kind, from) {
            (_, Agent::Host(_)) => false,
            (Kind::Mcp | Kind::Subagent, _) => narrowness(other) > narrowness(item),
            (Kind::Skill | Kind::Command, Agent::Claude) => narrowness(other) < narrowness(item),
            _ => false,
        };
        let namesakes = self.by_name.get(&(item.kind, item.name.as_str())).into_iter().flatten();
        let outranked =
            namesakes.filter(outranks).map(|other| Risk::Outranked(machine.show(&other.location.path)));
        let guards = self.guards.iter().filter(|(_, matcher)| deny_rules::matcher_names(matcher, item));
        let unguarded = guards.map(|(hook, matcher)| Risk::LostGuard(format!("{} {matcher}", hook.name)));
        outranked.chain(unguarded).collect()
    }
}

/// What others depend on comes first, and of two with one name, the one that wins at the source.
fn admission_order(item: &Item) -> (usize, bool, bool) {
    const KINDS: [Kind; 5] = [Kind::Mcp, Kind::Skill, Kind::Command, Kind::Subagent, Kind::Hook];
    let rank = KINDS.iter().position(|kind| *kind == item.kind).unwrap_or(KINDS.len());
    let project_wins = matches!(item.content, Ok(Content::Server(_) | Content::Subagent(_)));
    (rank, item.location.is_personal, (item.location.scope == Scope::User) == project_wins)
}

/// What belongs to a folder further up may work only in a session opened there.
fn blame_subfolder(machine: &Machine, location: &ItemLocation, reason: &Reason) -> Reason {
    let is_above = location.scope == Scope::Workspace && location.base != machine.cwd;
    match reason {
        Reason::Fails(..) | Reason::Unread(_) if is_above => {
            Reason::OpenedBelow(location.base.clone(), reason.clone().into())
        }
        _ => reason.clone(),
    }
}

fn present(entry: &Entry, notes: &mut Vec<Note>) -> (RowOutcome, PathBuf) {
    let standing = || tr!("{}: {}", "{}：{}", entry.status.word(), entry.reason());
    notes.extend((!entry.is_active()).then(|| Note::Standing(standing())));
    (RowOutcome::Present, entry.path.clone().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::testing;
    use crate::base::{Os, PathExt};

    #[test]
    fn on_windows_a_users_hook_keeps_running_in_git_bash() {
        let settings = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo $USER"}]}]}}"#;
        let files = [
            ("home/.claude/settings.json", settings),
            ("repo/.claude/settings.json", settings),
            ("Git/bin/bash.exe", ""),
        ];
        let (_folder, base) = testing::machine(Os::Windows, &files);
        let variables = [("ProgramFiles".into(), base.home.folder().to_string_lossy().into())].into();
        let machine = Machine::new(base.home, base.cwd, Os::Windows, variables);
        let to = crate::hosts::ZCODE.newest;
        let request = MigrationRequest {
            releases: NamedReleases::new(),
            route: Route::new(Agent::Claude, to).unwrap(),
            to,
            only: Vec::new(),
            gate: Gate::default(),
            private_to_user: false,
            assume_trusted: false,
        };
        let plan = MigrationPlan::new(&machine, &request);
        let names_bash = |path: PathBuf| String::from_utf8_lossy(&plan.files[&path].new).contains("bash.exe");
        assert!(names_bash(machine.home.under(".zcode/cli/config.json")));
        assert!(!names_bash(machine.cwd.under(".zcode/config.json")));
    }
}
