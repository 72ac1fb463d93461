//! What a host's own log can say.

use std::path::PathBuf;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Machine, Text};
use crate::model::Entry;

#[derive(Debug)]
pub struct LogFormat {
    /// Newest first.
    pub files: fn(&Machine) -> Vec<PathBuf>,
    pub parse: fn(&str) -> Option<LogRecord>,
    /// How surely a record about a hook is about this one.
    pub names_hook: fn(&HookName, &Entry) -> Option<Certainty>,
}

pub struct LogRecord {
    pub time: Timestamp,
    pub what: What,
    pub concern: Concern,
}

pub enum Concern {
    Hook(HookName),
    /// A file, and the key path of what is wrong in it.
    Config(PathBuf, String),
}

/// How the log identifies a hook.
pub struct HookName {
    pub source: String,
    pub matcher: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    /// Another hook could go by the same name.
    Likely,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum What {
    HookRan,
    HookFailed,
    HookTimedOut,
    FileInvalid,
    ServerSkipped,
}

impl What {
    pub fn word(self) -> Text {
        match self {
            Self::HookRan => Text("last ran", "最近一次运行"),
            Self::HookFailed => Text("last failed", "最近一次失败"),
            Self::HookTimedOut => Text("last timed out", "最近一次超时"),
            Self::FileInvalid => Text("file rejected", "文件被拒绝"),
            Self::ServerSkipped => Text("server skipped", "服务器被跳过"),
        }
    }
}
