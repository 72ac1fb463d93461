//! `zdiag migrate`: what the conformance cases cannot see, such as the files' bytes and modes.

use serde_json::{Value, json};

use crate::support::{Tree, items};

pub const USER: &str = "home/.zcode/cli/config.json";
const WORK: &str = "repo/.zcode/config.json";
pub const SECRET: &str = "fake-5c1e8a73d90b4f62";
const SERVER: &str = r#"{"mcpServers": {"docs": {"command": "cat"}}}"#;
pub const SKILL: &str = "---\nname: notes\ndescription: Keep notes\n---\nDo the work.\n";

pub fn hooks(event: &str, handler: Value) -> String {
    json!({"hooks": {event: [{"hooks": [handler]}]}}).to_string()
}

fn stop_hook() -> String {
    hooks("Stop", json!({"type": "command", "command": "echo done"}))
}

/// Writes the migration, and returns its part of the JSON.
pub fn migrate(tree: &Tree, from: &str, more: &[&str]) -> Value {
    tree.json(&[&["migrate", "--write", "--from", from], more].concat())["migrate"].take()
}

pub fn row<'p>(plan: &'p Value, name: &str) -> &'p Value {
    let found = items(plan, "items").iter().find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no row for {name} in {plan:#}"))
}

#[track_caller]
pub fn assert_row(plan: &Value, name: &str, outcome: &str, says: &str) {
    let row = row(plan, name);
    assert!(row["outcome"] == outcome && row.to_string().contains(says), "{row:#}");
}

pub fn parsed(tree: &Tree, name: &str) -> Value {
    serde_json::from_str(&tree.read(name)).unwrap()
}

#[cfg(unix)]
fn mode(tree: &Tree, name: &str) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&tree.path(name).metadata().unwrap().permissions()) & 0o777
}

#[cfg(target_os = "linux")]
#[test]
fn the_plan_reads_well_in_both_languages() {
    let settings = json!({
        "model": "opus",
        "permissions": {"deny": ["Read(./.env)", "Bash(rm -rf *)"]},
        "hooks": {
            "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "cat >/dev/null"}]}],
            "Notification": [{"hooks": [{"type": "command", "command": "echo ping"}]}],
        },
    });
    let state = json!({"mcpServers": {"search": {"command": "cat", "env": {"API_KEY": SECRET}}}});
    let tree = Tree::with(&[
        ("home/.claude.json", &state.to_string()),
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("repo/.claude/settings.json", &settings.to_string()),
        ("repo/.claude/commands/plan.md", "Plan $0.\n"),
        (
            "repo/.claude/agents/auditor.md",
            "---\nname: auditor\ndescription: Audits\ntools: Bash(git:*)\n---\nAudit.\n",
        ),
        ("repo/CLAUDE.md", "Use tabs.\n"),
    ]);
    insta::assert_snapshot!("preview", tree.text(&["migrate", "--from", "claude", "-v"]));
    insta::assert_snapshot!(
        "write_zh",
        tree.text(&["migrate", "--from", "claude", "--write", "--lang", "zh"])
    );
}

#[test]
fn imports_are_pasted_once_and_personal_text_is_kept_out() {
    let main = "# Shop\n\n@docs/style.md\n@~/mine.md\n@notes.md\nSee @docs/api.md, not `@docs/code.md` or @scope/pkg.\n";
    let tree = Tree::with(&[
        ("repo/CLAUDE.md", main),
        ("repo/.gitignore", "notes.md\n"),
        ("repo/notes.md", "Personal.\n"),
        ("home/mine.md", "Personal.\n"),
        ("repo/CLAUDE.local.md", "Personal.\n"),
        ("repo/docs/style.md", "Use tabs.\n@api.md\n@../CLAUDE.md\n"),
        ("repo/docs/api.md", "Validate.\n"),
        ("repo/docs/code.md", "Unused.\n"),
        ("repo/.claude/rules/db.md", "---\npaths: [\"db/**\"]\n---\nNo raw SQL.\n"),
    ]);
    assert_row(&migrate(&tree, "claude", &[]), "CLAUDE.md", "active", "notes.md");
    let want = "<!-- from CLAUDE.md -->\n# Shop\n\nUse tabs.\nValidate.\n\n\nSee docs/api.md, not `@docs/code.md` or @scope/pkg.\n\n\
        <!-- from .claude/rules/db.md -->\nRead `.claude/rules/db.md` before you work on `db/**`.\n";
    assert_eq!(tree.read("repo/AGENTS.md"), want);
}

#[test]
fn an_existing_agents_file_keeps_its_text() {
    let tree = Tree::with(&[("repo/AGENTS.md", "Ours.\r\n"), ("repo/CLAUDE.md", "@AGENTS.md\n")]);
    assert_row(&migrate(&tree, "claude", &[]), "CLAUDE.md", "present", "");
    tree.write("repo/CLAUDE.md", "Theirs.\n").write("repo/.claude/rules/a.md", "One.\nTwo.\n");
    assert_row(&migrate(&tree, "claude", &[]), "CLAUDE.md", "active", "");
    assert_eq!(
        tree.read("repo/AGENTS.md"),
        "Ours.\r\n\r\n<!-- from CLAUDE.md -->\r\nTheirs.\r\n\r\n<!-- from .claude/rules/a.md -->\r\nOne.\r\nTwo.\r\n"
    );
}

