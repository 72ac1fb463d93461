//! What is the same about command files in every host: folders, names and placeholders.

use std::path::{Path, PathBuf};

use super::strays::{Stray, Why};
use crate::base::{Child, Machine, Patch, PathExt, Source, Span, prompt};
use crate::load::Reader;
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Policy, Safety};
use crate::rules::{Draft, MAX_FINDINGS_PER_RULE_AND_FILE, commands as rules, files, messages};

const DEEPEST: usize = 32;
/// Endings that a Markdown file gets by accident, or from another tool's habits.
const WRONG_ENDINGS: [&str; 4] = [".md.txt", ".markdown", ".mdx", ".md"];

/// Every file under a commands root, with the number of folders that it lies in.
pub fn walk(reader: Reader, root: &Path) -> Vec<(Child, usize)> {
    super::check_link(reader, Kind::Command, root);
    let walk = reader.machine.walk(root, DEEPEST, |_| true);
    let children = walk.files.iter().filter(|(_, depth)| *depth == 0).map(|(file, _)| file);
    reader.look_for_links_in(Kind::Command, children);
    for (folder, error) in walk.unreadable {
        reader.report(files::FILE_UNREADABLE.on(&folder).kind(Kind::Command).problem(error));
    }
    if walk.gave_up {
        reader.not_checked(Kind::Command, root, messages::TOO_MANY_LINKED_FILES);
    }
    for (link, _) in walk.files.iter().filter(|(file, _)| file.is_link) {
        super::check_link(reader, Kind::Command, &link.path);
    }
    walk.files
}

