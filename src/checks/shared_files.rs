//! What has no place in a file that a team shares: secrets, and one person's home folder.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Setup;
use crate::base::{Json, Machine, Span, json, literals, secrets, shell};
use crate::load::home_paths::home_prefix;
use crate::model::{Declaration, Scope, agents};
use crate::rules::{Draft, Fact, files};

/// Whether git ignores each file asked about so far.
type Ignored = HashMap<PathBuf, bool>;

const SERVER_KEYS: [&str; 9] =
    ["command", "args", "cwd", "env", "environment", "url", "headers", "http_headers", "oauth"];

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let (machine, mut ignored) = (setup.machine, Ignored::new());
    setup.each(|entry| {
        let (declared, is_unread) = (entry.declaration()?, entry.is_unread());
        let is_foreign = is_unread && declared.source.path.ends_with(agents::CLAUDE_SERVERS);
        let (keys, is_ours) = match entry.hook() {
            Some(_) => (&SERVER_KEYS[..2], !is_unread),
            None => (
                &SERVER_KEYS[..],
                !is_foreign && (entry.origin.scope == Scope::Workspace || entry.should_check),
            ),
        };
        is_ours.then(|| check_keys(&mut ignored, machine, declared, keys))
    })
}

fn check_keys<'d>(
    ignored: &mut Ignored,
    machine: &Machine,
    declared: &'d Declaration,
    keys: &[&str],
) -> Vec<Draft<'d>> {
    let source = &declared.source;
    if source.private || !machine.in_workspace(&source.path) {
        return Vec::new();
    }
    // But for its keys, the paths in such a command are on the other machine.
    let program = declared.node.text("command").and_then(|command| command.split_whitespace().next());
    let is_remote = program.is_some_and(|program| shell::program_name(program) == "ssh");
    let mut drafts = Vec::new();
    for (key, value) in
        keys.iter().flat_map(|key| strings(declared, key).into_iter().map(move |value| (*key, value)))
    {
        if let Some(name) = secret_name(&value) {
            let draft = files::SECRET_IN_WORKSPACE
                .at(source, value.span)
                .with("key", &value.key_path)
                .with("secret", name)
                .with("variable", value.name)
                .fact_if(matches!(key, "env" | "environment"), Fact::InEnvironment)
                .fact_if(
                    matches!((key, value.name), ("env" | "headers", _) | ("oauth", "clientSecret")),
                    Fact::TakesVariables,
                );
            drafts.push(draft);
        } else if let Some(prefix) =
            home_prefix(machine, value.text).filter(|_| !is_remote || value.text.contains(".ssh"))
        {
            let draft = files::HOME_PATH_COMMITTED
                .at(source, value.span)
                .with("key", &value.key_path)
                .with("prefix", prefix);
            drafts.push(draft);
        }
    }
    if !drafts.is_empty()
        && *ignored.entry(source.path.clone()).or_insert_with(|| machine.git_ignores(&source.path))
    {
        Vec::new()
    } else {
        drafts
    }
}

/// A string in a declaration, with the key or flag that names it.
struct NamedValue<'j> {
    name: &'j str,
    text: &'j str,
    span: Span,
    key_path: String,
}

fn strings<'j>(declared: &'j Declaration, key: &str) -> Vec<NamedValue<'j>> {
    let Some(member) = declared.node.member(key) else { return Vec::new() };
    let path = json::key_path(&declared.key_path, key);
    let named = |name, node: &'j Json, key_path| {
        Some(NamedValue { name, text: node.str()?, span: node.span, key_path })
    };
    let items = member.value.items().unwrap_or_default();
    let flags = std::iter::once("")
        .chain(items.iter().map(|item| item.str().filter(|flag| flag.starts_with('-')).unwrap_or("")));
    let in_list = flags.zip(items).filter_map(|(flag, item)| named(flag, item, path.clone()));
    let in_map = member
        .value
        .members()
        .filter_map(|inner| named(&inner.key, &inner.value, json::key_path(&path, &inner.key)));
    named("", &member.value, path.clone()).into_iter().chain(in_list).chain(in_map).collect()
}

fn secret_name<'j>(value: &NamedValue<'j>) -> Option<&'j str> {
    let NamedValue { name, text, .. } = *value;
    if literals::is_secret_name(name) && literals::is_secret_value(text) {
        return (!literals::is_stand_in(text)).then_some(name);
    }
    let argument = literals::in_argument("", text).filter(|literal| !literal.is_code(text));
    let mut real = secrets::written_out(text).into_iter().chain(argument);
    real.find(|literal| !literals::is_stand_in(literal.value.of(text))).map(|literal| literal.name)
}
