//! Choosing the hosts and the sessions to replay, and gathering what each finds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::releases::{self, Purpose};
use super::replay::Replay;
use super::{Baseline, Settings};
use crate::base::machine::GitIgnore;
use crate::base::{Child, Machine, lang};
use crate::engine::{Finding, Report};
use crate::hosts;
use crate::model::{NamedReleases, Profile, agents};
use crate::rules::files;

/// Folders that hold other people's projects, or copies of this one, even where git keeps them.
const NEVER_OPENED: [&str; 3] = [".git", agents::CLAUDE_FOLDER, "node_modules"];

#[derive(Debug, Default)]
pub struct Request {
    /// Empty for each host that has files of its own.
    pub hosts: Vec<&'static Profile>,
    pub assume_trusted: bool,
    /// Those named on the command line.
    pub releases: NamedReleases,
    pub settings: Settings,
    pub baseline: Baseline,
    /// Set to word causes and fixes for posting in public.
    pub anonymizer: Option<super::Anonymizer>,
}

impl Request {
    /// Reads `zdiag.toml`, and aims the machine at its systems unless `keeps_targets`.
    pub fn read_settings(&mut self, machine: &mut Machine, keeps_targets: bool) -> Result<(), String> {
        self.settings = Settings::load(machine)?;
        if !keeps_targets && !self.settings.os.is_empty() {
            let here = machine.reads_user().then_some(machine.os);
            machine.set_target_os(&self.settings.os.iter().copied().chain(here).collect::<Vec<_>>());
            machine.targets_are_the_repositorys = true;
        }
        Ok(())
    }
}

/// A deeper folder of the repository that someone might open a host in.
struct Nested {
    folder: PathBuf,
    markers: Vec<String>,
    /// What git ignores there, which is one person's and not the team's.
    ignored: Vec<PathBuf>,
}

pub fn diagnose(machine: &Machine, request: &Request) -> Report {
    gather(machine, request, Purpose::Report).conclude(machine, request, [])
}

/// Everything that the files show, with nothing hidden yet.
pub(super) fn gather(machine: &Machine, request: &Request, purpose: Purpose) -> Report {
    let mut machine = machine.clone();
    if !machine.reads_user() {
        // Otherwise `~/x` would reach into the checkout on some machines and not on others.
        machine.home = "~".into();
    }
    let machine = &machine;
    let nested = nested_folders(machine);
    let mut report = Report { hosts: choose_hosts(machine, request, &nested, purpose), ..Report::default() };
    for host in report.hosts.clone() {
        let lacks_home = machine.reads_user() && !machine.is_folder(&machine.home) && host == report.hosts[0];
        let notice = lacks_home
            .then(|| files::HOME_MISSING.on(&machine.home).with("folder", machine.home.to_string_lossy()));
        report.absorb(Replay::run(machine, host, request, notice), |_| true);
        for nested in
            nested.iter().filter(|nested| nested.markers.iter().any(|marker| host.opens_for(marker)))
        {
            let machine = machine.opened_in(nested.folder.clone());
            absorb_nested(&mut report, &machine, Replay::run(&machine, host, request, None), nested);
        }
    }
    report.name_everything(machine);
    report
}

/// The hosts that a run would diagnose, for commands that read no set-up.
pub fn hosts_for(machine: &Machine, request: &Request) -> Vec<&'static Profile> {
    choose_hosts(machine, request, &[], Purpose::Report)
}

/// Whether a folder has files of its own for some host.
pub fn is_set_up(machine: &Machine, folder: &Path) -> bool {
    let is_marker = |child: &Child| hosts::ALL.iter().any(|host| host.newest.opens_for(&child.name));
    machine.children(folder).iter().any(is_marker)
}

