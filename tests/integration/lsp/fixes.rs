//! Quick fixes, applied as an editor would.

use serde_json::{Value, json};

use super::editor::{Editor, rules};
use super::{CONFIG, NAMELESS, NONE, SKILL};
use crate::support::{Tree, items};

fn edits(fix: &Value) -> &[Value] {
    items(&fix["edit"]["documentChanges"][0], "edits")
}

#[test]
fn a_fix_edits_the_unsaved_text_and_mends_only_its_own_finding() {
    let tree = Tree::with(&[(CONFIG, "{}")]);
    let mut editor = Editor::start(&tree);
    let found = editor.type_in(CONFIG, "{\r\n\"a\": [\"技😀\",],\r\n\"b\": [1,]}");
    assert_eq!(rules(&found), ["json-trailing-comma"; 2]);
    let mended = ["{\r\n\"a\": [\"技😀\"],\r\n\"b\": [1,]}", "{\r\n\"a\": [\"技😀\",],\r\n\"b\": [1]}"];
    for (diagnostic, mended) in found.iter().zip(mended) {
        let fix = &editor.fixes(CONFIG, diagnostic)[0];
        assert_eq!((editor.edited(CONFIG, edits(fix)).as_str(), &fix["isPreferred"]), (mended, &json!(true)));
        assert!(fix["edit"]["documentChanges"][0]["textDocument"]["version"].is_number());
    }
    assert_eq!(tree.read(CONFIG), "{}");
}

#[test]
fn a_file_that_was_never_saved_can_be_fixed_in_an_editor_that_declares_nothing() {
    let tree = Tree::new();
    let mut editor = Editor::spawn(&tree, &[]);
    editor.initialize(json!({"rootUri": editor.uri("repo"), "capabilities": {}}));
    let found = editor.type_in(SKILL, NAMELESS);
    let fix = &editor.fixes(SKILL, &found[0])[0];
    let mended = editor.edited(SKILL, items(&fix["edit"]["changes"], &editor.uri(SKILL)));
    assert_eq!(rules(&editor.type_in(SKILL, &mended)), NONE, "{mended}");
}

#[test]
fn a_misplaced_file_is_moved_by_the_editor() {
    let (wrong, right) = ("repo/.zcode/command/ship.md", "repo/.zcode/commands/ship.md");
    let tree = Tree::with(&[(wrong, "Ship it.\n")]);
    let mut editor = Editor::start(&tree);
    let found = editor.type_in(wrong, "Ship it now.\n");
    let fix = &editor.fixes(wrong, &found[0])[0];
    assert!(fix["title"].as_str().unwrap().contains("unsafe") && fix["isPreferred"] == false);
    let rename = json!({"kind": "rename", "oldUri": editor.uri(wrong), "newUri": editor.uri(right)});
    assert_eq!(fix["edit"]["documentChanges"], json!([rename]));
}

#[test]
fn a_hidden_bom_is_removed_on_disk_once_the_file_is_saved_and_can_be_put_back() {
    let tree = Tree::with(&[(CONFIG, "\u{feff}{}")]);
    let mut editor = Editor::start(&tree);
    for (typed, saved, said) in [("{ }", "\u{feff}{}", "Save the file"), ("{}", "{}", "--undo")] {
        let found = editor.type_in(CONFIG, typed);
        let fix = editor.fixes(CONFIG, &found[0]).remove(0);
        assert!(fix["edit"].is_null() && fix["title"].as_str().unwrap().ends_with("(writes the file)"));
        editor.request("workspace/executeCommand", fix["command"].clone());
        assert_eq!(tree.read(CONFIG), saved);
        assert!(editor.heard.iter().any(|message| message["params"]["message"].to_string().contains(said)));
    }
    assert_eq!(rules(&editor.diagnostics(CONFIG)), NONE);
    assert_eq!((tree.run(&["fix", "--undo"]).code, tree.read(CONFIG)), (0, "\u{feff}{}".into()));
}

#[test]
fn what_fix_holds_back_is_not_offered() {
    let tree = Tree::with(&[(CONFIG, "{\"a\": 1,}")]);
    let mut locked = std::fs::metadata(tree.path(CONFIG)).unwrap().permissions();
    locked.set_readonly(true);
    std::fs::set_permissions(tree.path(CONFIG), locked).unwrap();
    let mut editor = Editor::start(&tree);
    let found = editor.diagnostics(CONFIG);
    assert_eq!((rules(&found), editor.fixes(CONFIG, &found[0])), (vec!["json-trailing-comma"], vec![]));
}

#[test]
fn what_the_gate_refuses_is_not_offered() {
    let agent = "repo/.zcode/agents/review.md";
    for (key, offered) in [("color: red", 1), ("readonly: true", 0)] {
        let tree = Tree::with(&[(agent, &format!("---\ndescription: Helps\n{key}\n---\nWork.\n"))]);
        let mut editor = Editor::start(&tree);
        let found = editor.diagnostics(agent);
        let fixes = found.iter().flat_map(|diagnostic| editor.fixes(agent, diagnostic));
        assert_eq!(fixes.count(), offered, "{key}");
    }
}

#[test]
fn no_message_repeats_a_secret() {
    let config = r#"{"mcp":{"servers":{"db":{"command":"nowhere --key hunter2hunter2","env":{"K":"hunter2hunter2",},"disabled":false}}}}"#;
    let tree = Tree::with(&[(CONFIG, "{}")]);
    let mut editor = Editor::start(&tree);
    for text in [config, &config.replace(",}", "}")] {
        let found = editor.type_in(CONFIG, text);
        assert!(found.iter().flat_map(|diagnostic| editor.fixes(CONFIG, diagnostic)).count() > 0);
        assert!(editor.hover(CONFIG, 0, 30).contains("`db`"));
    }
    editor.request("textDocument/hover", json!({"position": "hunter2"}));
    editor.send(format!("{config} hunter2").as_bytes());
    editor.wait_for(|heard| heard["method"] == "window/showMessage");
    assert!(!json!(editor.heard).to_string().contains("hunter2"));
}
