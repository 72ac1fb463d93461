//! `zdiag why`: what it makes of each sort of name and path.

use crate::support::{Tree, problems};

const SKILL: &str = "---\nname: deploy\ndescription: Use when shipping.\n---\nSteps.\n";
const RIOT_SKILL: &str = "repo/.riot/skills/deploy/SKILL.md";
const ZCODE_SKILL: &str = "repo/.zcode/skills/deploy/SKILL.md";

fn verdict(tree: &Tree, target: &str) -> String {
    tree.json(&["why", target])["why"][0]["verdict"].as_str().unwrap().into()
}

#[test]
fn why_knows_scripts_supporting_files_and_plugin_sources() {
    let config = r#"{"plugins": {"dirs": ["{{root}}/kit"]},
        "hooks": {"events": {"Stop": [{"hooks": [{"type": "command", "command": "cd . && node tools/done.js"}]}]}}}"#;
    let tree = Tree::with(&[
        ("home/.zcode/cli/config.json", config),
        ("repo/tools/done.js", ""),
        (ZCODE_SKILL, SKILL),
        ("repo/.zcode/skills/deploy/notes/a.md", ""),
        ("kit/.zcode-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("kit/src/main.js", ""),
    ]);
    for (target, verdict) in [
        ("tools/done.js", "`done.js` belongs to the hook `Stop`, which is disabled"),
        (".zcode/skills/deploy/notes/a.md", "`a.md` belongs to the skill `deploy`, which is active"),
        (".zcode/skills/deploy", "This skill, `deploy`, is active"),
        ("../kit/src/main.js", "`main.js` belongs to the plugin `kit`, which is active"),
    ] {
        let story = &tree.json(&["why", target])["why"][0];
        assert!(story["verdict"].as_str().unwrap().starts_with(verdict), "{story}");
    }
    assert!(tree.text(&["why", "deploy"]).contains("/reload"));
}

#[test]
fn why_knows_a_script_that_is_missing() {
    let hooks = r#"{"Stop": [{"hooks": [{"type": "command", "command": "scripts/gone.js"}]}]}"#;
    let tree = Tree::with(&[("repo/.riot/hooks.json", hooks), ("repo/data.csv", "1")]);
    assert_eq!(
        problems(&tree.json(&["why", "scripts/gone.js", "--assume-trusted"])),
        ["hook-script-missing"]
    );
    assert!(!tree.text(&["why", "data.csv"]).contains("hook"));
}

#[test]
fn why_says_where_an_unread_file_should_go() {
    let run = Tree::with(&[("repo/skills/deploy/SKILL.md", SKILL)]).run(&["why", "skills/deploy/SKILL.md"]);
    assert!(
        run.code == 1
            && run.stdout.starts_with("ZCode never reads")
            && run.stdout.contains(".zcode/skills/NAME/SKILL.md"),
        "{}",
        run.stdout
    );
}

#[test]
fn why_does_not_say_never_of_another_session_or_scope() {
    let tree = Tree::with(&[
        ("repo/pkg/AGENTS.md", "Rules."),
        (ZCODE_SKILL, SKILL),
        ("home/.zcode/AGENTS.md", "Rules."),
    ]);
    let text = tree.text(&["why", "pkg/AGENTS.md"]);
    assert!(text.contains("zdiag -C pkg") && !text.contains("never"), "{text}");
    for (target, scope) in [("pkg/AGENTS.md", "user"), ("~/.zcode/AGENTS.md", "workspace")] {
        let run = tree.run(&["why", target, "--scope", scope]);
        assert!(run.code == 2 && run.stderr.contains("outside the chosen --scope"), "{}", run.stdout);
    }
}

