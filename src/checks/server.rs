//! Whether an MCP server that loads could start, as far as files can tell.

use std::path::Path;

use super::launchers::{self, SEPARATORS};
use super::script_text::Script;
use super::{ScriptFiles, portability, script_needs};
use crate::base::{Machine, Node, Os, Patch, PathExt, Program, json, paths, posix, shell};
use crate::model::{Declaration, Profile, Remote, Safety, Server, Severity, Stdio, Transport};
use crate::rules::{Draft, Rule, files, mcp as rules, messages, scripts};

pub fn check<'s>(
    host: &Profile,
    machine: &Machine,
    script_files: &ScriptFiles,
    server: &'s Server,
) -> Vec<Draft<'s>> {
    let Declaration { source, node, .. } = &server.declared;
    match &server.transport {
        Some(Transport::Stdio(stdio)) => {
            let foreign = portability::check_server(machine, server, stdio);
            if foreign.is_empty() { check_start(host, machine, script_files, server, stdio) } else { foreign }
        }
        Some(Transport::Http(remote) | Transport::Sse(remote)) => {
            let is_valid =
                url::Url::parse(&remote.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            let scheme = remote.url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
            let is_web = matches!(scheme.as_deref(), Some("http" | "https"));
            // A placeholder has its own finding.
            let invalid = (!is_valid && !remote.url.contains("${")).then(|| {
                let draft = rules::MCP_URL_INVALID.at(source, node.span_of("url"));
                draft.with("value", server.shown_target()).note_if(is_web, messages::URL_HOST_UNREADABLE)
            });
            invalid
                .into_iter()
                .chain(refusals(&server.declared, remote).filter(|_| host.vets_requests))
                .collect()
        }
        None => Vec::new(),
    }
}

fn refusals<'s>(declared: &'s Declaration, remote: &'s Remote) -> impl Iterator<Item = Draft<'s>> {
    let Declaration { source, node, .. } = declared;
    let at = |span| rules::MCP_REQUEST_REFUSED.at(source, span);
    let login = (remote.has_login() && !remote.url.contains("${")).then(|| at(node.span_of("url")));
    let header = move |name: &str| {
        let span = node.at(&["headers", name]).map_or(node.span, |value| value.span);
        at(span).problem(messages::header_beyond_latin_1(name)).with("header", name)
    };
    let login = login.map(|draft| draft.problem(messages::URL_HOLDS_LOGIN));
    login.into_iter().chain(remote.wide_headers().map(header))
}

