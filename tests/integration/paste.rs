//! Suggested commands, copied from the screen and really given to a shell.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::{Tree, problems};

const NAMES: [&str; 9] = [
    "plain",
    "My Tools",
    "$(touch X)",
    "it's; touch X",
    "a`touch X`",
    "-R",
    "两个 词\n\\*%s#",
    "~",
    "a long name; touch X; that no terminal of eighty columns has the room for; touch X; at all",
];

/// Pastes the command that starts with `opening`, which has to be on one line, and gives its output.
fn paste(tree: &Tree, screen: &str, opening: &str) -> String {
    let from = &screen[screen.find(opening).unwrap_or_else(|| panic!("{screen}"))..];
    let command = from.split(['`', '\n']).next().unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_zdiag")).parent().unwrap();
    let mut sh = Command::new("/bin/sh");
    sh.args(["-c", command]).current_dir(tree.path(&tree.cwd)).env_clear().env("HOME", tree.path("home"));
    let output = sh.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{command}");
    assert!(!tree.path(&tree.cwd).join("X").exists(), "{command}");
    String::from_utf8(output.stdout).unwrap()
}

fn with_server(name: &str, command: &str) -> Tree {
    let config = json!({"mcp": {"servers": {name: {"command": command}}}});
    Tree::with(&[("home/.zcode/cli/config.json", &config.to_string())])
}

#[test]
fn chmod_reaches_the_real_file_from_where_the_user_is() {
    for name in NAMES {
        for (place, cwd, asked) in [
            ("home", "repo", &["doctor"][..]),
            ("repo", "repo", &["doctor", "--lang", "zh"]),
            ("repo", "repo/web", &["why", "a"]),
            ("repo", "home", &["-C", "../repo"]),
        ] {
            let script = format!("{place}/{name}/a.sh");
            let mut tree = with_server("a", &format!("{{{{root}}}}/{script}"));
            tree.write(&script, "#!/bin/sh\n").folder(cwd);
            tree.cwd = cwd.into();
            paste(&tree, &tree.run(asked).stdout, "chmod +x");
            assert_eq!(problems(&tree.json(asked)), [""; 0], "{script}");
        }
    }
}

#[test]
fn a_probe_names_its_server() {
    for name in NAMES {
        let tree = with_server(name, "./absent");
        let output = paste(&tree, &tree.run(&["doctor"]).stdout, "zdiag mcp");
        assert!(output.contains("absent"), "{name}: {output}");
    }
}

#[test]
fn fix_and_its_undo_lead_to_the_same_project_and_home() {
    for (name, lang) in NAMES.iter().zip(["en", "zh"].iter().cycle()) {
        let files = [format!("{name}/.zcode/config.json"), format!("{name}.home/.zcode/cli/config.json")];
        let mut tree = Tree::with(&[(&files[0], "\u{feff}{}"), (&files[1], "\u{feff}{}")]);
        tree.cwd = String::new();
        let (project, home) = (format!("./{name}"), format!("--home={name}.home"));
        let last_command = |screen: String| screen[screen.rfind("zdiag -C").unwrap()..].to_owned();
        let doctor = last_command(tree.run(&["-C", &project, &home, "--lang", lang]).stdout);
        assert!(paste(&tree, &doctor, "zdiag").contains("2 files"), "{doctor}");
        let written = tree.run(&["fix", "--write", "-C", &project, &home, "--lang", lang]).stdout;
        paste(&tree, &last_command(written), "zdiag");
        assert_eq!(files.map(|file| tree.read(&file)), ["\u{feff}{}"; 2], "{name}");
    }
}

#[test]
fn every_suggestion_has_the_options_once_and_what_is_posted_has_none() {
    let mut tree = Tree::demo();
    tree.write("repo/.claude/commands/extra.md", "Go.\n");
    tree.cwd = String::new();
    let run = |asked: &str| {
        let line = format!("-C repo --home home --zcode-version 3.17.1 {asked}");
        let run = tree.run_at_width(&line.split(' ').collect::<Vec<_>>(), Some(140));
        run.stdout + &run.stderr
    };
    for asked in
        ["-v", "--json", "skills", "mcp", "hooks", "why nothing", "context", "fix", "migrate --from claude"]
    {
        for lang in ["en", "zh"] {
            let screen = run(&format!("{asked} --lang {lang}"));
            for command in screen.split("`zdiag").skip(1).map(|rest| rest.split('`').next().unwrap()) {
                let is_manual = [" explain", " guide"].iter().any(|name| command.starts_with(name));
                assert_eq!(
                    command.matches(" --home home").count(),
                    usize::from(!is_manual),
                    "{asked}: {command}"
                );
            }
        }
    }
    assert!(run("-v").contains("`zdiag -C repo --home home --zcode-version 3.17.1 fix"));
    for asked in ["report", "--format sarif", "--format github", "--format markdown"] {
        assert!(!run(asked).contains("--home"), "{asked}");
    }
}
