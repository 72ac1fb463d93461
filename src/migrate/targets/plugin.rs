//! A plugin, part by part. Each goes through the converter that the user's own files get, and to the place
//! where every host looks for it, so that the manifest need name next to nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{Writer, file_name};
use crate::base::PathExt;
use crate::fix::gate::{Gate, Risk};
use crate::migrate::item::{Content, Item, Plugin, Server};
use crate::migrate::planned_write::{PlannedWrite, Write};
use crate::migrate::{Note, Reason};
use crate::model::{Kind, Scope};

const HOOKS_FILE: &str = "hooks/hooks.json";
const SERVERS_FILE: &str = ".mcp.json";
/// Every host reads it.
const USUAL_MANIFEST: &str = ".claude-plugin/plugin.json";
const PART_KEYS: [&str; 5] = ["skills", "commands", "agents", "hooks", "mcpServers"];
/// The kinds of part that no host has: the manifest's key, and the usual file or folder.
const FOREIGN_PARTS: [(&str, &str); 8] = [
    ("lspServers", ".lsp.json"),
    ("outputStyles", "output-styles"),
    ("workflows", "workflows"),
    ("monitors", "monitors"),
    ("themes", "themes"),
    ("settings", "settings.json"),
    ("channels", ""),
    ("apps", ".app.json"),
];

pub(super) struct PluginFormat {
    /// The manifests that the host reads, in its order.
    pub manifests: [&'static str; 3],
    /// Files that it loads by itself, beside the usual ones.
    pub other_files: &'static [&'static str],
    /// The manifest's `skills` names the skills and replaces `skills/`, rather than adding their parents.
    pub lists_each_skill: bool,
    pub server: fn(&mut Writer, &Server) -> Result<Value, Reason>,
}

/// The files of the copy that are not plain copies.
#[derive(Default)]
struct Converted {
    texts: BTreeMap<PathBuf, String>,
    events: Map<String, Value>,
    servers: Map<String, Value>,
    parts: Vec<(usize, PlannedWrite)>,
}

