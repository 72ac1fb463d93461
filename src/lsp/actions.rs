//! Quick fixes: what `zdiag fix` would do about one finding, vetted in the same way.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command, DocumentChangeOperation,
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, RenameFile, ResourceOp,
    ResourceOperationKind, TextDocumentEdit, Url, WorkspaceEdit, WorkspaceEditClientCapabilities,
};
use serde_json::json;

use super::diagnostics::{EditorFiles, Mark};
use super::ranges;
use super::sessions::{FolderSession, ServerSetup};
use crate::base::{Encoding, Machine, Source, printable};
use crate::engine::{self, Finding, Report};
use crate::fix::{self, Changed, FixSelection, Plan};
use crate::model::{Change, Safety};

/// Makes a fix that no edit of the text can: an encoding, line ends or an execute bit.
pub const WRITE_FIX: &str = "zdiag.writeFix";
/// Each takes a few diagnoses, and editors ask whenever the cursor moves.
const MOST_FIXES: usize = 8;

pub fn offer(
    files: &EditorFiles,
    marks: &[Mark],
    params: &CodeActionParams,
    editor: &WorkspaceEditClientCapabilities,
) -> Vec<CodeActionOrCommand> {
    if params.context.only.as_ref().is_some_and(|kinds| !kinds.contains(&CodeActionKind::QUICKFIX)) {
        return Vec::new();
    }
    let (start, end) = (params.range.start, params.range.end);
    let mut near: Vec<_> = (marks.iter().map(|mark| (mark.diagnostic.range, mark)))
        .filter(|(range, _)| range.start.line <= end.line && start.line <= range.end.line)
        .collect();
    near.sort_by_key(|(range, _)| range.end < start || end < range.start);
    let fixable = near.into_iter().filter_map(|(_, mark)| {
        let (session, index) = mark.finding?;
        let session = &files.sessions.all[session];
        let finding = &session.report.findings[index];
        finding.autofix.is_some().then_some((mark, session, finding))
    });
    let mut actions: Vec<CodeAction> = Vec::new();
    for (mark, session, finding) in fixable.take(MOST_FIXES) {
        let Some(action) = action(files, session, finding, editor) else { continue };
        let diagnostic = mark.diagnostic.clone();
        match actions.iter_mut().find(|other| action.edit.is_some() && other.edit == action.edit) {
            Some(same) => same.diagnostics.get_or_insert_default().push(diagnostic),
            None => actions.push(CodeAction { diagnostics: Some(vec![diagnostic]), ..action }),
        }
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

fn action(
    files: &EditorFiles,
    session: &FolderSession,
    finding: &Finding,
    editor: &WorkspaceEditClientCapabilities,
) -> Option<CodeAction> {
    let (autofix, plan) = (finding.autofix.as_ref()?, plan(session, finding)?);
    let edit = workspace_edit(files, &plan, editor);
    let mut title = match &autofix.change {
        Change::MoveTo(target) => tr!("Move to {}", "移动到 {}", session.machine.show(target)),
        _ => tr!("Fix: {}", "修复：{}", crate::output::concise::headline(finding, false)),
    };
    if autofix.safety == Safety::Unsafe {
        title = tr!("{title} (unsafe: check the result)", "{title}（不一定正确，请检查结果）");
    }
    if edit.is_none() {
        title = tr!("{title} (writes the file)", "{title}（直接写入文件）");
    }
    let title = printable(&title).into_owned();
    let arguments = vec![json!(session.machine.cwd.to_string_lossy()), json!(finding.fingerprint)];
    Some(CodeAction {
        command: edit.is_none().then(|| Command::new(title.clone(), WRITE_FIX.into(), Some(arguments))),
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        is_preferred: Some(autofix.safety == Safety::Safe),
        edit,
        ..CodeAction::default()
    })
}

/// Fixes one finding, and whatever safe fixes that brings to light. `None` if `fix` would hold it back.
fn plan(session: &FolderSession, chosen: &Finding) -> Option<Plan> {
    let known: HashSet<_> = session.report.findings.iter().map(|finding| &finding.fingerprint).collect();
    // Once it is fixed, a finding just like it takes over its fingerprint.
    let count_alike = |report: &Report| {
        let is_alike =
            |other: &&Finding| other.rule.id == chosen.rule.id && other.identity == chosen.identity;
        report.findings.iter().filter(is_alike).count()
    };
    let diagnose = |machine: &Machine| {
        let mut report = engine::diagnose(machine, &session.request);
        let is_open = count_alike(&report) == count_alike(&session.report);
        for Finding { autofix, fingerprint, .. } in &mut report.findings {
            let is_chosen = is_open && *fingerprint == chosen.fingerprint;
            autofix.take_if(|autofix| {
                !is_chosen && (known.contains(fingerprint) || autofix.safety == Safety::Unsafe)
            });
        }
        report
    };
    let selection =
        FixSelection { safety: chosen.autofix.as_ref()?.safety, rules: Vec::new(), gate: Default::default() };
    Some(Plan::new(&session.machine, &selection, diagnose)).filter(|plan| !plan.changed.is_empty())
}

/// `None` if the editor cannot make the changes itself.
fn workspace_edit(
    files: &EditorFiles,
    plan: &Plan,
    editor: &WorkspaceEditClientCapabilities,
) -> Option<WorkspaceEdit> {
    let rewritten = plan.changed.values().filter(|file| file.contents.is_some() || file.made_executable);
    let edits: Vec<_> = rewritten.map(|file| text_edit(files, file)).collect::<Option<_>>()?;
    let moves = plan.machine.overlay.moves();
    let can_rename =
        editor.resource_operations.iter().flatten().any(|kind| *kind == ResourceOperationKind::Rename);
    if moves.is_empty() && editor.document_changes != Some(true) {
        let by_file = edits.into_iter().map(|(file, edits)| (file.uri, edits));
        return Some(WorkspaceEdit::new(by_file.collect()));
    }
    let edits = edits.into_iter().map(|(text_document, edits)| {
        let edits = edits.into_iter().map(OneOf::Left).collect();
        Some(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }))
    });
    let renames = moves.iter().map(|(from, to)| {
        let (old_uri, new_uri) = (files.uri(from)?, Url::from_file_path(to).ok()?);
        let rename = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
        can_rename.then_some(DocumentChangeOperation::Op(ResourceOp::Rename(rename)))
    });
    let operations = edits.chain(renames).collect::<Option<_>>()?;
    Some(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Operations(operations)),
        ..Default::default()
    })
}

