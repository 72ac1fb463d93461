//! Trust in workspace hooks, handler by handler.

use serde_json::{Value, json};

use super::config::Configs;
use super::hook_dialect::DIALECT;
use super::trust::{Approval, DIGEST, GRANTED, IDENTITY, NOT_BLANK, TIME, TrustStore, VERSION};
use crate::base::syntax::schema::Shape::{List, OneOf, OrNull, Scalar, Str, Strict};
use crate::base::syntax::schema::{WHOLE, optional, required};
use crate::base::{Json, Machine, Os, PathExt, Shape};
use crate::load::Reader;
use crate::model::{Difference, EntryId, Hook, Inventory, Kind, Launch, Side};
use crate::rules::differences::{ON_ERROR, SCRIPT_DIGEST, WORKSPACE_HOOKS};
use crate::rules::{hooks as rules, messages};

const EVENT: Shape =
    Scalar(|node, _| node.str().and_then(|name| DIALECT.event(name)).is_some(), messages::HOOK_EVENT);
const RECORD: Shape = Strict(&[
    IDENTITY,
    GRANTED,
    required("hookDeclarationDigest", DIGEST),
    required("digestAlgorithm", OneOf(&["sha256"])),
    required("decision", OneOf(&["trusted"])),
    required("eventAtGrant", EVENT),
    required("displayCommandAtGrant", NOT_BLANK),
    required("sourcePathAtGrant", NOT_BLANK),
    optional("lastUsedAt", TIME),
    optional("bundleDigestAtGrant", DIGEST),
    optional("appVersionAtGrant", NOT_BLANK),
    optional("matcherAtGrant", OrNull(&Str)),
    optional("sourceDiscoveryOrderAtGrant", WHOLE),
    optional("matcherIndexAtGrant", WHOLE),
    optional("hookIndexAtGrant", WHOLE),
]);
const STORE: Shape = Strict(&[VERSION, required("records", List(&RECORD))]);
const DIGEST_KEY: &str = "hookDeclarationDigest";
/// What releases have added to the digest, in order.
static ADDITIONS: [&Difference; 2] = [&ON_ERROR, &SCRIPT_DIGEST];
const INTERPRETERS: [&str; 8] = ["sh", "bash", "zsh", "node", "python", "python3", "ruby", "perl"];

/// A handler and its position under its event, which the digest covers.
pub struct Declared {
    pub id: EntryId,
    pub group_index: usize,
    pub index: usize,
}

/// Where a handler stands, as a trust record has it.
struct HandlerPosition<'a> {
    source: String,
    order: usize,
    event: &'a str,
    matcher: Option<&'a str>,
    declared: &'a Declared,
}

/// Each handler comes with its file's index among the workspace's config files.
pub fn apply(reader: Reader, inventory: &mut Inventory, configs: &Configs, handlers: &[(usize, Declared)]) {
    let machine = reader.machine;
    let store = TrustStore::open(reader, inventory, configs, Kind::Hook, &STORE, &WORKSPACE_HOOKS);
    for (order, declared) in handlers {
        let entry = &inventory[declared.id];
        let Some(hook) = entry.hook() else { continue };
        let (source, span) = (hook.declared.source.clone(), hook.declared.node.span_of("command"));
        let matcher =
            hook.matcher.as_ref().map(|(matcher, _)| matcher.as_str()).filter(|matcher| !matcher.is_empty());
        let relative = source.path.relative_to(&machine.cwd);
        let position =
            HandlerPosition { source: relative, order: *order, event: &entry.name, matcher, declared };
        let on_record = |covered: &usize| {
            store.has(DIGEST_KEY, || digest(machine, hook, &position, &ADDITIONS[..*covered]))
        };
        let recorded: Vec<_> = (0..=ADDITIONS.len()).filter(on_record).collect();
        // What came after the record was made is what an upgrade lapses it for.
        let missing = recorded.last().and_then(|covered| ADDITIONS.get(*covered)).copied();
        missing.into_iter().for_each(|addition| reader.depends_on(addition, &source.path));
        let approval = match recorded.iter().any(|covered| may_cover(reader, *covered)) {
            true => Approval::Trusted,
            false => store.approval(DIGEST_KEY, || None, |record| position.is_that_of(record)),
        };
        let problem: crate::rules::Value =
            match missing.filter(|addition| reader.host.side(addition) == Side::New) {
                Some(addition) => messages::trusted_before(addition.first_new, addition.new).into(),
                None if !recorded.is_empty() => messages::TRUSTED_ON_LATER_RELEASE.into(),
                None if reader.host.predates(&SCRIPT_DIGEST) => messages::DECLARATION_CHANGED.into(),
                None => messages::DECLARATION_OR_SCRIPT_CHANGED.into(),
            };
        store.gate(reader, inventory, declared.id, approval, |approval| match approval {
            Approval::Lapsed => rules::HOOK_TRUST_LAPSED.at(&source, span).problem(problem),
            _ => rules::HOOK_UNTRUSTED.at(&source, span),
        });
    }
}

