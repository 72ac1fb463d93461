//! A hook's command as its shell reads it.

use crate::base::posix::{self, CommandList};
use crate::base::shell::{self, Dialect, Filler, Word};
use crate::base::{Machine, Os, template};
use crate::model::variable::PLUGIN_ROOT;
use crate::model::{Hook, Launch};

/// How the shell that gets this hook's line reads it, if zdiag knows that shell.
pub fn shell_dialect(machine: &Machine, shell: Option<&str>) -> Option<Dialect> {
    let on_windows =
        if machine.is_a_target() { machine.os == Os::Windows } else { machine.targets == [Os::Windows] };
    match shell.map(shell::program_name).as_deref() {
        None if on_windows => Some(Dialect::Cmd),
        Some("cmd") => Some(Dialect::Cmd),
        None => Some(Dialect::Posix),
        // On Windows such a shell has its own PATH and its own idea of paths.
        Some("sh" | "bash" | "zsh" | "dash") if !on_windows => Some(Dialect::Posix),
        Some(_) => None,
    }
}

/// The value of a variable in a hook's command: the host's own, or the home folder.
pub fn value_of(
    machine: &Machine,
    hook: &Hook,
    dialect: Dialect,
    name: &str,
    filler: Filler,
) -> Option<String> {
    let home_variable = if dialect == Dialect::Cmd { "USERPROFILE" } else { "HOME" };
    let is_home = filler == Filler::Shell && name == home_variable && machine.reads_user();
    if name == shell::GIT_ROOT {
        let has_root = machine.in_repository || hook.variable(PLUGIN_ROOT).is_some();
        return has_root.then(|| machine.root.to_string_lossy().into());
    }
    // In `${NAME:-other}`, a variable that is set leaves the rest unused.
    let name = name.split_once(":-").filter(|_| filler == Filler::Shell).map_or(name, |(name, _)| name);
    hook.variable(name).or_else(|| is_home.then(|| machine.home.to_string_lossy().into()))
}

/// A hook's line, if a POSIX shell reads it.
pub fn posix_line<'h>(machine: &Machine, hook: &'h Hook) -> Option<&'h CommandList> {
    let Launch::Shell { shell, .. } = &hook.launch else { return None };
    (shell_dialect(machine, shell.as_deref()) == Some(Dialect::Posix)).then(|| parsed(machine, hook))
}

/// A hook's command and arguments as `sh` would read them.
pub fn parsed<'h>(machine: &Machine, hook: &'h Hook) -> &'h CommandList {
    let fill = |name: &str, filler| value_of(machine, hook, Dialect::Posix, name, filler);
    hook.parsed.get_or_init(|| posix::parse(&hook.line(), &fill))
}

/// The program and its arguments, if the command is plainly that.
pub fn words(machine: &Machine, hook: &Hook) -> Option<Vec<Word>> {
    match &hook.launch {
        Launch::Program { program, arguments } => {
            let word = |written: &String| {
                let text = template::expand(written, |name| hook.variable(name));
                Word { uncertain: text.contains("${"), text, written: written.clone(), ..Word::default() }
            };
            Some(std::iter::once(program).chain(arguments).map(word).collect())
        }
        Launch::Shell { line, .. } if line.len() > shell::LONGEST_LINE => None,
        Launch::Shell { line, shell } => match shell_dialect(machine, shell.as_deref())? {
            Dialect::Posix => parsed(machine, hook).plain_words().map(Vec::from),
            Dialect::Cmd => {
                let fill = |name: &str, filler| value_of(machine, hook, Dialect::Cmd, name, filler);
                shell::cmd_words(line, &fill).filter(|(_, rest)| rest.is_empty()).map(|(words, _)| words)
            }
        },
    }
}
