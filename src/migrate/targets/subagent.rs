//! Subagents, which only ZCode has.

use super::{Writer, file_name};
use crate::base::frontmatter;
use crate::base::syntax::document::Document;
use crate::fix::gate;
use crate::migrate::item::Subagent;
use crate::migrate::planned_write::{PlannedWrite, Write};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope};

const ABSENT_TOOLS: [&str; 5] = ["LS", "NotebookEdit", "NotebookRead", "BashOutput", "KillShell"];
const READ_KEYS: [&str; 9] = [
    "injectAgentsMd",
    "name",
    "description",
    "permissionMode",
    "mcpServers",
    "memory",
    "maxTurns",
    "background",
    "color",
];

impl Writer<'_> {
    pub(super) fn subagent(&mut self, subagent: &Subagent) -> Result<PlannedWrite, Reason> {
        let text = self.subagent_document(subagent)?.render();
        let folder = match self.scope {
            Scope::User => self.target.user_place(Kind::Subagent),
            _ => self.folder().join("agents"),
        };
        let path = folder.join(file_name(&subagent.file_stem)? + ".md");
        Ok(self.planned(Kind::Subagent, self.name, &path, vec![Write::Text(path.clone(), text)]))
    }

    pub(super) fn subagent_document(&mut self, subagent: &Subagent) -> Result<Document, Reason> {
        let mut document = subagent.document.clone();
        let description = document.text("description").or(document.first_line()).ok_or(Reason::Empty)?;
        document.set("name", self.name);
        // ZCode knows no escapes, and cuts a value at a ` #` that an inner quote leaves unquoted.
        let would_be_cut = description.contains(" #") && frontmatter::scalar(&description).is_none();
        document.set("description", &if would_be_cut { description.replace('"', "'") } else { description });
        let mut denied = subagent.denied_tools.clone();
        // ZCode strips the key from a project's file.
        let is_stripped = self.scope == Scope::Workspace;
        if is_stripped && document.text("permissionMode").as_deref() == Some("plan") {
            document.remove("permissionMode");
            denied.extend(["Write", "Edit", "Bash"].map(String::from));
            self.notes.push(Note::WhollyDenied("Bash".into()));
        }
        self.risks(gate::in_frontmatter(Kind::Subagent, self.scope, &document));
        self.risks(gate::in_tool_lists(self.target.host, subagent.tools.as_deref(), &denied));
        if is_stripped && let Some(mode) = document.remove("permissionMode").filter(|mode| mode != "default")
        {
            self.no_effect(vec![format!("permissionMode: {}", mode.as_str().unwrap_or_default())]);
        }
        let is_partial = |tool: &&String| {
            tool.split_once('(').is_some_and(|(whole, _)| !denied.iter().any(|it| it == whole))
        };
        self.notes.extend(denied.iter().filter(is_partial).cloned().map(Note::WhollyDenied));
        let mut denied = whole_tools(&denied);
        // ZCode's `js` runs code too.
        if subagent.tools.is_none() && denied.iter().any(|tool| tool == "Bash") {
            denied = whole_tools(&[denied, vec!["js".into()]].concat());
        }
        let mut allowed = subagent.tools.as_deref().map(whole_tools);
        allowed.iter_mut().for_each(|tools| tools.retain(|tool| !denied.contains(tool)));
        // In ZCode the key would hide every other skill, and with no `tools` every other tool.
        let skills = document.words("skills").unwrap_or_default();
        document.remove("skills");
        if !skills.is_empty() {
            document.prepend(&format!("Before you start, load these skills: {}.", skills.join(", ")));
            let needs_tool =
                |tools: &&mut Vec<String>| !tools.is_empty() && !tools.iter().any(|it| it == "Skill");
            allowed.as_mut().filter(needs_tool).into_iter().for_each(|tools| tools.push("Skill".into()));
            self.notes.push(Note::SkillsAsked);
        }
        self.drop_foreign_keys(&mut document);
        match allowed {
            Some(tools) if tools.is_empty() => return Err(Reason::NoToolsLeft),
            Some(tools) => document.set("tools", &tools.join(", ")),
            None => {}
        }
        if !denied.is_empty() {
            document.set("disallowedTools", &denied.join(", "));
        }
        Ok(document)
    }

    fn drop_foreign_keys(&mut self, document: &mut Document) {
        if document.text("model").as_deref() == Some("inherit") {
            document.remove("model");
        }
        let servers = document.words("mcpServers");
        let is_key = |key: &&str| key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
        let is_foreign = |key: &&str| !READ_KEYS.contains(key) || (*key == "mcpServers" && servers.is_none());
        let foreign: Vec<_> = document.keys().filter(is_key).filter(is_foreign).map(String::from).collect();
        foreign.iter().for_each(|key| _ = document.remove(key));
        self.no_effect(foreign);
        if let Some(names) = servers {
            document.set_value("mcpServers", names.into());
        }
    }
}

/// ZCode knows only whole tools, and reads `Bash(git:*)` as `Bash`.
fn whole_tools(written: &[String]) -> Vec<String> {
    let mut tools = Vec::new();
    for tool in written {
        let whole = tool.split('(').next().unwrap_or(tool);
        let whole = if whole == "MultiEdit" { "Edit" } else { whole }.to_owned();
        if !ABSENT_TOOLS.contains(&whole.as_str()) && !whole.is_empty() && !tools.contains(&whole) {
            tools.push(whole);
        }
    }
    tools
}
