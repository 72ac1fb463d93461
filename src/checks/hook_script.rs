//! Whether the program and the script that a hook names are there, and can be run.

use std::path::{Path, PathBuf};

use super::hook_words::words;
use super::script_text::Script;
use super::server::{depends_on_machine, split_command};
use crate::base::syntax::shell::Word;
use crate::base::{Machine, Node, Os, PathExt, Program, paths, shell, template};
use crate::model::variable::PLUGIN_ROOT;
use crate::model::{Hook, Launch, Safety, Scope};
use crate::rules::{Draft, Rule, files, hooks as rules, plugins};

const INTERPRETERS: [&str; 9] = ["sh", "bash", "zsh", "dash", "node", "python", "python3", "ruby", "perl"];
/// Keywords and builtins of `sh`, `bash` and `cmd.exe`, which no PATH holds.
const BUILTINS: &str = "! . : [ [[ { alias break builtin case cd command continue declare echo eval exec exit export \
    false for function getopts hash if kill let local printf pwd read readonly return set shift source test time \
    times trap true type ulimit umask unset until wait while bg bind caller compgen dirs disown enable fg jobs mapfile \
    readarray select shopt typeset call chdir cls copy date del dir erase md mkdir mklink \
    move pause popd pushd rd rem ren rename rmdir setlocal start title ver";

/// The script that a hook plainly runs.
pub fn script_of(machine: &Machine, hook: &Hook) -> Option<PathBuf> {
    let words = words(machine, hook)?;
    let (program, argument) = program_and_script(&words)?;
    let script = argument.or(machine.names_a_path(&program.text).then_some(program))?;
    Some(machine.cwd.under(&script.text))
}

/// A command's program, and the file that it is given if it is an interpreter.
fn program_and_script(words: &[Word]) -> Option<(&Word, Option<&Word>)> {
    let words = match words {
        [first, next, ..]
            if matches!(shell::program_name(&first.text).as_str(), "env" | "exec")
                && shell::is_posix_shell(&next.text) =>
        {
            &words[1..]
        }
        _ => words,
    };
    let program = words.first().filter(|word| !word.uncertain && !word.text.is_empty())?;
    let is_interpreter = INTERPRETERS.contains(&shell::program_name(&program.text).as_str());
    let is_option = |word: &Word| shell::is_posix_shell(&program.text) && shell::is_plain_option(&word.text);
    let argument = words[1..]
        .iter()
        .find(|word| !is_option(word))
        .filter(|word| is_interpreter && !word.uncertain && !word.text.starts_with('-'));
    Some((program, argument))
}

pub struct HookCall<'m, 'h> {
    pub machine: &'m Machine,
    pub hook: &'h Hook,
    pub scope: Scope,
    pub follows_cd: bool,
    /// Its plugin is being checked from its own folder, where none of its users will be.
    pub is_at_home: bool,
}

