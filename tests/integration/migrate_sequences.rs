//! Whatever edits on both sides, migrations and undos follow each other, no edit to a copy is lost and nothing runs twice.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regex::Regex;
use serde_json::{Map, Value, json};

use crate::migrate::migrate;
use crate::support::{Node, Tree, contents, items};
use crate::undo::STATE;

/// Every version of a thing holds its name and a number, as `hook1-v7`. An edit of its copy adds `-mine9`.
const THINGS: [&str; 10] =
    ["skill1", "asset1", "command1", "server1", "server2", "hook1", "hook2", "rule1", "rule2", "plugin1"];

#[derive(Clone, Debug)]
enum Event {
    EditOriginal(&'static str),
    DeleteOriginal(&'static str),
    EditCopy(&'static str),
    Migrate { prunes: bool },
    Undo,
    LoseRecord,
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        8 => select(&THINGS).prop_map(Event::EditOriginal),
        2 => select(&THINGS).prop_map(Event::DeleteOriginal),
        4 => select(&THINGS).prop_map(Event::EditCopy),
        5 => any::<bool>().prop_map(|prunes| Event::Migrate { prunes }),
        1 => Just(Event::Undo),
        1 => Just(Event::LoseRecord),
    ]
}

/// `versions` holds the text of each thing that exists.
fn write_originals(tree: &Tree, versions: &BTreeMap<&str, String>) {
    _ = fs::remove_dir_all(tree.path("home/.claude"));
    let (mut servers, mut groups, mut plugins) = (Map::new(), Vec::new(), Map::new());
    for (name, text) in versions {
        let write = |path: &str, text: String| _ = tree.write(&format!("home/.claude/{path}"), text);
        let skill = |body| format!("---\nname: {name}\ndescription: Helps\n---\n{body}\n");
        match name.trim_end_matches(char::is_numeric) {
            "skill" => write(&format!("skills/{name}/SKILL.md"), skill(&**text)),
            "asset" => {
                write(&format!("skills/{name}/SKILL.md"), skill("Work."));
                write(&format!("skills/{name}/more/a.txt"), text.clone());
            }
            "command" => write(&format!("commands/{name}.md"), text.clone()),
            "rule" => write(&format!("rules/{name}.md"), format!("# Rule\n\n{text}\n")),
            "server" => _ = servers.insert(name.to_string(), json!({"command": "cat", "env": {"A": text}})),
            "hook" => {
                let program = if *name == "hook1" { "echo" } else { "cat" };
                groups.push(json!({"matcher": "Bash", "hooks": [{"type": "command", "command": format!("{program} {text}")}]}));
            }
            _ => {
                let root = format!("plugins/cache/{}", text.len());
                write(&format!("{root}/.claude-plugin/plugin.json"), json!({"name": name}).to_string());
                write(&format!("{root}/commands/tidy.md"), text.clone());
                plugins.insert(
                    format!("{name}@acme"),
                    json!([{"installPath": tree.path(&format!("home/.claude/{root}"))}]),
                );
            }
        }
    }
    let switches: Value = plugins.keys().map(|id| (id, true)).collect();
    tree.write("home/.claude.json", json!({"mcpServers": servers}).to_string())
        .write(
            "home/.claude/settings.json",
            json!({"hooks": {"PostToolUse": groups}, "enabledPlugins": switches}).to_string(),
        )
        .write("home/.claude/plugins/installed_plugins.json", json!({"plugins": plugins}).to_string());
}

fn check(to: &str, events: &[Event]) {
    let tree = Tree::with(&[(
        "home/.config/riot/config.json",
        r#"{"providers": [], "activeProvider": "", "activeModel": ""}"#,
    )]);
    let host = tree.path(if to == "riot" { "home/.config/riot" } else { "home/.zcode" });
    let files = || {
        let text = |(path, node)| {
            if let Node::File(bytes, _) = node {
                Some((path, String::from_utf8(bytes).unwrap()))
            } else {
                None
            }
        };
        Vec::from_iter(
            contents(&tree).into_iter().filter(|(path, _)| path.starts_with(&host)).filter_map(text),
        )
    };
    let copies_of = |name: &str| {
        let pattern = Regex::new(&format!(r"{name}-v[\w-]+")).unwrap();
        Vec::from_iter(
            files().iter().flat_map(|(_, text)| pattern.find_iter(text).map(|it| it.as_str().to_owned())),
        )
    };
    let mut versions: BTreeMap<_, _> = THINGS.map(|name| (name, format!("{name}-v0"))).into();
    let (mut edits, mut has_lost_record, run) = (BTreeMap::new(), false, Event::Migrate { prunes: false });
    write_originals(&tree, &versions);
    for (number, event) in [&run].into_iter().chain(events).chain([&run]).enumerate() {
        match *event {
            Event::EditOriginal(name) => _ = versions.insert(name, format!("{name}-v{number}")),
            Event::DeleteOriginal(name) => _ = versions.remove(name),
            Event::EditCopy(name) => {
                let Some(old) = copies_of(name).pop() else { continue };
                let new = format!("{old}-mine{number}");
                files()
                    .into_iter()
                    .for_each(|(path, text)| fs::write(path, text.replace(&old, &new)).unwrap());
                edits.insert(name, new);
            }
            Event::Undo => _ = tree.run(&["fix", "--undo"]),
            Event::LoseRecord => {
                has_lost_record |= fs::remove_file(tree.path(STATE).join("copies.json")).is_ok()
            }
            Event::Migrate { prunes } => {
                let options = &["--to", to, "--prune"][..2 + usize::from(prunes)];
                let before = THINGS.map(copies_of);
                let plan = migrate(&tree, "claude", options);
                assert!(items(&plan, "items").iter().all(|row| row["failed"] == false), "{plan:#}");
                for (name, before) in THINGS.into_iter().zip(before) {
                    // One hook in place of another of its matcher is an edit, and an edited hook may be any that is missing.
                    let is_hook = name.starts_with("hook");
                    let is_unsure = has_lost_record
                        || edits.keys().any(|it: &&str| *it == name || (is_hook && it.starts_with("hook")));
                    match versions.get(name) {
                        _ if is_unsure => {}
                        Some(text) => {
                            assert_eq!(copies_of(name), std::slice::from_ref(text), "step {number}: {plan:#}")
                        }
                        None if prunes => assert!(copies_of(name).is_empty(), "step {number}: {plan:#}"),
                        None => assert!(is_hook || copies_of(name) == before, "step {number}: {plan:#}"),
                    }
                }
                assert_eq!(migrate(&tree, "claude", options)["written"], false, "step {number}");
            }
        }
        write_originals(&tree, &versions);
        for name in THINGS {
            let copies = copies_of(name);
            assert!(copies.len() <= 1, "step {number} doubled {copies:?}");
            assert!(
                edits.get(name).is_none_or(|edit| copies.contains(edit)),
                "step {number} lost {:?}",
                edits[name]
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        max_shrink_iters: 48,
        rng_seed: RngSeed::Fixed(25),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_edit_to_a_copy_is_lost_and_nothing_runs_twice(
        to in select(&["zcode", "riot"]),
        events in prop::collection::vec(event(), 0..30),
    ) {
        check(to, &events);
    }
}
