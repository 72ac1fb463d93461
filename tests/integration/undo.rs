//! `zdiag fix --undo`: the history of each project, what it keeps, and records of every version.

use std::fs;

use serde_json::Value;

#[cfg(unix)]
use crate::fix::mode;
use crate::support::{self, Tree, contents, items};

const USER: &str = "home/.zcode/cli/config.json";
const PROJECT: &str = "repo/.zcode/config.json";
const OTHER: &str = "other/.zcode/config.json";
const WITH_BOM: &str = "\u{feff}{}";
const SKILL: &str = "---\nname: notes\ndescription: Take notes\n---\nSteps.\n";
const MIGRATE: &[&str] = &["migrate", "--from", "claude", "--write"];
const UNDO: &[&str] = &["fix", "--undo"];
pub const STATE: &str = if cfg!(windows) {
    "home/AppData/Local/zdiag"
} else if cfg!(target_os = "macos") {
    "home/Library/Application Support/zdiag"
} else {
    "home/.local/state/zdiag"
};

fn state(name: &str) -> String {
    format!("{STATE}/{name}")
}

pub fn record(run: usize) -> String {
    state(&format!("runs/{run}/run.json"))
}

fn fixture(version: usize) -> String {
    fs::read_to_string(support::project().join(format!("testdata/undo/version-{version}.json"))).unwrap()
}

/// The exit status and the answer.
fn undo(tree: &Tree) -> (i32, Value) {
    let run = tree.run(&["fix", "--undo", "--json"]);
    (run.code, run.json()["undo"].take())
}

fn counts(answer: &Value) -> [usize; 3] {
    ["restored", "unchanged", "refused"].map(|list| items(answer, list).len())
}

fn kept(answer: &Value, name: &str) -> String {
    fs::read_to_string(format!("{}/{name}", answer["kept"].as_str().unwrap())).unwrap()
}

/// A skill with a script, migrated in `base`.
fn migrated(base: &str) -> Tree {
    let tree = Tree::new();
    tree.write(&format!("{base}/.claude/skills/notes/SKILL.md"), SKILL);
    tree.write(&format!("{base}/.claude/skills/notes/scripts/a.py"), "print(1)\n");
    assert_eq!(tree.run(MIGRATE).code, 0);
    tree
}

#[test]
fn each_project_goes_back_through_its_own_runs() {
    let tree = Tree::with(&[(PROJECT, "\u{feff}{} // mine"), (OTHER, WITH_BOM), ("other/.git/HEAD", "")]);
    tree.run(&["fix", "--write"]);
    tree.run(&["fix", "--write", "-C", "../other"]);
    tree.run(&["fix", "--write", "--unsafe"]);
    let (_, answer) = undo(&tree);
    assert_eq!([&answer["run"]["number"], &answer["next"]["number"]], [3, 1]);
    assert_eq!([tree.read(PROJECT), kept(&answer, "project/.zcode/config.json")], ["{} // mine", "{}"]);
    assert!(tree.text(UNDO).starts_with("Undoing run 1 (fix, just now)."));
    assert_eq!([tree.read(PROJECT), tree.read(OTHER)], ["\u{feff}{} // mine", "{}"]);
    let run = tree.run(UNDO);
    assert!(run.code == 2 && run.stderr.contains("other fix --undo`"), "{}", run.stderr);
}

#[test]
fn a_removed_copy_is_kept_with_what_tools_left_in_it() {
    let tree = migrated("home");
    fs::remove_dir_all(tree.path("home/.claude")).unwrap();
    let (code, answer) = undo(tree.write("home/.zcode/skills/notes/scripts/__pycache__/a.pyc", "cache"));
    assert_eq!((code, kept(&answer, "home/.zcode/skills/notes/SKILL.md")), (0, SKILL.into()));
    assert!(!tree.path("home/.zcode").exists());
}

#[test]
fn a_copied_folder_that_was_edited_or_added_to_stays_whole() {
    for name in ["SKILL.md", "scripts/a.py", "scripts/mine.py"] {
        let tree = migrated("repo");
        let before = contents(tree.write(&format!("repo/.zcode/skills/notes/{name}"), "mine"));
        let (code, answer) = undo(&tree);
        assert_eq!((code, counts(&answer)), (2, [0, 0, 2]), "{name}");
        assert!(contents(&tree) == before, "{name}");
        assert_eq!(tree.text(UNDO).matches("all of it is kept").count(), 1);
    }
}