impl<'h> HookCall<'_, 'h> {
    pub fn check(&self, words: &[Word]) -> Vec<Draft<'h>> {
        let Some((program, argument)) = program_and_script(words) else { return Vec::new() };
        if self.machine.reads_user() && std::iter::once(program).chain(argument).any(|word| word.splits) {
            let variable =
                template::shell_uses(self.hook.command()).next().map_or("USERPROFILE", |used| used.name);
            return vec![self.at(&rules::HOOK_PATH_UNQUOTED).with("variable", variable)];
        }
        let is_path = self.machine.names_a_path(&program.text);
        let of_script = argument.and_then(|word| self.check_argument(&program.text, &word.text));
        self.check_program(&program.text, is_path).into_iter().chain(of_script).collect()
    }

    fn at(&self, rule: &'static Rule) -> Draft<'h> {
        rule.at(&self.hook.declared.source, self.hook.declared.node.span_of("command"))
    }

    fn script<T>(&self, path: &Path, check: impl FnOnce(Script<'_, 'h>) -> T) -> T {
        let shell = if let Launch::Shell { shell, .. } = &self.hook.launch { shell.as_deref() } else { None };
        check(Script { machine: self.machine, path, at: &|rule| self.at(rule), shell })
    }

    fn check_program(&self, program: &str, is_path: bool) -> Vec<Draft<'h>> {
        let (machine, declared) = (self.machine, &self.hook.declared);
        let is_direct = matches!(self.hook.launch, Launch::Program { .. });
        let name = program.trim_start_matches('@').trim_end_matches('.');
        if !is_direct
            && (name.is_empty()
                || BUILTINS.split_whitespace().any(|builtin| builtin.eq_ignore_ascii_case(name)))
        {
            return Vec::new();
        }
        let found = machine.program(program, &machine.cwd, None);
        if is_direct && let Some(patch) = split_command(machine, declared, program, &found) {
            return vec![
                self.at(&rules::HOOK_COMMAND_UNSPLIT)
                    .quoting("value", self.hook.command())
                    .patch(Safety::Safe, patch),
            ];
        }
        if depends_on_machine(machine, program, &machine.cwd) {
            return Vec::from_iter(self.unverified(program));
        }
        Vec::from_iter(match found {
            Program::Missing if is_path => Some(self.missing(program)),
            Program::Missing => Some(self.at(&rules::HOOK_PROGRAM_MISSING).quoting("program", program)),
            Program::NotExecutable(_) if machine.targets == [Os::Windows] => None,
            Program::NotExecutable(path) => return self.script(&path, |script| script.not_executable()),
            Program::Found(path) if is_path => {
                self.script(&path, |script| script.run_directly()).or_else(|| self.present(program, &path))
            }
            Program::Found(_) | Program::Unknown => None,
        })
    }

    fn check_argument(&self, program: &str, script: &str) -> Option<Draft<'h>> {
        let machine = self.machine;
        let as_path = if Path::new(script).is_absolute() || paths::has_drive(script) {
            script.into()
        } else {
            format!("./{script}")
        };
        if depends_on_machine(machine, &as_path, &machine.cwd) {
            return self.unverified(script);
        }
        let path = machine.cwd.under(script);
        // Node completes `.js`, and a shell also searches PATH for its script.
        let found_elsewhere = || {
            machine.is_file(&path.with_added_extension("js"))
                || matches!(machine.program(script, &machine.cwd, None), Program::Found(_))
        };
        match machine.node(&path) {
            Node::Missing if found_elsewhere() => None,
            Node::Missing => Some(self.missing(script)),
            _ => self.script(&path, |script| script.run_by(program)).or_else(|| self.present(script, &path)),
        }
    }

    fn unverified(&self, needed: &str) -> Option<Draft<'h>> {
        (!matches!(needed, "sh" | "cat"))
            .then(|| self.at(&files::MACHINE_DEPENDENT).quoting("needed", needed))
    }

    fn missing(&self, written: &str) -> Draft<'h> {
        if written.starts_with("~/") && self.machine.os != Os::Windows && self.machine.is_a_target() {
            return self.at(&rules::HOOK_TILDE_QUOTED).quoting("script", written);
        }
        let is_shared = self.scope != Scope::Workspace && !paths::looks_absolute(written);
        let rule = if is_shared { &rules::HOOK_SCRIPT_RELATIVE } else { &rules::HOOK_SCRIPT_MISSING };
        self.at(rule)
            .quoting("script", &self.as_written(written))
            .with("folder", self.machine.show_from_home(&self.machine.cwd))
    }

    fn present(&self, written: &str, path: &Path) -> Option<Draft<'h>> {
        if let Some(spelt) = self.machine.other_spelling(path) {
            return Some(files::NAME_CASE_DIFFERS.on(&spelt).path("wanted", path));
        }
        if self.is_at_home && !paths::looks_absolute(written) {
            let meant = format!("${{{PLUGIN_ROOT}}}/{}", path.relative_to(&self.machine.cwd));
            let draft = self.at(&plugins::PLUGIN_PATH_RELATIVE).with("key", "command");
            return Some(draft.quoting("value", written).quoting("meant", &meant));
        }
        let breaks_after_cd = self.follows_cd && !paths::looks_absolute(written);
        breaks_after_cd.then(|| {
            let rooted = path.relative_to(&self.machine.root);
            self.at(&rules::HOOK_PATH_FOLLOWS_CD).quoting("script", written).quoting("rooted", &rooted)
        })
    }

    /// A path that came out of a variable is shown short; one that the user wrote, in their words.
    fn as_written(&self, expanded: &str) -> String {
        let is_literal = self.hook.command().contains(expanded)
            || self.hook.arguments().iter().any(|word| word == expanded);
        if is_literal { expanded.into() } else { self.machine.show(&self.machine.cwd.under(expanded)) }
    }
}
