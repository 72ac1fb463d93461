//! What ZCode makes of a hook's exit 2 or stdout.

use serde_json::Value;

use crate::base::syntax::schema::{Property, open, optional, required};
use crate::base::{Shape, json};
use crate::launch::{Effect, ParsedReply, Reply};
use crate::model::Event;
use crate::rules::{Draft, live as rules, messages};

const PERMISSIONS: Shape = Shape::OneOf(&["allow", "ask", "deny"]);
const CONTEXT: Property = optional("additionalContext", Shape::Str);
const CONTEXT_ONLY: Shape = open(&[CONTEXT]);
const RULE: Shape = open(&[required("toolName", Shape::Str), optional("ruleContent", Shape::Str)]);
const UPDATES: Shape = Shape::List(&open(&[
    required("type", Shape::OneOf(&["addRules"])),
    required("behavior", PERMISSIONS),
    required("rules", Shape::List(&RULE)),
]));
const PERMISSION_ANSWER: Shape = Shape::Tagged(
    "behavior",
    &[
        ("allow", open(&[optional("updatedPermissions", UPDATES), optional("permissionUpdates", UPDATES)])),
        ("deny", open(&[optional("message", Shape::Str), optional("interrupt", Shape::Bool)])),
    ],
);
const SPECIFIC: Shape = Shape::Tagged(
    "hookEventName",
    &[
        ("SessionStart", CONTEXT_ONLY),
        ("UserPromptSubmit", CONTEXT_ONLY),
        (
            "PreToolUse",
            open(&[
                CONTEXT,
                optional("permissionDecision", PERMISSIONS),
                optional("permissionDecisionReason", Shape::Str),
            ]),
        ),
        ("PermissionRequest", open(&[optional("decision", PERMISSION_ANSWER)])),
        ("PostToolUse", CONTEXT_ONLY),
        ("PostToolUseFailure", CONTEXT_ONLY),
        ("Stop", CONTEXT_ONLY),
    ],
);
const REPLY: Shape = open(&[
    optional("continue", Shape::Bool),
    optional("suppressOutput", Shape::Bool),
    optional("reason", Shape::Str),
    optional("stopReason", Shape::Str),
    optional("systemMessage", Shape::Str),
    CONTEXT,
    optional("additional_context", Shape::Str),
    optional("decision", Shape::OneOf(&["approve", "block"])),
    optional("hookSpecificOutput", SPECIFIC),
]);

pub fn read(event: &Event, reply: &Reply) -> ParsedReply {
    let stdout = match reply {
        Reply::Objected(reason) => {
            return ParsedReply::of([Effect::Block(reason.to_string())]).for_event(event);
        }
        Reply::Printed("") => return ParsedReply::default(),
        Reply::Printed(stdout) => stdout,
    };
    match ParsedReply::parse(stdout) {
        Err(draft) if event.name == "PermissionRequest" => ParsedReply::default().losing(*draft),
        Err(draft) if event.name == "Stop" => {
            ParsedReply::default().losing(draft.or_hint(messages::PRINT_BLOCK_WITH_REASON))
        }
        Err(draft) => ParsedReply::default().losing(draft.or_hint(messages::WRAP_AS_CONTEXT)),
        Ok(reply) => match fault(event, stdout, &reply) {
            Some(fault) => ParsedReply::default().losing(fault),
            None => effects(event, &reply).for_event(event).losing(unread(event, &reply)),
        },
    }
}

/// What makes ZCode count the whole reply as a failure.
fn fault(event: &Event, text: &str, reply: &Value) -> Option<Draft<'static>> {
    let (name, specific) = (event.name, &reply["hookSpecificOutput"]);
    if specific.is_object() && specific["hookEventName"] != name {
        return Some(rules::HOOK_REPLY_INVALID.live(messages::event_name_must_be(name)));
    }
    let root = json::parse(text).root?;
    let violation = REPLY.check(text, &root, "").into_iter().next()?;
    let draft = rules::HOOK_REPLY_INVALID.live(violation.requirement()?);
    Some(match reply["decision"].as_str() {
        Some("deny") => draft.hint(crate::base::syntax::suggest::offer("\"decision\": \"block\"")),
        Some("allow") => draft.hint(crate::base::syntax::suggest::offer("\"decision\": \"approve\"")),
        _ => draft,
    })
}