fn choose_hosts(
    machine: &Machine,
    request: &Request,
    nested: &[Nested],
    purpose: Purpose,
) -> Vec<&'static Profile> {
    let has_files = |host: &&Profile| {
        let folders = machine.levels().into_iter().chain(machine.plugin_folders.iter().map(PathBuf::as_path));
        let mut marked = folders.flat_map(|folder| host.markers.iter().map(|marker| folder.join(marker)));
        (hosts::of(host).has_other_files)(machine)
            || marked.any(|path| machine.is_taken(&path))
            || nested
                .iter()
                .flat_map(|nested| &nested.markers)
                .any(|marker| host.markers.contains(&marker.as_str()))
    };
    let chosen: Vec<_> = if request.hosts.is_empty() {
        hosts::ALL.iter().map(|host| host.newest).filter(has_files).collect()
    } else {
        request.hosts.clone()
    };
    let fallback =
        || hosts::ALL.iter().find(|host| (host.reads_neutral_files)(machine)).unwrap_or(&hosts::ALL[0]);
    let chosen = if chosen.is_empty() { vec![fallback().newest] } else { chosen };
    chosen.into_iter().map(|host| releases::profile(machine, request, host, purpose)).collect()
}

/// Keeps what a deeper session adds: the files in its own folder that no other session has listed.
fn absorb_nested(
    report: &mut Report,
    machine: &Machine,
    mut session: Replay,
    Nested { folder, ignored, .. }: &Nested,
) {
    let host = session.host;
    let entry_paths =
        report.entries.iter().filter(|entry| entry.host == host).filter_map(|entry| entry.path.as_deref());
    let finding_paths =
        report.findings.iter().filter(|finding| finding.host == host).map(|finding| finding.path.as_path());
    let inside = entry_paths.chain(finding_paths).filter(|path| path.starts_with(folder));
    let known: HashSet<PathBuf> = inside.map(Path::to_owned).collect();
    let is_ignored = |path: &Path| ignored.iter().any(|ignored| path.starts_with(ignored));
    let is_new = |path: &Path| path.starts_with(folder) && !known.contains(path) && !is_ignored(path);
    let is_told = |finding: &Finding| {
        let is_same = |told: &Finding| {
            (told.rule.id, &told.path, told.position())
                == (finding.rule.id, &finding.path, finding.position())
        };
        finding.rule.bears_on_related && report.findings.iter().any(is_same)
    };
    session.findings.retain(|finding| !is_told(finding));
    let shown = machine.show(folder);
    let sentence = tr!("This is so in a session opened in {shown}.", "此问题出现在从 {shown} 打开的会话中。");
    for finding in session
        .findings
        .iter_mut()
        .filter(|finding| finding.rule.bears_on_related && !finding.path.starts_with(folder))
    {
        finding.symptom = lang::sentences(&finding.symptom, &sentence);
    }
    report.absorb(session, is_new);
}

/// In a run for CI, every folder below the working one that has a host's files and that git keeps.
fn nested_folders(machine: &Machine) -> Vec<Nested> {
    if machine.reads_user() {
        return Vec::new();
    }
    let is_marker =
        |child: &&Child| hosts::ALL.iter().map(|host| host.newest).any(|host| host.opens_for(&child.name));
    let (mut found, mut ignored) = (Vec::new(), Vec::new());
    // Inside a marker folder, the walk only learns what git ignores.
    let mut pending = vec![(machine.cwd.clone(), GitIgnore::for_folder(machine, &machine.cwd), false)];
    while let Some((folder, outer_rules, in_marker)) = pending.pop() {
        let mut children = machine.children(&folder);
        let is_nested = folder != machine.cwd;
        let has = |name: &str| is_nested && children.iter().any(|child| child.name == name);
        if has(".git") {
            continue;
        }
        let rules =
            if is_nested { outer_rules.entering(machine, &folder, has(".gitignore")) } else { outer_rules };
        let left_out = children.extract_if(.., |child| rules.ignores(&child.path, child.is_plain_folder));
        ignored.extend(left_out.map(|child| child.path));
        let markers: Vec<_> = children.iter().filter(is_marker).map(|child| child.name.clone()).collect();
        if is_nested && !in_marker && !markers.is_empty() {
            found.push((folder, markers));
        }
        let is_entered =
            |child: &&Child| child.is_plain_folder && !NEVER_OPENED.contains(&child.name.as_str());
        let deeper = children.iter().rev().filter(is_entered);
        pending
            .extend(deeper.map(|child| (child.path.clone(), rules.clone(), in_marker || is_marker(&child))));
    }
    let nested = |(folder, markers): (PathBuf, _)| Nested {
        ignored: ignored.iter().filter(|path| path.starts_with(&folder)).cloned().collect(),
        folder,
        markers,
    };
    found.into_iter().map(nested).collect()
}
