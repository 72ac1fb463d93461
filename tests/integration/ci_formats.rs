//! JSON, SARIF, GitHub annotations and Markdown.

use serde_json::{Value, json};

use crate::support::{Tree, items};

const AWKWARD_NAMES: [&str; 7] = [
    "a\n::error file=x::forged",
    "a\r\n## forged",
    "a|b\\|c",
    "a`b``c",
    "`<img src=x>` [forged](//example.com) {0}",
    "100%0A::warning::forged",
    "\u{1b}[2J\u{9b}2J\u{202e}\u{7f}",
];

/// A server that is dropped, and so both listed and named in a finding.
fn server_named(name: &str) -> Tree {
    let config = json!({"mcp": {"servers": {name: {"command": "db", name: true}}}});
    Tree::with(&[("repo/.zcode/config.json", &config.to_string())])
}

#[test]
fn the_format_never_changes_the_exit_status() {
    let (broken, empty) = (Tree::demo(), Tree::new());
    for format in ["text", "json", "sarif", "github", "markdown"] {
        assert_eq!([&broken, &empty].map(|tree| tree.run(&["--format", format]).code), [1, 0], "{format}");
    }
    assert_eq!(empty.text(&["--format", "github"]), "zdiag: Nothing was found to check.\n");
    assert!(empty.text(&["--format", "markdown"]).replace('\\', "/").contains("- `~/.zcode/skills`"));
}

#[test]
fn sarif_has_relative_paths_help_related_files_and_fingerprints() {
    let mut tree = Tree::demo();
    tree.write("repo/.zcode/skills/部署 a+b#c/SKILL.md", "---\ndescription: Ship.\n---\nSteps.\n")
        .folder("repo/web");
    tree.cwd = "repo/web".into();
    let (sarif, report) = (tree.run(&["--format", "sarif"]).json(), tree.json(&[]));
    let run = &sarif["runs"][0];
    assert_eq!(sarif["version"], "2.1.0");
    assert_eq!(items(run, "results").len(), items(&report, "findings").len());
    for (result, finding) in items(run, "results").iter().zip(items(&report, "findings")) {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!([&rule["id"], &result["ruleId"]], [&finding["rule"]; 2]);
        assert!(["text", "markdown"].iter().all(|key| rule["help"][key].as_str().unwrap().contains("Fix")));
        assert_eq!(result["partialFingerprints"]["zdiag/v1"], finding["fingerprint"]);
        let line = &result["locations"][0]["physicalLocation"]["region"]["startLine"];
        assert_eq!(*line, finding["line"].as_u64().unwrap_or(1));
    }
    let uri = |location: &Value| {
        location["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap().to_owned()
    };
    let uris: Vec<_> = items(run, "results").iter().map(|result| uri(&result["locations"][0])).collect();
    assert!(uris.contains(&".zcode/skills/%E9%83%A8%E7%BD%B2%20a%2Bb%23c/SKILL.md".into()), "{uris:?}");
    let shadowed = items(run, "results").iter().find(|result| result["ruleId"] == "skill-shadowed").unwrap();
    assert_eq!(uri(&shadowed["locations"][0]), ".zcode/skills/deploy/SKILL.md");
    let winner = uri(&shadowed["relatedLocations"][0]);
    assert!(winner.starts_with("file:///") && winner.ends_with("home/.zcode/skills/deploy/SKILL.md"));
}

#[test]
fn annotations_point_at_the_text_at_fault() {
    let output = Tree::demo().text(&["--scope", "workspace", "--format", "github"]);
    let start = "::error file=.zcode/config.json,line=10,endLine=10,col=7,endColumn=21,title=zdiag (config-unknown-hook-event)%3A ";
    assert!(output.starts_with(start), "{output}");
    assert!(output.contains("\n::warning file=.zcode/command/ship.md,title="), "{output}");
}

#[test]
#[cfg(unix)]
fn annotations_name_the_file_behind_a_link() {
    let tree = Tree::with(&[("repo/shared/skills/a/SKILL.md", "---\ndescription: Ship.\n---\nSteps.\n")]);
    let output = tree.link("repo/.agents/skills", "../shared/skills").text(&["--format", "github"]);
    assert!(output.starts_with("::error file=shared/skills/a/SKILL.md,"), "{output}");
}

#[test]
fn a_note_is_annotated_only_on_request() {
    let config = json!({"mcp": {"servers": {"##[error]a": {"command": "##[error]b"}}}});
    let tree = Tree::with(&[("repo/.zcode/config.json", &config.to_string())]);
    let output = |more: &[&str]| tree.text(&[&["--scope", "workspace", "--format", "github"], more].concat());
    let plain = output(&[]);
    assert!(
        plain.replace('\\', "/").contains("note: .zcode/config.json:1:") && !plain.contains("::notice"),
        "{plain}"
    );
    assert!(!plain.contains("##["), "{plain}");
    assert!([&["-v"][..], &["--fail-on", "info"]].iter().all(|more| output(more).contains("::notice file=")));
}

#[test]
fn markdown_shows_the_home_folder_as_a_tilde() {
    let config = r#"{"mcp": {"servers": {"db": {"command": "{{root}}/home/bin/db"}}}}"#;
    let mut tree =
        Tree::with(&[("home/.zcode/cli/config.json", config), ("home/shop/AGENTS.md", "Be brief.\n")]);
    tree.cwd = "home/shop".into();
    let output = tree.text(&["--format", "markdown"]).replace("\\\\", "/").replace('\\', "/");
    assert!(
        ["~/bin/db", "~/shop", "~/.zcode/cli/config.json"].iter().all(|path| output.contains(path)),
        "{output}"
    );
    assert!(!output.contains("[root]"), "{output}");
}

#[test]
fn no_format_passes_a_terminal_escape_through() {
    let name = AWKWARD_NAMES[6];
    let tree = server_named(name);
    for format in ["json", "sarif", "github", "markdown"] {
        let output = tree.text(&["--format", format]);
        assert!(
            output.contains("2J") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7f}']),
            "{output}"
        );
    }
    assert_eq!(tree.json(&["mcp"])["entries"][0]["name"], name);
}

