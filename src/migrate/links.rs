//! Relative links in Markdown text that moves to another folder.

use std::path::{Path, PathBuf};

use regex::Captures;

use crate::base::{PathExt, paths, prompt};

/// Gives each link outside code the path that `new_path` has for its target, if it has one. The links start
/// in `folder`, but for Cursor's `mdc:` links, which start in `base`.
pub fn rebased(
    text: &str,
    folder: &Path,
    base: &Path,
    new_path: impl Fn(PathBuf) -> Option<String>,
) -> String {
    if !text.contains("](") && !text.contains("]: ") {
        return text.into();
    }
    let code = std::cell::OnceCell::new();
    let rebase = |found: &Captures| {
        let written = found.get(2).or(found.get(3))?;
        let path = written.as_str().replace("%20", " ");
        let target = match path.strip_prefix("mdc:") {
            Some(from_base) => base.under(from_base),
            None if path.contains([':', '$', '{'])
                || path.starts_with('~')
                || paths::looks_absolute(&path) =>
            {
                return None;
            }
            None => folder.under(&path),
        };
        let new = new_path(target)
            .filter(|_| !code.get_or_init(|| prompt::Code::of(text)).holds(written.start()))?;
        Some(match found.get(2) {
            Some(_) => format!("{}<{new}", &found[1]),
            None => format!("{}{}", &found[1], new.replace(' ', "%20")),
        })
    };
    // What opens an inline link or a link's definition, then its path.
    let link = regex!(r"(?m)(\]\(|^ {0,3}\[[^\]^\n]+\]: +)(?:<([^>#\n]+)|([^\s()<>#?]+))");
    link.replace_all(text, |found: &Captures| rebase(found).unwrap_or_else(|| found[0].into())).into()
}
