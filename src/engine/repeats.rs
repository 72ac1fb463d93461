//! One mistake, made several times in a file, is one finding.

use std::collections::HashMap;
use std::hash::Hash;

use super::Finding;
use super::finding::Repeat;
use crate::base::lang;

const PLACES_NAMED: usize = 8;

/// The same for findings that are shown as one.
pub fn run_of(finding: &Finding) -> Option<impl Eq + Hash + use<>> {
    let Finding { host, rule, severity, path, fix, .. } = finding;
    rule.once_per_file.then(|| (host.id, rule.id, *severity, path.clone(), fix.clone()))
}

/// Gives the first of each such run the places of the others. They stay, so that `fix` fixes each.
pub fn fold<'f>(findings: impl Iterator<Item = &'f mut Finding>, may_quote: bool) {
    let mut runs: HashMap<_, Vec<&mut Finding>> = HashMap::new();
    for finding in findings {
        if let Some(run) = run_of(finding) {
            runs.entry(run).or_default().push(finding);
        }
    }
    for mut run in runs.into_values() {
        let Some((first, rest)) = run.split_first_mut().filter(|(_, rest)| !rest.is_empty()) else {
            continue;
        };
        let own = first.excerpt.as_ref().map(|excerpt| &excerpt.focus);
        let mut places: Vec<_> = rest.iter().filter_map(|repeat| place(repeat, own, may_quote)).collect();
        places.dedup();
        let places = lang::list(places, PLACES_NAMED);
        let sentence = tr!("Likewise in this file: {places}.", "此文件中的同类问题还有：{places}。");
        first.cause = lang::sentences(&first.cause, &sentence);
        for repeat in rest {
            repeat.is_repeat = true;
            first.repeats.push(Repeat { range: repeat.range, fingerprint: repeat.fingerprint.clone() });
        }
    }
}

/// Its line, with its text if that is one word and not the same as `shown`.
fn place(repeat: &Finding, shown: Option<&String>, may_quote: bool) -> Option<String> {
    let line = repeat.position()?.line;
    let text = repeat.excerpt.as_ref().map(|excerpt| &excerpt.focus);
    Some(match text.filter(|text| may_quote && Some(*text) != shown && !text.contains([' ', '`'])) {
        Some(text) => tr!("`{text}` (line {line})", "`{text}`（第 {line} 行）"),
        None => tr!("line {line}", "第 {line} 行"),
    })
}