#[test]
fn a_copied_folder_stays_while_a_config_that_stays_names_it() {
    for (named, is_left) in
        [(r"C:\\me\\skills\\notes", true), ("skills/notes/a.py", true), ("skills/notes-2", false)]
    {
        let tree = Tree::with(&[
            ("home/.claude/skills/notes/SKILL.md", SKILL),
            ("home/.claude.json", r#"{"mcpServers": {"a": {"command": "cat"}}}"#),
        ]);
        tree.run(MIGRATE);
        assert_eq!(undo(tree.write(USER, format!(r#"{{"mine": "{named}"}}"#))).0, 2);
        assert_eq!(tree.path("home/.zcode/skills/notes/SKILL.md").exists(), is_left, "{named}");
    }
}

#[test]
fn a_run_that_cannot_be_taken_back_does_not_block_those_before_it() {
    let tree = migrated("repo");
    tree.write(USER, WITH_BOM).run(&["fix", "--write"]);
    assert_eq!(undo(tree.write(USER, "{ }")).0, 2);
    let (code, answer) = undo(&tree);
    assert_eq!((code, counts(&answer)), (0, [2, 0, 0]));
    assert_eq!(
        fs::read_to_string(answer["passed_over"][0]["originals"].as_str().unwrap()).unwrap(),
        WITH_BOM
    );
    assert_eq!((undo(tree.write(USER, "{}")).0, tree.read(USER)), (0, WITH_BOM.into()));
}

#[test]
fn a_renamed_project_is_followed() {
    let mut tree = migrated("repo");
    fs::rename(tree.path("repo"), tree.path("renamed")).unwrap();
    tree.cwd = "renamed".into();
    // A file system that keeps no time of creation gives nothing to know the folder by.
    let is_known = tree.path("renamed").metadata().unwrap().created().is_ok();
    let run = tree.run(UNDO);
    assert_eq!(
        [run.code == 0, run.stdout.contains("removed"), !tree.path("renamed/.zcode").exists()],
        [is_known; 3]
    );
}

#[test]
fn a_file_that_is_not_there_is_not_called_removed() {
    let tree = migrated("repo");
    fs::rename(tree.path("repo/.zcode"), tree.path("repo/moved")).unwrap();
    let (code, answer) = undo(&tree);
    assert_eq!((code, counts(&answer), &answer["kept"]), (0, [0, 2, 0], &Value::Null));
}

#[test]
fn a_damaged_original_is_not_put_back() {
    let tree = Tree::with(&[(USER, WITH_BOM)]);
    tree.run(&["fix", "--write"]);
    let saved = fs::read_dir(tree.path(&state("runs/1/originals"))).unwrap().next().unwrap().unwrap();
    fs::write(saved.path(), "damaged").unwrap();
    assert_eq!((undo(&tree).0, tree.read(USER)), (2, "{}".into()));
}

/// Stops a migration once it has a draft.
#[cfg(unix)]
fn stopped_with(signal: nix::sys::signal::Signal) -> (Tree, Vec<std::path::PathBuf>) {
    let tree = Tree::with(&[("repo/.claude/skills/notes/SKILL.md", SKILL)]);
    (0..500).for_each(|number| _ = tree.write(&format!("repo/.claude/skills/notes/{number}.txt"), "text"));
    let before: Vec<_> = contents(&tree).into_keys().collect();
    let mut child = tree
        .command(MIGRATE)
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let drafts = tree.path(&format!("repo/.zdiag-drafts-{}", child.id()));
    while fs::read_dir(&drafts).map_or(0, Iterator::count) < 2 && child.try_wait().unwrap().is_none() {}
    _ = nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id() as i32), signal);
    child.wait().unwrap();
    if drafts.exists() {
        assert_eq!(signal, nix::sys::signal::SIGKILL);
        assert_eq!(fs::read_to_string(drafts.join(".gitignore")).unwrap(), "*\n");
    }
    (tree, before)
}

#[cfg(unix)]
#[test]
fn drafts_go_on_ctrl_c_and_with_the_run_after_a_kill() {
    for signal in [nix::sys::signal::SIGINT, nix::sys::signal::SIGKILL] {
        let (tree, before) = stopped_with(signal);
        tree.run(UNDO);
        assert!(before == contents(&tree).into_keys().collect::<Vec<_>>(), "{signal}");
    }
}

#[cfg(unix)]
#[test]
fn what_root_writes_in_a_home_belongs_to_its_owner() {
    use std::os::unix::fs::MetadataExt;
    let tree = Tree::with(&[("home/.claude/skills/notes/SKILL.md", SKILL), (USER, WITH_BOM)]);
    let paths = || walkdir::WalkDir::new(tree.path("home")).into_iter().map(Result::unwrap);
    // Only root can give files away. For anyone else they are all theirs already.
    paths().for_each(|found| _ = std::os::unix::fs::chown(found.path(), Some(4242), Some(4242)));
    let owner = tree.path("home").metadata().unwrap().uid();
    for command in [&["fix", "--write"], MIGRATE, UNDO, UNDO] {
        assert_eq!(tree.run(command).code, 0);
        paths().for_each(|found| assert_eq!(found.path().metadata().unwrap().uid(), owner, "{found:?}"));
    }
}

#[cfg(unix)]
#[test]
fn a_destination_that_the_user_may_not_write_does_not_stop_the_rest() {
    use std::os::unix::process::CommandExt;
    let tree = Tree::with(&[
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("home/.claude/CLAUDE.md", "Use tabs.\n"),
        ("home/.claude.json", r#"{"mcpServers": {"a": {"command": "cat"}}}"#),
        (USER, "{}"),
    ]);
    tree.folder("home/.zcode/skills").chmod("", 0o755);
    let mut command = tree.command(MIGRATE);
    if nix::unistd::geteuid().is_root() {
        for name in ["home", "home/.zcode", "home/.zcode/cli"] {
            std::os::unix::fs::chown(tree.path(name), Some(4242), Some(4242)).unwrap();
        }
        command.uid(4242).gid(4242);
    } else {
        tree.chmod("home/.zcode/skills", 0o555).chmod(USER, 0o444);
    }
    assert_eq!(command.output().unwrap().status.code(), Some(1));
    assert!(tree.read("home/.zcode/AGENTS.md").contains("Use tabs.") && tree.read(USER) == "{}");
}

/// What users stored with a release must open in every later one. Never regenerate this file.
#[cfg(unix)]
#[test]
fn a_version_1_record_still_opens() {
    let record = fs::read_to_string(support::project().join("testdata/undo/version-1.json")).unwrap();
    let moved = ("repo/.zcode/commands/ship.md", "发布 $ARGUMENTS\r\n");
    let tree = Tree::with(&[(&state("undo.json"), &record), (USER, "{}"), moved, ("repo/check.sh", "")]);
    assert_eq!(tree.chmod("repo/check.sh", 0o755).run(&["fix", "--undo"]).code, 0);
    assert_eq!(fs::read(tree.path(USER)).unwrap(), b"\xff\xfe{\0}\0");
    assert_eq!(tree.read("repo/.zcode/command/ship.md"), "发布 ${ARGUMENTS}\r\n");
    assert_eq!(mode(&tree, "repo/check.sh"), 0o644);
    assert!(!tree.path("repo/.zcode/commands").exists());
}

/// Never regenerate this file either.
#[cfg(unix)]
#[test]
fn a_version_2_record_still_opens() {
    let record = fs::read_to_string(support::project().join("testdata/undo/version-2.json")).unwrap();
    let tree =
        Tree::with(&[(&state("undo.json"), &record), (USER, "{}"), ("repo/.zcode/skills/a/SKILL.md", "{}")]);
    assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
    assert_eq!(tree.read(USER), "{ }");
    assert!(!tree.path("repo/.zcode").exists());
}

#[test]
fn a_damaged_or_newer_record_is_refused_and_kept() {
    for (record, says) in
        [(r#"{"version": 5}"#, "newer zdiag"), (r#"{"version": 1, "steps": "hunter2"}"#, "damaged")]
    {
        let tree = Tree::with(&[(&state("undo.json"), record)]);
        let run = tree.run(&["fix", "--undo"]);
        assert!(
            run.code == 2 && run.stderr.contains(says) && !run.stderr.contains("hunter2"),
            "{}",
            run.stderr
        );
        assert_eq!(tree.read(&state("undo.json")), record);
    }
}

#[cfg(unix)]
#[test]
fn records_that_an_earlier_release_kept_or_left_pending_join_the_history_in_order() {
    let of = |name: &str| fixture(2).replace("skills/a", &format!("skills/{name}"));
    let tree = Tree::with(&[
        (&state("undo.kept-10.json"), &of("b")),
        (&state("undo.kept-2.json"), &of("a")),
        (&state("undo.json"), &of("c")),
        (&state("undo.pending.json"), &of("d")),
        (USER, "{}"),
    ]);
    let skills = ["d", "c", "b", "a"].map(|name| format!("repo/.zcode/skills/{name}/SKILL.md"));
    skills.iter().for_each(|skill| _ = tree.write(skill, "{}"));
    for skill in &skills {
        assert!(
            tree.path(skill).exists() && tree.run(UNDO).code == 0 && !tree.path(skill).exists(),
            "{skill}"
        );
    }
    assert_eq!((tree.read(USER), tree.run(UNDO).code), ("{ }".into(), 2));
}

#[cfg(unix)]
#[test]
fn a_folder_in_a_version_2_record_stays_whole_too() {
    let copy = "repo/.zcode/skills/a/SKILL.md";
    let tree = Tree::with(&[(&state("undo.json"), &fixture(2)), (USER, "{}"), (copy, "{}")]);
    assert_eq!(counts(&undo(tree.write("repo/.zcode/skills/a/mine.md", "mine")).1), [1, 0, 1]);
    assert_eq!(tree.read(copy), "{}");
}

/// Never regenerate this file either.
#[cfg(unix)]
#[test]
fn a_version_3_record_still_opens() {
    let tree = Tree::with(&[
        (&record(7), &fixture(3)),
        (&state("runs/7/originals/257c1be96ae6-config.json"), "{ }"),
        (&state("runs/7/originals/257c1be96ae6-old.json"), "{ }"),
        (USER, "{}"),
        ("repo/.zcode/skills/a/SKILL.md", "{}"),
        ("repo/.zcode/commands/ship.md", "Ship it.\n"),
        ("repo/check.sh", ""),
    ]);
    assert_eq!(counts(&undo(tree.chmod("repo/check.sh", 0o755)).1), [5, 0, 0]);
    assert_eq!(
        [USER, "repo/old.json", "repo/.zcode/command/ship.md"].map(|name| tree.read(name)),
        ["{ }", "{ }", "Ship it.\n"]
    );
    assert_eq!(["repo/check.sh", "repo/old.json"].map(|name| mode(&tree, name)), [0o644, 0o640]);
    assert!(!tree.path("repo/.zcode/skills").exists());
}

/// Never regenerate this file either.
#[cfg(unix)]
#[test]
fn a_version_4_record_still_opens() {
    let (tree, link) = (Tree::with(&[(&record(7), &fixture(4))]), "repo/.zcode/skills/a/run.js");
    assert_eq!(counts(&undo(tree.link(link, "tool/new.js")).1), [1, 0, 0]);
    assert_eq!(tree.path(link).read_link().unwrap().to_str(), Some("tool/old.js"));
}

#[test]
fn an_unreadable_run_is_never_stepped_over_and_never_stops_a_write() {
    let tree = Tree::with(&[(USER, WITH_BOM)]);
    tree.run(&["fix", "--write"]);
    let run = tree.write(&record(2), r#"{"version": 5}"#).run(UNDO);
    assert!(run.code == 2 && run.stderr.contains("newer zdiag") && tree.read(USER) == "{}", "{}", run.stderr);
    assert_eq!(tree.write(PROJECT, WITH_BOM).run(&["fix", "--write"]).code, 0);
    assert_eq!(undo(&tree).1["run"]["number"], 3);
}
