//! The committed files that zdiag itself writes. `UPDATE_GENERATED=1 cargo test` rewrites them.

use crate::support::{self, Tree, assert_current};

fn printed(arguments: &[&str]) -> String {
    let run = Tree::new().run(&[arguments, &["--lang", "en"]].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn completions_are_current() {
    let files =
        [("bash", "zdiag.bash"), ("zsh", "_zdiag"), ("fish", "zdiag.fish"), ("powershell", "_zdiag.ps1")];
    for (shell, file) in files {
        assert_current(&format!("completions/{file}"), &printed(&["completions", shell]));
    }
}

#[test]
fn the_rule_catalogue_is_current() {
    assert_current("docs/rules.md", &printed(&["explain", "--format", "markdown"]));
}

/// A placeholder with no general words shows in capitals, which reads well only in a code span.
#[test]
fn no_page_of_the_manual_has_a_hole() {
    const ACRONYMS: &str =
        "AGENTS ANSI API ASCII BOM CI CRLF ENOENT GBK JSON LF MCP NAME PATH POSIX TLS UI URL UTF WSL YAML";
    for language in ["en", "zh"] {
        let catalogue = Tree::new().json(&["explain", "--lang", language]);
        for rule in support::items(&catalogue, "rules") {
            for text in ["symptom", "cause", "check", "fix"].map(|key| rule[key].as_str().unwrap()) {
                let prose = text.split('`').step_by(2).collect::<Vec<_>>().join(" ");
                let is_bare = |word: &str| {
                    word.len() > 1
                        && word == word.to_uppercase()
                        && !ACRONYMS.split(' ').any(|known| known == word)
                };
                let has_hole = prose.contains(['…', '{'])
                    || ["`…`", "MEANT", "PROBLEM"].iter().any(|hole| text.contains(hole));
                let mut words = prose.split(|c: char| !c.is_ascii_alphabetic());
                assert!(!has_hole && !words.any(is_bare), "{}: {text}", rule["id"]);
            }
        }
    }
}
