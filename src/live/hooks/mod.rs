//! Which hooks an event fires, and what the host makes of their results.

mod run;
mod trigger;

use std::collections::HashMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::Standing;
use crate::base::syntax::matcher::{MatchError, Matcher};
use crate::base::{Machine, template};
use crate::launch::{Effect, HookOutcome};
use crate::model::{Entry, EntryId, Hook, Inventory, Kind, Scope};
pub use run::HookRun;
pub use trigger::Trigger;

/// One event in one host. Everything here is masked.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Firing {
    #[serde(flatten)]
    pub trigger: Trigger,
    pub parallel: bool,
    /// Those that fire first, in order.
    pub hooks: Vec<HookStep>,
    /// What the host does once it has every result. Absent if nothing was run.
    pub outcome: Option<HookOutcome>,
    /// What the hooks got on stdin. Absent if nothing was run.
    pub payload: Option<serde_json::Value>,
    /// How `--expect` fared.
    pub expectation: Option<Expectation>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HookStep {
    #[serde(skip)]
    pub id: EntryId,
    pub entry: String,
    pub fires: bool,
    /// From 1, among those that fire or that `--run-untrusted` would start.
    pub order: Option<usize>,
    /// Why it does not fire.
    pub reason: Option<String>,
    /// Whether the host would start it without asking.
    pub approved: bool,
    /// Why `--run` left it out although it matches.
    pub skipped: Option<String>,
    pub run: Option<HookRun>,
    /// Nothing but approval can keep it from running.
    #[serde(skip)]
    matches: bool,
}

impl Firing {
    /// Works out which hooks would fire. Nothing is started.
    pub fn plan(machine: &Machine, inventory: &Inventory, trigger: Trigger, run_untrusted: bool) -> Self {
        let host = trigger.host;
        let is_for_event = |entry: &Entry| {
            entry.host == host && entry.kind == Kind::Hook && entry.name == trigger.event.name
        };
        let mut ids: Vec<_> = inventory.ids().filter(|id| is_for_event(&inventory[*id])).collect();
        ids.sort_by_key(|id| inventory[*id].origin.scope as u8);
        let (mut orders, mut commands) = (1.., HashMap::new());
        let step = |id: EntryId| {
            let entry = &inventory[id];
            let mut skip_reason = skip_reason(machine, entry, &trigger);
            let mut order = None;
            if let Some(hook) =
                entry.hook().filter(|_| skip_reason.is_none() && (entry.is_active() || run_untrusted))
            {
                let command = template::expand(hook.command(), |name| hook.variable(name));
                match commands.get(&command).filter(|_| trigger.runner.is_parallel) {
                    Some(first) => {
                        skip_reason = Some(tr!(
                            "the same command as #{first}, which runs once",
                            "与第 {first} 个钩子的命令相同，只运行一次"
                        ))
                    }
                    None => order = orders.next(),
                }
                commands.extend(order.map(|order| (command, order)));
            }
            HookStep {
                id,
                entry: inventory.stable_id(id).into(),
                fires: skip_reason.is_none() && entry.is_active(),
                order,
                matches: skip_reason.is_none(),
                reason: skip_reason.or_else(|| (!entry.is_active()).then(|| super::why_inactive(entry))),
                approved: Standing::of(machine, entry) == Standing::Approved,
                skipped: None,
                run: None,
            }
        };
        let mut hooks: Vec<_> = ids.into_iter().map(step).collect();
        hooks.sort_by_key(|step| step.order.is_none());
        Self {
            parallel: trigger.runner.is_parallel,
            trigger,
            hooks,
            outcome: None,
            payload: None,
            expectation: None,
        }
    }
}

/// What would keep a hook from firing even if it were approved.
fn skip_reason(machine: &Machine, entry: &Entry, trigger: &Trigger) -> Option<String> {
    let Some(hook) = entry.hook().filter(|_| Standing::of(machine, entry) != Standing::Inactive) else {
        return Some(super::why_inactive(entry));
    };
    if is_for_deeper_folder(machine, entry) {
        return Some(tr!(
            "it belongs to a subfolder; use -C to check that folder",
            "它属于某个子目录，可用 -C 指定"
        ));
    }
    let subject = trigger.subject.as_deref()?;
    if let Some(added) = entry.host.hooks.addition(&entry.name, Some(subject))
        && entry.host.predates(added)
    {
        let (host, version) = (entry.host.name, added.first_new);
        return Some(tr!(
            "{host} sends `{subject}` only in {version} and later",
            "{host} 从 {version} 起才会触发 `{subject}`"
        ));
    }
    match accepts(entry, hook, subject) {
        Ok(true) => None,
        Ok(false) => Some(tr!("its matcher does not match `{subject}`", "matcher 与 `{subject}` 不匹配")),
        Err(MatchError::Invalid) => {
            Some(tr!("its matcher is not a valid pattern", "matcher 不是合法的正则表达式"))
        }
        Err(MatchError::GaveUp) => {
            Some(tr!("its matcher is too long or too slow to test", "matcher 过长或匹配太慢，无法判断"))
        }
    }
}

fn accepts(entry: &Entry, hook: &Hook, subject: &str) -> Result<bool, MatchError> {
    let dialect = entry.host.hooks;
    let aliases = dialect.aliases.iter().find(|names| names.contains(&subject));
    let matcher = Matcher::new(hook.matcher.as_ref().map_or("", |(text, _)| text), dialect.flavor);
    matcher.count(aliases.map_or(&[subject][..], |names| names)).map(|count| count > 0)
}

/// A workspace-only run also lists what sessions opened further down would load.
fn is_for_deeper_folder(machine: &Machine, entry: &Entry) -> bool {
    let below = entry.path.as_deref().and_then(|path| path.strip_prefix(&machine.cwd).ok());
    let first = below.and_then(|below: &Path| below.iter().next()?.to_str());
    !machine.reads_user()
        && entry.origin.scope == Scope::Workspace
        && first.is_some_and(|first| !entry.host.markers.contains(&first))
}

enum_with_words! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
    #[serde(rename_all = "lowercase")]
    pub enum Expected, pub fn id() -> &'static str {
        #[value(alias = "proceed")]
        Allow => "allow",
        #[value(alias = "block")]
        Deny => "deny",
        Ask => "ask",
        Context => "context",
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Expectation {
    pub expected: Expected,
    /// Null if a hook that was not run could change it.
    pub actual: Option<Expected>,
    pub met: bool,
}

impl Firing {
    pub fn hold_against(&mut self, expected: Expected) {
        let mut effects = self.hooks.iter().flat_map(|step| &step.run).flat_map(|run| &run.effects);
        let adds_context = effects.any(|effect| matches!(effect, Effect::Context(_)));
        let actual = match self.outcome {
            Some(HookOutcome::Block | HookOutcome::Continue) => Some(Expected::Deny),
            _ if self.hooks.iter().any(|step| step.skipped.is_some()) => None,
            Some(HookOutcome::Ask) => Some(Expected::Ask),
            // A call that gains context is allowed as well.
            _ if adds_context && expected != Expected::Allow => Some(Expected::Context),
            _ => Some(Expected::Allow),
        };
        self.expectation = Some(Expectation { expected, actual, met: actual == Some(expected) });
    }
}
