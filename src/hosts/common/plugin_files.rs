//! Paths in a prompt's text that start at a folder's variable, where the host does not fill that in.

use std::sync::Arc;

use crate::base::{Machine, PathExt, Source, prompt, template};
use crate::model::variable::{Meaning, PLUGIN_ROOT};
use crate::model::{EntryId, Found, Inventory, Kind, Reference, Wants};

/// A host fills in both of these or neither.
const SKILL_FOLDERS: [&str; 2] = ["CLAUDE_SKILL_DIR", "ZCODE_SKILL_DIR"];
const MOST_PATHS: usize = 200;

/// One `$NAME` or `${NAME}` in the body.
pub struct Use<'t> {
    pub name: &'t str,
    pub braced: bool,
    /// From the start of the body.
    pub at: usize,
}

/// Declares the paths that lead to a real file; text that only explains the variable leads to none.
/// `body` is a slice of the file, and `is_filled` says which uses the host replaces.
pub fn declare(
    machine: &Machine,
    inventory: &mut Inventory,
    id: EntryId,
    (source, body): (&Arc<Source>, &str),
    is_filled: impl Fn(Use) -> bool,
) {
    let entry = &inventory[id];
    if !entry.should_check || memchr::memchr(b'$', body.as_bytes()).is_none() {
        return;
    }
    let (folder, is_skill) = (source.path.folder(), entry.kind == Kind::Skill);
    let roots = match &entry.origin.plugin {
        Some(plugin) => [Some(&*plugin.root), None],
        // A skill that was copied out of a plugin still has the plugin's paths.
        None if is_skill => [Some(folder), Some(folder.folder().folder())],
        None => return,
    };
    let code = std::cell::LazyCell::new(|| prompt::Code::of(body));
    let starts =
        memchr::memchr_iter(b'$', body.as_bytes()).filter_map(|at| Some((at, rooted_path(&body[at..])?)));
    let reference = |(at, (name, written, inside)): (usize, (&str, &str, &str))| {
        let is_of_skill = SKILL_FOLDERS.contains(&name);
        let is_known = if is_of_skill {
            !is_skill || SKILL_FOLDERS.contains(&entry.host.skill_folder_variable)
        } else {
            is_filled(Use { name, braced: written.starts_with("${"), at })
        };
        let roots = if is_of_skill { [Some(folder), None] } else { roots };
        let mut paths = roots
            .into_iter()
            .flatten()
            .filter_map(|root| Some(root.under(inside)).filter(|path| path.starts_with(root)));
        // In `presets/a*.md` the path ends at the `*`.
        let is_pattern = body[at + written.len()..].starts_with('*') && inside.contains('/');
        let matches_some = |path: &std::path::Path| match inside.ends_with('/') {
            true => !machine.children(path).is_empty(),
            false => {
                machine.children(path.folder()).iter().any(|child| child.name.starts_with(&*path.name()))
            }
        };
        let path = paths
            .find(|path| !is_known && if is_pattern { matches_some(path) } else { machine.is_file(path) })?;
        // A JSON block is a sample of some other file, and a script may set the variable itself.
        if code.language(at) == Some("json") || body.contains(&format!("{name}=")) {
            return None;
        }
        // A quote that closes after the variable stays where it is.
        let quote = if written.contains('"') { "\"" } else { "" };
        let meant = if !is_of_skill
            && entry.origin.plugin.is_some()
            && is_filled(Use { name: PLUGIN_ROOT, braced: true, at })
        {
            Some(format!("${{{PLUGIN_ROOT}}}{quote}/{inside}"))
        } else {
            let (variable, way) = (entry.host.skill_folder_variable, path.relative_to(folder));
            let slash = if inside.ends_with('/') { "/" } else { "" };
            is_skill.then(|| format!("${{{variable}}}{quote}/{way}{slash}"))
        };
        Some(Reference {
            found: Found::File(path),
            meant,
            ..Reference::in_text(Wants::PluginFile, "", written, source)
        })
    };
    let found: Vec<_> = starts.take(MOST_PATHS).filter_map(reference).collect();
    inventory.references_mut(id).extend(found);
}

/// For text that starts with `$ROOT/a/b`: the variable, all of that, and `a/b`.
fn rooted_path(text: &str) -> Option<(&str, &str, &str)> {
    let braced = text.strip_prefix("${");
    let from_name = braced.unwrap_or(&text[1..]);
    let name = template::identifier_at(from_name);
    let rest = &from_name[name.len()..];
    let rest = if braced.is_some() { rest.strip_prefix('}')? } else { rest };
    let rest = rest.strip_prefix('"').unwrap_or(rest).strip_prefix('/')?;
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"/._-@+".contains(c)).unwrap_or(rest.len());
    let inside = rest[..end].trim_end_matches('.');
    let written = &text[..text.len() - rest.len() + inside.len()];
    (Meaning::of(name) == Some(Meaning::PluginRoot) || SKILL_FOLDERS.contains(&name))
        .then_some((name, written, inside))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_ends_where_the_prose_goes_on() {
        let inside = |text| rooted_path(text).map(|(_, _, inside)| inside);
        assert_eq!(inside("${CLAUDE_PLUGIN_ROOT}/a/b.md. Then"), Some("a/b.md"));
        assert_eq!(inside("$PLUGIN_ROOT\"/文档.md，然后"), Some("文档.md"));
        assert_eq!(["${CLAUDE_PLUGIN_ROOT:-.}/a", "$HOME/a", "$"].map(inside), [None; 3]);
    }
}
