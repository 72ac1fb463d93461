//! Tokens that this shell has, and that a desktop app does not take from a shell.

use super::Setup;
use crate::base::{Json, Os, template};
use crate::model::{Entry, Launch};
use crate::rules::{Draft, portability as rules};

const CREDENTIAL_WORDS: [&str; 6] = ["TOKEN", "KEY", "APIKEY", "SECRET", "PASSWORD", "PAT"];

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let (machine, host) = (setup.machine, setup.host);
    // On Windows, a user's variables reach every program that is started after they are set.
    if host.app_has_shell_variables || machine.os == Os::Windows || host.has_only_terminal() == Some(true) {
        return Vec::new();
    }
    let is_shell_token = |name: &&str| {
        name.split('_').any(|word| CREDENTIAL_WORDS.contains(&word))
            && machine.variable(name).is_some_and(|value| !value.is_empty())
    };
    setup.each(|entry| {
        let declared = entry.declaration().filter(|_| entry.is_active())?;
        let (text, name) = expanded(entry).into_iter().find_map(|text| {
            let uses = template::shell_uses(text.str()?).filter(|used| !used.modified);
            let mut names = uses.filter(|used| used.braced || entry.hook().is_some()).map(|used| used.name);
            Some((text, names.find(is_shell_token)?))
        })?;
        let draft = rules::VARIABLE_SHELL_ONLY.at(&declared.source, text.span).with("variable", name);
        Some([draft.info_if(host.has_only_terminal().is_none())])
    })
}

/// The texts in which a variable is replaced by its value: a hook's shell line, and a plugin server's credentials.
fn expanded(entry: &Entry) -> Vec<&Json> {
    let Some(node) = entry.declaration().map(|declared| &declared.node) else { return Vec::new() };
    match entry.hook() {
        Some(hook) if matches!(hook.launch, Launch::Shell { .. }) => Vec::from_iter(node.get("command")),
        None if entry.origin.plugin.is_some() => {
            node.entries("env").chain(node.entries("headers")).map(|member| &member.value).collect()
        }
        _ => Vec::new(),
    }
}
