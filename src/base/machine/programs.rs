//! Finding a program as the system would when a host starts it.

use std::path::{Path, PathBuf};

use super::paths::{self, PathExt};
use super::{Machine, Node, Os};
use crate::base::syntax::shell;

const DEFAULT_PATHEXT: &str = ".COM;.EXE;.BAT;.CMD;.VBS;.JS;.WS;.MSC";
const DEFAULT_UNIX_PATH: &str = "/usr/bin:/bin";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    Found(PathBuf),
    NotExecutable(PathBuf),
    Missing,
    /// It depends on files or variables that this run does not look at.
    Unknown,
}

impl Machine {
    /// Whether `command` is a path, as opposed to a name to search for.
    pub fn names_a_path(&self, command: &str) -> bool {
        command.contains('/') || (self.os == Os::Windows && command.contains('\\'))
    }

    /// Where `way` leads from `cwd` for the system, which takes a `..` after a link from the link's target.
    /// Such a `..` stays in the path, and so does the link.
    pub fn reached(&self, cwd: &Path, way: &str) -> PathBuf {
        let (plain, written) = (cwd.under(way), cwd.join(way));
        if !way.contains("..") || self.os == Os::Windows || self.targets == [Os::Windows] {
            return plain;
        }
        match paths::resolved(&written) {
            real if real == paths::resolved(&plain) => plain,
            real if real.starts_with(paths::resolved(&self.root)) => written.components().collect(),
            outside => outside,
        }
    }

    /// The script that `program` is given. Node takes `..` as text.
    pub fn script_for(&self, program: &str, cwd: &Path, way: &str) -> PathBuf {
        if shell::program_name(program) == "node" { cwd.under(way) } else { self.reached(cwd, way) }
    }

    /// Looks for `command` from `cwd`. `search_path` replaces this machine's `PATH`.
    pub fn program(&self, command: &str, cwd: &Path, search_path: Option<&str>) -> Program {
        if self.names_a_path(command) {
            return self.program_at(&self.reached(cwd, command));
        }
        if !self.reads_user() {
            return Program::Unknown;
        }
        let windows = self.os == Os::Windows;
        let search_path = search_path.or(self.variable("PATH")).unwrap_or(DEFAULT_UNIX_PATH);
        let listed = search_path.split(if windows { ';' } else { ':' });
        let mut best = Program::Missing;
        for folder in windows.then_some(".").into_iter().chain(listed) {
            match self.program_at(&cwd.join(folder.trim_matches('"')).join(command)) {
                found @ Program::Found(_) => return found,
                found @ Program::NotExecutable(_) if best == Program::Missing => best = found,
                _ => {}
            }
        }
        best
    }

    fn windows_program_at(&self, path: &Path) -> Program {
        let extensions = self.variable("PATHEXT").unwrap_or(DEFAULT_PATHEXT).to_lowercase();
        let completed = extensions.split(';').filter(|extension| !extension.is_empty()).map(|extension| {
            let mut name = path.as_os_str().to_owned();
            name.push(extension);
            PathBuf::from(name)
        });
        // Store aliases such as python.exe are links that only the system can follow.
        let mut candidates = path.extension().map(|_| path.to_owned()).into_iter().chain(completed);
        match candidates.find(|path| self.is_taken(path) && !self.is_folder(path)) {
            Some(found) => Program::Found(found),
            None if self.node(path) == Node::OutOfReach => Program::Unknown,
            None => Program::Missing,
        }
    }

    fn program_at(&self, path: &Path) -> Program {
        if self.os == Os::Windows {
            return self.windows_program_at(path);
        }
        match self.node(path) {
            Node::File { executable: true, .. } => Program::Found(path.to_owned()),
            Node::File { .. } => Program::NotExecutable(path.to_owned()),
            Node::OutOfReach => Program::Unknown,
            _ if self.targets == [Os::Windows] => self.windows_program_at(path),
            _ => Program::Missing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing;
    use super::*;

    #[test]
    fn windows_completes_names_from_pathext_and_needs_no_execute_bit() {
        let (_folder, machine) = testing::machine(Os::Windows, &[("bin/npx", ""), ("bin/npx.cmd", "")]);
        let Program::Found(path) = machine.program("npx", &machine.cwd, None) else { panic!() };
        assert_eq!(path.name(), "npx.cmd");
        assert_eq!(machine.program("node", &machine.cwd, None), Program::Missing);
    }

    #[test]
    fn windows_looks_in_the_working_folder_first() {
        let (_folder, machine) = testing::machine(Os::Windows, &[("repo/run.bat", "")]);
        assert!(matches!(machine.program("run.bat", &machine.cwd, None), Program::Found(_)));
    }
}
