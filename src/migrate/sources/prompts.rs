//! Skills, commands and subagents: Markdown files, laid out alike by every source.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Layer, SourceItems, files};
use crate::base::syntax::document::Document;
use crate::base::{Child, Machine, PathExt};
use crate::migrate::item::{Command, Content, Item, ItemLocation, Prompt, Skill, Subagent};
use crate::migrate::{Note, Reason};
use crate::model::Kind;

const SKILL_FILE: &str = "SKILL.md";
/// Beside a skill's text, these do not make it a skill with files.
const INCIDENTAL: [&str; 6] =
    [SKILL_FILE, "LICENSE", "LICENSE.txt", "README.md", ".DS_Store", "agents/openai.yaml"];

/// Turns a file's frontmatter into a subagent's limits, in one source's dialect.
pub type PromptLimits = fn(&mut Subagent, &mut Vec<Note>) -> Result<(), Reason>;

/// The folders below `root`, then the stem.
fn parts(root: &Path, path: &Path) -> Vec<String> {
    path.with_extension("").relative_to(root).split('/').map(String::from).collect()
}

/// A file that was meant as a skill: one loose among the folders, or a `skill.md` in the wrong case.
fn near_miss(machine: &Machine, child: &Child, depth: usize) -> Option<PathBuf> {
    let is_loose = depth == 0 && child.name.ends_with(".md") && !child.name.eq_ignore_ascii_case("README.md");
    let miscased =
        || machine.children(&child.path).into_iter().find(|it| it.name.eq_ignore_ascii_case(SKILL_FILE));
    if child.is_plain_folder { miscased().map(|it| it.path) } else { is_loose.then(|| child.path.clone()) }
}

