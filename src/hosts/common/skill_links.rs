//! The files that a skill's text sends the model to.

use std::collections::HashSet;

use crate::base::{Machine, Node, PathExt, Source, Span, paths, prompt, suggest};
use crate::rules::{Draft, skill_choice as rules};

/// A path into one of these is the skill's own, and no file of whichever project it is used in.
const OWN_FOLDERS: [&str; 8] =
    [".", "..", "references", "reference", "scripts", "assets", "templates", "examples"];
const FOLDER_VARIABLES: [&str; 3] = ["${CLAUDE_SKILL_DIR}/", "${ZCODE_SKILL_DIR}/", "${SKILL_DIR}/"];
const PROJECT_FILES: [&str; 6] = ["README", "CHANGELOG", "CONTRIBUTING", "LICENSE", "AGENTS", "CLAUDE"];
/// Words that make a path, or its line, a sample.
const SAMPLES: [&str; 10] = [
    "example:",
    "example**",
    "examples**",
    "for example",
    "e.g.",
    "such as",
    "例如",
    "比如",
    "示例：",
    "path/to",
];
const SAMPLE_NAMES: [&str; 9] =
    ["file", "filename", "name", "path", "link", "foo", "xxx", "example", "image"];
const MOST_PATHS: usize = 1_000;
const LONGEST_LINK: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// `[text](PATH)`, or a line `[text]: PATH`.
    Link,
    /// After a variable for the skill's folder.
    Rooted,
    /// A path in the text that starts with one of the skill's usual folders.
    Mention,
}

/// Where each path is that may name a file of the skill, the surest forms first.
fn paths_in(body: &str) -> Vec<(usize, &str, Form)> {
    let marks = memchr::memchr3_iter(b']', b'$', b'/', body.as_bytes());
    let mut found: Vec<_> = marks.filter_map(|at| path_at(body, at)).take(MOST_PATHS).collect();
    found.sort_by_key(|(.., form)| *form);
    found
}

/// The path that the `]`, `$` or `/` at this offset belongs to.
fn path_at(body: &str, at: usize) -> Option<(usize, &str, Form)> {
    // No path is longer, and one huge line stays cheap.
    let (before, rest) = body[..body.floor_char_boundary(at + LONGEST_LINK)].split_at(at);
    let found = if let Some(target) = rest.strip_prefix("](") {
        (at, link_target(target)?, Form::Link)
    } else if let Some(target) = rest.strip_prefix("]: ") {
        let target = target.lines().next().map(str::trim);
        (at, target.filter(|path| path.contains('/') && !path.contains(' '))?, Form::Link)
    } else if rest.starts_with('/') {
        let before = ["references", "scripts"].iter().find_map(|folder| before.strip_suffix(folder))?;
        let lead = before.strip_suffix("./").unwrap_or(before);
        let starts_word = lead.ends_with(|c: char| c.is_whitespace() || c == '`' || !c.is_ascii());
        (before.len(), starts_word.then(|| plain_path(&body[before.len()..]))??, Form::Mention)
    } else {
        let path = FOLDER_VARIABLES.iter().find_map(|variable| rest.strip_prefix(variable))?;
        (at, plain_path(path)?, Form::Rooted)
    };
    is_file_path(found.1).then_some(found)
}

/// The paths in `body`, a slice of the file, that lead nowhere.
pub fn broken<'s, 'b>(machine: &Machine, source: &'s Source, body: &'b str) -> Vec<Draft<'s>> {
    let code = std::cell::LazyCell::new(|| prompt::Code::of(body));
    let (folder, mut seen) = (source.path.folder(), HashSet::new());
    let broken = |(at, written, form): (usize, &'b str, Form)| {
        let path = written.replace("%20", " ").replace('\\', "/");
        let is_there = |path: std::path::PathBuf| machine.node(&path) != Node::Missing;
        // `..` may also start at the real place of a linked folder.
        if seen.contains(written) || is_there(folder.child(&path)) || is_there(folder.under(&path)) {
            return None;
        }
        let (target, first) =
            (folder.under(&path), path.trim_start_matches("./").split_once('/').map(|parts| parts.0));
        let has_folder = first.is_some_and(|first| machine.is_folder(&folder.join(first)));
        // A script's output does not exist yet either.
        let is_read = ["md", "sh", "py", "js", "mjs", "ts", "ps1"].contains(&path.rsplit('.').next()?);
        let is_meant = match form {
            Form::Link => !code.holds(at),
            Form::Rooted => is_read,
            Form::Mention => {
                is_read && (has_folder || first == Some("references")) && code.language(at).is_none()
            }
        };
        let is_in_project =
            || form != Form::Rooted && machine.levels().iter().any(|level| is_there(level.under(&path)));
        if !is_meant || is_in_project() || is_sample(body, at, &target.stem()) {
            return None;
        }
        seen.insert(written);
        let siblings = machine.children(target.folder());
        let meant = suggest::closest(&target.name(), siblings.iter().map(|file| file.name.as_str()));
        let is_own = match (form, first) {
            (Form::Rooted, _) => first.is_some() || meant.is_some() || paths::is_script(&path),
            // Projects have a `scripts` folder too.
            (Form::Mention, _) => meant.is_some() || (has_folder && first == Some("references")),
            (Form::Link, Some(first)) => has_folder || OWN_FOLDERS.contains(&first),
            (Form::Link, None) => is_read && !PROJECT_FILES.contains(&&*target.stem()),
        };
        let draft = rules::SKILL_LINK_BROKEN
            .at(source, Span::locate(&source.text, written))
            .quoting("value", written)
            .path("target", &target);
        Some(draft.hint(meant.map(suggest::offer)).info_if(!is_own || machine.git_ignores(&target)))
    };
    paths_in(body).into_iter().filter_map(broken).collect()
}

