//! Keys for which an old release rejects a whole file or server, as the rows of its profile give them.

use crate::base::{Json, Member, json};
use crate::load::{JsonFile, Reader};
use crate::model::{Difference, KeyHolder, Profile, RefusedKey};
use crate::rules::{Draft, Rule, messages};

/// A key that some release refuses, where it stands in a file.
pub struct FoundKey<'j> {
    difference: &'static Difference,
    key: &'static RefusedKey,
    pub path: String,
    object: &'j Json,
    member: &'j Member,
}

/// Every such key below `node`, which is a `holder` and lies at `path`.
pub fn find<'j>(host: &Profile, holder: KeyHolder, node: &'j Json, path: &str) -> Vec<FoundKey<'j>> {
    let mut found = Vec::new();
    for difference in host.differences.iter().copied() {
        let Some(key) = difference.refused_key.as_ref().filter(|key| key.holder == holder) else { continue };
        visit(node, path, key.path, &mut |path, object, member| {
            if key.value.is_none_or(|value| member.value.str() == Some(value)) {
                found.push(FoundKey { difference, key, path, object, member });
            }
        });
    }
    found
}

fn visit<'j>(node: &'j Json, path: &str, pattern: &str, each: &mut impl FnMut(String, &'j Json, &'j Member)) {
    let Some((step, rest)) = pattern.split_once('.') else {
        return node
            .member(pattern)
            .into_iter()
            .for_each(|own| each(json::key_path(path, pattern), node, own));
    };
    for member in node.members().filter(|member| step == "*" || member.key == step) {
        visit(&member.value, &json::key_path(path, &member.key), rest, each);
    }
    for (index, item) in node.items().filter(|_| step == "*").unwrap_or_default().iter().enumerate() {
        visit(item, &format!("{path}[{index}]"), rest, each);
    }
}

impl FoundKey<'_> {
    pub fn is_refused_by(&self, host: &Profile) -> bool {
        host.predates(self.difference)
    }

    /// A draft of `rule`, if this release refuses the key.
    pub fn fault<'f>(&self, reader: Reader, rule: &'static Rule, file: &'f JsonFile) -> Option<Draft<'f>> {
        if !reader.predates(self.difference, file.path()) {
            return None;
        }
        let problem = match self.key.value {
            Some(value) => messages::string_refused(&self.path, value),
            None => messages::key_refused(&self.path),
        };
        let draft = rule.at(&file.source, self.member.span()).with("key", &self.path).problem(problem);
        let draft = draft.depending_on(self.difference);
        Some(match self.key.removal {
            Some(safety) => draft
                .hint(messages::delete_key(&self.member.key))
                .patch(safety, file.removal(self.object, self.member)),
            None => draft.hint(messages::CHOOSE_ANOTHER_VALUE),
        })
    }
}
