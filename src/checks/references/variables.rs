//! Variables that a hook, or its script, expects because another agent sets them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Holder, Setup, at};
use crate::base::{Machine, Patch, Span, posix, template};
use crate::checks::{hook_command, hook_words};
use crate::model::variable::Meaning;
use crate::model::{Found, Hook, Launch, Reference, Safety, Wants};
use crate::rules::{Draft, Value, hooks as rules, messages};

/// What stands before a variable's name where a shell, cmd, PowerShell, Node or Python reads it.
const READS: [&str; 9] =
    ["$", "${", "%", "$env:", "process.env.", "environ.get(", "environ[", "getenv(", "process.env["];
const READS_STDIN: [&str; 15] = [
    "stdin",
    "$(cat",
    "`cat",
    "$(jq",
    "$(head",
    "$(tee",
    "$(dd",
    "$(timeout",
    "$(<",
    "read ",
    "sync(0",
    "open(0",
    "fileinput",
    "console]::in",
    "$input",
];
/// How a Node or Python script brings in a file of its own.
const IMPORTS: [&str; 5] = ["require(\".", "require('.", "from \".", "from '.", "from ."];

/// For each script, the variables of other agents that it needs. Many hooks may run one script.
pub type Scripts = HashMap<PathBuf, Vec<(String, Meaning)>>;

pub fn references(setup: Setup, hook: &Hook, scripts: &mut Scripts) -> Vec<Reference> {
    let (machine, declared) = (setup.machine, &hook.declared);
    let line = hook.line();
    let is_unset = |name: &str| hook.variable(name).is_none() && machine.variable(name).is_none();
    let reference = |name: &str, meaning: Meaning| Reference {
        meant: meaning.common_name().filter(|own| hook.variable(own).is_some()).map(String::from),
        ..Reference::new(Wants::Variable, "command", name, &declared.source, declared.node.span_of("command"))
    };
    let mut found: Vec<Reference> = Vec::new();
    for (name, meaning) in expected(&line).filter(|(name, _)| is_unset(name)) {
        let has_fallback = match meaning {
            Meaning::Input(_) => false,
            _ => {
                hook_command::sets_or_tests(&line, hook_words::parsed(machine, hook), name)
                    || reads(&line).any(|other| Meaning::of(other) == Some(meaning) && !is_unset(other))
            }
        };
        // The host's own variables, used in the wrong place, have a rule of their own.
        if !has_fallback
            && !setup.host.hooks.doubtful_variables.contains(&name)
            && !found.iter().any(|known| Meaning::of(&known.written) == Some(meaning))
            && is_relied_on(machine, hook, &line, name)
        {
            found.push(reference(name, meaning));
        }
    }
    if let Some(path) = hook.script.as_ref().filter(|_| found.is_empty()) {
        let needs = scripts.entry(path.clone()).or_insert_with(|| needs_of(machine, path));
        let is_lacking = |(name, meaning): &&(String, Meaning)| {
            let is_alike = |(other, its): &(String, Meaning)| its == meaning && !is_unset(other);
            !mentions(&line).any(|(word, _)| word == name) && !needs.iter().any(is_alike)
        };
        let first = needs.iter().find(is_lacking);
        found.extend(first.map(|(name, meaning)| Reference { key: "script", ..reference(name, *meaning) }));
    }
    found
}

fn needs_of(machine: &Machine, script: &Path) -> Vec<(String, Meaning)> {
    let text = script_text(machine, script).unwrap_or_default();
    let is_shell = matches!(script.extension().and_then(|ending| ending.to_str()), Some("sh" | "bash"));
    let is_needed = |(name, meaning): &(&str, Meaning)| match meaning {
        Meaning::Input(_) => !gets_input_otherwise(machine, script, &text),
        _ => is_shell && !sources_a_file(&text) && is_needed_by_shell(&text, name, *meaning),
    };
    expected(&text).filter(is_needed).map(|(name, meaning)| (name.into(), meaning)).collect()
}

/// An empty folder does harm only at the start of a path: `cd ""` stays where it is.
fn is_needed_by_shell(script: &str, name: &str, meaning: Meaning) -> bool {
    let starts_path =
        ["/", "}/", "\"/", "}\"/"].iter().any(|after| script.contains(&format!("{name}{after}")));
    let uses = || template::shell_uses(script).filter(|used| Meaning::of(used.name) == Some(meaning));
    // A script that knows several names for a folder chooses among them.
    let has_choice = meaning != Meaning::PluginOption && uses().any(|used| used.name != name);
    (starts_path || meaning == Meaning::PluginOption)
        && !has_choice
        && !uses().any(|used| used.name == name && used.modified)
        && !hook_command::sets_or_tests(script, &posix::parse_as_written(script), name)
        && ![format!("'${name}"), format!("'${{{name}"), format!("\\${name}"), format!("\\${{{name}")]
            .iter()
            .any(|quoted| script.contains(quoted))
}

/// Each word of `text` that has a meaning as a variable, and whether it is read there.
fn mentions(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.len() > 8 && Meaning::of(word).is_some()).map(move |word| {
        let before = text[..Span::locate(text, word).start].trim_end_matches(['"', '\'']);
        (word, READS.iter().any(|start| before.ends_with(start)))
    })
}

