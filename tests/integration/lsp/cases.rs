//! The server against `doctor`, on the conformance cases.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::editor::{Editor, rules};
use crate::conformance::Sample;
use crate::support::items;

/// Each fix takes several diagnoses, so a case with thousands of findings is left to the other tests.
const MOST_FINDINGS: usize = 20;

/// The server finds what `doctor` does, and each quick fix removes its finding. Gives the rules that it fixed.
pub fn agrees_with_doctor(&Sample { case, tree, report, .. }: &Sample) -> Vec<String> {
    let mut fixed = Vec::new();
    if !case.before.is_empty() || items(report, "findings").len() > MOST_FINDINGS {
        return fixed;
    }
    let mut editor = Editor::spawn_in(tree, &tree.cwd, &case.arguments(&[]));
    editor.initialize(json!({}));
    let shown = editor.shown();
    let found: BTreeSet<_> = shown.values().flat_map(|diagnostics| rules(diagnostics)).collect();
    let wanted: BTreeSet<_> = items(report, "findings").iter().filter_map(|it| it["rule"].as_str()).collect();
    assert_eq!(found, wanted);
    for (uri, diagnostics) in &shown {
        for diagnostic in diagnostics {
            let (fixes, rule) = (editor.fixes(uri, diagnostic), diagnostic["code"].as_str().unwrap());
            let mut alike = items(report, "findings").iter().filter(|finding| finding["rule"] == rule);
            assert!(
                !fixes.is_empty() || alike.any(|finding| finding["fixable"] != true),
                "{rule} has no quick fix"
            );
            let changes = fixes.first().map_or(&[][..], |fix| items(&fix["edit"], "documentChanges"));
            let [change @ Value::Object(_)] = changes else { continue };
            let Some(file) = change["textDocument"]["uri"].as_str() else { continue };
            let saved =
                std::fs::read_to_string(url::Url::parse(file).unwrap().to_file_path().unwrap()).unwrap();
            editor.type_in(file, saved.trim_start_matches('\u{feff}'));
            editor.type_in(file, &editor.edited(file, items(change, "edits")));
            let count = |all: &[Value]| rules(all).into_iter().filter(|other| *other == rule).count();
            let left = editor.diagnostics(uri);
            assert!(
                count(&left) < count(diagnostics) || !left.contains(diagnostic),
                "{rule} outlives its fix"
            );
            fixed.push(rule.into());
            editor.close(file);
        }
    }
    fixed
}
