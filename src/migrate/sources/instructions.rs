//! Instruction files and rules, with their `@path` imports pasted in.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{SourceItems, files};
use crate::base::{Machine, Patch, PathExt, Span, paths, prompt};
use crate::migrate::destination::MARK;
use crate::migrate::item::{Content, Instructions, ItemLocation};
use crate::migrate::{Note, Reason, links, privacy};
use crate::model::{Kind, Scope};

const DEEPEST: usize = 5;
/// Far past what either host passes on.
const MOST_PASTED_BYTES: usize = 4 << 20;

/// Whether a file may be pasted into a text from `location`, which a whole team may read.
pub fn may_paste(machine: &Machine, location: &ItemLocation, path: &Path) -> bool {
    location.scope == Scope::User
        || !(privacy::lies_outside(machine, path)
            || privacy::is_kept_from_git(machine, path)
            || path.name().contains(".local."))
}

/// Pastes each file once into the texts of one layer.
#[derive(Clone)]
pub struct Imports {
    pasted: HashSet<PathBuf>,
    bytes: usize,
}

impl Imports {
    /// `carried` reach the target by themselves, so that an import of one is dropped.
    pub fn beside(carried: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { pasted: carried.into_iter().map(|path| paths::resolved(&path)).collect(), bytes: 0 }
    }

    fn expand(&mut self, top: &mut Top, file: &Path, text: &str, depth: usize) -> String {
        let (text, mut edits, mut below) = (&top.rebased(file, text), Vec::new(), String::new());
        for line in prompt::lines_outside_fences(text, &["```", "~~~"]) {
            for (_, written) in prompt::mentions(line) {
                let path = top.machine.expand_home(file.folder(), written);
                let Some(pasted) = self.paste(top, written, &path, depth) else { continue };
                let name = Span::locate(text, written);
                if line.trim().len() == written.len() + 1 {
                    edits.push((Span::locate(text, line), pasted));
                } else {
                    // In a sentence the name stays, and the text follows at the end.
                    edits.push((Span::new(name.start - 1, name.start), String::new()));
                    below.extend((!pasted.is_empty()).then(|| format!("\n\n<!-- {written} -->\n{pasted}")));
                }
            }
        }
        let expanded = Patch { edits, claim: Span::new(0, text.len()) }.apply(text);
        expanded.trim_matches(['\r', '\n']).trim_end().to_owned() + &below
    }

    /// What stands in place of an import. `None` if it names no file, as `@scope/package` does not.
    fn paste(&mut self, top: &mut Top, written: &str, path: &Path, depth: usize) -> Option<String> {
        let machine = top.machine;
        if !machine.is_file(path) && !written.starts_with("~/") {
            return None;
        }
        let real = paths::resolved(path);
        if self.pasted.contains(&real) {
            return Some(String::new());
        }
        let is_allowed =
            may_paste(machine, top.location, path) && depth < DEEPEST && self.bytes < MOST_PASTED_BYTES;
        let Some(source) = is_allowed.then(|| files::source(machine, path).ok()).flatten() else {
            top.left_out.push(path.into());
            return Some(String::new());
        };
        self.pasted.insert(real);
        top.location.pasted.push(path.into());
        self.bytes += source.text.len();
        let text = source.without_bom();
        Some(match path.extension().and_then(|extension| extension.to_str()) {
            None | Some("md" | "mdc" | "markdown" | "txt") => self.expand(top, path, text, depth + 1),
            Some(language) => format!("````{language}\n{}\n````", text.trim_end()),
        })
    }
}

/// The file whose imports are being pasted.
struct Top<'t> {
    machine: &'t Machine,
    location: &'t mut ItemLocation,
    left_out: Vec<PathBuf>,
}

impl Top<'_> {
    /// The text of `file`, with links that work from AGENTS.md.
    fn rebased(&self, file: &Path, text: &str) -> String {
        let (machine, ItemLocation { scope, base, .. }) = (self.machine, &*self.location);
        links::rebased(text, file.folder(), base, |target| match scope {
            _ if !machine.is_taken(&target) => None,
            Scope::User => Some(machine.show_from_home(&target).replace('\\', "/")),
            _ => (file.folder() != base || text.contains("(mdc:")).then(|| target.relative_to(base)),
        })
    }
}

impl SourceItems<'_> {
    /// A CLAUDE.md that stands alone, with its imports.
    pub(super) fn claude_instructions(&mut self, location: ItemLocation) {
        let mut imports = Imports::beside([location.path.clone(), location.base.join("AGENTS.md")]);
        self.instructions(location, Some(&mut imports));
    }

    /// Whether the source reads `fallback`, for want of an AGENTS.md in `folder`. One that a migration has
    /// made from it does not count.
    pub(super) fn falls_back(&self, folder: &Path, fallback: &str) -> bool {
        let text = self.machine.read_text(&folder.join("AGENTS.md"));
        text.is_none_or(|text| text.trim().is_empty() || text.contains(&format!("{MARK}{fallback} -->")))
    }

    /// A main file of instructions, if it exists. Without `imports`, an `@path` is plain text.
    pub(super) fn instructions(&mut self, location: ItemLocation, imports: Option<&mut Imports>) {
        if self.machine.is_taken(&location.path) {
            let text = files::text(self.machine, &location.path);
            self.add_text(location, text, None, imports);
        }
    }

    /// A rule that applies to the files that `patterns` match, or else always.
    pub(super) fn rule(
        &mut self,
        location: ItemLocation,
        text: Result<String, Reason>,
        patterns: &[String],
        imports: Option<&mut Imports>,
    ) {
        let text = text.map(|text| text.trim_start_matches(['\r', '\n']).into());
        let is_always = patterns.iter().any(|pattern| matches!(&**pattern, "*" | "**" | "**/*"));
        self.add_text(location, text, Some(if is_always { &[] } else { patterns }), imports);
    }

    /// A rule has `patterns`, even if there are none.
    fn add_text(
        &mut self,
        mut location: ItemLocation,
        text: Result<String, Reason>,
        patterns: Option<&[String]>,
        imports: Option<&mut Imports>,
    ) {
        let path = location.path.clone();
        let mut top = Top { machine: self.machine, location: &mut location, left_out: Vec::new() };
        let text = text.map(|text| match imports {
            Some(imports) => imports.expand(&mut top, &path, &text, 0),
            None => top.rebased(&path, text.trim_end()),
        });
        let (left_out, name) = (top.left_out, path.name().into_owned());
        let content = text.map(|text| {
            Content::Instructions(Instructions {
                text,
                is_rule: patterns.is_some(),
                patterns: patterns.unwrap_or_default().into(),
            })
        });
        let item = self.add(Kind::Instructions, &name, location, content);
        item.notes.extend((!left_out.is_empty()).then_some(Note::LeftOut(left_out)));
    }
}
