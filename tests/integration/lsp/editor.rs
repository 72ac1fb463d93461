//! An editor's side of the protocol, over the real binary's standard input and output.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Tree, items};

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor<'t> {
    tree: &'t Tree,
    server: Child,
    incoming: Receiver<Value>,
    /// Every message from the server so far.
    pub heard: Vec<Value>,
    texts: HashMap<String, String>,
    count: u32,
}

impl<'t> Editor<'t> {
    pub fn start(tree: &'t Tree) -> Self {
        let mut editor = Self::spawn(tree, &[]);
        editor.initialize(json!({"rootUri": editor.uri(&tree.cwd)}));
        editor
    }

    /// The server starts outside the workspace, so it has to go by what it is told.
    pub fn spawn(tree: &'t Tree, arguments: &[&str]) -> Self {
        Self::spawn_in(tree, "", arguments)
    }

    pub fn spawn_in(tree: &'t Tree, folder: &str, arguments: &[&str]) -> Self {
        let mut command = tree.command(&[&["lsp"], arguments].concat());
        let mut server = command
            .current_dir(tree.path(folder))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(Ok(header)) = output.by_ref().lines().next() {
                let length: usize = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut body = vec![0; 2 + length];
                // A test that has its answer kills the server, which may be in the middle of a message.
                let Ok(()) = output.read_exact(&mut body) else { return };
                _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { tree, server, incoming, heard: Vec::new(), texts: HashMap::new(), count: 0 }
    }

    pub fn initialize(&mut self, mut params: Value) {
        let can = json!({"documentChanges": true, "resourceOperations": ["rename"]});
        params
            .as_object_mut()
            .unwrap()
            .entry("capabilities")
            .or_insert(json!({"workspace": {"workspaceEdit": can}}));
        assert_eq!(self.request("initialize", params)["result"]["serverInfo"]["name"], "zdiag");
        self.notify("initialized", json!({}));
    }

    /// A name that is a URI already stays as it is.
    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("file:") {
            name.into()
        } else {
            url::Url::from_file_path(self.tree.path(name)).unwrap().into()
        }
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &[u8]) {
        self.send_raw(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string().as_bytes(),
        );
        self.wait_for(|message| message["id"] == id)
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.incoming.recv_timeout(PATIENCE);
            let message = message.unwrap_or_else(|error| panic!("{error} after {:#?}", self.heard.last()));
            assert_ne!(message["error"]["code"], -32603, "the server panicked");
            assert!(!message["params"]["message"].to_string().contains("a bug in zdiag"));
            self.heard.push(message.clone());
            if is_it(&message) {
                return message;
            }
        }
    }

    /// Opens a file with this text, or changes its text, and gives its diagnostics.
    pub fn type_in(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.count += 1;
        let (uri, version) = (self.uri(name), self.count);
        if self.texts.insert(uri.clone(), text.into()).is_some() {
            let params =
                json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", params);
        } else {
            let document = json!({"uri": uri, "version": version, "languageId": "text", "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
        let said = self
            .wait_for(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        items(&said["params"], "diagnostics").into()
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(&self.uri(name));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// What the editor now shows, by URI. The server answers a request only after it has caught up.
    pub fn shown(&mut self) -> HashMap<String, Vec<Value>> {
        self.request("ping", Value::Null);
        let published = self.heard.iter().map(|message| &message["params"]);
        published
            .filter_map(|said| Some((said["uri"].as_str()?.into(), items(said, "diagnostics").into())))
            .collect()
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.shown().remove(&self.uri(name)).unwrap_or_default()
    }

    /// Waits, without a word to the server, until a file has just these rules.
    pub fn comes_to(&mut self, name: &str, wanted: &[&str]) {
        let uri = self.uri(name);
        self.wait_for(|said| {
            said["params"]["uri"] == uri && rules(items(&said["params"], "diagnostics")) == wanted
        });
    }

    pub fn hover(&mut self, name: &str, line: u32, character: u32) -> String {
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": {"line": line, "character": character}});
        let answer = self.request("textDocument/hover", params);
        answer["result"]["contents"]["value"].as_str().unwrap_or_default().into()
    }

    pub fn fixes(&mut self, name: &str, diagnostic: &Value) -> Vec<Value> {
        let context = json!({"diagnostics": [diagnostic]});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "range": diagnostic["range"], "context": context});
        let mut fixes = items(&self.request("textDocument/codeAction", params), "result").to_vec();
        fixes.retain(|fix| items(fix, "diagnostics").contains(diagnostic));
        fixes
    }

    /// An open file's text after these edits.
    pub fn edited(&self, name: &str, edits: &[Value]) -> String {
        let mut units: Vec<_> = self.texts[&self.uri(name)].encode_utf16().collect();
        for edit in edits.iter().rev() {
            units.splice(stretch(&units, &edit["range"]), edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.server.stdin.take();
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn stretch(units: &[u16], range: &Value) -> std::ops::Range<usize> {
    let ends_line = |at: &usize| units[*at] == 10 || (units[*at] == 13 && units.get(at + 1) != Some(&10));
    let starts: Vec<_> = [0].into_iter().chain((0..units.len()).filter(ends_line).map(|at| at + 1)).collect();
    let offset = |at: &Value| {
        starts[at["line"].as_u64().unwrap() as usize] + at["character"].as_u64().unwrap() as usize
    };
    offset(&range["start"])..offset(&range["end"])
}

/// The text that an editor would underline.
pub fn underlined(text: &str, diagnostic: &Value) -> String {
    let units: Vec<_> = text.encode_utf16().collect();
    String::from_utf16(&units[stretch(&units, &diagnostic["range"])]).unwrap()
}

pub fn rules(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().filter_map(|diagnostic| diagnostic["code"].as_str()).collect()
}
