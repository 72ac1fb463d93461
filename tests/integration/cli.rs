//! The command line's contract: exit statuses, hosts, languages, and what the model gets.

use crate::support::{Tree, items, problems};

const SKILL: &str = "---\nname: deploy\ndescription: Use when shipping.\n---\nSteps.\n";
const RIOT_SKILL: &str = "repo/.riot/skills/deploy/SKILL.md";
const ZCODE_SKILL: &str = "repo/.zcode/skills/deploy/SKILL.md";

#[test]
fn the_exit_status_follows_the_commands_own_findings() {
    let tree = Tree::demo();
    let code = |arguments: &[&str]| tree.run(arguments).code;
    assert_eq!([code(&[]), code(&["commands"]), code(&["agents"])], [1, 0, 0]);
    assert_eq!([code(&["commands", "--fail-on", "warning"]), code(&["--fail-on", "never"])], [1, 0]);
    assert_eq!([code(&["--no-such-flag"]), code(&["-C", "nowhere"]), code(&["explain", "nothing"])], [2; 3]);
}

#[test]
fn a_subcommand_has_the_findings_of_the_file_that_took_its_entries_down() {
    let report = Tree::demo().json(&["mcp", "docs"]);
    assert_eq!(problems(&report), ["config-unknown-hook-event"]);
    assert_eq!(items(&report, "entries").len(), 1);
}

