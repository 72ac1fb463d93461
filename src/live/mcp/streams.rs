//! Reading HTTP responses, each on a thread of its own, and resuming an event stream that the server ends early.

use std::io::Read;
use std::num::NonZeroUsize;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use sse_core::{MessageEvent, SseDecoder, SseEvent};
use ureq::Body;
use ureq::http::Response;

use super::channel::{MESSAGE_BYTES, ProbeError};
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
        read_events(http_client::body(response, wire), wire.has_standard_events, |event| match event {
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

/// Large, since a decompressor waits for more input before it hands over what did not fit.
const CHUNK_BYTES: usize = 1 << 20;
const LIMIT: NonZeroUsize = NonZeroUsize::new(MESSAGE_BYTES as usize).unwrap();

/// Passes on each event until the stream ends or `take` breaks. An `Err` is framing that may lose the host an event.
pub fn read_events<B>(
    mut stream: impl Read,
    is_standard: bool,
    mut take: impl FnMut(Result<SseEvent, Text>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut decoder = SseDecoder::with_limit(LIMIT);
    if !is_standard {
        // Past the start of the stream, a BOM spoils the name of the field that follows it.
        decoder.next(&mut &b"\n"[..]);
    }
    let (mut chunk, mut unread, mut is_first) = (vec![0; CHUNK_BYTES], Vec::new(), true);
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        unread.extend_from_slice(&chunk[..length]);
        // No host acts on a CR before it has seen whether LF follows.
        let held = unread.pop_if(|last| *last == b'\r');
        if !is_standard {
            if std::mem::take(&mut is_first) && unread.starts_with("\u{feff}".as_bytes()) {
                take(Err(messages::ANSWER_HAS_BOM))?;
            }
            if unread.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n') {
                take(Err(messages::EVENTS_END_WITH_CR))?;
            }
            unread.retain(|byte| *byte != b'\r');
        }
        let mut rest = unread.as_slice();
        while let Some(event) = decoder.next(&mut rest) {
            take(event.map_err(|_| messages::ANSWER_TOO_LARGE))?;
        }
        unread = Vec::from_iter(held);
    }
    match decoder.next(&mut &b"\n\n"[..]) {
        Some(Ok(SseEvent::Message(_))) if !unread.is_empty() => take(Err(messages::EVENTS_END_WITH_CR)),
        Some(Ok(SseEvent::Message(_))) => take(Err(messages::EVENT_UNFINISHED)),
        _ => ControlFlow::Continue(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_may_be_split_between_reads() {
        for is_standard in [true, false] {
            let stream = "data: a\r".as_bytes().chain("\ndata: b\r\n\r".as_bytes()).chain("\n".as_bytes());
            let mut data = Vec::new();
            _ = read_events(stream, is_standard, |event| {
                let Ok(SseEvent::Message(event)) = event else { return ControlFlow::Break(()) };
                data.push(event.data);
                ControlFlow::Continue(())
            });
            assert_eq!(data, ["a\nb"]);
        }
    }
}
