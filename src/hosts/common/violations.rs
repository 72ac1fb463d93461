//! Saying what is wrong with a JSON value, and what to write instead.

use crate::base::syntax::json::Value;
use crate::base::syntax::schema::{Problem, Property, Violation};
use crate::base::{Json, Member, Patch, Shape, Text, edit, json, schema, suggest, switches};
use crate::load::JsonFile;
use crate::model::{Kind, Safety};
use crate::rules::{self, Draft, Rule, config, hooks, messages};

/// Everything in a whole file that breaks `shape`.
pub fn check_file<'f>(rule: &'static Rule, file: &'f JsonFile, shape: &Shape) -> Vec<Draft<'f>> {
    check_value(rule, file, &file.root, shape)
}

/// As [`check_file`], for a value that stands for a file of its own.
pub fn check_value<'f>(rule: &'static Rule, file: &'f JsonFile, top: &Json, shape: &Shape) -> Vec<Draft<'f>> {
    let violations = if file.has_root() { shape.check(file.text(), top, "") } else { Vec::new() };
    violations.iter().map(|violation| explain(rule, file, violation)).collect()
}

/// A draft of `rule` with `{key}` and `{problem}` filled, and with an edit if there is one.
pub fn explain<'f>(rule: &'static Rule, file: &'f JsonFile, violation: &Violation) -> Draft<'f> {
    let path = &violation.path;
    let subject =
        if path.is_empty() { messages::TOP_LEVEL.into() } else { rules::Value::from(format!("`{path}`")) };
    let draft = rule.at(&file.source, violation.span()).with("key", path);
    match violation.problem {
        Problem::Invalid { expected, required } => {
            let (found, wanted) = (describe(file, violation.node), expected.describe());
            let draft = draft.problem(messages::wrong_value(subject, found, &wanted));
            if let Some(hint) = hook_hint(violation, expected) {
                return draft.hint(hint);
            }
            correct(draft.hint(messages::make_it(wanted)), file, violation, expected, required)
        }
        Problem::MissingKey { key, expected } => {
            let wanted: rules::Value = match expected {
                Shape::Tagged(tag, _) if tag != key => {
                    messages::tagged_object(tag, expected.describe()).into()
                }
                _ => expected.describe().into(),
            };
            let draft = draft.problem(messages::lacks_key(subject, key));
            draft.hint(messages::add_key(key, wanted))
        }
        Problem::UnknownKey { known } => {
            let draft = draft.problem(messages::unknown_key(subject));
            let Some((object, member)) = violation.holder else { return draft };
            let near = suggest::near_miss(&member.key, schema::keys(known));
            let guess = suggest::closest(&member.key, schema::keys(known));
            let guess =
                guess.filter(|key| !switches::restrains(member) || matches!(*key, "matcher" | "enabled"));
            // Beside the host's own `"enabled": false`, another spelling of it is already translated.
            let is_repeat = switches::is_off(member)
                && object.flag("enabled") == Some(false)
                && schema::keys(known).any(|key| key == "enabled");
            match near.or(guess) {
                Some(meant) => {
                    let safety = if near.is_some() { Safety::Safe } else { Safety::Unsafe };
                    draft.hint(suggest::offer(meant)).patch(safety, edit::rename(object, member, meant))
                }
                None if switches::must_stay(member) && !is_repeat => draft.hint(keeping_hint(member, known)),
                None => {
                    let hint = messages::delete_key(crate::base::source::shorten(&member.key, 80));
                    draft.hint(hint).patch(Safety::Unsafe, file.removal(object, member))
                }
            }
        }
    }
}

/// What to do with a hook that no other value would fix.
fn hook_hint(violation: &Violation, expected: Shape) -> Option<Text> {
    let (handler, member) = violation.holder?;
    match expected.words()[..] {
        _ if member.key == "hooks"
            && member.value.items().is_some()
            && matches!(expected, Shape::FilledList(_)) =>
        {
            Some(messages::FILL_OR_DROP_GROUP)
        }
        _ if member.key != "type" => None,
        ["command", ..] if !handler.has("command") => Some(messages::ONLY_PROGRAMS_ARE_HOOKS),
        ["command"] if handler.has("args") => Some(messages::JOIN_ARGUMENTS),
        _ => None,
    }
}

/// How to be rid of an unknown key without losing what it was written for.
fn keeping_hint(member: &Member, known: &'static [Property]) -> Text {
    let knows = |key| schema::keys(known).any(|known| known == key);
    match (switches::is_off(member), knows("matcher")) {
        _ if switches::is_parked(&member.key) => config::NO_PARKING,
        (true, true) => hooks::SWITCH_EACH_HANDLER,
        (true, false) if knows("enabled") => config::WRITE_ENABLED_FALSE,
        (false, true) => hooks::NARROW_IT,
        _ => config::KEEP_RESTRICTION,
    }
}