fn assert_stays_text(tree: &Tree) {
    let count = items(&tree.json(&[]), "findings").len();
    assert_ne!(count, 0);

    let annotations = tree.text(&["--format", "github", "-v"]);
    assert_eq!(annotations.split_terminator(['\r', '\n']).count(), count + 1, "{annotations}");
    for line in annotations.lines().take(count) {
        let (properties, message) = line[2..].split_once("::").unwrap();
        assert!(properties.rsplit(',').next().unwrap().starts_with("title=zdiag ("), "{line}");
        assert_eq!(message.matches("%0A").count(), 4, "{line}");
    }

    let markdown = tree.text(&["--format", "markdown"]);
    assert_eq!(markdown.lines().filter(|line| line.starts_with('#')).count(), 2 + count, "{markdown}");
    let bars = |row: &str| row.matches('|').count() - row.matches("\\|").count();
    for table in markdown.split("\n\n").filter(|block| block.starts_with('|')) {
        let header = bars(table.lines().next().unwrap());
        assert!(table.lines().all(|row| row.ends_with(" |") && bars(row) == header), "{table}");
    }
    let unescaped = markdown.replace("\\\\", "").replace("\\`", "").replace("\\]", "");
    for cell in unescaped.lines().flat_map(|line| line.split(" | ")) {
        assert!(cell.matches('`').count().is_multiple_of(2), "{cell}");
        assert!(
            cell.split('`').step_by(2).all(|prose| !prose.contains('<') && !prose.contains("](")),
            "{cell}"
        );
    }

    for result in items(&tree.run(&["--format", "sarif"]).json()["runs"][0], "results") {
        let message = result["message"]["text"].as_str().unwrap();
        assert_eq!(message.lines().count(), 4, "{message}");
        assert!(!message.contains("](") && !message.replace("{{", "").contains('{'), "{message}");
    }
}

#[test]
fn a_name_forges_no_annotation_and_breaks_no_table() {
    AWKWARD_NAMES.iter().for_each(|name| assert_stays_text(&server_named(name)));
}

#[test]
#[cfg(unix)]
fn nor_does_a_folder_name() {
    for name in AWKWARD_NAMES.map(|name| name.replace('/', "")) {
        let path = format!("repo/.zcode/skills/{name},line=9/SKILL.md");
        assert_stays_text(&Tree::with(&[(&path, "---\ndescription: Ship.\n---\nSteps.\n")]));
    }
}
