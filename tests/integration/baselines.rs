//! A baseline hides what it hid, though findings have since been merged or traced to a deeper cause.

use serde_json::{Value, json};

use crate::support::{self, Tree, items, problems};

const QUOTE: &str = "repo/.zcode/commands/quote.md";

/// The folder's `baseline.json` was written by commit d1b7b3d.
fn stored() -> Tree {
    let tree = Tree::new();
    support::copy(&support::project().join("testdata/baseline-0.1.0"), &tree.path("repo"));
    tree
}

fn against(tree: &Tree, baseline: &str) -> Value {
    tree.json(&["--scope", "workspace", "--baseline", baseline])
}

#[test]
fn the_first_releases_baseline_hides_merged_and_replaced_findings() {
    let tree = stored();
    let now = tree.json(&["--scope", "workspace"]);
    for rule in [
        "command-text-eaten",
        "link-as-text",
        "file-in-code-fence",
        "text-pasted",
        "file-utf16",
        "json-comment",
    ] {
        assert!(problems(&now).contains(&rule), "{rule}");
    }
    let left = against(&tree, "baseline.json");
    assert!(items(&left, "findings").is_empty(), "{}", left["findings"]);
    assert_eq!(left["summary"]["baselined"], items(&now, "findings").len());
}

#[test]
fn a_baseline_knows_each_repeat() {
    let tree = stored();
    tree.write("repo/new.json", tree.run(&["--scope", "workspace", "--json"]).stdout);
    for baseline in ["baseline.json", "new.json"] {
        tree.write(QUOTE, "Price the job.\n\nLarge is $90.\n");
        assert!(problems(&against(&tree, baseline)).is_empty(), "{baseline}");
        tree.write(QUOTE, "Price the job.\n\nSmall is $20.\nHuge is $99.\n");
        let report = against(&tree, baseline);
        assert_eq!(
            (problems(&report), &report["findings"][0]["line"]),
            (vec!["command-text-eaten"], &4.into())
        );
    }
}

#[test]
fn a_baseline_cut_down_to_fingerprints_hides_the_repeats_too() {
    let tree = stored();
    let report = tree.json(&["--scope", "workspace"]);
    let kept =
        items(&report, "findings").iter().map(|finding| json!({"fingerprint": finding["fingerprint"]}));
    tree.write("repo/short.json", json!({"findings": Vec::from_iter(kept)}).to_string());
    assert!(items(&against(&tree, "short.json"), "findings").is_empty());
}
