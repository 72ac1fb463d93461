//! Running the hooks that fire, on the sample payload.

use std::io::{self, Write};
use std::process::ExitStatus;
use std::time::Instant;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Firing, Trigger};
use crate::base::{Machine, PathExt, lang, shell};
use crate::launch::{Effect, HookOutcome, ParsedReply, Payload, Reply, Sample};
use crate::live::process::{Capture, Keep, Process};
use crate::live::redact::{Redactor, error_line};
use crate::live::{Standing, held_back, milliseconds_since, process, progress};
use crate::model::{Entry, EntryId, Hook, Inventory};
use crate::rules::{Draft, live as rules, messages, scripts};

const STDOUT_BYTES: usize = 4 << 20;
const SHOWN_STDOUT_CHARS: usize = 4_000;

#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "Run")]
pub struct HookRun {
    pub exit_code: Option<i32>,
    pub elapsed_ms: u64,
    pub timeout_ms: u64,
    /// What the host takes from it.
    pub effects: Vec<Effect>,
    /// Why the host counts it as failed.
    pub failure: Option<String>,
    /// What the host silently throws away.
    pub discarded: Option<String>,
    pub stdout: String,
    pub stderr: String,
}

enum Ending {
    NotStarted(String),
    /// True if the hook itself had exited, and a child of its held the pipes.
    TimedOut(bool),
    Exited(ExitStatus),
}

impl Firing {
    /// Runs the hooks that fire, and returns what went wrong.
    pub fn run(
        &mut self,
        machine: &Machine,
        inventory: &Inventory,
        run_untrusted: bool,
    ) -> io::Result<Vec<(EntryId, Draft<'static>)>> {
        let mut chosen = Vec::new();
        for step in self.hooks.iter_mut().filter(|step| step.matches) {
            let entry = &inventory[step.id];
            match Standing::of(machine, entry).may_start(run_untrusted) {
                true => chosen.push(step.id),
                false => step.skipped = Some(held_back(entry)),
            }
        }
        if chosen.is_empty() {
            return Ok(Vec::new());
        }
        let scratch = process::scratch_folder()?;
        let sample = Sample::new(
            self.trigger.event,
            self.trigger.subject.as_deref().unwrap_or_default(),
            &machine.cwd,
            scratch.path(),
        )?;
        let payload = self.trigger.payload(&sample);
        std::fs::write(&sample.transcript, (self.trigger.runner.transcript)(&payload))?;
        self.payload = Some(Redactor::new(machine, "").json("", &payload.clone().into()));
        let results = progress::run_all(
            &chosen,
            if self.parallel { progress::SIDE_BY_SIDE } else { 1 },
            |id: &EntryId| inventory[*id].hook().map(Hook::shown_line).unwrap_or_default(),
            |id| {
                let entry = &inventory[*id];
                Some(Job { machine, trigger: &self.trigger, entry, hook: entry.hook()? }.run(&payload))
            },
        );
        let mut drafts = Vec::new();
        for (id, (run, draft)) in
            chosen.into_iter().zip(results).filter_map(|(id, result)| Some((id, result?)))
        {
            drafts.extend(draft.map(|draft| (id, draft)));
            let strongest = run.effects.iter().map(HookOutcome::of).max().unwrap_or(HookOutcome::Proceed);
            self.outcome = self.outcome.max(Some(strongest));
            if let Some(step) = self.hooks.iter_mut().find(|step| step.id == id) {
                step.run = Some(run);
            }
        }
        Ok(drafts)
    }
}

struct Job<'j> {
    machine: &'j Machine,
    trigger: &'j Trigger,
    entry: &'j Entry,
    hook: &'j Hook,
}

