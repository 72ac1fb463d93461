//! Edits to JSON text that keep its indentation, key order and line ends.
//!
//! Those that move commas assume a text without syntax faults.

use std::collections::HashSet;

use super::{Json, Member, quoted};
use crate::base::syntax::{Patch, Span, line_end, switches};

/// Renames a key, unless it is parked or the object already has the new one.
pub fn rename(object: &Json, member: &Member, key: &str) -> Option<Patch> {
    (!object.has(key) && !switches::is_parked(&member.key))
        .then(|| Patch::replace(member.key_span, quoted(key)).claiming(object.span))
}

/// Replaces a member with another, unless the object already has that key elsewhere.
pub fn rewrite(object: &Json, member: &Member, key: &str, value: impl ToString) -> Option<Patch> {
    let value = Patch::replace(member.value.span, value.to_string());
    if key == member.key { Some(value) } else { Some(rename(object, member, key)?.and(value)) }
}

pub fn remove(object: &Json, member: &Member) -> Patch {
    let members = object.all_members();
    let index = members.partition_point(|other| other.key_span < member.key_span);
    // Only a neighbour matters, to say which comma goes too.
    let around = &members[index.saturating_sub(1)..members.len().min(index + 2)];
    remove_among(object, around, |other| other.key_span == member.key_span)
}

/// Adds a member before the others.
pub fn insert(text: &str, object: &Json, key: &str, value: &str) -> Patch {
    let written = format!("{}: {value}", quoted(key));
    match object.all_members().first() {
        Some(first) => {
            // On one line, only the gap before a later member shows what follows a comma.
            let own = gap_before(text, first);
            let later = object.all_members().get(1).map(|second| gap_before(text, second));
            let gap = later.filter(|gap| own.is_empty() && !gap.contains('\n')).unwrap_or(own);
            Patch::replace(Span::at(first.key_span.start), format!("{written},{gap}")).claiming(object.span)
        }
        None => Patch::replace(Span::at(object.span.start + 1), written).claiming(object.span),
    }
}

/// Moves the chosen members one level down, under `key`. `None` if that would overwrite anything.
pub fn nest(text: &str, object: &Json, key: &str, chosen: impl Fn(&Member) -> bool) -> Option<Patch> {
    let members = object.all_members().iter().filter(|member| chosen(member));
    let moved = members.map(|member| Moved::new(text, member, &member.key));
    nest_moved(text, object, key, moved.collect(), &chosen)
}

/// Moves one member a level down, under `key`, where it is called `inner_key`.
pub fn nest_as(text: &str, object: &Json, member: &Member, key: &str, inner_key: &str) -> Option<Patch> {
    nest_moved(text, object, key, vec![Moved::new(text, member, inner_key)], &|other| {
        other.key_span == member.key_span
    })
}

/// Puts `inner`, under the name `key`, in place of the `outer` member that holds it.
pub fn lift_as(text: &str, object: &Json, outer: &Member, inner: &Member, key: &str) -> Patch {
    Patch::replace(outer.span(), Moved::new(text, inner, key).at(gap_before(text, outer)))
        .claiming(object.span)
}

/// A member on its way to another place.
struct Moved<'t> {
    key: &'t str,
    span: Span,
    written: String,
    gap: &'t str,
}

impl<'t> Moved<'t> {
    fn new(text: &'t str, member: &Member, key: &'t str) -> Self {
        let written_key = if key == member.key { member.key_span.of(text).into() } else { quoted(key) };
        let written = written_key + &text[member.key_span.end..member.value.span.end];
        Self { key, span: member.span(), written, gap: gap_before(text, member) }
    }

    fn at(&self, gap: &str) -> String {
        reindent(&self.written, self.gap, gap)
    }
}

fn joined(moved: &[Moved], gap: &str) -> String {
    moved.iter().map(|member| member.at(gap)).collect::<Vec<_>>().join(&format!(",{gap}"))
}

