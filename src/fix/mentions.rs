//! Finding the paths in text that a move would break.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::gate::Risk;
use crate::base::{Machine, PathExt, threads};
use crate::engine::Diagnosis;
use crate::model::{Entry, Kind};

const LARGEST_BYTES: u64 = 1 << 20;
const DEEPEST: usize = 3;
const TEXTS: [&str; 13] =
    ["md", "txt", "json", "yaml", "yml", "toml", "sh", "ps1", "cmd", "py", "js", "mjs", "ts"];

/// A word with a slash, or after an `@`. A variable at its start ends in `}` or `%`, or keeps its `$`.
const PATH: &str = r"@[\w.~/\\-]+|[\w.$~-]*[/\\][\w./\\-]*";
/// A word up to a file's ending, which Chinese may follow without a space.
const FILE_NAME: &str = r"[\w.$%/\\-]+\.[0-9A-Za-z]+";
/// The same with spaces, after the mark that opens a link or a quotation.
const ENCLOSED: &str = r#"[(<"'`][\w.%/\\ -]+\.[0-9A-Za-z]+"#;

/// For each move, by the path that it starts at, the files that would no longer find that path, and the
/// paths in the moved files that would lead nowhere.
pub fn of_moved_paths<'m>(
    now: Diagnosis,
    moves: &[(&'m Path, &'m Path)],
) -> BTreeMap<&'m Path, BTreeSet<Risk>> {
    let mut by_ending = HashMap::<PathBuf, Vec<_>>::new();
    for (from, to) in moves {
        for ending in from.ancestors().skip(1).filter_map(|above| from.strip_prefix(above).ok()) {
            by_ending.entry(ending.into()).or_default().push((*from, *to));
        }
    }
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    let targets: HashMap<_, _> = moves.iter().copied().collect();
    let move_of = |file: &Path| {
        file.ancestors().find_map(|part| targets.get_key_value(part)).map(|(from, to)| (*from, *to))
    };
    let files = texts(now, |folder| targets.contains_key(folder));
    let read = |file: PathBuf| {
        let text = now.machine.source_at_most(&file, LARGEST_BYTES).map(|it| it.text).unwrap_or_default();
        let lost = move_of(&file).map(|(from, to)| (from, lost_links(now.machine, &file, &text, (from, to))));
        (paths_in(&text), lost, file)
    };
    for (words, lost, file) in threads::map(files, read) {
        if let Some((from, lost)) = lost {
            found.entry(from).or_default().extend(lost);
        }
        for word in &words {
            let (is_rooted, climbs) = (word.starts_with(['/', '\\', '$', '~']), word.starts_with(".."));
            let names = word.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | ".." | "~"));
            let mut written = PathBuf::new();
            for (depth, name) in names.filter(|name| !name.starts_with('$')).enumerate() {
                written.push(name);
                for (from, to) in by_ending.get(&written).into_iter().flatten() {
                    let is_beside =
                        !is_rooted && file.folder().under(word.replace('\\', "/")).starts_with(from);
                    // One name alone may be any folder's.
                    let is_meant = depth > 0
                        || (is_beside && climbs)
                        || ((is_beside || is_rooted) && !to.ends_with(name));
                    if is_meant && !(is_beside && file.starts_with(from)) {
                        found.entry(*from).or_default().insert(Risk::PathNamed(now.machine.show(&file)));
                    }
                }
            }
        }
    }
    found
}

/// The paths in `file` that lead to something which stays behind when the file moves.
fn lost_links(machine: &Machine, file: &Path, text: &str, (from, to): (&Path, &Path)) -> Vec<Risk> {
    let moved = to.under(file.strip_prefix(from).unwrap_or(file));
    // Only a skill's paths start at its own folder.
    let is_skill = file != from || to.ends_with("SKILL.md");
    let is_lost = |way: &&str| {
        let [before, after] = [file, &moved].map(|file| file.folder().under(way));
        // One word alone is more often prose, or a command, than a folder.
        let is_there =
            || if way.contains('/') { machine.is_taken(&before) } else { machine.is_file(&before) };
        !before.starts_with(from) && is_there() && !machine.is_taken(&after)
    };
    let lines = text.lines().filter(|line| line.contains(['.', '/', '\\']));
    let patterns = [regex!(PATH), regex!(FILE_NAME), regex!(ENCLOSED)];
    let patterns = if is_skill { &patterns[..] } else { &patterns[..1] };
    let words: BTreeSet<_> = lines
        .flat_map(|line| patterns.iter().flat_map(|pattern| pattern.find_iter(line)))
        .map(|it| it.as_str())
        .collect();
    let lost = |word: &str| {
        let word = word.replace('\\', "/").replace("%20", " ");
        let word = word.trim_start_matches(['@', '(', '<', '"', '\'', '`']).trim_end_matches('.');
        readings(word).find(is_lost).map(|way| Risk::LinkBreaks(way.into()))
    };
    words.into_iter().filter_map(lost).collect()
}

/// The paths that a word may hold. Chinese sets no space before one, and a variable may stand for its folder.
fn readings(word: &str) -> impl Iterator<Item = &str> {
    const MOST_CHARACTERS: usize = 40;
    let after_variable = word.starts_with(['/', '$']).then(|| Some(word.split_once('/')?.1)).flatten();
    let prose = word.char_indices().take_while(|(_, c)| *c != '/').filter(|(_, c)| !c.is_ascii());
    let prose: Vec<_> = prose.map(|(at, c)| &word[at + c.len_utf8()..]).collect();
    let rests = after_variable.into_iter().chain(prose.into_iter().rev().take(MOST_CHARACTERS));
    std::iter::once(word).chain(rests).filter(|way| !way.is_empty())
}

fn paths_in(text: &str) -> Vec<String> {
    let has_mark = |line: &str| memchr::memchr3(b'/', b'\\', b'@', line.as_bytes()).is_some();
    let words = text.lines().filter(|line| has_mark(line)).flat_map(|line| regex!(PATH).find_iter(line));
    words.map(|word| word.as_str().trim_start_matches('@').trim_end_matches('.').into()).collect()
}

/// Each entry's file, each hook's script, and the text files of the skills that load or move.
fn texts(now: Diagnosis, moves: impl Fn(&Path) -> bool + Sync) -> BTreeSet<PathBuf> {
    let of_entry = |entry: &Entry| {
        let Some(path) = &entry.path else { return Vec::new() };
        let mut files = vec![path.clone()];
        files.extend(entry.hook().and_then(|hook| hook.script.clone()));
        if entry.kind == Kind::Skill && (entry.is_loaded() || moves(path.folder())) {
            let walk = now
                .machine
                .walk(path.folder(), DEEPEST, |child| !matches!(&*child.name, "node_modules" | ".git"));
            let is_text =
                |path: &PathBuf| path.extension().is_some_and(|it| TEXTS.iter().any(|text| it == *text));
            files.extend(walk.files.into_iter().map(|(child, _)| child.path).filter(is_text));
        }
        files
    };
    threads::map(now.report.entries.iter(), of_entry).into_iter().flatten().collect()
}
