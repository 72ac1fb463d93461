//! Finding the files that a moved file names by a relative path, and that stay where they are.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;

use crate::base::{Machine, PathExt};

/// The names in each folder that a text has led to. Looking for these finds a path whatever its
/// characters, and also in Chinese, which sets no space round it.
#[derive(Default)]
pub struct LeftBehind(HashMap<PathBuf, Option<AhoCorasick>>);

impl LeftBehind {
    /// Those of the paths in `file` that the move breaks. `words` are the words of `text` with a slash.
    pub fn paths(
        &mut self,
        machine: &Machine,
        (file, text, words): (&Path, &str, &[String]),
        (from, to): (&Path, &Path),
    ) -> Vec<String> {
        // What is left of `${CLAUDE_SKILL_DIR}/../a.md` starts with a slash.
        let relative = |word: String| if word.starts_with("/../") { word[1..].into() } else { word };
        let mut ways: Vec<_> = words.iter().map(|word| relative(word.replace('\\', "/"))).collect();
        // Only a skill's paths start at its own folder.
        if file != from || to.ends_with("SKILL.md") {
            let text = unescaped(text);
            let levels = file.ancestors().skip(1).zip((0..).map(|steps| "../".repeat(steps)));
            for (folder, climb) in levels.take_while(|(_, climb)| text.contains(climb)) {
                if !folder.starts_with(from) {
                    ways.extend(self.named(machine, folder, &climb, &text));
                }
            }
        }
        let moved = to.under(file.strip_prefix(from).unwrap_or(file));
        ways.sort_unstable();
        ways.dedup();
        ways.retain(|way| {
            let [before, after] = [file, &moved].map(|file| file.folder().under(way));
            !before.starts_with(from) && machine.is_taken(&before) && !machine.is_taken(&after)
        });
        ways
    }

    /// Each path in `text` that is `climb` and then a name in `folder`.
    fn named(&mut self, machine: &Machine, folder: &Path, climb: &str, text: &str) -> Vec<String> {
        let names = self.0.entry(folder.into()).or_insert_with(|| {
            // Without its slash, a folder's name is more often prose.
            let slash = |path: &Path| if machine.is_folder(path) { "/" } else { "" };
            let names = machine.children(folder).into_iter().map(|it| it.name + slash(&it.path));
            AhoCorasick::builder().ascii_case_insensitive(true).build(names).ok()
        });
        let path = |found: aho_corasick::Match| {
            let (lead, name) = (text[..found.start()].strip_suffix(climb)?, &text[found.range()]);
            let is_whole = name.ends_with('/') || !text[found.end()..].starts_with(continues_name);
            (starts_path(lead) && is_whole).then(|| format!("{climb}{name}"))
        };
        names.iter().flat_map(|names| names.find_overlapping_iter(text)).filter_map(path).collect()
    }
}

/// Without the escapes of links, Markdown and shells, and with `/` for a `\`.
fn unescaped(text: &str) -> String {
    let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    regex!(r"\\([ _()&+])").replace_all(&text, "$1").replace('\\', "/")
}

fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-'
}

/// Whether what follows `lead` starts a relative path, or follows a variable that may stand for its folder.
fn starts_path(lead: &str) -> bool {
    let lead = lead.strip_suffix("./").unwrap_or(lead);
    match lead.strip_suffix('/') {
        Some(folder) => ["}", ">", "\"", "%", "DIR"].iter().any(|end| folder.ends_with(end)),
        None => !lead.ends_with(continues_name) && !lead.ends_with('.'),
    }
}
