//! A baseline hides what it hid, though findings have since been merged or traced to a deeper cause.

use serde_json::{Value, json};

use crate::support::{self, Tree, items, problems};

const CONFIG: &str = "repo/.zcode/config.json";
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

/// Commit 68032bb wrote the baseline. Its fingerprints cover many of the passwords in these files.
fn stored_with_secrets() -> Tree {
    let tree = Tree::new();
    support::copy(&support::project().join("testdata/stored/0.1.0-secrets"), &tree.path("repo"));
    tree
}

fn fingerprints(report: &Value) -> Vec<&Value> {
    items(report, "findings").iter().map(|finding| &finding["fingerprint"]).collect()
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for a POSIX shell")]
fn a_baseline_that_masked_less_hides_what_it_hid_and_no_more() {
    let tree = stored_with_secrets();
    let old: Value = serde_json::from_str(&tree.read("repo/baseline.json")).unwrap();
    assert_ne!(fingerprints(&tree.json(&["--scope", "workspace"])), fingerprints(&old));
    let left = against(&tree, "baseline.json");
    assert!(items(&left, "findings").is_empty(), "{}", left["findings"]);
    tree.write(CONFIG, tree.read(CONFIG).replace("Root@2024fake ./a.sh", "Root@2024fake ./b.sh"));
    assert!(!problems(&against(&tree, "baseline.json")).is_empty());
}

#[test]
fn a_report_does_not_depend_on_a_secret() {
    let tree = stored_with_secrets();
    let report = || tree.run(&["--scope", "workspace", "--json"]).stdout;
    let first = report();
    let others = [
        ("2fake", "2fakf"),
        ("2024fake", "2025fake"),
        ("fake2024", "fake2025"),
        ("Zq8", "Zq9"),
        ("/fake@", "/fakf@"),
    ];
    tree.write(CONFIG, others.iter().fold(tree.read(CONFIG), |text, (old, new)| text.replace(old, new)));
    assert_eq!(report(), first);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for a POSIX shell")]
fn a_report_that_masked_less_differs_in_nothing() {
    let tree = stored_with_secrets();
    let arguments = ["diff", "baseline.json", "--scope", "workspace"];
    let comparison = &tree.json(&arguments)["diff"];
    for key in ["entries", "new_findings", "resolved_findings"] {
        assert_eq!(comparison[key], json!([]), "{key}");
    }
    tree.write(CONFIG, "{}");
    let gone = tree.json(&arguments).to_string();
    assert!(!gone.contains("2024fake") && !gone.contains("fake2024"), "{gone}");
}

fn with_nameless_skills(folders: &[&str]) -> Tree {
    let tree = Tree::new();
    for folder in folders {
        tree.write(&format!("{folder}/SKILL.md"), "---\ndescription: Use when shipping.\n---\nSteps.\n");
    }
    tree
}

#[test]
fn zdiag_toml_names_a_baseline_that_hides_only_the_repositorys_findings() {
    let mut tree = with_nameless_skills(&["repo/.zcode/skills/a", "home/.zcode/skills/b"]);
    let missing = tree.write("repo/zdiag.toml", "baseline = 'ci/known.json'").run(&[]);
    assert!(missing.code == 2 && missing.stderr.contains("--no-baseline"), "{}", missing.stderr);
    tree.write("repo/ci/known.json", tree.run(&["--no-baseline", "--json"]).stdout);
    tree.cwd = "repo/ci".into();
    let left = |arguments| problems(&tree.json(arguments)).len();
    assert_eq!([left(&[]), left(&["--no-baseline"]), left(&["--baseline", "known.json"])], [1, 2, 0]);
}

#[test]
fn a_fixed_finding_is_reported_and_pruned_so_that_it_fails_when_it_is_back() {
    let tree = with_nameless_skills(&["repo/.zcode/skills/a", "repo/web/.zcode/skills/部署"]);
    let recorded = tree.run(&["--scope", "workspace", "--json"]).stdout;
    tree.write("repo/known.json", &recorded).write("repo/zdiag.toml", "baseline = 'known.json'");
    let stale = |arguments: &[&str]| tree.json(arguments)["summary"]["stale_in_baseline"].as_u64().unwrap();
    assert_eq!(stale(&["--scope", "workspace"]), 0);
    std::fs::rename(tree.path("repo/.zcode"), tree.path("aside")).unwrap();
    assert_eq!(stale(&["--scope", "workspace"]), 1);
    assert!(tree.text(&["--scope", "workspace", "--format", "github"]).starts_with("::notice title=zdiag::"));
    // These runs check less, so they cannot tell.
    for line in ["", "--scope workspace -C web", "--scope workspace --host riot"] {
        assert_eq!(stale(&Vec::from_iter(line.split_whitespace())), 0, "{line}");
        tree.run(&Vec::from_iter(line.split_whitespace().chain(["--prune-baseline"])));
        assert_eq!(tree.read("repo/known.json"), recorded, "{line}");
    }
    assert_eq!(tree.run(&["--scope", "workspace", "--prune-baseline"]).code, 0);
    assert!(stale(&["--scope", "workspace"]) == 0 && tree.read("repo/known.json").is_ascii());
    std::fs::rename(tree.path("aside"), tree.path("repo/.zcode")).unwrap();
    assert_eq!(problems(&tree.json(&["--scope", "workspace"])), ["skill-name-missing"]);
    tree.run(&["fix", "--undo"]);
    assert_eq!(tree.read("repo/known.json"), recorded);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for a POSIX shell")]
fn pruning_keeps_all_that_an_earlier_releases_baseline_hides() {
    for tree in [stored(), stored_with_secrets()] {
        assert_eq!(
            tree.run(&["--scope", "workspace", "--baseline", "baseline.json", "--prune-baseline"]).code,
            0
        );
        assert_eq!(against(&tree, "baseline.json")["findings"], json!([]));
    }
}

#[test]
fn pruning_a_finding_keeps_its_repeats() {
    let tree = Tree::with(&[(QUOTE, "Price the job.\n\nSmall is $20.\nLarge is $90.\n")]);
    tree.write("repo/known.json", tree.run(&["--scope", "workspace", "--json"]).stdout);
    tree.write(QUOTE, "Price the job.\n\nLarge is $90.\n");
    tree.run(&["--scope", "workspace", "--baseline", "known.json", "--prune-baseline"]);
    assert!(problems(&against(&tree, "known.json")).is_empty());
    tree.write(QUOTE, "Price the job.\n\nSmall is $20.\n");
    assert_eq!(problems(&against(&tree, "known.json")), ["command-text-eaten"]);
}

/// The fingerprint is from a build that did not mask names yet.
#[test]
fn a_baseline_still_hides_a_finding_whose_name_is_now_masked() {
    let skill = "---\nname: a # API_KEY=Zq8fakeFAKE1234567890x\ndescription: Ship it\n---\nSteps.\n";
    let old =
        json!({"zdiag_version": "0.1.0", "findings": [{"fingerprint": "d93918a53b0d6a4b1d12cf7e6a27cf17"}]});
    let tree = Tree::with(&[("repo/.zcode/skills/a/SKILL.md", skill), ("repo/old.json", &old.to_string())]);
    let report = against(&tree, "old.json");
    assert_eq!((items(&report, "findings").len(), &report["summary"]["baselined"]), (0, &1.into()));
}
