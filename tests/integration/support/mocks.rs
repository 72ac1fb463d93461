//! The odd servers of `testdata/mcp-mocks.toml`, over each transport.

use std::collections::BTreeMap;
use std::io::{BufRead, Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde::Deserialize;
use serde_json::{Value, json};

use super::live::{Request, Server, respond};

pub const SERVE: &str = "--serve";
const LIST: &str = "tools/list";
const EVENTS: &str = "text/event-stream";

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Http,
    Sse,
    Stdio,
}

/// The head of the file explains each key.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mock {
    over: Option<Vec<Transport>>,
    config: serde_json::Map<String, Value>,
    user: String,
    modern: bool,
    on: Option<String>,
    when: String,
    unless: Option<String>,
    tool: Option<String>,
    result: Option<String>,
    message: Option<String>,
    body: Option<String>,
    status: Option<u16>,
    headers: BTreeMap<String, String>,
    stays_open: bool,
    in_post: bool,
    get: BTreeMap<String, String>,
    pub zcode: Option<String>,
    pub riot: Option<String>,
    pub zcode_only: bool,
    pub zcode_tools: Option<usize>,
}

pub fn all() -> BTreeMap<String, Mock> {
    let path = crate::support::project().join("testdata/mcp-mocks.toml");
    toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

impl Mock {
    pub fn transports(&self) -> Vec<Transport> {
        self.over.clone().unwrap_or(vec![Transport::Http, Transport::Sse, Transport::Stdio])
    }

    /// Starts it if it is remote, and gives its declaration.
    pub fn declare(&self, name: &str, transport: Transport) -> Value {
        let url = |server: Server| server.url.replace("//", &format!("//{}", self.user));
        let mut declared = match transport {
            Transport::Http => json!({"type": "http", "url": url(self.clone().streamable())}),
            Transport::Sse => json!({"type": "sse", "url": url(self.clone().sse())}),
            Transport::Stdio => json!({"command": std::env::current_exe().unwrap(), "args": [SERVE, name]}),
        };
        declared.as_object_mut().unwrap().extend(self.config.clone());
        declared
    }

    fn is_odd_about(&self, request: &Request) -> bool {
        let whole = format!("{} {:?}", request.message, request.headers);
        request.method() == self.on.as_deref().unwrap_or(LIST)
            && whole.contains(&self.when)
            && self.unless.as_ref().is_none_or(|text| !whole.contains(text))
    }

    fn sound_result(&self, method: &str) -> Option<String> {
        let more = self.tool.as_ref().map(|members| format!(",{members}")).unwrap_or_default();
        let tools = format!(r#""tools":[{{"name":"t","inputSchema":{{"type":"object"}}{more}}}]"#);
        let capabilities = r#""capabilities":{"tools":{}}"#;
        let members = match (method, self.modern) {
            ("server/discover", true) => format!(r#""supportedVersions":["2026-07-28"],{capabilities}"#),
            ("initialize", _) => format!(
                r#""protocolVersion":"2025-06-18",{capabilities},"serverInfo":{{"name":"mock","version":"1"}}"#
            ),
            (LIST, true) => format!(r#""resultType":"complete","ttlMs":0,"cacheScope":"private",{tools}"#),
            (LIST, false) => tools,
            _ => return None,
        };
        Some(format!("{{{members}}}"))
    }

    /// The JSON-RPC answer, if one is due.
    fn answer(&self, request: &Request) -> Option<String> {
        let id = request.message.get("id").filter(|_| request.message.get("method").is_some())?;
        let odd = |part: &Option<String>| part.clone().filter(|_| self.is_odd_about(request));
        let result = odd(&self.result).or(self.sound_result(request.method()));
        let usual = match result {
            Some(_) => r#"{"jsonrpc":"2.0","id":<id>,"result":<result>}"#,
            None => r#"{"jsonrpc":"2.0","id":<id>,"error":{"code":-32601,"message":"Unknown"}}"#,
        };
        let message = odd(&self.message).unwrap_or(usual.into());
        let mut message =
            message.replace("<id>", &id.to_string()).replace("<result>", &result.unwrap_or_default());
        for (mark, text, times) in [
            ("<open>", r#"{"type":"object","properties":{"a":"#, 70),
            ("<close>", "}}", 70),
            ("<100 KiB>", "x", 100 << 10),
            ("<11 MiB>", "x", 11 << 20),
        ] {
            if message.contains(mark) {
                message = message.replace(mark, &text.repeat(times));
            }
        }
        Some(message)
    }

    fn framed(&self, request: &Request, usual: &str) -> String {
        let odd = self.body.as_deref().filter(|_| self.is_odd_about(request));
        let answer = self.answer(request);
        let frame = odd.or(answer.as_ref().map(|_| usual)).unwrap_or_default();
        frame.replace("<message>", &answer.unwrap_or_default())
    }

    /// It exits after its list, so that a client that missed it need not time out.
    pub fn serve_stdio(&self) {
        for line in std::io::stdin().lock().lines().map_while(Result::ok) {
            let (verb, path, headers) = Default::default();
            let request = Request { verb, path, headers, message: serde_json::from_str(&line).unwrap() };
            let mut stdout = std::io::stdout();
            _ = stdout
                .write_all(self.framed(&request, "<message>\n").as_bytes())
                .and_then(|_| stdout.flush());
            if request.method() == LIST {
                return;
            }
        }
    }

    fn sse(self) -> Server {
        let events = Mutex::new(None);
        Server::new(move |request, mut stream| {
            let mut events = events.lock().unwrap();
            if request.verb == "GET" {
                self.write_head(request, &mut stream, 200, EVENTS);
                let opening = self.body.as_deref().filter(|_| self.is_odd_about(request));
                _ = stream.write_all(opening.unwrap_or("event: endpoint\ndata: /post\n\n").as_bytes());
                *events = Some(stream).filter(|_| opening.is_none() || self.stays_open);
            } else if request.path != "/post" {
                respond(stream, 405, "", "");
            } else if self.in_post && self.is_odd_about(request) {
                respond(stream, 200, "", &self.framed(request, "<message>"));
            } else {
                respond(stream, 202, "", "Accepted");
                let framed = self.framed(request, "data: <message>\n\n");
                events.iter_mut().for_each(|events| _ = events.write_all(framed.as_bytes()));
                events.take_if(|_| request.method() == LIST);
            }
        })
    }

    fn streamable(self) -> Server {
        let held_back = std::sync::OnceLock::<String>::new();
        Server::new(move |request, mut stream| {
            if request.verb != "POST" {
                let Some(body) = self.get.get(request.header("last-event-id").unwrap_or("first")) else {
                    return respond(stream, 405, "", "");
                };
                self.write_head(request, &mut stream, 200, EVENTS);
                return drop(stream.write_all(body.replace("<message>", held_back.wait()).as_bytes()));
            }
            let (is_odd, body) = (self.is_odd_about(request), self.framed(request, "<message>"));
            let is_stream = is_odd && self.body.as_ref().is_some_and(|body| body.contains("data:"));
            let status = if request.message.get("id").is_some() { 200 } else { 202 };
            self.write_head(
                request,
                &mut stream,
                status,
                if is_stream { EVENTS } else { "application/json" },
            );
            if !is_odd {
                return drop(stream.write_all(body.as_bytes()));
            }
            held_back.get_or_init(|| self.answer(request).unwrap_or_default());
            let mut writer = compressing(self.headers.get("content-encoding"), &stream);
            _ = writer.write_all(body.as_bytes()).and_then(|_| writer.flush());
            if self.stays_open {
                _ = (&stream).read(&mut [0]);
            }
        })
    }

    fn write_head(&self, request: &Request, stream: &mut TcpStream, mut status: u16, kind: &str) {
        let mut headers = BTreeMap::from([("content-type".to_owned(), kind.to_owned())]);
        if self.is_odd_about(request) {
            headers.extend(self.headers.clone());
            status = self.status.unwrap_or(status);
        }
        let lines: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        _ = stream.write_all(format!("HTTP/1.1 {status} X\r\nconnection: close\r\n{lines}\r\n").as_bytes());
    }
}

fn compressing<'s>(encoding: Option<&String>, stream: &'s TcpStream) -> Box<dyn Write + 's> {
    match encoding.map(String::as_str) {
        Some("gzip") => Box::new(GzEncoder::new(stream, Compression::fast())),
        Some("deflate") => Box::new(ZlibEncoder::new(stream, Compression::fast())),
        Some("br") => Box::new(StoredBrotli(stream)),
        _ => Box::new(stream),
    }
}

/// Takes one write of up to 64 KiB, and sends it as an uncompressed block and an empty last one.
struct StoredBrotli<'s>(&'s TcpStream);

impl Write for StoredBrotli<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let head = ((bytes.len() - 1) << 4 | 1 << 20).to_le_bytes();
        self.0.write_all(&[&head[..3], bytes, &[3]].concat()).map(|_| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
