//! What is underlined where, and what hovering says.

use serde_json::json;

use super::editor::{Editor, rules, underlined};
use super::{CONFIG, NAMELESS, NONE, SKILL, SOUND, USER_SKILL};
use crate::support::{Tree, items};

#[test]
fn unsaved_text_counts_until_the_file_is_closed() {
    let tree = Tree::with(&[(SKILL, SOUND)]);
    let mut editor = Editor::start(&tree);
    assert_eq!(rules(&editor.type_in(SKILL, SOUND)), NONE);
    let found = editor.type_in(SKILL, NAMELESS);
    assert_eq!((rules(&found), &found[0]["severity"]), (vec!["skill-name-missing"], &json!(1)));
    assert!(found[0]["message"].as_str().unwrap().contains("\nFix: "));
    editor.close(SKILL);
    assert_eq!((rules(&editor.diagnostics(SKILL)), tree.read(SKILL)), (vec![], SOUND.into()));
}

#[test]
fn a_file_that_was_never_saved_is_checked() {
    let tree = Tree::new();
    let mut editor = Editor::start(&tree);
    assert_eq!(rules(&editor.type_in(SKILL, SOUND)), NONE);
    assert_eq!(rules(&editor.type_in(SKILL, NAMELESS)), ["skill-name-missing"]);
    assert!(!tree.path("repo/.zcode").exists());
}

#[test]
fn it_shows_what_doctor_finds() {
    let tree = Tree::demo();
    let (report, mut editor) = (tree.json(&[]), Editor::start(&tree));
    let shown = editor.shown();
    assert_eq!(shown.values().map(Vec::len).sum::<usize>(), items(&report, "findings").len());
    for finding in items(&report, "findings") {
        let uri = url::Url::from_file_path(finding["path"].as_str().unwrap()).unwrap();
        let line = finding["line"].as_u64().unwrap_or(1) - 1;
        let mut here = shown[uri.as_str()].iter().filter(|found| found["range"]["start"]["line"] == line);
        assert!(here.any(|found| found["code"] == finding["rule"]), "{finding}");
    }
}

#[test]
fn ranges_count_utf16_units_in_open_and_closed_files_however_they_are_saved() {
    let text = "{\r\n\"说明\": \"技能😀\", \"hooks\": {\"events\": {\"停止😀\": []}}}";
    for text in [text, &text.replace("\r\n", "")] {
        for saved in [text.to_owned(), format!("\u{feff}{text}")] {
            let tree = Tree::with(&[(CONFIG, &saved)]);
            let mut editor = Editor::start(&tree);
            let typed = text.replace("技能", "技能😀😀");
            for (text, found) in
                [(text, editor.diagnostics(CONFIG)), (&typed, editor.type_in(CONFIG, &typed))]
            {
                let event = found.iter().find(|found| found["code"] == "config-unknown-hook-event");
                assert_eq!(underlined(text, event.unwrap()), "\"停止😀\"");
            }
        }
    }
}

#[test]
fn an_encoding_that_the_editor_hides_still_counts() {
    let text = "{\"a\": \"技\"}";
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let (marked, gbk) = (format!("\u{feff}{text}").into_bytes(), b"{\"a\": \"\xbc\xbc\"}".to_vec());
    for saved in [marked, utf16, gbk] {
        let tree = Tree::new();
        tree.write("repo/.riot/hooks.json", saved);
        let mut editor = Editor::start(&tree);
        let closed = editor.diagnostics("repo/.riot/hooks.json");
        assert!(rules(&closed).iter().any(|rule| rule.starts_with("file-")), "{closed:?}");
        for typed in [text, &format!("{text}\n")] {
            assert_eq!(rules(&editor.type_in("repo/.riot/hooks.json", typed)), rules(&closed));
        }
    }
}

#[test]
fn renaming_one_skill_marks_the_other_that_it_shadows() {
    let other = SOUND.replace("ship", "sail");
    let winner = "home/.zcode/skills/sail/SKILL.md";
    let tree = Tree::with(&[(SKILL, SOUND), (winner, &other)]);
    let mut editor = Editor::start(&tree);
    editor.type_in(winner, SOUND);
    let found = editor.diagnostics(SKILL);
    assert_eq!(rules(&found), ["skill-shadowed"]);
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], editor.uri(winner));
    assert!(editor.hover(SKILL, 1, 7).contains("is **shadowed** in ZCode"));
    assert!(editor.hover(winner, 1, 7).contains("It shadows `.zcode"));
    editor.type_in(winner, &other);
    assert_eq!(rules(&editor.diagnostics(SKILL)), NONE);
}