#[test]
fn a_subagent_keeps_its_limits_or_stays_behind() {
    let agent =
        |name: &str, more: &str| format!("---\nname: {name}\ndescription: Helps\n{more}\n---\nWork.\n");
    let tree = Tree::with(&[
        (
            "repo/.claude/agents/a.md",
            &agent("a", "tools: Read, LS, MultiEdit, Bash(git log:*)\nskills:\n  - notes"),
        ),
        ("repo/.claude/agents/b.md", &agent("b", "tools: LS, NotebookEdit")),
        (
            "repo/.claude/agents/c.md",
            &agent("c", "permissionMode: plan\nmcpServers:\n  - db:\n      command: cat"),
        ),
        ("repo/.claude/agents/d.md", &agent("d", "tools: []")),
        (
            "repo/.opencode/agent/e.md",
            &agent("e", "permission:\n  edit: deny\n  bash:\n    \"*\": deny\n    ls: allow"),
        ),
        ("repo/.opencode/agent/f.md", &agent("f", "tools:\n  \"*\": false\n  read: true")),
        ("repo/.opencode/agent/g.md", &agent("g", "tools:\n  db_*: false")),
        ("repo/.cursor/agents/h.md", &agent("h", "readonly: true")),
    ]);
    let [claude, opencode, _] =
        ["claude", "opencode", "cursor"].map(|from| migrate(&tree, from, &["--allow", "a"]));
    let written = |name: &str| tree.read(&format!("repo/.zcode/agents/{name}.md"));
    let with_skills = agent("a", "tools: Read, Edit, Bash, Skill")
        .replace("Work", "Before you start, load these skills: notes.\n\nWork");
    assert_eq!(written("a"), with_skills);
    assert_row(&claude, "a", "active", "does not enforce `Bash(git log:*)`");
    ["b", "d"].into_iter().for_each(|name| assert_row(&claude, name, "stays", "none of its tools"));
    assert_eq!(written("c"), agent("c", "disallowedTools: Write, Edit, Bash, js"));
    assert_eq!(written("e"), agent("e", "disallowedTools: Edit, Write, Bash, js"));
    assert_eq!(written("f"), agent("f", "tools: Read"));
    assert_row(&opencode, "g", "stays", "db_*");
    assert_eq!(written("h"), agent("h", "disallowedTools: Write, Edit, Bash, js"));
}

#[cfg(unix)]
#[test]
fn a_skill_takes_its_files_but_not_what_is_private() {
    let tree = Tree::with(&[
        ("repo/.claude/skills/notes/SKILL.md", SKILL),
        ("repo/.claude/skills/notes/scripts/run.sh", "#!/bin/sh\n"),
        ("repo/.claude/skills/notes/local.txt", "mine"),
        ("repo/.gitignore", "/.claude/skills/notes/local.txt\n"),
        ("home/diary", "mine"),
    ]);
    tree.write("repo/.claude/skills/notes/logo.png", b"\x89PNG\xff\0");
    tree.chmod("repo/.claude/skills/notes/scripts/run.sh", 0o755)
        .link("repo/.claude/skills/notes/diary", "{{root}}/home/diary");
    assert_row(&migrate(&tree, "claude", &[]), "notes", "active", "local.txt");
    let copy = |name: &str| tree.path(&format!("repo/.zcode/skills/notes/{name}"));
    assert_eq!(std::fs::read(copy("logo.png")).unwrap(), b"\x89PNG\xff\0");
    assert_eq!(mode(&tree, "repo/.zcode/skills/notes/scripts/run.sh") & 0o100, 0o100);
    assert_eq!(mode(&tree, "repo/.zcode/skills/notes/SKILL.md") & 0o111, 0);
    assert!(!copy("local.txt").exists() && !copy("diary").exists());
}

#[test]
fn a_long_description_moves_into_the_text() {
    let long = format!("---\ndescription: {}end\n---\nBody.\n", "规则 ".repeat(400));
    let tree = Tree::with(&[("home/.claude/skills/long/SKILL.md", &long)]);
    assert_row(&migrate(&tree, "claude", &[]), "long", "active", "description is too long");
    let copy = tree.read("home/.zcode/skills/long/SKILL.md");
    assert!(copy.matches("规则").count() == 400 && copy.ends_with("end\n\nBody.\n"), "{copy}");
}

