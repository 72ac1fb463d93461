//! Stray characters in those parts of a server or a hook that are passed on without being looked up.

use super::Setup;
use crate::base::stray_chars::{self, StrayChars};
use crate::base::{Json, Patch, Span, json, paths, shell};
use crate::load::pasting;
use crate::model::{Hook, Safety, Server};
use crate::rules::{Draft, encoding};

/// They hand their arguments on as a line, in which quotes belong.
const RELAYS: [&str; 4] = ["cmd", "ssh", "wsl", "powershell"];

pub fn check(setup: Setup<'_>) -> Vec<Draft<'_>> {
    setup.each(|entry| match entry.hook() {
        _ if !entry.should_check => None,
        Some(hook) => Some(vec![in_matcher(hook)?]),
        None => Some(in_server(&entry.name, entry.server()?)),
    })
}

/// The other names in a matcher may work, and hide that this one never does.
fn in_matcher(hook: &Hook) -> Option<Draft<'_>> {
    let (text, span) = hook.matcher.as_ref()?;
    let found = StrayChars::Invisible(stray_chars::invisible(text)?);
    let draft = pasting::word(encoding::TEXT_PASTED.at(&hook.declared.source, *span), found);
    Some(draft.patch(Safety::Unsafe, Patch::replace(*span, json::quoted(&stray_chars::tidy(text)))))
}

fn in_server<'s>(name: &str, server: &'s Server) -> Vec<Draft<'s>> {
    let (source, node) = (&server.declared.source, &server.declared.node);
    let draft = |span, found, meant: String| {
        let patch = Patch::replace(span, json::quoted(&meant));
        pasting::word(encoding::TEXT_PASTED.at(source, span), found).patch(Safety::Unsafe, patch)
    };
    let program = node.text("command").unwrap_or_default();
    let takes_quotes = RELAYS.contains(&shell::program_name(program).as_str())
        || shell::runs_inline_script(program, &node.strings("args"));
    let quoted_paths = node.list("args").iter().filter(|_| !takes_quotes).filter_map(|argument| {
        let (found, meant) = (stray_chars::find(argument.str()?)?, stray_chars::tidy(argument.str()?));
        (matches!(found, StrayChars::Quotes(_)) && paths::looks_absolute(&meant))
            .then(|| draft(argument.span, found, meant))
    });
    let string = |node: &'s Json| Some((node.span, node.str()?));
    let pairs =
        ["env", "environment", "headers", "http_headers"].into_iter().flat_map(|key| node.entries(key));
    let pairs =
        pairs.flat_map(|member| [Some((member.key_span, member.key.as_str())), string(&member.value)]);
    // An address that does not parse has its own finding.
    let url = node.get("url").and_then(string).filter(|(_, url)| url::Url::parse(url).is_ok());
    let strings =
        pairs.chain(node.list("args").iter().map(string)).chain([url, Some((server.name_span, name))]);
    let hidden = |(span, text): (Span, &str)| {
        let found = StrayChars::Invisible(stray_chars::invisible(text)?);
        Some(draft(span, found, stray_chars::visible(text).trim().into()))
    };
    strings.flatten().filter_map(hidden).chain(quoted_paths).collect()
}