fn check_start<'s>(
    host: &Profile,
    machine: &Machine,
    script_files: &ScriptFiles,
    server: &'s Server,
    stdio: &Stdio,
) -> Vec<Draft<'s>> {
    let declared = &server.declared;
    let Declaration { source, node, .. } = declared;
    let at =
        |rule: &'static Rule| rule.at(source, node.span_of("command")).with("program", server.shown_target());
    let unverified = |needed: &str| at(&files::MACHINE_DEPENDENT).quoting("needed", needed);
    if stdio.command.starts_with("http://") || stdio.command.starts_with("https://") {
        return vec![at(&rules::MCP_PROGRAM_MISSING).note(messages::COMMAND_IS_AN_ADDRESS)];
    }
    // A host may ignore `cwd`, or make the folder itself.
    if let Some(written) =
        node.text("cwd").filter(|cwd| stdio.cwd != machine.cwd && !cwd.contains("PLUGIN_DATA}"))
    {
        let as_path =
            if paths::looks_absolute(written) { written.into() } else { stdio.cwd.to_string_lossy() };
        if depends_on_machine(machine, &as_path, &machine.cwd) {
            return vec![unverified(written)];
        }
        if !machine.is_folder(&stdio.cwd) {
            let draft = rules::MCP_CWD_MISSING.at(source, node.span_of("cwd")).quoting("value", written);
            return vec![unexpanded(machine, declared, "cwd", draft)];
        }
    }
    let found = script_files.program(machine, &stdio.command, &stdio.cwd, stdio.search_path());
    if let Some(draft) = cut_path(machine, declared, stdio) {
        return vec![if found == Program::Missing { draft.severity(Severity::Error) } else { draft }];
    }
    if let Some(patch) = split_command(machine, declared, &stdio.command, &found) {
        return vec![at(&rules::MCP_COMMAND_UNSPLIT).patch(Safety::Safe, patch)];
    }
    if depends_on_machine(machine, &stdio.command, &stdio.cwd) && !stdio.command.starts_with(['~', '$']) {
        return vec![unverified(&server.shown_target())];
    }
    let script = |path| Script { machine, path, at: &at, shell: None };
    let fault = match &found {
        Program::Found(_) if shell::is_posix_shell(&stdio.command) => {
            let argument = stdio.args.iter().find(|word| !shell::is_plain_option(word));
            argument
                .map(|word| machine.reached(&stdio.cwd, word))
                .and_then(|path| Script { machine, path: &path, at: &at, shell: None }.run_by(&stdio.command))
        }
        Program::Found(path) if machine.names_a_path(&stdio.command) => {
            let misspelt = machine
                .other_spelling(path)
                .map(|spelt| files::NAME_CASE_DIFFERS.on(&spelt).path("wanted", path));
            misspelt.or_else(|| script(path).run_directly())
        }
        Program::NotExecutable(path) if machine.targets != [Os::Windows] => {
            return script(path).not_executable();
        }
        Program::Missing if let Some(since) = host.supplies_since(&stdio.command) => {
            let rule =
                if host.predates(since) { &rules::MCP_PROGRAM_MISSING } else { &rules::MCP_NODE_MISSING };
            let draft =
                at(rule).note_if(stdio.search_path().is_some(), messages::OWN_PATH_REPLACES_INHERITED);
            Some(draft.depending_on(since))
        }
        Program::Missing => {
            let draft = at(&rules::MCP_PROGRAM_MISSING)
                .note_if(stdio.search_path().is_some(), messages::OWN_PATH_REPLACES_INHERITED);
            let draft = script_needs::with_place_off_path(machine, draft, &stdio.command);
            let is_path = machine.names_a_path(&stdio.command);
            let draft =
                if is_path { draft.with("folder", machine.show_from_home(&stdio.cwd)) } else { draft };
            Some(unexpanded(machine, declared, "command", draft.severity(Severity::Error)))
        }
        _ => None,
    };
    let missing_need = || {
        let Program::Found(program) = &found else { return None };
        let argument = stdio.args.iter().find(|word| !shell::is_plain_option(word));
        let own = argument
            .filter(|_| shell::is_posix_shell(&stdio.command))
            .map(|word| machine.reached(&stdio.cwd, word));
        let own = own.or(machine.names_a_path(&stdio.command).then(|| program.clone()));
        let (at, search_path) = (&at, stdio.search_path());
        let of_program = Script { machine, path: program, at, shell: None }.missing_interpreter(search_path);
        of_program.or_else(|| {
            let script = script_files.at(machine, &own?)?;
            let problem = script_needs::missing_program(machine, &script, None, search_path)?;
            Some(at(&scripts::SCRIPT_PROGRAM_MISSING).problem(problem))
        })
    };
    Vec::from_iter(fault.or_else(missing_need))
}

fn cut_path<'s>(machine: &Machine, declared: &'s Declaration, stdio: &Stdio) -> Option<Draft<'s>> {
    let words: Vec<_> = std::iter::once(&stdio.command).chain(&stdio.args).map(String::as_str).collect();
    let range = launchers::cut_path(machine, &stdio.cwd, &words)?;
    let nodes: Vec<_> = declared.node.get("command").into_iter().chain(declared.node.list("args")).collect();
    let pieces = nodes.get(range)?;
    let written = pieces.iter().filter_map(|piece| piece.str()).collect::<Vec<_>>().join(" ");
    let draft = scripts::PATH_CUT_AT_SPACE.at(&declared.source, pieces[0].span);
    Some(draft.quoting("value", launchers::without_option(&written)))
}

/// Names `~` or a variable as the cause, and offers to spell out the home folder in the user's own files.
fn unexpanded<'s>(machine: &Machine, declared: &Declaration, key: &str, draft: Draft<'s>) -> Draft<'s> {
    let Some((node, written)) = declared.node.get(key).and_then(|node| Some((node, node.str()?))) else {
        return draft;
    };
    let target = machine.expand_home(&machine.cwd, written);
    let can_expand = written.starts_with("~/")
        && !machine.in_workspace(&declared.source.path)
        && machine.is_taken(&target);
    let patch = can_expand.then(|| Patch::replace(node.span, json::quoted(&target.to_string_lossy())));
    let note = messages::HOME_NOT_EXPANDED;
    draft
        .note_if(
            written.starts_with(['~', '$', '%'])
                && !["_ROOT}", "${user_config."].iter().any(|filled| written.contains(filled)),
            note,
        )
        .patch(Safety::Safe, patch)
}

