//! The stdio transport: a child process, and one JSON message to a line.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc::{self, SyncSender};
use std::time::Instant;

use serde_json::Value;

use super::channel::{Channel, Inbox, ProbeError};
use super::message::{self, Heard};
use crate::base::{Machine, Text};
use crate::launch::{Carrier, Invocation, Wire};
use crate::live::process::{self, Process};
use crate::rules::messages;

const UNSENT_MESSAGES: usize = 64;
/// How long a server's exit status and last words may lag behind its stdout.
const LAST_WORDS_MS: u64 = 1_000;

enum OutputLine {
    Whole(String),
    /// What has come of the next line looks like a whole answer.
    Unended,
    TooLong,
}

pub struct Pipes {
    // First, so that the server's stdin is closed before the server is stopped.
    outbox: SyncSender<String>,
    inbox: Inbox<OutputLine>,
    unread: std::vec::IntoIter<Heard>,
    wire: &'static Wire,
    noise: Option<String>,
    process: Process,
}

impl Pipes {
    pub fn open(machine: &Machine, invocation: &Invocation, wire: &'static Wire) -> Result<Self, ProbeError> {
        let mut process = process::start(invocation, machine).map_err(ProbeError::CannotStart)?;
        let (stdin, stdout) = (process.stdin.take(), process.stdout.take());
        // A thread does the writing, since a server that does not read would block it.
        let (outbox, unsent) = mpsc::sync_channel::<String>(UNSENT_MESSAGES);
        std::thread::spawn(move || {
            stdin.map(|mut stdin| unsent.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))
        });
        let inbox = Inbox::fed_by(move |sender| {
            let most = wire.longest_line_mib << 20;
            let mut lines = stdout.into_iter().flat_map(|stdout| lines(BufReader::new(stdout), most));
            _ = lines.try_for_each(|line| sender.send(line));
        });
        Ok(Self { outbox, inbox, unread: Default::default(), wire, noise: None, process })
    }

    fn exited(&self) -> ProbeError {
        let deadline = process::after(LAST_WORDS_MS);
        let status = self.process.exit_by(deadline);
        self.process.stderr.closes_by(deadline);
        ProbeError::Exited(status.map(process::describe_exit))
    }
}

impl Channel for Pipes {
    /// A server that has gone shows as the end of its stdout, so a failed write says nothing new.
    fn send(&mut self, message: &Value, _: Instant) -> Result<(), ProbeError> {
        _ = self.outbox.try_send(format!("{message}\n"));
        Ok(())
    }

    fn receive(&mut self, deadline: Instant) -> Result<Heard, ProbeError> {
        loop {
            if let Some(message) = self.unread.next() {
                return Ok(message);
            }
            let line = match self.inbox.next(deadline) {
                Ok(Some(OutputLine::Whole(line))) => line,
                Ok(Some(OutputLine::Unended)) => {
                    return Ok(Heard::flaw(messages::ANSWER_UNENDED));
                }
                Ok(Some(OutputLine::TooLong)) => {
                    let most = self.wire.longest_line_mib;
                    return Ok(Heard::flaw(messages::line_too_long(most)));
                }
                Err(_) if self.process.exit_by(deadline).is_none() => {
                    return Err(ProbeError::Silent { noise: self.noise.take() });
                }
                _ => return Err(self.exited()),
            };
            if let Some(problem) = framing_problem(&line) {
                return Ok(Heard::flaw(problem));
            }
            self.unread = message::read(&line, Carrier::Line, self.wire).into_iter();
            if self.unread.len() == 0 && !line.trim().is_empty() {
                // A spoilt message says more than the chatter before it.
                self.noise = self.noise.take().filter(|_| !message::is_glued(&line)).or(Some(line));
            }
        }
    }

    fn stderr(&self) -> String {
        self.process.stderr.text()
    }
}

/// The lines of a stream, without their LF. One of over `most` bytes is thrown away.
fn lines(mut reader: impl BufRead, most: u64) -> impl Iterator<Item = OutputLine> {
    const SHORT_ANSWER_BYTES: usize = 64 << 10;
    let mut line = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let mut come = reader.fill_buf().ok().filter(|come| !come.is_empty())?;
            let length = come.read_until(b'\n', &mut line).ok()?;
            reader.consume(length);
            let has_ended = line.pop_if(|last| *last == b'\n').is_some();
            if line.len() as u64 > most {
                line.clear();
                return Some(OutputLine::TooLong);
            } else if has_ended {
                return Some(OutputLine::Whole(String::from_utf8_lossy(&std::mem::take(&mut line)).into()));
            } else if line.len() < SHORT_ANSWER_BYTES
                && line.ends_with(b"}")
                && message::looks_like_answer(&String::from_utf8_lossy(&line))
            {
                return Some(OutputLine::Unended);
            }
        }
    })
}

/// What a line gives away about a server that does not put each message on one line.
fn framing_problem(line: &str) -> Option<Text> {
    if line.starts_with("Content-Length:") {
        Some(messages::FRAMED_BY_LENGTH)
    } else if line.trim_start().starts_with("\"result\":") {
        Some(messages::ANSWER_ON_MANY_LINES)
    } else {
        None
    }
}