impl Job<'_> {
    fn run(&self, payload: &Payload) -> (HookRun, Option<Draft<'static>>) {
        let runner = self.trigger.runner;
        let timeout_ms = (runner.timeout_ms)(self.trigger.event, self.trigger.subject.as_deref(), self.hook);
        let start = Instant::now();
        let started = (runner.invocation)(self.machine, self.entry, self.hook, payload)
            .and_then(|invocation| process::start(&invocation, self.machine));
        let mut run = HookRun { timeout_ms, ..HookRun::default() };
        let ending = match started {
            Ok(mut process) => {
                let ending = self.wait(&mut process, payload, &mut run);
                run.elapsed_ms = milliseconds_since(start);
                ending
            }
            Err(problem) => Ending::NotStarted(problem),
        };
        let ParsedReply { effects, draft } = self.judge(&ending, &run);

        let redactor = Redactor::for_hook(self.machine, self.hook);
        run.stdout =
            crate::base::source::shorten(redactor.mask(&run.stdout).trim(), SHOWN_STDOUT_CHARS).into();
        let not_found = run.stderr.lines().find(|line| says_not_found(line)).map(|line| redactor.line(line));
        run.stderr = redactor.tail(&run.stderr);
        run.effects = effects.into_iter().map(|effect| effect.masked(|text| redactor.line(text))).collect();
        let draft = draft.map(|draft| {
            let problem = redactor.line(&draft.problem_text());
            let draft = draft.problem(&problem);
            if [rules::HOOK_OUTPUT_DISCARDED.id, rules::HOOK_CANNOT_BLOCK.id].contains(&draft.rule.id) {
                run.discarded = Some(problem);
                return draft;
            }
            run.failure = Some(problem);
            let consequence = if self.hook.fails_closed {
                run.effects = vec![Effect::Block(String::new())];
                messages::FAILURE_BLOCKS
            } else {
                messages::FAILURE_ONLY_LOGGED
            };
            draft.with("consequence", consequence).note(error_line(&run.stderr).map(messages::on_stderr))
        });
        // A shell goes on after "not found", so the hook may seem to have worked.
        let draft = match (draft, not_found) {
            (None, Some(line)) => Some(scripts::SCRIPT_PROGRAM_MISSING.live(messages::shell_reported(line))),
            (Some(draft), line) if run.failure.is_none() || line != error_line(&run.stderr) => {
                Some(draft.note(line.map(messages::on_stderr)))
            }
            (draft, _) => draft,
        };
        (run, draft)
    }

    /// Feeds the hook, waits as long as the host would, and leaves its raw output in `run`.
    fn wait(&self, process: &mut Process, payload: &Payload, run: &mut HookRun) -> Ending {
        let deadline = process::after(run.timeout_ms);
        let (stdin, line) = (process.stdin.take(), format!("{}\n", serde_json::Value::from(payload.clone())));
        // A hook need not read its input.
        std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(line.as_bytes())));
        let stdout = Capture::start(process.stdout.take(), Keep::First(STDOUT_BYTES));
        let linger_ms = self.trigger.runner.linger_ms;
        let ending = process.exit_by(deadline).map_or(Ending::TimedOut(false), |status| {
            let deadline = linger_ms.map_or(deadline, process::after);
            if !(stdout.closes_by(deadline) && process.stderr.closes_by(deadline)) && linger_ms.is_none() {
                return Ending::TimedOut(true);
            }
            run.exit_code = status.code();
            Ending::Exited(status)
        });
        (run.stdout, run.stderr) = (stdout.text(), process.stderr.text());
        ending
    }

    fn judge(&self, ending: &Ending, run: &HookRun) -> ParsedReply {
        let (event, hook) = (self.trigger.event, self.hook);
        let could_have_blocked = event.can_block && !hook.background && !hook.fails_closed;
        let failure = match ending {
            Ending::NotStarted(problem) => rules::HOOK_RUN_FAILED.live(problem.clone()).if_unexplained(),
            Ending::TimedOut(held) => {
                let limit = lang::duration(run.timeout_ms);
                let problem = match held {
                    false => messages::still_running(limit),
                    true => messages::child_holds_output(limit),
                };
                let hint = held.then_some(messages::REDIRECT_CHILD);
                rules::HOOK_RUN_TIMED_OUT.live(problem).hint(hint)
            }
            Ending::Exited(status) => match status.code() {
                Some(0 | 2) if hook.background => return ParsedReply::default(),
                Some(0) => return self.read_stdout(&run.stdout),
                Some(2) => {
                    let reading = (self.trigger.runner.read)(event, &Reply::Objected(run.stderr.trim()));
                    let rule = if reading.effects.is_empty() {
                        &rules::HOOK_RUN_FAILED
                    } else {
                        &rules::HOOK_CRASH_BLOCKS
                    };
                    let crash = is_interpreters_complaint(hook, &run.stderr).then(|| {
                        let problem = messages::INTERPRETERS_EXIT_TWO;
                        rule.live(problem).if_unexplained()
                    });
                    return ParsedReply { draft: crash.or(reading.draft), ..reading };
                }
                Some(1) if could_have_blocked => {
                    rules::HOOK_RUN_EXIT_ONE.live(process::describe_exit(*status))
                }
                _ => rules::HOOK_RUN_FAILED.live(process::describe_exit(*status)),
            },
        };
        ParsedReply::default().losing(failure)
    }

    fn read_stdout(&self, stdout: &str) -> ParsedReply {
        let runner = self.trigger.runner;
        let limit = self.hook.max_output_bytes.unwrap_or(runner.output_bytes);
        let kept = &stdout[..stdout.floor_char_boundary(limit.try_into().unwrap_or(usize::MAX))];
        let mut reading = (runner.read)(self.trigger.event, &Reply::Printed((runner.trim)(kept)));
        if reading.draft.is_some() && kept.len() < stdout.trim_end().len() {
            let problem = messages::stdout_cut(limit);
            reading.draft = Some(ParsedReply::discarded(problem, messages::PRINT_LESS));
        }
        reading
    }
}

/// Whether a line is a shell's complaint about a program that it cannot find.
fn says_not_found(line: &str) -> bool {
    const PHRASES: [&str; 5] =
        ["command not found", "is not recognized as", "不是内部或外部命令", "未找到命令", "找不到命令"];
    let line = line.trim_end();
    let is_from_shell =
        line.contains(": line ") || line.starts_with("env: ") || line.starts_with("/usr/bin/env: ");
    (line.ends_with(": not found") && line.matches(": ").count() > 1)
        || (is_from_shell && line.ends_with(": No such file or directory"))
        || PHRASES.iter().any(|phrase| line.contains(phrase))
}

/// Whether stderr is a shell or Python failing to read the hook, as against a hook that checks other code.
fn is_interpreters_complaint(hook: &Hook, stderr: &str) -> bool {
    // bash follows its complaint with the line at fault, in a backtick and a quote.
    let mut lines = stderr.lines().rev().filter(|line| !line.is_empty() && !line.contains(": `"));
    let Some((speaker, words)) = lines.next().and_then(|line| line.split_once(": ")) else { return false };
    let (speaker, words) = (shell::program_name(speaker), words.to_lowercase());
    let is_shell = matches!(speaker.as_str(), "sh" | "dash" | "bash");
    let reads_the_hook = match &hook.script {
        Some(script) => script.name().eq_ignore_ascii_case(&speaker),
        None => is_shell && !hook.command().contains("sh -n"),
    };
    let says = |complaints: &[&str]| complaints.iter().any(|complaint| words.contains(complaint));
    (speaker.starts_with("python") && words.starts_with("can't open file"))
        || (is_shell && says(&["0: cannot open", "0: can't open"]) && words.starts_with('0'))
        || (reads_the_hook && says(&[": syntax error", ": unexpected eof"]))
}
