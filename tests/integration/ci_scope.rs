//! `--scope workspace`: the same verdict on every machine, over the whole repository.

use serde_json::Value;

use crate::conformance::Sample;
use crate::support::{Tree, items, problems};

const NAMELESS: &str = "---\ndescription: Use when shipping.\n---\nSteps.\n";
const SKILL: &str = "---\nname: deploy\ndescription: Use when shipping.\n---\nSteps.\n";
const CI: [&str; 4] = ["--scope", "workspace", "--fail-on", "warning"];

fn config(server: &str, hook: &str) -> String {
    let hooks = serde_json::json!({"Stop": [{"hooks": [{"type": "command", "command": hook}]}]});
    format!(
        r#"{{"mcp": {{"servers": {{"db": {server}}}}}, "hooks": {{"enabled": true, "events": {hooks}}}}}"#
    )
}

/// Each warning and error, as its rule and its path in the repository.
fn faults(tree: &Tree) -> Vec<String> {
    let report = tree.json(&CI);
    let line = |finding: &Value| {
        let path = finding["path"].as_str().unwrap().replace('\\', "/");
        format!("{} {}", finding["rule"].as_str().unwrap(), path.rsplit_once("/repo/").unwrap().1)
    };
    items(&report, "findings").iter().filter(|finding| finding["severity"] != "info").map(line).collect()
}

fn statuses<'r>(report: &'r Value, kind: &str) -> Vec<&'r str> {
    let entries = items(report, "entries").iter().filter(|entry| entry["kind"] == kind);
    entries.map(|entry| entry["status"].as_str().unwrap()).collect()
}

/// The report does not depend on the home folder, `PATH` or variables.
pub fn ignores_the_machine(sample: &Sample) {
    let Sample { case, tree, .. } = sample;
    // A plugin that is named outright is read wherever it is.
    let is_exempt = |word: &String| word.starts_with("--scope") || word.starts_with("{{root}}/home");
    if !tree.cwd.starts_with("repo") || case.args.iter().any(is_exempt) {
        return;
    }
    let mut elsewhere = Tree::clone(tree);
    let variables =
        [("HOME", "{{root}}"), ("PATH", ""), ("ZCODE_BETA", "1"), ("XDG_CONFIG_HOME", "{{root}}/repo")];
    elsewhere.env = variables.map(|(name, value)| (name.into(), value.into())).into();
    let aside = tempfile::tempdir().unwrap();
    std::fs::rename(tree.path("home"), aside.path().join("home")).unwrap();
    let run = elsewhere.run(&case.arguments(&["--scope", "workspace", "--json"]));
    std::fs::rename(aside.path().join("home"), tree.path("home")).unwrap();
    assert_eq!(run.stdout, sample.in_workspace.stdout);
}

#[test]
fn every_format_ignores_what_is_in_the_home_folder() {
    let tree = Tree::demo();
    tree.write("repo/web/.zcode/skills/a/SKILL.md", NAMELESS).write("home/.config/git/ignore", "web\n");
    let outputs = || {
        ["text", "json", "sarif", "github", "markdown"]
            .map(|format| tree.text(&["--scope", "workspace", "-v", "--format", format]))
    };
    let expected = outputs();
    assert!(expected.iter().all(|output| output.contains("web")));
    std::fs::remove_dir_all(tree.path("home")).unwrap();
    assert_eq!(outputs(), expected);
}

