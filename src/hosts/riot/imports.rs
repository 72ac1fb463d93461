//! Expanding the `@path` imports of an instruction file.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::frontmatter::LONGEST_TEXT;
use crate::base::{Encoding, Machine, Node, Os, Patch, PathExt, Source, Span, prompt};
use crate::load::{Reader, Unread};
use crate::model::{EntryId, Import, ImportOutcome, Kind, Safety};
use crate::rules::{Draft, files, instructions as rules, messages};

const DEEPEST: usize = 4;
const MOST_IMPORTS: usize = 2_000;
/// Far past the cut, further files change nothing but the total.
const MOST_CHARACTERS: usize = 64 * LONGEST_TEXT;
/// The tags that Riot puts before and after an included file, less the file's path.
const OPENING_LENGTH: usize = 25;
const CLOSING_LENGTH: usize = 18;

/// The start of the expanded text, up to Riot's cut.
pub enum Piece {
    /// Lines with their secrets masked.
    Lines(String),
    Start(PathBuf),
    End(PathBuf),
    /// A file outside the repository, whose text is never shown.
    Withheld,
}

#[derive(Default)]
pub struct Expansion {
    pub pieces: Vec<Piece>,
    pub imports: Vec<Import>,
    /// In characters, before the cut.
    pub length: usize,
    /// How much of that is white space at the end, which Riot takes off an included file.
    trailing: usize,
    /// The folder of the file being read, as Riot spells it in a tag.
    folder_as_written: PathBuf,
    included: HashSet<PathBuf>,
    too_deep: Vec<Draft<'static>>,
}

/// Expands `top`, reporting what fails against the entry `id`.
pub fn expand(reader: Reader, top: &Source, id: Option<EntryId>) -> Expansion {
    let mut expansion = Expansion { folder_as_written: top.path.folder().into(), ..Expansion::default() };
    expansion.included.extend(reader.machine.real_path(&top.path));

    expansion.add(reader, top, 0, id);
    // A file that is too deep on one path may still be reached by a shorter one.
    let too_deep = std::mem::take(&mut expansion.too_deep).into_iter();
    let is_left_out =
        |path: &Path| reader.machine.real_path(path).is_none_or(|real| !expansion.included.contains(&real));
    too_deep.filter(|draft| is_left_out(&draft.related[0])).for_each(|draft| reader.report(draft));
    if expansion.imports.len() >= MOST_IMPORTS {
        let limit = messages::too_many_imports(MOST_IMPORTS);
        reader.not_checked(Kind::Instructions, &top.path, limit);
    }
    expansion
}

fn is_bare(mention: &str) -> bool {
    !mention.contains('/') && !mention.starts_with(['.', '~'])
}

/// Whether its author evidently meant a file, rather than a package scope or a bundler's `@/` alias.
fn is_meant(written: &str) -> bool {
    let written = written.trim_end_matches('/');
    let is_text = [".md", ".txt", ".markdown"].iter().any(|ending| written.ends_with(ending));
    is_text || written.starts_with("./") || written.starts_with("../") || written.starts_with("~/")
}

/// Where the system takes a path that nobody has tidied. `None` if a part of it that must be a folder is not.
fn resolve(machine: &Machine, base: &Path, written: &str) -> Option<PathBuf> {
    let may_be_folder = |path: &Path| matches!(machine.node(path), Node::Folder | Node::OutOfReach);
    let mut path = base.to_owned();
    for part in Path::new(written).components() {
        // Windows takes out `..` before it looks at anything.
        if part == Component::ParentDir && machine.os != Os::Windows {
            if !may_be_folder(&path) {
                return None;
            } else if machine.is_link(&path) {
                path = machine.real_path(&path)?;
            }
        }
        path = path.under(part);
    }
    Some(path).filter(|path| !written.ends_with('/') || may_be_folder(path))
}

impl Expansion {
    fn add(&mut self, reader: Reader, source: &Source, depth: usize, id: Option<EntryId>) {
        let masked = if source.private { String::new() } else { source.masked_text() };
        if source.private {
            self.pieces.push(Piece::Withheld);
        }
        let mut shown = masked.lines();
        let mut prose = prompt::lines_outside_fences(&source.text, &["```"]).peekable();
        let code = prompt::Code::of(&source.text);
        for line in source.text.lines() {
            self.push_line(line, shown.next());
            if prose.next_if(|next| std::ptr::eq(*next, line)).is_some() {
                // Riot follows a path even in `~~~` or double backticks, but a bare name there is only a sample.
                let is_sample =
                    |mention: &str| is_bare(mention) && code.holds(Span::locate(&source.text, mention).start);
                for mention in prompt::mentions(line).filter(|(mention, _)| !is_sample(mention)) {
                    self.follow(reader, source, mention, depth, id);
                }
            }
        }
    }

    fn push_line(&mut self, line: &str, shown: Option<&str>) {
        if let Some((shown, room)) = shown.zip(LONGEST_TEXT.checked_sub(self.length)) {
            let kept = shown.chars().take(room).chain(['\n']);
            match self.pieces.last_mut() {
                Some(Piece::Lines(lines)) => lines.extend(kept),
                _ => self.pieces.push(Piece::Lines(kept.collect())),
            }
        }
        self.length += line.chars().count() + 1;
        let kept = line.trim_end();
        self.trailing =
            line[kept.len()..].chars().count() + 1 + if kept.is_empty() { self.trailing } else { 0 };
    }

