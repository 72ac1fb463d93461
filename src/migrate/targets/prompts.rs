//! Skills and commands, for both hosts.

use std::path::Path;

use regex::{Captures, Regex};

use super::{Writer, file_name};
use crate::base::syntax::document::Document;
use crate::base::{PathExt, prompt};
use crate::fix::gate;
use crate::migrate::item::{Prompt, Skill};
use crate::migrate::planned_write::{PlannedWrite, Write};
use crate::migrate::{Note, Reason, links};
use crate::model::Kind;

/// Keys that do something at the source and nothing in either host.
const INERT_KEYS: [&str; 9] = [
    "allowed-tools",
    "model",
    "effort",
    "context",
    "agent",
    "subtask",
    "user-invocable",
    "arguments",
    "shell",
];
const SKILL_FOLDER_VARIABLES: [&str; 3] = ["CLAUDE_SKILL_DIR", "ZCODE_SKILL_DIR", "SKILL_DIR"];

impl Writer<'_> {
    pub(super) fn skill(&mut self, skill: &Skill) -> Result<PlannedWrite, Reason> {
        if self.becomes_command(skill) {
            return self.manual_skill(skill);
        }
        let mut document = self.skill_document(skill)?;
        let mut folder_name = file_name(&skill.folder_name)?;
        if self.format().skipped_folders.contains(&folder_name.as_str()) {
            folder_name += "-skill";
        }
        let folder = self.folder().join("skills").join(folder_name);
        let (path, own) = (folder.join("SKILL.md"), self.location.path.folder());
        // Its own files come along, and so do the skills beside it.
        let moves_too = |target: &Path| skill.folder.is_some() && target.starts_with(own.folder());
        document.body = links::rebased(&document.body, own, &self.location.base, |target| {
            let still_leads_there = skill.folder.is_some() && folder.under(target.relative_to(own)) == target;
            (!moves_too(&target) && !still_leads_there && self.target.machine.is_taken(&target))
                .then(|| target.relative_to(&folder))
        });
        let text = document.render();
        let files = skill.folder.iter().map(|from| Write::Folder { from: from.clone(), to: folder.clone() });
        let writes = std::iter::once(Write::Text(path.clone(), text)).chain(files).collect();
        Ok(self.planned(Kind::Skill, self.name, &path, writes))
    }

    /// Only the user can call a command, but it has no files.
    pub(super) fn becomes_command(&self, skill: &Skill) -> bool {
        skill.is_manual && !skill.has_files && !self.format().has_manual_skills
    }

    /// A skill that only the user may call, as the text of a command.
    pub(super) fn command_prompt(&mut self, skill: &Skill) -> Prompt {
        let mut prompt = skill.prompt.clone();
        prompt.document.remove("when_to_use");
        prompt.document.remove("disable-model-invocation");
        self.risks(gate::in_frontmatter(Kind::Skill, self.scope, &prompt.document));
        prompt
    }

    pub(super) fn skill_document(&mut self, skill: &Skill) -> Result<Document, Reason> {
        let mut document = skill.prompt.document.clone();
        if document.text("name").is_none() {
            document.set("name", self.name);
        }
        if document.text("description").is_none() {
            document.set("description", &document.first_line().ok_or(Reason::Empty)?);
        }
        ["name", "description", "when_to_use"].into_iter().for_each(|key| document.flatten(key));
        let format = self.format();
        let (own, also_read) = (format.skill_folder_variable, self.target.host.skill_folder_variable);
        for foreign in SKILL_FOLDER_VARIABLES.into_iter().filter(|name| ![own, also_read].contains(name)) {
            document.body = document.body.replace(&format!("${{{foreign}}}"), &format!("${{{own}}}"));
        }
        self.shorten_description(&mut document);
        let mut unenforced = document.clone();
        if skill.is_manual {
            document.set_value("disable-model-invocation", true.into());
            if format.has_manual_skills {
                unenforced.remove("disable-model-invocation");
            } else {
                unenforced = document.clone();
            }
        }
        self.risks(gate::in_frontmatter(Kind::Skill, self.scope, &unenforced));
        let takes_arguments = !format.skills_take_arguments && document.body.contains("$ARGUMENTS");
        let takes_positions = counts_from_zero(&skill.prompt);
        let runs_steps = !prompt::shell_steps(&document.body).is_empty();
        self.note_inert(
            &document,
            [(takes_arguments, "$ARGUMENTS"), (takes_positions, "$0"), (runs_steps, "!`…`")],
        );
        Ok(document)
    }

    fn manual_skill(&mut self, skill: &Skill) -> Result<PlannedWrite, Reason> {
        let prompt = self.command_prompt(skill);
        let planned = self.command(&[self.name.into()], &prompt)?;
        self.notes.retain(|note| !matches!(note, Note::Renamed(_)));
        self.notes.insert(0, Note::BecomesCommand(format!("/{}", planned.name)));
        Ok(planned)
    }

    fn shorten_description(&mut self, document: &mut Document) {
        let description = document.text("description").unwrap_or_default();
        let mut units = 0;
        let is_past = |c: char| {
            units += c.len_utf16();
            units > self.format().longest_description
        };
        if let Some(limit) = description.find(is_past) {
            let at_space = description[..limit].rfind(' ').filter(|at| *at > limit / 2);
            let (kept, rest) = description.split_at(at_space.unwrap_or(limit));
            document.set("description", kept.trim_end());
            document.prepend(&format!("…{}", rest.trim_start()));
            self.notes.push(Note::DescriptionCut);
        }
    }

    fn command_document(&mut self, prompt: &Prompt) -> Result<Document, Reason> {
        let mut prompt = prompt.clone();
        self.notes.extend(count_from_one(&mut prompt));
        let mut document = prompt.document;
        if document.body.trim().is_empty() {
            return Err(Reason::Empty);
        }
        // A host's command takes its name from its path, and only the user can call it.
        document.remove("name");
        document.remove("disable-model-invocation");
        if document.text("description").is_none() {
            document.remove("description");
        }
        document.flatten("description");
        self.risks(gate::in_frontmatter(Kind::Command, self.scope, &document));
        // A key that would keep a skill behind is worth a warning, although only the user starts a command.
        let unknown = gate::in_frontmatter(Kind::Skill, self.scope, &document).into_iter();
        self.notes
            .extend(unknown.filter(|risk| matches!(risk, gate::Risk::UnknownKey(_))).map(Note::Allowed));
        let runs_steps = !prompt::shell_steps(&document.body).is_empty();
        let passes_on_steps = self.format().passes_on_steps;
        self.notes.extend((runs_steps && passes_on_steps).then_some(Note::StepsToModel));
        let is_file = |path: &str| self.target.machine.is_file(&self.target.machine.cwd.under(path));
        let includes_file = document.body.lines().flat_map(prompt::mentions).any(|(_, path)| is_file(path));
        self.note_inert(&document, [(runs_steps && !passes_on_steps, "!`…`"), (includes_file, "@file")]);
        Ok(document)
    }

    pub(super) fn command(&mut self, parts: &[String], prompt: &Prompt) -> Result<PlannedWrite, Reason> {
        let (planned, text) = self.command_in(&self.folder(), parts, prompt)?;
        Ok(PlannedWrite { writes: vec![Write::Text(planned.path.clone(), text)], ..planned })
    }

    /// A command's entry among the `commands` of a folder, and its text.
    pub(super) fn command_in(
        &mut self,
        folder: &Path,
        parts: &[String],
        prompt: &Prompt,
    ) -> Result<(PlannedWrite, String), Reason> {
        let document = self.command_document(prompt)?;
        let parts = self.command_name(parts)?;
        let name = parts.join(":");
        self.notes.extend((name != self.name).then(|| Note::Renamed(format!("/{name}"))));
        let path = parts.iter().fold(folder.join("commands"), |path, part| path.join(part));
        let path = path.with_added_extension("md");
        Ok((self.planned(Kind::Command, &name, &path, Vec::new()), document.render()))
    }

    fn command_name(&self, parts: &[String]) -> Result<Vec<String>, Reason> {
        let is_ascii = self.format().has_ascii_names;
        let is_allowed =
            |c: char| matches!(c, '_' | '-') || (c.is_alphanumeric() && (c.is_ascii() || !is_ascii));
        let autofix = |part: &str| {
            let runs: Vec<_> = part.split(|c| !is_allowed(c)).filter(|run| !run.is_empty()).collect();
            let fixed = runs.join("-").trim_start_matches(['-', '_']).to_owned();
            Some(if is_ascii { fixed.to_lowercase() } else { fixed }).filter(|part| !part.is_empty())
        };
        let parts = parts.iter().flat_map(|part| part.split(':'));
        let mut parts: Vec<_> = parts.map(autofix).collect::<Option<_>>().ok_or(Reason::NoUsableName)?;
        let name = parts.join(":");
        if name.len() > self.format().longest_command_name {
            return Err(Reason::NoUsableName);
        }
        let mut built_in = self.target.host.built_in.iter();
        if built_in.any(|(kind, names)| *kind == Kind::Command && names.contains(&name.as_str())) {
            parts = vec![format!("{name}-{}", self.target.route.from.id())];
        }
        Ok(parts)
    }

    fn note_inert<const N: usize>(&mut self, document: &Document, in_body: [(bool, &str); N]) {
        let keys = document.keys().filter(|key| INERT_KEYS.contains(key));
        let in_body = in_body.into_iter().filter_map(|(is_used, word)| is_used.then_some(word));
        self.no_effect(keys.chain(in_body).map(String::from).collect());
    }
}

