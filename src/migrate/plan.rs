//! A whole migration: what becomes of each thing at the source, and the files that it takes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::destination::{Destination, Found};
use super::guards::Guards;
use super::item::{Content, Item, ItemLocation};
use super::precheck::{Facts, Precheck, PrecheckResult};
use super::record::{self, EarlierCopies, RecordChange};
use super::row::{CopyState, Pending, Row, RowOutcome};
use super::sources::{SourceItems, deny_rules};
use super::staging::{self, PreparedWrite, StagedFile, StagedFiles};
use super::targets::Target;
use super::trial::{TrialResult, Validator};
use super::{Agent, Note, Reason, Route, names, remarks};
use crate::base::{FolderCache, Machine, PathExt, ScopeFilter};
use crate::engine;
use crate::fix::gate::{Gate, Risk};
use crate::model::{Entry, Kind, NamedReleases, Profile, Scope};
use crate::stored::migration::{self, CopyRecord};

/// Leaving one part of a plugin out can show another to be at fault.
const MOST_PLUGIN_ROUNDS: usize = 4;

/// What the command line asks for.
#[derive(Default)]
pub struct MigrationOptions {
    pub gate: Gate,
    pub private_to_user: bool,
    /// The names whose copy is to stay as it is, in a conflict or without its original.
    pub keep: Vec<String>,
    pub prune: bool,
    /// The files' modes will be set or shown. Otherwise a text is searched for secrets only if git could take it.
    pub needs_modes: bool,
}

pub struct MigrationRequest {
    pub route: Route,
    /// The route's host, in the release that was asked for.
    pub to: &'static Profile,
    /// Empty for every kind.
    pub only: Vec<Kind>,
    pub options: MigrationOptions,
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
    record: Vec<RecordChange>,
}

impl MigrationPlan {
    /// The machine's reach says whose things are carried. They are judged against everyone's.
    pub fn new(machine: &Machine, request: &MigrationRequest) -> Self {
        let (mut whole, _folders) = (machine.clone(), FolderCache::start());
        whole.scope = ScopeFilter::All;
        let read = |machine| SourceItems::of(request.route.from, machine, &request.releases);
        let mut source =
            if machine.reads_workspace() { read(&whole) } else { read(machine).with_limits_of(read(&whole)) };
        let copies = record::open(machine);
        if let Err(reason) = &copies {
            let file = crate::fix::state_folder(machine).join(migration::FILE);
            let location = ItemLocation::new(Scope::User, &machine.home, &file);
            source.items.push(Item::new(Kind::Config, &file.name(), location, Err(reason.clone())));
        }
        let mut earlier =
            EarlierCopies::new(&whole, copies.as_deref().unwrap_or_default(), request.route, &source);
        earlier.orphans.retain(|copy| {
            (request.only.is_empty() || request.only.contains(&copy.kind))
                && if copy.project.is_some() { machine.reads_workspace() } else { machine.reads_user() }
        });
        let is_in_reach = |item: &&Item| match item.location.scope {
            Scope::Workspace => machine.reads_workspace(),
            _ => machine.reads_user(),
        };
        let items: Vec<_> =
            source.items.iter().filter(is_in_reach).filter(|item| request.covers(item)).collect();
        let (given, mut remarks) = (&request.options, Vec::new());
        let options = MigrationOptions {
            gate: Gate {
                allowed: names::resolve("--allow", &given.gate.allowed, &source.items, &[], &mut remarks),
            },
            keep: names::resolve("--keep", &given.keep, &source.items, &earlier.orphans, &mut remarks),
            ..*given
        };
        let request = MigrationRequest {
            options,
            only: request.only.clone(),
            releases: request.releases.clone(),
            ..*request
        };
        let mut plan = Self::for_items(&whole, &source, &earlier, items, &request, Guards::of(&source.items));
        plan.remarks.splice(..0, remarks);
        // A record that cannot be read is left as it is.
        plan.record.retain(|_| copies.is_ok());
        plan
    }

