//! Choosing the hosts and the sessions to replay, and gathering what each finds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folders::{Effort, Folder, Folders};
use super::releases::{self, Purpose};
use super::replay::Replay;
use super::{Baseline, Finding, Report, Settings};
use crate::base::{FolderCache, Machine, lang};
use crate::hosts;
use crate::model::{NamedReleases, Profile};
use crate::rules::files;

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

    /// The hosts that were named, or else all of them.
    pub fn asked_hosts(&self) -> impl Iterator<Item = &'static Profile> {
        hosts::ALL
            .iter()
            .map(|host| host.newest)
            .filter(|host| self.hosts.is_empty() || self.hosts.contains(host))
    }
}

pub fn diagnose(machine: &Machine, request: &Request) -> Report {
    gather(machine, request, Purpose::Report).conclude(machine, request, [])
}

/// Everything that the files show, with nothing hidden yet.
pub(super) fn gather(machine: &Machine, request: &Request, purpose: Purpose) -> Report {
    let (mut machine, _folders) = (machine.clone(), FolderCache::start());
    if !machine.reads_user() {
        // Otherwise `~/x` would reach into the checkout on some machines and not on others.
        machine.home = "~".into();
    }
    let machine = &machine;
    // A run for CI checks every folder that has a host's files.
    let mut nested = match machine.reads_user() {
        true => Folders::default(),
        false => Folders::below(machine, &machine.cwd, Effort::Everything),
    };
    let mut skipped = Vec::new();
    nested.found.retain(|folder| {
        let cause = request.settings.skips(machine, &folder.path);
        skipped.extend(cause.map(|cause| (folder.path.clone(), cause)));
        cause.is_none()
    });
    let mut report = Report {
        hosts: choose_hosts(machine, request, &nested.found, purpose),
        skipped,
        ..Report::default()
    };
    for host in report.hosts.clone() {
        let lacks_home = machine.reads_user() && !machine.is_folder(&machine.home) && host == report.hosts[0];
        let notice = lacks_home
            .then(|| files::HOME_MISSING.on(&machine.home).with("folder", machine.home.to_string_lossy()));
        let session = Replay::run(machine, host, request, notice);
        let mut known = if nested.found.is_empty() { HashSet::new() } else { files_of(&session).collect() };
        report.absorb(session, |_| true);
        for folder in nested.found.iter().filter(|folder| folder.is_for(host)) {
            let machine = machine.opened_in(folder.path.clone());
            let session = Replay::run(&machine, host, request, None);
            let own: Vec<_> = files_of(&session).filter(|path| path.starts_with(&folder.path)).collect();
            let is_new = |path: &Path| {
                path.starts_with(&folder.path) && !known.contains(path) && !nested.is_ignored(path)
            };
            absorb_nested(&mut report, &machine, session, is_new);
            known.extend(own);
        }
    }
    report.name_everything(machine);
    report
}

/// The hosts that a run would diagnose, for commands that read no set-up.
pub fn hosts_for(machine: &Machine, request: &Request) -> Vec<&'static Profile> {
    choose_hosts(machine, request, &[], Purpose::Report)
}

fn choose_hosts(
    machine: &Machine,
    request: &Request,
    nested: &[Folder],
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

fn files_of(session: &Replay) -> impl Iterator<Item = PathBuf> {
    let of_entries = session.inventory.iter().filter_map(|entry| entry.path.clone());
    of_entries.chain(session.findings.iter().map(|finding| finding.path.clone()))
}

/// Keeps what a deeper session adds: the files in its own folder that no other session has listed.
fn absorb_nested(
    report: &mut Report,
    machine: &Machine,
    mut session: Replay,
    is_new: impl Fn(&Path) -> bool,
) {
    let folder = &machine.cwd;
    let is_told = |finding: &Finding| {
        let is_same = |told: &Finding| {
            (told.rule.id, &told.path, told.position())
                == (finding.rule.id, &finding.path, finding.position())
        };
        finding.rule.bears_on_related && report.findings.iter().any(is_same)
    };
    session.findings.retain(|finding| !is_told(finding));
    let shown = machine.show(folder);
    let sentence =
        tr!("This happens in a session opened in {shown}.", "此问题出现在从 {shown} 打开的会话中。");
    for finding in session
        .findings
        .iter_mut()
        .filter(|finding| finding.rule.bears_on_related && !finding.path.starts_with(folder))
    {
        finding.symptom = lang::sentences(&finding.symptom, &sentence);
    }
    report.absorb(session, is_new);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::access_log::Access;
    use crate::base::machine::{AccessLog, testing};
    use crate::base::{Os, ScopeFilter};

    /// The paths that a workspace-only run asks about, and the names in the folders that it lists.
    fn count_reads(packages: usize) -> usize {
        let files = ["AGENTS.md", ".zcode/commands/go.md", ".riot/commands/go.md"];
        let of_package = |number| files.map(|file| format!("repo/packages/p{number}/{file}"));
        let names = Vec::from_iter((0..packages).flat_map(of_package));
        let (_folder, mut machine) =
            testing::machine(Os::THIS, &Vec::from_iter(names.iter().map(|name| (&**name, "Go.\n"))));
        (machine.scope, machine.access_log) = (ScopeFilter::Workspace, AccessLog::recording());
        assert_eq!(diagnose(&machine, &Request::default()).entries.len(), 4 * packages);
        let cost = |(path, access)| match access {
            Access::Into => std::fs::read_dir(path).unwrap().count(),
            _ => 1,
        };
        machine.access_log.take().into_iter().map(cost).sum()
    }

    #[test]
    fn each_further_package_takes_the_same_reads() {
        let [few, more, most] = [5, 10, 15].map(count_reads);
        assert_eq!(most - more, more - few);
    }
}