/// An escaped `$`, the `$0` of a script or an awk program, `$ARGUMENTS[N]`, an amount such as `$5.50`, or `$name`.
fn placeholder() -> &'static Regex {
    let others = r#"\\\$|\bawk\b[^'\n]*'[^']*'|\b(?:dir|base)name "?\$0"#;
    let ours = r"\$ARGUMENTS\[([0-9]{1,2})\]|\$([0-9]+(?:[.,][0-9]+)?)|\$([A-Za-z_][A-Za-z0-9_]*)";
    regex!(&format!("{others}|{ours}"))
}

fn digit(found: &Captures) -> Option<usize> {
    found.get(2).filter(|it| it.len() == 1)?.as_str().parse().ok()
}

/// The position that a placeholder stands for, from 0. `names` are those that the prompt declares.
fn index(found: &Captures, names: &[String]) -> Option<usize> {
    let named = || names.iter().position(|name| Some(name.as_str()) == found.get(3).map(|it| it.as_str()));
    found.get(1).and_then(|it| it.as_str().parse().ok()).or_else(|| digit(found)).or_else(named)
}

/// With only `$1`, `$2`… it was most likely written when Claude Code counted from 1.
fn counts_from_zero(prompt: &Prompt) -> bool {
    let names = prompt.document.words("arguments").unwrap_or_default();
    let shows_it =
        |found: Captures| index(&found, &names).is_some() && digit(&found).is_none_or(|it| it == 0);
    let body = &prompt.document.body;
    prompt.counts_from_zero && body.contains('$') && placeholder().captures_iter(body).any(shows_it)
}

