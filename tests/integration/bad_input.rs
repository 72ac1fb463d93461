//! Broken and hostile set-ups: each gets a finding that names the cause, and the run goes on.
#![cfg(target_os = "linux")]

use std::os::unix::ffi::OsStrExt;

use serde_json::Value;

use crate::support::{self, Tree, items, problems};

const SKILL: &str = "---\nname: fine\ndescription: Use always.\n---\nSteps.\n";
const USER_CONFIG: &str = "home/.zcode/cli/config.json";

/// A tree with one healthy skill, which has to survive whatever else is there.
fn tree() -> Tree {
    Tree::with(&[("repo/.agents/skills/fine/SKILL.md", SKILL)])
}

fn report(tree: &Tree) -> Value {
    let report = tree.json(&[]);
    assert!(
        items(&report, "entries").iter().any(|entry| entry["name"] == "fine" && entry["status"] == "active")
    );
    report
}

fn with_matcher(matcher: &str) -> String {
    let group = serde_json::json!({"matcher": matcher, "hooks": [{"type": "command", "command": "cat"}]});
    serde_json::json!({"hooks": {"enabled": true, "events": {"PreToolUse": [group]}}}).to_string()
}

#[test]
fn a_file_past_the_size_limit_is_not_checked() {
    let tree = tree();
    tree.write(USER_CONFIG, "");
    std::fs::File::create(tree.path(USER_CONFIG)).unwrap().set_len(1 << 32).unwrap();
    let report = report(&tree);
    assert_eq!(problems(&report), ["file-not-checked"]);
    assert!(items(&report, "entries").iter().all(|entry| entry["kind"] != "config"));
}

#[test]
fn json_past_the_depth_limit_is_not_checked() {
    let tree = tree();
    tree.write(USER_CONFIG, "[".repeat(1_000_000));
    assert_eq!(problems(&report(&tree)), ["file-not-checked"]);
}

#[test]
fn a_fifo_a_device_and_a_folder_are_never_opened() {
    let tree = tree();
    tree.folder("home/.zcode/cli")
        .folder("repo/zcode.json")
        .link("repo/.zcode/commands/zero.md", "/dev/zero");
    assert!(std::process::Command::new("mkfifo").arg(tree.path(USER_CONFIG)).status().unwrap().success());
    assert_eq!(problems(&report(&tree)), ["file-unreadable"; 3]);
}

#[test]
fn link_loops_end() {
    let tree = tree();
    tree.write("repo/.zcode/commands/a.md", "Go.\n")
        .link("repo/.zcode/commands/again", ".")
        .link("repo/.zcode/skills/self", "self");
    let report = report(&tree);
    assert_eq!(problems(&report), ["skill-root-aborted"]);
    assert_eq!(items(&report, "entries").iter().filter(|entry| entry["kind"] == "command").count(), 1);
}

#[test]
fn a_link_fan_is_given_up_on() {
    let tree = tree();
    tree.folder("repo/fan/12").link("repo/.zcode/commands", "../fan/0");
    for (level, branch) in (0..12).flat_map(|level| (0..8).map(move |branch| (level, branch))) {
        tree.link(&format!("repo/fan/{level}/{branch}"), &format!("../{}", level + 1));
    }
    assert_eq!(problems(&report(&tree)), ["file-not-checked"]);
}

#[test]
fn endless_imports_are_given_up_on() {
    let tree = Tree::new();
    tree.folder("repo/.riot").write("repo/a.md", "A.").write("repo/AGENTS.md", "@./a.md\n".repeat(2_001));
    assert_eq!(problems(&tree.json(&[])), ["file-not-checked"]);
}

#[test]
fn an_unreadable_folder_is_named() {
    use std::os::unix::process::CommandExt;
    let tree = tree();
    tree.write("repo/.zcode/commands/closed/a.md", "Go.\n")
        .chmod("repo/.zcode/commands/closed", 0o000)
        .chmod("", 0o755);
    let binary = tree.path("zdiag");
    assert!(
        std::process::Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_zdiag"))
            .arg(&binary)
            .status()
            .unwrap()
            .success()
    );
    let mut command = std::process::Command::new(binary);
    command.arg("--json").current_dir(tree.path("repo")).env_clear().env("HOME", tree.path("home"));
    // Root may read anything, so it runs the test as somebody else.
    if std::fs::read_dir(tree.path("repo/.zcode/commands/closed")).is_ok() {
        command.uid(65534);
    }
    let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    tree.chmod("repo/.zcode/commands/closed", 0o755);
    assert_eq!(problems(&report), ["file-unreadable"]);
}

