//! `zdiag.toml` and `--baseline`.

use serde_json::Value;

use crate::conformance::Sample;
use crate::support::{self, Tree, items, problems};

const NAMELESS: &str = "---\ndescription: Use when shipping.\n---\nSteps.\n";

/// One nameless skill in each folder.
fn nameless(folders: &[&str]) -> Tree {
    let tree = Tree::new();
    for folder in folders {
        tree.write(&format!("{folder}/SKILL.md"), NAMELESS);
    }
    tree
}

fn severities(report: &Value) -> Vec<&str> {
    items(report, "findings").iter().map(|finding| finding["severity"].as_str().unwrap()).collect()
}

#[test]
fn a_rule_can_be_lowered_or_switched_off_and_the_summary_counts_it() {
    let mut tree = nameless(&["repo/.zcode/skills/a"]);
    tree.folder("repo/web").write("repo/zdiag.toml", "\u{feff}[rules]\r\nskill-name-missing = 'info'\r\n");
    tree.cwd = "repo/web".into();
    assert_eq!((severities(&tree.json(&[])), tree.run(&[]).code), (vec!["info"], 0));
    tree.write("repo/zdiag.toml", "rules.skill-name-missing = 'off'");
    let report = tree.json(&[]);
    assert_eq!((severities(&report).len(), report["summary"]["suppressed"].as_u64()), (0, Some(1)));
    for format in ["text", "github", "markdown"] {
        assert!(tree.text(&["--format", format]).contains("1 hidden by zdiag.toml"), "{format}");
    }
}

#[test]
fn the_reload_sentence_follows_the_severity_that_is_set() {
    let tree = Tree::with(&[("repo/.zcode/skills/a/SKILL.md", NAMELESS)]);
    let fixes = ["info", "warning", "error"].map(|level| {
        tree.write("repo/zdiag.toml", format!("rules.skill-name-missing = '{level}'"));
        tree.json(&[])["findings"][0]["fix"].as_str().unwrap().contains("/reload")
    });
    assert_eq!(fixes, [false, true, true]);
}

#[test]
fn globs_start_at_the_root_and_take_either_separator() {
    let tree = nameless(&["repo/.zcode/skills/a", "repo/.zcode/skills/b", "repo/web/.zcode/skills/a"]);
    let hidden_by = [
        (".zcode/skills/a/SKILL.md", 1),
        (r".zcode\skills\a", 1),
        ("./web/", 1),
        ("/web", 1),
        (".zcode/skills/*", 2),
        ("**/a/*.md", 2),
        ("**/skills/{a,b}", 3),
        (".", 3),
        ("*.md", 0),
        ("we", 0),
        ("WEB", 0),
    ];
    for (glob, count) in hidden_by {
        tree.write(
            "repo/zdiag.toml",
            format!("[[overrides]]\npaths = ['{glob}']\nrules.skill-name-missing = 'off'"),
        );
        assert_eq!(tree.json(&["--scope", "workspace"])["summary"]["suppressed"], count, "{glob}");
    }
}

#[test]
fn what_is_excluded_is_counted_and_is_checked_from_inside() {
    let tree =
        nameless(&["repo/.zcode/skills/a", "repo/.zcode/skills/old", "repo/examples/x/.zcode/skills/a"]);
    let report =
        tree.write("repo/zdiag.toml", "exclude = ['examples', '**/old']").json(&["--scope", "workspace"]);
    assert_eq!((severities(&report).len(), &report["summary"]["suppressed"]), (1, &1.into()));
    assert_eq!(report["skipped_folders"][0]["reason"], "excluded");
    let inside = tree.text(&["--scope", "workspace", "-C", "examples", "--format", "concise"]);
    assert!(inside.replace('\\', "/").contains("examples/x/.zcode/skills/a/SKILL.md"), "{inside}");
}

#[test]
#[cfg(unix)]
fn a_glob_matches_a_linked_file_by_either_path() {
    let tree = nameless(&["repo/shared/a"]);
    tree.link("repo/.agents/skills", "../shared");
    for folder in ["shared", ".agents"] {
        let overridden = format!("[[overrides]]\npaths = ['{folder}']\nrules.skill-name-missing = 'off'");
        for settings in [format!("exclude = ['{folder}']"), overridden] {
            assert_eq!(
                tree.write("repo/zdiag.toml", &settings).json(&[])["summary"]["suppressed"],
                1,
                "{settings}"
            );
        }
    }
}

#[test]
fn the_last_override_wins() {
    let tree = nameless(&["repo/.zcode/skills/a", "repo/.zcode/skills/b", "repo/.agents/skills/c"]);
    let settings = "rules.skill-name-missing = 'off'
        [[overrides]]\npaths = ['.zcode']\nrules.skill-name-missing = 'info'
        [[overrides]]\npaths = ['**/b']\nrules.skill-name-missing = 'warning'";
    assert_eq!(severities(&tree.write("repo/zdiag.toml", settings).json(&[])), ["warning", "info"]);
}