#[test]
fn a_void_file_shows_up_wherever_a_setting_of_its_is_missed() {
    let hooks = r#"{"hooks": {"events": {"Stop": [{"hooks": [{"type": "command", "command": "exit 0"}]}]}}}"#;
    let tree = Tree::with(&[
        ("home/mine/deploy/SKILL.md", SKILL),
        ("repo/.zcode/commands/go.md", "Go.\n"),
        ("repo/.zcode/config.json", hooks),
    ]);
    let switch =
        serde_json::json!({tree.path("repo/.zcode/commands/go.md").to_string_lossy(): {"enable": false}});
    for (setting, area) in [
        (r#""skills": {"roots": ["~/mine"]}"#.into(), "skills"),
        (format!(r#""command": {switch}"#), "commands"),
        (r#""hooks": {"enabled": true}"#.into(), "hooks"),
    ] {
        tree.write("home/.zcode/cli/config.json", format!(r#"{{"ui": {{"locale": "en"}}, {setting}}}"#));
        let blames = |other: &&str| problems(&tree.json(&[other])).contains(&"config-invalid");
        assert_eq!(["skills", "commands", "hooks"].into_iter().filter(blames).collect::<Vec<_>>(), [area]);
    }
}

#[test]
fn a_root_that_is_no_path_names_no_folder() {
    let tree = Tree::with(&[
        ("home/.zcode/cli/config.json", r#"{"skills": {"roots": [null]}}"#),
        ("repo/a/SKILL.md", SKILL),
    ]);
    assert!(items(&tree.json(&["skills"]), "entries").is_empty());
}

#[test]
fn a_file_that_does_not_parse_shows_up_wherever_it_might_matter() {
    let tree = Tree::with(&[("home/.zcode/cli/config.json", "{ oops")]);
    assert_eq!(problems(&tree.json(&["hooks"])), ["json-syntax"]);
    assert!(problems(&tree.json(&["commands"])).is_empty());
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let tree = Tree::demo();
    for (arguments, nearest) in [(["skills", "depoly"], "deploy"), (["why", "/review/code"], "/review:code")]
    {
        let run = tree.run(&arguments);
        assert!(run.code == 1 && run.stdout.contains(&format!("`{nearest}`")), "{}", run.stdout);
        assert_eq!(tree.json(&arguments)["suggestions"][0], nearest);
    }
}

#[test]
fn json_repeats_exactly_and_links_a_loser_to_its_winner() {
    let tree = Tree::demo();
    assert_eq!(tree.run(&["--json"]).stdout, tree.run(&["doctor", "--format", "json"]).stdout);
    let report = tree.json(&["skills", "deploy"]);
    assert_eq!(report["entries"][0]["id"], "zcode:skill:~/.zcode/skills/deploy/SKILL.md#deploy");
    assert_eq!(report["entries"][1]["winner"], report["entries"][0]["id"]);
    assert_eq!(report["findings"][0]["entries"][0], report["entries"][1]["id"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Tree::new().command(&["explain"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
fn colour_is_for_those_who_ask() {
    let tree = Tree::demo();
    assert!(!tree.text(&[]).contains('\u{1b}'));
    #[cfg(unix)]
    assert!(tree.text(&["--color", "always"]).contains('\u{1b}'));
}

#[test]
fn each_user_reads_about_their_own_host_only() {
    let said = |files: &[(&str, &str)], arguments: &[&str]| {
        let text = [&["-v"][..], &["guide"], &["hooks"], &["--json"]]
            .map(|command| Tree::with(files).text(&[command, arguments].concat()))
            .concat();
        ["zcode", "riot"].map(|host| text.to_lowercase().contains(host))
    };
    assert_eq!(said(&[(ZCODE_SKILL, SKILL)], &[]), [true, false]);
    assert_eq!(said(&[(RIOT_SKILL, SKILL)], &[]), [false, true]);
    assert_eq!(said(&[(RIOT_SKILL, SKILL), (ZCODE_SKILL, SKILL)], &[]), [true, true]);
    assert_eq!(said(&[], &[]), [true, false]);
    let manifest =
        r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "a"}"#;
    assert_eq!(said(&[("repo/plugin.json", manifest)], &["--scope", "workspace"]), [false, true]);
    assert_eq!(said(&[("repo/plugin.json", r#"{"name": "a"}"#)], &["--scope", "workspace"]), [true, false]);
    assert_eq!(said(&[], &["--host", "all"]), [true, true]);
}

#[test]
fn a_file_in_the_other_hosts_manner_is_called_that() {
    let stop = r#"{"Stop": [{"hooks": [{"type": "command", "command": "echo", "timeoutMs": 9000}]}]}"#;
    let nested = format!(r#"{{"hooks": {{"events": {stop}}}}}"#);
    for (name, text, other) in [
        ("repo/.zcode/hooks.json", stop, "Riot"),
        ("repo/.riot/hooks.json", stop, "ZCode"),
        ("repo/.riot/hooks.json", &nested, "ZCode"),
    ] {
        let report = Tree::with(&[(name, text)]).json(&[]);
        assert!(report["findings"][0]["cause"].as_str().unwrap().contains(other), "{report}");
    }
}

#[test]
fn chinese_changes_the_texts_and_nothing_else() {
    let tree = Tree::demo();
    let (english, chinese) = (tree.json(&[]), tree.json(&["--lang", "zh"]));
    for (english, chinese) in items(&english, "findings").iter().zip(items(&chinese, "findings")) {
        assert!(["rule", "severity", "fingerprint"].iter().all(|key| english[key] == chinese[key]));
        assert!(
            ["symptom", "cause", "check", "fix"].iter().all(|key| !chinese[key].as_str().unwrap().is_ascii())
        );
    }
}

#[test]
fn help_and_usage_errors_are_translated() {
    let tree = Tree::new();
    for command in [
        "doctor",
        "why",
        "skills",
        "commands",
        "mcp",
        "hooks",
        "plugins",
        "agents",
        "fix",
        "guide",
        "explain",
        "completions",
    ] {
        let help = tree.text(&[command, "--help", "--lang=zh"]);
        assert!(
            help.contains("用法")
                && ["Usage", "Options", " the ", "Print"].iter().all(|english| !help.contains(english)),
            "{help}"
        );
    }
    assert!(tree.run(&["skils", "--lang", "zh"]).stderr.contains("是否想写 `skills`"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_locale_chooses_the_language() {
    let mut tree = Tree::new();
    tree.env.push(("LANG".into(), "zh_CN.UTF-8".into()));
    assert!(
        tree.text(&["guide"]).contains("症状") && tree.text(&["guide", "--lang", "en"]).contains("Symptom")
    );
}

#[test]
fn the_help_command_works_in_chinese() {
    let tree = Tree::new();
    assert_eq!(tree.text(&["--lang", "zh", "help", "fix"]), tree.text(&["fix", "--help", "--lang", "zh"]));
    assert_eq!(tree.run(&["--lang", "zh", "help"]).code, 0);
}

#[test]
fn the_listing_marks_the_cut_and_the_budget() {
    let skill = format!("---\nname: deploy\ndescription: {}tail end\n---\nSteps.\n", "x".repeat(249));
    let tree = Tree::with(&[(ZCODE_SKILL, &skill), (RIOT_SKILL, &skill)]);
    let previews = tree.json(&["skills", "--listing", "--assume-trusted"])["previews"].clone();
    let line = format!("- deploy: {}... (file: {})", "x".repeat(249), tree.path(ZCODE_SKILL).display());
    assert_eq!(previews[0]["text"], line);
    assert!(previews[0]["remarks"][0].as_str().unwrap().ends_with(": tail end"));
    assert!(
        previews[0]["remarks"][1]
            .as_str()
            .unwrap()
            .contains(&format!("{} of 20000", 65 + line.encode_utf16().count()))
    );
    assert_eq!(previews[1]["text"], format!("- deploy: {}t", "x".repeat(249)));
}

#[test]
fn each_host_expands_a_command_in_its_own_way() {
    let tree = Tree::with(&[
        ("repo/.zcode/commands/go.md", "A $1 B $10"),
        ("repo/.riot/commands/go.md", "A $1 B $10"),
    ]);
    let previews =
        tree.json(&["commands", "/go", "--args", r"C:\x y", "--assume-trusted"])["previews"].clone();
    assert_eq!([&previews[0]["text"], &previews[1]["text"]], ["A C:x B ", r"A C:\x B C:\x0"]);
}

#[test]
fn instructions_print_in_order_with_imports_and_cuts() {
    let long = format!("First.\n@./more.md\n{}LOST", "x".repeat(110_000));
    let tree = Tree::with(&[
        ("home/.zcode/AGENTS.md", "Mine."),
        ("repo/AGENTS.md", &long),
        ("repo/more.md", "Imported."),
    ]);
    let zcode = tree.text(&["agents", "--print"]);
    assert!(
        zcode.find("Mine.") < zcode.find("First.")
            && zcode.contains("cut at 102400 bytes")
            && !zcode.contains("Imported.")
    );
    let riot = tree.text(&["agents", "--print", "--host", "riot"]);
    assert!(riot.contains("Imported.") && riot.contains("cut at 65536 characters"));
    assert!(!zcode.contains("LOST") && !riot.contains("LOST"));
}

#[test]
fn a_plugin_can_be_checked_as_though_it_were_installed() {
    let tree = Tree::with(&[
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("kit/skills/deploy/SKILL.md", SKILL),
    ]);
    let report = tree.json(&["skills", "--plugin", "../kit", "--host", "all"]);
    let found: Vec<_> =
        items(&report, "entries").iter().map(|entry| [&entry["status"], &entry["plugin"]]).collect();
    assert_eq!(found, [["active", "kit@inline"], ["active", "kit"]]);
}

#[test]
fn the_user_scope_reads_no_workspace_file() {
    let report = Tree::demo().json(&["--scope", "user"]);
    assert!(
        !items(&report, "entries").is_empty()
            && items(&report, "entries").iter().all(|entry| entry["scope"] == "user")
    );
}

#[test]
fn redirected_json_is_ascii() {
    let tree = Tree::new();
    tree.write("repo/.zcode/skills/a/SKILL.md", "---\nname: 审查😀\ndescription: é\n---\n");
    tree.write("repo/.zcode/commands/坏 名.md", "");
    for line in ["--json", "--format sarif", "why a --json", "fix --json", "explain --json", "guide --json"] {
        let printed = tree.run(&line.split(' ').chain(["--lang", "zh"]).collect::<Vec<_>>()).stdout;
        assert!(printed.is_ascii() && printed.contains("\\u"), "{line}: {printed}");
    }
    let entries = tree.json(&["skills"])["entries"].to_string();
    assert!(entries.contains("审查😀"), "{entries}");
}

#[test]
fn an_option_of_another_command_names_that_command() {
    for arguments in [&["skills", "--probe"][..], &["--probe"], &["--probe", "--lang", "zh"]] {
        let run = Tree::new().run(arguments);
        assert!(run.code == 2 && run.stderr.contains("`zdiag mcp`"), "{}", run.stderr);
    }
}

#[test]
fn a_missing_option_comes_with_its_values() {
    let run = Tree::new().run(&["migrate"]);
    assert!(run.code == 2 && run.stderr.contains("`--from <AGENT>`, with one of claude, "), "{}", run.stderr);
}