    fn follow(
        &mut self,
        reader: Reader,
        source: &Source,
        (mention, written): (&str, &str),
        depth: usize,
        id: Option<EntryId>,
    ) {
        let machine = reader.machine;
        if written.is_empty() || self.imports.len() >= MOST_IMPORTS {
            return;
        }
        let span = Span::locate(&source.text, written);
        let (base, as_written, relative) = match written.strip_prefix("~/") {
            Some(relative) => (&*machine.home, machine.home.join(relative), relative),
            None => (source.path.folder(), self.folder_as_written.join(written), written),
        };
        let opened = resolve(machine, base, relative);
        // One that cannot be opened is named as written, since its tidied form may well exist.
        let path = opened.clone().unwrap_or_else(|| base.join(relative));
        let at = |rule: &'static crate::rules::Rule| {
            rule.at(source, Span::new(span.start - 1, span.end)).quoting("import", written).about_all(id)
        };
        if is_bare(mention) {
            if written.ends_with(".md")
                && machine.is_file(&path)
                && !machine.real_path(&path).is_some_and(|real| self.included.contains(&real))
            {
                let draft = at(&rules::IMPORT_NEEDS_PATH)
                    .patch(Safety::Safe, Patch::replace(Span::at(span.start), "./"));
                reader.report(draft);
            }
            return;
        }
        let is_outside = machine.in_workspace(&source.path)
            && (!machine.in_workspace(&path) || machine.leads_outside(&path));
        let (outcome, fault, imported) =
            match opened.ok_or(ImportOutcome::Missing).and_then(|path| self.open(reader, &path, depth)) {
                _ if !machine.reads_user() && (is_outside || written.starts_with('~')) => {
                    (ImportOutcome::NotRead, is_meant(written).then(|| at(&files::OUTSIDE_REPOSITORY)), None)
                }
                _ if !machine.reads_user() && machine.git_ignores(&path) => {
                    let note = || at(&files::MACHINE_DEPENDENT).quoting("needed", written);
                    (ImportOutcome::NotRead, (is_meant(written) && id.is_some()).then(note), None)
                }
                Ok(imported) => (ImportOutcome::Included, None, Some(imported)),
                Err(ImportOutcome::TooDeep) => {
                    (ImportOutcome::TooDeep, Some(at(&rules::IMPORT_TOO_DEEP).related(&path)), None)
                }
                Err(ImportOutcome::Missing) => {
                    let is_fault = (is_meant(written) || machine.is_file(&path)) && !machine.is_folder(&path);
                    (
                        ImportOutcome::Missing,
                        is_fault.then(|| {
                            at(&rules::IMPORT_MISSING)
                                .quoting("target", &machine.show(&path))
                                .note_if(machine.read(&path).is_ok(), messages::IMPORT_NOT_UTF8)
                        }),
                        None,
                    )
                }
                Err(outcome) => (outcome, None, None),
            };
        if !source.private
            && (fault.is_some() || matches!(outcome, ImportOutcome::Included | ImportOutcome::Repeated))
        {
            let path = if outcome == ImportOutcome::NotRead {
                source.path.folder().under(written)
            } else {
                base.under(&path)
            };
            self.imports.push(Import { path, depth: depth + 1, outcome });
        }
        match outcome {
            ImportOutcome::TooDeep => self.too_deep.extend(fault.map(|fault| fault.detach(true))),
            _ => fault.into_iter().for_each(|fault| reader.report(fault)),
        }
        if let Some(mut imported) = imported {
            imported.private |= is_outside || source.private;
            let is_shown = self.length < LONGEST_TEXT;
            if is_shown {
                self.pieces.push(Piece::Start(path.clone()));
            }
            self.length += OPENING_LENGTH + as_written.to_string_lossy().chars().count();
            self.trailing = 0;
            let outer = std::mem::replace(&mut self.folder_as_written, as_written.folder().into());
            self.add(reader, &imported, depth + 1, id);
            self.folder_as_written = outer;
            self.length = self.length - self.trailing + CLOSING_LENGTH;
            self.trailing = 1;
            if self.length < LONGEST_TEXT {
                self.pieces.push(Piece::End(path));
            }
        }
    }

    fn open(&mut self, reader: Reader, path: &Path, depth: usize) -> Result<Source, ImportOutcome> {
        let machine = reader.machine;
        let real = machine.real_path(path).filter(|_| machine.is_file(path)).ok_or(ImportOutcome::Missing)?;
        if self.included.contains(&real) {
            return Err(ImportOutcome::Repeated);
        }
        if depth >= DEEPEST {
            return Err(ImportOutcome::TooDeep);
        }
        if self.length > MOST_CHARACTERS {
            return Err(ImportOutcome::NotRead);
        }
        match reader.read(Kind::Instructions, path) {
            Ok(source) if source.encoding == Encoding::Utf8 || source.passes_as_utf8 => {
                self.included.insert(real);
                Ok(source)
            }
            Err(Unread::Skipped) => Err(ImportOutcome::NotRead),
            _ => Err(ImportOutcome::Missing),
        }
    }
}
