//! What the three transports have in common: JSON-RPC messages out and in, and the ways that fails.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Instant;

use serde_json::{Value, json};

use super::message::Heard;
use crate::base::Text;
use crate::launch::Client;
use crate::rules::live::NetworkFailure;
use crate::rules::messages;

/// Nothing that a server sends is read past this size.
pub const MESSAGE_BYTES: u64 = 16 << 20;
const QUEUED_MESSAGES: usize = 4;
const METHOD_NOT_FOUND: i64 = -32601;

/// Texts that came from the server are not yet masked.
#[derive(Clone, Debug)]
pub enum ProbeError {
    CannotStart(String),
    /// How the process ended, if it did more than close its stdout.
    Exited(Option<String>),
    Unreachable(String),
    Network(NetworkFailure),
    /// `noise` is the first thing that it printed in place of a message.
    Silent {
        noise: Option<String>,
    },
    Status(Box<HttpRefusal>),
    Rpc {
        code: i64,
        message: String,
        /// The protocol versions that it would take instead.
        supported: Vec<String>,
    },
    /// An answer that the host cannot use, in zdiag's words, with what the server sent.
    Unusable(String, String),
    ToolWithoutSchema(String),
}

/// An HTTP answer other than success.
#[derive(Clone, Debug)]
pub struct HttpRefusal {
    pub status: u16,
    pub body: String,
    /// Its challenge points to an OAuth server.
    pub offers_oauth: bool,
    /// The other origin that a redirect led to, where the configured headers were not sent.
    pub elsewhere: Option<String>,
}

impl ProbeError {
    pub const SILENT: Self = Self::Silent { noise: None };

    pub fn unusable(problem: impl ToString) -> Self {
        Self::Unusable(problem.to_string(), String::new())
    }

    pub fn of_error(error: &Value) -> Self {
        let supported = error["data"]["supported"].as_array().into_iter().flatten();
        Self::Rpc {
            code: error["code"].as_i64().unwrap_or_default(),
            message: error["message"].as_str().unwrap_or_default().into(),
            supported: supported.filter_map(Value::as_str).map(String::from).collect(),
        }
    }

    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Status(refusal) if matches!(refusal.status, 401 | 403))
    }
}

pub trait Channel {
    fn send(&mut self, message: &Value, deadline: Instant) -> Result<(), ProbeError>;

    fn receive(&mut self, deadline: Instant) -> Result<Heard, ProbeError>;

    /// Sets the protocol version that later messages go out under.
    fn speak(&mut self, _version: &str) {}

    fn stderr(&self) -> String {
        String::new()
    }

    /// Sends a request and waits for its result, answering the server's own requests meanwhile.
    /// If none comes, the fault is what made the host miss one.
    fn request(&mut self, request: &Value, client: &Client, deadline: Instant) -> Result<Value, ProbeError> {
        self.send(request, deadline)?;
        let (id, mut missed) = (&request["id"], None);
        loop {
            let mut message = match self.receive(deadline).map_err(|fault| missed.take().unwrap_or(fault))? {
                Heard::Message(message) => message,
                Heard::Missed { id: answered, problem } => {
                    if answered.is_none_or(|answered| is_like(&answered, id)) {
                        missed = missed.or(Some(ProbeError::unusable(problem)));
                    }
                    continue;
                }
            };
            match (message["method"].as_str(), &message["id"]) {
                (Some(_), Value::Null) => {}
                (Some(method), theirs) => _ = self.send(&reply(method, theirs), deadline),
                (None, answered) if !is_like(answered, id) => {}
                (None, _) if let Some(problem) = envelope_problem(&message, id, client) => {
                    missed = Some(ProbeError::unusable(problem))
                }
                (None, _) if message["error"].is_null() => return Ok(message["result"].take()),
                (None, _) => return Err(ProbeError::of_error(&message["error"])),
            }
        }
    }
}

fn reply(method: &str, id: &Value) -> Value {
    match method {
        "ping" => json!({"jsonrpc": "2.0", "id": id, "result": {}}),
        _ => {
            json!({"jsonrpc": "2.0", "id": id, "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}})
        }
    }
}

/// Whether two ids are the same, if `1`, `1.0` and `"1"` are.
fn is_like(answered: &Value, asked: &Value) -> bool {
    let number = answered.as_f64().or_else(|| answered.as_str()?.parse().ok());
    answered == asked || (number.is_some() && number == asked.as_f64())
}

/// Why the host takes no notice of a response.
fn envelope_problem(response: &Value, id: &Value, client: &Client) -> Option<Text> {
    let has_three_keys = response.as_object().is_some_and(|members| members.len() == 3);
    let (result, error) = (&response["result"], &response["error"]);
    if client.is_strict && !(has_three_keys && response["jsonrpc"] == "2.0") {
        Some(messages::ENVELOPE_KEYS)
    } else if !client.wire.is_javascript && response["id"] != *id {
        Some(messages::ID_DIFFERS)
    } else if error.is_null() && !result.is_object() {
        Some(messages::RESULT_NOT_OBJECT)
    } else if client.is_strict && result.get("_meta").is_some_and(|meta| !meta.is_object()) {
        Some(messages::META_NOT_OBJECT)
    } else if error.is_null() || (error["code"].is_i64() && error["message"].is_string()) {
        None
    } else {
        Some(messages::ERROR_MALFORMED)
    }
}

/// What a reading thread has found, so that waiting for it can time out.
pub struct Inbox<T>(Receiver<T>);

impl<T: Send + 'static> Inbox<T> {
    pub fn open() -> (SyncSender<T>, Self) {
        let (sender, receiver) = mpsc::sync_channel(QUEUED_MESSAGES);
        (sender, Self(receiver))
    }

    pub fn fed_by(read: impl FnOnce(SyncSender<T>) + Send + 'static) -> Self {
        let (sender, inbox) = Self::open();
        std::thread::spawn(move || read(sender));
        inbox
    }

    /// `None` once the reader has finished.
    pub fn next(&self, deadline: Instant) -> Result<Option<T>, ProbeError> {
        // A server that never stops talking must run out of time too.
        let left = deadline.checked_duration_since(Instant::now()).ok_or(ProbeError::SILENT)?;
        match self.0.recv_timeout(left) {
            Ok(item) => Ok(Some(item)),
            Err(RecvTimeoutError::Timeout) => Err(ProbeError::SILENT),
            Err(RecvTimeoutError::Disconnected) => Ok(None),
        }
    }
}