#[test]
fn hover_tells_of_the_entry_under_the_cursor() {
    let config = r#"{"mcp": {"servers": {
  "文档": {"url": "https://h.example/a", "type": "http"},
  "*[x](y)`": {"url": "https://h.example/b", "type": "http", "enabled": false}
}}}"#;
    let tree = Tree::with(&[(CONFIG, "{}"), ("repo/notes.md", "")]);
    let mut editor = Editor::start(&tree);
    editor.type_in(CONFIG, config);
    assert_eq!(editor.hover(CONFIG, 1, 3), "MCP server `文档` is **active** in ZCode: the host loads it");
    assert!(editor.hover(CONFIG, 2, 20).starts_with(r"MCP server \*\[x\](y)\` is **disabled**"));
    assert!(editor.hover(CONFIG, 0, 0).starts_with("config file `config.json` is **active**"));
    assert_eq!(editor.hover("repo/notes.md", 0, 0), "");
}

#[test]
fn a_change_on_disk_is_seen_unasked() {
    let tree = Tree::with(&[(SKILL, SOUND)]);
    let mut editor = Editor::start(&tree);
    editor.type_in(SKILL, SOUND);
    tree.write(USER_SKILL, SOUND);
    editor.comes_to(SKILL, &["skill-shadowed"]);
    // An open file that is deleted does not live on in the editor's copy.
    editor.type_in(USER_SKILL, SOUND);
    std::fs::remove_dir_all(tree.path("home/.zcode")).unwrap();
    editor.comes_to(SKILL, &NONE);
}

#[test]
fn a_file_keeps_the_editors_spelling_of_its_uri() {
    let name = "repo/.zcode/skills/技能 a+b#/SKILL.md";
    let tree = Tree::with(&[(name, NAMELESS)]);
    let mut editor = Editor::start(&tree);
    assert_eq!(rules(&editor.diagnostics(name)), ["skill-name-missing"]);
    // As VS Code writes it, drive letter and all.
    let path = editor.uri(name).replace("file:///", "").replace('+', "%2B").replace("%E6", "%e6");
    let path = path
        .split_once(':')
        .map_or(path.clone(), |(drive, rest)| format!("{}%3A{rest}", drive.to_lowercase()));
    assert_eq!(rules(&editor.type_in(&format!("file:///{path}"), NAMELESS)), ["skill-name-missing"]);
    assert_eq!(rules(&editor.diagnostics(name)), NONE);
}

#[cfg(unix)]
#[test]
fn a_file_opened_behind_its_link_is_the_same_file() {
    let tree = Tree::with(&[("store/ship/SKILL.md", SOUND)]);
    tree.link("home/.zcode/skills/ship", "{{root}}/store/ship");
    let mut editor = Editor::start(&tree);
    editor.type_in("store/ship/SKILL.md", SOUND);
    assert_eq!(rules(&editor.type_in("store/ship/SKILL.md", NAMELESS)), ["skill-name-missing"]);
}

#[test]
fn a_file_of_a_deeper_folder_is_judged_by_a_session_there() {
    let name = "repo/web/.zcode/skills/ship/SKILL.md";
    let tree = Tree::with(&[(name, SOUND), (USER_SKILL, "---\nname: x\n---\n")]);
    let mut editor = Editor::start(&tree);
    editor.type_in(name, SOUND);
    assert!(editor.hover(name, 1, 0).contains("only to a session opened in"));
    assert_eq!(rules(&editor.type_in(name, NAMELESS)), ["skill-name-missing"]);
    assert_eq!(rules(&editor.diagnostics(USER_SKILL)), ["skill-description-missing"]);
}

