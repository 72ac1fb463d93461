//! The hooks that can refuse a server's tools, and which of them would stop doing so in the host.

use super::item::Item;
use super::sources::deny_rules;
use crate::fix::gate::Risk;

#[derive(Clone, Copy)]
struct Guard<'i> {
    /// The hook itself, or its plugin.
    owner: &'i Item,
    event: &'i str,
    matcher: &'i str,
    is_lost: bool,
}

pub struct Guards<'i>(Vec<Guard<'i>>);

impl<'i> Guards<'i> {
    /// Those that are in use at the source, whether or not the migration covers them.
    pub fn of(items: &'i [Item]) -> Self {
        let mut guards = Vec::new();
        for owner in items {
            for hook in
                owner.with_parts().filter(|it| it.content.as_ref().err().is_none_or(|it| it.leaves_a_gap()))
            {
                let matcher = hook.guards.as_deref().filter(|matcher| matcher.contains("mcp_"));
                let event = hook.name.as_str();
                guards.extend(matcher.map(|matcher| Guard { owner, event, matcher, is_lost: false }));
            }
        }
        Self(guards)
    }

    /// Marks those whose hook or plugin will not work in the host. Returns whether any of them is news.
    pub fn mark_lost(&mut self, is_lost: impl Fn(&Item) -> bool) -> bool {
        let newly_lost = self.0.iter_mut().filter(|guard| !guard.is_lost && is_lost(guard.owner));
        newly_lost.map(|guard| guard.is_lost = true).count() > 0
    }

    /// What a server loses, whose tools have the name `server` at the source and `copy` in the host.
    pub fn risks_to(&self, server: &str, copy: &str) -> Vec<Risk> {
        let risk = |guard: &Guard| {
            let hook = format!("{} {}", guard.event, guard.matcher);
            if guard.is_lost {
                Some(Risk::LostGuard(hook))
            } else {
                (!deny_rules::matcher_names(guard.matcher, copy)).then_some(Risk::GuardMisses(hook))
            }
        };
        self.0
            .iter()
            .filter(|guard| deny_rules::matcher_names(guard.matcher, server))
            .filter_map(risk)
            .collect()
    }
}
