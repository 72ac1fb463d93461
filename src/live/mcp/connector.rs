//! Opening the connection for one request: straight, through a tunnel, or by way of a forwarding proxy.

use std::io::{self, Read, Write};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use ureq::http::{HeaderValue, Request, Response};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, LazyBuffers, NextTimeout, SocksConnector,
    TcpConnector, Transport, TransportAdapter,
};
use ureq::{Agent, Body, Error, Proxy, ProxyProtocol};
use url::{Position, Url};

use super::channel::ProbeError;
use super::tls;
use crate::launch::Wire;
use crate::rules::live::NetworkFailure;
use crate::rules::messages;

/// Sends `request` to `url`, and waits for the response's headers.
pub fn send(
    mut request: Request<String>,
    url: &Url,
    proxy: Option<Url>,
    tls: Arc<ClientConfig>,
    wire: &Wire,
) -> Result<Response<Body>, ProbeError> {
    let proxy = proxy.map(|proxy| Proxy::new(proxy.as_str())).transpose();
    let proxy = proxy.map_err(|_| ProbeError::Network(NetworkFailure::OddProxy))?;
    let has_proxy = proxy.is_some();
    // Both hosts hand a plain HTTP request to the proxy whole. Many proxies tunnel only to port 443.
    let forwards = |proxy: &Proxy| {
        url.scheme() == "http" && matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https)
    };
    let (mut address, mut origin) = (url.to_string(), None);
    if let Some(proxy) = proxy.as_ref().filter(|proxy| forwards(proxy)) {
        let (scheme, host) =
            (proxy.uri().scheme_str().unwrap_or("http"), &url[Position::BeforeHost..Position::AfterPort]);
        address = format!("{scheme}://{}:{}{}", proxy.host(), proxy.port(), &url[Position::BeforePath..]);
        origin = Some(format!("http://{host}"));
        let login = proxy.username().map(|name| format!("{name}:{}", proxy.password().unwrap_or_default()));
        let login = login.map(|login| format!("Basic {}", BASE64_STANDARD.encode(login)));
        for (name, value) in [("host", Some(host.to_owned())), ("proxy-authorization", login)] {
            if let Some(value) = value.and_then(|value| HeaderValue::try_from(value).ok()) {
                request.headers_mut().entry(name).or_insert(value);
            }
        }
    }
    *request.uri_mut() = address.parse().map_err(|error| ProbeError::Unreachable(format!("{error}")))?;
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("zdiag/", env!("CARGO_PKG_VERSION")))
        .accept_encoding(wire.encodings.join(", "))
        .proxy(proxy.filter(|proxy| !forwards(proxy)));
    let connector = ().chain(SocksConnector::default()).chain(ConnectProxyConnector::default());
    let connector = connector.chain(TcpConnector::default()).chain(Layers { tls, origin });
    let agent = Agent::with_parts(config.build(), connector, DefaultResolver::default());
    let response = if request.body().is_empty() { agent.run(request.map(drop)) } else { agent.run(request) };
    match response {
        Ok(response) if has_proxy && response.status() == 407 => {
            Err(ProbeError::Network(NetworkFailure::ProxyRefused))
        }
        response => response.map_err(|error| explain(error, has_proxy)),
    }
}

fn explain(error: Error, has_proxy: bool) -> ProbeError {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    match error {
        Error::Io(ref error) if let Some(error) = error.get_ref().and_then(|inner| inner.downcast_ref()) => {
            ProbeError::Network(tls::failure(error))
        }
        Error::Io(error) if matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted) => {
            ProbeError::unusable(messages::HUNG_UP)
        }
        Error::ConnectProxyFailed(_) => ProbeError::Network(NetworkFailure::ProxyRefused),
        Error::Io(_) | Error::HostNotFound | Error::ConnectionFailed if has_proxy => {
            ProbeError::Network(NetworkFailure::ProxyUnreachable)
        }
        Error::Io(error) => ProbeError::Unreachable(error.to_string()),
        error => ProbeError::Unreachable(error.to_string()),
    }
}

/// Puts TLS on a connection. ureq's own cannot be told how to check certificates.
#[derive(Debug)]
struct Layers {
    tls: Arc<ClientConfig>,
    /// What a forwarding proxy needs before the path of the request line.
    origin: Option<String>,
}

impl<Inner: Transport> Connector<Inner> for Layers {
    type Out = Connection;

    fn connect(
        &self,
        details: &ConnectionDetails,
        inner: Option<Inner>,
    ) -> Result<Option<Connection>, Error> {
        let mut socket = TransportAdapter::new(
            inner.ok_or(Error::ConnectionFailed)?.boxed(),
            details.current_time.clone(),
        );
        let stream: Box<dyn Stream> = if details.needs_tls() {
            let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
            let name =
                ServerName::try_from(host.to_owned()).map_err(|error| Error::BadUri(error.to_string()))?;
            let mut session = ClientConnection::new(self.tls.clone(), name)?;
            session.complete_io(&mut socket)?;
            Box::new(StreamOwned::new(session, socket))
        } else {
            Box::new(socket)
        };
        let buffers =
            LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(Some(Connection { stream, buffers, origin: self.origin.clone(), is_tls: details.needs_tls() }))
    }
}

trait Stream: Read + Write + Send + Sync {}

impl<T: Read + Write + Send + Sync> Stream for T {}

/// It serves one request, and whoever waits for the answer keeps the time.
struct Connection {
    stream: Box<dyn Stream>,
    buffers: LazyBuffers,
    origin: Option<String>,
    is_tls: bool,
}

impl std::fmt::Debug for Connection {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Connection")
    }
}

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, _: NextTimeout) -> Result<(), Error> {
        let mut output = self.buffers.output()[..amount].to_vec();
        if let Some((origin, path)) = self.origin.take().zip(memchr::memchr(b'/', &output)) {
            output.splice(path..path, origin.bytes());
        }
        Ok(self.stream.write_all(&output)?)
    }

    fn await_input(&mut self, _: NextTimeout) -> Result<bool, Error> {
        let amount = match self.stream.read(self.buffers.input_append_buf()) {
            // Many servers end TLS without saying so, and the hosts take that for the end of the body.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
            amount => amount?,
        };
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        false
    }

    fn is_tls(&self) -> bool {
        self.is_tls
    }
}
