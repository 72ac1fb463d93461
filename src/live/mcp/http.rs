//! The two remote transports: streamable HTTP, and the older SSE with an endpoint to post to.

use std::sync::mpsc::SyncSender;
use std::time::Instant;

use serde_json::Value;
use ureq::Body;
use ureq::http::Response;
use url::Url;

use super::ProbeTarget;
use super::channel::{Channel, Inbox, ProbeError};
use super::handshake::{INITIALIZE, INITIALIZED};
use super::http_client::{self, EVENT_STREAM, HttpClient, HttpRequest, SESSION};
use super::message::Heard;
use super::streams::{Arrival, StreamReader};
use crate::live::process;
use crate::model::Remote;
use crate::rules::messages;

const GOODBYE_MS: u64 = 1_000;
const ACCEPTED: u16 = 202;
/// The stream that a GET opens. Those of requests are numbered from 1.
const LISTENER: usize = 0;

pub struct HttpChannel {
    http_client: HttpClient,
    is_strict: bool,
    /// Where the older transport posts.
    endpoint: Option<Url>,
    feed: SyncSender<(usize, Arrival)>,
    arrivals: Inbox<(usize, Arrival)>,
    requests: usize,
    /// The stream on which the answer is due.
    awaited: usize,
    is_listening: bool,
}

impl HttpChannel {
    pub fn streamable(target: ProbeTarget, remote: &Remote) -> Result<Self, ProbeError> {
        let (feed, arrivals) = Inbox::open();
        Ok(Self {
            http_client: HttpClient::new(target, remote)?,
            is_strict: target.client.is_strict,
            endpoint: None,
            feed,
            arrivals,
            requests: 0,
            awaited: LISTENER,
            is_listening: false,
        })
    }

    pub fn sse(target: ProbeTarget, remote: &Remote, deadline: Instant) -> Result<Self, ProbeError> {
        let (mut this, client) = (Self::streamable(target, remote)?, target.client);
        let (response, _) =
            this.http_client.call(HttpRequest::Listen(None), &this.http_client.url, deadline)?;
        let kind = http_client::media_type(&response);
        let no_stream =
            (kind != EVENT_STREAM).then(|| ProbeError::Unusable(messages::NO_EVENT_STREAM.to_string(), kind));
        if let Some(fault) = no_stream.clone().filter(|_| client.is_strict) {
            return Err(fault);
        }
        if client.is_strict && response.status() != 200 {
            return Err(ProbeError::unusable(messages::STREAM_NOT_200));
        }
        this.reader(LISTENER).start(|reader| reader.events(response));
        this.is_listening = true;
        let named = this.named_endpoint(deadline).map_err(|fault| no_stream.unwrap_or(fault))?;
        let home = &this.http_client.url;
        let is_allowed = |endpoint: &Url| !client.is_strict || endpoint.origin() == home.origin();
        this.endpoint = Some(
            home.join(named.trim())
                .ok()
                .filter(is_allowed)
                .ok_or_else(|| ProbeError::unusable(messages::ENDPOINT_ELSEWHERE))?,
        );
        Ok(this)
    }

    fn named_endpoint(&self, deadline: Instant) -> Result<String, ProbeError> {
        let mut flaw = None;
        loop {
            match self.arrivals.next(deadline) {
                Ok(Some((_, Arrival::Endpoint(named)))) => return Ok(named),
                Ok(Some((_, Arrival::Heard(Heard::Missed { problem, .. })))) => {
                    flaw = flaw.or(Some(ProbeError::unusable(problem)))
                }
                Ok(Some((_, Arrival::End(last)))) => {
                    return Err(flaw
                        .unwrap_or(ProbeError::Unusable(messages::RESPONSE_LACKS_ANSWER.to_string(), last)));
                }
                Ok(_) => {}
                Err(fault) => return Err(flaw.unwrap_or(fault)),
            }
        }
    }

    fn reader(&self, stream: usize) -> StreamReader {
        StreamReader::new(self.http_client.clone(), stream, self.feed.clone())
    }

