//! `zdiag fix`: what it prints, what it holds back, and how it writes and undoes.

use std::fs;

use serde_json::Value;

use crate::support::{self, Tree, items};
use crate::undo::{STATE, record};

const USER: &str = "home/.zcode/cli/config.json";
const PROJECT: &str = "repo/.zcode/config.json";
const TRUST_STORE: &str = "home/.zcode/security/workspace-hook-trust-v1.json";
const WITH_BOM: &str = "\u{feff}{}\n";
const MENDED: &str = "{}\n";

fn both_with_bom() -> Tree {
    Tree::with(&[(USER, WITH_BOM), (PROJECT, WITH_BOM)])
}

fn both(tree: &Tree) -> [String; 2] {
    [USER, PROJECT].map(|name| tree.read(name))
}

/// One key of each item in a list under `fix`.
fn column<'v>(report: &'v Value, list: &str, key: &str) -> Vec<&'v str> {
    items(&report["fix"], list).iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[cfg(unix)]
pub fn mode(tree: &Tree, name: &str) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&fs::metadata(tree.path(name)).unwrap().permissions()) & 0o7777
}

#[cfg(unix)]
#[test]
fn the_preview_the_write_and_the_undo_read_well() {
    let server = "{\n  \"mcpServers\": {\n    \"db\": { \"command\": \"sh\", \"env\": { \"A\": \"hunter2\" } }\n  }\n}\n";
    let hooks = r#"{"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [
  {"type": "command", "command": "./check.sh"}
]}]}}}
"#;
    let tree = Tree::with(&[
        (USER, server),
        (PROJECT, &format!("\u{feff}{hooks}")),
        ("repo/check.sh", "#!/bin/sh\r\necho \u{1b}[31m\r\n"),
        ("repo/.zcode/command/ship.md", "Ship it.\n"),
        ("repo/.zcode/skills/notes/SKILL.md", "---\nname: notes\n---\nTake notes.\n"),
    ]);
    insta::assert_snapshot!("preview", tree.text(&["fix"]));
    insta::assert_snapshot!("write_zh", tree.text(&["fix", "--write", "--unsafe", "--lang", "zh"]));
    tree.write(USER, MENDED);
    insta::assert_snapshot!(
        "undo",
        tree.text(&["fix", "--undo"]).replace(STATE.trim_start_matches("home"), "/[state]")
    );
}

#[test]
fn the_exit_status_is_that_of_what_is_on_disk() {
    let tree = both_with_bom();
    assert_eq!(tree.run(&["fix"]).code, 1);
    assert!(!tree.path(STATE).exists());
    assert_eq!(tree.run(&["fix", "--write"]).code, 0);
    assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
    for misuse in
        [&["--undo"][..], &["--undo", "--write"], &["--rule", "bom"], &["--write", "--format", "sarif"]]
    {
        assert_eq!(tree.run(&[&["fix"], misuse].concat()).code, 2, "{misuse:?}");
    }
    assert_eq!(both(&tree), [WITH_BOM; 2]);
}

#[test]
fn guesses_need_unsafe_and_rule_narrows_the_run() {
    let tree = Tree::with(&[(USER, "\u{feff}{\"mcp\": {},} // mine")]);
    tree.run(&["fix", "--write", "--rule", "json-trailing-comma,json-comment"]);
    assert_eq!(tree.read(USER), "\u{feff}{\"mcp\": {}} // mine");
    tree.run(&["fix", "--write"]);
    assert_eq!(tree.read(USER), "{\"mcp\": {}} // mine");
    tree.run(&["fix", "--write", "--unsafe"]);
    assert_eq!(tree.read(USER), "{\"mcp\": {}}");
}

#[test]
fn scope_limits_both_the_fix_and_the_undo() {
    let tree = both_with_bom();
    tree.run(&["fix", "--write", "--scope", "user"]);
    assert_eq!(both(&tree), [MENDED, WITH_BOM]);
    assert_eq!(tree.run(&["fix", "--undo", "--scope", "workspace"]).code, 2);
    assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
    tree.run(&["fix", "--write", "--scope", "workspace"]);
    assert_eq!(both(&tree), [WITH_BOM, MENDED]);
}

#[test]
fn what_a_baseline_hides_is_not_mended() {
    let tree = Tree::with(&[(USER, WITH_BOM)]);
    tree.write("known.json", tree.run(&["--json"]).stdout).write(PROJECT, WITH_BOM);
    tree.run(&["fix", "--write", "--baseline", "../known.json"]);
    assert_eq!(both(&tree), [WITH_BOM, MENDED]);
}

