//! Tokens that this shell has, and that a desktop app does not take from a shell.

use super::Setup;
use crate::base::{Json, Os, shell, template};
use crate::model::{Entry, Launch};
use crate::rules::{Draft, portability as rules};

const CREDENTIAL_WORDS: [&str; 6] = ["TOKEN", "KEY", "APIKEY", "SECRET", "PASSWORD", "PAT"];
const READERS: [&str; 3] = ["environ[", "process.env.", "process.env["];
/// Signs that a script loads variables from a file.
const LOADERS: [&str; 4] = ["source ", "\n. ", "dotenv", "loadEnvFile"];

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
        let by_shell = entry.hook().is_some() || runs_inline_script(&declared.node);
        let in_declaration = expanded(entry).into_iter().find_map(|text| {
            let uses = template::shell_uses(text.str()?).filter(|used| !used.modified);
            let mut names = uses.filter(|used| used.braced || by_shell).map(|used| used.name);
            let name = names.find(|name| {
                is_shell_token(name) && declared.node.at(&["env", name]).is_none_or(|it| it.span == text.span)
            });
            Some((text.span, name?.to_owned()))
        });
        let in_script = || {
            let script = setup.scripts.of_hook(machine, entry.hook()?)?;
            let name = script.code_lines().flat_map(read_from_environment).find(is_shell_token)?;
            let may_set_it = LOADERS.iter().any(|sign| script.text.contains(sign))
                || [script.text.as_str(), entry.hook()?.command()]
                    .iter()
                    .any(|it| it.contains(&format!("{name}=")));
            (!may_set_it).then(|| (declared.node.span_of("command"), name.to_owned()))
        };
        let (span, name) = in_declaration.or_else(in_script)?;
        let draft = rules::VARIABLE_SHELL_ONLY.at(&declared.source, span).with("variable", name);
        Some([draft.info_if(host.has_only_terminal().is_none())])
    })
}

/// The variables that a line of a shell, Python or JavaScript script needs.
fn read_from_environment(line: &str) -> impl Iterator<Item = &str> {
    let in_shell = template::shell_uses(line).filter(|used| !used.modified).map(|used| used.name);
    let in_code = READERS.iter().flat_map(move |reader| line.split(reader).skip(1));
    in_shell.chain(in_code.map(|rest| template::identifier_at(rest.trim_start_matches(['"', '\'']))))
}

fn runs_inline_script(server: &Json) -> bool {
    shell::runs_inline_script(server.text("command").unwrap_or_default(), &server.strings("args"))
}

/// The texts in which a variable is replaced by its value: a shell line, and a plugin server's credentials.
fn expanded(entry: &Entry) -> Vec<&Json> {
    let Some(node) = entry.declaration().map(|declared| &declared.node) else { return Vec::new() };
    match entry.hook() {
        Some(hook) if matches!(hook.launch, Launch::Shell { .. }) => Vec::from_iter(node.get("command")),
        None if runs_inline_script(node) => node.list("args").iter().collect(),
        None if entry.origin.plugin.is_some() => {
            node.entries("env").chain(node.entries("headers")).map(|member| &member.value).collect()
        }
        _ => Vec::new(),
    }
}
