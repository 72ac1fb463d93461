//! A large folder is read on several threads, with the result that a small one gets.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use crate::support::{Tree, items};

/// Sound, rejected, doubtful and misplaced files by turns, in each host's folders.
fn tree(numbers: Range<usize>) -> Tree {
    let tree = Tree::new();
    for (number, folder) in numbers.flat_map(|number| [".zcode", ".riot"].map(|folder| (number, folder))) {
        let head = format!("---\nname: n{number}\ndescription: d{number}\n");
        let (file, text) = match number % 5 {
            0 => ("SKILL.md", format!("---\nname: n{number}\n---\nSteps.\n")),
            1 => ("SKILL.md", format!("{head}model: x\n---\nSee [it](references/a.md), ${{ARGUMENTS}}.\n")),
            2 => ("deeper/SKILL.md", format!("{head}---\nSteps.\n")),
            3 => ("SKILL.md", format!("{head}---\n")),
            _ => ("SKILL.md", format!("{head}---\nSteps.\n")),
        };
        tree.write(&format!("repo/{folder}/skills/n{number}/{file}"), &text);
        tree.write(&format!("repo/{folder}/commands/c{number}.md"), &text);
    }
    tree
}

/// Each entry's status, and the findings that name it.
fn outcomes(tree: &Tree) -> BTreeMap<String, Value> {
    let report = tree.json(&["--host", "all", "--assume-trusted"]);
    let outcome = |entry: &Value| {
        let own = items(&report, "findings").iter().filter(|it| items(it, "entries").contains(&entry["id"]));
        let own: Vec<_> = own.map(|it| json!([it["rule"], it["line"], it["fingerprint"]])).collect();
        (entry["id"].to_string(), json!([entry["status"], entry["reason"], own]))
    };
    items(&report, "entries").iter().map(outcome).collect()
}

#[test]
fn each_file_fares_as_it_does_among_few() {
    let among_few: BTreeMap<_, _> = (0..5).flat_map(|at| outcomes(&tree(at * 30..at * 30 + 30))).collect();
    assert_eq!(among_few.len(), 600);
    assert_eq!(outcomes(&tree(0..150)), among_few);
}

#[test]
fn the_order_is_the_same_in_every_run() {
    let tree = tree(0..150);
    assert_eq!(tree.json(&["--host", "all"]), tree.json(&["--host", "all"]));
}