#[test]
fn a_trust_store_is_never_edited() {
    let hooks =
        r#"{"hooks":{"enabled":true,"events":{"Stop":[{"hooks":[{"type":"command","command":"echo"}]}]}}}"#;
    let tree = Tree::with(&[(TRUST_STORE, WITH_BOM), (PROJECT, hooks)]);
    assert!(support::problems(&tree.json(&["fix", "--write", "--unsafe"])).contains(&"file-bom"));
    assert_eq!(tree.read(TRUST_STORE), WITH_BOM);
}

#[test]
fn a_harmful_edit_is_held_back_and_the_rest_of_its_pass_survives() {
    // Once its frontmatter is recognised, this skill is dropped for having no description.
    let (skill, text) = ("repo/.zcode/skills/notes/SKILL.md", "\n---\nname: notes\n---\nTake notes.\n");
    let tree = both_with_bom();
    let report = tree.write(skill, text).json(&["fix", "--write"]);
    assert_eq!(column(&report, "held_back", "reason"), ["the edit would break 1 skill (notes)"]);
    assert_eq!((both(&tree), tree.read(skill)), ([MENDED; 2].map(String::from), text.into()));
}

#[test]
fn a_server_that_was_meant_to_be_off_stays_off() {
    let config = |switch| format!(r#"{{"mcp": {{"servers": {{"db": {{"command": "db", {switch}}}}}}}}}"#);
    let tree = Tree::with(&[(USER, &config(r#""disabled": "true""#))]);
    tree.run(&["fix", "--write", "--unsafe"]);
    assert_eq!(tree.read(USER), config(r#""enabled": false"#));
}

#[cfg(target_os = "linux")]
#[test]
fn an_approval_that_an_edit_lapses_is_named_and_not_renewed() {
    // The digests of this case's workspace hook with the matchers `Bash` and `bash`.
    const RIGHT: &str = "224ec31fba1c8b00b0e5a50d2eeee6407b4baf5b485709b8c200721abf3fe40d";
    const WRONG: &str = "4e3bedfa98555cb0909628ef99f87d6dc4b660647b382e9509b6d0dc8c8f4d1f";
    let tree = support::cases::named("hook-scopes-add-up").build();
    let approvals = tree.read(TRUST_STORE).replace(RIGHT, WRONG);
    tree.write(TRUST_STORE, &approvals).write(PROJECT, tree.read(PROJECT).replace("Bash", "bash"));
    assert_eq!(column(&tree.json(&["fix", "--write"]), "effects", "effect"), ["approval-lapsed"]);
    assert_eq!(tree.read(TRUST_STORE), approvals);
}

#[test]
fn a_revived_copy_may_shadow_an_active_one() {
    let skill = "---\nname: notes\ndescription: Use for notes.\n---\n";
    let unnamed = "---\ndescription: Use for my notes.\n---\n";
    let tree = Tree::with(&[
        ("repo/.zcode/skills/notes/SKILL.md", unnamed),
        ("repo/.agents/skills/notes/SKILL.md", skill),
    ]);
    assert_eq!(column(&tree.json(&["fix"]), "effects", "effect"), ["revived", "shadowed"]);
}

#[test]
fn a_read_only_file_is_an_error_and_the_others_are_mended() {
    let tree = both_with_bom();
    let mut permissions = fs::metadata(tree.path(USER)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(tree.path(USER), permissions).unwrap();
    let run = tree.run(&["fix", "--write"]);
    assert_eq!((run.code, run.stderr.contains("read-only")), (2, true), "{}", run.stderr);
    assert_eq!(both(&tree), [WITH_BOM, MENDED]);
}

#[test]
fn nothing_is_written_unless_the_originals_can_be_kept() {
    let tree = both_with_bom();
    tree.write(STATE, "a file where the folder belongs");
    let run = tree.run(&["fix", "--write"]);
    assert_eq!((run.code, run.stderr.contains("Nothing was changed")), (2, true), "{}", run.stderr);
    assert_eq!(both(&tree), [WITH_BOM; 2]);
    assert_eq!(fs::read_dir(tree.path("repo/.zcode")).unwrap().count(), 1);
}

/// A limit on file size stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_loses_nothing() {
    let tree = Tree::with(&[(USER, WITH_BOM)]);
    tree.run(&["fix", "--write"]);
    let (large, earlier) = (WITH_BOM.to_owned() + &" ".repeat(100_000), tree.read(&record(1)));
    tree.write(PROJECT, &large);
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" fix --write", env!("CARGO_BIN_EXE_zdiag")]);
    let output =
        shell.env_clear().env("HOME", tree.path("home")).current_dir(tree.path("repo")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Nothing was changed"));
    assert_eq!([tree.read(PROJECT), tree.read(&record(1))], [large, earlier]);
    assert_eq!(fs::read_dir(tree.path("repo/.zcode")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_modes_stay_and_the_record_is_private() {
    let tree = Tree::with(&[("home/dotfiles/zcode.json", WITH_BOM)]);
    tree.chmod("home/dotfiles/zcode.json", 0o640).link(USER, "../../dotfiles/zcode.json");
    tree.run(&["fix", "--write"]);
    assert!(tree.path(USER).is_symlink());
    assert_eq!((tree.read(USER).as_str(), mode(&tree, USER)), (MENDED, 0o640));
    assert_eq!([mode(&tree, STATE), mode(&tree, &record(1))], [0o700, 0o600]);
}

#[cfg(unix)]
#[test]
fn two_paths_to_one_file_get_one_edit() {
    let tree = Tree::with(&[(PROJECT, WITH_BOM)]);
    tree.link(USER, "{{root}}/repo/.zcode/config.json");
    assert_eq!(column(&tree.json(&["fix", "--write"]), "changes", "path").len(), 1);
    assert_eq!(both(&tree), [MENDED; 2]);
}

#[cfg(unix)]
#[test]
fn a_hard_link_is_not_cut() {
    let tree = Tree::with(&[(USER, WITH_BOM)]);
    fs::hard_link(tree.path(USER), tree.path("home/copy.json")).unwrap();
    assert!(tree.run(&["fix", "--write"]).stderr.contains("hard links"));
    assert_eq!(tree.read(USER), WITH_BOM);
}

#[cfg(unix)]
#[test]
fn a_move_that_would_break_a_link_is_held_back() {
    let skill = "repo/.zcode/skills/group/notes/SKILL.md";
    let tree =
        Tree::with(&[(skill, "---\nname: notes\ndescription: Use for notes.\n---\n"), ("repo/guide.md", "")]);
    tree.link("repo/.zcode/skills/group/notes/guide.md", "../../../../guide.md");
    let report = tree.json(&["fix", "--write", "--unsafe"]);
    assert_eq!(column(&report, "held_back", "reason"), ["moving it would break a link"]);
    assert!(tree.path(skill).exists());
}

#[cfg(unix)]
#[test]
fn a_repository_cannot_have_files_outside_it_changed() {
    let hooks = r#"{"hooks":{"enabled":true,"events":{"Stop":[{"hooks":[{"type":"command","command":"{{root}}/home/a.sh"}]}]}}}"#;
    let tree = Tree::with(&[(PROJECT, hooks), ("home/a.sh", "#!/bin/sh\r\n"), ("home/a.json", WITH_BOM)]);
    tree.chmod("home/a.sh", 0o644).link("repo/zcode.json", "../home/a.json");
    assert_eq!(tree.json(&["fix", "--write", "--unsafe"])["fix"]["written"], false);
    assert_eq!((tree.read("home/a.json").as_str(), mode(&tree, "home/a.sh")), (WITH_BOM, 0o644));
}

#[cfg(unix)]
#[test]
fn undo_does_not_follow_a_link_out_of_the_repository() {
    let tree = Tree::with(&[(PROJECT, WITH_BOM)]);
    tree.run(&["fix", "--write"]);
    fs::rename(tree.path("repo/.zcode"), tree.path("elsewhere")).unwrap();
    let run = tree.link("repo/.zcode", "../elsewhere").run(&["fix", "--undo"]);
    assert_eq!((run.code, run.stdout.contains("outside the repository")), (2, true), "{}", run.stdout);
    assert_eq!(tree.read("elsewhere/config.json"), MENDED);
}

#[test]
fn undo_refuses_an_edited_file_and_keeps_its_original_for_later() {
    let tree = both_with_bom();
    tree.run(&["fix", "--write"]);
    let run = tree.write(USER, "{ }").run(&["fix", "--undo", "--json"]);
    assert_eq!((run.code, items(&run.json()["undo"], "refused").len()), (2, 1));
    assert_eq!(both(&tree), ["{ }", WITH_BOM]);
    assert_eq!(tree.write(USER, MENDED).write(PROJECT, MENDED).run(&["fix", "--undo"]).code, 0);
    assert_eq!(both(&tree), [WITH_BOM, MENDED]);
}

#[test]
fn undo_overwrites_nothing_when_it_moves_back() {
    let old = "repo/.zcode/command/ship.md";
    let tree = Tree::with(&[(old, "First.\n")]);
    tree.run(&["fix", "--write", "--unsafe"]);
    assert_eq!(tree.write(old, "Second.\n").run(&["fix", "--undo"]).code, 2);
    assert_eq!([tree.read("repo/.zcode/commands/ship.md"), tree.read(old)], ["First.\n", "Second.\n"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_state_folder_follows_xdg_unless_home_is_replaced() {
    let mut tree = Tree::with(&[(USER, WITH_BOM), ("other/.zcode/cli/config.json", WITH_BOM)]);
    tree.env.push(("XDG_STATE_HOME".into(), "{{root}}/state".into()));
    tree.run(&["fix", "--write", "--home", "../other"]);
    assert!(tree.path("other/.local/state/zdiag/runs/1/run.json").exists() && !tree.path("state").exists());
    tree.run(&["fix", "--write"]);
    assert!(tree.path("state/zdiag/runs/1/run.json").exists());
}

#[test]
fn a_safe_fix_does_not_guess() {
    let hook = |handler: &str| {
        format!(r#"{{"hooks": {{"enabled": true, "events": {{"Stop": [{{"hooks": [{handler}]}}]}}}}}}"#)
    };
    let skill = "repo/.zcode/skills/a/SKILL.md";
    for (name, text) in [
        (USER, hook(r#"{"type": "command", "command": "cat", "shell": false}"#)),
        (USER, hook(r#"{"type": "command", "command": "C:\Python\python.exe a.py\necho done"}"#)),
        (USER, r#"{"network": {"httpProxy": false, "noProxy": true, "caCertFile": 1}}"#.into()),
        (skill, "---\nname: a\n description: Ships\n---\nSteps.\n".into()),
        (skill, "---\nname: a\n\u{3000}description: Ships\n---\nSteps.\n".into()),
        (skill, "<!-- generated -->\n---\nname: a\ndescription: Ships\n---\nSteps.\n".into()),
        (
            "repo/.zcode/agents/a.md",
            "---\nname: a\ndescription: Reviews\n  tools: Read\n---\nReview.\n".into(),
        ),
    ] {
        let tree = Tree::with(&[(name, &text)]);
        assert_eq!(tree.run(&["fix", "--write", "--fail-on", "warning"]).code, 1, "{text}");
        assert_eq!(tree.read(name), text);
    }
}

#[test]
fn curly_quotes_and_every_drive_path_are_mended() {
    let with =
        |arguments: &str| format!(r#"{{"mcp": {{"servers": {{"a": {{"command": "cat", {arguments}}}}}}}}}"#);
    let tree = Tree::with(&[(USER, &with(r#"“args”：["C:\Users\me", "D:\tools\bin"]"#))]);
    tree.run(&["fix", "--write"]);
    assert_eq!(tree.read(USER), with(r#""args":["C:\\Users\\me", "D:\\tools\\bin"]"#));
}

#[test]
fn a_server_that_was_off_stays_off_in_riots_list() {
    let name = "home/config/riot/config.json";
    let with =
        |servers: &str| format!(r#"{{"providers": [], "activeProvider": "", "activeModel": "", {servers}}}"#);
    let map = r#"{"a": {"disabled": true, "command": "cat"}}"#;
    for written in [format!(r#""mcpServers": {map}"#), format!(r#""mcp": {{"servers": {map}}}"#)] {
        let mut tree = Tree::with(&[(name, &with(&written))]);
        tree.env.push(("XDG_CONFIG_HOME".into(), "{{root}}/home/config".into()));
        tree.run(&["fix", "--write"]);
        assert_eq!(
            tree.read(name),
            with(r#""mcpServers": [{"id": "a", "enabled": false, "command": "cat"}]"#)
        );
        let doubtful = with(&written.replace("true", r#""false""#));
        tree.write(name, &doubtful).run(&["fix", "--write"]);
        assert_eq!(tree.read(name), doubtful);
    }
}

#[test]
fn a_relative_switch_is_never_deleted_as_stale() {
    let config = r#"{"command": {"web/.zcode/commands/a.md": {"enable": false}}}"#;
    let tree = Tree::with(&[(USER, config)]);
    tree.run(&["fix", "--write", "--unsafe"]);
    assert_eq!(tree.read(USER), config);
}

#[cfg(unix)]
#[test]
fn a_script_that_the_undo_refuses_keeps_its_mode() {
    let hooks = r#"{"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [{"type": "command", "command": "./a.sh"}]}]}}}"#;
    let tree = Tree::with(&[(PROJECT, hooks), ("repo/a.sh", "#!/bin/sh\r\n")]);
    tree.chmod("repo/a.sh", 0o644).run(&["fix", "--write"]);
    tree.write("repo/a.sh", "#!/bin/sh\necho more\n");
    assert_eq!((tree.run(&["fix", "--undo"]).code, mode(&tree, "repo/a.sh")), (2, 0o755));
    tree.write("repo/a.sh", "#!/bin/sh\n");
    assert_eq!((tree.run(&["fix", "--undo"]).code, mode(&tree, "repo/a.sh")), (0, 0o644));
}

#[test]
fn an_edited_file_is_not_moved_back_and_no_setting_blocks_the_undo() {
    const MOVED: &str = "repo/.zcode/skills/a/SKILL.md";
    const NAMELESS: &str = "---\ndescription: Ship.\n---\nSteps.\n";
    let tree = Tree::with(&[("repo/.zcode/skill/a/SKILL.md", NAMELESS)]);
    assert!(tree.text(&["fix", "--unsafe", "--write"]).contains("in 1 file"));
    let mended = tree.read(MOVED);
    tree.write(MOVED, format!("{mended}More.\n")).write("repo/zdiag.toml", "failon = 1");
    let run = tree.run(&["fix", "--undo", "--json"]);
    assert_eq!((run.code, items(&run.json()["undo"], "restored").len()), (2, 0));
    assert!(tree.read(MOVED).ends_with("More.\n"));
    assert_eq!(tree.write(MOVED, mended).run(&["fix", "--undo"]).code, 0);
    assert_eq!(tree.read("repo/.zcode/skill/a/SKILL.md"), NAMELESS);
}

#[test]
fn a_switch_in_any_spelling_keeps_its_meaning() {
    let config =
        |switch: &str| format!(r#"{{"mcp": {{"servers": {{"db": {{"command": "sh", {switch}}}}}}}}}"#);
    for (written, meant) in [
        (r#""disable": true"#, false),
        (r#""isActive": false"#, false),
        (r#""isActive": true"#, true),
        (r#""active": true, "disabled": true"#, false),
    ] {
        let tree = Tree::with(&[(USER, &config(written))]);
        tree.run(&["fix", "--unsafe", "--write"]);
        assert_eq!(tree.read(USER), config(&format!(r#""enabled": {meant}"#)));
    }
}

#[test]
fn an_event_in_both_places_keeps_all_its_hooks() {
    let group = |word| format!(r#"{{"hooks": [{{"type": "command", "command": "echo {word}"}}]}}"#);
    let [a, b, c] = ["a", "b", "c"].map(group);
    let config = |hooks: String| format!(r#"{{"hooks": {{"enabled": true, {hooks}}}}}"#);
    let tree = Tree::with(&[(
        USER,
        &config(format!(
            r#""Stop": [{b}], "PreToolUse": [{c}], "events": {{"Stop": [{a}], "PreToolUse": []}}"#
        )),
    )]);
    tree.run(&["fix", "--write"]);
    assert_eq!(tree.read(USER), config(format!(r#""events": {{"Stop": [{a},{b}], "PreToolUse": [{c}]}}"#)));
}

#[test]
fn a_hook_in_both_places_is_not_doubled() {
    let stop = r#""Stop": [{"hooks": [{"type": "command", "command": "echo a"}]}]"#;
    let tree =
        Tree::with(&[(USER, &format!(r#"{{"hooks": {{"enabled": true, {stop}, "events": {{{stop}}}}}}}"#))]);
    assert_eq!(tree.run(&["fix", "--write"]).code, 0);
    assert_eq!(tree.read(USER).matches("echo a").count(), 1);
}

#[test]
fn an_empty_name_gets_the_folders() {
    const FILE: &str = "repo/.zcode/skills/ship/SKILL.md";
    let tree = Tree::with(&[(FILE, "---\r\nname:\r\ndescription: Ship.\r\n---\r\nSteps.\r\n")]);
    tree.run(&["fix", "--write"]);
    assert_eq!(tree.read(FILE), "---\r\nname: ship\r\ndescription: Ship.\r\n---\r\nSteps.\r\n");
}

#[test]
fn a_proxys_password_is_not_in_the_diff() {
    let config = r#"{"network": {"httpProxy": "bob:hunter2@proxy"}, "mcpServers": {"a": {"command": "sh"}}}"#;
    let text = Tree::with(&[(USER, config)]).text(&["fix"]);
    assert!(text.contains("***@proxy") && !text.contains("hunter2"), "{text}");
}
