//! The status of the entry under the cursor, and the reason for it.

use std::path::Path;

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Range};

use super::diagnostics::EditorFiles;
use super::sessions::FolderSession;
use crate::base::Span;
use crate::model::{Entry, EntryId};
use crate::output::markdown;

const MOST_ENTRIES: usize = 12;

pub fn at(files: &EditorFiles, path: &Path, cursor: Position) -> Option<Hover> {
    files.sessions.all.iter().find_map(|session| {
        let ids = entries_at(files, session, path, cursor);
        let card = |id: &EntryId| markdown::entry_card(&session.machine, &session.report, *id);
        let mut cards: Vec<_> = ids.iter().take(MOST_ENTRIES).map(card).collect();
        if session.is_for_a_file && !cards.is_empty() {
            cards.push(markdown::session_note(&session.machine));
        }
        let contents = MarkupContent { kind: MarkupKind::Markdown, value: cards.join("\n\n") };
        (!cards.is_empty()).then_some(Hover { contents: HoverContents::Markup(contents), range: None })
    })
}

/// The servers or hooks declared at the cursor, else what the file as a whole is, else the hooks that run it.
fn entries_at(files: &EditorFiles, session: &FolderSession, path: &Path, cursor: Position) -> Vec<EntryId> {
    let FolderSession { machine, report, .. } = session;
    let real = machine.real_path(path);
    let is_here =
        |file: Option<&Path>| file.is_some_and(|file| real.is_some() && machine.real_path(file) == real);
    let here = report.ids().filter(|id| is_here(report[*id].path.as_deref()));
    let (declared, whole): (Vec<_>, Vec<_>) = here.partition(|id| report[*id].declaration().is_some());
    let stretches: Vec<_> = declared.iter().filter_map(|id| extent(&report[*id])).collect();
    let holds = |range: &Range| range.start <= cursor && cursor <= range.end;
    let declared = declared.into_iter().zip(files.ranges(machine, path, &stretches));
    let declared: Vec<_> = declared.filter(|(_, range)| holds(range)).map(|(id, _)| id).collect();
    let runs_it = |id: &EntryId| report[*id].hook().is_some_and(|hook| is_here(hook.script.as_deref()));
    let nearest = [declared, whole].into_iter().find(|ids| !ids.is_empty());
    nearest.unwrap_or_else(|| report.ids().filter(runs_it).collect())
}

/// A declaration, with the key that names it.
fn extent(entry: &Entry) -> Option<super::ranges::Stretch> {
    let declared = entry.declaration()?;
    let (source, Span { start, end }) = (&declared.source, declared.node.span);
    let key = source.text[..start]
        .trim_end()
        .strip_suffix(':')
        .and_then(|before| before.trim_end().strip_suffix('"')?.rfind('"'));
    Some((source.position(key.unwrap_or(start)), source.position(end)))
}
