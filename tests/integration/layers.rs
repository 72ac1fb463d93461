//! The direction of imports, as `docs/architecture.md` gives it.

use std::path::Path;

use regex::Regex;

/// Each row of the architecture page's table of layers, from the bottom layer up.
fn rows() -> Vec<Vec<String>> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| Layer")).skip(2);
    let names =
        |row: &str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).map(String::from).collect();
    table.take_while(|line| line.starts_with('|')).map(names).collect()
}

/// Each file's path below `src/`, and its text.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files =
        ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let read = |path: std::path::PathBuf| {
        let below = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (below, std::fs::read_to_string(path).unwrap())
    };
    files.map(read).collect()
}

/// The layers that a file names and may not.
fn forbidden_imports(path: &str, text: &str) -> Vec<String> {
    let (rows, Some((own, _))) = (rows(), path.split_once('/')) else { return Vec::new() };
    let row = |layer: &str| rows.iter().position(|row| row.iter().any(|known| known == layer));
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let from_root = Regex::new(&format!(r"(?:crate::|(?:super::){{{depth},}})(\w+|\{{[^;]*)")).unwrap();
    let nested = Regex::new(r"::\{[^{}]*\}|::\w+").unwrap();
    let mut named = Vec::new();
    for found in from_root.captures_iter(text) {
        let mut heads = found[1].to_owned();
        while nested.is_match(&heads) {
            heads = nested.replace_all(&heads, "").into();
        }
        named.extend(
            heads.split(['{', '}', ',']).filter_map(|head| head.split_whitespace().next()).map(String::from),
        );
    }
    let own_row = row(own).unwrap_or_else(|| panic!("{own} is not in the table of layers"));
    named.retain(|layer| layer != own && row(layer).is_some_and(|row| row >= own_row));
    named.extend(text.contains("use crate::*").then(|| "*".into()));
    named
}

#[test]
fn imports_follow_the_layers() {
    let wrong = sources().into_iter().map(|(path, text)| (forbidden_imports(&path, &text), path));
    assert_eq!(wrong.filter(|(layers, _)| !layers.is_empty()).collect::<Vec<_>>(), []);
}

#[test]
fn every_way_of_naming_a_higher_layer_is_caught() {
    let caught = |text| forbidden_imports("checks/server.rs", text);
    assert_eq!(caught("use crate::hosts::ALL;"), ["hosts"]);
    assert_eq!(caught("use crate::{base::{Text, lang}, engine, model::Kind};"), ["engine"]);
    assert_eq!(caught("let page = crate::output::text::Page::new();"), ["output"]);
    assert_eq!(caught("use super::super::cli;"), ["cli"]);
    assert_eq!(caught("use crate::*;"), ["*"]);
    assert!(caught("use crate::checks::Setup; use super::portability; use crate::rules::say;").is_empty());
}

#[test]
fn hosts_and_checks_hold_no_wording() {
    let literal = Regex::new(r#"\b(tr!|Text)\(\s*"[^"]"#).unwrap();
    let is_wordless = |path: &str| ["hosts/", "checks/", "load/"].iter().any(|layer| path.starts_with(layer));
    let worded = sources().into_iter().filter(|(path, text)| is_wordless(path) && literal.is_match(text));
    assert_eq!(worded.map(|(path, _)| path).collect::<Vec<_>>(), [""; 0], "wording belongs in src/rules/");
}

#[test]
fn commands_name_no_rule_to_judge_an_entry() {
    let names_a_rule = Regex::new(r"\b[A-Z][A-Z0-9_]+\.id\b").unwrap();
    let is_command =
        |path: &str| ["fix/", "migrate/", "output/", "lsp/"].iter().any(|layer| path.starts_with(layer));
    let naming = sources().into_iter().filter(|(path, text)| is_command(path) && names_a_rule.is_match(text));
    assert_eq!(naming.map(|(path, _)| path).collect::<Vec<_>>(), [""; 0], "ask engine/health.rs instead");
}

/// The files and folders of `folder` that import each other, directly or by way of others.
fn in_circles(folder: &str, sources: &[(String, String)]) -> Vec<String> {
    let nested = Regex::new(r"::\{[^{}]*\}|::\w+").unwrap();
    let mut imports = std::collections::BTreeSet::new();
    for (path, text) in sources {
        let Some(below) = path.strip_prefix(&format!("{folder}/")).filter(|below| *below != "mod.rs") else {
            continue;
        };
        let (own, depth) =
            (below.split(['/', '.']).next().unwrap(), below.trim_end_matches("/mod.rs").split('/').count());
        let start =
            format!(r"(?:[^:](?:super::){{{depth}}}|crate::{}::)(\w+|\{{[^;]*)", folder.replace('/', "::"));
        for found in
            Regex::new(&start).unwrap().captures_iter(text.split("#[cfg(test)]\nmod tests").next().unwrap())
        {
            let heads = nested.replace_all(&found[1], "");
            let others = heads.split(['{', '}', ',']).map(str::trim).filter(|head| *head != own);
            imports.extend(others.map(|other| (own.to_owned(), other.to_owned())));
        }
    }
    // An import from what imports nothing, or into what nothing imports, is in no circle.
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| {
            before.iter().any(|(next, _)| next == to) && before.iter().any(|(_, last)| last == from)
        });
        if imports == before {
            return imports.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        }
    }
}

#[test]
fn hosts_checks_and_cli_have_no_import_circles() {
    let sources = sources();
    for folder in [
        "hosts",
        "hosts/zcode",
        "hosts/zcode/plugins",
        "hosts/riot",
        "hosts/common",
        "checks",
        "checks/references",
        "cli",
    ] {
        assert_eq!(in_circles(folder, &sources), [""; 0], "in src/{folder}");
    }
    let circle = [("x/a.rs", "use super::{b::B, d};"), ("x/b/c.rs", "use crate::x::a;")];
    assert_eq!(in_circles("x", &circle.map(|(path, text)| (path.into(), text.into()))), ["a -> b", "b -> a"]);
}
