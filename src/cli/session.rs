//! One run's machine, settings and output, resolved from the global options.

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::OnceLock;

use serde_json::{Map, Value};

use super::options::{Format, Options};
use super::{CliError, Exit};
use crate::base::{Machine, PathExt, ScopeFilter};
use crate::engine::{self, FailOn, Report, Request, View};
use crate::model::NamedReleases;
use crate::output::text::{Page, Theme};
use crate::output::{concise, github, json, markdown, sarif};
use crate::stored::baseline::BaselineFile;
use crate::{fix, hosts};

const DEFAULT_WIDTH: usize = 80;
/// Narrower than this no table fits; wider, lines are hard to follow.
const WIDTHS: std::ops::RangeInclusive<usize> = 40..=140;
const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

pub struct Session {
    pub machine: Machine,
    pub request: Request,
    pub format: Format,
    pub theme: Theme,
    pub fail_on: FailOn,
    pub baseline: Option<BaselineFile>,
    /// Where zdiag itself was started, which paths on the command line start from.
    pub started_in: PathBuf,
    /// Under `--watch`, takes the report in place of standard output.
    pub held: Option<Rc<RefCell<Vec<u8>>>>,
}

impl Session {
    /// A session that reads no `zdiag.toml` and no baseline.
    pub fn bare(options: &Options) -> Result<Self, CliError> {
        let started_in = start_folder()?;
        let folder = |flag: &str, path: &Path| match started_in.under(path) {
            folder if folder.is_dir() => Ok(folder),
            _ => Err(tr!("{flag} {}: no such folder", "{flag} {}：目录不存在", path.display())),
        };
        let scope = options.scope.unwrap_or_default();
        let cwd = match &options.directory {
            Some(directory) => folder("-C", directory)?,
            None if started_in.is_dir() => started_in.clone(),
            None => return Err(tr!("the current folder no longer exists", "当前目录已不存在").into()),
        };
        let home = options.home.as_deref().map(|home| {
            if scope == ScopeFilter::Workspace { Ok(started_in.under(home)) } else { folder("--home", home) }
        });
        let mut machine = Machine::detect(cwd, home.transpose()?);
        machine.scope = scope;
        machine.plugin_folders =
            options.plugin.iter().map(|plugin| folder("--plugin", plugin)).collect::<Result<_, _>>()?;
        machine.set_target_os(&options.os);
        let is_named = |name: &str| options.host.as_deref().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let known = hosts::ALL.iter().map(|host| host.newest);
        Ok(Self {
            machine,
            request: Request {
                hosts: known.filter(|host| is_named(host.id.0) || is_named("all")).collect(),
                assume_trusted: options.assume_trusted,
                releases: releases(options)?,
                ..Request::default()
            },
            format: if options.json { Format::Json } else { options.format.unwrap_or_default() },
            theme: theme(options),
            fail_on: options.fail_on.unwrap_or_default(),
            baseline: None,
            started_in,
            held: None,
        })
    }

    pub fn open(options: &Options) -> Result<Self, CliError> {
        let mut session = Self::bare(options)?;
        session.configure(options)?;
        Ok(session)
    }

    /// Reads `zdiag.toml` and the baseline.
    pub fn configure(&mut self, options: &Options) -> Result<(), CliError> {
        self.request.read_settings(&mut self.machine, !options.os.is_empty())?;
        self.fail_on = options.fail_on.or(self.request.settings.fail_on).unwrap_or_default();
        self.baseline = match (&options.baseline, &self.request.settings.baseline) {
            (Some(path), _) => Some(BaselineFile::read(path)?),
            (None, Some(name)) if !options.no_baseline => {
                Some(BaselineFile::of_repository(&self.machine, name)?)
            }
            _ => None,
        };
        self.request.baseline = self.baseline.as_ref().map(BaselineFile::baseline).unwrap_or_default();
        Ok(())
    }

    /// The finished report for this machine.
    pub fn report(&self) -> Report {
        self.finished(|| self.diagnose(&self.machine))
    }

    /// A diagnosis as people are shown it, with what the hosts' records add.
    pub fn finished(&self, diagnose: impl FnOnce() -> Report) -> Report {
        engine::with_records(&self.machine, &self.request, || self.confirmed(diagnose()))
    }

    /// The finished report on the files alone.
    pub fn report_on_files(&self) -> Report {
        self.confirmed(self.diagnose(&self.machine))
    }

    /// Leaves out the edits that `fix` would not make.
    fn confirmed(&self, mut report: Report) -> Report {
        // No other format tells of edits.
        if matches!(self.format, Format::Text | Format::Json) {
            fix::confirm_fixes(&self.machine, &mut report, &|machine| self.diagnose(machine));
        }
        report
    }

    /// The report that `fix` plans by, with every edit on offer.
    pub fn diagnose(&self, machine: &Machine) -> Report {
        engine::diagnose(machine, &self.request)
    }

