//! The command line: from arguments to an exit status.

mod agent_hook;
mod areas;
mod args;
mod diff;
mod doctor;
mod fix;
mod help;
mod live;
mod manual;
mod migrate;
mod options;
mod session;
mod suggest;
mod usage;
mod watch;
mod why;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use owo_colors::Style;

use crate::base::{Machine, Text, printable};
use crate::engine::{Anonymizer, View};
use crate::lsp::{self, Given};
use crate::model::Area;
use crate::output::digest;
use crate::output::text::{Page, Theme};
use args::{Cli, Command};
use options::{Format, Options};
use session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Clean,
    /// A finding reaches the threshold, or a name matches nothing.
    Findings,
}

/// zdiag was misused, or could not do its job.
#[derive(Debug)]
struct CliError(String);

impl From<String> for CliError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    usage::language(&arguments).select();
    match usage::parse(arguments).and_then(run) {
        Ok(Exit::Clean) => ExitCode::SUCCESS,
        Ok(Exit::Findings) => ExitCode::from(1),
        Err(CliError(message)) => {
            complain(&format!("{}{message}", Text("error: ", "错误：")));
            ExitCode::from(2)
        }
    }
}

/// Writes one line to stderr, wrapped if that is a terminal. If it is closed too, there is nobody left to tell.
fn complain(message: &str) {
    let mut out = std::io::stderr();
    _ = match terminal_size::terminal_size_of(&out) {
        Some((width, _)) => {
            let mut page =
                Page::new(Theme { width: width.0.into(), color: false, verbose: false, all: false });
            page.item("zdiag: ", Style::new(), message, Style::new());
            write!(out, "{}", page.finish())
        }
        None => writeln!(out, "zdiag: {}", printable(message)),
    };
}

fn run(Cli { command, mut options }: Cli) -> Result<Exit, CliError> {
    let command = match command.unwrap_or(Command::Doctor { path: None }) {
        Command::Doctor { path: Some(path) } => doctor::for_path(&path, &mut options)?,
        command => command,
    };
    if options.prune_baseline && !matches!(command, Command::Doctor { .. }) {
        return Err(
            tr!("--prune-baseline works only with `doctor`", "--prune-baseline 只能用于 `doctor`").into()
        );
    }
    suggest::carry_options(&command, &options);
    if options.watch {
        return watch::run(&command, &options);
    }
    execute(&command, &options, &|| Session::open(&options))
}

fn execute(
    command: &Command,
    options: &Options,
    open: &dyn Fn() -> Result<Session, CliError>,
) -> Result<Exit, CliError> {
    match command {
        Command::Doctor { .. } => doctor::run(&open()?, options.prune_baseline),
        Command::Why { target: Some(target) } => why::run(&open()?, target),
        Command::Why { target: None } => why::recent(&open()?),
        Command::Skills { only, listing: true } => areas::listing(&open()?, &only.selection()),
        Command::Skills { only, .. } => areas::list(&open()?, Area::Skills, &only.selection()),
        Command::Commands { only, args: Some(typed) } => areas::prompt(&open()?, &only.selection(), typed),
        Command::Commands { only, .. } => areas::list(&open()?, Area::Commands, &only.selection()),
        Command::Mcp { only, live } => live::mcp(&open()?, &only.selection(), live),
        Command::Hooks { only, live } => live::hooks(&open()?, &only.selection(), live),
        Command::Plugins { only } => areas::list(&open()?, Area::Plugins, &only.selection()),
        Command::Agents { only, print: true } => areas::instructions(&open()?, &only.selection()),
        Command::Agents { only, .. } => areas::list(&open()?, Area::Agents, &only.selection()),
        Command::Context(arguments) => live::context(&open()?, arguments),
        Command::Report => report(open()?),
        Command::Fix(arguments) if arguments.undo => fix::undo(&Session::bare(options)?),
        Command::Fix(arguments) => fix::run(&open()?, arguments),
        Command::Migrate(arguments) => migrate::run(open()?, arguments),
        Command::Diff(arguments) => diff::run(open()?, arguments),
        Command::Guide { area } => manual::guide(&Session::bare(options)?, *area),
        Command::Explain { rule } => manual::explain(&Session::bare(options)?, rule.as_deref()),
        Command::Schema { file } => manual::schema(options, file),
        Command::Lsp { .. } => serve_lsp(options),
        Command::AgentHook => Ok(agent_hook::run(options)),
        Command::Completions { shell } => manual::completions(*shell),
    }
}

fn serve_lsp(options: &Options) -> Result<Exit, CliError> {
    let given = Given {
        folder: Session::bare(options)?.machine.cwd,
        keeps_folder: options.directory.is_some(),
        keeps_language: options.lang.is_some(),
    };
    let setup = |folder: &Path, prepare: &mut dyn FnMut(&mut Machine)| {
        if !folder.is_dir() {
            return Err(tr!("{}: no such folder", "{}：目录不存在", folder.display()));
        }
        let options = Options { directory: Some(folder.into()), ..options.clone() };
        let mut session = Session::bare(&options).map_err(|CliError(why)| why)?;
        prepare(&mut session.machine);
        let complaint = session.configure(&options).err().map(|CliError(why)| why);
        Ok((session.machine, session.request, complaint))
    };
    // The protocol asks for status 1 if the editor leaves without `shutdown`.
    Ok(if lsp::serve(&setup, &given) { Exit::Clean } else { Exit::Findings })
}

/// `zdiag report` describes a set-up and passes no judgement, so findings do not fail it.
fn report(mut session: Session) -> Result<Exit, CliError> {
    if !matches!(session.format, Format::Text | Format::Markdown) {
        return Err(tr!("`report` prints Markdown only", "`report` 只输出 Markdown").into());
    }
    // The first diagnosis learns which names are private, and the second is worded without them.
    let anonymizer = Anonymizer::new(&session.machine, &session.diagnose(&session.machine));
    session.request.anonymizer = Some(anonymizer.clone());
    session.format = Format::Text;
    let report = session.report();
    let document = digest::document(&View::whole(&session.machine, &report), &anonymizer);
    session::print(|out| out.write_all(document.as_bytes()))?;
    Ok(Exit::Clean)
}
