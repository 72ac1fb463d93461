//! Reading HTTP responses, each on a thread of its own, and resuming an event stream that the server ends early.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use sse_core::{MessageEvent, SseEvent};
use ureq::Body;
use ureq::http::Response;

use super::channel::{MESSAGE_BYTES, ProbeError};
use super::events;
use super::http_client::{self, HttpClient, HttpRequest};
use super::message::{self, Heard};
use crate::base::Text;
use crate::launch::Carrier;
use crate::live::process;
use crate::rules::messages;

/// The waits before each try at resuming, unless the server names one.
const RESUME_AFTER_MS: [u64; 2] = [1_000, 1_500];
const SHORTEST_WAIT_MS: u64 = 10;

pub enum Arrival {
    Heard(Heard),
    /// Where the older transport is to post.
    Endpoint(String),
    /// The stream is about to be resumed. It tells a reader whether anyone still waits.
    Pause,
    /// With the last text that came.
    End(String),
}

/// Reads one stream. It breaks off once nobody listens.
pub struct StreamReader {
    http_client: HttpClient,
    stream: usize,
    arrivals: SyncSender<(usize, Arrival)>,
    last_text: String,
    last_id: Option<Arc<str>>,
    retry_ms: Option<u64>,
    has_answered: bool,
}

impl StreamReader {
    pub fn new(http_client: HttpClient, stream: usize, arrivals: SyncSender<(usize, Arrival)>) -> Self {
        let (last_text, last_id, retry_ms, has_answered) = Default::default();
        Self { http_client, stream, arrivals, last_text, last_id, retry_ms, has_answered }
    }

    pub fn start(mut self, read: impl FnOnce(&mut Self) -> ControlFlow<()> + Send + 'static) {
        std::thread::spawn(move || {
            read(&mut self)?;
            self.tell(Arrival::End(self.last_text.clone()))
        });
    }

    /// A plain body. With `unheeded`, the host does not read it.
    pub fn body(&mut self, response: Response<Body>, unheeded: Option<Text>) -> ControlFlow<()> {
        let compressed = self.unknown_encoding(&response);
        let text = http_client::text(response, self.http_client.wire, MESSAGE_BYTES + 1);
        let mut heard = message::read(&text, Carrier::Body, self.http_client.wire);
        if text.len() as u64 > MESSAGE_BYTES {
            heard.insert(0, Heard::flaw(messages::ANSWER_TOO_LARGE));
        }
        if let Some(problem) = unheeded {
            heard = message::missed(heard, problem);
        }
        self.last_text = text;
        self.pass_on(heard.into_iter().chain(compressed))
    }

    pub fn events(&mut self, response: Response<Body>) -> ControlFlow<()> {
        let (wire, compressed) = (self.http_client.wire, self.unknown_encoding(&response));
        events::read(http_client::body(response, wire), wire.has_standard_events, |event| match event {
            Ok(SseEvent::Message(event)) => self.event(event),
            Ok(SseEvent::Retry(wait_ms)) => {
                self.retry_ms = Some(wait_ms.into());
                Continue(())
            }
            Err(problem) => self.pass_on([Heard::flaw(problem)]),
        })?;
        self.pass_on(compressed)
    }

    /// An event stream of streamable HTTP, which goes on elsewhere if it ends after an id and before an answer.
    pub fn resumable_events(&mut self, response: Response<Body>) -> ControlFlow<()> {
        self.events(response)?;
        if self.last_id.is_none() {
            return Continue(());
        }
        while !self.has_answered {
            match self.resume()? {
                Ok(response) => self.events(response)?,
                Err(problem) => return self.pass_on([Heard::flaw(problem)]),
            }
        }
        Continue(())
    }

    /// The stream on which a server may send at any time. It need not offer one.
    pub fn listen(&mut self) -> ControlFlow<()> {
        match self.get(None) {
            Ok(response) => self.resumable_events(response),
            Err(_) => Continue(()),
        }
    }

    fn resume(&mut self) -> ControlFlow<(), Result<Response<Body>, Text>> {
        if !self.http_client.wire.has_standard_events {
            return Continue(Err(messages::CLIENT_NEVER_RESUMES));
        }
        let after = self.last_id.take();
        for wait_ms in RESUME_AFTER_MS {
            std::thread::sleep(Duration::from_millis(self.retry_ms.unwrap_or(wait_ms).max(SHORTEST_WAIT_MS)));
            self.tell(Arrival::Pause)?;
            match self.get(after.as_deref()) {
                Ok(response) => return Continue(Ok(response)),
                Err(ProbeError::Status(refusal)) if refusal.status == 405 => break,
                Err(_) => {}
            }
        }
        Continue(Err(messages::RESUMPTION_REFUSED))
    }

    fn get(&self, after: Option<&str>) -> Result<Response<Body>, ProbeError> {
        // Whoever waits for the answer keeps the time.
        Ok(self
            .http_client
            .call(HttpRequest::Listen(after), &self.http_client.url, process::after(u64::MAX))?
            .0)
    }

    fn event(&mut self, event: MessageEvent) -> ControlFlow<()> {
        self.last_id = event.last_event_id.filter(|id| !id.is_empty()).or(self.last_id.take());
        if event.event == "endpoint" {
            return self.tell(Arrival::Endpoint(event.data));
        }
        let mut heard = message::read(&event.data, Carrier::Event, self.http_client.wire);
        if self.http_client.wire.has_standard_events && event.event != "message" {
            heard = message::missed(heard, messages::EVENT_MISNAMED);
        }
        self.last_text = event.data;
        self.pass_on(heard)
    }

    fn unknown_encoding(&self, response: &Response<Body>) -> Option<Heard> {
        let known = self.http_client.wire.encodings;
        http_client::encoding(response)
            .filter(|name| !known.contains(&name.as_str()))
            .map(|_| Heard::flaw(messages::encoding_unread(known.join(", "))))
    }

    fn pass_on(&mut self, heard: impl IntoIterator<Item = Heard>) -> ControlFlow<()> {
        heard.into_iter().try_for_each(|heard| {
            self.has_answered |= heard.is_response();
            self.tell(Arrival::Heard(heard))
        })
    }

    fn tell(&self, arrival: Arrival) -> ControlFlow<()> {
        self.arrivals.send((self.stream, arrival)).map_or(Break(()), Continue)
    }
}
