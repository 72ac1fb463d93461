//! Whether the program and the script that a hook names are there, and can be run.

use std::path::Path;

use super::hook_calls::Call;
use super::script_text::Script;
use super::server::{depends_on_machine, split_command};
use super::{ScriptFiles, launchers, script_needs};
use crate::base::syntax::shell::{Word, is_builtin};
use crate::base::{Machine, Node, Os, PathExt, Program, paths, shell, template};
use crate::model::variable::{Meaning, PLUGIN_ROOT};
use crate::model::{Hook, Launch, Origin, Safety, Scope, Severity};
use crate::rules::{Draft, Fact, Rule, files, hooks as rules, messages, plugins, scripts};

pub struct HookCall<'m, 'h> {
    pub machine: &'m Machine,
    pub files: &'m ScriptFiles,
    pub hook: &'h Hook,
    pub origin: &'m Origin,
    pub follows_cd: bool,
}

impl<'h> HookCall<'_, 'h> {
    pub fn check(&self, call: &Call) -> Vec<Draft<'h>> {
        let (program, argument) = (call.program(), call.argument());
        if self.machine.reads_user() && std::iter::once(program).chain(argument).any(|word| word.splits) {
            let variable =
                template::shell_uses(self.hook.command()).next().map_or("USERPROFILE", |used| used.name);
            return vec![self.at(&rules::HOOK_PATH_UNQUOTED).with("variable", variable)];
        }
        let of_script = argument.and_then(|word| self.check_argument(&program.text, word));
        let mut drafts: Vec<_> = self.check_program(program).into_iter().chain(of_script).collect();
        let has_alarm = drafts.iter().any(|draft| !draft.is_info());
        if let Some(cut) = self.cut_path(&call.words) {
            return vec![if has_alarm { cut.severity(Severity::Error) } else { cut }];
        }
        if !has_alarm {
            drafts.extend(self.missing_need(call));
        }
        // Its author expects that it may not be there.
        let expected =
            [&rules::HOOK_SCRIPT_MISSING, &rules::HOOK_SCRIPT_RELATIVE, &rules::HOOK_PROGRAM_MISSING];
        let is_expected =
            |draft: &Draft| call.is_optional && expected.iter().any(|rule| rule.id == draft.rule.id);
        let soften = |draft: Draft<'h>| if is_expected(&draft) { draft.info_if(true) } else { draft };
        drafts.into_iter().map(soften).collect()
    }

    fn cut_path(&self, words: &[Word]) -> Option<Draft<'h>> {
        let known = words.iter().take_while(|word| !word.uncertain).map(|word| word.text.as_str());
        // Text for `echo` needs no quotes.
        let texts: Vec<_> = known.filter(|_| !is_builtin(&words[0].text)).collect();
        let pieces = words[launchers::cut_path(self.machine, &self.machine.cwd, &texts)?].iter();
        let written = pieces.map(|word| word.written.replace(['"', '\''], "")).collect::<Vec<_>>().join(" ");
        let is_line = matches!(self.hook.launch, Launch::Shell { .. });
        let value = match launchers::without_option(&written) {
            // In quotes, `~` is not the home folder.
            path if is_line && path.starts_with("~/") => path.replacen('~', "$HOME", 1),
            path => path.to_owned(),
        };
        Some(
            self.at(&scripts::PATH_CUT_AT_SPACE).quoting("value", &value).fact_if(is_line, Fact::InShellLine),
        )
    }

    /// The interpreter of its program, or a program that its script calls.
    fn missing_need(&self, call: &Call) -> Option<Draft<'h>> {
        let program = call.program().text.as_str();
        let of_program = match self.files.program(self.machine, program, &self.machine.cwd, None) {
            Program::Found(path) if !is_builtin(program) => {
                self.script(&path, |script| script.missing_interpreter(None))
            }
            _ => None,
        };
        of_program.or_else(|| {
            let path = call.script_path(self.machine)?;
            let script = self.files.run_by(self.machine, self.hook, path)?;
            let problem = script_needs::missing_program(self.machine, &script, Some(self.hook), None)?;
            Some(self.at(&scripts::SCRIPT_PROGRAM_MISSING).problem(problem))
        })
    }

    /// A file of the hook's plugin that is found only because the plugin lies in this project.
    fn in_plugin(&self, written: &str, path: &Path) -> Option<Draft<'h>> {
        let (machine, root) = (self.machine, &self.origin.plugin.as_ref()?.root);
        // Each project has its own of these.
        let is_installed = path.iter().any(|part| part == "node_modules" || part == ".venv");
        let is_own = path.starts_with(root) && !(is_installed && *root == machine.root);
        let meant = is_own.then(|| format!("${{{PLUGIN_ROOT}}}/{}", path.relative_to(root)))?;
        let is_for_this_project =
            self.origin.listed_in.as_ref().is_some_and(|file| machine.in_workspace(file));
        let draft = self.at(&plugins::PLUGIN_PATH_RELATIVE).with("key", "command");
        (!is_for_this_project).then(|| draft.quoting("value", written).quoting("meant", &meant))
    }

    fn at(&self, rule: &'static Rule) -> Draft<'h> {
        rule.at_command(self.hook)
    }

    fn script<T>(&self, path: &Path, check: impl FnOnce(Script<'_, 'h>) -> T) -> T {
        let shell = if let Launch::Shell { shell, .. } = &self.hook.launch { shell.as_deref() } else { None };
        check(Script { machine: self.machine, path, at: &|rule| self.at(rule), shell })
    }

    fn check_program(&self, word: &Word) -> Vec<Draft<'h>> {
        let (program, is_path) = (word.text.as_str(), self.machine.names_a_path(&word.text));
        let (machine, declared) = (self.machine, &self.hook.declared);
        let is_direct = matches!(self.hook.launch, Launch::Program { .. });
        let name = program.trim_start_matches('@').trim_end_matches('.');
        if !is_direct && (name.is_empty() || is_builtin(name)) {
            return Vec::new();
        }
        let found = self.files.program(machine, program, &machine.cwd, None);
        if is_direct && let Some(patch) = split_command(machine, declared, program, &found) {
            let draft = self.at(&rules::HOOK_COMMAND_UNSPLIT).quoting("value", self.hook.command());
            return vec![draft.patch(Safety::Safe, patch)];
        }
        if depends_on_machine(machine, program, &machine.cwd) {
            return Vec::from_iter(self.unverified(program));
        }
        Vec::from_iter(match found {
            Program::Missing if is_path => Some(self.missing(program)),
            Program::Missing => {
                let draft = self.at(&rules::HOOK_PROGRAM_MISSING).quoting("program", program);
                Some(script_needs::with_place_off_path(machine, draft, program))
            }
            Program::NotExecutable(_) if machine.targets == [Os::Windows] => None,
            Program::NotExecutable(path) => return self.script(&path, |script| script.not_executable()),
            Program::Found(path) if is_path => {
                self.script(&path, |script| script.run_directly()).or_else(|| self.present(word, &path))
            }
            Program::Found(_) | Program::Unknown => None,
        })
    }

    fn check_argument(&self, program: &str, word: &Word) -> Option<Draft<'h>> {
        let (machine, script) = (self.machine, word.text.as_str());
        let as_path = if Path::new(script).is_absolute() || paths::has_drive(script) {
            script.into()
        } else {
            format!("./{script}")
        };
        if depends_on_machine(machine, &as_path, &machine.cwd) {
            return self.unverified(script);
        }
        let path = machine.script_for(program, &machine.cwd, script);
        // Node completes `.js`, and a shell also searches PATH for its script.
        let found_elsewhere = || {
            machine.is_file(&path.with_added_extension("js"))
                || matches!(machine.program(script, &machine.cwd, None), Program::Found(_))
        };
        match machine.node(&path) {
            Node::Missing if found_elsewhere() => None,
            Node::Missing => Some(self.missing(script)),
            _ => self.script(&path, |script| script.run_by(program)).or_else(|| self.present(word, &path)),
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
        let (is_relative, folder) =
            (!paths::looks_absolute(written), self.machine.show_from_home(&self.machine.cwd));
        let at = |rule| self.at(rule).quoting("script", &self.as_written(written));
        if is_relative && self.origin.scope != Scope::Workspace {
            return at(&rules::HOOK_SCRIPT_RELATIVE).with("folder", folder);
        }
        // Named, the folder would set each package's finding apart from the others.
        let start: crate::rules::Value = match self.machine.is_deeper_session {
            true => messages::RELATIVE_TO_SESSION.into(),
            false => messages::relative_path_starts_at(folder).into(),
        };
        at(&rules::HOOK_SCRIPT_MISSING).note_if(is_relative, start)
    }

    fn present(&self, word: &Word, path: &Path) -> Option<Draft<'h>> {
        if let Some(spelt) = self.machine.other_spelling(path) {
            return Some(files::NAME_CASE_DIFFERS.on(&spelt).path("wanted", path));
        }
        let variable = template::shell_uses(&word.written).next().map(|used| used.name);
        let project = variable.filter(|name| Meaning::of(name) == Some(Meaning::Project));
        let written = word.written.replace(['"', '\''], "");
        if project.is_none() && paths::looks_absolute(&word.text) {
            return self.in_plugin(&written, path).filter(|_| written.starts_with(shell::GIT_ROOT));
        }
        let shown = if project.is_some() { &written } else { &word.text };
        self.in_plugin(shown, path).or_else(|| {
            let problem = match project {
                Some(variable) => messages::variable_follows_cd(variable),
                None => messages::relative_script(self.hook.declared.source.shown(shown)),
            };
            let draft = self.at(&rules::HOOK_PATH_FOLLOWS_CD).problem(problem);
            self.follows_cd.then(|| draft.quoting("rooted", &path.relative_to(&self.machine.root)))
        })
    }

    /// A path that came out of a variable is shown short; one that the user wrote, in their words.
    fn as_written(&self, expanded: &str) -> String {
        let is_literal = self.hook.command().contains(expanded)
            || self.hook.arguments().iter().any(|word| word == expanded);
        if is_literal { expanded.into() } else { self.machine.show(&self.machine.cwd.under(expanded)) }
    }
}
