//! The script, program or folder that a server is started from, and the packages that it imports.

use std::path::Path;

use super::{Holder, Setup, at, has_installer, text_of};
use crate::base::{Json, Machine, Node, Os, Patch, PathExt, json, lang, paths, shell, suggest};
use crate::checks::launchers;
use crate::checks::server::depends_on_machine;
use crate::model::variable::PLUGIN_ROOT;
use crate::model::{Entry, Found, Reference, Safety, Server, Stdio, Transport, Wants};
use crate::rules::{Draft, mcp, messages, plugins, plugins as rules};

/// A path among a server's values: as the file has it, and as the host passes it on.
struct ServerPath<'s> {
    key: &'static str,
    node: &'s Json,
    expanded: &'s str,
    /// The server cannot start without it. Otherwise it may be a package's name, or an output.
    is_required: bool,
}

fn is_relative(written: &str) -> bool {
    !paths::looks_absolute(written) && !written.starts_with(['~', '$', '%']) && !written.is_empty()
}

fn argument<'s>(node: &'s Json, stdio: &'s Stdio) -> Option<ServerPath<'s>> {
    let launchers::ScriptArgument { index, is_required } = launchers::find(&stdio.command, &stdio.args)?;
    let node = node.list("args").iter().filter(|item| item.str().is_some()).nth(index)?;
    Some(ServerPath { key: "args", node, expanded: stdio.args.get(index)?, is_required })
}

pub fn reference(setup: Setup, entry: &Entry, server: &Server) -> Option<Reference> {
    let Some(Transport::Stdio(stdio)) = &server.transport else { return None };
    let (machine, node) = (setup.machine, &server.declared.node);
    let reference = |named: &ServerPath| {
        let written = named.node.str().unwrap_or_default();
        Reference::new(Wants::Path, named.key, written, &server.declared.source, named.node.span)
    };
    let follows_session = !setup.host.starts_servers_in_plugin && node.text("cwd").is_none_or(is_relative);
    if let Some(plugin) = entry.origin.plugin.as_ref().filter(|_| follows_session) {
        let own = |key| node.get(key).map(|node| ServerPath { key, node, expanded: "", is_required: true });
        let folder = own("cwd").filter(|_| stdio.cwd != machine.cwd);
        let program = own("command").filter(|_| machine.names_a_path(&stdio.command));
        for named in [folder, program, argument(node, stdio)].iter().flatten() {
            let written = named.node.str().unwrap_or_default();
            let path = plugin.root.under(written);
            // A folder option's `.` may well mean the project, unless the plugin is itself a package.
            let is_package =
                || ["pyproject.toml", "package.json"].iter().any(|it| machine.is_file(&path.join(it)));
            let is_meant =
                machine.is_file(&path) || (named.key == "cwd" && machine.is_folder(&path)) || is_package();
            if is_relative(written) && path.starts_with(&plugin.root) && is_meant {
                let inside = format!("${{{PLUGIN_ROOT}}}/{}", path.relative_to(&plugin.root));
                let meant = Some(inside.trim_end_matches("/.").into());
                return Some(Reference { found: Found::File(path), meant, ..reference(named) });
            }
        }
    }
    let script = argument(node, stdio).filter(|script| !script.expanded.contains(['$', '%']))?;
    if script.expanded.starts_with("~/") {
        return script.is_required.then(|| reference(&script));
    }
    // A drive letter elsewhere has a finding of its own, and so has a Windows program.
    let is_for_windows = paths::has_drive(script.expanded) || shell::program_name(&stdio.command) == "cmd";
    if script.expanded.contains('~') || (is_for_windows && machine.os != Os::Windows && machine.is_a_target())
    {
        return None;
    }
    let path = machine.script_for(&stdio.command, &stdio.cwd, script.expanded);
    let is_made_later = entry.origin.plugin.as_ref().is_some_and(|plugin| path.starts_with(&plugin.data));
    let as_path =
        if paths::looks_absolute(script.expanded) { script.expanded.into() } else { path.to_string_lossy() };
    let found = match machine.node(&path) {
        _ if !script.is_required || is_made_later || !machine.is_folder(&stdio.cwd) => return None,
        _ if machine.is_for_target_only(script.expanded) => return None,
        Node::File { .. } | Node::Folder if !machine.git_ignores(&path) || machine.reads_user() => {
            Found::File(path)
        }
        _ if depends_on_machine(machine, &as_path, &stdio.cwd) => Found::Elsewhere,
        Node::Missing => Found::Nothing,
        _ => return None,
    };
    Some(Reference { found, ..reference(&script) })
}

