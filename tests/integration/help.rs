//! The help screens, and the command lines that people try first.

use unicode_width::UnicodeWidthStr;

use crate::support::{Tree, problems};

const NAMELESS: &str = "---\ndescription: Use when shipping.\n---\nSteps.\n";

/// The commands and the long options of the grammar, as the completions have them.
fn grammar(tree: &Tree) -> (Vec<String>, Vec<String>) {
    let script = tree.text(&["completions", "fish"]);
    let at_top = || script.lines().filter(|line| line.contains("-n \"__fish_zdiag_needs_command\""));
    let word_after = |line: &str, mark| Some(line.split_once(mark)?.1.split(['"', ' ']).next()?.to_owned());
    let commands: Vec<_> = at_top().filter_map(|line| word_after(line, "command\" -f -a \"")).collect();
    let options: Vec<_> = at_top().filter_map(|line| word_after(line, " -l ")).collect();
    assert!(commands.len() > 15 && options.len() > 15, "{commands:?} {options:?}");
    (commands, options)
}

#[test]
fn every_help_fits_a_screen_and_opens_with_examples() {
    let tree = Tree::new();
    for command in grammar(&tree).0.iter().map(String::as_str).chain([""]) {
        for (language, examples) in [("en", "Examples:"), ("zh", "示例：")] {
            let line = format!("{command} -h --lang {language}");
            let help = tree.text(&Vec::from_iter(line.split_whitespace()));
            assert!(help.lines().count() <= 40 && help.lines().all(|line| line.width() <= 80), "{help}");
            assert_eq!(help.lines().nth(2), Some(examples), "{help}");
        }
    }
}

#[test]
fn every_example_is_a_valid_command_line() {
    let tree = Tree::demo();
    tree.folder("shop").folder("repo/kit").write("repo/before.json", tree.run(&["--json"]).stdout);
    for command in grammar(&tree).0 {
        let help = tree.text(&[&command, "-h"]);
        for example in help.lines().filter_map(|line| line.strip_prefix("  zdiag ")) {
            // The demo's servers and hooks are not for running.
            let words =
                example.split("  ").next().unwrap().split(' ').take_while(|word| !["<", ">"].contains(word));
            let run = tree.run(&Vec::from_iter(words.filter(|word| !["--probe", "--run"].contains(word))));
            assert!(run.code < 2, "{example}: {}", run.stderr);
        }
    }
}

#[test]
fn the_help_has_every_command_and_doctors_has_every_option() {
    let tree = Tree::new();
    let ((commands, options), help) = (grammar(&tree), tree.text(&["-h"]));
    let rows = help.lines().filter_map(|line| line.strip_prefix("  ")?.split("  ").next());
    let listed: Vec<_> = rows.flat_map(|names| names.split(", ")).collect();
    assert!(commands.iter().all(|command| listed.contains(&command.as_str())), "{help}");
    let doctor = tree.text(&["doctor", "-h"]);
    for option in options.iter().filter(|option| *option != "version") {
        assert!(doctor.contains(&format!(" --{option} ")), "{option}");
    }
    insta::assert_snapshot!(help);
}

#[test]
fn a_command_shows_only_its_options_and_accepts_the_others() {
    let tree = Tree::demo();
    for (command, option) in
        [("lsp", "--watch"), ("fix", "--watch"), ("explain", "--scope"), ("report", "--json")]
    {
        assert!(!tree.text(&[command, "-h"]).contains(option), "{command} {option}");
    }
    assert_eq!(tree.text(&["--json", "skills"]), tree.text(&["skills", "--json"]));
    assert_eq!(tree.run(&["--fail-on", "never", "explain", "--scope", "user"]).code, 0);
    assert_eq!(tree.text(&["help", "fix"]), tree.text(&["--json", "fix", "--help"]));
}

#[test]
fn a_path_is_checked_or_explained() {
    let tree = Tree::with(&[("repo/web/.zcode/skills/a/SKILL.md", NAMELESS)]);
    assert_eq!(problems(&tree.json(&["web"])), ["skill-name-missing"]);
    for line in ["web", "doctor web/", "-C .. repo/web", "--fail-on error ./web"] {
        assert_eq!(tree.json(&Vec::from_iter(line.split(' '))), tree.json(&["-C", "web"]), "{line}");
    }
    for path in [".zcode/skills/a/SKILL.md", ".zcode/skills/a", ".zcode"] {
        assert_eq!(tree.text(&["-C", "web", path]), tree.text(&["-C", "web", "why", path]));
    }
}

#[test]
fn why_with_a_kind_lists_it_unless_something_has_that_name() {
    let tree = Tree::demo();
    assert_eq!(tree.text(&["why", "hooks"]), tree.text(&["hooks"]));
    assert_eq!(tree.text(&["why", "skill"]), tree.text(&["skills"]));
    tree.write("repo/.zcode/commands/hooks.md", "List the hooks.\n");
    assert!(tree.json(&["why", "hooks"])["why"].is_array());
}

#[test]
fn a_word_that_is_no_command_gets_the_right_one() {
    let tree = Tree::new();
    for (line, meant) in [
        ("check .", "`zdiag doctor`"),
        ("list", "`zdiag skills`"),
        ("skill deploy", "`skills`"),
        ("deploy", "`zdiag why deploy`"),
        ("doctor nowhere", "`zdiag why nowhere`"),
    ] {
        for language in ["en", "zh"] {
            let run = tree.run(&Vec::from_iter(line.split(' ').chain(["--lang", language])));
            assert!(run.code == 2 && run.stderr.contains(meant), "{line}: {}", run.stderr);
        }
    }
}
