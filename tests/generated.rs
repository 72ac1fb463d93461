//! The committed files that zdiag itself writes. `UPDATE_GENERATED=1 cargo test` rewrites them.

mod support;

use support::{Tree, assert_current};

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