/// Warns of keys that an open object ignores although they are near misses of its own.
pub fn misspelt_keys<'f>(
    file: &'f JsonFile,
    object: &Json,
    fields: &'static [Property],
    path: &str,
) -> Vec<Draft<'f>> {
    let misspelt = |member: &Member| {
        let meant = suggest::near_miss(&member.key, schema::keys(fields))?;
        let field = fields.iter().find(|field| field.key == meant)?;
        let unfit =
            field.shape.check(file.text(), &member.value, meant).pop().map(|violation| violation.path);
        let fits = unfit.is_none();
        let draft = file.at_key(&config::CONFIG_KEY_MISSPELT, path, member);
        let draft = kind_of_key(meant).or(kind_of_key(path)).into_iter().fold(draft, Draft::kind);
        let draft = unfit.into_iter().fold(draft, |draft, unfit| draft.with("unfit", unfit));
        let draft = draft.note_if(object.has(meant), messages::KEY_ALREADY_THERE);
        // A key that starts to count changes behaviour, so it is for the user to confirm.
        Some(
            draft
                .with("meant", meant)
                .patch(Safety::Unsafe, edit::rename(object, member, meant).filter(|_| fits)),
        )
    };
    object.members().filter(|member| !is_empty_object(&member.value)).filter_map(misspelt).collect()
}

/// The kind that a config key such as `skills` or `mcp` is about.
pub fn kind_of_key(key: &str) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| kind.id() == key.trim_end_matches('s'))
}

pub fn is_empty_object(node: &Json) -> bool {
    node.is_object() && node.all_members().is_empty()
}

fn describe(file: &JsonFile, node: &Json) -> rules::Value {
    match &node.value {
        Value::Array(items) if items.is_empty() => "`[]`".into(),
        Value::Array(_) => messages::A_LIST.into(),
        Value::Object(_) => messages::AN_OBJECT.into(),
        _ => format!("`{}`", file.source.quote(node.span)).into(),
    }
}

fn correct<'f>(
    draft: Draft<'f>,
    file: &JsonFile,
    violation: &Violation,
    expected: Shape,
    required: bool,
) -> Draft<'f> {
    let (node, written) = (violation.node, violation.node.span.of(file.text()));
    let replace =
        |draft: Draft<'f>, safety, text: String| draft.patch(safety, Patch::replace(node.span, text));
    let words = expected.words();
    if let Some(text) = node.str().filter(|_| !words.is_empty()) {
        let by_case = words.iter().find(|word| word.eq_ignore_ascii_case(text.trim())).copied();
        let by_start = || words.iter().find(|word| !text.is_empty() && word.starts_with(text)).copied();
        let Some(meant) = by_case.or_else(by_start).or(suggest::closest(text, words.iter().copied())) else {
            return draft;
        };
        let safety = if by_case.is_some() { Safety::Safe } else { Safety::Unsafe };
        return replace(draft.hint(suggest::offer(meant)), safety, json::quoted(meant));
    }
    let is_scalar = |text: &str| !text.starts_with(['[', '{', '"']) && text != "null";
    // A program gets these as text anyway. Elsewhere `"false"` would be a shell, a proxy or a folder.
    let is_passed_on = [".args[", ".env.", ".environment.", "headers."]
        .iter()
        .any(|section| violation.path.contains(section));
    match &node.value {
        Value::String(text) if is_scalar(text.trim()) && expected.accepts(text) => {
            replace(draft.hint(messages::REMOVE_QUOTES), Safety::Safe, text.trim().into())
        }
        Value::Number(_) | Value::Bool(_)
            if expected.accepts(&json::quoted(written)) && (is_passed_on || node.bool().is_none()) =>
        {
            let safety = if is_passed_on { Safety::Safe } else { Safety::Unsafe };
            replace(draft.hint(messages::ADD_QUOTES), safety, json::quoted(written))
        }
        Value::Number(_) if expected.accepts(&node.plain().to_string()) => {
            replace(draft, Safety::Safe, node.plain().to_string())
        }
        _ if !required
            && (matches!(written, "null" | "\"\"")
                || (written == "false" && expected.accepts("\"text\""))) =>
        {
            let removal = violation
                .holder
                .filter(|(_, member)| !switches::is_parked(&member.key))
                .and_then(|(object, member)| file.removal(object, member));
            draft.hint(messages::DELETE_TO_UNSET).patch(Safety::Unsafe, removal)
        }
        Value::String(text) if !text.contains(' ') && expected.accepts(&format!("[{written}]")) => {
            draft.patch(Safety::Unsafe, edit::surround(node, "[", "]"))
        }
        _ => draft,
    }
}
