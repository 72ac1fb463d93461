//! Set-ups, and small MCP servers on loopback, for the tests of the live checks.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Tree;

pub const USER_CONFIG: &str = "home/.zcode/cli/config.json";
pub const WORKSPACE_CONFIG: &str = "repo/.zcode/config.json";

pub fn zcode(config: &Value) -> Tree {
    Tree::with(&[(USER_CONFIG, &config.to_string())])
}

/// A tree with one file in Riot's config folder.
pub fn riot(file: &str, content: &Value) -> Tree {
    let mut tree = Tree::with(&[(&format!("home/config/riot/{file}"), &content.to_string())]);
    tree.env.push(("XDG_CONFIG_HOME".into(), "{{root}}/home/config".into()));
    tree
}

/// Waits for something that another process is about to do.
pub fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    for _ in 0..3_000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("never happened: {what}");
}

/// Whether the process whose id a script wrote to `file` has gone.
pub fn has_ended(tree: &Tree, file: &str) -> bool {
    let id = tree.read(file);
    assert!(id.trim().parse::<u32>().is_ok(), "{id}");
    match std::fs::read_to_string(format!("/proc/{}/stat", id.trim())) {
        Ok(stat) => stat.contains(") Z "),
        Err(_) => !std::process::Command::new("sh")
            .args(["-c", &format!("kill -0 {id}")])
            .output()
            .unwrap()
            .status
            .success(),
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub verb: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub message: Value,
}

impl Request {
    pub fn method(&self) -> &str {
        self.message["method"].as_str().unwrap_or(&self.verb)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn result(&self, result: Value) -> Value {
        json!({"jsonrpc": "2.0", "id": self.message["id"], "result": result})
    }

    /// What a sound server of the older protocol answers. Its two tools come on two pages.
    pub fn usual_answer(&self) -> Option<Value> {
        let tool = |name| json!({"name": name, "inputSchema": {"type": "object"}});
        Some(match self.method() {
            "initialize" => self.result(json!({
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "sample", "version": "1.0"},
            })),
            "tools/list" if self.message["params"]["cursor"] == "2" => {
                self.result(json!({"tools": [tool("get.page")]}))
            }
            "tools/list" => self.result(json!({"tools": [tool("search")], "nextCursor": "2"})),
            _ => {
                json!({"jsonrpc": "2.0", "id": self.message.get("id")?, "error": {"code": -32601, "message": "Unknown"}})
            }
        })
    }
}

pub fn respond(mut stream: impl Write, status: u16, headers: &str, body: &str) {
    let length = body.len();
    _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    );
}

pub fn respond_with(stream: impl Write, answer: Option<Value>) {
    match answer {
        Some(answer) => respond(stream, 200, "content-type: application/json\r\n", &answer.to_string()),
        None => respond(stream, 202, "", ""),
    }
}

/// The https URL of a server that answers the TLS greeting in plain HTTP.
pub fn without_tls() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/mcp", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            respond(stream.try_clone().unwrap(), 400, "", "");
            _ = stream.read_to_end(&mut Vec::new());
        }
    });
    url
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn new(handle: impl Fn(&Request, TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { url: format!("http://{}/mcp", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, handle) = (server.requests.clone(), Arc::new(handle));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (requests, handle) = (requests.clone(), handle.clone());
                std::thread::spawn(move || {
                    let request = read_request(&stream)?;
                    requests.lock().unwrap().push(request.clone());
                    handle(&request, stream);
                    Some(())
                });
            }
        });
        server
    }

    pub fn streamable() -> Self {
        Self::new(|request, stream| match request.verb.as_str() {
            "POST" => respond_with(stream, request.usual_answer()),
            _ => respond(stream, 405, "", ""),
        })
    }

    /// The older transport, which tells clients to post to `endpoint`.
    pub fn sse(endpoint: &str) -> Self {
        let (events, endpoint) = (Mutex::new(None), endpoint.to_owned());
        Self::new(move |request, mut stream| {
            let mut events = events.lock().unwrap();
            if request.verb == "GET" {
                let head = "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream\r\n\r\n";
                _ = write!(stream, "{head}event: endpoint\ndata: {endpoint}\n\n");
                *events = Some(stream);
            } else if request.path == endpoint {
                if let (Some(events), Some(answer)) = (events.as_mut(), request.usual_answer()) {
                    _ = write!(events, "event: message\ndata: {answer}\n\n");
                }
                respond(stream, 202, "", "Accepted");
            } else {
                respond(stream, 405, "", "");
            }
        })
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn methods(&self) -> Vec<String> {
        self.requests().iter().map(|request| request.method().into()).collect()
    }
}

pub fn read_request(stream: impl Read) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().split(b'\n').map_while(Result::ok);
    let lines = lines.map(|line| String::from_utf8_lossy(&line).trim_end_matches('\r').to_owned());
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let mut start = head.first()?.split(' ');
    let pairs = head[1..].iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, String> =
        pairs.map(|(name, value)| (name.to_lowercase(), value.into())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?];
    reader.read_exact(&mut body).ok()?;
    let message = serde_json::from_slice(&body).unwrap_or_default();
    Some(Request { verb: start.next()?.into(), path: start.next()?.into(), headers, message })
}
