//! `--watch`, read through a pipe while the files change.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::Tree;

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(60);
const NAMELESS: &str = "---\ndescription: Ship it\n---\nSteps.\n";
const SOUND: &str = "---\nname: ship\ndescription: Ship it\n---\nSteps.\n";
const SKILL: &str = "repo/.zcode/skills/ship/SKILL.md";

struct Watcher {
    child: Child,
    frames: Receiver<String>,
}

impl Watcher {
    fn start(tree: &Tree, arguments: &[&str]) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        let mut command = tree.command(&[arguments, &["--watch", "--lang", "en"]].concat());
        let child = command.stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap();
        let (sender, frames) = mpsc::channel();
        std::thread::spawn(move || {
            let mut frame = String::new();
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                frame += &format!("{line}\n");
                if line.starts_with("Watching for changes") {
                    _ = sender.send(std::mem::take(&mut frame));
                }
            }
        });
        Self { child, frames }
    }

    #[track_caller]
    fn shows(&self, text: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(text) {
            seen = self.frames.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {text:?} after {seen}"));
        }
        seen
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn it_sees_folders_come_go_and_come_back() {
    let tree = Tree::new();
    let watcher = Watcher::start(&tree, &[]);
    watcher.shows("Nothing was found");
    for _ in 0..2 {
        tree.write(SKILL, NAMELESS);
        watcher.shows("skill-name-missing");
        tree.write(SKILL, SOUND);
        watcher.shows("No problems found");
        std::fs::remove_dir_all(tree.path("repo/.zcode")).unwrap();
        watcher.shows("Nothing was found");
    }
}

#[test]
fn it_follows_a_folder_that_is_swapped_for_another() {
    let tree = Tree::with(&[(SKILL, SOUND), ("other/skills/ship/SKILL.md", NAMELESS)]);
    let watcher = Watcher::start(&tree, &["skills"]);
    watcher.shows("No problems found");
    std::fs::rename(tree.path("repo/.zcode"), tree.path("old")).unwrap();
    std::fs::rename(tree.path("other"), tree.path("repo/.zcode")).unwrap();
    watcher.shows("skill-name-missing");
    tree.write(SKILL, SOUND);
    watcher.shows("No problems found");
}

#[test]
fn why_waits_for_its_name_and_sees_the_home_folder() {
    let tree = Tree::new();
    let watcher = Watcher::start(&tree, &["why", "ship"]);
    watcher.shows("Nothing is called `ship`");
    tree.write(SKILL, SOUND);
    watcher.shows("all is well");
    tree.write("home/.zcode/skills/ship/SKILL.md", SOUND);
    watcher.shows("shadowed");
}

#[test]
fn it_sees_a_second_host_arrive() {
    let tree = Tree::new();
    let watcher = Watcher::start(&tree, &["hooks", "--format", "concise"]);
    watcher.shows("No findings");
    tree.write("repo/.riot/hooks.json", "{,}");
    watcher.shows("hooks.json:1:");
}

#[test]
fn it_outlives_a_half_written_settings_file() {
    let tree = Tree::with(&[(SKILL, NAMELESS), ("repo/zdiag.toml", "[rules")]);
    let watcher = Watcher::start(&tree, &[]);
    watcher.shows("zdiag.toml:1: not valid TOML");
    Watcher::start(&tree, &["--format", "concise"])
        .shows("\nzdiag.toml:1:1: error[zdiag-toml] not valid TOML");
    tree.write("repo/zdiag.toml", "[rules]\nskill-name-missing = \"off\"\n");
    watcher.shows("hidden by zdiag.toml");
}

#[test]
fn the_same_result_is_not_drawn_twice() {
    let tree = Tree::with(&[(SKILL, SOUND)]);
    let watcher = Watcher::start(&tree, &["--format", "concise"]);
    watcher.shows("#1");
    for (text, pause) in [(SOUND, 500), (NAMELESS, 0)] {
        tree.write("new", text).write("repo/unrelated.txt", text);
        std::fs::rename(tree.path("new"), tree.path(SKILL)).unwrap();
        std::thread::sleep(Duration::from_millis(pause));
    }
    assert!(watcher.shows("#2").contains("skill-name-missing"));
}

#[cfg(unix)]
#[test]
fn it_sees_through_links_even_dangling_and_circular_ones() {
    let tree = Tree::new();
    tree.link("home/.zcode/skills/ship/SKILL.md", "../../../../store/deep/ship.md");
    tree.link("home/.zcode/commands", "commands/x");
    let watcher = Watcher::start(&tree, &["skills", "--json"]);
    watcher.shows("link-dangling");
    tree.write("store/deep/ship.md", NAMELESS);
    watcher.shows("skill-name-missing");
    tree.write("store/deep/ship.md", SOUND);
    watcher.shows("\"active\"");
}

#[cfg(unix)]
#[test]
fn it_sees_a_program_arrive_and_become_executable() {
    let config = r#"{"mcp": {"servers": {"db": {"command": "db-server"}}}}"#;
    let mut tree = Tree::with(&[("home/.zcode/cli/config.json", config)]);
    tree.env.push(("PATH".into(), "{{root}}/bin".into()));
    let watcher = Watcher::start(&tree, &["mcp", "--format", "concise"]);
    watcher.shows("mcp-program-missing");
    tree.write("bin/db-server", "#!/bin/sh\n");
    watcher.shows("script-not-executable");
    tree.chmod("bin/db-server", 0o755);
    watcher.shows("No findings");
}

#[test]
fn it_never_goes_with_what_writes_or_starts_something() {
    for command in ["fix --write", "mcp --probe", "hooks --event Stop --run", "lsp", "explain"] {
        let run = Tree::new().run(&command.split(' ').chain(["--watch"]).collect::<Vec<_>>());
        assert!(run.code == 2 && run.stderr.contains("--watch works only with"), "{command}: {}", run.stderr);
    }
}

/// Windows deletes no folder that a program was started in.
#[cfg(unix)]
#[test]
fn it_outlives_its_own_folder() {
    for (cwd, arguments, gone) in
        [("work/app", &[][..], "folder no longer exists"), ("", &["-C", "work/app"], "no such folder")]
    {
        let mut tree = Tree::new();
        tree.folder("work/app");
        tree.cwd = cwd.into();
        let watcher = Watcher::start(&tree, arguments);
        watcher.shows("Nothing was found");
        for (deleted, text, shown) in
            [("work/app", NAMELESS, "skill-name-missing"), ("work", SOUND, "No problems found")]
        {
            std::fs::remove_dir_all(tree.path(deleted)).unwrap();
            watcher.shows(gone);
            tree.write(&SKILL.replace("repo", "work/app"), text);
            watcher.shows(shown);
        }
    }
}
