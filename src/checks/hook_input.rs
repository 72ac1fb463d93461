//! Hooks that look for a tool's file under another agent's key.

use regex::Captures;

use super::Setup;
use crate::base::syntax::matcher::Matcher;
use crate::model::{FILE_TOOLS, HookDialect, Subject};
use crate::rules::{Draft, hooks as rules};

const LONGEST_SCRIPT: u64 = 256 << 10;
/// These have a `path` in every agent.
const SEARCH_TOOLS: [&str; 2] = ["Grep", "Glob"];

/// A key taken from the tool's input in jq, Python or JavaScript, or matched in the JSON's text.
const READ_FROM_INPUT: &str = r#"(?:tool_?[iI]nput\W{1,12}(?:get\W{1,4})?(path)\b|[."'{] ?(file_path)\b)"#;
/// As above, in any way that could be such a reading.
const MAY_READ_PATH: &str =
    r#"["']path\\?["']|(?:[iI]nput|args|params|\bti)\??\.path\b|[|(/] ?\.path\b|[{,] ?path ?[,}:]"#;
/// Node's module of that name.
const PATH_MODULE: &str = r#"(?:require\(|import\(|from) ?["']path["']"#;
/// The readings in which the key can be replaced without touching a variable of the same name.
const PLAIN_KEY: &str =
    r#"(tool_?[iI]nput\W{1,12}(?:get\W{1,4})?)(file_path|path)\b|(["'])(file_path)(\\?["'])"#;

fn may_read_path(text: &str) -> bool {
    regex!(MAY_READ_PATH).is_match(&regex!(PATH_MODULE).replace_all(text, ""))
}

fn hears(dialect: &HookDialect, matcher: &str, tools: &[&str]) -> bool {
    Matcher::new(matcher, dialect.flavor).count(tools).is_ok_and(|count| count > 0)
}

/// `command` with the key `foreign` changed to this host's own, if it would then get the same files and no others.
pub fn with_own_path_key(
    dialect: &HookDialect,
    matcher: &str,
    command: &str,
    foreign: &str,
) -> Option<String> {
    let reads_own = if foreign == "path" { command.contains("file_path") } else { may_read_path(command) };
    if reads_own || !hears(dialect, matcher, &FILE_TOOLS) || hears(dialect, matcher, &SEARCH_TOOLS) {
        return None;
    }
    let changed = regex!(PLAIN_KEY).replace_all(command, |found: &Captures| {
        let parts = found.iter().skip(1).flatten().map(|part| part.as_str());
        parts.map(|part| if part == foreign { dialect.path_key } else { part }).collect::<String>()
    });
    (changed != command).then(|| changed.into())
}

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    let dialect = setup.host.hooks;
    setup.each(|entry| {
        let hook = entry.hook().filter(|_| entry.should_check)?;
        dialect.event(&entry.name).filter(|event| event.subject == Subject::Tool)?;
        let script =
            hook.script.as_ref().and_then(|it| Some(setup.machine.source_at_most(it, LONGEST_SCRIPT)?.text));
        let text = [hook.command(), &hook.arguments().join(" "), &script.unwrap_or_default()].join("\n");
        if !text.contains("path") {
            return None;
        }
        let read =
            regex!(READ_FROM_INPUT).captures_iter(&text).filter_map(|found| found.get(1).or(found.get(2)));
        let (own, other): (Vec<_>, Vec<_>) =
            read.map(|key| key.as_str()).partition(|key| *key == dialect.path_key);
        let other = *other.first().filter(|_| own.is_empty())?;
        let hears =
            |tools: &[&str]| hears(dialect, hook.matcher.as_ref().map_or("", |(text, _)| text), tools);
        let may_be_right = if other == "path" { hears(&SEARCH_TOOLS) } else { may_read_path(&text) };
        let draft = rules::HOOK_INPUT_KEY_WRONG.at_command(hook);
        let draft = hook.script.iter().fold(draft, |draft, script| draft.related(script));
        (hears(&FILE_TOOLS) && !may_be_right)
            .then(|| [draft.with("key", other).with("meant", dialect.path_key)])
    })
}