    fn for_items(
        on_disk: &Machine,
        source: &SourceItems,
        earlier: &EarlierCopies,
        mut items: Vec<&Item>,
        request: &MigrationRequest,
        mut guards: Guards,
    ) -> Self {
        let Orphans { rows: orphans, removals, mut record } = Orphans::new(on_disk, earlier, request);
        // What is pruned makes way for the rest.
        let machine = &staging::overlaid(on_disk, &removals);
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
        let (route, precheck) = (target.route, Precheck::new(&target, source, earlier, &request.options));
        let validator = Validator {
            on_disk,
            removals: &removals,
            machine,
            before: &before,
            diagnose: &diagnose,
            assume_trusted,
            gate: &request.options.gate,
        };
        // An AGENTS.md that held only pruned copies is no original to copy back.
        items.retain(|item| !removals.get(&item.location.path).is_some_and(StagedFile::is_removed));
        items.sort_by_key(|item| admission_order(item));
        let mut decisions: Vec<_> = items.iter().map(|item| precheck.decide(item, &[])).collect();
        let left = Left::new(items.iter().copied().zip(decisions.iter().map(|(decision, _)| decision)));
        leave_parts_out(&items, &mut decisions, &guards, &precheck, &validator, route);

        let (mut rows, mut writes, mut owners) = (Vec::new(), Vec::<PreparedWrite>::new(), Vec::new());
        let (mut repeats, mut by_path) = (Vec::new(), HashMap::<PathBuf, Vec<usize>>::new());
        for (item, (mut decision, mut facts)) in items.iter().copied().zip(decisions) {
            if let PrecheckResult::Candidate(new) = &decision
                && !new.planned.is_off
            {
                let mut risks = left.risks_to(item, route.from, machine);
                if item.kind == Kind::Mcp {
                    risks.extend(guards.risks_to(&item.name, &new.planned.name));
                }
                match precheck.ask_gate(&item.gate_name, &risks) {
                    Ok(()) => facts.notes.extend(risks.into_iter().map(Note::Risk)),
                    Err(reason) => decision = PrecheckResult::Stays(reason),
                }
            }
            let result = match decision {
                PrecheckResult::Stays(reason) => Err(reason),
                PrecheckResult::Present(path, id) => {
                    facts.notes.extend(id.and_then(|id| standing(&before[id])));
                    Ok((RowOutcome::Present, path))
                }
                PrecheckResult::Candidate(new) => {
                    let (path, is_new) = (new.planned.path.clone(), facts.state == Some(CopyState::New));
                    let alike = by_path.entry(path.clone()).or_default();
                    match alike
                        .iter()
                        .find(|other| is_new && writes[**other].planned.is_repeated_by(&new.planned))
                    {
                        Some(original) => repeats.push((rows.len(), *original)),
                        None => {
                            alike.push(writes.len());
                            owners.push(rows.len());
                            writes.push(*new);
                        }
                    }
                    Ok((RowOutcome::Present, path))
                }
            };
            rows.push(Pending { item, facts, result, is_doubted: false });
        }

        let writes: Vec<_> = writes.iter().collect();
        let verdict = validator.verdict(&writes);
        for (index, reason) in &verdict.refused {
            let row = &mut rows[owners[*index]];
            row.result = Err(blame_subfolder(machine, &row.item.location, reason));
        }
        let mut remarks = Vec::new();
        if let Some(trial) = &verdict.passed {
            let (result, mut told) = (TrialResult::new(&validator, trial), HashSet::new());
            for index in &verdict.admitted {
                rows[owners[*index]].land(&result, &writes[*index].planned, &mut told);
            }
            let carried: Vec<_> = verdict.admitted.iter().map(|index| &writes[*index].planned).collect();
            remarks = remarks::on(route, &carried, &result, &told);
        }
        for (row, original) in repeats {
            (rows[row].result, rows[row].facts.record) = (rows[owners[original]].result.clone(), None);
        }
        // Only now is it known which guards work, and the servers that lose one must be decided again.
        let is_lost = |owner: &Item| {
            let row = rows.iter().find(|row| std::ptr::eq(row.item, owner));
            let lacks_guard = |note: &Note| matches!(note, Note::Risk(Risk::LostGuard(_)));
            // A guard with a warning, such as one for another shell, cannot be relied on.
            let is_doubted = |id| before.findings.iter().any(|it| it.is_alarm() && it.entries.contains(&id));
            let is_hook = owner.kind == Kind::Hook;
            match row.map(|row| (&row.result, &row.facts.notes)) {
                Some((Err(reason), _)) => reason.leaves_a_gap(),
                Some((Ok((RowOutcome::Off, _)), _)) => true,
                Some((Ok((RowOutcome::Present, _)), _)) | None => match precheck.decide(owner, &[]).0 {
                    PrecheckResult::Present(_, id) => id.is_some_and(|id| {
                        !before[id].is_loaded() || before.cannot_work(id) || (is_hook && is_doubted(id))
                    }),
                    PrecheckResult::Stays(reason) => reason.leaves_a_gap(),
                    // With a row, it repeats a hook that is carried.
                    PrecheckResult::Candidate(_) => row.is_none(),
                },
                Some((Ok(_), notes)) => {
                    notes.iter().any(lacks_guard) || (is_hook && row.is_some_and(|it| it.is_doubted))
                }
            }
        };
        if guards.mark_lost(is_lost) {
            return Self::for_items(on_disk, source, earlier, items, request, guards);
        }
        record.extend(record_changes(&mut rows, earlier));

        let mut rows: Vec<_> =
            rows.into_iter().map(|row| row.worded(route, machine)).chain(orphans).collect();
        rows.sort_by_key(|row| (row.kind, row.scope != Scope::User));
        let files = verdict.passed.map_or_else(|| removals.clone(), |trial| trial.files);
        Self { route, host: target.host, rows, files, remarks, machine: on_disk.clone(), record }
    }