fn reads(text: &str) -> impl Iterator<Item = &str> {
    mentions(text).filter(|(_, is_read)| *is_read).map(|(name, _)| name)
}

/// The variables that `text` reads and never sets. Any mention that is no read may be what sets one.
fn expected(text: &str) -> impl Iterator<Item = (&str, Meaning)> {
    let mut all: Vec<_> = mentions(text).collect();
    all.sort_unstable();
    all.dedup_by_key(|(name, _)| *name);
    all.into_iter().filter(|(_, is_read)| *is_read).filter_map(|(name, _)| Some((name, Meaning::of(name)?)))
}

/// Whether the line needs the value: it is not only named, and has no default.
fn is_relied_on(machine: &Machine, hook: &Hook, line: &str, name: &str) -> bool {
    let text = hook_command::relied_on(machine, hook);
    let is_plain = |used: template::ShellUse| used.name == name && (!used.modified || name == "user_config");
    template::shell_uses(&text).any(is_plain)
        || text.contains(&format!("${{{name}:-}}"))
        || [format!("%{name}%"), format!("env:{name}"), format!("env.{name}")]
            .iter()
            .any(|it| line.contains(it))
}

/// A script without its comment lines.
fn script_text(machine: &Machine, path: &Path) -> Option<String> {
    let text = super::text_of(machine, path)?;
    let is_code = |line: &&str| !["#", "//", "*"].iter().any(|mark| line.trim_start().starts_with(mark));
    Some(text.lines().filter(is_code).collect::<Vec<_>>().join("\n"))
}

/// It reads stdin, or brings in code that may.
fn gets_input_otherwise(machine: &Machine, path: &Path, script: &str) -> bool {
    let lower = script.to_ascii_lowercase();
    let imports_sibling = |line: &str| {
        let module = line.strip_prefix("from ").or(line.strip_prefix("import ")).map(template::identifier_at);
        let module = module.filter(|module| !module.is_empty()).map(|module| path.with_file_name(module));
        module
            .is_some_and(|module| machine.is_folder(&module) || machine.is_file(&module.with_extension("py")))
    };
    let filters_stdin = |line: &str| line.starts_with("jq ") && !line.contains('<');
    READS_STDIN.iter().chain(&IMPORTS).any(|sign| lower.contains(sign))
        || sources_a_file(script)
        || script.lines().map(str::trim_start).any(|line| imports_sibling(line) || filters_stdin(line))
}

fn sources_a_file(script: &str) -> bool {
    script
        .lines()
        .any(|line| ["source ", ". ", "eval "].iter().any(|word| line.trim_start().starts_with(word)))
}

pub fn check(holder: Holder<'_>) -> Vec<Draft<'_>> {
    let Some(hook) = holder.entry.hook() else { return Vec::new() };
    let unmet = holder.references(Wants::Variable).filter(|reference| reference.found == Found::Nothing);
    unmet.filter_map(|reference| draft(holder, hook, reference)).collect()
}

fn draft<'s>(holder: Holder<'s>, hook: &Hook, reference: &'s Reference) -> Option<Draft<'s>> {
    let machine = holder.setup.machine;
    let script = hook.script.clone().filter(|_| reference.key == "script");
    let note = script.map(|script| messages::read_in_script(Value::Path(script)));
    match Meaning::of(&reference.written)? {
        Meaning::Input(field) => {
            let is_spare = hook.script.as_ref().is_some_and(|path| {
                script_text(machine, path).is_some_and(|text| gets_input_otherwise(machine, path, &text))
            });
            Some(at(&rules::HOOK_INPUT_VARIABLE, reference).with("field", field).note(note).info_if(is_spare))
        }
        // Without a shell such a path is taken as written, which has a finding already.
        meaning
            if meaning != Meaning::PluginOption
                && note.is_none()
                && matches!(hook.launch, Launch::Program { .. }) =>
        {
            None
        }
        _ => {
            let meant = reference.meant.as_ref().map(|name| format!("${{{name}}}"));
            Some(
                at(&rules::HOOK_VARIABLE_FOREIGN, reference)
                    .on_variable(&reference.written)
                    .meaning(meant)
                    .note(note)
                    .patch(Safety::Unsafe, renamed(reference)),
            )
        }
    }
}

fn renamed(reference: &Reference) -> Option<Patch> {
    let (text, meant) = (&reference.source.text, reference.meant.as_ref()?);
    let uses = reads(reference.span.of(text)).filter(|name| *name == reference.written);
    uses.map(|name| Patch::replace(Span::locate(text, name), meant)).reduce(Patch::and)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_expected_only_if_nothing_sets_it() {
        let names = |text| expected(text).map(|(name, _)| name).collect::<Vec<_>>();
        assert_eq!(names("echo %TOOL_NAME% $env:TOOL_INPUT"), ["TOOL_INPUT", "TOOL_NAME"]);
        assert_eq!(names("call = os.environ.get('CLAUDE_TOOL_INPUT')"), ["CLAUDE_TOOL_INPUT"]);
        assert!(names("echo $TOOL_NAME; read -r TOOL_NAME; TOOL_INPUT=1; echo $TOOL_INPUT").is_empty());
    }
}