fn text_edit(
    files: &EditorFiles,
    file: &Changed,
) -> Option<(OptionalVersionedTextDocumentIdentifier, Vec<lsp_types::TextEdit>)> {
    let (old, new) = file.contents.clone().filter(|_| !file.made_executable)?;
    let [old, new] = [old, new].map(|bytes| Source::new(file.path.clone(), bytes, false));
    let document = files.sessions.document(files.documents, &file.path);
    let shows_bom = document.is_some_and(|document| document.shows_bom);
    let hidden = |source: &Source| {
        (source.encoding == Encoding::Utf8, source.line_end(), source.has_bom() && !shows_bom)
    };
    let edits = match document {
        _ if hidden(&old) != hidden(&new) => return None,
        Some(document) => ranges::edits(&document.text, &document.as_shown(&new)),
        None => ranges::edits(old.without_bom(), new.without_bom()),
    };
    let version = document.map(|document| document.version);
    Some((OptionalVersionedTextDocumentIdentifier { uri: files.uri(&file.path)?, version }, edits))
}

/// Makes a fix on disk, as `zdiag fix --write` would, and says so.
pub fn write(
    setup: &ServerSetup,
    files: &EditorFiles,
    folder: &Path,
    fingerprint: &str,
) -> Result<String, String> {
    let stale = || tr!("Save the file, then try the fix again.", "请先保存文件，再重新执行此修复。");
    let shown = files.sessions.all.iter().find(|session| session.machine.cwd == folder).ok_or_else(stale)?;
    let session = FolderSession::run(setup, folder, &mut |_| {})?;
    let finding = session.report.findings.iter().find(|finding| finding.fingerprint == fingerprint);
    let plan = finding.and_then(|finding| plan(&session, finding)).ok_or_else(stale)?;
    let is_unsaved =
        |real: &PathBuf| shown.machine.overlay.contents.keys().any(|file| file.starts_with(real));
    if plan.changed.keys().any(is_unsaved) {
        return Err(stale());
    }
    fix::write(&plan.machine, fix::WriteCommand::QuickFix, &plan.changed)?;
    let names = plan.changed.values().map(|file| session.machine.show(&file.path));
    let names = crate::base::lang::list(names, 3);
    let project = folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let project = |_: &str| Some(crate::base::paste::Argument::Path(project.clone()));
    let undo = session.machine.shell().command("zdiag -C {project} fix --undo", project);
    Ok(tr!("Changed {names}. Run `{undo}` to undo this.", "已修改 {names}。可用 `{undo}` 撤销。"))
}