#[test]
fn a_tilde_never_reaches_into_the_checkout() {
    let tree = Tree::with(&[
        ("repo/AGENTS.md", "@~/repo/more.md\n"),
        ("repo/more.md", "More.\n"),
        ("repo/.zcode/config.json", r#"{"skills": {"roots": ["~/repo/extra"]}}"#),
        ("repo/extra/a/SKILL.md", NAMELESS),
    ]);
    let with_home = |home| tree.json(&["--scope", "workspace", "--home", home]);
    assert_eq!(with_home("{{root}}"), with_home("{{root}}/home"));
}

#[test]
fn waiting_for_approval_or_for_a_program_fails_no_build() {
    for hook in ["no-such-linter --all", "~/bin/check", "sh ~/bin/check.sh"] {
        let tree =
            Tree::with(&[("repo/.zcode/config.json", &config(r#"{"command": "no-such-server"}"#, hook))]);
        let arguments = [&CI[..], &["--os", "linux"]].concat();
        assert_eq!(tree.run(&arguments).code, 0, "{}", tree.text(&arguments));
        assert_eq!(statuses(&tree.json(&[]), "mcp"), ["untrusted"]);
        for arguments in [&CI[..], &["--assume-trusted"]] {
            let report = tree.json(arguments);
            assert_eq!([statuses(&report, "mcp"), statuses(&report, "hook")], [["active"]; 2]);
        }
    }
}

#[test]
fn the_user_scope_reads_nothing_of_the_repository() {
    let tree = Tree::demo();
    tree.write("repo/zdiag.toml", "not toml");
    let report = tree.json(&["--scope", "user"]);
    let mut all = ["entries", "findings", "looked_in"].into_iter().flat_map(|key| items(&report, key));
    let repo = tree.path("repo");
    assert!(
        !all.any(|item| item["path"].as_str().is_some_and(|path| path.starts_with(repo.to_str().unwrap())))
    );
    assert_eq!(statuses(&report, "skill"), ["active"]);
}

#[test]
fn deeper_folders_are_checked_and_each_fault_is_reported_once() {
    let tree = Tree::with(&[
        ("repo/.zcode/skills/a/SKILL.md", NAMELESS),
        ("repo/web/.zcode/config.json", "{,}"),
        ("repo/web/app/.agents/skills/b/SKILL.md", NAMELESS),
        ("repo/web/app/ui/AGENTS.md", "Use tabs.\n"),
    ]);
    let expected = [
        "json-syntax web/.zcode/config.json",
        "skill-name-missing .zcode/skills/a/SKILL.md",
        "skill-name-missing web/app/.agents/skills/b/SKILL.md",
    ];
    assert_eq!(faults(&tree), expected);
    assert_eq!(problems(&tree.json(&[])), ["skill-name-missing"]);
}

#[test]
fn a_deeper_script_is_looked_for_from_its_own_folder() {
    let tree =
        Tree::with(&[("repo/web/.zcode/config.json", &config(r#"{"command": "db"}"#, "node ./check.js"))]);
    assert_eq!(faults(&tree).len(), 1);
    tree.write("repo/web/check.js", "");
    assert_eq!(faults(&tree), [""; 0]);
}

#[test]
fn deeper_instructions_and_overrides_are_no_fault_in_themselves() {
    let tree = Tree::with(&[
        ("repo/AGENTS.md", "Use tabs.\n"),
        ("repo/web/AGENTS.md", "Use spaces.\n"),
        ("repo/.zcode/skills/deploy/SKILL.md", SKILL),
        ("repo/web/.zcode/skills/deploy/SKILL.md", &SKILL.replace("Steps", "Other steps")),
    ]);
    let report = tree.json(&CI);
    assert_eq!([statuses(&report, "instructions"), statuses(&report, "skill")], [["active"; 2]; 2]);
    assert_eq!(faults(&tree), [""; 0]);
    tree.write("repo/web/AGENTS.md", "Use spaces.\n".repeat(10_000));
    assert_eq!(faults(&tree), ["file-cut web/AGENTS.md"]);
}

#[test]
fn what_git_ignores_and_other_repositories_are_skipped() {
    let tree = Tree::with(&[
        ("repo/.gitignore", "build/\n/tmp*\n!/tmp-kept\n**/.zcode/config.json\n"),
        ("repo/web/.gitignore", "out\nmine/\n"),
        ("repo/web/.zcode/config.json", "{,}"),
        ("repo/web/.zcode/skills/mine/SKILL.md", NAMELESS),
        ("repo/vendor/lib/.git", "gitdir: ../../.git/modules/lib\n"),
    ]);
    for folder in ["build", "a/build/b", "tmp1", "tmp-kept", "web/out", "out", "vendor/lib", "node_modules/x"]
    {
        tree.write(&format!("repo/{folder}/.zcode/skills/a/SKILL.md"), NAMELESS);
    }
    let expected =
        ["out", "tmp-kept"].map(|folder| format!("skill-name-missing {folder}/.zcode/skills/a/SKILL.md"));
    assert_eq!(faults(&tree), expected);
}

#[test]
fn fixtures_are_skipped_named_and_checked_on_request() {
    let tree = Tree::new();
    for folder in ["src/__fixtures__/a", "tests/fixtures", "testdata/b/c", "packages/fixtures"] {
        tree.write(&format!("repo/{folder}/.zcode/skills/a/SKILL.md"), NAMELESS);
    }
    assert_eq!(faults(&tree), ["skill-name-missing packages/fixtures/.zcode/skills/a/SKILL.md"]);
    assert_eq!(tree.json(&CI)["skipped_folders"][2]["reason"], "fixture");
    for format in ["text", "github", "markdown"] {
        let output = tree.text(&["--scope", "workspace", "--format", format]).replace('\n', " ");
        assert!(output.contains("Skipped 3 folders") && output.contains("__fixtures__"), "{output}");
    }
    assert_eq!(problems(&tree.json(&["--scope", "workspace", "-C", "testdata"])), ["skill-name-missing"]);
    assert_eq!(faults(tree.write("repo/zdiag.toml", "skip-fixtures = false")).len(), 4);
}

#[test]
fn a_fixture_that_the_real_set_up_loads_is_checked() {
    let tree = Tree::with(&[
        (
            "repo/.claude-plugin/marketplace.json",
            r#"{"name": "team", "plugins": [{"name": "a", "source": "./testdata/a"}]}"#,
        ),
        ("repo/testdata/a/.zcode-plugin/plugin.json", r#"{"name": "a"}"#),
        ("repo/testdata/a/skills/a/SKILL.md", NAMELESS),
    ]);
    assert_eq!(faults(&tree), ["skill-name-missing testdata/a/skills/a/SKILL.md"]);
}

#[test]
fn a_deeper_riot_folder_brings_in_riot_and_faults_nothing_above_it() {
    let hooks = r#"{"Stop": [{"hooks": [{"type": "command", "command": "echo done"}]}]}"#;
    let tree = Tree::with(&[
        ("repo/AGENTS.md", "Use tabs.\n"),
        ("repo/web/.riot/hooks.json", hooks),
        ("repo/web/app/AGENTS.md", "Use spaces.\n"),
    ]);
    let report = tree.json(&CI);
    assert_eq!(report["hosts"][0]["id"], "riot");
    assert_eq!([statuses(&report, "hook"), statuses(&report, "instructions")].concat(), ["active"; 3]);
    assert_eq!(faults(&tree), [""; 0]);
    tree.write("repo/web/.riot/hooks.json", hooks.replace("}]}]", "}]},]"));
    assert_eq!(faults(&tree), ["json-trailing-comma web/.riot/hooks.json"]);
}

#[test]
fn a_repository_that_is_a_plugin_is_checked_as_installed() {
    let tree = Tree::with(&[
        ("repo/.zcode-plugin/plugin.json", r#"{"name": "tools"}"#),
        ("repo/skills/deploy/SKILL.md", SKILL),
        ("repo/docs/AGENTS.md", "Write briefly.\n"),
    ]);
    assert_eq!(statuses(&tree.json(&CI), "skill"), ["active"]);
    assert_eq!(faults(&tree), [""; 0]);
    tree.write("repo/skills/a/SKILL.md", NAMELESS);
    assert_eq!(faults(&tree), ["skill-name-missing skills/a/SKILL.md"]);
}

#[test]
fn each_plugin_of_a_marketplace_is_checked_once() {
    let catalogue = r#"{"name": "team", "plugins": [
        {"name": "one", "source": "./plugins/one"}, {"name": "two", "source": "./plugins/two"}]}"#;
    let tree = Tree::with(&[
        ("repo/.claude-plugin/marketplace.json", catalogue),
        ("repo/plugins/one/.zcode-plugin/plugin.json", r#"{"name": "one"}"#),
        ("repo/plugins/one/skills/a/SKILL.md", NAMELESS),
        ("repo/plugins/two/.claude-plugin/plugin.json", r#"{"name": "two"}"#),
        ("repo/plugins/two/skills/b/SKILL.md", NAMELESS),
    ]);
    let expected =
        ["one/skills/a", "two/skills/b"].map(|skill| format!("skill-name-missing plugins/{skill}/SKILL.md"));
    assert_eq!(faults(&tree), expected);
    assert_eq!(statuses(&tree.json(&CI), "plugin"), ["active"; 2]);
}

#[test]
#[cfg(unix)]
fn links_that_leave_the_repository_are_not_read() {
    let tree = Tree::with(&[
        ("outside/.zcode/skills/private-name/SKILL.md", NAMELESS),
        ("outside/.zcode/config.json", r#"{"mcp": {"servers": {"private-name": {}}}}"#),
        ("outside/notes.md", "private-name"),
    ]);
    tree.link("repo/.zcode/skills", "{{root}}/outside/.zcode/skills")
        .link("repo/.zcode/config.json", "../../outside/.zcode/config.json")
        .link("repo/.zcode/commands/a.md", "{{root}}/outside/notes.md")
        .link("repo/AGENTS.md", "../outside/notes.md")
        .link("repo/web/.zcode", "../../outside/.zcode")
        .link("repo/linked", "../outside")
        .link("repo/web/loop", "..");
    let report = tree.json(&CI);
    assert!(!report.to_string().contains("private-name"));
    let rules: Vec<_> = items(&report, "findings").iter().map(|finding| &finding["rule"]).collect();
    assert_eq!(rules, ["outside-repository"; 5]);
    std::fs::remove_dir_all(tree.path("outside")).unwrap();
    assert_eq!(tree.json(&CI), report);
}

#[test]
fn a_committed_path_into_a_home_folder_is_a_warning() {
    for path in ["/home/ann/db.js", "/Users/ann/db.js", r"C:\\Users\\ann\\db.js", "C:/Users/ann/db.js"] {
        let server = format!(r#"{{"command": "node", "args": ["{path}"]}}"#);
        let tree = Tree::with(&[("repo/.zcode/config.json", &config(&server, "echo done"))]);
        assert!(faults(&tree).contains(&"home-path-committed .zcode/config.json".into()), "{path}");
        assert_eq!([tree.run(&CI).code, tree.run(&CI[..2]).code], [1, 0]);
    }
}

#[test]
fn what_is_committed_is_not_ignored() {
    let secret = config(r#"{"command": "sh", "env": {"API_KEY": "0123456789abcdef0123"}}"#, "true");
    let committed = [".zcode/config.json", "pkg/.zcode/skills/a/SKILL.md"];
    let tree = Tree::with(&[
        ("repo/.gitignore", ".zcode/\n"),
        ("repo/.zcode/config.json", &secret),
        ("repo/pkg/.zcode/skills/a/SKILL.md", NAMELESS),
        ("repo/pkg/.zcode/skills/mine/SKILL.md", NAMELESS),
        ("repo/.git/index", "DIRC, but damaged"),
    ]);
    assert_eq!(faults(&tree), [""; 0]);
    let mut index = gix_index::State::new(gix_index::hash::Kind::Sha1);
    for name in committed {
        use gix_index::entry::{Flags, Mode, Stat};
        let blob = index.object_hash().null();
        index.dangerously_push_entry(Stat::default(), blob, Flags::empty(), Mode::FILE, name.into());
    }
    gix_index::File::from_state(index, tree.path("repo/.git/index"))
        .write(Default::default(), Default::default())
        .unwrap();
    assert_eq!(
        faults(&tree),
        ["skill-name-missing pkg/.zcode/skills/a/SKILL.md", "secret-in-workspace .zcode/config.json"]
    );
}

#[test]
fn an_ignored_import_is_each_machines_own() {
    let tree = Tree::with(&[("repo/AGENTS.md", "@./AGENTS.local.md\n"), ("repo/.gitignore", "*.local.md\n")]);
    let report = || tree.json(&["--scope", "workspace", "--host", "riot"]);
    let without = report();
    assert_eq!((problems(&without).len(), &without["findings"][0]["rule"]), (0, &"machine-dependent".into()));
    tree.write("repo/AGENTS.local.md", "@./gone.md\n");
    assert_eq!(report(), without);
}

#[test]
fn a_deeper_config_that_strands_a_server_is_reported_once() {
    let tree = Tree::with(&[
        ("repo/.zcode/config.json", r#"{"mcp": {"servers": {"a": {"command": "sh"}}}}"#),
        ("repo/pkg/.zcode/config.json", r#"{"mcp": {"servers": {"b": {"command": "sh"}}}}"#),
        ("repo/pkg/sub/AGENTS.md", "Rules.\n"),
    ]);
    assert_eq!(faults(&tree), ["mcp-stranded .zcode/config.json"]);
    assert!(tree.json(&CI)["findings"][0]["symptom"].as_str().unwrap().ends_with("a session opened in pkg."));
    tree.write("repo/.gitignore", "pkg/.zcode\n");
    assert_eq!(faults(&tree), [""; 0]);
    tree.write("repo/.gitignore", "")
        .write("repo/zcode.json", r#"{"mcp": {"servers": {"z": {"command": "sh"}}}}"#);
    assert_eq!(faults(&tree), ["mcp-stranded .zcode/config.json", "mcp-stranded zcode.json"]);
}

#[test]
fn a_home_path_counts_in_a_switch_and_not_on_a_remote_machine() {
    let tree = Tree::new();
    let remote =
        config(r#"{"command": "ssh", "args": ["box", "/home/deploy/mcp"]}"#, "ssh box /home/deploy/log");
    assert_eq!(faults(tree.write("repo/.zcode/config.json", remote)), [""; 0]);
    let own_key = config(r#"{"command": "ssh", "args": ["-i", "/home/bob/.ssh/key", "box"]}"#, "true");
    assert_eq!(
        faults(tree.write("repo/.zcode/config.json", own_key)),
        ["home-path-committed .zcode/config.json"]
    );
    let switch = r#"{"skill": {"/home/bob/shop/.zcode/skills/a/SKILL.md": {"enable": false}}}"#;
    assert_eq!(
        faults(tree.write("repo/.zcode/config.json", switch)),
        ["home-path-committed .zcode/config.json"]
    );
    assert_eq!(faults(tree.write("repo/.gitignore", "config.json\n")), [""; 0]);
}
