//! What the three transports have in common: JSON-RPC messages out and in, and the ways that fails.

use std::io::{BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Instant;

use serde_json::{Value, json};

/// Nothing that a server sends is read past this size.
pub const MESSAGE_BYTES: u64 = 16 << 20;
const QUEUED_MESSAGES: usize = 4;
const METHOD_NOT_FOUND: i64 = -32601;

/// Texts that came from the server are not yet masked.
#[derive(Clone, Debug)]
pub enum Fault {
    CannotStart(String),
    /// How the process ended, if it did more than close its stdout.
    Exited(Option<String>),
    Unreachable(String),
    /// `noise` is the first thing that it printed in place of a message.
    Silent {
        noise: Option<String>,
    },
    Status(Box<Refusal>),
    Rpc {
        code: i64,
        message: String,
    },
    /// An answer that the host cannot use, in zdiag's words, with what the server sent.
    Unusable(String, String),
    ToolWithoutSchema(String),
}

/// An HTTP answer other than success.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: u16,
    pub body: String,
    /// Its challenge points to an OAuth server.
    pub offers_oauth: bool,
    /// The other origin that a redirect led to, where the configured headers were not sent.
    pub elsewhere: Option<String>,
}

impl Fault {
    pub const SILENT: Self = Self::Silent { noise: None };

    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Status(refusal) if matches!(refusal.status, 401 | 403))
    }
}

pub trait Channel {
    fn send(&mut self, message: &Value, deadline: Instant) -> Result<(), Fault>;

    fn receive(&mut self, deadline: Instant) -> Result<Value, Fault>;

    /// Sets the protocol version that later messages go out under.
    fn speak(&mut self, _version: &str) {}

    fn stderr(&self) -> String {
        String::new()
    }

    /// Sends a request and waits for its result, answering the server's own requests meanwhile.
    /// A strict client takes no notice of a response in a faulty envelope.
    fn request(
        &mut self,
        id: usize,
        method: &str,
        params: Value,
        is_strict: bool,
        deadline: Instant,
    ) -> Result<Value, Fault> {
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}), deadline)?;
        let mut passed_over = None;
        loop {
            let message = self.receive(deadline).map_err(|fault| passed_over.take().unwrap_or(fault))?;
            match (message["method"].as_str(), &message["id"]) {
                (Some(_), Value::Null) => {}
                (Some("ping"), theirs) => {
                    self.send(&json!({"jsonrpc": "2.0", "id": theirs, "result": {}}), deadline)?
                }
                (Some(_), theirs) => {
                    let error = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
                    self.send(&json!({"jsonrpc": "2.0", "id": theirs, "error": error}), deadline)?
                }
                (None, answered) if *answered != id && answered.as_str() != Some(&id.to_string()) => {}
                (None, _) if is_strict && let Some(fault) = envelope_fault(&message) => {
                    passed_over = Some(fault)
                }
                (None, _) => return result_of(message),
            }
        }
    }
}

fn envelope_fault(response: &Value) -> Option<Fault> {
    let is_sound =
        response.as_object().is_some_and(|members| members.len() == 3) && response["jsonrpc"] == "2.0";
    let problem = tr!(
        "its answer must have just `\"jsonrpc\": \"2.0\"`, `id`, and one of `result` and `error`",
        "应答必须只含 `\"jsonrpc\": \"2.0\"`、`id`，以及 `result` 和 `error` 之一"
    );
    (!is_sound).then_some(Fault::Unusable(problem, String::new()))
}

fn result_of(mut response: Value) -> Result<Value, Fault> {
    match &response["error"] {
        Value::Null => Ok(response["result"].take()),
        error => Err(Fault::Rpc {
            code: error["code"].as_i64().unwrap_or_default(),
            message: error["message"].as_str().unwrap_or_default().into(),
        }),
    }
}

/// What a reading thread has found, so that waiting for it can time out.
pub struct Inbox<T>(Receiver<T>);

impl<T: Send + 'static> Inbox<T> {
    pub fn fed_by(read: impl FnOnce(SyncSender<T>) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::sync_channel(QUEUED_MESSAGES);
        std::thread::spawn(move || read(sender));
        Self(receiver)
    }

    /// `None` once the reader has finished.
    pub fn next(&self, deadline: Instant) -> Result<Option<T>, Fault> {
        // A server that never stops talking must run out of time too.
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Fault::SILENT)?;
        match self.0.recv_timeout(left) {
            Ok(item) => Ok(Some(item)),
            Err(RecvTimeoutError::Timeout) => Err(Fault::SILENT),
            Err(RecvTimeoutError::Disconnected) => Ok(None),
        }
    }
}

/// The lines of a stream, without their ends. One that is too long comes in pieces.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = reader.by_ref().take(MESSAGE_BYTES).read_until(b'\n', &mut line).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned())
    })
}

/// The messages in a text: one, a batch, or none if it is not JSON-RPC.
pub fn messages(text: &str) -> Vec<Value> {
    let is_message = |value: &Value| ["method", "result", "error"].iter().any(|key| value.get(key).is_some());
    match serde_json::from_str(text) {
        Ok(Value::Array(batch)) => batch.into_iter().filter(is_message).collect(),
        parsed => parsed.into_iter().filter(is_message).collect(),
    }
}

/// Whether a line that is no message has a response glued to other text.
pub fn is_spoilt_message(line: &str) -> bool {
    line.contains("\"jsonrpc\"")
        && line.find('{').is_some_and(|start| {
            start > 0 && messages(&line[start..]).iter().any(|message| message.get("method").is_none())
        })
}
