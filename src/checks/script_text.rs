//! Whether a script's bytes reach the interpreter that they were written for.

use std::path::Path;

use crate::base::posix::{self, CommandList};
use crate::base::{Encoding, Machine, Os, Patch, PathExt, Source, Span, shell};
use crate::model::{Change, Safety, Severity};
use crate::rules::{Draft, Rule, files, messages, scripts as rules};

const LARGEST_SCRIPT: u64 = 1 << 20;
/// An interpreter, its files' extensions, and starts of lines that no shell script has.
const LANGUAGES: [(&str, &[&str], &[&str]); 6] = [
    ("node", &["js", "mjs", "cjs", "ts"], &["const ", "import {", "console.", "process.", "require("]),
    ("python3", &["py"], &["import sys", "import json", "import os", "import re", "from ", "def ", "print("]),
    ("ruby", &["rb"], &["puts "]),
    ("perl", &["pl"], &["use strict", "my $"]),
    ("php", &["php"], &["<?php"]),
    ("pwsh", &["ps1"], &[]),
];

pub struct Script<'a, 's> {
    pub machine: &'a Machine,
    pub path: &'a Path,
    /// Starts a finding on the command that names the script.
    pub at: &'a dyn Fn(&'static Rule) -> Draft<'s>,
    /// The shell that takes a file without `#!`, if it is not `/bin/sh`.
    pub shell: Option<&'a str>,
}

impl<'s> Script<'_, 's> {
    /// The missing execute bit, after whatever would make setting it do harm.
    pub fn not_executable(&self) -> Vec<Draft<'s>> {
        let draft = self.draft(&files::SCRIPT_NOT_EXECUTABLE);
        match self.run_directly().filter(|fault| !fault.is_info()) {
            Some(fault) => vec![fault, draft.hint(messages::FIX_SCRIPT_FIRST)],
            None => vec![draft.change(Safety::Safe, self.path, Change::MakeExecutable)],
        }
    }

    pub fn run_directly(&self) -> Option<Draft<'s>> {
        let source = self.read()?;
        let text = source.text.as_str();
        let start =
            text.len() - text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace()).len();
        let first_line = text[start..].split('\n').next()?;
        if !first_line.starts_with("#!") {
            let Some(interpreter) = self.language(&text[start..]) else { return self.crlf(&source) };
            let draft = self.draft(&rules::SCRIPT_SHEBANG_MISSING).with("interpreter", interpreter);
            let opening = format!("#!/usr/bin/env {interpreter}\n");
            return Some(self.fixed(draft, Safety::Unsafe, &source, start, opening));
        }
        if start == 0 && source.encoding != Encoding::Utf16 {
            let draft = first_line.ends_with('\r').then(|| self.draft(&files::SCRIPT_CRLF_SHEBANG))?;
            return Some(self.fixed(draft, Safety::Safe, &source, 0, String::new()));
        }
        let names =
            |shell: &str| first_line.split_whitespace().any(|word| shell::program_name(word) == shell);
        let draft = match source.encoding {
            Encoding::Utf16 => self.draft(&rules::SCRIPT_SHEBANG_HIDDEN),
            // The shell that takes it is the one that it asks for.
            _ if !text.contains('\r') && names(&shell::program_name(self.shell.unwrap_or("sh"))) => {
                return Some(self.draft(&rules::SCRIPT_SHEBANG_HIDDEN).info_if(true));
            }
            _ if names("bash") => self.draft(&rules::SCRIPT_SHEBANG_HIDDEN).severity(Severity::Warning),
            _ => self.draft(&rules::SCRIPT_SHEBANG_HIDDEN),
        };
        let draft = draft.note_if(source.has_bom(), messages::STARTS_WITH_BOM);
        Some(self.fixed(draft, Safety::Safe, &source, start, String::new()))
    }

    pub fn run_by(&self, program: &str) -> Option<Draft<'s>> {
        shell::is_posix_shell(program).then(|| self.crlf(&self.read()?))?
    }

    /// A carriage return in a comment or in quotes does no harm.
    fn crlf(&self, source: &Source) -> Option<Draft<'s>> {
        let has_crlf = |text: &str| text.contains("\r\n");
        (has_crlf(&source.text) && has_crlf(&posix::parse_as_written(&source.text).code))
            .then(|| self.fixed(self.draft(&rules::SCRIPT_CRLF), Safety::Safe, source, 0, String::new()))
    }

    /// The interpreter that text without `#!` needs, if `sh` surely will not do.
    fn language(&self, text: &str) -> Option<&'static str> {
        let restarts_itself = text.lines().take(10).any(|line| line.contains("exec") && line.contains("$0"));
        if restarts_itself || text.is_empty() {
            return None;
        }
        let (extension, list) = (self.path.extension().unwrap_or_default(), posix::parse_as_written(text));
        let by_name =
            LANGUAGES.iter().find(|(_, extensions, _)| extensions.iter().any(|known| extension == *known));
        let by_text = || {
            let opens_a_line = |start: &&str| list.code.lines().any(|line| line.starts_with(start));
            LANGUAGES.iter().find(|(.., starts)| starts.iter().any(opens_a_line))
        };
        let needs_bash = || self.shell.is_none() && bash_syntax_under_dash(self.machine, &list).is_some();
        by_name.or_else(by_text).map(|(name, ..)| *name).or_else(|| needs_bash().then_some("bash"))
    }

    /// `None` for a binary, and where only Windows matters.
    fn read(&self) -> Option<Source> {
        let source = (self.machine.targets != [Os::Windows])
            .then(|| self.machine.source_at_most(self.path, LARGEST_SCRIPT))??;
        (source.text.starts_with("#!") || !source.text.contains('\0')).then_some(source)
    }

    fn draft(&self, rule: &'static Rule) -> Draft<'s> {
        (self.at)(rule).path("script", self.path)
    }

    /// Offers to put `opening` in place of the text before `start`, and to end every line with LF.
    fn fixed(
        &self,
        draft: Draft<'s>,
        safety: Safety,
        source: &Source,
        start: usize,
        opening: String,
    ) -> Draft<'s> {
        if source.encoding != Encoding::Utf8 {
            return draft;
        }
        let head = (start > 0 || !opening.is_empty()).then(|| (Span::new(0, start), opening));
        let returns = source.text.match_indices("\r\n").filter(|(at, _)| *at >= start);
        let edits =
            head.into_iter().chain(returns.map(|(at, _)| (Span::new(at, at + 1), String::new()))).collect();
        let change = Change::Patch(Patch { edits, claim: Span::new(0, source.text.len()) }.into());
        draft.change(safety, self.path, change)
    }
}

/// Syntax that only bash has, where `/bin/sh` is or may be dash.
pub fn bash_syntax_under_dash(machine: &Machine, list: &CommandList) -> Option<&'static str> {
    let is_dash = || machine.real_path(Path::new("/bin/sh")).is_some_and(|shell| shell.name() == "dash");
    list.bash_syntax.filter(|_| machine.targets.contains(&Os::Linux) && (!machine.reads_user() || is_dash()))
}
