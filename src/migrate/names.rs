//! What `--allow` and `--keep` call each thing: the shortest name that nothing else has.

use std::collections::HashMap;

use super::item::{Content, Hook, Item, visit_all};
use crate::base::{Machine, lang, secrets, sha256};
use crate::fix::gate;
use crate::model::Launch;
use crate::stored::migration::CopyRecord;

const MOST_NAMED: usize = 6;

/// `NAME`, `KIND:NAME` and `KIND:NAME:DIGEST`. The names of a plugin's parts start with `prefix`.
fn spellings(machine: &Machine, item: &Item, prefix: &str) -> Vec<String> {
    let name = match &item.content {
        Ok(Content::Hook(Hook {
            launch: Launch::Shell { line: command, .. } | Launch::Program { program: command, .. },
            ..
        })) => gate::hook_name(&item.name, command),
        _ => item.name.clone(),
    };
    let (kind, location) = (item.kind.id(), &item.location);
    let digest =
        sha256(format!("{} {} {:?}", machine.show(&location.path), location.is_personal, item.quotes));
    vec![
        format!("{prefix}{name}"),
        format!("{prefix}{kind}:{name}"),
        format!("{prefix}{kind}:{name}:{}", &digest[..6]),
    ]
}

pub fn assign(machine: &Machine, items: &mut [Item]) {
    let mut counts = HashMap::<String, usize>::new();
    visit_all(items, |item, plugin| {
        // No option helps a thing that cannot be converted.
        if item.content.is_ok() {
            item.spellings =
                spellings(machine, item, &plugin.map(|name| format!("{name}:")).unwrap_or_default());
            item.spellings.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
        }
    });
    visit_all(items, |item, _| {
        if item.content.is_ok() {
            let own = item.spellings.iter().find(|name| counts[*name] == 1).or(item.spellings.last());
            item.gate_name = own.cloned().unwrap_or_default();
        }
    });
}

/// The `gate_name` of each thing that a word of `option` names. `remarks` gains the words that name none, or several.
pub fn resolve(
    option: &str,
    words: &[String],
    items: &[Item],
    orphans: &[&CopyRecord],
    remarks: &mut Vec<String>,
) -> Vec<String> {
    let mut names = Vec::new();
    for word in words {
        let is_word = |name: &String| name == word || secrets::mask(name) == *word;
        let named = items.iter().flat_map(Item::with_parts).filter(|item| item.spellings.iter().any(is_word));
        let mut found: Vec<_> = named.map(|item| item.gate_name.clone()).collect();
        found.dedup();
        let (is_orphan, shown) = (orphans.iter().any(|copy| copy.name == *word), secrets::mask(word));
        names.extend(is_orphan.then(|| word.clone()));
        match found.len() {
            1 => names.append(&mut found),
            _ if is_orphan => {}
            0 => remarks.push(tr!(
                "Check the name in `{option} {shown}`. It matches nothing that can be migrated.",
                "请检查 `{option} {shown}` 中的名称：它不对应任何可迁移的条目。"
            )),
            _ => remarks.push(tr!(
                "Give {option} one of these names, because several things are called {shown}: {}.",
                "有多个条目名为 {shown}，请给 {option} 指定其中一个：{}。",
                lang::list(found.iter().map(|name| secrets::mask(name).into_owned()), MOST_NAMED)
            )),
        }
    }
    names
}
