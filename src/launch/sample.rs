//! The made-up values that a hook is tried on.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::model::Event;

pub type Payload = Map<String, Value>;

/// The made-up values that a host's payload is built from.
pub struct Sample<'s> {
    pub event: &'static str,
    pub subject: &'s str,
    pub cwd: &'s Path,
    pub transcript: PathBuf,
    /// The file that a tool is said to work on.
    pub file: PathBuf,
}

impl<'s> Sample<'s> {
    pub const SESSION: &'static str = "zdiag-sample-session";
    pub const CALL: &'static str = "zdiag-sample-call";
    pub const PROMPT: &'static str = "Say hello.";
    pub const TEXT: &'static str = "hello\n";

    /// After a tool has run its file must exist, and is a scratch one, which a formatter may rewrite.
    pub fn new(event: &Event, subject: &'s str, cwd: &'s Path, scratch: &Path) -> std::io::Result<Self> {
        const FILE: &str = "zdiag-sample.txt";
        std::fs::write(scratch.join(FILE), Self::TEXT)?;
        let file = if event.name.starts_with("Post") { scratch } else { cwd }.join(FILE);
        Ok(Self { event: event.name, subject, cwd, transcript: scratch.join("transcript.jsonl"), file })
    }

    /// One that names no file, and so shows only which keys a payload has.
    pub fn blank(event: &Event, subject: &'s str) -> Self {
        Self {
            event: event.name,
            subject,
            cwd: Path::new(""),
            transcript: PathBuf::new(),
            file: PathBuf::new(),
        }
    }

    /// The arguments of the tool. `path_key` is the host's name for a file's path.
    pub fn tool_input(&self, path_key: &str) -> Value {
        let file = self.file.to_string_lossy();
        match self.subject {
            "Bash" => json!({"command": "echo hello"}),
            "Read" | "Delete" => json!({path_key: file}),
            "Write" => json!({path_key: file, "content": Self::TEXT}),
            "Edit" => json!({path_key: file, "old_string": "hi", "new_string": "hello"}),
            "Glob" | "Grep" => json!({"pattern": "hello"}),
            "WebFetch" => json!({"url": "https://example.com/"}),
            "WebSearch" => json!({"query": "hello"}),
            _ => json!({}),
        }
    }

    /// The members of several objects, in one.
    pub fn join<const N: usize>(objects: [Value; N]) -> Payload {
        objects
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }
}
