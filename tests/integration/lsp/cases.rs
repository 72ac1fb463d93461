//! The server against `doctor`, on the conformance cases.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::editor::{Editor, rules};
use crate::support::cases::{self, Case};
use crate::support::items;

/// Each fix takes several diagnoses, so a case with thousands of findings is left to the other tests.
const MOST_FINDINGS: usize = 20;

#[test]
fn the_server_finds_what_doctor_does_and_each_quick_fix_mends_its_finding() {
    let (mut wrong, mut mended) = (Vec::new(), BTreeSet::new());
    for case in cases::all().iter().filter(|case| case.before.is_empty()) {
        wrong.extend(check(case, &mut mended).err().map(|problem| format!("{}: {problem}", case.id)));
    }
    assert_eq!(wrong, [""; 0]);
    assert!(mended.len() > 25, "{mended:?}");
}

fn check(case: &Case, mended: &mut BTreeSet<String>) -> Result<(), String> {
    let tree = case.build();
    let run = tree.run(&case.arguments(&["--json"]));
    if run.code == 2 || items(&run.json(), "findings").len() > MOST_FINDINGS {
        return Ok(());
    }
    let report = run.json();
    let mut editor = Editor::spawn_in(&tree, &tree.cwd, &case.arguments(&[]));
    editor.initialize(json!({}));
    let shown = editor.shown();
    let found: BTreeSet<_> = shown.values().flat_map(|diagnostics| rules(diagnostics)).collect();
    let wanted: BTreeSet<_> =
        items(&report, "findings").iter().filter_map(|it| it["rule"].as_str()).collect();
    if found != wanted {
        return Err(format!("{found:?} is not {wanted:?}"));
    }
    for (uri, diagnostics) in &shown {
        for diagnostic in diagnostics {
            let (fixes, rule) = (editor.fixes(uri, diagnostic), diagnostic["code"].as_str().unwrap());
            let mut alike = items(&report, "findings").iter().filter(|finding| finding["rule"] == rule);
            if fixes.is_empty() && alike.all(|finding| finding["fixable"] == true) {
                return Err(format!("{rule} has no quick fix"));
            }
            let changes = fixes.first().map_or(&[][..], |fix| items(&fix["edit"], "documentChanges"));
            let [change @ Value::Object(_)] = changes else { continue };
            let Some(file) = change["textDocument"]["uri"].as_str() else { continue };
            let saved =
                std::fs::read_to_string(url::Url::parse(file).unwrap().to_file_path().unwrap()).unwrap();
            editor.type_in(file, saved.trim_start_matches('\u{feff}'));
            editor.type_in(file, &editor.edited(file, items(change, "edits")));
            let count = |all: &[Value]| rules(all).into_iter().filter(|other| *other == rule).count();
            let left = editor.diagnostics(uri);
            if count(&left) >= count(diagnostics) && left.contains(diagnostic) {
                return Err(format!("{rule} outlives its fix"));
            }
            mended.insert(rule.into());
            editor.close(file);
        }
    }
    Ok(())
}