/// A file's name without its Markdown ending, right or wrong.
pub fn without_ending(name: &str) -> Option<&str> {
    WRONG_ENDINGS.iter().find_map(|ending| {
        let (stem, found) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        found.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// The path below `root` as a command name, before any rule about letter case.
pub fn name(root: &Path, path: &Path) -> String {
    let below = path.below(root).unwrap_or(path).text();
    let parts = without_ending(&below).unwrap_or(&below).split(['/', '\\']);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(":")
}

/// A command file that would load from `folder`, with the right ending.
pub fn misplaced(path: PathBuf, folder: &Path, origin: &Origin) -> Option<Stray> {
    let target = folder.join(format!("{}.md", without_ending(&path.name())?));
    Some(Why::Misplaced(&rules::COMMAND_MISPLACED, path.clone(), target).at(path, origin))
}

/// Lists a file under a commands root if it holds a prompt in another agent's format.
pub fn list_other_format(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> bool {
    const FORMATS: [&str; 4] = ["toml", "yaml", "yml", "json"];
    let sets_prompt = |line: &str| {
        let rest = line.trim_start_matches([' ', '\t', '{', '"', '\u{feff}']).strip_prefix("prompt");
        rest.is_some_and(|rest| rest.trim_start_matches([' ', '"']).starts_with([':', '=']))
    };
    let markdown = path.with_extension("md");
    let is_command = path.extension().is_some_and(|ending| FORMATS.iter().any(|format| ending == *format))
        && !reader.machine.is_file(&markdown)
        && reader.peek(path).is_some_and(|source| source.text.lines().any(sets_prompt));
    if is_command {
        let id = reader.add(
            inventory,
            Kind::Command,
            name(&origin.folder, &markdown),
            path,
            origin,
            Details::None,
        );
        // A plugin may ship it for another agent.
        let draft = rules::COMMAND_FORMAT_UNREAD.on(path).info_if(origin.plugin.is_some());
        reader.ignore(inventory, draft.path("markdown", &markdown).about(id));
    }
    is_command
}

/// The commands in `wrong`, a folder that the host never reads, which belong in `root`.
pub fn in_wrong_folder(machine: &Machine, wrong: &Path, root: &Path, origin: &Origin) -> Vec<Stray> {
    let origin = origin.in_folder(wrong);
    let files = machine.walk(wrong, DEEPEST, |child| child.name != "node_modules").files.into_iter();
    let stray = |(file, _): (Child, usize)| {
        let folder = root.under(file.path.folder().strip_prefix(wrong).ok()?);
        misplaced(file.path, &folder, &origin)
    };
    files.filter_map(stray).collect()
}

/// Other tools' ways to write an argument, found from `body_start` on.
pub fn unknown_placeholders(source: &Source, body_start: usize) -> Vec<Draft<'_>> {
    let body = &source.text[body_start..];
    let mut found = Vec::new();
    for at in memchr::memchr_iter(b'$', body.as_bytes()) {
        let digit_in = |open: &str, close: char| {
            let rest = body[at..].strip_prefix(open)?;
            let digit = rest.chars().next()?.to_digit(10)?;
            rest[1..].starts_with(close).then_some((digit, open.len() + 2))
        };
        if body[at..].starts_with("${ARGUMENTS}") {
            found.push((at, "${ARGUMENTS}".len(), "$ARGUMENTS".to_owned(), Safety::Safe));
        } else if let Some((digit, length)) = digit_in("${", '}').filter(|(digit, _)| *digit > 0) {
            // In a sample script this may be the shell's own.
            found.push((at, length, format!("${digit}"), Safety::Unsafe));
        } else if let Some((index, length)) = digit_in("$ARGUMENTS[", ']') {
            found.push((at, length, format!("${}", index + 1), Safety::Unsafe));
        }
    }
    if found.is_empty() && !body.contains("{{args}}") {
        return Vec::new();
    }
    let code = prompt::Code::of(body);
    // An author who knows `$ARGUMENTS` probably means something else by `{{args}}`.
    let takes_arguments = body.contains("$ARGUMENTS") || body.contains("$1");
    let steps = prompt::shell_steps(body);
    let is_sample = |at: usize| {
        let step = steps.get(steps.partition_point(|step| step.span.end <= at));
        code.holds(at) && step.is_none_or(|step| step.span.start > at)
    };
    let safety = if takes_arguments { Safety::Unsafe } else { Safety::Safe };
    let braced = body.match_indices("{{args}}").filter(|(at, _)| !(takes_arguments && is_sample(*at)));
    found.extend(braced.map(|(at, text)| (at, text.len(), "$ARGUMENTS".to_owned(), safety)));
    let draft = |(at, length, meant, safety): (usize, usize, String, Safety)| {
        // `${1}` in a script, or `{{args}}` in a justfile or template, is that language's own.
        let is_own = code.language(at).is_some_and(|language| match &body[at..at + length] {
            "{{args}}" => !matches!(language, "" | "!" | "sh" | "bash" | "shell" | "console" | "text"),
            written => language != "!" && !written.contains("ARGUMENTS"),
        });
        let safety = if code.holds(at) { Safety::Unsafe } else { safety };
        let span = Span::new(at, at + length).shifted(body_start);
        let draft =
            rules::COMMAND_PLACEHOLDER_UNKNOWN.at(source, span).with("placeholder", span.of(&source.text));
        draft
            .with("meant", &meant)
            .info_if(is_own)
            .patch(safety, (!is_own).then(|| Patch::replace(span, meant)))
    };
    found.into_iter().take(MAX_FINDINGS_PER_RULE_AND_FILE + 1).map(draft).collect()
}

/// Shadows each active command that has a built-in's name.
pub fn yield_to_builtins(reader: Reader, inventory: &mut Inventory, ids: &[EntryId], builtins: &[&str]) {
    // Trust would not help these, so both causes are told at once.
    for id in ids.iter().filter(|id| inventory[**id].is_loaded() && !inventory[**id].is_active()) {
        if inventory[*id].should_check && builtins.contains(&inventory[*id].name.as_str()) {
            reader.report(rules::COMMAND_RESERVED.about(inventory, *id));
        }
    }
    let mut candidates = inventory.select(ids, |entry| entry.is_active() && builtins.contains(&&*entry.name));
    for name in builtins {
        if candidates.iter().any(|id| inventory[*id].name == *name) {
            candidates.insert(0, reader.add_builtin(inventory, Kind::Command, name));
        }
    }
    for shadowing in inventory.contest(&candidates, Policy::FirstWins) {
        let draft = rules::COMMAND_RESERVED
            .about(inventory, shadowing.loser)
            .info_if(inventory[shadowing.loser].origin.quiet);
        reader.shadow(inventory, shadowing, draft);
    }
}
