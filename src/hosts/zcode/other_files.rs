//! Files that ZCode reads and that have no entry. The list is not complete, so a file's absence proves nothing.

use std::path::Path;

use super::config;
use crate::base::{Machine, PathExt, Text};
use crate::load::{Journal, Reader};
use crate::model::Inventory;
use crate::rules::messages;

pub fn purpose_of(machine: &Machine, path: &Path) -> Option<Text> {
    let configs =
        config::load(Reader::new(machine, &super::NEWEST, &Journal::default()), &mut Inventory::default());
    let (store, cli, own) = (&configs.store, &configs.cli, machine.cwd.join(".zcode"));
    let places = [
        (store.under("v2/setting.json"), messages::DESKTOP_SETTINGS),
        (store.join("v2"), messages::DESKTOP_DATA),
        (cli.join("browser-state.json"), messages::BROWSER_LOGINS),
        (cli.join("memories"), messages::PROJECT_MEMORY),
        (store.join("agent-memory"), messages::SUBAGENT_MEMORY),
        (own.join("agent-memory"), messages::SUBAGENT_MEMORY),
        (own.join("agent-memory-local"), messages::SUBAGENT_MEMORY),
        (own.join("workflows"), messages::SAVED_WORKFLOWS),
        (machine.home.under(".zcode/workflows"), messages::SAVED_WORKFLOWS),
    ];
    let is_nearest_env = || {
        let mut files = machine.cwd.ancestors().map(|folder| folder.join(".env"));
        files.find(|file| machine.is_file(file)).is_some_and(|file| file == path)
    };
    let listed = places.into_iter().find(|(place, _)| path.starts_with(place)).map(|(_, purpose)| purpose);
    listed.or_else(|| is_nearest_env().then_some(messages::TERMINAL_VARIABLES))
}