#[cfg(unix)]
#[test]
fn secrets_reach_only_a_file_that_its_owner_alone_can_read() {
    let server = json!({"command": "cat", "args": ["./notes.txt"], "env": {"DB_PASSWORD": SECRET}});
    let state = json!({"oauthAccount": {"emailAddress": "me@example.com"}, "projects": {"{{root}}/repo": {"mcpServers": {"db": server}}}});
    let tree = Tree::with(&[("home/.claude.json", &state.to_string()), ("repo/notes.txt", "")]);
    assert_row(&migrate(&tree, "claude", &[]), "db", "stays", "--private-to-user");
    let shown = tree.text(&["migrate", "--from", "claude", "--private-to-user", "-v"]);
    let plan = migrate(&tree, "claude", &["--private-to-user"]);
    assert_row(&plan, "db", "active", "every project");
    assert!(![SECRET, "me@example.com"].iter().any(|it| format!("{shown}{plan}").contains(it)));
    let db = &parsed(&tree, USER)["mcp"]["servers"]["db"];
    assert_eq!((&db["env"]["DB_PASSWORD"], &db["cwd"]), (&json!(SECRET), &json!(tree.path("repo"))));
    assert_eq!(mode(&tree, USER), 0o600);
    assert!(!tree.path("repo/.zcode").exists());
    assert_row(&migrate(&tree, "claude", &[]), "db", "present", "");

    tree.write(USER, "{}").chmod(USER, 0o644).chmod("home/.claude.json", 0o600);
    assert!(migrate(&tree, "claude", &["--private-to-user"])["remarks"].to_string().contains("you alone"));
    assert_eq!(mode(&tree, USER), 0o600);
}

