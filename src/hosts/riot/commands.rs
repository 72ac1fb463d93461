//! Riot's slash commands: built-in, then the project's, the global ones and plugins'.

use std::path::Path;

use super::plugins::RiotPlugin;
use super::{Folders, frontmatter, trust};
use crate::base::{Fences, PathExt, Source, Span, prompt};
use crate::hosts::common::scan::Scan;
use crate::hosts::common::{command_files, markdown, plugin_files, strays};
use crate::load::{EncodingFaults, Reader};
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Severity};
use crate::rules::differences::riot::FORK_COMMAND;
use crate::rules::{Draft, commands as rules, messages, skills};

pub const BUILT_IN: [&str; 2] = ["compact", "fork"];
const DEFAULT_DESCRIPTION_LENGTH: usize = 60;
const INERT_KEYS: [&str; 5] = ["name", "allowed-tools", "model", "context", "when_to_use"];

pub fn discover(reader: Reader, inventory: &mut Inventory, folders: &Folders, plugins: &[RiotPlugin]) {
    let mut scan = Scan::default();
    for origin in folders.each("commands") {
        scan_root(&mut scan, reader, inventory, &origin);
    }
    for plugin in plugins {
        let reader = reader.muted_if(plugin.origin.quiet);
        for path in plugin.paths(reader, "commands", &["commands"]) {
            if !reader.machine.is_file(&path) {
                scan_root(&mut scan, reader, inventory, &plugin.origin.in_folder(&path));
            } else if !scan.ids.iter().any(|id| inventory[*id].path.as_ref() == Some(&path)) {
                scan.ids.extend(load(reader, inventory, &path, &plugin.origin.in_folder(path.folder())));
            }
        }
    }
    let Scan { ids, strays } = scan;
    trust::hold_back(reader, inventory, &ids);
    let clashes = |id: &EntryId| is_reserved(reader, &inventory[*id].name, &inventory.path(*id));
    let reserved: Vec<_> = ids.iter().copied().filter(clashes).collect();
    command_files::yield_to_builtins(reader, inventory, &reserved, &BUILT_IN);
    super::resolve(reader, inventory, &ids, &rules::COMMAND_SHADOWED);
    strays::list(reader, inventory, Kind::Command, strays, &load);
}

/// Whether this release has a built-in command of the name that `file` wants.
pub fn is_reserved(reader: Reader, name: &str, file: &Path) -> bool {
    match name {
        "fork" => reader.is_since(&FORK_COMMAND, file),
        _ => BUILT_IN.contains(&name),
    }
}

fn scan_root(scan: &mut Scan, reader: Reader, inventory: &mut Inventory, origin: &Origin) {
    if !reader.look_in(Kind::Command, origin.scope, &origin.folder) {
        return;
    }
    let files = command_files::walk(reader, &origin.folder);
    scan.each(reader, inventory, origin, &files, |scan, reader, inventory, (file, _)| {
        if file.path.extension().is_some_and(|extension| extension == "md") {
            scan.ids.extend(load(reader, inventory, &file.path, origin));
        } else if !command_files::list_other_format(reader, inventory, &file.path, origin) {
            scan.strays.extend(command_files::misplaced(file.path.clone(), file.path.folder(), origin));
        }
    });
}

pub fn load(reader: Reader, inventory: &mut Inventory, path: &Path, origin: &Origin) -> Option<EntryId> {
    let prefix = origin.plugin.as_ref().map(|plugin| format!("{}:", plugin.name)).unwrap_or_default();
    let name = prefix + command_files::name(&origin.folder, path).trim_end_matches(".md");
    let source = match reader.read_entry(inventory, Kind::Command, &name, path, origin) {
        Ok(source) => std::sync::Arc::new(source),
        Err(listed) => return listed,
    };
    let fences = frontmatter::fences(&source);
    let (head, body) = (frontmatter::read(&source.text, fences), frontmatter::body(&source.text, fences));
    let first_line =
        || body.lines().next().unwrap_or_default().chars().take(DEFAULT_DESCRIPTION_LENGTH).collect();
    let (description, misread) = frontmatter::value_in_release(reader, &source, &head, "description");
    let description = markdown::description(&source, &description.unwrap_or_else(first_line));
    let id = reader.add(inventory, Kind::Command, &name, path, origin, Details::Described(description));
    let unclosed = |fence| {
        skills::FRONTMATTER_UNRECOGNISED
            .at(&source, fence)
            .problem(messages::FENCE_UNCLOSED)
            .severity(Severity::Error)
    };
    let fault = frontmatter::unreadable(&source).or(match fences {
        Fences::Unclosed(fence) => Some(unclosed(fence)),
        Fences::LoneCr if source.text.starts_with("---") => {
            markdown::unrecognised(&source, fences).map(|draft| draft.severity(Severity::Error))
        }
        _ => body.trim().is_empty().then(|| skills::BODY_EMPTY.on(path)),
    });
    if let Some(fault) = fault {
        reader.reject(inventory, fault.about(id));
        return Some(id);
    }
    let untypable = name.chars().find(|c| !c.is_alphanumeric() && !matches!(c, '_' | ':' | '-'));
    let remarks = [
        untypable.map(|character| {
            rules::COMMAND_NAME_UNTYPABLE.on(path).with("character", character).info_if(name.starts_with('.'))
        }),
        source
            .bom_fault()
            .map(|draft| draft.severity(Severity::Warning))
            .or_else(|| markdown::unrecognised(&source, fences)),
        misread,
        frontmatter::garbled(&source),
        frontmatter::wrapped_description(&source, &head),
        frontmatter::cut(&source, body.chars().count()),
    ];
    let keys = markdown::misspelt_keys(&source, &head, &["description", "argument-hint"], &[])
        .into_iter()
        .chain(markdown::inert_keys(&source, &head, &INERT_KEYS));
    reader.report_all(id, remarks.into_iter().flatten().chain(keys).chain(check_body(&source, body)));
    plugin_files::declare(reader.machine, inventory, id, (&source, body), |used| {
        super::plugins::fills(&used)
    });
    Some(id)
}

fn check_body<'s>(source: &'s Source, body: &str) -> impl Iterator<Item = Draft<'s>> {
    let start = Span::locate(&source.text, body).start;
    let problem = messages::INLINE_SHELL_IS_TEXT;
    let not_run = |step: &prompt::ShellStep| {
        rules::COMMAND_SHELL_STEP_NOT_RUN.at(source, step.span.shifted(start)).problem(problem)
    };
    let mistyped = || prompt::mistyped_steps(body).next().map(|step| not_run(&step).info_if(true));
    let step = prompt::shell_steps(body).first().map(not_run).or_else(mistyped);
    command_files::unknown_placeholders(source, start).into_iter().chain(step)
}