    /// Starts to read the response to a request.
    fn await_answer(&mut self, response: Response<Body>) -> Result<(), ProbeError> {
        self.requests += 1;
        let (reader, kind) = (self.reader(self.requests), http_client::media_type(&response));
        self.awaited = self.requests;
        if self.endpoint.is_some() {
            let unheeded = self.is_strict.then_some(messages::ANSWER_IN_POST);
            self.awaited = LISTENER;
            reader.start(move |reader| reader.body(response, unheeded));
        } else if response.status() == ACCEPTED {
            reader.start(|reader| reader.body(response, Some(messages::ANSWER_UNDER_202)));
        } else if kind == EVENT_STREAM {
            reader.start(|reader| reader.resumable_events(response));
        } else if kind == "application/json" || !self.is_strict {
            reader.start(|reader| reader.body(response, None));
        } else {
            return Err(ProbeError::Unusable(messages::CONTENT_TYPE_UNREAD.to_string(), kind));
        }
        Ok(())
    }

    fn finish_handshake(&mut self, response: Response<Body>, deadline: Instant) -> Result<(), ProbeError> {
        let is_accepted = response.status() == ACCEPTED;
        if self.is_strict {
            self.http_client
                .short_text(response, deadline)
                .map_err(|_| ProbeError::unusable(messages::RESPONSE_NEVER_ENDS))?;
        }
        if self.endpoint.is_none() && (is_accepted || !self.is_strict) {
            self.reader(LISTENER).start(StreamReader::listen);
            self.is_listening = true;
        }
        Ok(())
    }
}

impl Channel for HttpChannel {
    fn send(&mut self, message: &Value, deadline: Instant) -> Result<(), ProbeError> {
        let url = self.endpoint.as_ref().unwrap_or(&self.http_client.url);
        let (response, url) = self.http_client.call(HttpRequest::Post(message), url, deadline)?;
        if message["method"] == INITIALIZE && self.endpoint.is_none() {
            let issued = response.headers().get(SESSION).filter(|id| !id.is_empty());
            self.http_client.session = issued.map(|id| (url.origin(), id.clone()));
        }
        match message["method"].as_str() {
            Some(INITIALIZED) => self.finish_handshake(response, deadline),
            Some(_) => self.await_answer(response),
            None => Ok(()),
        }
    }

    fn receive(&mut self, deadline: Instant) -> Result<Heard, ProbeError> {
        loop {
            if self.awaited == LISTENER && !self.is_listening {
                return Err(http_client::hung_up());
            }
            let (stream, arrival) = self.arrivals.next(deadline)?.ok_or_else(http_client::hung_up)?;
            let is_awaited = stream == self.awaited;
            match arrival {
                Arrival::Heard(Heard::Missed { id: None, .. }) if !is_awaited => {}
                Arrival::Heard(heard) => return Ok(heard),
                Arrival::Endpoint(_) if is_awaited && stream != LISTENER => {
                    return Err(ProbeError::unusable(messages::ANSWER_IS_ENDPOINT));
                }
                Arrival::End(_) if stream == LISTENER => self.is_listening = false,
                // After an empty response, the answer may yet come on the other stream.
                Arrival::End(last) if is_awaited && self.is_listening && !last.contains('{') => {
                    self.awaited = LISTENER;
                    return Ok(Heard::flaw(messages::RESPONSE_LACKS_ANSWER));
                }
                Arrival::End(last) if is_awaited => {
                    return Err(ProbeError::Unusable(messages::RESPONSE_LACKS_ANSWER.to_string(), last));
                }
                Arrival::Endpoint(_) | Arrival::Pause | Arrival::End(_) => {}
            }
        }
    }

    fn speak(&mut self, version: &str) {
        self.http_client.version = Some(version.into()).filter(|_| self.is_strict || self.endpoint.is_none());
    }
}

impl Drop for HttpChannel {
    /// Ends the session, which the server would otherwise keep.
    fn drop(&mut self) {
        if self.http_client.session.is_some() {
            _ = self.http_client.call(
                HttpRequest::EndSession,
                &self.http_client.url,
                process::after(GOODBYE_MS),
            );
        }
    }
}
