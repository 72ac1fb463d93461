//! Seeded property tests of the whole run, on conformance trees with their files damaged.
#![cfg(unix)]

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Tree, cases, items, problems};

const SECRET: &str = "Zq7planted0secret0Xk2";
const DAMAGE: &[&[u8]] = &[
    b"",
    b"\"",
    b",",
    b"}",
    b"[",
    b":",
    b"\\",
    b"\n",
    b"\r",
    b"---\n",
    b"null",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\xb2\xbf",
    b"\0",
    b"\x1b[2J",
    b"${",
    b" # ",
    "规".as_bytes(),
    "，".as_bytes(),
];

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

/// Replaces up to `removed` bytes, somewhere in a file, with `inserted`.
fn damage(tree: &Tree, name: &str, at: Index, removed: usize, inserted: &[u8]) {
    let mut bytes = std::fs::read(tree.path(name)).unwrap();
    let start = at.index(bytes.len() + 1);
    bytes.splice(start..bytes.len().min(start + removed), inserted.iter().copied());
    tree.write(name, bytes);
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_tree_gives_a_valid_report(
        case in select(cases::all()),
        blows in prop::collection::vec((any::<Index>(), any::<Index>(), 0..6_usize, select(DAMAGE)), 1..4),
    ) {
        let (tree, names) = (case.build(), case.files.keys().filter(|name| !name.ends_with("zdiag.toml")).collect::<Vec<_>>());
        for (file, at, removed, inserted) in blows.into_iter().filter(|_| !names.is_empty()) {
            damage(&tree, names[file.index(names.len())], at, removed, inserted);
        }
        let run = tree.run(&case.arguments(&["--json"]));
        let report = run.json();
        prop_assert_eq!(run.code, i32::from(report["summary"]["errors"] != 0));
        let ids: Vec<_> = items(&report, "entries").iter().map(|entry| &entry["id"]).collect();
        for finding in items(&report, "findings") {
            prop_assert!(items(finding, "entries").iter().all(|id| ids.contains(&id)));
            let Some((line, column)) = finding["line"].as_u64().zip(finding["column"].as_u64()) else { continue };
            let bytes = std::fs::read(finding["path"].as_str().unwrap()).unwrap();
            // Positions in a UTF-16 file are those of its decoded text.
            if !bytes.starts_with(b"\xff\xfe") {
                let length = String::from_utf8_lossy(&bytes).split('\n').nth(line as usize - 1).map(|line| line.chars().count() as u64);
                prop_assert!(length.is_some_and(|length| column <= length + 1), "{}", finding);
            }
        }
        let text = tree.run(&case.arguments(&["-v"])).stdout;
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_planted_secret_appears_in_no_format(
        file in select(&["home/.zcode/cli/config.json", "repo/.zcode/config.json", "repo/.zcode/mcp.json"]),
        at in any::<Index>(),
        inserted in select(DAMAGE),
    ) {
        let server = format!(r#"{{"command": "no-such {SECRET}", "args": ["{SECRET}"], "env": {{"A": "{SECRET}"}}, "timeoutMs": 5}}"#);
        let remote = format!(r#"{{"url": "u:{SECRET}@h.invalid/{SECRET}?a={SECRET}", "headers": {{"A": "{SECRET}"}}, "timeout": 5}}"#);
        let hook = format!(r#"{{"type": "command", "command": "no-such --token {SECRET}", "timeout": 5000}}"#);
        let text = format!(r#"{{"mcp": {{"servers": {{"a": {server}, "b": {remote}}}}}, "hooks": {{"events": {{"Stop": [{{"hooks": [{hook}]}}]}}}}}}"#);
        // Damage inside a name would make its value something that the policy lets zdiag show.
        let between_tokens: Vec<_> = text.match_indices(['{', '}', '[', ']', ',']).map(|(at, _)| at).collect();
        let (before, after) = text.as_bytes().split_at(*at.get(&between_tokens));
        let tree = Tree::new();
        tree.write(file, [before, inserted, after].concat());
        let commands: [&[&str]; 8] = [
            &["-v"], &["mcp", "-v"], &["hooks", "--lang", "zh"], &["--json"], &["--format", "sarif"], &["--format", "github"], &["--format", "markdown"], &["fix", "--unsafe"],
        ];
        for arguments in commands {
            let run = tree.run(arguments);
            prop_assert!(!(run.stdout.clone() + &run.stderr).contains("planted"), "{:?}: {}", arguments, run.stdout);
        }
    }
}

#[test]
fn a_file_that_breaks_off_has_no_fault_but_that() {
    let hook = r#"{"matcher": "Bash", "hooks": [{"command": "sh -c true", "type": "command"}]}"#;
    let zcode = format!(
        r#"{{"hooks": {{"events": {{"PreToolUse": [{hook}]}}, "enabled": true}},
            "mcp": {{"servers": {{"a": {{"args": ["-"], "command": "cat"}}}}}}}}"#
    );
    let riot = r#"{"mcpServers": [{"command": "cat", "id": "a"}], "providers": [], "activeProvider": "", "activeModel": ""}"#;
    for (name, text) in [
        ("home/.zcode/cli/config.json", zcode),
        ("home/.config/riot/config.json", riot.into()),
        ("home/.config/riot/hooks.json", format!(r#"{{"PreToolUse": [{hook}]}}"#)),
    ] {
        let tree = Tree::new();
        assert_eq!(problems(&tree.write(name, &text).json(&[])), [""; 0]);
        for end in (1..text.len()).step_by(3) {
            assert_eq!(
                problems(&tree.write(name, &text[..end]).json(&[])),
                ["json-syntax"],
                "{}",
                &text[..end]
            );
        }
    }
}