    /// Writes the files, if there are any, and then the record of them. Returns where the originals of an
    /// earlier run now are, if its undo was refused.
    pub fn write(&self) -> Result<Option<PathBuf>, String> {
        let kept = if self.files.is_empty() { None } else { staging::write(&self.machine, &self.files)? };
        record::save(&self.machine, &self.record).map(|()| kept)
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

/// The copies whose original is gone, and what becomes of them.
#[derive(Default)]
struct Orphans {
    rows: Vec<Row>,
    removals: StagedFiles,
    record: Vec<RecordChange>,
}

impl Orphans {
    fn new(machine: &Machine, earlier: &EarlierCopies, request: &MigrationRequest) -> Self {
        let (mut orphans, destination) = (Self::default(), Destination::new(machine, &earlier.values));
        for copy in earlier.orphans.iter().copied() {
            let (found, old) = (destination.find_whole(&copy.path, &copy.written), Some(copy.clone()));
            if matches!(found, Found::Missing)
                || request.options.keep.contains(&copy.name)
                || earlier.is_shared(copy)
            {
                orphans.record.push(RecordChange { old, new: None, is_written: false });
                continue;
            }
            let removal = match &found {
                Found::Untouched(parts) if request.options.prune => {
                    Some(staging::remove(machine, parts, &mut orphans.removals))
                }
                _ => None,
            };
            if removal == Some(Ok(())) {
                let new = Some(CopyRecord { removed: true, ..copy.clone() });
                orphans.record.push(RecordChange { old, new, is_written: true });
            }
            let is_edited = matches!(found, Found::Edited(_));
            orphans.rows.push(Row::of_orphan(copy, is_edited, removal, request.route, machine));
        }
        orphans
    }
}

/// What the record gains from the rows whose copy is there, or will be.
fn record_changes(rows: &mut [Pending], earlier: &EarlierCopies) -> Vec<RecordChange> {
    let change = |row: &mut Pending| {
        let (old, mut new) =
            (earlier.of(row.item).cloned(), row.facts.record.take().filter(|_| row.result.is_ok())?);
        let is_written = matches!(row.facts.state, Some(CopyState::New | CopyState::Updated));
        if let Some(old) = &old {
            (new.run, new.previous) = (old.run, old.previous.clone());
        }
        (is_written || old.as_ref() != Some(&new)).then_some(RecordChange { old, new: Some(new), is_written })
    };
    rows.iter_mut().filter_map(change).collect()
}

/// Decides each plugin again without the parts that would lose their guard, or that the engine finds fault with.
fn leave_parts_out(
    items: &[&Item],
    decisions: &mut [(PrecheckResult, Facts)],
    guards: &Guards,
    precheck: &Precheck,
    validator: &Validator,
    route: Route,
) {
    let mut left_out = HashMap::<usize, Vec<(usize, Reason)>>::new();
    for _ in 0..MOST_PLUGIN_ROUNDS {
        let plugins = decisions.iter().enumerate().filter_map(|(index, (decision, _))| match decision {
            PrecheckResult::Candidate(new) if new.planned.kind == Kind::Plugin => Some((index, &**new)),
            _ => None,
        });
        let (indexes, plugins): (Vec<_>, Vec<_>) = plugins.unzip();
        let mut faults = validator.faulty_parts(&plugins);
        for ((index, plugin), faults) in indexes.iter().zip(plugins).zip(&mut faults) {
            let (item, parts) = (items[*index], items[*index].plugin().map_or(&[][..], |it| &it.parts));
            for (part, _) in plugin.planned.parts.iter().filter(|(_, part)| part.kind == Kind::Mcp) {
                let name = &parts[*part].name;
                let [server, copy] =
                    [route.from, route.to()].map(|it| deny_rules::plugin_server(it, &item.name, name));
                let risks = guards.risks_to(&server, &copy);
                let refused = precheck
                    .ask_gate(&item.gate_name, &risks)
                    .or_else(|_| precheck.ask_gate(&parts[*part].gate_name, &risks));
                faults.extend(refused.err().map(|reason| (*part, reason)));
            }
        }
        if faults.iter().all(Vec::is_empty) {
            return;
        }
        for (index, faults) in indexes.into_iter().zip(faults).filter(|(_, faults)| !faults.is_empty()) {
            let parts = left_out.entry(index).or_default();
            parts.extend(faults);
            let (decision, mut facts) = precheck.decide(items[index], parts);
            // Whether the original has changed is told from the whole of it.
            if let Some((reduced, whole)) = facts.record.as_mut().zip(decisions[index].1.record.take()) {
                reduced.source_sha256 = whole.source_sha256;
            }
            decisions[index] = (decision, facts);
        }
    }
}

/// What is in use at the source and stays behind, and so no longer outranks the rest.
struct Left<'i>(HashMap<(Kind, &'i str), Vec<&'i Item>>);

impl<'i> Left<'i> {
    fn new<'d>(decisions: impl Iterator<Item = (&'i Item, &'d PrecheckResult)>) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (item, decision) in decisions {
            if matches!(decision, PrecheckResult::Stays(reason) if reason.leaves_a_gap()) {
                by_name.entry((item.kind, item.name.as_str())).or_default().push(item);
            }
        }
        Self(by_name)
    }

    fn risks_to(&self, item: &Item, from: Agent, machine: &Machine) -> Vec<Risk> {
        let narrowness = |item: &Item| (item.location.scope == Scope::Workspace, item.location.is_personal);
        let outranks = |other: &&&Item| match (item.kind, from) {
            (_, Agent::Host(_)) => false,
            (Kind::Mcp | Kind::Subagent, _) => narrowness(other) > narrowness(item),
            (Kind::Skill | Kind::Command, Agent::Claude) => narrowness(other) < narrowness(item),
            _ => false,
        };
        let namesakes = self.0.get(&(item.kind, item.name.as_str())).into_iter().flatten();
        namesakes.filter(outranks).map(|other| Risk::Outranked(machine.show(&other.location.path))).collect()
    }
}

