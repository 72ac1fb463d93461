//! The coding agents whose rules zdiag replays. Each has a folder here and a line in [`ALL`].

mod common;
mod riot;
mod zcode;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::base::{Encoding, Machine, Source, Text, secrets};
use crate::launch::Runtime;
use crate::load::Reader;
use crate::model::{Entry, Install, Inventory, Load, Profile};
use crate::records::Recorder;
use crate::rules::{Phrase, messages};
pub use riot::HOST as RIOT;
pub use zcode::{HOST as ZCODE, agent_hook};

/// The first is the default.
pub static ALL: &[&Host] = &[&zcode::HOST, &riot::HOST];

pub fn of(profile: &Profile) -> &'static Host {
    ALL.iter().find(|host| host.newest == profile).expect("every profile comes from a host")
}

pub fn is_plugin(machine: &Machine, folder: &Path) -> bool {
    ALL.iter().any(|host| (host.is_plugin)(machine, folder))
}

/// The root of the plugin of `host` that is at `path` or holds it.
pub fn plugin_around<'p>(machine: &Machine, host: &Profile, path: &'p Path) -> Option<&'p Path> {
    common::plugin_sources::around(machine, path, of(host).is_plugin)
}

type Schema = fn(&Profile, is_user: bool) -> serde_json::Value;

/// What a host does. What it is, release by release, is in its [`Profile`].
pub struct Host {
    pub newest: &'static Profile,
    /// Whether it has files of its own that no marker shows, such as the user's.
    pub has_other_files: fn(&Machine) -> bool,
    /// The releases of it that this machine has, the most reliably known first.
    pub installs: fn(&Machine) -> Vec<Install>,
    /// If none is found, what suggests an old one without proving it.
    pub release_signs: fn(&Machine) -> Vec<Phrase>,
    /// Whether it alone reads a vendor-neutral file here. That counts only if no host has files of its own.
    pub reads_neutral_files: fn(&Machine) -> bool,
    /// Whether a folder has a manifest that it reads.
    pub is_plugin: common::plugin_sources::IsPlugin,
    /// What it uses a file for that has no entry, if that is known.
    pub purpose_of: fn(&Machine, &Path) -> Option<Text>,
    /// What its own guide wrongly says against an entry that works.
    pub guide_on: fn(&Machine, &Entry) -> Option<Text>,
    /// Lists every entry, and reports what is invalid or misplaced.
    pub discover: fn(Reader, &mut Inventory),
    /// The JSON Schemas of its files, by the names that `zdiag schema` takes.
    pub schemas: &'static [(&'static str, Schema)],
    pub runtime: &'static Runtime,
    pub recorder: &'static Recorder,
    /// The skill listing that the model gets, given every entry of this host.
    pub listing: fn(&Machine, &[&Entry]) -> Preview,
    /// What the model gets before the first prompt, servers' tools aside.
    pub loads: fn(&Machine, &'static Profile, &Inventory) -> Vec<Load>,
    /// The prompt that a command becomes with the given arguments.
    pub prompt: fn(&Machine, &Entry, &str) -> Preview,
    /// The text that an instruction file contributes.
    pub instructions: fn(&Machine, &Entry) -> Preview,
}

impl Host {
    /// The profile of the first of `installs`. A release that is newer than any known gets the newest rules.
    pub fn profile(&self, installs: Vec<Install>) -> &'static Profile {
        // Entries and findings refer to their profile for good, and an editor diagnoses without end.
        static MADE: Mutex<Vec<&'static Profile>> = Mutex::new(Vec::new());
        let Some(first) = installs.first() else { return self.newest };
        let (release, mut made) =
            (first.release.min(self.newest.release), MADE.lock().unwrap_or_else(PoisonError::into_inner));
        let known =
            made.iter().copied().find(|profile| *profile == self.newest && profile.installs == installs);
        known.unwrap_or_else(|| {
            let profile = Profile { release, installs, ..self.newest.clone() };
            made.push(Box::leak(profile.into()));
            made[made.len() - 1]
        })
    }
}

#[derive(Debug, Default)]
pub struct Preview {
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    /// What the model reads, with secrets masked.
    Text(String),
    /// zdiag speaking: a cut, a budget, or wording that the host adds.
    Remark(String),
}

impl Preview {
    pub fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.parts.push(Part::Text(secrets::mask(text).into()));
        }
    }

    pub fn remark(&mut self, remark: impl ToString) {
        self.parts.push(Part::Remark(remark.to_string()));
    }

    /// Marks the end of a description that the listing leaves out, if there is any.
    pub fn cut_description(&mut self, limit: usize, lost: &str) {
        if !lost.is_empty() {
            self.remark(messages::description_cut(limit, lost));
        }
    }

    pub fn withhold(&mut self) {
        self.remark(messages::OUTSIDE_REPOSITORY);
    }

    /// Reads a file to show, or remarks on why it is not shown.
    pub fn open(&mut self, machine: &Machine, path: Option<&Path>) -> Option<Source> {
        match path.and_then(|path| machine.source(path)) {
            Some(source) if source.private => self.withhold(),
            Some(source) if source.encoding == Encoding::Utf16 => self.remark(messages::UTF16_GARBAGE),
            Some(source) => return Some(source),
            None => self.remark(messages::NO_FILE_TO_SHOW),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tables_of_releases_are_current() {
        for host in super::ALL.iter().map(|host| host.newest) {
            let mut table = "| Up to | | From | | Evidence |\n| --- | --- | --- | --- | --- |\n".to_owned();
            for row in host.differences {
                assert!(
                    row.host == host.id
                        && row.last_old < Some(row.first_new)
                        && row.first_new <= host.release
                );
                let last_old = row.last_old.map_or("unknown".into(), |release| release.to_string());
                table += &format!(
                    "| {last_old} | {} | {} | {} | `{}` |\n",
                    row.old.0, row.first_new, row.new.0, row.evidence
                );
            }
            let path = format!("{}/docs/hosts/{}-releases.md", env!("CARGO_MANIFEST_DIR"), host.id);
            let page = std::fs::read_to_string(&path).unwrap();
            let (before, rest) = page.split_at(page.find("| Up to |").unwrap());
            let fresh = format!("{before}{table}\n{}", rest.split_once("\n\n").unwrap().1);
            if std::env::var_os("UPDATE_GENERATED").is_some() {
                std::fs::write(path, &fresh).unwrap();
            } else {
                assert!(page == fresh, "{path} is stale; run `UPDATE_GENERATED=1 cargo test`");
            }
        }
    }
}
