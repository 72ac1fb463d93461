//! From a failed try to the rule that explains it.

use super::channel::{HttpRefusal, ProbeError};
use super::handshake::Attempt;
use super::{ProbeTarget, Workaround};
use crate::base::{Text, lang};
use crate::launch::Trust;
use crate::live::redact::Redactor;
use crate::model::{Severity, Side, Transport};
use crate::rules::live::NetworkFailure;
use crate::rules::{Draft, Fact, Rule, differences, live as rules, messages};

/// The tools that a connected server loses.
pub fn lost_tools(attempt: &Attempt, redactor: &Redactor) -> Option<Draft<'static>> {
    const MOST_NAMED: usize = 5;
    if attempt.is_cut {
        return Some(rules::MCP_TOOLS_CUT.live(messages::tools_kept(attempt.tools.len())));
    }
    let names =
        lang::list(attempt.dropped.iter().map(|name| format!("`{}`", redactor.name(name))), MOST_NAMED);

    (!attempt.dropped.is_empty()).then(|| rules::MCP_TOOL_DROPPED.live(messages::tools_dropped(names)))
}

pub fn explain(
    target: ProbeTarget,
    attempt: &Attempt,
    fault: &ProbeError,
    workaround: Option<Workaround>,
    redactor: &Redactor,
) -> Draft<'static> {
    let problem = describe(attempt, fault, redactor);
    let said = what_it_said(fault).map(|text| redactor.line(text)).filter(|text| !text.is_empty());
    let new = |rule: &'static Rule| rule.live(&problem).note(said.as_ref().map(messages::server_said));
    match (workaround, fault) {
        (Some(Workaround::Legacy), _) => {
            let draft = rules::MCP_NEEDS_LEGACY.live(problem).under_key("protocolVersion");
            match target.entry.host.predates(&differences::PROTOCOL_VERSION) {
                true => draft.with("version", differences::PROTOCOL_VERSION.first_new),
                false => draft,
            }
        }
        (Some(Workaround::Transport(meant)), _) => {
            rules::MCP_WRONG_TRANSPORT.live(problem).under_key("type").with("meant", meant)
        }
        (_, ProbeError::CannotStart(_)) => cannot_start(target, new(&rules::MCP_CANNOT_START)),
        (_, ProbeError::Exited(_)) => new(&rules::MCP_EXITED).under_key("command"),
        (_, ProbeError::Unreachable(_)) => {
            with_unused_proxy(target, new(&rules::MCP_UNREACHABLE).under_key("url"))
        }
        (_, ProbeError::Network(failure)) => network(target, *failure),
        (_, ProbeError::Silent { noise: Some(line) }) if super::message::is_glued(line) => {
            new(&rules::MCP_BAD_ANSWER).hint(messages::MESSAGE_NEEDS_OWN_LINE)
        }
        (_, ProbeError::Silent { .. }) => too_slow(target, attempt, new(&rules::MCP_TOO_SLOW)),
        (_, ProbeError::Status(refusal)) if fault.is_refusal() => {
            unauthorised(target, refusal, new(&rules::MCP_NEEDS_AUTH).under_key("url"))
        }
        (_, ProbeError::Status(refusal)) => {
            let hint = match refusal.status {
                301..=303 => messages::USE_REDIRECT_TARGET,
                404 | 405 => messages::CHECK_URL_PATH,
                _ => Text("", ""),
            };
            new(&rules::MCP_BAD_ANSWER).under_key("url").hint(hint)
        }
        (_, ProbeError::Rpc { .. } | ProbeError::Unusable(..)) => new(&rules::MCP_BAD_ANSWER),
        (_, ProbeError::ToolWithoutSchema(_)) => new(&rules::MCP_TOOL_WITHOUT_SCHEMA),
    }
}

fn describe(attempt: &Attempt, fault: &ProbeError, redactor: &Redactor) -> String {
    let method = attempt.method;
    let phrase = match fault {
        ProbeError::CannotStart(problem) | ProbeError::Unreachable(problem) => return redactor.name(problem),
        ProbeError::Network(failure) => return failure.problem().to_string(),
        ProbeError::Exited(Some(how)) => messages::ended_before_answer(how, method),
        ProbeError::Exited(None) => messages::closed_before_answer(method),
        ProbeError::Silent { .. } => {
            let limit = lang::duration(attempt.limit_ms);
            messages::no_answer(method, limit)
        }
        ProbeError::Status(refusal) => messages::http_status(refusal.status, method),
        ProbeError::Rpc { code: 0, message, .. } => messages::bare_error(method, redactor.line(message)),
        ProbeError::Rpc { code, .. } => messages::error_code(code, method),
        ProbeError::Unusable(problem, _) => messages::unusable_answer(method, problem),
        ProbeError::ToolWithoutSchema(tool) => messages::tool_lacks_schema(redactor.name(tool)),
    };
    phrase.to_string()
}

