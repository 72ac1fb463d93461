//! `--os`: Windows' traps, and the reverse, checked from any system.

use serde_json::{Value, json};

use crate::support::{Tree, problems};

fn rules_for(config: &Value, os: &str) -> Vec<String> {
    let tree = Tree::with(&[
        ("repo/.zcode/config.json", &config.to_string()),
        ("repo/tools/check.js", ""),
        ("repo/tools/check.sh", ""),
    ]);
    #[cfg(unix)]
    tree.chmod("repo/tools/check.sh", 0o755);
    problems(&tree.json(&["--scope", "workspace", "--os", os])).into_iter().map(String::from).collect()
}

fn hook(mut handler: Value) -> Value {
    handler["type"] = "command".into();
    json!({"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [handler]}]}}})
}

fn command(line: &str) -> Value {
    hook(json!({"command": line}))
}

fn server(declaration: Value) -> Value {
    json!({"mcp": {"servers": {"db": declaration}}})
}

#[test]
fn posix_habits_fail_on_windows_only() {
    for (config, rule) in [
        (command("node \"$ZCODE_PROJECT_DIR/tools/check.js\""), "windows-posix-syntax"),
        (command("node tools/check.js ${LEVEL:-1}"), "windows-posix-syntax"),
        (command("DEBUG=1 node tools/check.js"), "windows-posix-syntax"),
        (command("node tools/check.js 2>/dev/null"), "windows-posix-syntax"),
        (command("./tools/check.sh"), "windows-shell-script"),
        (command("python3 -m check"), "windows-python3"),
        (hook(json!({"command": "echo $HOME", "shell": "bash"})), "windows-bash-is-wsl"),
        (server(json!({"command": "python3", "args": ["-m", "db"]})), "windows-python3"),
        (server(json!({"command": "./tools/check.sh"})), "windows-shell-script"),
    ] {
        assert_eq!(rules_for(&config, "windows"), [rule], "{config}");
        assert!(rules_for(&config, "macos").is_empty(), "{config}");
    }
}

#[test]
fn windows_habits_fail_elsewhere_only() {
    for config in [
        command("cmd /c echo done"),
        command("tool.exe --check"),
        command(r"node D:\tools\check.js"),
        command(r"node %APPDATA%\check.js"),
        server(json!({"command": "cmd", "args": ["/c", "npx", "db"]})),
        server(json!({"command": "node", "args": ["D:/db/index.js"]})),
    ] {
        assert_eq!(rules_for(&config, "linux"), ["windows-only-command"], "{config}");
        assert!(rules_for(&config, "windows").is_empty(), "{config}");
    }
}

#[test]
fn portable_commands_pass_everywhere() {
    for config in [
        command("node \"${ZCODE_PROJECT_DIR}/tools/check.js\""),
        command("pwsh -Command \"Write-Output $env:X\""),
        command("bash -c \"echo $HOME\""),
        command("date +%Y%m%d"),
        server(json!({"command": "npx", "args": ["-y", "db"]})),
    ] {
        assert!(rules_for(&config, "linux,macos,windows").is_empty(), "{config}");
    }
}

#[test]
fn a_name_in_another_letter_case_fails_only_where_case_counts() {
    let tree =
        Tree::with(&[("repo/.zcode/skills/a/skill.md", "---\nname: a\ndescription: Use always.\n---\n")]);
    assert_eq!(tree.json(&["--os", "windows"])["entries"][0]["status"], "active");
    let rule = if cfg!(target_os = "linux") { "skill-misplaced" } else { "name-case-differs" };
    assert_eq!(problems(&tree.json(&["--os", "windows", "--os", "linux"])), [rule]);
}

#[test]
fn files_as_windows_saves_them_name_their_cause() {
    let tree = Tree::with(&[(
        "repo/zcode.json",
        r#"{"mcp": {"servers": {"db": {"command": "C:\Users\hidden\db"}}}}"#,
    )]);
    tree.write(
        "home/.zcode/cli/config.json",
        "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let report = tree.json(&["--os", "windows"]);
    assert_eq!(problems(&report)[..2], ["file-utf16", "json-backslash"]);
    let text = tree.text(&["--os", "windows"]);
    assert!(
        text.contains(r"\U") && !text.contains("hidden") && !report.to_string().contains(r"\\\\?\\"),
        "{text}"
    );
}
