//! ZCode, as `docs/hosts/zcode-*.md` describe it.

pub mod agent_hook;
mod asar;
mod command_file;
mod commands;
mod config;
mod config_schema;
mod cost;
mod hook_dialect;
mod hook_handler;
mod hook_reply;
mod hook_trust;
mod hooks;
mod installs;
mod instructions;
mod json_schema;
mod mcp;
mod mcp_client;
mod mcp_server;
mod mcp_trust;
mod memory;
mod network;
mod other_files;
mod permissions;
mod plugins;
mod previews;
mod records;
mod roots;
mod runtime;
mod skill_cuts;
mod skill_file;
mod skills;
mod subagent_file;
mod subagent_needs;
mod subagent_values;
mod subagents;
mod switches;
mod trust;
mod unread_files;
mod workflows;

use super::Host;
use crate::base::Machine;
use crate::load::Reader;
use crate::model::{HostId, Inventory, Kind, Profile, Release};
use crate::rules::differences;

/// The marketplace of the plugins that come with ZCode.
const OFFICIAL: &str = "zcode-plugins-official";

static NEWEST: Profile = Profile {
    id: HostId("zcode"),
    name: "ZCode",
    release: differences::NEWEST,
    oldest_read: Release(3, 14, 0),
    lowest_release: Release(1, 0, 0),
    differences: differences::ALL,
    installs: Vec::new(),
    markers: &[".zcode", "zcode.json", "zcode.jsonc", ".zcode.json", ".zcode-plugin"],
    hooks: &hook_dialect::DIALECT,
    tool_name: mcp::tool_name,
    server_timeout_ms: mcp_server::DEFAULT_TIMEOUT_MS,
    vets_requests: true,
    supplied_programs: Some((&["node", "npm", "npx"], &differences::BUNDLED_NODE)),
    built_in: &[
        (Kind::Command, &commands::RESERVED),
        (Kind::Subagent, &["general-purpose", "Explore"]),
        (Kind::Skill, &["dynamic-workflows"]),
        (Kind::Mcp, &["node_repl", "computer-use"]),
    ],
    skills_are_commands: false,
    lists_tools_by_name: false,
    approves_by_content: true,
    skill_folder_variable: "CLAUDE_SKILL_DIR",
    starts_servers_in_plugin: false,
    app_has_shell_variables: false,
};

pub static HOST: Host = Host {
    newest: &NEWEST,
    has_other_files,
    installs: installs::find,
    release_signs: |_| Vec::new(),
    reads_neutral_files: |_| false,
    is_plugin: plugins::is_plugin,
    purpose_of: other_files::purpose_of,
    guide_on: |_, entry| commands::guide_on(entry),
    discover,
    schemas: &[("zcode-config", json_schema::config), ("zcode-plugin", json_schema::plugin)],
    runtime: &runtime::RUNTIME,
    recorder: &records::RECORDER,
    listing: previews::listing,
    loads: cost::loads,
    prompt: previews::prompt,
    instructions: previews::instructions,
};

fn has_other_files(machine: &Machine) -> bool {
    machine.reads_user() && NEWEST.markers.iter().any(|marker| machine.is_taken(&machine.home.join(marker)))
}

/// A text as ZCode puts it in an id or in a folder's name. `None` if nothing is left of it.
fn slug(text: &str, longest: usize) -> Option<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let trimmed = joined.trim_matches('-');
    (!trimmed.is_empty()).then(|| trimmed[..trimmed.len().min(longest)].into())
}

fn discover(reader: Reader, inventory: &mut Inventory) {
    let configs = config::load(reader, inventory);
    let plugins = plugins::discover(reader, inventory, &configs);
    skills::discover(reader, inventory, &configs, &plugins);
    commands::discover(reader, inventory, &configs, &plugins);
    mcp::discover(reader, inventory, &configs, &plugins);
    hooks::discover(reader, inventory, &configs, &plugins);
    subagents::discover(reader, inventory, &configs, &plugins);
    instructions::discover(reader, inventory);
    unread_files::discover(reader, inventory, &configs);
    plugins::check_app_parts(reader, inventory, &plugins);
    permissions::check(reader, inventory, &configs);
    memory::check(reader, inventory, &configs);
    workflows::check(reader);
}
