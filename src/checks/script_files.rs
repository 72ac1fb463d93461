//! The scripts and programs that one session's hooks and servers run. Each is found, read and parsed at most once.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::hook_words::value_of;
use crate::base::posix::{self, CommandList};
use crate::base::shell::{self, Dialect};
use crate::base::{Machine, Os, PathExt, Program};
use crate::model::Hook;
use crate::model::variable::PLUGIN_ROOT;

const LARGEST_BYTES: u64 = 64 << 10;

/// A script's path, and the root of the plugin that runs it, on which its variables depend.
type Key = (PathBuf, Option<String>);

/// A command, its working folder, its own `PATH`, and whether only Windows is being checked.
type Search = (String, PathBuf, Option<String>, bool);

#[derive(Default)]
pub struct ScriptFiles {
    scripts: RefCell<HashMap<Key, Option<Rc<ScriptFile>>>>,
    programs: RefCell<HashMap<Search, Program>>,
}

pub struct ScriptFile {
    pub path: PathBuf,
    pub text: String,
    /// It is for a POSIX shell.
    pub is_shell: bool,
    parsed: OnceCell<CommandList>,
}

impl ScriptFiles {
    pub fn of_hook(&self, machine: &Machine, hook: &Hook) -> Option<Rc<ScriptFile>> {
        self.run_by(machine, hook, hook.script.clone()?)
    }

    pub fn run_by(&self, machine: &Machine, hook: &Hook, path: PathBuf) -> Option<Rc<ScriptFile>> {
        self.read(machine, (path, hook.variable(PLUGIN_ROOT)))
    }

    pub fn at(&self, machine: &Machine, path: &Path) -> Option<Rc<ScriptFile>> {
        self.read(machine, (path.into(), None))
    }

    /// As [`Machine::program`], which asks about every folder on `PATH`.
    pub fn program(&self, machine: &Machine, command: &str, cwd: &Path, path: Option<&str>) -> Program {
        let search = (command.into(), cwd.into(), path.map(String::from), machine.targets == [Os::Windows]);
        self.programs
            .borrow_mut()
            .entry(search)
            .or_insert_with(|| machine.program(command, cwd, path))
            .clone()
    }

    /// `None` for a file that is too large to be parsed.
    fn read(&self, machine: &Machine, key: Key) -> Option<Rc<ScriptFile>> {
        let read = |(path, _): &Key| {
            let text = machine.source_at_most(path, LARGEST_BYTES)?.text;
            let is_shell = match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
                Some(line) => line.split(' ').any(shell::is_posix_shell),
                None => path.name().ends_with(".sh"),
            };
            Some(Rc::new(ScriptFile { path: path.clone(), text, is_shell, parsed: OnceCell::new() }))
        };
        self.scripts.borrow_mut().entry(key).or_insert_with_key(read).clone()
    }
}

impl ScriptFile {
    /// Parsing is slow, so a check first looks at the text for a sign of what it is after.
    pub fn parsed(&self, machine: &Machine, hook: Option<&Hook>) -> &CommandList {
        let fill = |name: &str, filler| value_of(machine, hook?, Dialect::Posix, name, filler);
        self.parsed.get_or_init(|| posix::parse(&self.text, &fill))
    }

    /// Its lines, less those that are comments.
    pub fn code_lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter(|line| !line.trim_start().starts_with('#'))
    }
}