#[test]
fn a_plugins_source_is_checked_before_it_is_installed() {
    let (manifest, skill) =
        ("repo/tools/kit/.zcode-plugin/plugin.json", "repo/tools/kit/skills/ship/SKILL.md");
    let tree = Tree::with(&[(manifest, r#"{"name": "kit"}"#), (skill, SOUND)]);
    let mut editor = Editor::start(&tree);
    assert_eq!(rules(&editor.type_in(skill, SOUND)), NONE);
    assert_eq!(rules(&editor.type_in(skill, NAMELESS)), ["skill-name-missing"]);
    assert!(rules(&editor.type_in(manifest, r#"{"name": "Kit"}"#)).contains(&"plugin-manifest-invalid"));
}

#[test]
fn a_path_that_fails_for_those_who_install_a_plugin_is_shown() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh a.sh"}]}]}}"#;
    let manifest = ("repo/.zcode-plugin/plugin.json", r#"{"name": "kit"}"#);
    let tree = Tree::with(&[manifest, ("repo/a.sh", "exit 0\n"), ("repo/hooks/hooks.json", "{}")]);
    let mut editor = Editor::start(&tree);
    assert!(rules(&editor.type_in("repo/hooks/hooks.json", hooks)).contains(&"plugin-path-relative"));
}

#[cfg(unix)]
#[test]
fn a_hooks_script_is_checked_as_it_is_typed() {
    let hook = r#"{"type": "command", "command": "{{root}}/home/stop.sh"}"#;
    let config =
        format!(r#"{{"hooks": {{"enabled": true, "events": {{"Stop": [{{"hooks": [{hook}]}}]}}}}}}"#);
    let tree = Tree::with(&[(CONFIG, &config), ("home/stop.sh", "#!/bin/sh\r\necho\r\n")]);
    let mut editor = Editor::spawn(&tree, &["--os", "linux"]);
    editor.initialize(json!({"rootUri": editor.uri("repo")}));
    let has_returns = |editor: &mut Editor| json!(editor.shown()).to_string().contains("script-crlf");
    // As Zed sends it, without the line ends that it will save.
    editor.type_in("home/stop.sh", "#!/bin/sh\necho a\n");
    assert!(has_returns(&mut editor) && editor.hover("home/stop.sh", 0, 0).starts_with("hook `Stop`"));
    editor.type_in("home/stop.sh", "#!/bin/sh\r\necho a\r\n");
    editor.type_in("home/stop.sh", "#!/bin/sh\necho a\n");
    assert!(!has_returns(&mut editor));
}

#[test]
fn each_workspace_folder_has_its_session() {
    let other = "other/.zcode/skills/ship/SKILL.md";
    let tree = Tree::with(&[(SKILL, NAMELESS), (other, NAMELESS), (USER_SKILL, NAMELESS)]);
    let mut editor = Editor::spawn(&tree, &[]);
    let [repo, second] = ["repo", "other"].map(|name| json!({"uri": editor.uri(name), "name": name}));
    editor.initialize(json!({"workspaceFolders": [repo, second]}));
    assert_eq!([SKILL, other, USER_SKILL].map(|name| editor.diagnostics(name).len()), [1, 1, 1]);
    editor
        .notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": [second]}}));
    assert_eq!([SKILL, other, USER_SKILL].map(|name| editor.diagnostics(name).len()), [1, 0, 1]);
}

#[test]
fn settings_apply_as_they_are_typed_and_their_faults_are_shown() {
    let tree = Tree::with(&[(SKILL, NAMELESS)]);
    let mut editor = Editor::start(&tree);
    let broken = "[rules]\nskill-name-missing = \"of\"\n";
    let found = editor.type_in("repo/zdiag.toml", broken);
    assert_eq!(underlined(broken, &found[0]), "skill-name-missing = \"of\"");
    assert_eq!(rules(&editor.diagnostics(SKILL)), ["skill-name-missing"]);
    assert!(editor.type_in("repo/zdiag.toml", &broken.replace("of", "off")).is_empty());
    assert_eq!(rules(&editor.diagnostics(SKILL)), NONE);
}

#[test]
fn the_language_is_the_editors_unless_one_is_given() {
    let tree = Tree::with(&[(SKILL, NAMELESS)]);
    for (arguments, heading) in [(&[][..], "修复："), (&["--lang", "en", "--stdio"], "Fix: ")] {
        let mut editor = Editor::spawn(&tree, arguments);
        editor.initialize(json!({"rootUri": editor.uri("repo"), "locale": "zh-cn"}));
        assert!(editor.diagnostics(SKILL)[0]["message"].as_str().unwrap().contains(heading));
    }
}

#[cfg(unix)]
#[test]
fn the_server_outlives_the_folder_that_it_was_started_in() {
    let tree = Tree::with(&[(SKILL, NAMELESS)]);
    let mut editor = Editor::spawn_in(&tree, "repo", &[]);
    editor.initialize(json!({"rootUri": editor.uri("repo")}));
    for _ in 0..2 {
        editor.comes_to(SKILL, &["skill-name-missing"]);
        std::fs::remove_dir_all(tree.path("repo")).unwrap();
        editor.comes_to(SKILL, &[]);
        tree.write(SKILL, NAMELESS);
    }
    editor.comes_to(SKILL, &["skill-name-missing"]);
}
