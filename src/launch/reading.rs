//! What a hook's result means to a host.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::base::Text;
use crate::model::Event;
use crate::rules::{Draft, live as rules};

/// A hook that ended with exit 0 or 2.
pub enum Reply<'r> {
    /// Its stdout, trimmed, as far as the host reads it.
    Printed(&'r str),
    /// Exit 2, with its stderr.
    Objected(&'r str),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "effect", content = "text", rename_all = "kebab-case")]
pub enum Effect {
    Block(String),
    /// A block on `Stop`: the model goes on working.
    Continue(String),
    Ask(String),
    Allow,
    Rewrite,
    Context(String),
}

impl Effect {
    pub fn word(&self) -> Text {
        match self {
            Self::Block(_) => Text("blocks", "拦截"),
            Self::Continue(_) => Text("makes the model continue", "让模型继续工作"),
            Self::Ask(_) => Text("asks the user", "询问用户"),
            Self::Allow => Text("allows without asking", "直接放行，不再询问"),
            Self::Rewrite => Text("rewrites the tool's input", "改写工具的输入"),
            Self::Context(_) => Text("adds context", "添加上下文"),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Block(text) | Self::Continue(text) | Self::Ask(text) | Self::Context(text) => text,
            Self::Allow | Self::Rewrite => "",
        }
    }

    pub fn masked(mut self, mask: impl Fn(&str) -> String) -> Self {
        if let Self::Block(text) | Self::Continue(text) | Self::Ask(text) | Self::Context(text) = &mut self {
            *text = mask(text);
        }
        self
    }

    /// A `permissionDecision`, which both hosts spell alike.
    pub fn of_permission(specific: &Value) -> Option<Self> {
        let reason = || specific["permissionDecisionReason"].as_str().unwrap_or_default().into();
        match specific["permissionDecision"].as_str()? {
            "deny" => Some(Self::Block(reason())),
            "ask" => Some(Self::Ask(reason())),
            "allow" => Some(Self::Allow),
            _ => None,
        }
    }

    pub fn of_context(text: &Value) -> Option<Self> {
        text.as_str().filter(|text| !text.trim().is_empty()).map(|text| Self::Context(text.into()))
    }
}

/// What a host takes from a reply, and what it loses.
#[derive(Default)]
pub struct ParsedReply {
    pub effects: Vec<Effect>,
    pub draft: Option<Draft<'static>>,
}

impl ParsedReply {
    pub fn of(effects: impl IntoIterator<Item = Effect>) -> Self {
        Self { effects: effects.into_iter().collect(), draft: None }
    }

    /// Records a loss, unless there is one already.
    pub fn losing(self, draft: impl Into<Option<Draft<'static>>>) -> Self {
        Self { draft: self.draft.or(draft.into()), ..self }
    }

    /// Turns each block into what it means on this event.
    pub fn for_event(mut self, event: &Event) -> Self {
        let is_block = |effect: &Effect| matches!(effect, Effect::Block(_));
        if !event.can_block && self.effects.iter().any(is_block) {
            self.effects.retain(|effect| !is_block(effect));
            let problem = tr!("`{}` cannot be blocked", "`{}` 事件无法被拦截", event.name);
            return self.losing(rules::HOOK_CANNOT_BLOCK.live(problem));
        }
        for effect in self.effects.iter_mut().filter(|effect| event.name == "Stop" && is_block(effect)) {
            *effect = Effect::Continue(effect.text().into());
        }
        self
    }

    pub fn discarded(problem: impl ToString, hint: impl Into<crate::rules::Value>) -> Draft<'static> {
        rules::HOOK_OUTPUT_DISCARDED.live(problem).hint(hint)
    }

    /// The object on stdout. Anything else is no reply, for the reason given.
    pub fn parse(stdout: &str) -> Result<Value, Box<Draft<'static>>> {
        const LOG_TO_STDERR: Text =
            Text("Print only the JSON, and send the rest to stderr.", "请只输出 JSON，其余内容写到 stderr。");
        let is_object = |line: &str| serde_json::from_str(line).is_ok_and(|value: Value| value.is_object());
        let draft = match serde_json::from_str(stdout) {
            Ok(object @ Value::Object(_)) => return Ok(object),
            _ if stdout.lines().any(is_object) => Self::discarded(
                tr!("stdout has other text beside the JSON", "stdout 中除 JSON 外还有其他文本"),
                LOG_TO_STDERR,
            ),
            Err(error) if stdout.starts_with('{') => {
                let (line, column) = (error.line(), error.column());
                let problem = tr!(
                    "stdout is invalid JSON (line {line}, column {column})",
                    "stdout 不是合法的 JSON（第 {line} 行第 {column} 列）"
                );
                Self::discarded(
                    problem,
                    Text("Build it with a JSON library or `jq -n`.", "请用 JSON 库或 `jq -n` 生成。"),
                )
            }
            _ => rules::HOOK_OUTPUT_DISCARDED.live(tr!("stdout is plain text", "stdout 是纯文本")),
        };
        Err(draft.into())
    }

    /// The loss of the first of `keys` that stands at the top, where it is not read.
    pub fn misplaced(reply: &Value, keys: &[&str]) -> Option<Draft<'static>> {
        let key = keys
            .iter()
            .find(|key| reply.get(key).is_some() && reply["hookSpecificOutput"].get(key).is_none())?;
        let hint = tr!("Put it inside `hookSpecificOutput`.", "请把它放进 `hookSpecificOutput`。");
        Some(Self::discarded(tr!("`{key}` is not read at the top level", "顶层的 `{key}` 不会被读取"), hint))
    }
}

enum_with_words! {
    /// What the host does once every hook has answered. The later outranks the earlier.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
    #[serde(rename_all = "kebab-case")]
    pub enum HookOutcome, pub fn word() -> Text {
        Proceed => Text("continue as usual", "照常继续"),
        Allow => Text("allow the call without asking", "直接放行该调用，不再询问"),
        Ask => Text("ask the user", "询问用户"),
        Continue => Text("make the model continue working", "让模型继续工作"),
        Block => Text("block the action", "拦截该操作"),
    }
}

impl HookOutcome {
    pub fn of(effect: &Effect) -> Self {
        match effect {
            Effect::Block(_) => Self::Block,
            Effect::Continue(_) => Self::Continue,
            Effect::Ask(_) => Self::Ask,
            Effect::Allow => Self::Allow,
            Effect::Rewrite | Effect::Context(_) => Self::Proceed,
        }
    }
}