#[test]
fn the_source_of_an_installed_plugin_points_to_the_update() {
    const STORE: &str = "home/.zcode/cli/plugins";
    let known =
        r#"{"marketplaces": [{"id": "m", "source": {"source": "directory", "path": "{{root}}/repo"}}]}"#;
    let tree = Tree::with(&[
        ("home/.zcode/cli/config.json", r#"{"plugins": {"enabledPlugins": {"p@m": true}}}"#),
        (&format!("{STORE}/known_marketplaces.json"), known),
        (&format!("{STORE}/installed_plugins.json"), r#"{"plugins": {"p@m": {"installPath": "cache/p"}}}"#),
        (
            "repo/.claude-plugin/marketplace.json",
            r#"{"name": "m", "plugins": [{"name": "p", "source": "./p"}]}"#,
        ),
    ]);
    for root in ["repo/p".into(), format!("{STORE}/cache/p")] {
        tree.write(&format!("{root}/.zcode-plugin/plugin.json"), r#"{"name": "p"}"#);
        tree.write(&format!("{root}/commands/go.md"), "Go.\n")
            .write(&format!("{root}/skills/deploy/SKILL.md"), SKILL);
    }
    let text = tree.text(&["why", "p/skills/deploy"]);
    assert!(
        text.contains("plugins update p@m")
            && !text.contains("not installed")
            && !text.contains("immediately"),
        "{text}"
    );
    assert!(verdict(&tree, "p/commands/go.md").ends_with("the installed copy runs instead."));
    let text = tree.text(&["why", "p@m"]);
    assert!(text.contains("  2. ~") && !text.contains("installed_plugins.json: not here"), "{text}");
    tree.write("repo/p/commands/go.md", "Stop.\n")
        .write("repo/p/skills/deploy/SKILL.md", format!("{SKILL}More.\n"));
    for target in ["p/skills/deploy/SKILL.md", "deploy", "/go"] {
        assert_eq!(problems(&tree.json(&["why", target])), ["plugin-cache-stale"], "{target}");
    }
    for file in [".claude-plugin/marketplace.json", "~/.zcode/cli/plugins/known_marketplaces.json"] {
        assert!(verdict(&tree, file).starts_with("No problem was found"), "{file}");
    }
}

#[test]
fn a_file_without_entries_may_still_be_read() {
    let tree = Tree::with(&[("home/.zcode/v2/agents-state.json", "{}")]);
    tree.folder("repo/.zcode/skills/deploy");
    for path in ["~/.zcode/v2/agents-state.json", ".zcode/skills"] {
        let run = tree.run(&["why", path, "--host", "all"]);
        assert!(
            run.code == 0 && run.stdout.starts_with("No problem was found") && !run.stdout.contains("Riot"),
            "{path}"
        );
    }
    tree.write("home/.zcode/v2/agents-state.json", "{bad");
    assert!(verdict(&tree, "~/.zcode/v2/agents-state.json").contains("JSON"));
    assert!(verdict(&tree, ".zcode/skills/deploy").contains("has no SKILL.md"));
}

#[test]
fn all_is_well_only_if_everything_in_it_is() {
    let tree = Tree::with(&[
        ("repo/.zcode/config.json", r#"{"mcp": {"servers": {"db": {"command": "absent-program"}}}}"#),
        ("repo/zdiag.toml", "[rules]\nmcp-program-missing = \"off\"\n"),
        (ZCODE_SKILL, SKILL),
    ]);
    assert!(verdict(&tree, ".zcode/config.json").ends_with("with 1 entry not in use."));
    assert_eq!(verdict(&tree, ".zcode"), "ZCode loads 2 of the 3 entries here (not `db`).");
    let text = tree.text(&["why", "db", "--assume-trusted"]);
    assert!(!text.contains("all is well") && text.contains("1 hidden by zdiag.toml"), "{text}");
}

#[test]
fn names_that_need_no_file_are_known() {
    let tree = Tree::with(&[(ZCODE_SKILL, SKILL)]);
    assert!(verdict(&tree, "/compact").starts_with("`/compact` is built into ZCode"));
    assert!(verdict(&tree, "Explore").starts_with("`Explore` is built into ZCode"));
    assert_eq!(verdict(&tree, "SessionStart"), "ZCode has no hook for the event `SessionStart`.");
    assert!(verdict(&tree, "/deploy").starts_with("Nothing is called"));
}

#[test]
fn a_riot_skill_is_a_command_too() {
    let tree = Tree::with(&[(RIOT_SKILL, SKILL)]);
    assert!(verdict(&tree, "/deploy").starts_with("The skill `deploy` is untrusted"));
    assert!(tree.text(&["skills", "--listing"]).contains("left out until trusted: 1 skill (deploy)"));
    let prompt = || {
        tree.json(&["commands", "deploy", "--args", "now", "--assume-trusted"])["previews"][0]["text"].clone()
    };
    assert_eq!(prompt(), "");
    tree.write(
        RIOT_SKILL,
        "---\ndescription: Ship.\ndisable-model-invocation: true\n---\n$1 in ${SKILL_DIR}\n",
    );
    assert_eq!(prompt(), format!("now in {}", tree.path("repo/.riot/skills/deploy").display()));
}