#[test]
fn what_git_ignores_goes_only_where_git_ignores() {
    let tree = Tree::with(&[
        ("repo/.gitignore", ".claude/\n.mcp.json\n"),
        ("repo/.mcp.json", SERVER),
        ("repo/.claude/skills/notes/SKILL.md", SKILL),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    ["docs", "notes"].into_iter().for_each(|name| assert_row(&plan, name, "stays", "git would commit"));
    assert!(!tree.path("repo/.zcode").exists());
    tree.write("repo/.gitignore", ".claude/\n.mcp.json\n.zcode/\n");
    let plan = migrate(&tree, "claude", &[]);
    assert_row(&plan, "docs", "awaits-approval", "");
    assert_row(&plan, "notes", "active", "");
}

#[test]
fn a_secret_stays_out_of_a_repository_of_dotfiles() {
    let state = json!({"mcpServers": {"db": {"command": "cat", "env": {"TOKEN": SECRET}}}});
    let tree = Tree::with(&[("home/.claude.json", &state.to_string()), ("home/.zcode/.git/HEAD", "")]);
    assert_row(&migrate(&tree, "claude", &[]), "db", "stays", "git would commit");
}

#[test]
fn a_file_that_does_not_parse_is_named_and_the_rest_goes_on() {
    let broken = "{\n  \"mcp\": {},\n}\n";
    let tree = Tree::with(&[
        ("home/.claude.json", "{\n\n  \"mcpServers\": oops"),
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("repo/.mcp.json", SERVER),
        (WORK, broken),
    ]);
    let run = tree.run(&["migrate", "--from", "claude", "--write", "--json"]);
    let plan = &run.json()["migrate"];
    assert_eq!(run.code, 1);
    assert_row(plan, ".claude.json", "stays", ".claude.json:3");
    assert_row(plan, "docs", "stays", "config.json:2");
    assert_row(plan, "notes", "active", "");
    assert_eq!(tree.read(WORK), broken);
    tree.write("home/.codex/config.toml", "model = \"a\"\n[mcp_servers\n");
    assert_row(&migrate(&tree, "codex", &[]), "config.toml", "stays", "config.toml:2");
}

#[test]
fn a_huge_state_file_gives_up_only_its_servers() {
    let history = vec![r#"{"display": "half a pair \ud83d"}"#; 700_000].join(",");
    let state = format!(r#"{{"projects": {{"/x": {{"history": [{history}]}}}}, {}"#, &SERVER[1..]);
    assert!(state.len() > 20 << 20);
    let tree = Tree::new();
    tree.write("home/.claude.json", state);
    assert_eq!(items(&migrate(&tree, "claude", &[]), "items").len(), 1);
    assert_eq!(
        parsed(&tree, USER),
        json!({"mcp": {"servers": {"docs": {"type": "stdio", "command": "cat"}}}})
    );
}

#[test]
fn a_config_keeps_its_own_bytes_and_layout() {
    let tree = Tree::with(&[
        ("repo/.mcp.json", SERVER),
        ("repo/zcode.json", "{\r\n\t\"mcp\": {\"servers\": {\r\n\t}},\r\n\t\"n\": 1.0\r\n}"),
    ]);
    migrate(&tree, "claude", &[]);
    let docs = "\r\n\t\t\"docs\": {\r\n\t\t\t\"type\": \"stdio\",\r\n\t\t\t\"command\": \"cat\"\r\n\t\t}";
    assert_eq!(
        tree.read("repo/zcode.json"),
        format!("{{\r\n\t\"mcp\": {{\"servers\": {{{docs}\r\n\t}}}},\r\n\t\"n\": 1.0\r\n}}")
    );
    assert!(!tree.path(WORK).exists());
}

#[test]
fn nothing_that_sleeps_is_woken_and_nothing_that_works_is_hidden() {
    let asleep =
        json!({"hooks": {"events": {"Stop": [{"hooks": [{"type": "command", "command": "echo old"}]}]}}});
    let ours = r#"{"mcp": {"servers": {"docs": {"command": "sh"}}}}"#;
    let tree = Tree::with(&[
        (USER, &asleep.to_string()),
        (WORK, ours),
        ("repo/.zcode/skills/notes/SKILL.md", &SKILL.replace("Keep", "Our")),
        ("home/.claude/settings.json", &stop_hook()),
        ("home/.claude.json", SERVER),
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("home/.claude/commands/triage.md", "Sort.\n"),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    assert_row(&plan, "Stop", "stays", "switch on");
    ["docs", "notes"].into_iter().for_each(|name| assert_row(&plan, name, "stays", "would override"));
    assert_row(&plan, "triage", "active", "");
    assert_eq!(parsed(&tree, USER), asleep);
    tree.write(WORK, ours.replace(r#""sh""#, r#""sh", "enabled": false"#));
    assert_row(&migrate(&tree, "claude", &[]), "docs", "stays", "would override");
    tree.write(USER, r#"{"hooks": {"enabled": false}}"#);
    assert_row(&migrate(&tree, "claude", &[]), "Stop", "stays", "enabled");
}

#[test]
fn what_was_off_stays_off() {
    let mut settings: Value = serde_json::from_str(&stop_hook()).unwrap();
    settings["disableAllHooks"] = true.into();
    settings["skillOverrides"] = json!({"notes": "off"});
    settings["permissions"] = json!({"deny": ["Agent(helper)", "mcp__wiki__delete"]});
    let tree = Tree::with(&[
        ("repo/.claude/settings.json", &settings.to_string()),
        ("repo/.claude/settings.local.json", r#"{"disabledMcpjsonServers": ["docs"]}"#),
        ("repo/.mcp.json", r#"{"mcpServers": {"docs": {"command": "cat"}, "wiki": {"command": "cat"}}}"#),
        ("repo/.claude/skills/notes/SKILL.md", SKILL),
        ("repo/.claude/agents/helper.md", "---\nname: helper\ndescription: Helps\n---\nWork.\n"),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    ["Stop", "notes", "helper"]
        .into_iter()
        .for_each(|name| assert_row(&plan, name, "stays", "switches it off"));
    assert_row(&plan, "docs", "off", "disabledMcpjsonServers");
    assert_row(&plan, "wiki", "stays", "mcp__wiki__delete");
    assert_eq!(parsed(&tree, WORK)["mcp"]["servers"]["docs"]["enabled"], false);
}

#[test]
fn what_would_not_work_stays_behind_with_the_engines_reason() {
    let tree = Tree::with(&[
        (
            "repo/.mcp.json",
            r#"{"mcpServers": {"gone": {"command": "no-such-program"}, "docs": {"type": "http", "url": "https://example.com"}}}"#,
        ),
        (
            "repo/.claude/settings.json",
            r#"{"hooks": {"PreToolUse": [{"matcher": "NotebookEdit", "hooks": [{"type": "command", "command": "echo"}]}]}}"#,
        ),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    assert_row(&plan, "gone", "stays", "no-such-program");
    assert_row(&plan, "PreToolUse", "stays", "would not work");
    assert_row(&plan, "docs", "awaits-approval", "");
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_back_to_the_source_or_out_of_the_repository() {
    let tree = Tree::with(&[
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("home/.claude/skills/build/SKILL.md", &SKILL.replace("notes", "build")),
        ("repo/CLAUDE.md", "Use tabs.\n"),
        ("repo/.claude/rules/a.md", "One.\n"),
        ("repo/.claude/commands/triage.md", "Sort.\n"),
    ]);
    tree.link("home/.zcode/skills", "../.claude/skills").link("repo/AGENTS.md", "CLAUDE.md");
    tree.folder("elsewhere").link("repo/.zcode", "../elsewhere");
    let plan = migrate(&tree, "claude", &[]);
    ["notes", "CLAUDE.md"].into_iter().for_each(|name| assert_row(&plan, name, "present", ""));
    ["build", "a.md"].into_iter().for_each(|name| assert_row(&plan, name, "stays", "own files"));
    assert_row(&plan, "triage", "stays", "outside the repository");
    assert_eq!(plan["written"], false);
}

#[cfg(target_os = "linux")]
#[test]
fn a_process_hook_becomes_a_quoted_command_in_riot() {
    let handler = json!({"type": "command", "command": "echo", "args": ["${CLAUDE_PROJECT_DIR}/a b", "it's"], "timeout": 900});
    let tree = Tree::with(&[
        ("repo/.claude/settings.json", &hooks("Stop", handler)),
        ("repo/.riot/hooks.json", r#"{"hooks": {}}"#),
    ]);
    assert_row(&migrate(&tree, "claude", &["--to", "riot"]), "Stop", "awaits-approval", "");
    let written = json!({"type": "command", "command": r"echo './a b' 'it'\''s'", "timeout": 600});
    assert_eq!(parsed(&tree, "repo/.riot/hooks.json")["hooks"]["Stop"][0]["hooks"][0], written);
}

const RIOT_CONFIG: &str = "home/.config/riot/config.json";

fn riot_config(servers: Value) -> String {
    json!({"providers": [], "activeProvider": "", "activeModel": "", "mcpServers": servers}).to_string()
}

#[cfg(target_os = "linux")]
#[test]
fn a_variable_in_env_becomes_a_reference_to_riots_settings() {
    let with_env = |env: Value| json!({"command": "cat", "env": env});
    let servers = json!({"mcpServers": {
        "own": with_env(json!({"TOKEN": "${TOKEN}", "PATH": "${PATH}"})),
        "inside": with_env(json!({"AUTH": "Bearer ${KEY}"})),
        "fallback": with_env(json!({"MODE": "${MODE:-dev}"})),
        "argument": {"command": "cat", "args": ["${TOKEN}"]},
        "missing": {"command": "no-such-program", "env": {"TOKEN": "${TOKEN}"}},
    }});
    let tree = Tree::with(&[
        ("home/.claude.json", &servers.to_string()),
        (RIOT_CONFIG, &riot_config(json!([]))),
        ("home/.config/riot/auth.json", &json!({"env:KEY": SECRET}).to_string()),
    ]);
    let old = migrate(&tree, "claude", &["--to", "riot", "--riot-version", "0.1.7"]);
    ["own", "inside"].into_iter().for_each(|name| assert_row(&old, name, "stays", "0.1.17"));

    let plan = migrate(&tree, "claude", &["--to", "riot"]);
    assert_row(&plan, "own", "awaits-variable", "Add `TOKEN` under Settings");
    assert_row(&plan, "inside", "active", "");
    ["fallback", "argument"].into_iter().for_each(|name| assert_row(&plan, name, "stays", "${env:NAME}"));
    assert_row(&plan, "missing", "stays", "no-such-program");
    let written = parsed(&tree, RIOT_CONFIG);
    assert_eq!(written["mcpServers"][0]["env"], json!({"TOKEN": "${env:TOKEN}"}));
    assert_eq!(written["mcpServers"][1]["env"], json!({"AUTH": "Bearer ${env:KEY}"}));
    assert_eq!(migrate(&tree, "claude", &["--to", "riot"])["written"], false);

    let onward = migrate(&tree, "riot", &[]);
    assert_row(&onward, "own", "active", "Set TOKEN");
    assert_row(&onward, "inside", "stays", "KEY");
    assert!(!tree.read(USER).contains("${") && !tree.read(USER).contains(SECRET));
}

#[cfg(target_os = "linux")]
#[test]
fn a_guard_reads_the_file_under_the_targets_key_and_still_blocks() {
    let group = |matcher: &str, command: &str| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    let guard = r#"file_path=$(grep -o '"file_path":"[^"]*"'); case "${file_path}" in *.env*) exit 2;; esac"#;
    let settings = json!({"hooks": {
        "PreToolUse": [group("Edit|Write", guard)],
        "PostToolUse": [group("", "echo .tool_input.file_path >&2")],
    }});
    let tree = Tree::with(&[("home/.claude/settings.json", &settings.to_string())]);
    let plan = migrate(&tree, "claude", &["--to", "riot"]);
    assert_row(&plan, "PreToolUse", "active", "It now reads `path`");
    // It would get the folders that Grep and Glob search, too.
    assert_row(&plan, "PostToolUse", "active", "The hook reads `file_path`");
    let run = ["hooks", "--host", "riot", "--event", "PreToolUse", "--tool", "Write", "--run"];
    let run = tree.run(&[&run[..], &["--input", r#"{"path": ".env"}"#]].concat());
    assert!(run.stdout.contains("would block"), "{}", run.stdout);
    assert_eq!(migrate(&tree, "claude", &["--to", "riot"])["written"], false);

    let in_riot = json!({"PreToolUse": [group("Write", "echo .tool_input.path >&2")]});
    let tree = Tree::with(&[("home/.config/riot/hooks.json", &in_riot.to_string())]);
    assert_row(&migrate(&tree, "riot", &[]), "PreToolUse", "active", "It now reads `file_path`");
    assert!(tree.read(USER).contains(".tool_input.file_path"));
}

#[test]
fn scope_and_only_narrow_what_is_carried() {
    let tree = Tree::with(&[
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("repo/.claude/commands/triage.md", "Sort.\n"),
        ("repo/.mcp.json", SERVER),
    ]);
    let names = |more: &[&str]| {
        let report = tree.json(&[&["migrate", "--from", "claude"], more].concat());
        items(&report["migrate"], "items")
            .iter()
            .map(|item| item["name"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(names(&["--scope", "user"]), "notes");
    assert_eq!(names(&["--scope", "workspace"]), "triage docs");
    assert_eq!(names(&["--only", "skills,mcp"]), "notes docs");
    assert_row(&migrate(&tree, "claude", &["--scope", "workspace"]), "docs", "awaits-approval", "");
    assert_eq!(tree.run(&["migrate", "--from", "zcode"]).code, 2);
}

#[test]
fn doctor_and_why_point_here_once_and_then_fall_silent() {
    let tree = Tree::with(&[
        ("home/.claude.json", SERVER),
        ("home/.claude/CLAUDE.md", "Be brief.\n@style.md\nBe kind.\n"),
        ("home/.claude/style.md", "Use tabs.\n"),
        ("repo/.claude/skills/notes/SKILL.md", SKILL),
        (
            "repo/.claude/skills/wipe/SKILL.md",
            "---\ndescription: Wipe\ndisable-model-invocation: true\n---\nWipe.\n",
        ),
        ("repo/.claude/commands/plan.md", "Plan $0 by $ARGUMENTS[1].\n"),
        ("repo/.claude/commands/release.v2.md", "Release.\n"),
        ("repo/.claude/settings.json", &stop_hook()),
    ]);
    let pointers = |command: &[&str]| {
        tree.run_at_width(command, Some(140)).stdout.matches("zdiag migrate --from claude").count()
    };
    let asks = [&["doctor", "-v"][..], &["why", "notes"], &["why", "docs"], &["why", "nothing"]];
    assert_eq!(asks.map(pointers), [1, 1, 1, 0]);
    let lead = json!({"from": "claude", "to": "zcode", "count": 7, "command": "zdiag migrate --from claude"});
    assert_eq!(tree.json(&["doctor"])["migratable"], json!([lead]));
    migrate(&tree, "claude", &[]);
    assert_eq!(asks.map(pointers), [0; 4]);
    let about_originals = || {
        let report = tree.json(&["doctor"]);
        let rules = items(&report, "findings").iter().map(|it| it["rule"].as_str().unwrap().to_owned());
        rules.filter(|rule| rule.starts_with("other-agents")).collect::<Vec<_>>()
    };
    assert_eq!(about_originals(), [""; 0]);
    tree.write("repo/.claude/commands/plan.md", "Plan $0 with care.\n");
    assert_eq!(about_originals(), ["other-agents-copy"]);
}

#[test]
fn a_shared_folder_is_no_sign_of_another_agent() {
    let tree =
        Tree::with(&[("repo/.agents/skills/notes/SKILL.md", SKILL), ("repo/AGENTS.md", "Be brief.\n")]);
    assert!(!tree.text(&["doctor", "--host", "riot"]).contains("migrate"));
}

#[test]
fn a_repository_can_hush_the_pointer() {
    let tree = Tree::with(&[
        ("repo/.mcp.json", SERVER),
        ("repo/zdiag.toml", "[rules]\nother-agents-file = \"off\"\n"),
    ]);
    assert!(!tree.text(&["doctor"]).contains("migrate"));
}

#[test]
fn a_plugins_parts_are_converted_and_what_it_loses_is_named() {
    let installed =
        json!({"plugins": {"kit@acme": [{"scope": "user", "installPath": "{{root}}/home/cache"}]}});
    let echo = json!({"type": "command", "command": "echo"});
    let narrowed = json!({"type": "command", "command": "exit 2", "if": "Bash(git push *)"});
    let hooks =
        json!({"hooks": {"SessionEnd": [{"hooks": [echo]}], "PreToolUse": [{"hooks": [narrowed, echo]}]}});
    let tree = Tree::with(&[
        ("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@acme": true}}"#),
        ("home/.claude/plugins/installed_plugins.json", &installed.to_string()),
        ("home/cache/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("home/cache/hooks/hooks.json", &hooks.to_string()),
        ("home/cache/skills/tidy/SKILL.md", "---\ndescription: Tidy\n---\nTidy.\n"),
        ("home/cache/commands/move.md", "Move $0.\n"),
        (
            "home/cache/agents/scout.md",
            "---\nname: scout\ndescription: >\n  Looks\n  round\ntools: Bash(ls:*)\n---\nLook.\n",
        ),
    ]);
    assert_row(&migrate(&tree, "claude", &[]), "kit", "stays", "guards it may not work");
    let plan = migrate(&tree, "claude", &["--allow", "kit"]);
    for says in ["Left out: SessionEnd", "scout: Bash(ls:*)"] {
        assert_row(&plan, "kit", "active", says);
    }
    let copy = |name: &str| format!("home/.zcode/plugins/kit/{name}");
    assert!(parsed(&tree, &copy("hooks/hooks.json"))["hooks"].get("SessionEnd").is_none());
    assert_eq!(tree.read(&copy("commands/move.md")), "Move $1.\n");
    let report = tree.json(&["doctor"]);
    let details = |name: &str| {
        &items(&report, "entries").iter().find(|it| it["name"] == name && it["status"] == "active").unwrap()["details"]
    };
    assert_eq!([&details("tidy")["description"], &details("scout")["description"]], ["Tidy", "Looks round"]);
    assert_row(&migrate(&tree, "claude", &[]), "kit", "present", "");
}

#[cfg(target_os = "linux")]
#[test]
fn what_lies_where_the_source_or_the_target_does_not_look_is_named() {
    let tree = Tree::with(&[
        ("CLAUDE.md", "Above.\n"),
        ("repo/.claude/skills/loose.md", SKILL),
        ("repo/.claude/skills/lower/skill.md", SKILL),
        ("repo/web/.claude/commands/go.md", "Go.\n"),
        ("repo/.cursor/rules/plain.md", "Ignored by Cursor.\n"),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    for (name, says) in
        [("CLAUDE.md", "above"), ("loose", "either"), ("lower", "either"), (".claude", "-C web")]
    {
        assert_row(&plan, name, "stays", says);
    }
    assert_row(&migrate(&tree, "cursor", &[]), "plain.md", "stays", "either");
}

#[test]
fn opencodes_globs_and_switches_are_followed() {
    let config = r#"{
        // Comments are allowed here.
        "instructions": ["docs/*.md", "https://example.com/style.md"],
        "mcp": {"wiki": {"type": "local", "command": ["cat"]}},
        "tools": {"wiki": false},
        "agent": {"scout": {"permission": {"bash": "deny"}}},
    }"#;
    let tree = Tree::with(&[
        ("repo/opencode.jsonc", config),
        ("repo/docs/a.md", "One.\n"),
        ("repo/docs/old/b.md", "Two.\n"),
    ]);
    tree.write("repo/.opencode/agents/scout.md", "Look round.\n");
    let plan = migrate(&tree, "opencode", &[]);
    assert!(tree.read("repo/.zcode/agents/scout.md").contains("disallowedTools: Bash"));
    assert_eq!(tree.read("repo/AGENTS.md"), "<!-- from docs/a.md -->\nOne.\n");
    assert_row(&plan, "https://example.com/style.md", "stays", "not match any file");
    assert_row(&plan, "wiki", "off", "");
}

#[test]
fn from_a_subfolder_the_advice_leads_to_the_root() {
    let mut tree =
        Tree::with(&[("repo/.claude/agents/scout.md", "---\nname: scout\ndescription: Looks\n---\nLook.\n")]);
    tree.folder("repo/web");
    tree.cwd = "repo/web".into();
    let advice = row(&migrate(&tree, "claude", &[]), "scout")["next_step"].to_string();
    let folder = advice.split(['`', ' ']).skip_while(|word| *word != "-C").nth(1).unwrap();
    assert_row(&migrate(&tree, "claude", &["-C", folder]), "scout", "active", "");
}

#[test]
fn many_plain_copies_are_listed_in_the_diff_and_folded_in_the_undo() {
    let tree = Tree::with(&[("home/.claude/skills/notes/SKILL.md", SKILL)]);
    (0..99).for_each(|index| _ = tree.write(&format!("home/.claude/skills/notes/{index}.txt"), "a"));
    assert!(tree.text(&["migrate", "--from", "claude", "-v", "--write"]).contains("98.txt"));
    assert!(tree.text(&["fix", "--undo"]).contains("and 60 more"));
    assert!(!tree.path("home/.zcode").exists());
}

#[test]
fn a_hook_that_was_imported_earlier_is_not_doubled() {
    let handler = json!({"type": "command", "command": "echo done", "shell": "bash"});
    let config = json!({"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [handler]}]}}});
    let tree = Tree::with(&[(USER, &config.to_string()), ("home/.claude/settings.json", &stop_hook())]);
    assert_row(&migrate(&tree, "claude", &[]), "Stop", "present", "");
}

#[test]
fn what_a_repository_of_dotfiles_ignores_stays_out_of_it() {
    let tree = Tree::with(&[
        ("home/.git/HEAD", ""),
        ("home/.gitignore", ".claude/**/private.md\n.claude/commands/\n"),
        ("home/.claude/CLAUDE.md", "Use tabs.\n@private.md\n"),
        ("home/.claude/private.md", "Call me Al.\n"),
        ("home/.claude/commands/diary.md", "Write it down.\n"),
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("home/.claude/skills/notes/private.md", "Mine.\n"),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    ["CLAUDE.md", "diary"].into_iter().for_each(|name| assert_row(&plan, name, "stays", "git would commit"));
    assert_row(&plan, "notes", "active", "Left out");
    assert!(!tree.path("home/.zcode/skills/notes/private.md").exists());
    assert_row(&migrate(&tree, "claude", &[]), "notes", "present", "");
    #[cfg(target_os = "linux")]
    assert_eq!(tree.read("home/.local/state/zdiag/.gitignore"), "*\n");
}

#[cfg(unix)]
#[test]
fn text_pasted_from_an_owners_file_is_the_owners_alone() {
    let config = r#"{"command": {"enter": {"template": "{file:./login.txt}"}}}"#;
    let tree = Tree::with(&[
        ("home/.claude/CLAUDE.md", "@login.md\n"),
        ("home/.claude/login.md", "Sign in as Al.\n"),
        ("home/.config/opencode/opencode.json", config),
        ("home/.config/opencode/login.txt", "Sign in as Al.\n"),
    ]);
    tree.chmod("home/.claude/login.md", 0o600).chmod("home/.config/opencode/login.txt", 0o600);
    for (from, copy) in [("claude", "home/.zcode/AGENTS.md"), ("opencode", "home/.zcode/commands/enter.md")] {
        migrate(&tree, from, &[]);
        assert_eq!(mode(&tree, copy), 0o600, "{copy}");
    }
}

#[test]
fn a_plugins_part_that_was_off_or_limited_is_left_out() {
    let installed = json!({"plugins": {"kit@acme": [{"installPath": "{{root}}/home/cache"}]}});
    let deny = |rule: &str| json!({"permissions": {"deny": [rule]}});
    for (settings, left_out, says) in [
        (json!({"disableAllHooks": true}), "hooks/hooks.json", "disableAllHooks"),
        (json!({"disabledMcpServers": ["plugin:kit:docs"]}), ".mcp.json", "disabledMcpServers"),
        (deny("mcp__plugin_kit_docs"), ".mcp.json", "permissions.deny"),
        (deny("mcp__plugin_kit_docs__drop"), ".mcp.json", "--allow kit:docs"),
        (
            serde_json::from_str(
                &hooks("PreToolUse", json!({"type": "http"}))
                    .replace("[{\"hooks", "[{\"matcher\": \"mcp__plugin_kit_docs__.*\", \"hooks"),
            )
            .unwrap(),
            ".mcp.json",
            "guards it",
        ),
        (deny("Agent(kit:scout)"), "agents/scout.md", "permissions.deny"),
        (json!({"disabledMcpServers": ["plugin:other:docs"]}), "", ""),
    ] {
        let tree = Tree::with(&[
            ("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@acme": true}}"#),
            ("home/.claude/plugins/installed_plugins.json", &installed.to_string()),
            ("home/cache/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
            ("home/cache/hooks/hooks.json", &stop_hook()),
            ("home/cache/.mcp.json", SERVER),
            ("home/cache/agents/scout.md", "---\nname: scout\ndescription: Looks\n---\nLook.\n"),
            ("repo/.claude/settings.json", &settings.to_string()),
        ]);
        assert_row(&migrate(&tree, "claude", &[]), "kit", "active", says);
        for part in ["hooks/hooks.json", ".mcp.json", "agents/scout.md"] {
            assert_eq!(
                tree.path("home/.zcode/plugins/kit").join(part).exists(),
                part != left_out,
                "{settings}"
            );
        }
    }
}

#[test]
fn what_is_on_only_here_or_only_for_you_is_not_switched_on_for_all() {
    let mut off: Value = serde_json::from_str(&stop_hook()).unwrap();
    off["disableAllHooks"] = true.into();
    off["skillOverrides"] = json!({"notes": "off"});
    let on = r#"{"disableAllHooks": false, "skillOverrides": {"notes": "on"}}"#;
    for (folder, narrower) in [("home", "settings.json"), ("repo", "settings.local.json")] {
        let tree = Tree::with(&[
            (&format!("{folder}/.claude/settings.json"), &off.to_string()),
            (&format!("{folder}/.claude/skills/notes/SKILL.md"), SKILL),
            (&format!("repo/.claude/{narrower}"), on),
        ]);
        let plan = migrate(&tree, "claude", &[]);
        assert_row(&plan, "Stop", "stays", "disableAllHooks");
        assert_row(&plan, "notes", "stays", "skillOverrides");
    }
}

#[test]
fn a_codex_project_switches_off_or_narrows_the_users_server() {
    for (line, outcome, says) in
        [("enabled = false", "off", "docs.enabled"), ("disabled_tools = ['drop']", "stays", "disabled_tools")]
    {
        let tree = Tree::with(&[
            ("home/.codex/config.toml", "[mcp_servers.docs]\ncommand = 'cat'\n"),
            ("repo/.codex/config.toml", &format!("[mcp_servers.docs]\n{line}\n")),
        ]);
        let plan = migrate(&tree, "codex", &[]);
        assert_row(&plan, "docs", outcome, says);
        assert!(plan["items"][1].to_string().contains("It adjusts"), "{plan:#}");
    }
}

#[test]
fn only_the_same_thing_is_already_there() {
    let tree = Tree::with(&[
        ("repo/AGENTS.md", "Do not Use pnpm.\r\nUse tabs. \r\n"),
        ("repo/.claude/rules/pnpm.md", "Use pnpm.\n"),
        ("repo/.claude/rules/tabs.md", "Use tabs.\n"),
        ("home/.claude.json", SERVER),
        (USER, r#"{"mcp": {"servers": {"docs": {"command": "cat", "cwd": "{{root}}/home"}}}}"#),
        ("home/.claude/skills/notes/SKILL.md", SKILL),
        ("home/.claude/skills/notes/run.sh", "echo\n"),
        ("home/.zcode/skills/notes/SKILL.md", SKILL),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    assert_row(&plan, "pnpm.md", "active", "");
    assert_row(&plan, "tabs.md", "present", "");
    ["docs", "notes"].into_iter().for_each(|name| assert_row(&plan, name, "stays", "another version"));
}

#[test]
fn a_rule_that_would_be_cut_off_stays_behind() {
    let tree = Tree::with(&[
        ("repo/AGENTS.md", &"Use tabs.\n".repeat(10_200)),
        ("repo/.claude/rules/a.md", "Fits.\n"),
        ("repo/.claude/rules/b.md", &"Too long.\n".repeat(100)),
        ("repo/.claude/rules/c.md", "Fits too.\n"),
    ]);
    let plan = migrate(&tree, "claude", &[]);
    ["a.md", "c.md"].into_iter().for_each(|name| assert_row(&plan, name, "active", ""));
    assert_row(&plan, "b.md", "stays", "no room");
    tree.write("repo/AGENTS.md", "Use tabs.\n".repeat(11_000));
    assert_row(&migrate(&tree, "claude", &[]), "a.md", "stays", "102");
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_into_the_dotfiles_counts_as_in_them() {
    let tree = Tree::with(&[
        ("home/dotfiles/.git/HEAD", ""),
        ("home/dotfiles/.gitignore", "claude/\n"),
        ("home/dotfiles/claude/commands/diary.md", "Write it down.\n"),
    ]);
    tree.folder("home/dotfiles/commands").link("home/.claude", "dotfiles/claude");
    tree.link("home/.zcode/commands", "../dotfiles/commands");
    assert_row(&migrate(&tree, "claude", &[]), "diary", "stays", "git would commit");
}
