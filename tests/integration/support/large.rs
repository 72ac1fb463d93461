//! A heavy user's set-up: 300 skills, 14 of them installed twice, a dozen servers and 20 findings of 8 rules.

use serde_json::{Map, Value, json};

use super::Tree;

pub const USER_CONFIG: &str = "home/.zcode/cli/config.json";
const TOPICS: [&str; 10] =
    ["git", "docker", "postgres", "react", "terraform", "kubernetes", "billing", "search", "mobile", "docs"];
const TASKS: [&str; 6] = ["review", "debug", "migrate", "release-checklist", "test", "explain"];

pub fn name(index: usize) -> String {
    format!(
        "{}-{}-{}",
        TOPICS[index % TOPICS.len()],
        TASKS[index / TOPICS.len() % TASKS.len()],
        index / 60 + 1
    )
}

pub fn skill(name: &str, sentences: usize) -> String {
    let description = "Use when the work calls for it. ".repeat(sentences);
    format!("---\nname: {name}\ndescription: {}\n---\nSteps.\n", description.trim())
}

/// An empty repository in the home folder, so that no temporary path shows.
pub fn empty() -> Tree {
    let mut tree = Tree::new();
    tree.folder("home/shop/.git");
    tree.cwd = "home/shop".into();
    tree
}

pub fn set_up() -> Tree {
    let tree = empty();
    let write = |folder: &str, index: usize| {
        tree.write(&format!("home/{folder}/{}/SKILL.md", name(index)), skill(&name(index), 1 + index % 7));
    };
    (0..200).for_each(|index| write(".zcode/skills", index));
    (186..240).for_each(|index| write(".agents/skills", index));
    (240..270).for_each(|index| write("plugins/toolkit/skills", index));
    (270..276).for_each(|index| write("shop/.zcode/skills", index));
    tree.write("home/plugins/toolkit/.zcode-plugin/plugin.json", r#"{"name": "toolkit"}"#);
    for index in 0..30 {
        tree.write(
            &format!("home/.zcode/commands/{}.md", name(index)),
            "---\ndescription: Do it.\n---\nDo it.\n",
        );
    }
    for topic in TOPICS {
        tree.write(&format!("home/.zcode/agents/{topic}.md"), skill(topic, 4));
    }
    tree.write("home/.zcode/AGENTS.md", "Answer briefly.\n".repeat(100));
    tree.write("home/shop/AGENTS.md", "提交之前先运行测试。\n".repeat(800));

    for index in 276..280 {
        let nameless = "---\ndescription: Use it.\n---\nSteps.\n";
        tree.write(&format!("home/.zcode/skills/{}/SKILL.md", name(index)), nameless);
    }
    for index in 280..283 {
        tree.write(&format!("home/.agents/skills/{}/SKILL.md", name(index)), skill(&name(index), 40));
    }
    for index in 0..3 {
        tree.write(&format!("home/shop/.zcode/skills/{}/SKILL.md", name(index)), skill(&name(index), 5));
    }
    for name in ["ship", "sync"] {
        tree.write(&format!("home/shop/.zcode/command/{name}.md"), "Do it.\n");
    }
    let server = |index: usize| {
        let server = match index {
            0..3 => json!({"command": format!("{}-mcp-server", TOPICS[index])}),
            3..5 => json!({"command": "cat", "timeoutMs": 30}),
            _ => json!({"command": "cat"}),
        };
        (name(index), server)
    };
    let hook = |matcher: &str| json!({"matcher": matcher, "hooks": [{"type": "command", "command": "cat"}]});
    let config = json!({
        "plugins": {"dirs": [tree.fill("{{root}}/home/plugins/toolkit")]},
        "mcp": {"servers": (0..12).map(server).collect::<Map<String, Value>>()},
        "hooks": {"enabled": true, "events": {"PreToolUse": [hook("Bash"), hook("("), hook("[")]}},
    });
    tree.write(USER_CONFIG, format!("{config:#}"));
    tree
}
