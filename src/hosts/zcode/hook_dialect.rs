//! The events that hooks can have and the tools that their matchers can name, release by release.

use crate::base::syntax::matcher::{Flavor, Matcher};
use crate::load::{JsonFile, Reader};
use crate::model::{Addition, Difference, Event, Hook, HookDialect, Subject};
use crate::rules::differences::{COMPACT_SOURCE, FAILURE_EVENT, FORK_SOURCE, NEWER_TOOLS};
use crate::rules::{Draft, messages, releases};

pub static DIALECT: HookDialect = HookDialect {
    events: &[
        Event {
            name: "SessionStart",
            subject: Subject::OneOf(&["startup", "resume", "fork", "compact", "clear"]),
            can_block: false,
        },
        Event { name: "UserPromptSubmit", subject: Subject::Nothing, can_block: true },
        Event { name: "PreToolUse", subject: Subject::Tool, can_block: true },
        Event { name: "PermissionRequest", subject: Subject::Tool, can_block: true },
        Event { name: "PostToolUse", subject: Subject::Tool, can_block: false },
        Event { name: "PostToolUseFailure", subject: Subject::Tool, can_block: false },
        Event { name: "Stop", subject: Subject::Nothing, can_block: true },
    ],
    tools: &[
        "Bash",
        "Read",
        "Write",
        "Edit",
        "Glob",
        "Grep",
        "WebFetch",
        "WebSearch",
        "TodoRead",
        "TodoWrite",
        "Agent",
        "Task",
        "Skill",
        "AskUserQuestion",
        "EnterPlanMode",
        "ExitPlanMode",
        "TaskOutput",
        "TaskStop",
        "SendMessage",
        "RespondToCoordinator",
        "ToolSearch",
        "DeferredToolCall",
        "WaitForMcpServers",
        "SearchPlugins",
        "SuggestPluginInstall",
        "CronCreate",
        "CronList",
        "CronUpdate",
        "CronDelete",
        "CronPauseSelf",
        "OffPeakCreate",
        "OffPeakList",
        "ReadTopicResource",
        "ListModels",
        "CreateWorkflow",
        "AmendWorkflow",
        "SaveWorkflow",
        "ListSavedWorkflows",
        "EvalWorkflowSnippet",
        "ListWorkflowRuns",
        "GetWorkflowRun",
        "ResumeWorkflowRun",
        "ResolveWorkflowQuestion",
        "FillWorkflowHole",
        "ListSessions",
        "ReadSession",
        "CreateSession",
        "ForkSession",
        "SendToSession",
        "WaitSessions",
        "InterruptSession",
        "RenameSession",
        "ListProjects",
        "OpenSession",
        "SetSessionArchived",
        "SetSessionPinned",
        "js",
        "escalate",
        "submit_result",
    ],
    aliases: &[["Agent", "Task"]],
    unlisted_tools: &[],
    flavor: Flavor::JavaScript,
    doubtful_variables: &[
        "ZCODE_PLUGIN_ROOT",
        "CLAUDE_PLUGIN_ROOT",
        "ZCODE_PLUGIN_DATA",
        "CLAUDE_PLUGIN_DATA",
    ],
    follows_cd: true,
    path_key: "file_path",
    additions: &[
        Addition { difference: &COMPACT_SOURCE, event: "SessionStart", subject: Some("compact") },
        Addition { difference: &FORK_SOURCE, event: "SessionStart", subject: Some("fork") },
    ],
    skips_subagents: true,
};

/// The tools of [`NEWER_TOOLS`].
const NEWER: &str = "ToolSearch DeferredToolCall WaitForMcpServers SearchPlugins SuggestPluginInstall CronPauseSelf \
    ReadTopicResource FillWorkflowHole ListSessions ReadSession CreateSession ForkSession SendToSession WaitSessions \
    InterruptSession RenameSession ListProjects OpenSession SetSessionArchived SetSessionPinned";

pub fn missed_calls<'f>(reader: Reader, file: &'f JsonFile, event: &str, hook: &Hook) -> Vec<Draft<'f>> {
    let (text, span) = hook
        .matcher
        .as_ref()
        .map_or(("", hook.declared.node.span_of("command")), |(text, span)| (text, *span));
    let matcher = Matcher::new(text, DIALECT.flavor);
    let hears = |subject: &str| matcher.count(&[subject]) == Ok(1);
    // A matcher that takes everything asks for nothing in particular.
    let names = |subject: &str| text.contains(subject) && hears(subject);
    let mut drafts = Vec::new();
    let mut miss = |difference: &'static Difference, hint| {
        if reader.predates(difference, file.path()) {
            drafts.push(
                releases::lacking(releases::HOOK_MISSES_CALLS.at(&file.source, span), difference).hint(hint),
            );
        }
    };
    for added in DIALECT.additions.iter().filter(|added| added.event == event) {
        if let Some(source) = added.subject.filter(|source| names(source)) {
            miss(added.difference, (source == "compact").then_some(messages::KEEP_IT_IN_INSTRUCTIONS));
        }
    }
    if DIALECT.event(event).is_some_and(|event| event.subject == Subject::Tool)
        && text
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| NEWER.split(' ').any(|tool| tool == word) && hears(word))
    {
        miss(&NEWER_TOOLS, None);
    }
    let hears_failures = || hears("Bash") || text.contains("mcp__");
    match event {
        "PostToolUseFailure" if hears_failures() => {
            miss(&FAILURE_EVENT, Some(messages::LISTEN_AFTER_EVERY_CALL))
        }
        "PostToolUse" if hears_failures() => reader.depends_on(&FAILURE_EVENT, file.path()),
        _ => {}
    }
    drafts
}