impl SourceItems<'_> {
    /// Every skill below a folder, however they are grouped.
    pub(super) fn skills(&mut self, folder: &ItemLocation, counts_from_zero: bool) {
        self.skills_below(folder, counts_from_zero, false);
    }

    /// As [`Self::skills`], for a source that also looks inside a skill's folder.
    pub(super) fn nested_skills(&mut self, folder: &ItemLocation, counts_from_zero: bool) {
        self.skills_below(folder, counts_from_zero, self.glance.is_none());
    }

    fn skills_below(&mut self, folder: &ItemLocation, counts_from_zero: bool, looks_inside: bool) {
        const DEEPEST: usize = 5;
        let machine = self.machine;
        let mut pending = vec![(folder.path.clone(), 0)];
        while let Some((parent, depth)) = pending.pop() {
            let children = machine.list(&parent).map_err(|error| files::unreadable(&parent, None, error));
            let children = self.or_listed(ItemLocation { path: parent, ..folder.clone() }, children);
            for child in children.into_iter().flatten().filter(|child| !child.name.starts_with('.')) {
                let path = child.path.join(SKILL_FILE);
                if machine.is_taken(&path) || (child.is_link && !machine.is_folder(&child.path)) {
                    let location = folder.with_path(&path);
                    if self.opens(Kind::Skill, &child.name, &location) {
                        self.skill(location, counts_from_zero);
                    }
                    let enters =
                        |it: &Child| it.name != "node_modules" && !it.name.starts_with('.') && !it.is_link;
                    let inside =
                        looks_inside.then(|| machine.walk(&child.path, DEEPEST - depth, enters).files);
                    for (file, _) in
                        inside.into_iter().flatten().filter(|(it, level)| *level > 0 && it.name == SKILL_FILE)
                    {
                        self.skill(ItemLocation { path: file.path, ..folder.clone() }, counts_from_zero);
                    }
                } else if let Some(path) = near_miss(machine, &child, depth) {
                    let location = folder.with_path(&path);
                    self.add(Kind::Skill, &child.path.stem(), location, Err(Reason::UnreadAtSource));
                } else if child.is_plain_folder && depth < DEEPEST {
                    pending.push((child.path, depth + 1));
                }
            }
        }
    }

    /// Those in the folder that several agents read.
    pub(super) fn shared_skills(&mut self, layer: &Layer) {
        if self.glance.is_none() {
            self.nested_skills(&layer.at(&layer.base.under(".agents/skills")), false);
        }
    }

    pub(super) fn skill(&mut self, location: ItemLocation, counts_from_zero: bool) -> &mut Item {
        let (machine, folder) = (self.machine, location.path.folder());
        let document = files::document(machine, &location.path);
        let name = document.as_ref().ok().and_then(|document| document.text("name"));
        let name = name.unwrap_or(folder.name().into());
        let is_incidental = |child: &Child| {
            let is_listed =
                |path: &Path| INCIDENTAL.iter().any(|it| it.eq_ignore_ascii_case(&path.relative_to(folder)));
            is_listed(&child.path)
                || (child.name == "agents"
                    && machine.children(&child.path).iter().all(|it| is_listed(&it.path)))
        };
        let skill = document.map(|document| Skill {
            is_manual: document.is_on("disable-model-invocation"),
            prompt: Prompt { document, counts_from_zero },
            folder_name: folder.name().into(),
            has_files: !machine.children(folder).iter().all(is_incidental),
            folder: Some(folder.into()),
        });
        self.add(Kind::Skill, &name, location, skill.map(Content::Skill))
    }

    pub(super) fn commands(&mut self, folder: &ItemLocation, counts_from_zero: bool) {
        for path in self.files(folder, &["md"]) {
            let (parts, location) = (parts(&folder.path, &path), folder.with_path(&path));
            if self.opens(Kind::Command, &parts.join(":"), &location) {
                self.command_file(parts, location, counts_from_zero);
            }
        }
    }

    pub(super) fn command_file(&mut self, parts: Vec<String>, file: ItemLocation, counts_from_zero: bool) {
        let document = files::document(self.machine, &file.path);
        self.command(parts, file, document.map(|document| Prompt { document, counts_from_zero }));
    }

    pub(super) fn command(&mut self, parts: Vec<String>, at: ItemLocation, prompt: Result<Prompt, Reason>) {
        let name = parts.join(":");
        let content = prompt.map(|prompt| Content::Command(Command { prompt, parts }));
        self.add(Kind::Command, &name, at, content);
    }

    /// In Claude Code a skill takes its name from a command.
    pub(super) fn hide_commands_behind_skills(&mut self) {
        let skills = self.items.iter().filter(|item| item.kind == Kind::Skill && item.content.is_ok());
        let names = |item: &Item| [item.name.clone(), item.location.path.folder().name().into()];
        let skills: HashMap<_, _> =
            skills.flat_map(|item| names(item).map(|name| (name, item.location.path.clone()))).collect();
        for item in self.items.iter_mut().filter(|item| item.kind == Kind::Command) {
            if let Some(path) = skills.get(&item.name) {
                item.content = Err(Reason::BehindSkill(path.clone()));
            }
        }
    }

    pub(super) fn subagents(&mut self, folder: &ItemLocation, limits: PromptLimits) {
        for path in self.files(folder, &["md"]) {
            if !self.opens(Kind::Subagent, &path.stem(), &folder.with_path(&path)) {
                continue;
            }
            let document = files::document(self.machine, &path);
            let is_readme = path.stem().eq_ignore_ascii_case("readme");
            if is_readme && document.as_ref().is_ok_and(|document| document.keys().next().is_none()) {
                continue;
            }
            // Subfolders are flattened, where only a subagent's name is sure to be its own.
            let name = document.as_ref().ok().and_then(|document| document.text("name"));
            let stem = name.filter(|_| path.folder() != folder.path).unwrap_or(path.stem().into());
            self.subagent(stem, folder.with_path(&path), document, limits);
        }
    }

    pub(super) fn subagent_file(&mut self, location: ItemLocation) {
        let document = files::document(self.machine, &location.path);
        self.subagent(location.path.stem().into(), location, document, listed_tools);
    }

    pub(super) fn subagent(
        &mut self,
        stem: String,
        location: ItemLocation,
        text: Result<Document, Reason>,
        limits: PromptLimits,
    ) {
        let name = text.as_ref().ok().and_then(|document| document.text("name")).unwrap_or(stem.clone());
        let mut notes = Vec::new();
        let content = text.and_then(|document| {
            let mut subagent = Subagent { document, file_stem: stem, tools: None, denied_tools: Vec::new() };
            limits(&mut subagent, &mut notes).map(|()| Content::Subagent(subagent))
        });
        self.add(Kind::Subagent, &name, location, content).notes = notes;
    }
}

/// `tools` and `disallowedTools`, as Claude Code and ZCode write them.
pub fn listed_tools(subagent: &mut Subagent, _: &mut Vec<Note>) -> Result<(), Reason> {
    let document = &mut subagent.document;
    let mut take = |key: &'static str| {
        let words = document.words(key);
        match document.remove(key) {
            Some(value) if !value.is_null() => words.map(Some).ok_or(Reason::Incomplete(key)),
            _ => Ok(None),
        }
    };
    subagent.tools = take("tools")?.filter(|tools| !tools.iter().any(|tool| tool == "*"));
    subagent.denied_tools = take("disallowedTools")?.unwrap_or_default();
    Ok(())
}