/// Whether only the machine that runs `command` can say if it is there.
pub fn depends_on_machine(machine: &Machine, command: &str, cwd: &Path) -> bool {
    let path = cwd.under(command);
    let is_path = machine.names_a_path(command);
    if !machine.is_a_target() {
        return !is_path
            || !machine.in_workspace(&path)
            || paths::has_drive(command)
            || command.contains('\\');
    }
    // What git ignores is built or installed on each machine.
    !machine.reads_user()
        && (!is_path || machine.node(&path) == Node::OutOfReach || machine.git_ignores(&path))
}

/// `Some` if a program's name holds its arguments too; the patch then moves them into `args`,
/// unless a space or an apostrophe may belong to a path.
pub fn split_command(
    machine: &Machine,
    declared: &Declaration,
    command: &str,
    found: &Program,
) -> Option<Option<Patch>> {
    let (first, rest) = command.trim().split_once(' ')?;
    let first_exists =
        || !matches!(machine.program(first, &machine.cwd, None), Program::Missing | Program::Unknown);
    let has_arguments = match found {
        Program::Found(_) | Program::NotExecutable(_) => false,
        _ if first_exists() => true,
        _ if machine.names_a_path(command)
            && machine.is_folder(machine.cwd.under(command).folder())
            && rest.contains(SEPARATORS) =>
        {
            false
        }
        _ if !first.contains(SEPARATORS) => true,
        _ => {
            is_option(rest)
                && (has_ending(first) || rest.starts_with("--") || !rest.split(' ').any(continues_path))
        }
    };
    let patch = || {
        let Declaration { source, node, .. } = declared;
        let written = node.get("command")?;
        let is_plain = |text: &&str| !text.contains(['<', '>', '#', '=', '~', '*', '\\']);
        let keep_braces = |name: &str, _| {
            Some(format!("${{{name}}}")).filter(|whole| command.contains(whole) || name.contains("_"))
        };
        let list = posix::parse(written.str().filter(is_plain)?, &keep_braces);
        let words = list.plain_words()?;
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        // `My Tools/run` may be a path, unless its first word or its second is there.
        let may_be_path = |word: &&str| continues_path(word) && !machine.is_taken(&machine.cwd.under(word));
        let has_apostrophe = command.split(' ').any(|word| word.trim_matches('\'').contains('\''));
        if has_apostrophe
            || may_cut_path(machine, &texts[1.min(texts.len())..])
            || (!first_exists() && texts.get(1).is_some_and(may_be_path))
        {
            return None;
        }
        let quoted: Option<Vec<_>> =
            words.iter().map(|word| (!word.uncertain).then(|| json::quoted(&word.text))).collect();
        let quoted =
            quoted.filter(|_| written.str().is_some_and(|text| !text.replace("${", "").contains('$')))?;
        let (program, arguments) = quoted.split_first()?;
        json::edit::with_arguments(&source.text, node, written.span, program, &arguments.join(", "))
    };
    has_arguments.then(patch)
}

fn is_option(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphanumeric())
}

fn has_ending(path: &str) -> bool {
    Path::new(path).extension().is_some_and(|ending| ending.len() <= 4)
}

fn starts_path(word: &str) -> bool {
    word.starts_with(['/', '\\', '.', '$', '@']) || word.contains(':')
}

/// Whether a word could be what follows a space in a path, as `Tools/run` does.
fn continues_path(word: &str) -> bool {
    word.contains(SEPARATORS) && !starts_path(word) && !word.contains('=')
}

/// Whether two neighbours among `arguments` may be one path with a space in it.
fn may_cut_path(machine: &Machine, arguments: &[&str]) -> bool {
    arguments.iter().zip(arguments.iter().skip(1)).any(|(left, right)| {
        let is_open =
            left.contains(SEPARATORS) && !left.starts_with('@') && !left.contains("://") && !has_ending(left);
        let goes_on = continues_path(right) || !(is_option(right) || starts_path(right) || *right == "--");
        (is_open && goes_on)
            || *left == "-"
            || machine.is_taken(&machine.cwd.under(format!("{left} {right}")))
    })
}
