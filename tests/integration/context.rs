//! `zdiag context`: its figures, and that following its cuts brings each budget back.
#![cfg(unix)]

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::large::{self, USER_CONFIG};
use crate::support::live::{Server, respond, respond_with};
use crate::support::{self, Tree, items, problems};

const OVER_BUDGET: &str = "skill-listing-over-budget";

static SCHEMA: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    jsonschema::validator_for(&serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap())
        .unwrap()
});

fn load(tree: &Tree, kind: &str, arguments: &[&str]) -> Value {
    let report = tree.json(&[&["context"], arguments].concat());
    assert!(SCHEMA.is_valid(&report));
    items(&report["context"][0], "loads").iter().find(|load| load["kind"] == kind).unwrap().clone()
}

fn merge(base: &mut Value, more: &Value) {
    match more.as_object().filter(|_| base.is_object()) {
        Some(members) => members.iter().for_each(|(key, value)| merge(&mut base[key], value)),
        None => *base = more.clone(),
    }
}

fn merge_into(path: &std::path::Path, more: &Value) {
    let mut config =
        std::fs::read_to_string(path).map_or(json!({}), |text| serde_json::from_str(&text).unwrap());
    merge(&mut config, more);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, config.to_string()).unwrap();
}

fn active_skills(tree: &Tree) -> Vec<String> {
    let report = tree.json(&["skills", "--status", "active"]);
    let mut names: Vec<_> = items(&report, "entries").iter().map(|skill| skill["name"].to_string()).collect();
    names.sort();
    names.dedup();
    names
}

/// Makes every cut, checks that the listing then fits with no new alarm, and returns each sort of step.
fn follow(tree: &Tree) -> Vec<String> {
    let (before, listing) = (tree.json(&[]), load(tree, "skill", &[]));
    let (mut steps, mut saved) = (Vec::new(), 0);
    let description = regex::Regex::new("description: .*").unwrap();
    for cut in items(&listing, "cuts") {
        let path = std::path::Path::new(cut["path"].as_str().unwrap());
        match cut["action"].as_str().unwrap() {
            "switch-off" => merge_into(path, &cut["merge"]),
            "remove-link" => {
                assert!(!path.exists() || (path.is_symlink() && std::fs::remove_file(path).is_ok()))
            }
            _ => {
                let short = format!("description: {}", "x".repeat(cut["length"].as_u64().unwrap() as usize));
                let text = std::fs::read_to_string(path).unwrap();
                std::fs::write(path, &*description.replace(&text, short)).unwrap();
            }
        }
        saved += cut["saves"].as_u64().unwrap();
        steps.push(format!("{} {}", cut["action"].as_str().unwrap(), cut["reason"].as_str().unwrap()));
    }
    let (after, budget) = (tree.json(&[]), load(tree, "skill", &[])["budget"].take());
    assert_eq!(budget["needed"], listing["budget"]["needed"].as_u64().unwrap() - saved);
    assert!(budget["needed"].as_u64() <= budget["limit"].as_u64(), "{budget}");
    assert!(problems(&after).iter().all(|rule| *rule != OVER_BUDGET && problems(&before).contains(rule)));
    steps.dedup();
    steps
}

fn with_skills(folder: &str, count: usize) -> Tree {
    let tree = large::empty();
    for name in (0..count).map(large::name) {
        tree.write(&format!("home/{folder}/{name}/SKILL.md"), large::skill(&name, 7));
    }
    tree
}

fn server_with_tools(count: usize) -> Server {
    Server::new(move |request, stream| {
        let tool = |index| json!({"name": format!("tool_{index}"), "description": "Does it. ".repeat(440), "inputSchema": {"type": "object"}});
        match request.method() {
            "tools/list" => respond_with(
                stream,
                Some(request.result(json!({"tools": Vec::from_iter((0..count).map(tool))}))),
            ),
            _ if request.verb == "POST" => respond_with(stream, request.usual_answer()),
            _ => respond(stream, 405, "", ""),
        }
    })
}

#[test]
fn the_cuts_bring_a_large_listing_within_its_budget() {
    let tree = large::set_up();
    assert_eq!(tree.run(&["context", "--fail-on", "warning"]).code, 1);
    assert_eq!(follow(&tree), ["switch-off identical-copy", "switch-off shadowed", "switch-off long"]);
    assert_eq!(tree.run(&["context", "--fail-on", "warning"]).code, 0);
    assert!(active_skills(&tree).len() > 100);
}

