//! `--watch`: running a command again whenever what it looked at changes.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use super::args::Command;
use super::options::{Format, Options};
use super::{CliError, Exit, Session};
use crate::base::machine::AccessLog;
use crate::base::machine::access_log::Access;
use crate::base::watch::{Notice, Watch};
use crate::base::{PathExt, Text};
use crate::output::concise;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// What one run printed, and why it stopped if it did.
#[derive(PartialEq)]
struct RunOutput {
    output: Vec<u8>,
    failure: Option<String>,
}

pub fn run(command: &Command, options: &Options) -> Result<Exit, CliError> {
    if !only_reads(command) {
        return Err(tr!(
            "--watch works only with doctor, why, context and listing commands such as skills, and not with --probe, --run or --input",
            "--watch 只能用于 doctor、why、context 以及 skills、mcp 等分类命令，且不能与 --probe、--run 或 --input 同时使用"
        )
        .into());
    }
    let (machine, access_log) = (Session::bare(options)?.machine, AccessLog::recording());
    let (sender, notices) = mpsc::channel();
    let mut watch = Watch::new(move |notice| _ = sender.send(notice))?;
    let (mut shown, mut count) = (None, 0);
    loop {
        let frame = run_once(command, options, &access_log);
        // A run that stopped for want of one of these has looked at nothing.
        for folder in [&machine.cwd, &machine.home].into_iter().chain(&machine.plugin_folders) {
            access_log.note(folder, Access::At);
        }
        if watch.follow(&[&machine.home, &machine.cwd], access_log.take())? {
            continue;
        }
        if shown.as_ref() != Some(&frame) {
            count += 1;
            // Nobody reads the output any more.
            if draw(&frame, count, options).is_err() {
                return Ok(Exit::Clean);
            }
            shown = Some(frame);
        }
        wait(&mut watch, &notices);
    }
}

/// An edit must never be what starts a program.
fn only_reads(command: &Command) -> bool {
    match command {
        Command::Mcp { live, .. } | Command::Context(live) => !live.probe,
        Command::Hooks { live, .. } => !live.run && live.input.is_none(),
        Command::Doctor { .. }
        | Command::Why { .. }
        | Command::Skills { .. }
        | Command::Commands { .. }
        | Command::Plugins { .. }
        | Command::Agents { .. } => true,
        _ => false,
    }
}

/// A half-written `zdiag.toml` or a missing baseline is shown like any other result.
fn run_once(command: &Command, options: &Options, access_log: &AccessLog) -> RunOutput {
    let held = Rc::new(RefCell::new(Vec::new()));
    let open = || {
        let mut session = Session::bare(options)?;
        let baseline = options.baseline.iter().map(|file| session.started_in.under(file));
        baseline
            .chain([session.machine.root.join(".git")])
            .for_each(|path| access_log.note(&path, Access::At));
        (session.machine.access_log, session.held) = (access_log.clone(), Some(held.clone()));
        let configured = session.configure(options);
        if configured.is_err() && session.format == Format::Concise {
            _ = concise::write_settings_fault(&mut *held.borrow_mut(), &session.machine, &session.started_in);
        }
        configured.map(|()| session)
    };
    let failure = super::execute(command, options, &open).err().map(|CliError(message)| message);
    RunOutput { output: held.take(), failure }
}

/// The two lines round a frame go to stderr, where an editor's task finds them in any language.
fn draw(frame: &RunOutput, count: usize, options: &Options) -> io::Result<()> {
    let mut out = anstream::AutoStream::new(io::stdout(), anstream::ColorChoice::Always);
    if io::stdout().is_terminal() {
        out.write_all(CLEAR_SCREEN.as_bytes()).and_then(|()| out.flush())?;
    }
    _ = writeln!(io::stderr(), "zdiag --watch #{count}");
    out.write_all(&frame.output).and_then(|()| out.flush())?;
    if let Some(message) = &frame.failure {
        super::complain(&format!("{}{message}", Text("error: ", "错误：")));
    } else if frame.output.is_empty() && options.format == Some(Format::Concise) {
        _ = writeln!(io::stderr(), "{}", Text("No findings.", "没有可报告的问题。"));
    }
    _ = writeln!(
        io::stderr(),
        "{}",
        Text("\nWatching for changes. Press Ctrl+C to stop.", "\n正在监视文件变化，按 Ctrl+C 退出。")
    );
    Ok(())
}

fn wait(watch: &mut Watch, notices: &Receiver<Notice>) {
    let Some(mut settled) = notices.iter().find_map(|notice| watch.due(notice)) else { return };
    while let Some(left) = settled.checked_duration_since(Instant::now())
        && let Ok(notice) = notices.recv_timeout(left)
    {
        settled = watch.due(notice).map_or(settled, |due| due.min(settled));
    }
}
