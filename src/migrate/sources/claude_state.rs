//! `~/.claude.json`, which can be very large and holds account data. Only the servers are taken.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::SourceItems;
use super::files::{self, Data};
use super::servers::Placeholders;
use crate::migrate::item::ItemLocation;
use crate::model::Scope;

const LARGEST_BYTES: u64 = 1 << 30;

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaudeState {
    mcp_servers: Value,
    #[serde(skip_serializing)]
    projects: BTreeMap<String, Option<Project>>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    mcp_servers: Value,
    disabled_mcp_servers: Value,
    disabled_mcpjson_servers: Value,
    enabled_mcpjson_servers: Value,
}

/// Lists the user's servers and this project's, and returns this project's entries.
pub fn read(reading: &mut SourceItems, path: &Path) -> Vec<Data> {
    let machine = reading.machine;
    if !machine.reads_user() || !machine.is_taken(path) {
        return Vec::new();
    }
    let location = ItemLocation::new(Scope::User, &machine.home, path);
    let state = files::bytes(machine, path, LARGEST_BYTES).and_then(|bytes| {
        serde_json::from_slice::<ClaudeState>(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .map_err(|error| files::unreadable(path, Some(error.line()), files::NOT_JSON))
    });
    let Some(state) = reading.or_listed(location.clone(), state) else { return Vec::new() };
    reading.opened.insert(path.into());
    reading.servers(&Data::of_value(location, &state), "mcpServers", Placeholders::Dollar);
    let mut entries = Vec::new();
    for base in machine.levels() {
        let spellings = [Some(base.to_owned()), machine.real_path(base), machine.main_checkout(base)];
        let is_ours = |key: &String| spellings.iter().flatten().any(|folder| folder == Path::new(key));
        for project in state.projects.iter().filter(|(key, _)| is_ours(key)).flat_map(|(_, project)| project)
        {
            let data = Data::of_value(ItemLocation::new(Scope::Workspace, base, path).personal(), project);
            reading.servers(&data, "mcpServers", Placeholders::Dollar);
            entries.push(data);
        }
    }
    entries
}
