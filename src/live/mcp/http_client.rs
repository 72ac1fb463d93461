//! HTTP requests to one server, and the bodies of their responses.

use std::io::Read;
use std::sync::Arc;
use std::time::Instant;

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use serde_json::Value;
use ureq::Body;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Response};
use url::{Origin, Url};

use super::channel::{HttpRefusal, Inbox, ProbeError};
use super::handshake::MODERN;
use super::{ProbeTarget, connector, tls};
use crate::launch::{Route, Trust, Wire};
use crate::model::Remote;
use crate::rules::messages;

const SHORT_BODY_BYTES: u64 = 16 << 10;
pub const EVENT_STREAM: &str = "text/event-stream";
pub const SESSION: &str = "mcp-session-id";

/// Sends requests for one server, and keeps its headers to its own origin.
#[derive(Clone)]
pub struct HttpClient {
    pub wire: &'static Wire,
    route: Route,
    tls: Arc<rustls::ClientConfig>,
    pub url: Url,
    headers: HeaderMap,
    /// The session's id, and the origin that issued it.
    pub session: Option<(Origin, HeaderValue)>,
    pub version: Option<String>,
}

/// What a call is for.
#[derive(Clone, Copy)]
pub enum HttpRequest<'e> {
    Post(&'e Value),
    /// Opens an event stream, or resumes one after the event with this id.
    Listen(Option<&'e str>),
    EndSession,
    Metadata,
}

impl HttpClient {
    pub fn new(target: ProbeTarget, remote: &Remote) -> Result<Self, ProbeError> {
        let (wire, route) = (target.client.wire, target.route());
        let url = Url::parse(&remote.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| ProbeError::CannotStart(messages::URL_NOT_HTTP.to_string()))?;
        let is_direct =
            !matches!(route.trust, Trust::Only(_)) && route.proxy_for(&url, wire.skips_proxy).is_none();
        if let Some(objection) = objection(&url, remote, is_direct).filter(|_| wire.uses_fetch) {
            return Err(ProbeError::CannotStart(objection));
        }
        let header = |(name, value): &(String, String)| {
            let pair =
                HeaderName::try_from(name).ok().zip(HeaderValue::from_bytes(value.trim().as_bytes()).ok());
            pair.ok_or_else(|| ProbeError::CannotStart(messages::header_invalid(name).to_string()))
        };
        let tls = tls::config(target.machine, &route.trust, wire.uses_fetch)?;
        let headers = remote.headers.iter().map(header).collect::<Result<_, _>>()?;
        Ok(Self { wire, route, tls, url, headers, session: None, version: None })
    }

    /// A successful response, and the URL that gave it. `deadline` does not bind its body.
    pub fn call(
        &self,
        request: HttpRequest,
        url: &Url,
        deadline: Instant,
    ) -> Result<(Response<Body>, Url), ProbeError> {
        let mut url = url.clone();
        let mut elsewhere = None;
        for _ in 0..=self.wire.most_redirects {
            if url.origin() != self.url.origin() {
                elsewhere = Some(url.origin().ascii_serialization());
            }
            let response = self.call_once(request, &url, elsewhere.is_none(), deadline)?;
            let status = response.status().as_u16();
            // Clients turn a POST into a GET on the other redirects, which no server takes as a message.
            let is_followed = matches!(status, 307 | 308)
                || matches!((request, status), (HttpRequest::Listen(_), 301..=303));
            let location = header(&response, "location").filter(|_| is_followed);
            if let Some(next) = location.and_then(|location| url.join(location).ok()) {
                url = next;
            } else if response.status().is_success() {
                return Ok((response, url));
            } else {
                let mut challenges = response.headers().get_all("www-authenticate").iter();
                let may_sign_in =
                    status == 401 && self.wire.uses_fetch && !self.headers.contains_key("authorization");
                let offers_oauth = challenges
                    .any(|value| value.to_str().is_ok_and(|text| text.contains("resource_metadata")))
                    || (may_sign_in && self.has_oauth_metadata(deadline));
                let body = self.short_text(response, deadline).unwrap_or_default();
                return Err(ProbeError::Status(HttpRefusal { status, body, offers_oauth, elsewhere }.into()));
            }
        }
        Err(ProbeError::unusable(messages::ENDLESS_REDIRECTS))
    }

    /// The start of a body that is expected to end soon.
    pub fn short_text(&self, response: Response<Body>, deadline: Instant) -> Result<String, ProbeError> {
        let wire = self.wire;
        let body = Inbox::fed_by(move |sender| _ = sender.send(text(response, wire, SHORT_BODY_BYTES)));
        Ok(body.next(deadline)?.unwrap_or_default())
    }

    fn call_once(
        &self,
        request: HttpRequest,
        url: &Url,
        is_home: bool,
        deadline: Instant,
    ) -> Result<Response<Body>, ProbeError> {
        let (method, message, last_event) = match request {
            HttpRequest::Post(message) => (Method::POST, Some(message), None),
            HttpRequest::Listen(after) => (Method::GET, None, after),
            HttpRequest::EndSession => (Method::DELETE, None, None),
            HttpRequest::Metadata => (Method::GET, None, None),
        };
        let is_listening = matches!(request, HttpRequest::Listen(_));
        let called = message.and_then(|message| message["method"].as_str());
        let session = self.session.as_ref().filter(|(origin, _)| *origin == url.origin());
        let wanted = if is_listening { EVENT_STREAM } else { "application/json, text/event-stream" };
        let configured = self.headers.get("accept").filter(|_| is_home && self.wire.uses_fetch);
        let configured = configured.and_then(|types| types.to_str().ok());
        let accept = configured.map_or(wanted.into(), |types| format!("{types}, {wanted}"));
        let own = [
            ("accept", Some(accept.as_str())),
            ("content-type", message.map(|_| "application/json")),
            ("mcp-protocol-version", self.version.as_deref()),
            ("mcp-method", called.filter(|_| self.version.as_deref() == Some(MODERN))),
            ("last-event-id", last_event),
            (SESSION, session.and_then(|(_, id)| id.to_str().ok())),
        ];
        let mut request = Request::new(message.map(Value::to_string).unwrap_or_default());
        *request.method_mut() = method;
        *request.headers_mut() = if is_home { self.headers.clone() } else { HeaderMap::new() };
        for (name, value) in own {
            if let Some(value) = value.and_then(|value| HeaderValue::try_from(value).ok()) {
                request.headers_mut().insert(name, value);
            }
        }
        // On a thread, so that one deadline covers every step up to the headers and spares the body.
        let proxy = self.route.proxy_for(url, self.wire.skips_proxy);
        let (url, tls, wire) = (url.clone(), self.tls.clone(), self.wire);
        let answer =
            Inbox::fed_by(move |sender| _ = sender.send(connector::send(request, &url, proxy, tls, wire)));
        answer.next(deadline)?.ok_or(ProbeError::SILENT)?
    }

    /// Whether the server describes its OAuth sign-in at one of the well-known addresses.
    fn has_oauth_metadata(&self, deadline: Instant) -> bool {
        [self.url.path(), ""].iter().any(|path| {
            let url = self.url.join(&format!("/.well-known/oauth-protected-resource{path}")).ok();
            let response =
                url.and_then(|url| self.call_once(HttpRequest::Metadata, &url, false, deadline).ok());
            let text = response.and_then(|response| self.short_text(response, deadline).ok());
            let metadata: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
            metadata["authorization_servers"].is_array()
        })
    }
}

pub fn hung_up() -> ProbeError {
    ProbeError::unusable(messages::HUNG_UP)
}

pub fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

/// `content-type` without its parameters.
pub fn media_type(response: &Response<Body>) -> String {
    let declared = header(response, "content-type").unwrap_or_default();
    declared.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// How the body is compressed, if it is.
pub fn encoding(response: &Response<Body>) -> Option<String> {
    let declared = header(response, "content-encoding").map(|name| name.trim().to_ascii_lowercase());
    declared.filter(|name| !matches!(name.as_str(), "" | "identity"))
}

/// The body, decompressed if the host can do that.
pub fn body(response: Response<Body>, wire: &Wire) -> Box<dyn Read> {
    const BUFFER_BYTES: usize = 32 << 10;
    let encoding = encoding(&response).filter(|name| wire.encodings.contains(&name.as_str()));
    let sent = response.into_body().into_reader();
    match encoding.as_deref() {
        Some("gzip" | "x-gzip") => Box::new(MultiGzDecoder::new(sent)),
        Some("deflate") => Box::new(ZlibDecoder::new(sent)),
        Some("br") => Box::new(brotli_decompressor::Decompressor::new(sent, BUFFER_BYTES)),
        _ => Box::new(sent),
    }
}

pub fn text(response: Response<Body>, wire: &Wire, most: u64) -> String {
    let mut bytes = Vec::new();
    _ = body(response, wire).take(most).read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into()
}

/// The Fetch standard's "bad ports".
const BLOCKED_PORTS: &[u16] = &[
    1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104,
    109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515,
    526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049,
    3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
];

/// Node.js manages the connection itself.
const OWN_HEADERS: [&str; 4] = ["expect", "keep-alive", "transfer-encoding", "upgrade"];

/// Why JavaScript's `fetch` refuses to send a request, if it does. With a proxy or a CA file, ZCode sends it another way.
fn objection(url: &Url, remote: &Remote, is_direct: bool) -> Option<String> {
    if remote.has_login() {
        return Some(messages::URL_HOLDS_LOGIN.to_string());
    }
    if let Some(port) = url.port().filter(|port| is_direct && BLOCKED_PORTS.contains(port)) {
        return Some(messages::port_blocked(port).to_string());
    }
    let is_own = |name: &str| is_direct && OWN_HEADERS.iter().any(|own| own.eq_ignore_ascii_case(name));
    if let Some((name, _)) = remote.headers.iter().find(|(name, _)| is_own(name)) {
        return Some(messages::header_refused(name).to_string());
    }
    remote.wide_headers().next().map(|name| messages::header_beyond_latin_1(name).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blocked_ports_are_refused() {
        let is_refused = |port: u16| {
            let url = format!("http://example.invalid:{port}/mcp");
            objection(&Url::parse(&url).unwrap(), &Remote { url, headers: Vec::new() }, true).is_some()
        };
        assert_eq!([6000, 6666, 6001, 80].map(is_refused), [true, true, false, false]);
    }
}