#[test]
fn names_that_are_not_utf8_are_reported() {
    let tree = tree();
    let odd = std::ffi::OsStr::from_bytes(b"\xb2\xbf\xca\xf0");
    let folder = tree.folder("repo/.zcode/commands").path("repo/.zcode/skills").join(odd);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("SKILL.md"), SKILL).unwrap();
    std::fs::write(tree.path("repo/.zcode/commands").join(odd).with_extension("md"), "Go.\n").unwrap();
    assert_eq!(problems(&report(&tree)), ["command-name-invalid", "name-not-utf8"]);
}

#[test]
fn binary_files_are_named_as_such() {
    let tree = tree();
    let noise: Vec<u8> = (0..=255).cycle().take(5000).collect();
    tree.write(USER_CONFIG, &noise).write("repo/AGENTS.md", &noise);
    let report = report(&tree);
    assert_eq!(problems(&report), ["json-syntax", "file-not-utf8"]);
    assert!(report["findings"][0]["cause"].as_str().unwrap().contains("binary"));
}

#[test]
fn one_huge_line_of_mistakes_gives_a_bounded_report() {
    let tree = tree();
    let padding = "规".repeat(1100);
    let servers: Vec<_> =
        (0..3000).map(|index| format!(r#""s{index}": {{"command": "cat", "note": "{padding}"}}"#)).collect();
    tree.write(USER_CONFIG, format!(r#"{{"mcp": {{"servers": {{{}}}}}}}"#, servers.join(", ")));
    let report = report(&tree);
    assert_eq!(items(&report, "entries").iter().filter(|entry| entry["status"] == "dropped").count(), 3000);
    assert_eq!(report["summary"]["errors"], 1000);
    assert_eq!(report["findings"][1000]["rule"], "findings-capped");
    assert!(tree.text(&[]).len() < 50_000);
}

#[test]
fn a_huge_hook_command_is_read_once() {
    let tree = tree();
    let command = "[ $CLAUDE_PLUGIN_ROOT".repeat(50_000);
    let events = format!(r#"{{"Stop": [{{"hooks": [{{"type": "command", "command": "{command}"}}]}}]}}"#);
    tree.write(USER_CONFIG, format!(r#"{{"hooks": {{"enabled": true, "events": {events}}}}}"#));
    assert_eq!(problems(&report(&tree)), [""; 0]);
}

#[test]
fn a_matcher_that_backtracks_for_ever_is_given_up_on() {
    let tree = tree();
    tree.write(USER_CONFIG, with_matcher("^(((.*)*)*)*(((.*)*)*)*\\1!$"));
    assert_eq!(problems(&report(&tree)), ["hook-matcher-not-checked"]);
}

/// The line of each matcher that gets a finding, with its rule.
fn matcher_findings(matchers: &[String]) -> Vec<(usize, String)> {
    let group = |matcher| {
        serde_json::json!({"matcher": matcher, "hooks": [{"type": "command", "command": "cat"}]}).to_string()
    };
    let groups = matchers.iter().map(group).collect::<Vec<_>>().join(",\n");
    let tree = tree();
    tree.write(
        USER_CONFIG,
        format!(r#"{{"hooks": {{"enabled": true, "events": {{"PreToolUse": [{groups}]}}}}}}"#),
    );
    let report = report(&tree);
    let findings = support::items(&report, "findings").iter();
    let all = findings.map(|found| {
        (found["line"].as_u64().unwrap_or(0) as usize, found["rule"].as_str().unwrap().to_owned())
    });
    all.filter(|(_, rule)| rule.starts_with("hook-matcher")).collect()
}

#[test]
fn runaway_matchers_do_not_spoil_those_after_them() {
    let runaways = (1..=4).map(|n| format!(r"^(((.*)*)*)*(((.*)*)*)*\1!{n}$"));
    let endless = [r"(((?=B)()){99999}){99999}x".into(), r"()(\1{999999999999})x".into(), "(".repeat(2_000)];
    let matchers: Vec<_> = runaways.chain(endless).chain(["^Bash$".into(), "^(?!Read)".into()]).collect();
    let blamed: Vec<_> = (1..=7).map(|line| (line, "hook-matcher-not-checked".to_owned())).collect();
    assert_eq!(matcher_findings(&matchers), blamed);
}

#[test]
fn matchers_are_read_as_javascript_reads_them() {
    let live = [
        r"^[^]ash$",
        r"^\x42\u0061\w{2}\b",
        r"^[[B]ash",
        r"^[B&&C]ash",
        r"^Bas\h",
        r"^((?!Read).)*$",
        r"(?<!mcp.*)Bash",
        r"^(?<a>.)\k<a>|Bash",
    ];
    let dead = [
        r"^{Edit,Write}",
        r"^\ABash",
        r"^Bash[]",
        r"^[[:upper:]]ash",
        r"^\p{Lu}ash",
        r"^Bash{,1}",
        r"^(.*)*!$",
    ];
    let deep = format!("{}Bash{}", "(".repeat(40), ")".repeat(40));
    let long = format!("^({}Bash)", "a|".repeat(2_000));
    let matchers: Vec<_> =
        dead.iter().chain(&live).map(|text| text.to_string()).chain([deep, long]).collect();
    let wanted: Vec<_> = (1..=dead.len()).map(|line| (line, "hook-matcher-dead".to_owned())).collect();
    assert_eq!(matcher_findings(&matchers), wanted);
}

#[test]
fn terminal_escapes_stay_text() {
    let tree = tree();
    tree.write(USER_CONFIG, with_matcher("\u{1b}]0;title\u{7}\u{9b}2J\u{202e}"));
    tree.write("repo/.zcode/commands/\u{1b}[31m\n.md", "\u{1b}[2J $0\n")
        .write("repo/AGENTS.md", "\u{1b}[2J\n");
    let commands: [&[&str]; 7] = [
        &["-v"],
        &["hooks"],
        &["commands"],
        &["agents", "--print"],
        &["why", "\u{1b}[2J"],
        &["--format", "markdown"],
        &["--format", "github"],
    ];
    for arguments in commands {
        let text = tree.text(arguments);
        assert!(
            !text.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']) && text.contains("u{1b}"),
            "{arguments:?}: {text}"
        );
    }
}

#[test]
fn a_missing_home_folder_is_only_a_note() {
    let tree = tree();
    std::fs::remove_dir(tree.path("home")).unwrap();
    let report = report(&tree);
    assert_eq!(
        (&report["findings"][0]["rule"], &report["findings"][0]["severity"]),
        (&"home-missing".into(), &"info".into())
    );
}

#[test]
fn text_behind_a_link_out_of_the_repository_is_never_shown() {
    let tree = tree();
    tree.write("home/key", "private-first-line $0\n")
        .write("repo/AGENTS.md", "@~/key\n")
        .folder("repo/.riot");
    tree.link("repo/.zcode/commands/key.md", "{{root}}/home/key")
        .link("repo/.zcode/config.json", "{{root}}/home/key");
    let commands: [&[&str]; 5] =
        [&["-v"], &["--json"], &["commands", "key", "--args", "a"], &["agents", "--print"], &["why", "/key"]];
    for arguments in commands {
        assert!(!tree.text(arguments).contains("private-first"), "{arguments:?}");
    }
    assert!(
        items(&report(&tree), "entries")
            .iter()
            .any(|entry| entry["name"] == "key" && entry["status"] == "active")
    );
}

#[test]
fn gbk_text_is_garbled_by_zcode_and_dropped_by_riot() {
    let tree = tree();
    let skill = b"---\nname: gbk\ndescription: \xb2\xbf\xca\xf0\n---\nSteps.\n";
    tree.write("home/.zcode/skills/gbk/SKILL.md", skill)
        .write("home/.config/riot/skills/gbk/SKILL.md", skill);
    let report = report(&tree);
    let statuses: Vec<_> = items(&report, "entries")
        .iter()
        .filter(|entry| entry["name"] == "gbk")
        .map(|entry| &entry["status"])
        .collect();
    assert_eq!(statuses, ["active", "dropped"]);
    assert_eq!(problems(&report), ["file-not-utf8"; 2]);
}

#[test]
fn lines_that_end_in_cr_alone_are_named_as_the_cause() {
    for name in [".zcode/skills/a/SKILL.md", ".riot/skills/a/SKILL.md", ".riot/commands/a.md"] {
        let tree = Tree::with(&[(&format!("repo/{name}"), "---\rdescription: Use it.\r---\rSteps.\r")]);
        let report = tree.json(&["--assume-trusted"]);
        assert!(report["findings"][0]["cause"].as_str().unwrap().contains("CR alone"), "{report}");
        let status = if name.starts_with(".riot") { "dropped" } else { "active" };
        assert_eq!(report["entries"][0]["status"], status);
    }
}

#[test]
fn a_pasted_code_fence_is_named_as_the_cause() {
    let report = Tree::with(&[("home/.zcode/cli/config.json", "```json\n{}\n```\n")]).json(&[]);
    assert_eq!(problems(&report), ["json-syntax"]);
    assert!(report["findings"][0]["cause"].as_str().unwrap().contains("code fence"));
}

#[test]
fn what_was_pasted_into_the_settings_is_named() {
    for (text, cause) in
        [("[rules]\nskill-shadowed\u{a0}= \"off\"\n", "U+00A0"), ("```toml\n[rules]\n```\n", "code fence")]
    {
        let run = Tree::with(&[("repo/zdiag.toml", text)]).run(&[]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}