#[test]
fn so_does_the_text_that_it_prints() {
    let tree = large::set_up();
    let text = tree.run(&["context", "--all"]).stdout;
    let printed = &text[text.find("\n{\n").unwrap()..text.find("\n}\n").unwrap() + 2];
    merge_into(&tree.path(USER_CONFIG), &serde_json::from_str(printed).unwrap());
    assert!(!problems(&tree.json(&[])).contains(&OVER_BUDGET));
}

#[test]
fn a_little_too_much_takes_shorter_descriptions_and_loses_no_skill() {
    let tree = with_skills(".zcode/skills", 60);
    let needed = load(&tree, "skill", &[])["budget"]["needed"].as_u64().unwrap();
    merge_into(&tree.path(USER_CONFIG), &json!({"skills": {"metadataBudget": needed}}));
    assert_eq!(load(&tree, "skill", &[])["cuts"], json!([]));
    merge_into(&tree.path(USER_CONFIG), &json!({"skills": {"metadataBudget": needed - 1}}));
    assert_eq!(follow(&tree), ["shorten long"]);
    assert_eq!(active_skills(&tree).len(), 60);
}

#[test]
fn a_linked_copy_is_unlinked_since_a_switch_would_take_both() {
    let names = || (0..40).map(large::name);
    let link_each = |tree: &Tree, from: &str, to: &str| {
        names().for_each(|name| {
            _ = tree.link(&format!("home/{from}/{name}"), &format!("{{{{root}}}}/home/{to}/{name}"))
        });
    };
    let trees = [".agents/skills", ".agents/skills", "store", "store"].map(|folder| with_skills(folder, 40));
    link_each(&trees[0], ".zcode/skills", ".agents/skills");
    for tree in &trees[2..] {
        link_each(tree, ".agents/skills", "store");
    }
    link_each(&trees[2], ".zcode/skills", ".agents/skills");
    for tree in [&trees[1], &trees[3]] {
        tree.link("home/.zcode/skills", "../.agents/skills");
    }
    for tree in &trees {
        assert_eq!(follow(tree), ["remove-link identical-copy"]);
        assert_eq!(active_skills(tree).len(), 40);
    }
}

#[test]
fn a_link_above_the_skills_goes_only_if_it_leads_to_nothing_else() {
    let tree = Tree::new();
    for name in (0..40).map(large::name) {
        tree.write(&format!("repo/.agents/skills/{name}/SKILL.md"), large::skill(&name, 7));
    }
    tree.link("repo/.zcode", ".agents");
    let first_cut = || load(&tree, "skill", &["--assume-trusted"])["cuts"][0].clone();
    assert_eq!(first_cut()["action"], "remove-link");
    assert_eq!(first_cut()["path"], tree.path("repo/.zcode").to_str().unwrap());
    tree.write("repo/.agents/config.json", "{}");
    assert_ne!(first_cut()["action"], "remove-link");
}

#[test]
fn a_switch_goes_where_it_has_the_last_word_and_spares_a_plugin_with_hooks() {
    let tree = with_skills("plugins/a/skills", 70);
    support::copy(&tree.path("home/plugins/a"), &tree.path("home/plugins/b"));
    for name in (70..140).map(large::name) {
        tree.write(&format!("home/plugins/c/skills/{name}/SKILL.md"), large::skill(&name, 7));
    }
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "cat"}]}]}});
    tree.write("home/plugins/a/hooks/hooks.json", hooks.to_string());
    let folders = ["a", "b", "c"].map(|name| {
        tree.write(
            &format!("home/plugins/{name}/.zcode-plugin/plugin.json"),
            json!({"name": name}).to_string(),
        );
        tree.path(&format!("home/plugins/{name}"))
    });
    merge_into(&tree.path(USER_CONFIG), &json!({"plugins": {"dirs": folders}}));
    merge_into(
        &tree.path("home/shop/.zcode/config.json"),
        &json!({"plugins": {"enabledPlugins": {"c@inline": true}}}),
    );
    follow(&tree);
    let report = tree.json(&["plugins"]);
    let statuses: Vec<_> = items(&report, "entries").iter().map(|plugin| &plugin["status"]).collect();
    assert_eq!(statuses, ["active", "active", "disabled"]);
}