/// What others depend on comes first, and of two with one name, the one that wins at the source.
/// Rules that always apply get room first, then those that need only a pointer.
fn admission_order(item: &Item) -> (usize, bool, bool, u8) {
    const KINDS: [Kind; 5] = [Kind::Mcp, Kind::Skill, Kind::Command, Kind::Subagent, Kind::Hook];
    let rank = KINDS.iter().position(|kind| *kind == item.kind).unwrap_or(KINDS.len());
    let project_wins = matches!(item.content, Ok(Content::Server(_) | Content::Subagent(_)));
    let narrowness = match &item.content {
        Ok(Content::Instructions(it)) if it.patterns.is_empty() => u8::from(it.is_rule),
        Ok(Content::Instructions(it)) => 3 - u8::from(it.is_for_folders()),
        _ => 0,
    };
    (rank, item.location.is_personal, (item.location.scope == Scope::User) == project_wins, narrowness)
}

/// What belongs to a folder further up may work only in a session opened there.
fn blame_subfolder(machine: &Machine, location: &ItemLocation, reason: &Reason) -> Reason {
    let is_above = location.scope == Scope::Workspace && !location.base.starts_with(&machine.cwd);
    match reason {
        Reason::Fails(..) | Reason::Unread(_) if is_above => {
            Reason::OpenedBelow(location.base.clone(), reason.clone().into())
        }
        _ => reason.clone(),
    }
}

fn standing(entry: &Entry) -> Option<Note> {
    (!entry.is_active()).then(|| Note::Standing(tr!("{}: {}", "{}：{}", entry.status.word(), entry.reason())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Os;
    use crate::base::machine::testing;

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
            options: MigrationOptions::default(),
            assume_trusted: false,
        };
        let plan = MigrationPlan::new(&machine, &request);
        let names_bash = |path: PathBuf| plan.files[&path].text().unwrap().contains("bash.exe");
        assert!(names_bash(machine.home.under(".zcode/cli/config.json")));
        assert!(!names_bash(machine.cwd.under(".zcode/config.json")));
    }
}
