//! The server's state, and its answer to each message.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_server::{ErrorCode, Notification, Request};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument,
    DidOpenTextDocument, DidSaveTextDocument, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{CodeActionRequest, ExecuteCommand, HoverRequest, Request as _};
use lsp_types::{self as lsp, MessageType, Url};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::{EditorFiles, Marks};
use super::document::{Documents, OpenFile, path_of};
use super::sessions::{FolderSessions, ServerSetup, Typed};
use super::{actions, hover};
use crate::base::machine::access_log::Access;
use crate::base::paths;
use crate::base::watch::Watch;

pub type RequestError = (ErrorCode, String);

pub struct LanguageServer<'s> {
    setup: &'s ServerSetup<'s>,
    folders: Vec<PathBuf>,
    editor: lsp::WorkspaceEditClientCapabilities,
    documents: Documents,
    sessions: FolderSessions,
    marks: Marks,
    /// `None` once watching has failed.
    pub watch: Option<Watch>,
    /// The sessions are out of date.
    pub is_stale: bool,
    /// The files that have been typed in since the last diagnosis.
    edited: Vec<PathBuf>,
    /// Opened or edited files. The editor hears about these even if nothing has changed.
    touched: BTreeSet<Url>,
}

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true},
        "hoverProvider": true,
        "codeActionProvider": {"codeActionKinds": [lsp::CodeActionKind::QUICKFIX]},
        "executeCommandProvider": {"commands": [actions::WRITE_FIX]},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

/// The parser's own message may quote a file's text, so it is left out.
fn parse<T: DeserializeOwned>(params: Value) -> Result<T, RequestError> {
    serde_json::from_value(params).map_err(|_| (ErrorCode::InvalidParams, "invalid params".into()))
}

impl<'s> LanguageServer<'s> {
    pub fn new(
        setup: &'s ServerSetup<'s>,
        folders: Vec<PathBuf>,
        editor: lsp::WorkspaceEditClientCapabilities,
        watch: Option<Watch>,
    ) -> Self {
        let (documents, sessions, marks, edited, touched) = Default::default();
        Self { setup, folders, editor, documents, sessions, marks, watch, is_stale: true, edited, touched }
    }

    pub fn answer(&mut self, Request { method, params, .. }: Request) -> Result<Value, RequestError> {
        self.refresh();
        let files = EditorFiles { sessions: &self.sessions, documents: &self.documents };
        match method.as_str() {
            HoverRequest::METHOD => {
                let at: lsp::TextDocumentPositionParams = parse(params)?;
                let path = path_of(&at.text_document.uri);
                Ok(json!(path.and_then(|path| hover::at(&files, &path, at.position))))
            }
            CodeActionRequest::METHOD => {
                let params: lsp::CodeActionParams = parse(params)?;
                let uri = path_of(&params.text_document.uri).and_then(|path| files.uri(&path));
                let marks = uri.and_then(|uri| self.marks.by_file.get(&uri)).map_or(&[][..], Vec::as_slice);
                Ok(json!(actions::offer(&files, marks, &params, &self.editor)))
            }
            ExecuteCommand::METHOD if params["command"] == actions::WRITE_FIX => {
                let (folder, fingerprint): (PathBuf, String) = parse(params["arguments"].clone())?;
                match actions::write(self.setup, &files, &folder, &fingerprint) {
                    Ok(done) => show(MessageType::INFO, &done),
                    Err(problem) => show(MessageType::ERROR, &problem),
                }
                self.is_stale = true;
                Ok(Value::Null)
            }
            _ => Err((ErrorCode::MethodNotFound, format!("unknown method {method}"))),
        }
    }

