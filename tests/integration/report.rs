//! `zdiag report`: short, and safe to post.
#![cfg(unix)]

use serde_json::json;

use crate::conformance::Sample;
use crate::support::{Tree, large};

const MOST_CHARACTERS: usize = 6_000;

fn report(tree: &Tree, arguments: &[&str]) -> String {
    let run = tree.run(&[&["report"], arguments].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(run.stdout.chars().count() <= MOST_CHARACTERS, "{}", run.stdout);
    run.stdout
}

#[test]
fn a_large_set_up() {
    let tree = large::set_up();
    let system = regex::Regex::new(r"(?m)^- zdiag \d.*$").unwrap();
    let length = regex::Regex::new(r"\b[5-9]\d{4}\b").unwrap();
    for lang in ["en", "zh"] {
        let text = report(&tree, &["--lang", lang]);
        assert!(text.contains(env!("CARGO_PKG_VERSION")) && text.contains(std::env::consts::ARCH));
        let text = system.replace(&text, "- [version and system]");
        insta::assert_snapshot!(format!("large_{lang}"), length.replace_all(&text, "NNNNN"));
    }
}

#[test]
fn a_release_is_no_secret() {
    let tree = Tree::with(&[("repo/.zcode/config.json", "{}")]);
    let text = report(&tree, &["--zcode-version", "99.1.2"]);
    assert!(text.contains("release-newer") && !text.contains('…'), "{text}");
}

#[test]
fn it_keeps_to_its_length_and_counts_what_it_leaves_out() {
    let tree = Tree::new();
    let config =
        |hooks| format!(r#"{{"mcp": {{"servers": {{"a": {{"command": "cat"}}}}}}, "hooks": {hooks}}}"#);
    let mistakes = [
        "1",
        r#"{"events": {"Nope": []}}"#,
        "{},",
        "{} /* c */",
        r#"{"a": "\q"}"#,
        "{“a”: 1}",
        "{'a': 1}",
        r#"{"Stop": []}"#,
    ];
    let rejected = [mistakes.map(config).to_vec(), vec![format!("\u{feff}{}", config("{}"))]].concat();
    for (index, text) in rejected.iter().cycle().take(3 * rejected.len()).enumerate() {
        let folder = format!("{}{index}/", "long_name_".repeat(5)).repeat(4);
        tree.write(&format!("repo/{folder}.zcode/config.json"), text);
    }
    let text = report(&tree, &["--scope", "workspace", "--host", "all"]);
    let count = |item: &str| {
        item.split_once(" × ")
            .map_or(1, |(_, rest)| rest.split(':').next().unwrap().parse::<usize>().unwrap())
    };
    let shown: usize = text.lines().filter(|line| line.starts_with("- **")).map(count).sum();
    let all = tree.json(&["--scope", "workspace", "--host", "all"]);
    let left_out = all["findings"].as_array().unwrap().len() - shown;
    assert!(text.ends_with(&format!("- … and {left_out} more\n")), "{text}");
    report(&tree, &["--scope", "workspace", "--lang", "zh"]);
}

/// Each mistake quotes something private in the usual report, and stands among the worst here.
#[test]
fn it_holds_nothing_private() {
    let server = |name: &str, server| json!({"mcp": {"servers": {name: server}}}).to_string();
    let hook = |command: &str| {
        json!({"hooks": {"enabled": true, "events": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}})
            .to_string()
    };
    let computer = gethostname::gethostname().into_string().unwrap();
    let config = "marguerite/.zcode/cli/config.json";
    let cases = [
        (config, server("jira.corp.example", json!({"command": "/Users/marguerite/bin/jira"})), "jira.corp"),
        (config, server("vault01", json!({"url": "http://vault01/mcp", "timeoutMs": 5})), "vault01"),
        (config, server("10.1.2.3", json!({"command": "cat", "timeout": 5})), "10.1.2"),
        (config, server("a", json!({"command": "ssh-tunnel build.corp.example"})), "corp"),
        (config, server("ghp_0123456789abcdefghijklmnopqrstuvwxyz", json!({"command": "nope"})), "ghp_0"),
        (config, hook("/home/colleague/check.sh --on wiki.corp.example"), "colleague"),
        (config, hook("marguerite-notify"), "marguerite"),
        (config, hook("Mar_Guerite-notify"), "Guerite"),
        (config, hook(&format!("{computer}-notify")), "-notify"),
        (config, hook("请确认收购环球公司的尽调已经完成"), "环球"),
        (config, server("db1", json!({"url": "http://db1.corp.example/mcp", "timeoutMs": 5})), "db1"),
        (config, server("vault02", json!({"type": "streamable-http", "url": "http://vault02/"})), "vault02"),
        (
            "marguerite/.zcode/skills/marguerite-notes/SKILL.md",
            "---\ndescription: x\n---\n".into(),
            "marguerite",
        ),
        (
            "repo/.zcode/skills/a/SKILL.md",
            "---\nname: a\ndescription: Falcon\n  merger plans\n---\nx".into(),
            "falcon",
        ),
        ("repo/AGENTS.md", "@falcon.md\n".into(), "falcon"),
        ("repo/AGENTS.md", "@falcon.md\n@./falcon.md\n".into(), "falcon"),
    ];
    for (file, text, private) in cases {
        let mut tree = Tree::with(&[(file, &text), ("repo/falcon.md", "x"), ("marguerite/.keep", "")]);
        tree.env.push(("HOME".into(), "{{root}}/marguerite".into()));
        let shared = report(&tree, &[]).to_lowercase();
        assert!(shared.contains("- cause: "), "{shared}");
        for word in [private, "marguerite", &tree.root.to_string_lossy().to_lowercase()] {
            assert!(!shared.contains(word), "{word} is in {shared}");
        }
    }
}

/// Neither the case's folder nor one of its secrets is in the report.
pub fn leaks_nothing(&Sample { case, tree, .. }: &Sample) {
    if case.findings.is_empty() {
        return;
    }
    let run = tree.run(&case.arguments(&["report"]));
    let folder = tree.root.file_name().unwrap().to_string_lossy().into_owned();
    let text = run.stdout.replace('\\', "");
    assert!(!case.hidden.iter().chain([&folder]).any(|private| text.contains(private)), "{text}");
    assert!(run.code == 0 && text.chars().count() <= MOST_CHARACTERS, "{}", run.stderr);
}

#[test]
fn it_names_the_key_at_fault_and_prints_only_markdown() {
    let tree = Tree::demo();
    assert!(report(&tree, &["--format", "markdown"]).contains("`hooks.events.SubagentStop` is not an event"));
    assert_eq!(tree.run(&["report", "--json"]).code, 2);
}