    /// Prints a view in the chosen format. `extra` gives the keys that this command adds to the JSON.
    pub fn show(
        &self,
        view: &View,
        text: impl FnOnce(&mut Page),
        extra: impl FnOnce() -> Map<String, Value>,
    ) -> Result<Exit, CliError> {
        match &self.held {
            Some(held) => quiet_on_closed_pipe(self.write(&mut *held.borrow_mut(), view, text, extra)),
            None if self.format == Format::Text => self.print_page(text),
            None => print(|out| self.write(out, view, text, extra)),
        }?;
        Ok(if view.fails(self.fail_on) { Exit::Findings } else { Exit::Clean })
    }

    fn write(
        &self,
        out: &mut impl Write,
        view: &View,
        text: impl FnOnce(&mut Page),
        extra: impl FnOnce() -> Map<String, Value>,
    ) -> io::Result<()> {
        match self.format {
            Format::Text => {
                let mut page = Page::new(self.theme);
                text(&mut page);
                out.write_all(page.finish().as_bytes())
            }
            Format::Json => json::write(out, view, extra()),
            Format::Sarif => json::write_value(out, &sarif::document(view)),
            Format::Github => github::write(out, view, self.theme.verbose || self.fail_on == FailOn::Info),
            Format::Markdown => out.write_all(markdown::document(view).as_bytes()),
            Format::Concise => concise::write(out, view, &self.started_in, self.theme.verbose),
        }
    }

    pub fn print_page(&self, text: impl FnOnce(&mut Page)) -> Result<(), CliError> {
        let mut page = Page::new(self.theme);
        text(&mut page);
        // An older Windows console needs telling that colours are coming.
        let choice =
            if self.theme.color { anstream::ColorChoice::Always } else { anstream::ColorChoice::AlwaysAnsi };
        let mut out = anstream::AutoStream::new(io::stdout().lock(), choice);
        quiet_on_closed_pipe(out.write_all(page.finish().as_bytes()).and_then(|()| out.flush()))
    }

    /// Refuses the formats that can only hold findings.
    pub fn require_text_or_json(&self, what: &str) -> Result<(), CliError> {
        match self.format {
            Format::Text | Format::Json => Ok(()),
            _ => Err(tr!("`{what}` prints text or json only", "`{what}` 只支持 text 和 json 格式").into()),
        }
    }
}

/// The folder that zdiag was started in. `--watch` and the language server outlive its being deleted
/// and made again, so they enter it anew by its name.
fn start_folder() -> Result<PathBuf, String> {
    static FIRST: OnceLock<PathBuf> = OnceLock::new();
    if let Some(folder) = FIRST.get() {
        _ = std::env::set_current_dir(folder);
        return Ok(folder.clone());
    }
    let folder = std::env::current_dir()
        .map_err(|error| tr!("the current folder no longer exists: {error}", "当前目录已不存在：{error}"))?;
    Ok(FIRST.get_or_init(|| folder).clone())
}

/// Parsed here and not by clap, whose message would be half in English.
fn releases(options: &Options) -> Result<NamedReleases, CliError> {
    let mut releases = NamedReleases::new();
    for (host, written) in
        [(hosts::ZCODE.newest, &options.zcode_version), (hosts::RIOT.newest, &options.riot_version)]
    {
        if let Some(written) = written {
            let key = host.version_key();
            let release = host
                .parse_release(written)
                .map_err(|problem| tr!("--{key}: {problem}", "--{key}：{problem}"))?;
            releases.insert(host.id, release);
        }
    }
    Ok(releases)
}

pub fn print(write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<(), CliError> {
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
    quiet_on_closed_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// Prints an answer that is not a report.
pub fn print_json(key: &str, answer: Value) -> Result<(), CliError> {
    print(|out| {
        json::write_value(out, &serde_json::json!({"schema_version": json::SCHEMA_VERSION, key: answer}))
    })
}

fn quiet_on_closed_pipe(written: io::Result<()>) -> Result<(), CliError> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(tr!("cannot write the output: {error}", "无法输出结果：{error}").into())
        }
        _ => Ok(()),
    }
}

fn theme(options: &Options) -> Theme {
    let measured =
        io::stdout().is_terminal().then(|| terminal_size::terminal_size_of(io::stdout())).flatten();
    let width = measured
        .map(|(width, _)| usize::from(width.0))
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok().filter(|width| *width > 0));
    let color = match options.color.unwrap_or_default() {
        clap::ColorChoice::Auto => {
            anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == clap::ColorChoice::Always,
    };
    Theme {
        width: width.unwrap_or(DEFAULT_WIDTH).clamp(*WIDTHS.start(), *WIDTHS.end()),
        color,
        verbose: options.verbose,
        all: options.all || options.verbose,
    }
}
