//! A process as a host would start it.

use std::path::{Path, PathBuf};

use crate::base::{Machine, Os};

/// A child's variables. On Windows their names ignore case.
#[derive(Clone, Debug)]
pub struct Environment {
    pub variables: Vec<(String, String)>,
    ignores_case: bool,
}

impl Environment {
    /// The variables of this machine whose names `passes` accepts, with the home folder that is diagnosed.
    pub fn inherited(machine: &Machine, passes: impl Fn(&str) -> bool) -> Self {
        let ignores_case = machine.os == Os::Windows;
        let variables = machine.variables().clone().into_iter().filter(|(name, _)| passes(name)).collect();
        let home = if ignores_case { "USERPROFILE" } else { "HOME" };
        Self { variables, ignores_case }.with([(home, machine.home.to_string_lossy())])
    }

    pub fn with(mut self, more: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        for (name, value) in more {
            let name = name.into();
            if let Some(index) = self.position(&name) {
                self.variables.remove(index);
            }
            self.variables.push((name, value.into()));
        }
        self
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.position(name).map(|index| self.variables[index].1.as_str())
    }

    fn position(&self, name: &str) -> Option<usize> {
        let is_same = |known: &str| known == name || (self.ignores_case && known.eq_ignore_ascii_case(name));
        self.variables.iter().position(|(known, _)| is_same(known))
    }
}

/// What a host would start. It holds secrets, and is never printed.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: String,
    pub arguments: Vec<String>,
    /// Windows gets the arguments unquoted, as cmd.exe needs them.
    pub verbatim: bool,
    pub cwd: PathBuf,
    pub environment: Environment,
}

impl Invocation {
    pub fn new(program: &str, arguments: &[impl AsRef<str>], cwd: &Path, environment: Environment) -> Self {
        let arguments = arguments.iter().map(|argument| argument.as_ref().to_owned()).collect();
        Self { program: program.into(), arguments, verbatim: false, cwd: cwd.to_owned(), environment }
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::testing;

    #[test]
    fn a_variable_replaces_one_of_another_case_on_windows_only() {
        let path_after_override = |os| {
            let environment = Environment::inherited(&testing::machine(os, &[]).1, |_| true);
            environment.with([("Path", "mine")]).get("PATH") == Some("mine")
        };
        assert_eq!([Os::Windows, Os::Linux].map(path_after_override), [true, false]);
    }
}