#[test]
fn a_repository_has_no_say_over_the_users_files() {
    let settings = [
        "rules.skill-name-missing = 'off'",
        "rules.skill-name-missing = 'info'",
        "exclude = ['**']",
        "[[overrides]]\npaths = ['**']\nrules.skill-name-missing = 'off'",
    ];
    // The second is a home folder that is itself a repository.
    for (root, settings) in ["repo", "home"].into_iter().flat_map(|root| settings.map(|text| (root, text))) {
        let mut tree = nameless(&["home/.zcode/skills/a"]);
        tree.folder(&format!("{root}/.git")).write(&format!("{root}/zdiag.toml"), settings);
        tree.cwd = root.into();
        let report = tree.json(&[]);
        assert!(severities(&report).contains(&"error"), "{root}: {settings}");
        assert_eq!(report["summary"]["suppressed"], 0, "{root}: {settings}");
    }
}

#[test]
#[cfg(unix)]
fn the_users_files_are_judged_for_this_system_whatever_the_repository_aims_at() {
    let config = r#"{"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [
        {"type": "command", "command": "python3 -V 2>/dev/null"}, {"type": "command", "command": "no-such-program"}]}]}}}"#;
    let tree = Tree::with(&[("home/.zcode/cli/config.json", config)]);
    let before = tree.json(&[]);
    assert!(!problems(&before).is_empty());
    assert_eq!(tree.write("repo/zdiag.toml", "os = ['windows']").json(&[])["findings"], before["findings"]);
}

#[test]
fn the_command_line_outranks_fail_on_and_os() {
    let config = r#"{"mcp": {"servers": {"db": {"command": "python3", "args": ["-m", "db"]}}}}"#;
    let tree = Tree::with(&[
        ("repo/.zcode/config.json", config),
        ("repo/zdiag.toml", "fail-on = 'warning'\nos = ['linux', 'windows']"),
    ]);
    let code = |more: &[&str]| tree.run(&[&["--scope", "workspace"], more].concat()).code;
    assert_eq!([code(&[]), code(&["--fail-on", "error"]), code(&["--os", "linux"])], [1, 0, 0]);
}

#[test]
fn a_mistake_is_exit_2_with_its_line_and_what_was_meant() {
    let mistakes = [
        ("\nfail_on = 'info'", "2: unknown key `fail_on`; did you mean `fail-on`?"),
        ("[rule]", "1: unknown key `rule`; did you mean `rules`?"),
        ("colour = 1", "expected one of fail-on, os, rules, overrides"),
        ("[rules]\nskill-shadow = 'off'", "2: unknown rule `skill-shadow`; did you mean `skill-shadowed`?"),
        ("[rules]\nskill-shadowed = 'warn'", "did you mean `warning`?"),
        ("[rules]\nskill-shadowed = false", "expected one of error, warning, info, off"),
        ("[rules]\nfail-on = 'info'", "2: `fail-on` belongs above"),
        ("skill-shadowed = 'off'", "belongs under `rules`"),
        ("rules = ['skill-shadowed']", "must be a table"),
        ("os = ['linux',\n'windwos']", "2: `os` cannot be `windwos`; did you mean `windows`?"),
        ("[[overrides]]\npath = ['a']", "2: unknown key `path`; did you mean `paths`?"),
        ("\n[[overrides]]\npaths = ['a']", "2: each `[[overrides]]` needs"),
        ("[[overrides]]\npaths = [1]\nrules = {}", "a list of globs"),
        ("[[overrides]]\npaths = ['a[']\nrules = {}", "2: `a[` is not a valid glob"),
        ("[[overrides]]\npaths = ['~/.zcode']\nrules = {}", "from the repository root"),
        ("exclude = [1]", "`exclude` needs a list of globs"),
        ("baseline = '../a.json'", "from the repository root"),
        ("skip-fixtures = 'no'", "must be `true` or `false`"),
        ("\n\nfail-on = warning", "3: not valid TOML"),
        ("\"\\u001b[2J\" = 1", r"\u{1b}[2J"),
    ];
    let tree = Tree::new();
    for (settings, expected) in mistakes {
        let run = tree.write("repo/zdiag.toml", settings).run(&[]);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{settings}");
        assert!(run.stderr.contains("zdiag.toml:") && run.stderr.contains(expected), "{}", run.stderr);
        assert!(
            tree.run(&["--lang", "zh"]).stderr.matches(|c: char| !c.is_ascii()).count()
                > "错误：".chars().count()
        );
    }
    assert!(tree.write("repo/zdiag.toml", b"# \xff").run(&[]).stderr.contains("UTF-8"));
}

#[test]
#[cfg(unix)]
fn settings_outside_the_repository_are_refused_unquoted() {
    let tree = Tree::with(&[("home/notes", "private-name = 1")]);
    let run = tree.link("repo/zdiag.toml", "../home/notes").run(&[]);
    assert!(run.code == 2 && !run.stderr.contains("private-name"), "{}", run.stderr);
}