fn what_it_said(fault: &ProbeError) -> Option<&str> {
    match fault {
        ProbeError::Silent { noise } => noise.as_deref(),
        ProbeError::Status(refusal) => {
            Some(refusal.body.as_str()).filter(|body| !body.trim_start().starts_with('<'))
        }
        ProbeError::Rpc { code: 0, .. } => None,
        ProbeError::Rpc { message: said, .. } | ProbeError::Unusable(_, said) => Some(said),
        _ => None,
    }
}

fn cannot_start(target: ProbeTarget, draft: Draft<'static>) -> Draft<'static> {
    let host = target.entry.host;
    let draft = draft.under_key("command").if_unexplained();
    match target.transport {
        Transport::Stdio(stdio)
            if host.supplies_since(&stdio.command).is_some_and(|since| !host.predates(since)) =>
        {
            let note = messages::app_may_supply(host.name);
            draft.severity(Severity::Warning).note(note)
        }
        Transport::Stdio(_) => draft,
        Transport::Http(_) | Transport::Sse(_) => draft.under_key("url"),
    }
}

fn network(target: ProbeTarget, failure: NetworkFailure) -> Draft<'static> {
    use NetworkFailure::{NoCommonTls, OddCertificate, OddProxy, ProxyRefused, ProxyUnreachable};
    let may_connect =
        target.client.wire.uses_fetch && matches!(failure, OddCertificate | NoCommonTls | OddProxy);
    let rule = if may_connect { &rules::MCP_NOT_PROBED } else { &rules::MCP_UNREACHABLE };
    let draft = rule
        .live(failure.problem())
        .under_key("url")
        .fact_if(true, Fact::Network(failure))
        .fact_if(matches!(failure, OddProxy | ProxyRefused | ProxyUnreachable), Fact::AtProxy);
    match target.route().trust {
        Trust::Only(file) => draft.with("authorities", crate::rules::Value::Path(file)),
        _ => draft,
    }
}

/// Says so if the server may be reachable only through the shell's proxy.
fn with_unused_proxy(target: ProbeTarget, draft: Draft<'static>) -> Draft<'static> {
    let (Transport::Http(remote) | Transport::Sse(remote)) = target.transport else { return draft };
    match target.route().unused_proxy.filter(|_| !remote.is_loopback()) {
        Some(variable) => draft.note(messages::proxy_variable_unused(target.entry.host.name, variable)),
        None => draft,
    }
}

/// A server that connects, but only after an older release has stopped waiting for it.
pub fn too_late(target: ProbeTarget, attempt: &Attempt) -> Option<Draft<'static>> {
    let (difference, wait_ms) = target.client.session_wait_ms?;
    // Tests set this, so that they need not wait.
    let speed = target.machine.variable("ZDIAG_TEST_CLOCK_SPEED").and_then(|speed| speed.parse().ok());
    let taken_ms = (attempt.connect_ms + attempt.list_ms.unwrap_or(0)).saturating_mul(speed.unwrap_or(1));
    if taken_ms <= wait_ms || target.entry.host.side(difference) == Side::New {
        return None;
    }
    let problem = messages::ready_too_late(lang::duration(taken_ms), lang::duration(wait_ms));
    Some(rules::MCP_TOO_LATE.live(problem).depending_on(difference))
}

fn too_slow(target: ProbeTarget, attempt: &Attempt, draft: Draft<'static>) -> Draft<'static> {
    const AMPLE_MS: u64 = 30_000;
    let draft = with_unused_proxy(target, draft);
    if let Some((difference, wait_ms)) = target.client.session_wait_ms
        && target.entry.host.predates(difference)
        && attempt.limit_ms >= wait_ms
    {
        return draft.hint(messages::session_waits_only(lang::duration(wait_ms)));
    }
    let Some(key) = target.client.timeout_key.filter(|_| !attempt.is_limit_fixed) else {
        return draft.hint(messages::LIMIT_IS_FIXED);
    };
    let longer = attempt.limit_ms.saturating_mul(4).max(AMPLE_MS);
    draft.under_key(key).hint(messages::set_limit(key, longer))
}

fn unauthorised(target: ProbeTarget, refusal: &HttpRefusal, draft: Draft<'static>) -> Draft<'static> {
    let headers = target.transport.remote().map_or(&[][..], |remote| &remote.headers);
    if let Some(origin) = refusal.elsewhere.as_ref().filter(|_| !headers.is_empty()) {
        let note = messages::sent_to_other_origin(origin);
        let hint = messages::TRUST_REDIRECT_TARGET;
        return draft.severity(Severity::Warning).note(note).hint(hint);
    }
    let is_oauth = refusal.offers_oauth || target.server.declared.node.has("oauth");
    let has_credential = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"))
        || (!headers.is_empty() && !is_oauth);
    if has_credential || refusal.status != 401 || !target.client.has_oauth {
        return draft;
    }
    let host = target.entry.host.name;
    draft
        .severity(if is_oauth { Severity::Info } else { Severity::Warning })
        .note(messages::would_sign_in(host))
        .hint(messages::sign_in_from_host(host))
}