#[test]
fn identical_copies_are_named_within_the_budget_too() {
    let tree = with_skills(".zcode/skills", 2);
    support::copy(&tree.path("home/.zcode/skills"), &tree.path("home/.agents/skills"));
    assert!(tree.text(&["context"]).contains("Disable 2 identical copies"));
    assert_eq!(follow(&tree), ["switch-off identical-copy"]);
    assert_eq!(active_skills(&tree).len(), 2);
}

#[test]
fn the_figures_are_those_of_the_text_that_the_model_gets() {
    const HEADING: usize = 65;
    for count in [3, 100] {
        let tree = with_skills(".zcode/skills", count);
        let listing = tree.json(&["skills", "--listing"])["previews"][0]["text"].take();
        assert_eq!(
            load(&tree, "skill", &[])["characters"],
            listing.as_str().unwrap().chars().count() + HEADING
        );
    }
    let file = load(&Tree::with(&[("repo/AGENTS.md", "测试测试 test\n")]), "instructions", &[]);
    assert_eq!([&file["characters"], &file["tokens"], &file["budget"]["needed"]], [9, 5, 18]);
}

#[test]
fn instructions_past_their_limit_fit_once_shortened_by_what_it_says() {
    for (host, limit) in [("zcode", 102_400), ("riot", 65_536)] {
        let tree = Tree::new();
        tree.write("repo/AGENTS.md", "x".repeat(110_000) + "\n");
        let file = load(&tree, "instructions", &["--host", host]);
        assert_eq!([&file["characters"], &file["cuts"][0]["length"]], [limit; 2]);
        assert!(tree.text(&["context", "--host", host]).contains("Shorten it by"));
        tree.write(
            "repo/AGENTS.md",
            "x".repeat(110_000 - file["cuts"][0]["saves"].as_u64().unwrap() as usize) + "\n",
        );
        assert_eq!(problems(&tree.json(&["--host", host])), [""; 0]);
    }
}

#[test]
fn tools_are_counted_only_with_probe_and_riot_defers_them() {
    let server = server_with_tools(40);
    let tree = support::live::zcode(&json!({"mcp": {"servers": {"wiki": {"url": server.url}}}}));
    assert_eq!(items(&tree.json(&["context"])["context"][0], "unmeasured").len(), 1);
    assert!(server.requests().is_empty());
    assert!(load(&tree, "mcp", &["--probe"])["characters"].as_u64() > Some(160_000));

    tree.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    tree.write("kit/.mcp.json", json!({"wiki": {"type": "http", "url": server.url}}).to_string());
    let tools = load(&tree, "mcp", &["--probe", "--host", "riot", "--plugin", "../kit", "--run-untrusted"]);
    assert!(
        tools["characters"].as_u64() < Some(2_000)
            && tools["deferred"]["characters"].as_u64() > Some(160_000)
    );
}

/// Each skill's line holds its path, so the home folder is reached by a path of a fixed length.
#[test]
fn what_people_read() {
    const HOME_LENGTH: usize = 100;
    let (mut tree, server) = (large::set_up(), server_with_tools(40));
    let home = "h".repeat(HOME_LENGTH - tree.root.as_os_str().len() - 1);
    let config = tree.read(USER_CONFIG).replace("/home/plugins", &format!("/{home}/plugins"));
    let mut config: Value = serde_json::from_str(&config).unwrap();
    config["mcp"]["servers"] =
        json!({"wiki": {"url": server.url}, "tickets": {"command": "tickets-mcp-server"}});
    tree.write(USER_CONFIG, config.to_string());
    std::fs::rename(tree.path("home"), tree.path(&home)).unwrap();
    tree.cwd = format!("{home}/shop");
    tree.env.push(("HOME".into(), format!("{{{{root}}}}/{home}")));
    for (name, arguments) in [("en", &["--probe"]), ("zh", &["--lang=zh"])] {
        let text = tree.text(&[&["context"], &arguments[..]].concat()).replace(&home, "home");
        assert!(text.lines().count() <= 60, "{text}");
        insta::assert_snapshot!(format!("large_{name}"), text);
    }
}