    pub fn hear(&mut self, Notification { method, params }: Notification) -> Result<(), RequestError> {
        match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = parse::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                if let Some(document) = OpenFile::new(opened.uri, opened.version, opened.text) {
                    self.touched.insert(document.uri.clone());
                    self.documents.insert(document.path.clone(), document);
                }
            }
            DidChangeTextDocument::METHOD => {
                self.edit(parse(params)?);
                return Ok(());
            }
            DidCloseTextDocument::METHOD => {
                let closed = parse::<lsp::DidCloseTextDocumentParams>(params)?.text_document;
                path_of(&closed.uri).and_then(|path| self.documents.remove(&path));
            }
            DidChangeWorkspaceFolders::METHOD => {
                let event = parse::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event;
                let [added, removed] = [event.added, event.removed].map(|folders| {
                    folders.iter().filter_map(|folder| path_of(&folder.uri)).collect::<Vec<_>>()
                });
                self.folders.retain(|folder| !removed.contains(folder) && !added.contains(folder));
                self.folders.extend(added);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {}
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn edit(&mut self, mut params: lsp::DidChangeTextDocumentParams) {
        let document = path_of(&params.text_document.uri).and_then(|path| self.documents.get_mut(&path));
        let whole = params.content_changes.pop().filter(|change| change.range.is_none());
        let Some((document, whole)) = document.zip(whole) else { return };
        document.edit(params.text_document.version, whole.text);
        self.touched.insert(document.uri.clone());
        if self.watch.as_ref().is_none_or(|watch| watch.covers(&paths::resolved(&document.path))) {
            self.edited.push(document.path.clone());
        }
    }

    /// Diagnoses again if need be, and tells the editor what has changed.
    pub fn refresh(&mut self) {
        let edited = std::mem::take(&mut self.edited);
        if !edited.is_empty() && !self.is_stale {
            match self.sessions.after_typing(self.setup, &mut self.documents, &edited) {
                Typed::SameReads => self.publish(),
                Typed::OtherReads => {
                    self.publish();
                    self.follow_reads();
                }
                Typed::OtherFiles => self.is_stale = true,
            }
        }
        while std::mem::take(&mut self.is_stale) {
            self.sessions = FolderSessions::default();
            self.sessions = FolderSessions::run(self.setup, &self.folders, &mut self.documents);
            self.publish();
            self.follow_reads();
        }
        std::mem::take(&mut self.touched).into_iter().for_each(|uri| self.send_marks(uri));
    }

    /// Watches what the sessions have read. A new watch may have missed a change, so it makes them stale.
    fn follow_reads(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        let mut steps = self.sessions.steps();
        // A folder that is gone has no session, and may come back.
        steps.extend(self.folders.iter().map(|folder| (folder.into(), Access::At)));
        let home = self.sessions.all.first().map(|session| &session.machine.home);
        let anchors: Vec<_> = self.folders.iter().chain(home).map(PathBuf::as_path).collect();
        match watch.follow(&anchors, steps) {
            Ok(has_grown) => self.is_stale = has_grown,
            Err(problem) => {
                show(MessageType::WARNING, &problem);
                self.watch = None;
            }
        }
    }

    fn publish(&mut self) {
        let fresh = EditorFiles { sessions: &self.sessions, documents: &self.documents }.marks();
        let (old, touched) = (std::mem::replace(&mut self.marks, fresh), std::mem::take(&mut self.touched));
        for complaint in self.marks.complaints.iter().filter(|complaint| !old.complaints.contains(complaint))
        {
            show(MessageType::ERROR, complaint);
        }
        // Clearing comes first, since the editor may take two spellings for one file.
        let cleared = old.by_file.keys().filter(|uri| !self.marks.by_file.contains_key(uri));
        let changed = self.marks.by_file.keys().filter(|uri| !old.of(uri).eq(self.marks.of(uri)));
        let others = cleared.chain(changed).filter(|uri| !touched.contains(uri));
        others.chain(&touched).for_each(|uri| self.send_marks(uri.clone()));
    }

    fn send_marks(&self, uri: Url) {
        let version = self.documents.values().find(|open| open.uri == uri).map(|open| open.version);
        let diagnostics = self.marks.of(&uri).cloned().collect();
        notify::<PublishDiagnostics>(lsp::PublishDiagnosticsParams { uri, diagnostics, version });
    }
}

/// If the editor has gone, the input ends too, and the server with it.
pub fn send(message: impl Into<lsp_server::Message>) {
    _ = message.into().write(&mut std::io::stdout().lock());
}

fn notify<N: lsp::notification::Notification>(params: N::Params) {
    send(lsp_server::Notification::new(N::METHOD.into(), params));
}

pub fn show(typ: MessageType, message: &str) {
    notify::<lsp::notification::ShowMessage>(lsp::ShowMessageParams {
        typ,
        message: format!("zdiag: {}", crate::base::printable(message)),
    });
}