impl Writer<'_> {
    /// `listing` makes the host load the copy in `folder`.
    pub(super) fn plugin_in(
        &mut self,
        plugin: &Plugin,
        name: &str,
        folder: &Path,
        listing: Write,
    ) -> Result<PlannedWrite, Reason> {
        let (machine, mut converted, mut left) = (self.target.machine, Converted::default(), Vec::new());
        for (index, part) in plugin.parts.iter().enumerate() {
            let known =
                self.choice.left.iter().find(|(other, _)| *other == index).map(|(_, reason)| reason.clone());
            match known.map_or_else(|| self.part(plugin, part, folder, &mut converted), Err) {
                Ok(entry) => converted.parts.push((index, PlannedWrite { scope: Scope::Plugin, ..entry })),
                Err(reason) => left.push((part, reason)),
            }
        }
        if converted.parts.is_empty() {
            let first =
                left.into_iter().next().map(|(part, reason)| Reason::InPart(label(part), reason.into()));
            return Err(first.unwrap_or(Reason::EmptyPlugin));
        }
        self.name_what_is_left(plugin, &left);
        let (manifest_path, manifest) = self.manifest(plugin, folder, &converted.parts);
        let Converted { mut texts, events, servers, parts } = converted;
        let configs = [
            (manifest_path, Some(manifest)),
            (HOOKS_FILE, (!events.is_empty()).then(|| json!({"hooks": events}))),
            (SERVERS_FILE, (!servers.is_empty()).then(|| json!({"mcpServers": servers}))),
        ];
        for (file, value) in configs.into_iter().filter_map(|(file, value)| Some((file, value?))) {
            let original =
                machine.read(&plugin.root.under(file)).ok().and_then(|it| String::from_utf8(it).ok());
            let unchanged =
                original.filter(|text| serde_json::from_str::<Value>(text).is_ok_and(|it| it == value));
            texts.insert(folder.under(file), unchanged.unwrap_or_else(|| format!("{value:#}\n")));
        }
        let mut omitted = self.loaded_by_itself(plugin, folder);
        omitted.retain(|path| !texts.contains_key(path));
        let writes = [Write::Folder { from: plugin.root.clone(), to: folder.into() }].into_iter();
        let writes = writes.chain(omitted.into_iter().map(Write::Omit));
        let writes =
            writes.chain(texts.into_iter().map(|(path, text)| Write::Text(path, text))).chain([listing]);
        Ok(PlannedWrite { parts, ..self.planned(Kind::Plugin, name, folder, writes.collect()) })
    }

    /// Converts one part, if the gate lets it pass, and returns the entry that it will be.
    fn part(
        &mut self,
        plugin: &Plugin,
        part: &Item,
        folder: &Path,
        into: &mut Converted,
    ) -> Result<PlannedWrite, Reason> {
        let mut notes = part.notes.clone();
        let mut writer = Writer { name: &part.name, location: &part.location, notes: &mut notes, ..*self };
        let (format, in_place) =
            (writer.format(), folder.under(part.location.path.relative_to(&plugin.root)));
        let file = |entry: PlannedWrite, text| (entry, Value::String(text));
        let (entry, value) = match part.content.as_ref().map_err(Reason::clone)? {
            Content::Skill(skill) if writer.becomes_command(skill) => {
                let prompt = writer.command_prompt(skill);
                let (entry, text) = writer.command_in(folder, std::slice::from_ref(&part.name), &prompt)?;
                file(entry, text)
            }
            Content::Skill(skill) => {
                let text = writer.skill_document(skill)?.render();
                file(writer.planned(Kind::Skill, &part.name, &in_place, Vec::new()), text)
            }
            Content::Command(command) => {
                let (entry, text) = writer.command_in(folder, &command.parts, &command.prompt)?;
                file(entry, text)
            }
            Content::Subagent(_) if !format.has_subagents => return Err(Reason::NoSubagents),
            Content::Subagent(subagent) => {
                let path = folder.join("agents").join(file_name(&subagent.file_stem)? + ".md");
                let text = writer.subagent_document(subagent)?.render();
                file(writer.planned(Kind::Subagent, &part.name, &path, Vec::new()), text)
            }
            Content::Hook(hook) => {
                let entry = writer.hook(hook)?;
                let group = entry.value().map(|(.., group)| group.clone()).unwrap_or_default();
                (PlannedWrite { path: folder.under(HOOKS_FILE), writes: Vec::new(), ..entry }, group)
            }
            Content::Server(server) if server.is_off => {
                let key = part.notes.iter().find_map(|note| match note {
                    Note::WasOff(key) | Note::OffForAll(key) => Some(&**key),
                    _ => None,
                });
                return Err(Reason::Off(key.unwrap_or("enabled").into()));
            }
            Content::Server(server) => {
                let value = (format.plugins.server)(&mut writer, server)?;
                (writer.planned(Kind::Mcp, &part.name, &folder.under(SERVERS_FILE), Vec::new()), value)
            }
            Content::Instructions(_) | Content::Plugin(_) => return Err(Reason::ForeignPlugin),
        };
        let risks: Vec<_> = notes.iter().filter_map(Note::risk).collect();
        let ask = |gate: &Gate, name: &str| gate.check(self.target.machine, self.target.host, name, &risks);
        ask(self.choice.gate, self.choice.gate_name)
            .or_else(|_| ask(self.choice.gate, &part.gate_name))
            .map_err(Reason::Refused)?;
        match (entry.kind, value) {
            (Kind::Hook, group) => {
                let groups = into.events.entry(&part.name).or_insert(json!([])).as_array_mut();
                groups
                    .filter(|groups| !groups.contains(&group))
                    .into_iter()
                    .for_each(|it| it.push(group.clone()));
            }
            (Kind::Mcp, server) => _ = into.servers.insert(part.name.clone(), server),
            (_, Value::String(text)) if !into.texts.contains_key(&entry.path) => {
                into.texts.insert(entry.path.clone(), text);
            }
            _ => return Err(Reason::NameTaken(entry.path)),
        }
        self.notes.extend(risks.into_iter().map(|risk| Note::Allowed(risk.in_part(&part.name))));
        self.notes.extend(notes.into_iter().filter(|it| {
            matches!(
                it,
                Note::BecomesCommand(_) | Note::Inherited(_) | Note::SignInAgain | Note::TrustUnknown
            )
        }));
        Ok(entry)
    }

    /// A guard that is left out is a risk to the rest, unless the host has no tool that it would fire on.
    fn name_what_is_left(&mut self, plugin: &Plugin, left: &[(&Item, Reason)]) {
        let hooks = self.target.host.hooks;
        let may_fire = |matcher: &&str| {
            matcher.split('|').any(|name| {
                name.is_empty()
                    || !name.chars().all(|c| c.is_ascii_alphabetic())
                    || hooks.tools.contains(&name)
                    || hooks.aliases.iter().any(|pair| pair.contains(&name))
            })
        };
        let mut by_reason = Vec::<(Vec<String>, &Reason)>::new();
        for (part, reason) in left {
            if reason.leaves_a_gap() && part.guards.as_deref().filter(may_fire).is_some() {
                self.risks([Risk::LostGuard(label(part))]);
            }
            let named = tr!("{} ({})", "{}（{}）", label(part), part.kind.noun());
            match by_reason.iter_mut().find(|(_, other)| *other == reason) {
                Some((labels, _)) => labels.push(named),
                None => by_reason.push((vec![named], reason)),
            }
        }
        self.notes
            .extend(by_reason.into_iter().map(|(labels, reason)| Note::PartsLeft(labels, reason.clone())));
        let has = |(key, file): &(&str, &str)| {
            plugin.manifest.get(key).is_some()
                || (!file.is_empty() && self.target.machine.is_taken(&plugin.root.join(file)))
        };
        let foreign = FOREIGN_PARTS.into_iter().filter(has).map(|(key, _)| key.into()).collect();
        self.no_effect(foreign);
    }

    /// Where the copy's manifest goes, and the original's without what the host would misread.
    fn manifest<'p>(
        &self,
        plugin: &'p Plugin,
        folder: &Path,
        parts: &[(usize, PlannedWrite)],
    ) -> (&'p str, Value) {
        let (format, usual) = (&self.format().plugins, folder.join("skills"));
        let mut manifest = plugin.manifest.as_object().cloned().unwrap_or_default();
        manifest
            .retain(|key, _| !PART_KEYS.contains(&&**key) && !FOREIGN_PARTS.iter().any(|(it, _)| it == key));
        manifest.entry("name").or_insert(self.name.into());
        let skills =
            parts.iter().filter(|(_, part)| part.kind == Kind::Skill).map(|(_, part)| part.path.folder());
        if skills.clone().any(|skill| skill.folder() != usual) {
            let listed = skills.map(|skill| if format.lists_each_skill { skill } else { skill.folder() });
            let listed =
                listed.filter(|path| path.starts_with(folder) && (format.lists_each_skill || *path != usual));
            let mut listed: Vec<_> = listed.map(|path| format!("./{}", path.relative_to(folder))).collect();
            listed.sort();
            listed.dedup();
            manifest.insert("skills".into(), listed.into());
        }
        let own = Some(&*plugin.manifest_path).filter(|own| format.manifests.contains(own));
        (own.unwrap_or(USUAL_MANIFEST), manifest.into())
    }

    /// The copies of the files that the host would load unconverted, whether or not the source does.
    fn loaded_by_itself(&self, plugin: &Plugin, folder: &Path) -> Vec<PathBuf> {
        let (machine, format, root) = (self.target.machine, &self.format().plugins, &plugin.root);
        let named = format.manifests.iter().chain(format.other_files).chain(&[HOOKS_FILE, SERVERS_FILE]);
        let below = |name: &str, depth| {
            machine.walk(&root.join(name), depth, |_| true).files.into_iter().map(|(child, _)| child.path)
        };
        let prompts = below("commands", 12)
            .chain(below("agents", 0))
            .filter(|path| path.extension().is_some_and(|it| it == "md"));
        let skills = below("skills", 1).filter(|path| path.ends_with("SKILL.md"));
        let is_in_own_place = |part: &&Item| match part.kind {
            Kind::Skill => true,
            Kind::Subagent => part.location.path.starts_with(root.join("agents")),
            _ => false,
        };
        let parts = plugin.parts.iter().filter(is_in_own_place).map(|part| part.location.path.clone());
        let all = named.map(|name| root.under(name)).chain(prompts).chain(skills).chain(parts);
        all.map(|path| folder.under(path.relative_to(root))).collect()
    }
}

fn label(part: &Item) -> String {
    match (part.kind, part.guards.as_deref()) {
        (Kind::Command, _) => format!("/{}", part.name),
        (_, Some(matcher)) if !matcher.is_empty() => format!("{} {matcher}", part.name),
        _ => part.name.clone(),
    }
}
