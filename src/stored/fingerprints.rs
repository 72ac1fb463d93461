//! The fingerprints that 0.1.0 gave to today's findings. It masked less, so they are matched and never printed.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::source::{Masks, StringRole};
use crate::base::{Fences, Frontmatter, MASK, Machine, Source, Span, frontmatter, js, secrets};
use crate::engine::{self, Finding, Report};
use crate::model::{Entry, Hook};
use crate::rules::{Role, Rule};

static MASKS: Masks = Masks { in_text, in_string, in_arguments: |_, _| Vec::new() };

pub struct Earlier<'r> {
    pub finding: &'r Finding,
    pub own: String,
    /// Those that it may have had under the rules that its own replaces.
    pub replaced: Vec<String>,
}

pub fn earlier<'r>(machine: &Machine, report: &'r Report) -> Vec<Earlier<'r>> {
    let mut findings: Vec<_> = report.every_finding().collect();
    findings.sort_by_key(|it| (Reverse(it.usual_severity), it.role != Role::RootCause, it.position()));
    let (mut sources, mut seen) = (HashMap::new(), HashMap::new());
    let earlier = |finding: &'r Finding| {
        let (subject, quote) = finding.identity.split_once('\0').unwrap_or_default();
        let hook =
            finding.covered_hook.and_then(|id| Some(report[id].name.clone() + &line(report[id].hook()?)));
        let name = || {
            written_name(machine, &report[*finding.entries.first()?])
                .filter(|name| secrets::mask(name) == subject)
        };
        let renamed = hook.or_else(|| subject.contains(MASK).then(name)?);
        // A file without an excerpt is masked whole, now as then.
        let requoted = finding.span.filter(|_| finding.excerpt.is_some()).and_then(|span| {
            let source = sources.entry(&finding.path).or_insert_with(|| {
                let mut source =
                    Source::new(finding.path.clone(), machine.read(&finding.path).unwrap_or_default(), false);
                source.masks = &MASKS;
                source
            });
            source.text.get(span.start..span.end).map(|_| source.identity(span))
        });
        let (subject, quote) = (renamed.as_deref().unwrap_or(subject), requoted.as_deref().unwrap_or(quote));
        let text = |rule: &Rule, quote: &str| {
            engine::fingerprinted_text(machine, finding, rule, &format!("{subject}\0{quote}"))
        };
        let own = text(finding.rule, quote);
        let repeats = *seen.entry(own.clone()).and_modify(|count| *count += 1).or_insert(0);
        // A replaced finding was on the same text, on the whole file, or on a masked word of broken JSON.
        let replaced =
            finding.rule.replaces.iter().flat_map(|rule| [quote, "", MASK].map(|quote| text(rule, quote)));
        let replaced = replaced.map(|text| engine::fingerprint(&text, repeats)).collect();
        Earlier { finding, own: engine::fingerprint(&own, repeats), replaced }
    };
    findings.into_iter().map(earlier).collect()
}

/// The `name` in an entry's frontmatter, which 0.1.0 did not mask.
fn written_name(machine: &Machine, entry: &Entry) -> Option<String> {
    let text = machine.source(entry.path.as_deref()?)?.text;
    let head = Frontmatter::read(&text, Fences::whole_lines(&text), js::is_space);
    Some(js::trim(frontmatter::unquote(head.get("name")?.value)).into())
}

fn line(hook: &Hook) -> String {
    let flags = std::iter::once("").chain(hook.arguments().iter().map(String::as_str));
    let arguments = flags
        .zip(hook.arguments())
        .map(|(flag, argument)| secrets::mask_ranges(argument, in_string(StringRole::Text, flag, argument)));
    let words = std::iter::once(hook.command().into()).chain(arguments).map(|word| {
        match hook.declared.source.hides_values() {
            true => MASK.into(),
            false => secrets::mask_ranges(&word, in_text(&word)).into_owned(),
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

fn in_text(text: &str) -> Vec<Span> {
    const STARTS: &str = "sk- sk_live_ ghp_ gho_ ghs_ github_pat_ glpat- xox AKIA AIza";
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-'));
    let long = words.filter(|word| word.len() >= 20 && word.contains(|c: char| c.is_ascii_digit()));
    let tokens = long.filter(|word| STARTS.split(' ').any(|start| word.starts_with(start)));
    tokens.map(|token| Span::locate(text, token)).chain(secrets::by_name_or_url(text)).collect()
}

fn in_server_url(url: &str) -> Vec<Span> {
    let parts = secrets::credentials_and_rest(url).into_iter().flatten();
    parts.flat_map(|part| secrets::less_variable_names(url, part)).collect()
}

fn in_string(role: StringRole, key: &str, value: &str) -> Vec<Span> {
    match role {
        StringRole::Secret => secrets::whole(value),
        StringRole::UnknownKey => Vec::new(),
        StringRole::ServerCommand => {
            let (program, rest) =
                value.trim_start().split_once(char::is_whitespace).unwrap_or((value, &value[value.len()..]));
            let rest = secrets::less_variable_names(value, Span::locate(value, rest.trim_start()));
            let url = if program.contains("://") { in_server_url(value) } else { Vec::new() };
            [rest, url, in_text(value)].concat()
        }
        StringRole::Server => {
            [in_string(StringRole::ServerCommand, key, value), in_server_url(value)].concat()
        }
        StringRole::Url => in_server_url(value),
        StringRole::Text => [secrets::named_argument(key, value), in_text(value)].concat(),
    }
}
