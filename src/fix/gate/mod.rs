//! May it be written? `fix`, `migrate` and the editor's quick fixes all ask here.
//!
//! A change is refused if what results can do more than its author allowed.

mod limits;
mod risk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::syntax::paste::Argument;
use crate::base::{Machine, PathExt, json, secrets, threads};
use crate::engine::{Comparison, Diagnosis};
use crate::model::{EntryId, Kind, Profile};
use limits::{
    deleted_limits, has_no_tools, is_in_matcher, is_put_aside, skips_prompts, switch_above, unread_denials,
};
pub use limits::{in_entry, in_frontmatter, in_key, in_tool_lists, spares_prompts};
pub use risk::Risk;

/// Why the gate refuses one thing, and how to overrule it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub cause: String,
    pub advice: String,
}

#[derive(Clone, Debug, Default)]
pub struct Gate {
    /// The names given with `--allow`.
    pub allowed: Vec<String>,
}

impl Gate {
    pub fn check(
        &self,
        machine: &Machine,
        host: &Profile,
        name: &str,
        risks: &[Risk],
    ) -> Result<(), Refusal> {
        if risks.is_empty() {
            return Ok(());
        }
        let shown = secrets::mask(name);
        if self.allowed.iter().any(|allowed| allowed == name || *allowed == shown) {
            return Ok(());
        }
        let option = machine.shell().command("--allow {name}", |_| Some(Argument::Name(shown.to_string())));
        let advice = if risks.iter().all(|risk| matches!(risk, Risk::UnknownKey(_))) {
            tr!(
                "Remove it or add `{option}`, if it is not a restriction.",
                "如果不是限制，请删除它，或加上 `{option}`。"
            )
        } else if risks.iter().all(|risk| matches!(risk, Risk::LostGuard(_))) {
            tr!(
                "Get that hook working there too, or add `{option}` to do without it.",
                "请让该钩子在那里也能正常工作；如果可以不要它，请加上 `{option}`。"
            )
        } else if risks.iter().all(|risk| matches!(risk, Risk::UnreadSettings(_))) {
            tr!(
                "Fix that file and migrate again, or add `{option}`.",
                "请修正该文件后重新迁移，或加上 `{option}`。"
            )
        } else {
            tr!("To accept that, add `{option}`.", "如果可以接受，请加上 `{option}`。")
        };
        Err(Refusal { cause: Risk::describe(risks, host.name), advice })
    }

    /// The entries of `after` for which edits are refused.
    pub fn check_edits(
        &self,
        before: Diagnosis,
        after: Diagnosis,
        comparison: &Comparison,
    ) -> Vec<(EntryId, Refusal)> {
        let pair = |id: EntryId| (comparison.earlier(id).map(|was| &before.report[was]), &after.report[id]);
        let own_risks = |id: EntryId| {
            let (was, now) = pair(id);
            // What a rejected config file took down comes back with it, as it was before that broke.
            let blocker = was.and_then(|was| was.origin.blocker).map(|it| before.report[it].kind);
            let returns = now.declaration().is_none() && blocker == Some(Kind::Config);
            let starts = starts(before, after, comparison, id) && !returns;
            let asks_less = || {
                was.is_some_and(|was| {
                    skips_prompts(after.machine, now) && !skips_prompts(before.machine, was)
                })
            };
            (id, starts, if starts || asks_less() { in_entry(after.machine, now) } else { Vec::new() })
        };
        let mut configs = HashMap::new();
        let refusal = |(id, starts, mut risks): (EntryId, bool, Vec<Risk>)| {
            let (was, now) = pair(id);
            if let (true, Kind::Config | Kind::Mcp, Some(path)) = (starts, now.kind, &now.path) {
                let read = || json::parse(after.machine.source(path)?.without_bom()).root;
                risks.extend(
                    configs.entry(path).or_insert_with(read).iter().flat_map(|it| unread_denials(it, now)),
                );
            }
            if let Some(was) = was {
                risks.extend(deleted_limits(was, now));
                risks.extend(switch_above(was).filter(|_| starts && !is_in_matcher(was, now)));
                if was.is_loaded() && has_no_tools(now) && !has_no_tools(was) {
                    risks.push(Risk::NoTools);
                }
            }
            if risks.is_empty() {
                return None;
            }
            let name = now.hook().map_or(now.name.clone(), |hook| hook_name(&now.name, hook.command()));
            Some((id, self.check(after.machine, now.host, &name, &risks).err()?))
        };
        let ids = after.report.ids().filter(|id| after.report[*id].path.is_some());
        threads::map(ids, own_risks).into_iter().filter_map(refusal).collect()
    }

    /// Refuses each of these moves, by the path that it starts at, if other text names that path or
    /// its author put the thing aside there.
    pub fn check_moves(&self, now: Diagnosis, moves: &[(&Path, &Path)]) -> HashMap<PathBuf, Refusal> {
        let Some(host) = now.report.hosts.first().filter(|_| !moves.is_empty()) else {
            return HashMap::new();
        };
        let mentions = super::mentions::of_moved_paths(now, moves);
        let refusal = |&(from, to): &(&Path, &Path)| {
            let named = mentions.get(from).into_iter().flatten();
            let left = from.ancestors().take_while(|folder| !to.starts_with(folder));
            let aside = left.map(|part| part.name()).filter(|name| is_put_aside(name) && *name != to.name());
            let risks: Vec<_> = named.cloned().chain(aside.map(|name| Risk::PutAside(name.into()))).collect();
            Some((from.to_owned(), self.check(now.machine, host, &from.name(), &risks).err()?))
        };
        moves.iter().filter_map(refusal).collect()
    }
}

/// What `--allow` calls a hook, since an event has many: `PreToolUse:3fa9c1`.
pub fn hook_name(event: &str, command: &str) -> String {
    format!("{event}:{}", &crate::base::sha256(&*secrets::mask(command))[..6])
}

/// Whether an entry of `after` works and did not, or is a hook that runs on other tools.
pub(super) fn starts(before: Diagnosis, after: Diagnosis, comparison: &Comparison, id: EntryId) -> bool {
    let now = &after.report[id];
    now.is_loaded()
        && comparison.earlier(id).is_none_or(|was| {
            !before.report[was].is_loaded()
                || before.report[was].matcher() != now.matcher()
                || (before.report.cannot_work(was) && !after.report.cannot_work(id))
        })
}
