//! The commands that zdiag suggests. Every name or path in one is quoted here, for the user's shell.

use std::ops::Range;
use std::sync::OnceLock;

use super::shell::{self, Dialect};

/// How a suggested command starts, in a text's backticks.
const OPENINGS: [&str; 8] = [
    "zdiag ",
    "zcode plugins ",
    "chmod +x ",
    "git add ",
    "git log ",
    "git status ",
    "git ls-files -s ",
    "git checkout ",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Posix,
    /// A program cannot tell cmd from PowerShell, so it gets double quotes, which both read. What
    /// either would expand in them is spelt for PowerShell, and is harmless text to cmd.
    Windows,
}

#[derive(Clone)]
pub enum Argument {
    Name(String),
    Path(String),
    /// The rest of a path that starts at a POSIX shell's home folder.
    UnderHome(String),
}

/// An option of this run that a suggested `zdiag` command may need too.
pub struct CarriedOption {
    pub flag: &'static str,
    /// The flag and its values, quoted, after a space.
    pub words: String,
    /// Asked about what follows `zdiag` in the command.
    pub is_needed_by: fn(&str) -> bool,
}

static CARRIED: OnceLock<Vec<CarriedOption>> = OnceLock::new();

/// Sets the options once for the process, like the language.
pub fn carry(options: Vec<CarriedOption>) {
    if !options.is_empty() {
        _ = CARRIED.set(options);
    }
}

/// Adds the options that a `zdiag` command needs and does not have.
pub fn with_options(command: &str) -> String {
    let rest = command.strip_prefix("zdiag").filter(|rest| rest.is_empty() || rest.starts_with(' '));
    let Some((options, rest)) = CARRIED.get().zip(rest) else { return command.into() };
    // A message may be made of others, whose commands have their options already.
    let rest = options.iter().fold(rest, |rest, option| {
        let after = rest.strip_prefix(&option.words);
        after.filter(|after| after.is_empty() || after.starts_with(' ')).unwrap_or(rest)
    });
    let own: Vec<_> = rest.split(' ').take_while(|word| *word != "--").collect();
    let needed = options.iter().filter(|option| (option.is_needed_by)(rest) && !own.contains(&option.flag));
    format!("zdiag{}{rest}", needed.map(|option| &*option.words).collect::<String>())
}

/// Gives their options to the commands in a message. Its template tells them from the user's own text.
pub fn in_message(template: &str, message: String) -> String {
    if CARRIED.get().is_none() || !template.contains("`zdiag") {
        return message;
    }
    let (mut carried, mut end) = (String::new(), 0);
    for (at, _) in message.match_indices("`zdiag") {
        let Some(length) = message[at + 1..].find('`').filter(|_| at >= end) else { continue };
        carried += &message[end..=at];
        end = at + 1 + length;
        carried += &with_options(&message[at + 1..end]);
    }
    carried + &message[end..]
}

/// Where a text's suggested commands are, backticks included. A quoted word never holds one.
pub fn commands(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices('`') {
        let rest = &text[at + 1..];
        if found.last().is_none_or(|last| last.end <= at)
            && OPENINGS.iter().any(|start| rest.starts_with(start))
        {
            found.extend(rest.find('`').map(|length| at..at + length + 2));
        }
    }
    found
}

impl Shell {
    /// Fills each word of `template` that is a `{placeholder}`.
    pub fn command(self, template: &str, argument: impl Fn(&str) -> Option<Argument>) -> String {
        let (mut words, mut last) = (Vec::new(), Vec::new());
        for word in template.split(' ') {
            match word.strip_prefix('{').and_then(|word| argument(word.strip_suffix('}')?)) {
                None => words.push(word.to_owned()),
                Some(Argument::Name(name)) if name.starts_with('-') => {
                    match words.pop_if(|option| option.starts_with("--")) {
                        Some(option) => words.push(self.quote(&format!("{option}={name}"))),
                        None => last.push(self.quote(&name)),
                    }
                }
                Some(Argument::Path(path)) if path.starts_with('-') => {
                    words.push(self.quote(&format!("./{path}")))
                }
                Some(Argument::Name(text) | Argument::Path(text)) => words.push(self.quote(&text)),
                Some(Argument::UnderHome(rest)) => words.push(format!("~/{}", self.quote(&rest))),
            }
        }
        if !last.is_empty() {
            words.push("--".into());
        }
        with_options(&[words, last].concat().join(" "))
    }

    fn quote(self, word: &str) -> String {
        if !word.is_empty() && !word.starts_with(['@', '-']) && word.chars().all(is_plain) {
            return word.into();
        }
        // Quotes do not protect these: a terminal, a Markdown span or a CI log takes them first,
        // fish and Git Bash read `\`, and PowerShell reads curly quotes.
        let is_awkward = |c: char| {
            c.is_control()
                || matches!(c, '`' | '\\' | '\u{2000}'..='\u{206f}' | '\u{feff}')
                || (c == '#' && word.contains("##["))
                || (self == Self::Windows && "\"$%!".contains(c))
        };
        let spell = |c: char| match self {
            Self::Posix if is_awkward(c) || "'%-!".contains(c) => {
                c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
            }
            Self::Windows if is_awkward(c) => format!("$([char]{})", u32::from(c)),
            _ => c.to_string(),
        };
        let spelt_out: String = word.chars().map(spell).collect();
        match self {
            Self::Windows => format!("\"{spelt_out}\""),
            Self::Posix if word.contains(is_awkward) => format!("\"$(printf '{spelt_out}')\""),
            Self::Posix => shell::quoted(word, Dialect::Posix).unwrap_or_default(),
        }
    }
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "_-./:@".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_quotes_that_cmd_and_powershell_share() {
        for (name, want) in [
            ("C:/a/b.ps1", "x C:/a/b.ps1 -v"),
            ("it's R&D; (a)", r#"x "it's R&D; (a)" -v"#),
            ("$(a)", r#"x "$([char]36)(a)" -v"#),
            ("%A%\"&b”", r#"x "$([char]37)A$([char]37)$([char]34)&b$([char]8221)" -v"#),
            ("-a.b", r#"x -v -- "-a.b""#),
        ] {
            assert_eq!(Shell::Windows.command("x {a} -v", |_| Some(Argument::Name(name.into()))), want);
        }
    }
}