/// Whether this release's digest may cover just the first `count` of the additions.
fn may_cover(reader: Reader, count: usize) -> bool {
    let (covered, left_out) = ADDITIONS.split_at(count);
    covered.iter().all(|addition| !reader.host.predates(addition))
        && left_out.iter().all(|addition| reader.host.side(addition) != Side::New)
}

impl HandlerPosition<'_> {
    fn is_that_of(&self, record: &Json) -> bool {
        let numbers = [
            ("sourceDiscoveryOrderAtGrant", self.order),
            ("matcherIndexAtGrant", self.declared.group_index),
            ("hookIndexAtGrant", self.declared.index),
        ];
        record.text("eventAtGrant") == Some(self.event)
            && record.text("sourcePathAtGrant") == Some(&self.source)
            && record.text("matcherAtGrant") == self.matcher
            && numbers.iter().all(|(key, number)| record.amount(key) == Some(*number as f64))
    }
}

/// `None` if the entry script cannot be read, and so the hook cannot be trusted.
fn digest(
    machine: &Machine,
    hook: &Hook,
    position: &HandlerPosition,
    additions: &[&Difference],
) -> Option<String> {
    let node = &hook.declared.node;
    let execution = match &hook.launch {
        Launch::Program { program, arguments } => json!(["process", program, arguments]),
        Launch::Shell { line, shell: Some(shell) } => {
            json!(["command", line, hook.background, ["string", shell]])
        }
        Launch::Shell { line, shell: None } => {
            json!(["command", line, hook.background, [if node.has("shell") { "true" } else { "unset" }]])
        }
    };
    let HandlerPosition { source, order, event, matcher, declared } = position;
    let mut parts: Vec<Value> = serde_json::from_value(json!([
        "workspace-hook-declaration",
        1,
        source,
        order,
        event,
        matcher,
        declared.group_index,
        declared.index,
        execution,
        hook.timeout_ms,
        hook.max_output_bytes
    ]))
    .ok()?;
    let denies = node.text("onError") == Some("deny") && additions.contains(&&ON_ERROR);
    if denies {
        parts.push(json!(["onError", "deny"]));
    }
    if let Some(script) =
        entry_script(&hook.launch, machine.os).filter(|_| additions.contains(&&SCRIPT_DIGEST))
    {
        let bytes = machine.read(&machine.cwd.under(&script)).ok()?;
        parts.push(json!(["scriptEntry", script, ["file", crate::base::sha256(bytes)]]));
    }
    Some(crate::base::sha256(Value::from(parts).to_string()))
}

