//! `zdiag migrate` over generated set-ups: everything is accounted for, nothing breaks, and it all comes back.
#![cfg(target_os = "linux")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Node, Tree, contents, items};

const SECRET: &str = "fake-7b2e90c4a1d6f853";
/// Few, so that they clash; and some that a host refuses.
const NAMES: [&str; 8] = ["deploy", "docs", "build", "plan", "Release.v2", "release-v2", "审查", "my notes"];
const EVENTS: [&str; 5] = ["PreToolUse", "Stop", "SessionStart", "SessionEnd", "PermissionRequest"];
const HEADS: [&str; 8] = [
    "description: Does the work\n",
    "description: >-\n  Use when: asked\n  twice\nallowed-tools: Bash(git:*)\n",
    "description: \"Say \\\"it's\\\" #1\"\ntools: Read, LS\n",
    "description:\n  On the next line\nskills:\n  - docs\n",
    "description: By hand\ndisable-model-invocation: true\n",
    "description: Nothing left\ntools: [LS]\n",
    "model: sonnet\n",
    "description: [beta] Reads\nglobs: *.ts\n",
];

/// One thing that an agent has. `variant` picks among the ways to write it.
#[derive(Clone, Debug)]
struct Thing {
    kind: &'static str,
    is_users: bool,
    name: &'static str,
    variant: usize,
}

fn things(most: usize) -> impl Strategy<Value = Vec<Thing>> {
    let kinds =
        select(&["skill", "command", "subagent", "mcp", "mcp", "hook", "hook", "instructions", "plugin"]);
    let thing = (kinds, any::<bool>(), select(&NAMES), 0..40usize);
    prop::collection::vec(
        thing.prop_map(|(kind, is_users, name, variant)| Thing { kind, is_users, name, variant }),
        0..most,
    )
}

/// The files of a set-up, and the kind and path of each thing in them.
#[derive(Default)]
struct SetUp {
    texts: BTreeMap<String, String>,
    data: BTreeMap<String, Value>,
    things: BTreeSet<(&'static str, String, String)>,
}

impl SetUp {
    fn of(agent: &str, things: &[Thing]) -> Self {
        let mut set_up = Self::default();
        things.iter().enumerate().for_each(|(index, thing)| set_up.add(agent, thing, index));
        set_up
    }

    fn add(&mut self, agent: &str, &Thing { kind, is_users, name, variant }: &Thing, index: usize) {
        let base = if is_users { "home" } else { "repo" };
        let folder = match (agent, is_users) {
            ("riot" | "opencode", true) => format!("home/.config/{agent}"),
            _ => format!("{base}/.{agent}"),
        };
        let prompt = format!("---\nname: {name}\n{}---\nWork on $0 and $1.\n", HEADS[variant % HEADS.len()]);
        let path = match (kind, agent) {
            ("skill", _) => {
                self.texts.extend(
                    (variant.is_multiple_of(3))
                        .then(|| (format!("{folder}/skills/{name}/more/a.txt"), "a".into())),
                );
                format!("{folder}/skills/{name}/SKILL.md")
            }
            ("command", "codex") => format!("{folder}/prompts/{name}.md"),
            ("command", _) => format!("{folder}/commands/{}{name}.md", ["", "git/"][variant % 2]),
            ("subagent", "claude" | "cursor" | "opencode" | "zcode") => format!("{folder}/agents/{name}.md"),
            ("instructions", "claude") if variant.is_multiple_of(2) => format!("{folder}/rules/{name}.md"),
            ("instructions", "claude") => format!("{}/CLAUDE.md", if is_users { &folder } else { base }),
            ("instructions", "codex" | "opencode" | "zcode" | "riot") => {
                format!("{}/AGENTS.md", if is_users { &folder } else { base })
            }
            ("plugin", "claude") => return self.add_plugin(name, variant, prompt),
            ("mcp", _) => return self.add_server(agent, &folder, is_users, name, variant),
            ("hook", "claude" | "cursor" | "riot" | "zcode") => {
                return self.add_hook(agent, &folder, is_users, variant, index);
            }
            _ => return,
        };
        self.texts
            .insert(path.clone(), if kind == "instructions" { format!("Rule {variant}.\n") } else { prompt });
        self.things.insert((kind, path, String::new()));
    }

