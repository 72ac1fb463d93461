//! Finding the paths in text that a move would break.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::gate::Risk;
use super::left_behind::LeftBehind;
use crate::base::{PathExt, threads};
use crate::engine::Diagnosis;
use crate::model::{Entry, Kind};

const LARGEST_BYTES: u64 = 1 << 20;
const DEEPEST: usize = 3;
const TEXTS: [&str; 13] =
    ["md", "txt", "json", "yaml", "yml", "toml", "sh", "ps1", "cmd", "py", "js", "mjs", "ts"];

/// A word with a slash, or after an `@`. A variable at its start ends in `}` or `%`, or keeps its `$`.
const PATH: &str = r"@[\w.~/\\-]+|[\w.$~-]*[/\\][\w./\\-]*";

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
        (paths_in(&text), move_of(&file).map(|own| (own, text)), file)
    };
    let mut left_behind = LeftBehind::default();
    for (words, moved, file) in threads::map(files, read) {
        if let Some(((from, to), text)) = moved {
            let lost = left_behind.paths(now.machine, (&file, &text, &words), (from, to));
            found.entry(from).or_default().extend(lost.into_iter().map(Risk::LinkBreaks));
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