fn effects(event: &Event, reply: &Value) -> ParsedReply {
    let specific = &reply["hookSpecificOutput"];
    let is_request = event.name == "PermissionRequest";
    let contexts =
        [&reply["additionalContext"], &reply["additional_context"], &specific["additionalContext"]];
    let contexts: Vec<_> =
        contexts.into_iter().filter(|_| !is_request).filter_map(Effect::of_context).collect();
    let first_of =
        |keys: &[&str]| keys.iter().find_map(|key| reply[key].as_str().filter(|text| !text.is_empty()));
    let block = |reason: Option<&str>| Effect::Block(reason.unwrap_or_default().into());
    let says_block = reply["decision"] == "block";
    if event.name == "Stop" {
        let reason = first_of(&["reason", "systemMessage"]).filter(|_| says_block);
        let goes_on = (says_block || reply["continue"] == true) && (reason.is_some() || !contexts.is_empty());
        let lost = match (goes_on, says_block, contexts.is_empty()) {
            (false, true, _) => Some(messages::STOP_NEEDS_REASON),
            (false, _, false) => Some(messages::CONTEXT_DOES_NOT_CONTINUE),
            _ => None,
        };
        let hint = messages::PRINT_BLOCK_WITH_REASON;
        let effects = std::iter::once(block(reason)).chain(contexts).filter(|_| goes_on);
        return ParsedReply::of(effects).losing(lost.map(|problem| ParsedReply::discarded(problem, hint)));
    }
    let (own, rewrites) = match (event.name, &specific["decision"]) {
        ("PreToolUse", _) => (Effect::of_permission(specific), specific.get("updatedInput").is_some()),
        (_, answer) if is_request && answer["behavior"] == "deny" => {
            (Some(block(answer["message"].as_str())), false)
        }
        (_, answer) if is_request && answer.is_object() => {
            (Some(Effect::Allow), answer.get("updatedInput").is_some())
        }
        _ => (None, false),
    };
    let blocks = (says_block || reply["continue"] == false)
        .then(|| block(first_of(&["stopReason", "reason", "systemMessage"])));
    let approves = (reply["decision"] == "approve" && (is_request || event.name == "PreToolUse"))
        .then_some(Effect::Allow);
    let decision = blocks.or(own).or(approves);
    ParsedReply::of(decision.into_iter().chain(rewrites.then_some(Effect::Rewrite)).chain(contexts))
}

/// A key that was evidently meant to decide something, and that ZCode passes over.
fn unread(event: &Event, reply: &Value) -> Option<Draft<'static>> {
    let specific = &reply["hookSpecificOutput"];
    if event.name == "PreToolUse" {
        let is_undecided = specific.get("permissionDecision").is_none() && reply.get("decision").is_none();
        let borrowed = specific.get("decision").filter(|_| is_undecided).map(|_| {
            let problem = messages::DECISION_NEEDS_PERMISSION_REQUEST;
            ParsedReply::discarded(problem, crate::base::syntax::suggest::offer("permissionDecision"))
        });
        return ParsedReply::misplaced(reply, &["permissionDecision", "updatedInput"]).or(borrowed);
    }
    let has_context =
        [reply, specific].iter().any(|level| Effect::of_context(&level["additionalContext"]).is_some());
    if event.name == "PermissionRequest" && has_context {
        let problem = messages::REQUEST_TAKES_NO_CONTEXT;
        return Some(ParsedReply::discarded(problem, ""));
    }
    let has_key = [reply, specific].iter().any(|level| level["permissionDecision"] == "deny");

    (has_key && reply["decision"] != "block")
        .then(|| ParsedReply::discarded(messages::PERMISSION_NEEDS_PRE_TOOL_USE, ""))
}