    fn add_plugin(&mut self, name: &str, variant: usize, prompt: String) {
        let (id, root) = (format!("{name}@acme"), format!("home/.claude/plugins/cache/{name}"));
        let list = "home/.claude/plugins/installed_plugins.json";
        let hooks = json!({"hooks": {EVENTS[variant % EVENTS.len()]: [{"hooks": [{"type": "command", "command": "echo"}]}]}});
        self.texts.insert(
            format!("{root}/{}", ["skills/a/SKILL.md", "commands/a.md", "agents/a.md"][variant % 3]),
            prompt,
        );
        self.data.insert(format!("{root}/.claude-plugin/plugin.json"), json!({"name": name}));
        self.data.extend(variant.is_multiple_of(2).then(|| (format!("{root}/hooks/hooks.json"), hooks)));
        self.data.entry(list.into()).or_default()["plugins"][&id] =
            json!([{"installPath": format!("{{{{root}}}}/{root}")}]);
        self.data.entry("home/.claude/settings.json".into()).or_default()["enabledPlugins"][&id] =
            (variant > 5).into();
        self.things.insert(("plugin", list.into(), id));
    }

    fn add_server(&mut self, agent: &str, folder: &str, is_users: bool, name: &str, variant: usize) {
        let secret = if is_users { SECRET } else { "short" };
        let mut server = match variant % 7 {
            0 => json!({"command": "cat"}),
            1 => json!({"command": "cat", "args": ["-u"], "env": {"API_KEY": secret}}),
            2 => json!({"url": "https://example.com/mcp", "timeout": 45000}),
            3 => json!({"command": "cat", "enabled": false}),
            4 => json!({"command": "no-such-program"}),
            5 => json!({"command": "cat", "env": {"A": "${A}", "B": "${B:-1}"}}),
            _ => json!({"command": "cat", "disabled_tools": ["drop"]}),
        };
        let (path, keys): (String, &[&str]) = match (agent, is_users) {
            ("claude", true) => ("home/.claude.json".into(), &["mcpServers"]),
            ("claude", false) => ("repo/.mcp.json".into(), &["mcpServers"]),
            ("codex", _) => (format!("{folder}/config.toml"), &["mcp_servers"]),
            ("cursor", _) => (format!("{folder}/mcp.json"), &["mcpServers"]),
            ("opencode", _) => (format!("{folder}/opencode.json"), &["mcp"]),
            ("zcode", _) if variant.is_multiple_of(4) => {
                (format!("{folder}/../.agents/mcp.json"), &["mcpServers"])
            }
            ("zcode", _) => (zcode_config(folder, is_users), &["mcp", "servers"]),
            ("riot", true) if server["command"].is_string() => {
                let path = format!("{folder}/config.json");
                server["id"] = name.into();
                let config = self.data.entry(path.clone()).or_insert(riot_config());
                config["mcpServers"].as_array_mut().unwrap().push(server);
                self.things.insert(("mcp", path, name.into()));
                return;
            }
            _ => return,
        };
        let path = path.replace("/.zcode/..", "");
        keys.iter().fold(self.data.entry(path.clone()).or_default(), |node, key| &mut node[key])[name] =
            server;
        self.things.insert(("mcp", path, name.into()));
    }

    fn add_hook(&mut self, agent: &str, folder: &str, is_users: bool, variant: usize, index: usize) {
        let event = EVENTS[variant % if agent == "zcode" { 3 } else { EVENTS.len() }];
        let mut handler = json!({"type": "command", "command": format!("echo {}", index % 3)});
        match variant % 8 {
            0 => handler["if"] = "Bash(git push *)".into(),
            1 => handler["timeout"] = 7.into(),
            2 => handler["command"] = "./missing.sh".into(),
            _ => {}
        }
        let path = match agent {
            "claude" => {
                format!("{folder}/settings{}.json", if variant.is_multiple_of(7) { ".local" } else { "" })
            }
            "zcode" => zcode_config(folder, is_users),
            _ => format!("{folder}/hooks.json"),
        };
        let mut events = &mut self.data.entry(path.clone()).or_default()["hooks"];
        if agent == "zcode" {
            if !variant.is_multiple_of(4) {
                events["enabled"] = (variant % 4 != 1).into();
            }
            events = &mut events["events"];
        }
        let mut groups = events[event].as_array().cloned().unwrap_or_default();
        groups.push(json!({"matcher": (["*", "Bash", "Edit, Write"][variant % 3]), "hooks": [handler]}));
        events[event] = groups.into();
        self.things.insert(("hook", path, index.to_string()));
    }

