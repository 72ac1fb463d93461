//! `zdiag fix` over every conformance case, and over one set-up written in many styles.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::conformance::Sample;
use crate::support::{Tree, contents, items};

/// Previews, writes, runs again and undoes. `inspect` sees the fixed tree. Returns the write's report.
fn round_trip(tree: &Tree, arguments: &[&str], level: &[&str], inspect: impl FnOnce(&Tree)) -> Value {
    let run = |command: &[&str]| tree.json(&[command, arguments].concat());
    let original = contents(tree);
    let preview = run(&[&["fix"], level].concat());
    assert!(contents(tree) == original, "the preview changed something");
    if items(&preview["fix"], "changes").is_empty() {
        return preview;
    }
    let write = [&["fix", "--write"], level].concat();
    let written = run(&write);
    for key in ["changes", "effects", "left"] {
        assert_eq!(written["fix"][key], preview["fix"][key], "the preview's {key} were not what happened");
    }
    let remains = |finding: &&Value| {
        finding["fix_safety"] == "safe" || (finding["fixable"] == true && !level.is_empty())
    };
    assert_eq!(items(&written, "findings").iter().find(remains), None);
    assert_nothing_dropped(&preview, &written);
    let fixed = contents(tree);
    assert!(fixed != original, "nothing was written");
    inspect(tree);
    assert_eq!(run(&write)["fix"]["written"], false);
    assert!(contents(tree) == fixed, "a second run changed something");
    // The undo record is kept in the home folder.
    let home = arguments.windows(2).find(|pair| pair[0] == "--home").unwrap_or_default();
    let undone = tree.run(&[&["fix", "--undo"], home].concat());
    assert_eq!(undone.code, 0, "{}{}", undone.stdout, undone.stderr);
    assert!(contents(tree) == original, "the undo left a difference");
    written
}

/// Whatever was active still is, or the report says what became of it.
fn assert_nothing_dropped(before: &Value, after: &Value) {
    let active = |report: &Value| -> Vec<Value> {
        let is_active = |entry: &&Value| entry["status"] == "active" && !entry["path"].is_null();
        items(report, "entries").iter().filter(is_active).cloned().collect()
    };
    let mut still = active(after);
    for was in active(before) {
        if items(&after["fix"], "effects").iter().any(|effect| effect["previous_id"] == was["id"]) {
            continue;
        }
        let same =
            still.iter().position(|now| ["host", "kind", "name"].iter().all(|key| now[key] == was[key]));
        still.swap_remove(same.unwrap_or_else(|| panic!("{} is no longer active", was["id"])));
    }
}

/// Gives the case's id if it had anything to fix.
fn fixes_hold(&Sample { case, tree, report, .. }: &Sample, level: &[&str]) -> Vec<String> {
    let is_fixable = items(report, "findings").iter().any(|finding| finding["fixable"] == true);
    let (tree, arguments) = (if is_fixable { case.build() } else { tree.clone() }, case.arguments(&[]));
    let report = round_trip(&tree, &arguments, level, |_| ());
    // A case that asks `fix` itself says what is to be held back. Elsewhere only an idle edit is.
    let is_idle = |held: &&Value| held["reason"].as_str().unwrap().contains("change nothing");
    let refused = items(&report["fix"], "held_back").iter().find(|held| !is_idle(held));
    assert!(refused.is_none() || !case.asks.is_empty(), "{refused:?}");
    if report["fix"]["written"] != true {
        return Vec::new();
    }
    assert!(is_fixable, "it wrote, though no finding is marked fixable");
    let text = tree.text(&[&["fix", "--lang", "zh"], level, &arguments].concat()) + &report.to_string();
    assert_eq!(case.hidden.iter().find(|secret| text.contains(*secret)), None);
    vec![case.id.clone()]
}

pub fn safe_fixes_hold(sample: &Sample) -> Vec<String> {
    fixes_hold(sample, &[])
}

pub fn unsafe_fixes_hold(sample: &Sample) -> Vec<String> {
    fixes_hold(sample, &["--unsafe"])
}

/// `→` stands for one level of indentation, and `WORDS` for some text.
const CONFIG: [&str; 2] = [
    r#"{
→"mcpServers": {
→→"docs": {
→→→"type": "streamable-http",
→→→"url": "https://example.com/WORDS",
→→→"headers": { "X-Note": "a" }, // WORDS
→→→"timeoutMs": "45000",
→→},
→→"old": { "url": "https://example.com/old", "disabled": true }
→},
→"hooks": {
→→"PreToolUse": [
→→→{ "matcher": "bash", "hooks": [{ "type": "command", "command": "echo 'WORDS'" }] }
→→]
→}
}"#,
    r#"{
→"mcp": {
→→"servers": {
→→→"docs": {
→→→→"type": "http",
→→→→"url": "https://example.com/WORDS",
→→→→"headers": { "X-Note": "a" },
→→→→"timeoutMs": 45000
→→→},
→→→"old": { "url": "https://example.com/old", "enabled": false }
→→}
→},
→"hooks": {
→→"enabled": true,
→→"events": {
→→→"PreToolUse": [
→→→→{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "echo 'WORDS'" }] }
→→→]
→→}
→}
}"#,
];

const SKILL: [&str; 2] = [
    "---\nDescription: Use for WORDS\n---\n→WORDS",
    "---\nname: notes\ndescription: Use for WORDS\n---\n→WORDS",
];

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Plain,
    Bom,
    Utf16(fn(u16) -> [u8; 2]),
}

impl Encoding {
    fn bytes(self, text: &str) -> Vec<u8> {
        match self {
            Self::Plain => text.into(),
            Self::Bom => format!("\u{feff}{text}").into(),
            Self::Utf16(order) => format!("\u{feff}{text}").encode_utf16().flat_map(order).collect(),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_fixed_file_is_what_its_author_would_have_written(
        indent in prop::sample::select(&["", " ", "  ", "    ", "\t"]),
        line_end in prop::sample::select(&["\n", "\r\n"]),
        last in prop::sample::select(&["", "\n", "\n\n"]),
        words in "[a-zéß规则检查，。：😀𠮷]{1,12}",
        encoding in prop::sample::select(vec![
            Encoding::Plain, Encoding::Bom, Encoding::Utf16(u16::to_le_bytes), Encoding::Utf16(u16::to_be_bytes),
        ]),
    ) {
        let styled = |text: &str| {
            format!("{text}{last}").replace('→', indent).replace('\n', line_end).replace("WORDS", &words)
        };
        let (config, tree) = ("home/.zcode/cli/config.json", Tree::new());
        tree.write(config, encoding.bytes(&styled(CONFIG[0])));
        tree.write("repo/.zcode/skill/notes/SKILL.md", styled(SKILL[0]));
        let report = round_trip(&tree, &[], &["--unsafe"], |tree| {
            assert_eq!(tree.read(config), styled(CONFIG[1]));
            assert_eq!(tree.read("repo/.zcode/skills/notes/SKILL.md"), styled(SKILL[1]));
        });
        prop_assert_eq!(&report["fix"]["written"], true);
    }
}
