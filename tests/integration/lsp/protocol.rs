//! The server's life, and what must not end it.

use serde_json::{Value, json};

use super::editor::{Editor, rules};
use super::{CONFIG, NAMELESS, SKILL};
use crate::support::Tree;

#[test]
fn requests_out_of_turn_are_refused_and_the_exit_status_tells_of_shutdown() {
    let tree = Tree::new();
    let mut editor = Editor::spawn(&tree, &[]);
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    editor.initialize(json!({"rootUri": null}));
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!((editor.exit_code(), Editor::start(&tree).exit_code()), (Some(0), Some(1)));
}

#[test]
fn a_message_that_is_no_json_rpc_ends_it_with_status_1() {
    let (tree, nested) = (Tree::new(), "[".repeat(100_000));
    for body in [&b"{\"id\": 1, "[..], b"", b"\xff\xfe", b"[]", b"{}", b"null", nested.as_bytes()] {
        let mut editor = Editor::start(&tree);
        editor.send(body);
        editor.wait_for(|heard| heard["method"] == "window/showMessage");
        assert_eq!(editor.exit_code(), Some(1));
    }
}

#[test]
fn no_wrong_parameter_ends_it() {
    let tree = Tree::new();
    let mut editor = Editor::start(&tree);
    assert_eq!(editor.request("unheard-of", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!([1]))["error"]["code"], -32602);
    for uri in [json!("untitled:1"), json!("file:///%ff%00"), json!("not a uri"), json!(7)] {
        let document = json!({"uri": uri, "languageId": "json", "version": 1, "text": "{"});
        for method in ["didChange", "didOpen", "didSave", "didClose", "didClose"] {
            let params = json!({"textDocument": document, "contentChanges": []});
            editor.notify(&format!("textDocument/{method}"), params);
            editor.shown();
        }
    }
    assert_eq!(editor.hover(SKILL, u32::MAX, u32::MAX), "");
    assert_eq!(rules(&editor.type_in(SKILL, NAMELESS)), ["skill-name-missing"]);
}

#[test]
fn a_folder_that_does_not_exist_is_named_once() {
    let tree = Tree::new();
    let mut editor = Editor::spawn(&tree, &[]);
    editor.initialize(json!({"rootUri": editor.uri("gone")}));
    editor.type_in(SKILL, "");
    editor.type_in(SKILL, NAMELESS);
    let said = editor.heard.iter().filter(|message| message["method"] == "window/showMessage");
    assert_eq!(said.filter(|message| message.to_string().contains("gone: no such folder")).count(), 1);
}

#[test]
fn a_file_may_be_typed_letter_by_letter() {
    let config = r#"{"hooks": {"events": {"Stop": [{"matcher": "技(", "hooks": [{"type": "command", "command": "a \"b\u00e9"}]}]}}}"#;
    let tree = Tree::with(&[(CONFIG, "{}"), (SKILL, "")]);
    let mut editor = Editor::start(&tree);
    for (name, text) in
        [(CONFIG, config), (SKILL, "---\r\nname: \"技😀\"\r\ndescription: >\r\n  a\r\n---\r\n")]
    {
        for (end, _) in text.char_indices() {
            for diagnostic in editor.type_in(name, &text[..end]) {
                assert!(text[..end].contains(&super::editor::underlined(&text[..end], &diagnostic)));
                editor.fixes(name, &diagnostic);
            }
            editor.hover(name, 0, end as u32);
        }
    }
}