    fn write(&self, tree: &Tree, style: fn(&Value) -> String, line_end: &str) {
        let data = self.data.iter().map(|(path, value)| {
            (path, if path.ends_with(".toml") { toml::to_string(value).unwrap() } else { style(value) })
        });
        for (path, text) in self.texts.iter().map(|(path, text)| (path, text.clone())).chain(data) {
            tree.write(path, tree.fill(&text).replace('\n', line_end));
        }
    }
}

fn zcode_config(folder: &str, is_users: bool) -> String {
    format!("{folder}/{}config.json", if is_users { "cli/" } else { "" })
}

fn riot_config() -> Value {
    json!({"providers": [], "activeProvider": "", "activeModel": "", "mcpServers": []})
}

fn is_loaded(entry: &Value) -> bool {
    entry["status"] == "active" || entry["status"] == "untrusted"
}

fn check(from: &str, to: &str, source: &SetUp, tree: &Tree) {
    let doctor = || tree.json(&["doctor", "--host", to]);
    let migrate = |more: &[&str]| tree.json(&[&["migrate", "--from", from, "--to", to], more].concat());
    let (original, before, preview) = (contents(tree), doctor(), migrate(&[]));
    assert!(contents(tree) == original, "the preview changed something");
    assert!(!preview.to_string().contains(SECRET));
    let rows = items(&preview["migrate"], "items");

    for (kind, path, _) in source.things.iter() {
        let there = source.things.iter().filter(|(other, file, _)| (other, file) == (kind, path)).count();
        let listed =
            rows.iter().filter(|row| row["kind"] == *kind && row["path"] == json!(tree.path(path))).count();
        // Riot's list may have one id twice.
        assert!(listed >= there, "{listed} rows for {there} of kind {kind} in {path}: {rows:#?}");
    }
    for row in rows.iter().filter(|row| row["outcome"] == "stays") {
        assert!(
            ["reason", "next_step"].iter().all(|key| row[key].as_str().is_some_and(|it| !it.is_empty())),
            "{row}"
        );
    }

    let written = migrate(&["--write"]);
    assert_eq!(written["migrate"]["items"], preview["migrate"]["items"]);
    let (migrated, after) = (contents(tree), doctor());
    let had = |key: &str, id: &str, value: &Value| items(&before, key).iter().any(|old| old[id] == value[id]);
    let is_new_error = |it: &&Value| it["severity"] == "error" && !had("findings", "fingerprint", it);
    assert_eq!(items(&after, "findings").iter().find(is_new_error), None);
    for was in items(&before, "entries").iter().filter(|entry| entry["path"].is_string()) {
        let now = items(&after, "entries").iter().find(|now| now["id"] == was["id"]);
        assert!(
            !is_loaded(was) || now.is_some_and(|now| is_loaded(now) || now["winner"].is_string()),
            "lost: {was}"
        );
        assert!(was["status"] != "disabled" || !now.is_some_and(is_loaded), "woken: {was}");
    }
    for (outcome, statuses) in [
        ("active", ["active", "shadowed"]),
        ("awaits-approval", ["untrusted"; 2]),
        ("off", ["disabled", "shadowed"]),
    ] {
        for row in rows.iter().filter(|row| row["outcome"] == outcome) {
            let is_copy = |it: &Value| {
                let path = |value: &Value| PathBuf::from(value.as_str().unwrap_or_default());
                path(&it["path"]).starts_with(path(&row["destination"]))
                    && statuses.iter().any(|status| it["status"] == *status)
            };
            assert!(items(&after, "entries").iter().any(is_copy), "not as promised: {row}");
        }
    }
    for (path, node) in &migrated {
        let (Node::File(new, _), old) = (node, original.get(path)) else { continue };
        assert!(path.starts_with(tree.path("home")) || !String::from_utf8_lossy(new).contains(SECRET));
        if let Some(Node::File(old, _)) = old {
            let mut rest = new.iter();
            assert!(old.iter().all(|byte| rest.any(|kept| kept == byte)), "{path:?} lost bytes");
            assert!(
                old == new || !source.things.iter().any(|(_, own, _)| tree.path(own) == *path),
                "{path:?} is the source's"
            );
        }
    }

    let again = migrate(&["--write"]);
    assert!(
        again["migrate"]["written"] == false && contents(tree) == migrated,
        "a second run: {:#}",
        again["migrate"]
    );
    if written["migrate"]["written"] == true {
        assert_eq!(tree.run(&["fix", "--undo"]).code, 0);
    }
    assert!(contents(tree) == original, "the undo left a difference");
}

const ROUTES: [(&str, &str); 10] = [
    ("claude", "zcode"),
    ("claude", "zcode"),
    ("claude", "zcode"),
    ("claude", "riot"),
    ("codex", "zcode"),
    ("cursor", "zcode"),
    ("opencode", "zcode"),
    ("opencode", "riot"),
    ("riot", "zcode"),
    ("zcode", "riot"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        max_shrink_iters: 64,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn everything_is_accounted_for_and_can_be_taken_back(
        (from, to) in select(&ROUTES),
        theirs in things(20),
        ours in things(7),
        is_pretty in any::<bool>(),
        line_end in select(&["\n", "\r\n"]),
    ) {
        let style: fn(&Value) -> String = if is_pretty { |value| format!("{value:#}\n") } else { Value::to_string };
        let (tree, source) = (Tree::new(), SetUp::of(from, &theirs));
        tree.write("home/.config/riot/config.json", style(&riot_config()));
        SetUp::of(to, &ours).write(&tree, style, line_end);
        source.write(&tree, style, line_end);
        check(from, to, &source, &tree);
    }
}