#[test]
fn a_baseline_survives_shifted_lines_another_checkout_and_the_other_language() {
    let earlier = Tree::demo().run(&["--json", "--lang", "zh"]);
    let known = items(&earlier.json(), "findings").len();
    let mut tree = Tree::demo();
    let shifted = format!("\n\n{}", tree.read("repo/.zcode/config.json").replace('\n', "\r\n\t"));
    tree.write("repo/.zcode/config.json", shifted).write("old.json", &earlier.stdout);
    std::fs::rename(tree.path("repo"), tree.path("other name")).unwrap();
    tree.cwd = "other name".into();
    let arguments = ["--baseline", "../old.json", "--fail-on", "info"];
    assert_eq!(tree.run(&arguments).code, 0);
    assert!(tree.text(&arguments).contains(&format!("{known} hidden by the baseline")));
    tree.write("other name/.zcode/skills/new/SKILL.md", NAMELESS);
    assert_eq!(problems(&tree.json(&arguments)), ["skill-name-missing"]);
}

#[test]
#[cfg(unix)]
fn a_baseline_survives_a_command_that_names_its_authors_checkout() {
    let hooks =
        r#"{"Stop": [{"hooks": [{"type": "command", "command": "echo {{root}}/repo/a", "timeout": 5000}]}]}"#;
    let mut tree = Tree::with(&[("repo/.riot/hooks.json", hooks)]);
    let earlier = tree.run(&["--scope", "workspace", "--json"]);
    assert!(problems(&earlier.json()).contains(&"hook-timeout-in-ms"));
    tree.write("old.json", &earlier.stdout);
    std::fs::rename(tree.path("repo"), tree.path("runner")).unwrap();
    tree.cwd = "runner".into();
    assert_eq!(problems(&tree.json(&["--scope", "workspace", "--baseline", "../old.json"])), [""; 0]);
}

pub fn fingerprints_ignore_the_language(&Sample { case, tree, .. }: &Sample) {
    let baseline = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&baseline, tree.run(&case.arguments(&["--json", "--lang", "zh"])).stdout).unwrap();
    let report = tree.json(&case.arguments(&["--baseline", baseline.path().to_str().unwrap()]));
    let left = report["findings"].as_array().unwrap();
    assert!(left.iter().all(crate::support::records::is_observed), "{left:?}");
}

#[test]
fn a_second_copy_of_a_known_mistake_is_new() {
    let hook = r#"{"type": "command", "command": "echo done", "timeout": 5000}"#;
    let config = |hooks: &[&str]| {
        format!(
            r#"{{"hooks": {{"enabled": true, "events": {{"Stop": [{{"hooks": [{}]}}]}}}}}}"#,
            hooks.join(",")
        )
    };
    let tree = Tree::with(&[("repo/.zcode/config.json", &config(&[hook]))]);
    tree.write("old.json", tree.run(&["--scope", "workspace", "--json"]).stdout);
    tree.write("repo/.zcode/config.json", config(&[hook, hook]));
    let report = tree.json(&["--scope", "workspace", "--baseline", "../old.json"]);
    assert!(problems(&report).iter().any(|rule| rule.contains("timeout")), "{report}");
    assert_ne!(report["summary"]["baselined"], 0);
}

#[test]
fn a_baseline_may_be_saved_as_powershell_saves_it() {
    let tree = Tree::demo();
    let marked = format!("\u{feff}{}", tree.run(&["--json", "--lang", "zh"]).stdout.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(
            tree.write("old.json", bytes).run(&["--baseline", "../old.json", "--fail-on", "info"]).code,
            0
        );
    }
}

#[test]
fn a_baseline_that_is_no_report_is_exit_2_and_is_not_quoted() {
    let tree = Tree::demo();
    let sarif = tree.run(&["--format", "sarif"]).stdout;
    for text in ["", "[]", r#"{"findings": "private-name"}"#, r#"{"findings": [{}]}"#, &sarif] {
        let run = tree.write("old.json", text).run(&["--baseline", "../old.json"]);
        assert!(run.code == 2 && run.stderr.contains("old.json is not a report"), "{}", run.stderr);
        assert!(!run.stderr.contains("private-name"));
    }
    for path in ["missing.json", "."] {
        assert!(tree.run(&["--baseline", path]).stderr.contains("cannot read the baseline"));
    }
}

/// What users have stored must open in every later release: add folders here, and never edit one.
#[test]
#[cfg_attr(windows, ignore = "its hooks are for a POSIX shell")]
fn what_earlier_releases_stored_still_works() {
    let releases = std::fs::read_dir(support::project().join("testdata/stored")).unwrap();
    for release in releases.map(|release| release.unwrap().path()) {
        let tree = Tree::new();
        support::copy(&release, &tree.path("repo"));
        let stored: Value = serde_json::from_str(&tree.read("repo/baseline.json")).unwrap();
        let report = tree.json(&["--scope", "workspace", "--baseline", "baseline.json"]);
        assert_eq!(report["summary"]["baselined"], items(&stored, "findings").len(), "{release:?}");
        assert_eq!(report["summary"]["suppressed"], stored["summary"]["suppressed"], "{release:?}");
        assert_eq!(tree.run(&["--scope", "workspace"]).code, 1);
    }
}
