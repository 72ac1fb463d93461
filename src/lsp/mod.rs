//! The language server, on standard input and output.

mod actions;
mod diagnostics;
mod document;
mod hover;
mod ranges;
mod server;
mod sessions;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use lsp_server::{ErrorCode, Message, Request, Response};
use lsp_types::notification::{Exit, Notification as _};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{MessageType, Url};
use serde_json::{Value, json};

use crate::base::lang::Lang;
use crate::base::watch::{Notice, Watch};
use server::{LanguageServer, RequestError};
use sessions::ServerSetup;

/// What the command line has decided, which the editor then has no say in.
pub struct Given {
    /// Where a host is opened if the editor names no folder.
    pub folder: PathBuf,
    pub keeps_folder: bool,
    pub keeps_language: bool,
}

enum Input {
    Editor(Message),
    Disk(Notice),
    End,
}

enum Stage<'s> {
    Waiting,
    Running(Box<LanguageServer<'s>>),
    ShutDown,
}

/// Serves until the editor says `exit` or goes away. True if it said `shutdown` first.
pub fn serve<'s>(setup: &'s ServerSetup<'s>, given: &Given) -> bool {
    let (sender, inputs) = mpsc::channel();
    let from_editor = sender.clone();
    std::thread::spawn(move || {
        let mut stdin = std::io::stdin().lock();
        // The library's error quotes the message, which may hold a secret.
        let malformed = crate::base::Text(
            "the server stopped because the editor sent a malformed message",
            "编辑器发来的消息格式有误，语言服务器已停止",
        );
        let read = || {
            Message::read(&mut stdin).map_err(|_| server::show(MessageType::ERROR, malformed.get())).ok()?
        };
        let messages = std::iter::from_fn(read).map(Input::Editor);
        messages.chain([Input::End]).try_for_each(|input| from_editor.send(input).ok())
    });
    let (mut stage, mut settled) = (Stage::Waiting, None);
    loop {
        match (next(&inputs, &mut stage, &mut settled), &mut stage) {
            (Input::End, _) => break,
            (Input::Editor(Message::Notification(note)), _) if note.method == Exit::METHOD => break,
            (Input::Editor(Message::Notification(note)), Stage::Running(server)) => {
                _ = guarded(|| server.hear(note));
            }
            (Input::Editor(Message::Request(request)), stage) => {
                let id = request.id.clone();
                server::send(match guarded(|| answer(request, stage, setup, given, &sender)) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            (Input::Disk(notice), Stage::Running(server)) => {
                let due = server.watch.as_mut().and_then(|watch| watch.due(notice));
                settled = settled.into_iter().chain(due).min();
            }
            _ => {}
        }
    }
    matches!(stage, Stage::ShutDown)
}

/// The next input. Diagnosing waits until there is none, so that fast typing costs one diagnosis.
fn next(inputs: &Receiver<Input>, stage: &mut Stage, settled: &mut Option<Instant>) -> Input {
    let Stage::Running(server) = stage else { return inputs.recv().unwrap_or(Input::End) };
    loop {
        server.is_stale |= settled.take_if(|time| *time <= Instant::now()).is_some();
        if let Ok(input) = inputs.try_recv() {
            return input;
        }
        _ = guarded(|| {
            server.refresh();
            Ok(())
        });
        let Some(time) = settled else { return inputs.recv().unwrap_or(Input::End) };
        if let Ok(input) = inputs.recv_timeout(time.saturating_duration_since(Instant::now())) {
            return input;
        }
    }
}

/// A bug that one half-typed text sets off should not outlast the next keystroke.
fn guarded<T>(work: impl FnOnce() -> Result<T, RequestError>) -> Result<T, RequestError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let problem = tr!(
            "this check failed, which is a bug in zdiag; the server's log has the details",
            "本次检查失败，这是 zdiag 自身的缺陷；详情见语言服务器的日志"
        );
        server::show(MessageType::ERROR, &problem);
        Err((ErrorCode::InternalError, problem))
    })
}

fn answer<'s>(
    request: Request,
    stage: &mut Stage<'s>,
    setup: &'s ServerSetup<'s>,
    given: &Given,
    sender: &Sender<Input>,
) -> Result<Value, RequestError> {
    match (request.method.as_str(), &mut *stage) {
        (Initialize::METHOD, Stage::Waiting) => {
            *stage = Stage::Running(start(&request.params, setup, given, sender.clone()).into());
            let about = json!({"name": "zdiag", "version": env!("CARGO_PKG_VERSION")});
            Ok(json!({"capabilities": server::capabilities(), "serverInfo": about}))
        }
        (_, Stage::Waiting) => Err((ErrorCode::ServerNotInitialized, "initialize comes first".into())),
        (Initialize::METHOD, _) | (_, Stage::ShutDown) => {
            Err((ErrorCode::InvalidRequest, "too late for this request".into()))
        }
        (Shutdown::METHOD, Stage::Running(server)) => {
            server.refresh();
            *stage = Stage::ShutDown;
            Ok(Value::Null)
        }
        (_, Stage::Running(server)) => server.answer(request),
    }
}

/// Takes only what it needs from `initialize`, so that no other part of it can be in the way.
fn start<'s>(
    params: &Value,
    setup: &'s ServerSetup<'s>,
    given: &Given,
    sender: Sender<Input>,
) -> LanguageServer<'s> {
    if let Some(locale) = params["locale"].as_str().filter(|_| !given.keeps_language) {
        Lang::of_locale(locale).select();
    }
    let path = |uri: &Value| document::path_of(&Url::parse(uri.as_str()?).ok()?);
    let listed = params["workspaceFolders"].as_array().into_iter().flatten();
    let mut folders: Vec<_> = listed.filter_map(|folder| path(&folder["uri"])).collect();
    if given.keeps_folder || folders.is_empty() {
        folders =
            vec![path(&params["rootUri"]).filter(|_| !given.keeps_folder).unwrap_or(given.folder.clone())];
    }
    let editor = serde_json::from_value(params["capabilities"]["workspace"]["workspaceEdit"].clone());
    let watch = Watch::new(move |notice| _ = sender.send(Input::Disk(notice)));
    let watch = watch.map_err(|problem| server::show(MessageType::WARNING, &problem)).ok();
    LanguageServer::new(setup, folders, editor.unwrap_or_default(), watch)
}