/// Claude Code counts arguments from 0 and can name them; both hosts count from 1.
fn count_from_one(prompt: &mut Prompt) -> Option<Note> {
    let body = &prompt.document.body;
    if !counts_from_zero(prompt) {
        let has_positions = placeholder().captures_iter(body).any(|found| digit(&found).is_some());
        return (prompt.counts_from_zero && has_positions).then_some(Note::PositionsKept);
    }
    let names = prompt.document.words("arguments").unwrap_or_default();
    let shifted = |found: &Captures| {
        index(found, &names).map_or(found[0].to_owned(), |index| format!("${}", index + 1))
    };
    prompt.document.body = placeholder().replace_all(body, shifted).into();
    prompt.document.remove("arguments");
    Some(Note::PositionsShifted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::syntax::document::Document;

    fn converted(text: &str) -> String {
        let mut prompt = Prompt { document: Document::parse(text).unwrap(), counts_from_zero: true };
        count_from_one(&mut prompt);
        prompt.document.render()
    }

    #[test]
    fn positions_move_only_where_counting_from_zero_is_evident() {
        for (text, want) in [
            ("$0 to $1, for $100 or $1.50, \\$2", "$1 to $2, for $100 or $1.50, \\$2"),
            ("$ARGUMENTS[1] of $ARGUMENTS", "$2 of $ARGUMENTS"),
            ("---\narguments: [issue, branch]\n---\n$branch $issue $issues", "$2 $1 $issues"),
            ("awk '{print $0}' $1; dirname $0", "awk '{print $0}' $1; dirname $0"),
            ("$1 and $2 cost $0.50", "$1 and $2 cost $0.50"),
        ] {
            assert_eq!(converted(text), want);
        }
    }
}
