//! Whatever writes, edits, kills and undos follow each other in two projects, no text of a person's is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::Tree;
use crate::undo::STATE;

const PROJECTS: [&str; 2] = ["a", "b"];
const UNDO: &[&str] = &["fix", "--undo"];
const COMMANDS: [&[&str]; 4] =
    [&["fix", "--write", "--unsafe"], &["migrate", "--from", "claude", "--write"], UNDO, UNDO];
/// What people write, where `#` is a number that makes each text the only one of its kind.
const TEXTS: [(&str, &str); 6] = [
    ("CONFIG", "{\"mcp\": {},} // note #\n"),
    (".zcode/command/ship.md", "Ship ${ARGUMENTS} #.\n"),
    (".claude/skills/BASE/SKILL.md", "---\nname: BASE\ndescription: Notes\n---\nSource #.\n"),
    (".claude/skills/BASE/more.md", "More #.\n"),
    (".zcode/skills/BASE/SKILL.md", "---\ndescription: Notes\n---\nCopy #.\n"),
    (".zcode/skills/BASE/more.md", "Mine #.\n"),
];

#[derive(Clone, Debug)]
enum Event {
    Edit(&'static str, (&'static str, &'static str)),
    DeleteSources(&'static str),
    /// With the microseconds after its first draft at which it is killed.
    Run(&'static str, &'static [&'static str], Option<u64>),
}

fn event() -> impl Strategy<Value = Event> {
    let base = || select(&["a", "b", "home"]);
    let run = (select(&PROJECTS), select(&COMMANDS), prop::option::weighted(0.35, 0..6_000u64));
    prop_oneof![
        4 => (base(), select(&TEXTS)).prop_map(|(base, text)| Event::Edit(base, text)),
        1 => base().prop_map(Event::DeleteSources),
        7 => run.prop_map(|(project, command, kill)| Event::Run(project, command, kill)),
    ]
}

/// Drafts do not count, since the next run removes them.
fn files(tree: &Tree, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = walkdir::WalkDir::new(tree.path(folder)).into_iter().map(|found| found.unwrap().into_path());
    let lasting = paths.filter(|path| path.is_file() && !path.to_string_lossy().contains(".zdiag-"));
    lasting.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn run(tree: &Tree, project: &str, command: &[&str], kill: Option<u64>) {
    let mut zdiag = tree.command(command);
    let mut child =
        zdiag.current_dir(tree.path(project)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    if let Some(delay) = kill {
        let list = tree.path(STATE).join("drafts.jsonl");
        while !list.exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(delay));
        child.kill().unwrap();
    }
    assert_ne!(child.wait().unwrap().code(), Some(101), "it panicked");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_text_that_a_person_wrote_can_be_got_back(events in prop::collection::vec(event(), 18)) {
        let tree = Tree::with(&[("a/.git/HEAD", ""), ("b/.git/HEAD", "")]);
        let start = ["a", "b", "home"].into_iter().flat_map(|base| TEXTS[..4].iter().map(move |text| Event::Edit(base, *text)));
        let end = PROJECTS.map(|project| Event::Run(project, UNDO, None));
        let mut written = BTreeSet::new();
        for (number, event) in start.chain(events).chain(end).enumerate() {
            match event {
                Event::Edit(base, (name, text)) => {
                    let config = if base == "home" { ".zcode/cli/config.json" } else { ".zcode/config.json" };
                    let text = text.replace("BASE", base).replace('#', &number.to_string());
                    tree.write(&format!("{base}/{}", name.replace("BASE", base).replace("CONFIG", config)), &text);
                    written.insert(text.into_bytes());
                }
                Event::DeleteSources(base) => _ = fs::remove_dir_all(tree.path(base).join(".claude")),
                Event::Run(project, command, kill) => {
                    // What people overwrite or delete themselves is their own affair.
                    let before: BTreeSet<_> = files(&tree, "").into_values().collect();
                    written.retain(|text| before.contains(text));
                    let other = if project == "a" { "b" } else { "a" };
                    let others = files(&tree, other);
                    run(&tree, project, command, kill);
                    let after: BTreeSet<_> = files(&tree, "").into_values().collect();
                    let lost: Vec<_> = written.difference(&after).map(|text| String::from_utf8_lossy(text)).collect();
                    prop_assert!(lost.is_empty(), "{event:?} lost {lost:?}");
                    prop_assert!(files(&tree, other) == others, "{event:?} changed the other project");
                }
            }
        }
        let mut paths = walkdir::WalkDir::new(&tree.root).into_iter().flatten();
        prop_assert!(!paths.any(|found| found.file_name().to_string_lossy().starts_with(".zdiag-drafts")));
    }
}