fn nest_moved(
    text: &str,
    object: &Json,
    key: &str,
    moved: Vec<Moved>,
    chosen: &dyn Fn(&Member) -> bool,
) -> Option<Patch> {
    let first = moved.first()?;
    if let Some(target) = object.member(key).filter(|target| !chosen(target)) {
        return Some(append_moved(text, target, &moved)?.and(remove_all(object, chosen)));
    }
    let gap = first.gap;
    let inner = deeper(text, gap);
    let wrapped = format!("{}: {{{inner}{}{gap}}}", quoted(key), joined(&moved, &inner));
    let others = remove_all(object, |member| chosen(member) && member.span() != first.span);
    Some(Patch::replace(first.span, wrapped).and(others))
}

fn deeper(text: &str, gap: &str) -> String {
    if gap.contains('\n') { format!("{gap}{}", indent_unit(text)) } else { gap.into() }
}

/// Replaces `wrapper`, an object, by its own members. `None` if a key would then repeat.
pub fn unwrap(text: &str, object: &Json, wrapper: &Member) -> Option<Patch> {
    let inner = wrapper.value.all_members();
    let (first, last) = (inner.first()?, inner.last()?);
    if clashes(object, inner.iter().map(|member| member.key.as_str()).filter(|key| *key != wrapper.key)) {
        return None;
    }
    let written = first.span().through(last.span()).of(text);
    let lifted = reindent(written, gap_before(text, first), gap_before(text, wrapper));
    Some(Patch::replace(wrapper.span(), lifted).claiming(object.span))
}

/// Moves the members of `from`, a member of `object`, to the end of `target`.
pub fn merge_into(text: &str, object: &Json, from: &Member, target: &Member) -> Option<Patch> {
    let moved: Vec<_> =
        from.value.all_members().iter().map(|member| Moved::new(text, member, &member.key)).collect();
    Some(append_moved(text, target, &moved)?.and(remove(object, from)))
}

/// Moves the items of the list `from`, a member of `object`, to the end of the list `target`.
/// If `target` has them all, `from` just goes; `None` if it has only some.
pub fn join_lists(text: &str, object: &Json, from: &Member, target: &Member) -> Option<Patch> {
    let moved = |span: Span| reindent(span.of(text), gap_before(text, from), gap_before(text, target));
    let present: HashSet<_> = target.value.items()?.iter().map(Json::plain).collect();
    let repeats = from.value.items()?.iter().filter(|item| present.contains(&item.plain())).count();
    let arrival = match (from.value.items()?.last(), target.value.items()?.last()) {
        _ if repeats == from.value.items()?.len() => return Some(remove(object, from)),
        (Some(_), None) => Patch::replace(target.value.span, moved(from.value.span)),
        (Some(last), Some(end)) if repeats == 0 => {
            let items = Span::new(from.value.span.start + 1, last.span.end);
            Patch::replace(Span::at(end.span.end), format!(",{}", moved(items)))
        }
        _ => return None,
    };
    Some(arrival.and(remove(object, from)))
}

/// Puts `before` and `after` round a value.
pub fn surround(node: &Json, before: &str, after: &str) -> Patch {
    Patch::replace(Span::at(node.span.start), before).and(Patch::replace(Span::at(node.span.end), after))
}

/// Deletes a comment, and its line if nothing else is on it.
pub fn remove_comment(text: &str, comment: Span) -> Patch {
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let after = text[comment.end..].trim_start_matches([' ', '\t']);
    let next_line = after.strip_prefix("\r\n").or(after.strip_prefix('\n'));
    let end = match next_line {
        Some(rest) if before.is_empty() || before.ends_with('\n') => text.len() - rest.len(),
        _ => comment.end,
    };
    // The claim stops short of the next line, so that a run of comments goes in one pass.
    Patch { claim: Span::new(before.len(), comment.end), ..Patch::replace(Span::new(before.len(), end), "") }
}