/// The workspace script whose bytes the digest also covers.
fn entry_script(launch: &Launch, os: Os) -> Option<String> {
    let is_made_of =
        |word: &str, extra: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c));
    let (words, prefixes): (Vec<&str>, _) = match launch {
        Launch::Shell { line, shell: None } if os != Os::Windows => (
            line.split([' ', '\t']).filter(|word| !word.is_empty()).collect(),
            ["\"$ZCODE_PROJECT_DIR\"/", "\"$CLAUDE_PROJECT_DIR\"/"],
        ),
        Launch::Shell { .. } => return None,
        Launch::Program { program, arguments } => (
            std::iter::once(program).chain(arguments).map(String::as_str).collect(),
            ["${ZCODE_PROJECT_DIR}/", "${CLAUDE_PROJECT_DIR}/"],
        ),
    };
    let unprefixed = |word| prefixes.iter().find_map(|prefix| str::strip_prefix(word, prefix));
    if matches!(launch, Launch::Shell { .. })
        && !words.iter().all(|word| is_made_of(unprefixed(word).unwrap_or(word), "_./@+=:,-"))
    {
        return None;
    }
    let is_argument = INTERPRETERS.contains(words.first()?);
    let word = *words.get(usize::from(is_argument)).filter(|word| !(is_argument && word.starts_with('-')))?;
    let path = unprefixed(word).unwrap_or(word);
    let has_extension = std::path::Path::new(path).extension().is_some();
    let is_path = unprefixed(word).is_some() || path.contains('/') || (is_argument && has_extension);
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_plain =
        is_made_of(path, "_./-") && !path.starts_with('/') && !parts.contains(&"..") && !parts.is_empty();
    (is_path && is_plain && (os != Os::Windows || is_argument || has_extension)).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::testing;
    use crate::hosts::zcode::HOST;

    fn shell(line: &str) -> Launch {
        Launch::Shell { line: line.into(), shell: None }
    }

    #[test]
    fn matches_the_reference_digest() {
        let config = r#"{"hooks": {"events": {"PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "sh scripts/guard.sh", "timeout": 10}]}]}}}"#;
        let files = [("repo/.zcode/config.json", config), ("repo/scripts/guard.sh", "#!/bin/sh\nexit 0\n")];
        let (_folder, machine) = testing::machine(Os::Linux, &files);
        let mut inventory = crate::model::Inventory::default();
        (HOST.discover)(Reader::new(&machine, HOST.newest, &Default::default()), &mut inventory);
        let declared = Declared { id: inventory.of_kind(Kind::Hook)[0], group_index: 0, index: 0 };
        let position = HandlerPosition {
            source: ".zcode/config.json".into(),
            order: 0,
            event: "PreToolUse",
            matcher: Some("Bash"),
            declared: &declared,
        };
        let found = digest(&machine, inventory[declared.id].hook().unwrap(), &position, &ADDITIONS);
        assert_eq!(found.unwrap(), "7279b71b47082b3b166e4fc1c304fbb6d3977ff91251c84025282585db3d688d");
    }

    #[test]
    fn only_plain_relative_scripts_are_entries() {
        let entry = |line| entry_script(&shell(line), Os::Linux);
        assert_eq!(entry("node ./a//b.js --x").unwrap(), "a/b.js");
        assert_eq!(entry("\"$ZCODE_PROJECT_DIR\"/fmt").unwrap(), "fmt");
        for line in ["cat", "sh -c a.sh", "sh ../a.sh", "/bin/a", "./a.sh > log", "node main"] {
            assert_eq!(entry(line), None, "{line}");
        }
    }

    #[test]
    fn windows_has_entries_for_process_hooks_with_an_extension_only() {
        let process = |program: &str| Launch::Program { program: program.into(), arguments: Vec::new() };
        assert_eq!(entry_script(&shell("node a.js"), Os::Windows), None);
        assert_eq!(entry_script(&process("./bin/run"), Os::Windows), None);
        assert_eq!(entry_script(&process("./bin/run.cmd"), Os::Windows).unwrap(), "bin/run.cmd");
    }
}
