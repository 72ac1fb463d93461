//! The JSON of `--listing`, `--args` and `--print`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::hosts::{Part, Preview};
use crate::model;

/// What the model gets.
#[derive(Serialize, JsonSchema)]
pub struct ModelText {
    host: model::HostId,
    title: String,
    text: String,
    /// What zdiag has to say about it, such as where it is cut.
    remarks: Vec<String>,
}

pub fn preview(host: &model::Profile, (title, preview): (String, Preview)) -> Value {
    let (mut texts, mut remarks) = (Vec::new(), Vec::new());
    for part in preview.parts {
        match part {
            Part::Text(text) => texts.push(text),
            Part::Remark(remark) => remarks.push(remark),
        }
    }
    serde_json::json!(ModelText { host: host.id, title, text: texts.join("\n"), remarks })
}
