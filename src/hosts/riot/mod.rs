//! Riot, as `docs/hosts/riot.md` describes it.

mod commands;
mod config;
mod config_schema;
mod extension;
mod frontmatter;
mod hooks;
mod imports;
mod installs;
mod instructions;
mod manifest;
mod mcp;
mod mcp_client;
mod memory;
mod plugin_list;
mod plugin_servers;
mod plugins;
mod previews;
mod records;
mod runtime;
mod serde_rules;
mod skills;
mod trust;
mod unread_files;

use std::path::PathBuf;

use super::Host;
use crate::base::{Machine, Os, PathExt};
use crate::load::Reader;
use crate::model::{EntryId, HostId, Inventory, Kind, Origin, Policy, Profile, Release, Scope};
use crate::rules::{Rule, differences};

const SERVER_TIMEOUT_MS: u64 = 60_000;

static NEWEST: Profile = Profile {
    id: HostId("riot"),
    name: "Riot",
    release: differences::riot::NEWEST,
    oldest_read: Release(0, 1, 0),
    lowest_release: Release(0, 0, 0),
    differences: differences::riot::ALL,
    installs: Vec::new(),
    markers: &[".riot", "dev.riot"],
    hooks: &hooks::DIALECT,
    tool_name: mcp::tool_name,
    server_timeout_ms: SERVER_TIMEOUT_MS,
    vets_requests: false,
    supplied_programs: None,
    built_in: &[(Kind::Command, &commands::BUILT_IN), (Kind::Skill, &skills::BUILT_IN)],
    skills_are_commands: true,
    lists_tools_by_name: true,
    approves_by_content: false,
    skill_folder_variable: "SKILL_DIR",
    starts_servers_in_plugin: true,
    app_has_shell_variables: true,
};

pub static HOST: Host = Host {
    newest: &NEWEST,
    has_other_files,
    installs: installs::find,
    release_signs: installs::signs,
    reads_neutral_files: |machine| manifest::is_only_standard(machine, &machine.root),
    is_plugin: manifest::marks_a_plugin,
    purpose_of: |_, _| None,
    guide_on: hooks::guide_on,
    discover,
    schemas: &[],
    runtime: &runtime::RUNTIME,
    recorder: &records::RECORDER,
    listing: previews::listing,
    loads: previews::loads,
    prompt: previews::prompt,
    instructions: previews::instructions,
};

fn has_other_files(machine: &Machine) -> bool {
    let own = [config_folder(machine), machine.home.join(".riot")];
    let mut plugins = machine.plugin_folders.iter().chain([&machine.root]);
    (machine.reads_user() && own.iter().any(|folder| machine.is_taken(folder)))
        || plugins.any(|folder| manifest::names_riot(machine, folder))
        || machine.plugin_folders.iter().any(|folder| manifest::is_only_standard(machine, folder))
}

/// The folder of Riot's global files.
fn config_folder(machine: &Machine) -> PathBuf {
    let set =
        |name| machine.variable(name).filter(|value| !value.is_empty()).map(|value| machine.cwd.under(value));
    let by_system = || match machine.os {
        Os::Windows => set("APPDATA").unwrap_or(machine.home.under("AppData/Roaming")),
        Os::Macos => machine.home.under("Library/Application Support"),
        Os::Linux => machine.home.join(".config"),
    };
    set("XDG_CONFIG_HOME").unwrap_or_else(by_system).join("riot")
}

/// The two folders that Riot reads, as far as this run may.
struct Folders {
    global: Option<Origin>,
    /// `.riot` in the working folder.
    project: Option<Origin>,
}

impl Folders {
    /// The project's, then the global one, each narrowed to `name`.
    fn each(&self, name: &str) -> impl DoubleEndedIterator<Item = Origin> {
        self.project.iter().chain(&self.global).map(move |origin| origin.in_folder(&origin.folder.join(name)))
    }
}

fn discover(reader: Reader, inventory: &mut Inventory) {
    let machine = reader.machine;
    let global = machine.reads_user().then(|| Origin::new(Scope::User, &config_folder(machine)));
    let config = global.as_ref().and_then(|global| config::load(reader, inventory, global));
    let approved = global
        .as_ref()
        .is_some_and(|global| trust::covers_project(reader, inventory, global, config.as_ref()));
    let project = Origin { approved, ..Origin::new(Scope::Workspace, &machine.cwd.join(".riot")) };
    let folders = Folders { global, project: machine.reads_workspace().then_some(project) };
    let config = config.filter(|config| !config.is_old);
    let plugins = plugin_list::discover(reader, inventory, config.as_ref());
    commands::discover(reader, inventory, &folders, &plugins);
    skills::discover(reader, inventory, &folders, &plugins);
    mcp::discover(reader, inventory, config.as_ref(), &plugins);
    hooks::discover(reader, inventory, &folders, &plugins);
    instructions::discover(reader, inventory, &folders);
    unread_files::discover(reader, inventory, &folders);
}

/// Shadows every later copy of a name. Only a clash within one folder is likely to be an accident.
fn resolve(reader: Reader, inventory: &mut Inventory, ids: &[EntryId], rule: &'static Rule) {
    for shadowing in inventory.contest(ids, Policy::FirstWins) {
        let (loser, winner) = (&inventory[shadowing.loser].origin, &inventory[shadowing.winner].origin);
        let is_accident = loser.folder == winner.folder
            && !reader.machine.same_file(&inventory.path(shadowing.loser), &inventory.path(shadowing.winner));
        reader.shadow(inventory, shadowing, rule.about(inventory, shadowing.loser).info_if(!is_accident));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder(os: Os, variables: &[(&str, &str)]) -> String {
        let base = std::env::temp_dir();
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        config_folder(&Machine::new(base.join("home"), base.clone(), os, variables.collect()))
            .relative_to(&base)
    }

    #[test]
    fn each_system_has_its_own_folder() {
        assert_eq!(folder(Os::Linux, &[("XDG_CONFIG_HOME", "")]), "home/.config/riot");
        assert_eq!(folder(Os::Macos, &[]), "home/Library/Application Support/riot");
        assert_eq!(folder(Os::Windows, &[("AppData", "roaming")]), "roaming/riot");
        assert_eq!(folder(Os::Windows, &[]), "home/AppData/Roaming/riot");
    }

    #[test]
    fn xdg_config_home_wins_on_every_system() {
        assert_eq!(folder(Os::Windows, &[("APPDATA", "roaming"), ("XDG_CONFIG_HOME", "xdg")]), "xdg/riot");
    }
}