pub fn check(holder: Holder<'_>) -> Option<Draft<'_>> {
    let reference = holder.unmet(Wants::Path).next()?;
    let (machine, Some(Transport::Stdio(stdio))) = (holder.setup.machine, &holder.entry.server()?.transport)
    else {
        return None;
    };
    match (&reference.found, &reference.meant) {
        // A program or folder that is not in this project either has a start-up finding already.
        (_, Some(_))
            if reference.key != "args"
                && holder.entry.should_check
                && !machine.is_taken(&machine.cwd.under(&reference.written)) =>
        {
            None
        }
        (_, Some(_)) => Some(anchored(at(&plugins::PLUGIN_PATH_RELATIVE, reference), reference)),
        (Found::Nothing, None) => {
            let written = &reference.written;
            let draft = at(&mcp::MCP_SCRIPT_MISSING, reference);
            if written.starts_with('~') {
                return Some(draft.note(messages::HOME_NOT_EXPANDED));
            }
            let near = near_miss(machine, &stdio.cwd, written);
            let draft = draft.hint(near.map(|near| suggest::offer(&reference.source.shown(&near))));
            let folder = machine.show_from_home(&stdio.cwd);
            let draft = match is_relative(written) {
                true => draft.note(messages::relative_path_starts_at(&folder)).with("folder", folder),
                false => draft,
            };
            Some(draft.info_if(has_installer(holder)))
        }
        _ => None,
    }
}

/// The same path with forward slashes, or with the name of a similar file in its folder.
fn near_miss(machine: &Machine, cwd: &Path, written: &str) -> Option<String> {
    let slashed = written.replace('\\', "/");
    let path = cwd.under(&slashed);
    if machine.is_file(&path) {
        return Some(slashed);
    }
    let (name, siblings) = (path.name(), machine.children(path.folder()));
    let meant = suggest::nearest(&name, siblings.iter().map(|sibling| sibling.name.as_str()));
    Some(format!("{}{}", slashed.strip_suffix(&*name)?, meant.first()?))
}

/// Offers to start the path at the plugin's root.
pub fn anchored<'s>(draft: Draft<'s>, reference: &Reference) -> Draft<'s> {
    let patch = reference.meant.as_ref().map(|meant| Patch::replace(reference.span, json::quoted(meant)));
    draft.patch(Safety::Unsafe, patch)
}

const PACKAGES_SHOWN: usize = 3;

pub fn check_packages(holder: Holder<'_>) -> Option<Draft<'_>> {
    let (machine, plugin) = (holder.setup.machine, holder.entry.origin.plugin.as_ref()?);
    let reference = holder.references(Wants::Path).next()?;
    let (Found::File(script), stdio) = (&reference.found, holder.entry.stdio()?) else { return None };
    // Bun and Deno fetch what is missing.
    if shell::program_name(&stdio.command) != "node" || stdio.env.iter().any(|(name, _)| name == "NODE_PATH")
    {
        return None;
    }
    let folders = script.ancestors().skip(1).take_while(|folder| folder.starts_with(&plugin.root));
    let manifest = folders.map(|folder| folder.join("package.json")).find(|path| machine.is_file(path))?;
    let (listing, code) = (text_of(machine, &manifest)?, text_of(machine, script)?);
    let root = json::parse(&listing).root?;
    let quotes = |before: &str, name: &str| {
        ["\"", "'"].iter().any(|quote| code.contains(&format!("{before}{quote}{name}")))
    };
    // A script in several files is no bundle, and any of them may import a package.
    let has_parts = ["from ", "import ", "require("].iter().any(|before| quotes(before, "."));
    let imports = |name: &str| has_parts || quotes("", name);
    // What git ignores is in this checkout, but in nobody's installed copy.
    let is_there = |name: &str| {
        let mut copies = script.ancestors().map(|folder| folder.join("node_modules").under(name));
        copies.any(|copy| machine.is_folder(&copy) && (machine.reads_user() || !machine.git_ignores(&copy)))
    };
    let listed = root.entries("dependencies").map(|member| member.key.as_str());
    let missing: Vec<_> = listed.filter(|name| imports(name) && !is_there(name)).collect();
    let installs_itself = code.contains("child_process") && code.contains("install");
    (!missing.is_empty() && !installs_itself && !has_installer(holder)).then(|| {
        let names = missing.iter().map(|name| format!("`{}`", crate::base::secrets::mask(name)));
        at(&rules::PLUGIN_SERVER_PACKAGES_MISSING, reference)
            .with("packages", lang::list(names, PACKAGES_SHOWN))
            .path("manifest", &manifest)
            .path("folder", manifest.folder())
    })
}