fn append_moved(text: &str, target: &Member, moved: &[Moved]) -> Option<Patch> {
    let object = &target.value;
    if !object.is_object() || moved.is_empty() || clashes(object, moved.iter().map(|member| member.key)) {
        return None;
    }
    Some(append(text, object, gap_before(text, target), |gap| joined(moved, gap)))
}

/// Adds a last member, or without a `key` a last item, laid out as the one before it.
pub fn push(text: &str, parent: &Json, key: Option<&str>, value: &serde_json::Value) -> Patch {
    let label = key.map(|key| quoted(key) + ": ").unwrap_or_default();
    let written = |gap: &str| {
        if !gap.contains('\n') {
            return format!("{}{label}{value}", if gap.is_empty() { " " } else { "" });
        }
        format!("{label}{}", pretty(text, value, gap))
    };
    append(text, parent, &line_start(text, parent), written)
}

/// Replaces a value, on one line if it was on one.
pub fn replace(text: &str, node: &Json, value: &serde_json::Value) -> Patch {
    let is_spread = node.span.of(text).contains('\n');
    Patch::replace(
        node.span,
        if is_spread { pretty(text, value, &line_start(text, node)) } else { value.to_string() },
    )
}

/// A line end, and the indentation of the line on which `node` starts.
fn line_start(text: &str, node: &Json) -> String {
    let line = text[..node.span.start].rsplit('\n').next().unwrap_or_default();
    format!("{}{}", line_end(text), indent_of(line))
}

/// A value over several lines, indented as `text` is, with `gap` between them.
fn pretty(text: &str, value: &serde_json::Value, gap: &str) -> String {
    let (pretty, unit) = (format!("{value:#}"), indent_unit(text));
    let lines = pretty.lines().map(|line| unit.repeat(indent_of(line).len() / 2) + line.trim_start());
    lines.collect::<Vec<_>>().join(gap)
}

/// Adds text at the end of an object or list. `outer` is the gap at the level of its brackets.
fn append(text: &str, parent: &Json, outer: &str, written: impl Fn(&str) -> String) -> Patch {
    let last_item = parent.items().and_then(<[_]>::last).map(|item| item.span);
    let patch = match parent.all_members().last().map(Member::span).or(last_item) {
        Some(last) => {
            let gap = gap_at(text, last.start);
            Patch::replace(Span::at(last.end), format!(",{gap}{}", written(gap)))
        }
        None => {
            let inner = deeper(text, outer);
            let closing = if parent.span.of(text).contains('\n') { "" } else { outer };
            Patch::replace(Span::at(parent.span.start + 1), format!("{inner}{}{closing}", written(&inner)))
        }
    };
    patch.claiming(parent.span)
}

fn clashes<'k>(object: &Json, mut arriving: impl Iterator<Item = &'k str>) -> bool {
    let present: HashSet<&str> = object.members().map(|member| member.key.as_str()).collect();
    arriving.any(|key| present.contains(key))
}

fn remove_all(object: &Json, chosen: impl Fn(&Member) -> bool) -> Patch {
    remove_among(object, object.all_members(), chosen)
}

fn remove_among(object: &Json, members: &[Member], chosen: impl Fn(&Member) -> bool) -> Patch {
    let spans: Vec<Span> = match members.iter().position(|member| !chosen(member)) {
        None => vec![Span::new(object.span.start + 1, object.span.end - 1)],
        // Leading members take the comma after them; later ones take the comma before.
        Some(kept) => {
            let leading = Span::new(members[0].key_span.start, members[kept].key_span.start);
            let later = members[kept..].windows(2).filter(|pair| chosen(&pair[1]));
            let later = later.map(|pair| Span::new(pair[0].value.span.end, pair[1].value.span.end));
            later.chain((kept > 0).then_some(leading)).collect()
        }
    };
    Patch { edits: spans.into_iter().map(|span| (span, String::new())).collect(), claim: object.span }
}

