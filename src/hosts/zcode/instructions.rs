//! The AGENTS.md chain: the user's file, then the nearest one in the workspace.

use std::path::Path;

use crate::base::{Machine, Node, PathExt, Source, Span, js, prompt};
use crate::hosts::common::strays::{self, Stray, Why};
use crate::hosts::common::{self, instruction_files, markdown};
use crate::load::{EncodingFaults, Reader, Unread};
use crate::model::{Details, EntryId, Inventory, Kind, Origin, Policy, Scope, Severity, precedence};
use crate::rules::{Draft, MAX_FINDINGS_PER_RULE_AND_FILE, instructions as rules, messages};
pub use instruction_files::FILE;
pub const LONGEST_BYTES: usize = 102_400;

pub fn discover(reader: Reader, inventory: &mut Inventory) {
    let machine = reader.machine;
    let user_file = machine.home.under(".zcode").join(FILE);
    let mut injected = 0;
    if machine.reads_user() {
        reader.look_in(Kind::Instructions, Scope::User, &user_file);
        load(reader, inventory, &user_file, Scope::User, &mut injected);
    }
    // Outside a repository the search has no stop.
    let search_path = if machine.in_repository || !machine.reads_user() || !machine.reads_workspace() {
        machine.levels()
    } else {
        machine.cwd.ancestors().collect()
    };
    let mut chain = Vec::new();
    for path in search_path.iter().map(|folder| folder.join(FILE)) {
        if path == user_file && machine.reads_user() && machine.is_file(&path) {
            chain.extend(inventory.of_kind(Kind::Instructions).first());
        } else if chain.is_empty() {
            reader.look_in(Kind::Instructions, Scope::Workspace, &path);
            chain.extend(load(reader, inventory, &path, Scope::Workspace, &mut injected));
        } else {
            let origin = Origin::new(Scope::Workspace, path.folder());
            chain.extend(instruction_files::list(reader, inventory, &path, &origin));
        }
    }
    for shadowing in precedence::contest(chain.iter().map(|id| (*id, FILE)), Policy::FirstWins) {
        let (loser, winner) = (inventory.path(shadowing.loser), inventory.path(shadowing.winner));
        let import = loser.relative_to(winner.folder());
        let is_covered = machine.same_bytes(&loser, &winner)
            || reader.peek(&winner).is_some_and(|winner| points_to(&winner.text, &import));
        if loser != user_file {
            let draft = rules::INSTRUCTIONS_SHADOWED
                .about(inventory, shadowing.loser)
                .with("import", import)
                .info_if(is_covered || !machine.in_repository || !machine.reads_user());
            reader.shadow(inventory, shadowing, draft);
        }
    }
    let found = unread(machine, &search_path, &user_file, !chain.is_empty());
    strays::list(reader, inventory, Kind::Instructions, found, &instruction_files::list);
}

/// Whether `text` names this very path in words. After an `@` it is meant as an import, which does nothing.
fn points_to(text: &str, path: &str) -> bool {
    text.match_indices(path).any(|(at, _)| !text[..at].ends_with(['@', '/']))
}

/// Lists the file at `path`. Any file there ends the search, even one that injects nothing.
fn load(
    reader: Reader,
    inventory: &mut Inventory,
    path: &Path,
    scope: Scope,
    injected: &mut usize,
) -> Option<EntryId> {
    common::check_link(reader, Kind::Instructions, path);
    if !matches!(reader.machine.node(path), Node::File { .. }) {
        return None;
    }
    let origin = Origin::new(scope, path.folder());
    let source = match reader.read(Kind::Instructions, path) {
        Ok(source) => source,
        Err(Unread::Failed(draft)) => {
            let id = instruction_files::list(reader, inventory, path, &origin)?;
            reader.reject(inventory, draft.about(id).severity(Severity::Warning));
            return Some(id);
        }
        Err(_) => return None,
    };
    let is_blank = js::trim(&source.text).is_empty();
    let order = (!is_blank).then(|| std::mem::replace(injected, *injected + 1));
    let details = Details::Instructions { order, imports: Vec::new() };
    let id = reader.add(inventory, Kind::Instructions, FILE, path, &origin, details);
    let remarks = [
        is_blank.then(|| rules::INSTRUCTIONS_BLANK.on(path)),
        source.encoding_fault().map(|draft| draft.severity(Severity::Warning)),
        markdown::cut_at_bytes(&source, LONGEST_BYTES),
    ];
    reader.report_all(id, remarks.into_iter().flatten().chain(imports(reader.machine, &source)));
    Some(id)
}

fn imports<'s>(machine: &Machine, source: &'s Source) -> Vec<Draft<'s>> {
    let lines = prompt::lines_outside_fences(&source.text, &["```", "~~~"]).map(js::trim);
    let named = lines
        .filter_map(|line| Some((line, line.strip_prefix('@').filter(|path| !path.contains(js::is_space))?)));
    let existing = named
        .take(MAX_FINDINGS_PER_RULE_AND_FILE)
        .filter(|(_, path)| machine.is_file(&machine.expand_home(source.path.folder(), path)));
    existing
        .map(|(line, path)| {
            rules::IMPORT_UNSUPPORTED.at(source, Span::locate(&source.text, line)).quoting("import", path)
        })
        .collect()
}

fn unread(
    machine: &Machine,
    search_path: &[&Path],
    user_file: &Path,
    has_workspace_file: bool,
) -> Vec<Stray> {
    let mut found = Vec::new();
    if machine.reads_user() {
        let paths = instruction_files::misnamed(machine, user_file.folder()).into_iter();
        let paths = paths.chain([machine.home.under(".zcode/cli").join(FILE)]);
        found.extend(instruction_files::movable(Scope::User, paths, user_file));
        for name in [".agents/AGENTS.md", ".claude/CLAUDE.md"] {
            found.push(Stray::new(Scope::User, &machine.home.under(name), Why::OtherAgent(user_file.into())));
        }
    }
    for folder in search_path {
        let (target, inside) = (folder.join(FILE), folder.join(".zcode").join(FILE));
        let in_dot_folder = Some(inside).filter(|path| path != user_file || !machine.reads_user());
        let paths = instruction_files::misnamed(machine, folder).into_iter().chain(in_dot_folder);
        found.extend(instruction_files::movable(Scope::Workspace, paths, &target));
        if !has_workspace_file {
            // Another agent still needs this file, so it is never moved.
            let path = folder.join("CLAUDE.md");
            let has_imports =
                machine.source(&path).is_some_and(|source| !imports(machine, &source).is_empty());
            let draft =
                instruction_files::misplaced(&path, &target).note_if(has_imports, messages::HAS_IMPORTS);
            let why = Why::Custom(draft.into());
            found.push(Stray::new(Scope::Workspace, &path, why));
        }
    }
    found.retain(|stray| machine.is_file(&stray.path));
    found
}
