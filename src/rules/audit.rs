//! Every fix in the catalogue has been followed, in a before-and-after item of the conformance cases.

use serde::Deserialize;

use super::Rule;

/// Why no item can follow these rules' fixes.
const NO_ITEM: &[(&str, &str)] = &[
    (
        "it is done in the host's own settings",
        "hook-untrusted hook-trust-lapsed mcp-untrusted mcp-trust-lapsed plugin-untrusted plugin-trust-lapsed \
         marketplace-refresh-failed",
    ),
    (
        "the note stays true whatever is done",
        "mcp-not-probed command-shell-step hook-async config-permission-unused",
    ),
    ("it takes another machine or file system", "machine-dependent name-case-differs"),
    (
        "it is done in a session, and tests/integration/records/ follows it",
        "session-outdated record-disagrees mcp-connection-failed mcp-connected-late mcp-calls-fail \
         hook-failed-in-session skill-call-missed records-unreadable",
    ),
    (
        "tests/integration/ci_commit.rs follows it, in a repository that git has made",
        "script-not-committed script-mode-not-committed",
    ),
    ("it takes a newer zdiag", "release-newer"),
    (
        "tests/integration/advice.rs follows it, with a server or a name that a case cannot hold",
        "mcp-unreachable mcp-needs-auth mcp-wrong-transport mcp-tool-dropped name-not-utf8",
    ),
];
/// Every finding of these gets one of the rule's `fixes`; the general one is for the manual.
const GENERAL_IN_MANUAL_ONLY: &str = "mcp-misplaced plugin-not-registered plugin-part-unread";

/// An item, or a case as far as it holds items.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    rule: String,
    says: Vec<String>,
    after: Vec<Table>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaseFile {
    case: Vec<Table>,
}

fn items() -> Vec<Table> {
    let folder = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/conformance"));
    let paths = folder.into_iter().map(|file| file.unwrap().into_path());
    let files = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .map(|path| toml::from_str::<CaseFile>(&std::fs::read_to_string(path).unwrap()).unwrap());
    files.flat_map(|file| file.case.into_iter().flat_map(|case| case.after)).collect()
}

fn lists(ids: &str, rule: &Rule) -> bool {
    ids.split_whitespace().any(|id| id == rule.id.to_string())
}

/// A finding fills in a fix's code spans, so an item may quote them with other contents.
fn without_code(text: &str) -> String {
    text.split('`').step_by(2).collect::<Vec<_>>().join("``")
}

/// The fixes of `rule` that no item quotes in words that its other fixes lack.
fn unfollowed(rule: &Rule, items: &[Table]) -> Vec<&'static str> {
    let general = (!lists(GENERAL_IN_MANUAL_ONLY, rule)).then_some(rule.fix.0);
    let mut fixes: Vec<_> = general.into_iter().chain(rule.fixes.iter().map(|(_, fix)| fix.0)).collect();
    fixes.sort_unstable();
    fixes.dedup();
    let own: Vec<_> = items.iter().filter(|item| item.rule == rule.id.to_string()).collect();
    let is_followed = |fix: &&str| {
        let picks_it = |words: &String| {
            let holding =
                |form: fn(&str) -> String| fixes.iter().filter(move |any| form(any).contains(&form(words)));
            holding(str::to_owned).eq([fix]) || holding(without_code).eq([fix])
        };
        own.iter().any(|item| fixes.len() == 1 || item.says.iter().any(picks_it))
    };
    fixes.iter().copied().filter(|fix| !is_followed(fix)).collect()
}

#[test]
fn every_fix_is_followed() {
    let (items, mut faults) = (items(), Vec::new());
    for rule in super::all() {
        let left = unfollowed(rule, &items);
        match NO_ITEM.iter().find(|(_, ids)| lists(ids, rule)) {
            None => faults.extend(left.iter().map(|fix| format!("{}: no item says: {fix}", rule.id))),
            Some((why, _)) if left.is_empty() => faults.push(format!("{} has items, though {why}", rule.id)),
            Some(_) => {}
        }
    }
    assert!(faults.is_empty(), "see testdata/conformance/README.md\n{}", faults.join("\n"));
}

#[test]
fn the_exceptions_name_rules() {
    let lists = NO_ITEM.iter().map(|(_, ids)| *ids).chain([GENERAL_IN_MANUAL_ONLY]);
    lists.flat_map(str::split_whitespace).for_each(|id| _ = super::named(id).unwrap());
}