/// The white space before a member: a line end with its indentation, a space, or nothing.
pub fn gap_before<'t>(text: &'t str, member: &Member) -> &'t str {
    gap_at(text, member.key_span.start)
}

fn gap_at(text: &str, offset: usize) -> &str {
    let before = &text[..offset];
    let gap = &before[before.trim_end().len()..];
    match gap.rfind('\n') {
        Some(at) if gap[..at].ends_with('\r') => &gap[at - 1..],
        Some(at) => &gap[at..],
        None => gap,
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// One level of the file's indentation, which is none if its keys start their lines.
fn indent_unit(text: &str) -> &str {
    let is_content = |line: &&str| !indent_of(line).is_empty() || line.starts_with('"');
    text.split(line_end(text)).find(is_content).map_or("  ", indent_of)
}

fn reindent(written: &str, old_gap: &str, new_gap: &str) -> String {
    if old_gap.contains('\n') && new_gap.contains('\n') {
        written.replace(old_gap, new_gap)
    } else {
        written.into()
    }
}

/// Replaces the command at `span` with `program`, and puts `arguments` at the front of `args`.
pub fn with_arguments(
    text: &str,
    server: &Json,
    span: Span,
    program: &str,
    arguments: &str,
) -> Option<Patch> {
    let patch = match server.get("args") {
        _ if arguments.is_empty() => Patch::replace(span, program),
        None => Patch::replace(
            span,
            format!("{program},{}\"args\": [{arguments}]", gap_before(text, server.member("command")?)),
        ),
        Some(args) => {
            let separator = if args.items()?.is_empty() { "" } else { ", " };
            Patch::replace(span, program)
                .and(Patch::replace(Span::at(args.span.start + 1), format!("{arguments}{separator}")))
        }
    };
    Some(patch.claiming(server.span))
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::*;

    fn edited(text: &str, edit: impl Fn(&Json) -> Option<Patch>) -> String {
        edit(&parse(text).root.unwrap()).unwrap().apply(text)
    }

    #[test]
    fn removal_takes_the_right_comma() {
        let without = |key| edited(r#"{"a": 1, "b": 2}"#, |root| Some(remove(root, root.member(key)?)));
        assert_eq!([without("a"), without("b")], [r#"{"b": 2}"#, r#"{"a": 1}"#]);
    }

    #[test]
    fn nesting_follows_the_files_own_style() {
        let text = "{\r\n\t\"A\": [\r\n\t\t1\r\n\t],\r\n\t\"x\": 0,\r\n\t\"B\": 2\r\n}";
        let want =
            "{\r\n\t\"e\": {\r\n\t\t\"A\": [\r\n\t\t\t1\r\n\t\t],\r\n\t\t\"B\": 2\r\n\t},\r\n\t\"x\": 0\r\n}";
        assert_eq!(edited(text, |root| nest(text, root, "e", |member| member.key != "x")), want);
    }

    #[test]
    fn nesting_joins_an_existing_object_but_overwrites_nothing() {
        let text = r#"{"A": 1, "e": { "B": 2 }}"#;
        assert_eq!(
            edited(text, |root| nest(text, root, "e", |m| m.key == "A")),
            r#"{"e": { "B": 2, "A": 1 }}"#
        );
        let clash = r#"{"A": 1, "e": {"A": 2}}"#;
        assert_eq!(nest(clash, &parse(clash).root.unwrap(), "e", |m| m.key == "A"), None);
    }

    #[test]
    fn unwrapping_lifts_and_outdents() {
        let text = "{\n  \"e\": {\n    \"A\": 1,\n    \"B\": 2\n  }\n}";
        assert_eq!(
            edited(text, |root| unwrap(text, root, root.member("e")?)),
            "{\n  \"A\": 1,\n  \"B\": 2\n}"
        );
    }
}