/// Whether the path at this offset is an example, is in a comment, or names a file that is yet to be made.
fn is_sample(body: &str, at: usize, stem: &str) -> bool {
    const MAKES: [&str; 8] = ["create ", "write ", "save ", "generate ", "创建", "写入", "保存", "生成"];
    let (before, start) = (&body[..at], body[..at].rfind('\n').map_or(0, |end| end + 1));
    let line = body[start..].lines().next().unwrap_or_default().to_lowercase();
    let lead = before[start..].to_lowercase();
    let is_made = MAKES.iter().any(|verb| lead.contains(verb))
        && !["see", "read", "run", "见", "读", "参"].iter().any(|verb| lead.contains(verb));
    SAMPLES.iter().any(|word| line.contains(word))
        || (line.starts_with("    ")
            && before[..start].ends_with("\n\n")
            && !line.trim_start().starts_with(['-', '*']))
        || SAMPLE_NAMES.contains(&stem)
        || is_made
        || before.rfind("<!--") > before.rfind("-->")
}

/// The path in what follows `](`, less its fragment and title.
fn link_target(text: &str) -> Option<&str> {
    let inside = &text[..text.find([')', '\n']).filter(|end| text[*end..].starts_with(')'))?];
    let target = match inside.strip_prefix('<') {
        Some(bracketed) => bracketed.split_once('>')?.0,
        None => inside.split(" \"").next()?.trim(),
    };
    target.split(['#', '?']).next()
}

/// The path that `text` starts with, unless a pattern or a placeholder continues it.
fn plain_path(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"/._-".contains(c)).unwrap_or(text.len());
    (!text[end..].starts_with(['*', '{', '<', '$']) || text[end..].starts_with("**"))
        .then(|| text[..end].trim_end_matches('.'))
}

/// Whether a target is a relative path to a file, and no address, pattern or placeholder.
fn is_file_path(target: &str) -> bool {
    let ending = target.rsplit_once('.').map_or("", |(_, ending)| ending);
    (2..=5).contains(&ending.len())
        && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && ending.starts_with(|c: char| c.is_ascii_alphabetic())
        && !["com", "org", "net", "io", "dev", "cn"].contains(&ending)
        && !paths::looks_absolute(target)
        && !target.starts_with(['~', '@'])
        && !target.starts_with("www.")
        && !target.contains([':', '*', '{', '<', '$', '[', '(', '|', '…'])
        && !target.replace("%20", "").contains('%')
        && !target.contains("...")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_path_is_found() {
        let body =
            "/ 见references/a.md [b](b.md) `scripts/c.sh` ${SKILL_DIR}/d.py myscripts/e.sh\n[f]: x/f.md";
        let found = Vec::from_iter(paths_in(body).into_iter().map(|(_, path, _)| path));
        assert_eq!(found, ["b.md", "x/f.md", "d.py", "references/a.md", "scripts/c.sh"]);
    }

    #[test]
    fn only_a_plain_relative_file_is_followed() {
        let followed = |text| link_target(text).filter(|target| is_file_path(target));
        assert_eq!(followed("a/b.md#top \"Title\") more"), Some("a/b.md"));
        assert_eq!(followed("<my notes.md>)"), Some("my notes.md"));
        for text in [
            "https://a.b/c.md)",
            "#top)",
            "url)",
            "{name}.md)",
            "/etc/a.conf)",
            "example.com)",
            "a.md",
            "v1.2)",
        ] {
            assert_eq!(followed(text), None, "{text}");
        }
    }
}
