//! The words of a command for `sh` or `cmd.exe`. [`super::posix`] finds the commands in text for `sh`.

use super::template;

/// Anything longer is a script, not a plain command.
pub const LONGEST_LINE: usize = 8192;
/// How the substitution starts that gives a repository's root. It is filled in as a variable of this name.
pub const GIT_ROOT: &str = "$(git rev-parse --show-toplevel";
const OPERATORS: &str = ";&|()\n\r";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    Cmd,
}

/// How a variable is written, which decides who could fill it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filler {
    Shell,
    /// `${NAME}` where the shell would leave it alone.
    HostOnly,
}

/// Gives the value of a variable, if it is known.
pub type Fill<'f> = &'f dyn Fn(&str, Filler) -> Option<String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub written: String,
    /// Without quotes, and with known variables filled in.
    pub text: String,
    /// It holds a glob or an unknown variable, so `text` is not the whole truth.
    pub uncertain: bool,
    /// It holds a substitution or a special parameter, from which on `text` is as written.
    pub computed: bool,
    /// An unquoted variable in it holds white space, and would break it in two.
    pub splits: bool,
}

/// The words of the first command in a line for `cmd.exe`, less redirections, and the rest of the line.
/// `None` if a quote is left open, or the line is too long.
pub fn cmd_words<'l>(line: &'l str, fill: Fill) -> Option<(Vec<Word>, &'l str)> {
    let (mut words, mut rest) = (Vec::new(), Some(line.trim()).filter(|line| line.len() <= LONGEST_LINE)?);
    while rest.starts_with(|c| !OPERATORS.contains(c)) {
        let operator = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let redirects = operator.starts_with(['<', '>']);
        if redirects {
            rest = operator.trim_start_matches(['<', '>', '&']).trim_start();
        }
        let word = read_word(&mut rest, Dialect::Cmd, fill)?;
        if !redirects {
            words.push(word);
        }
        rest = rest.trim_start_matches([' ', '\t']);
    }
    Some((words, rest))
}

/// Takes one word off `rest`, which for `sh` is that word alone. `None` if a quote is left open.
pub(super) fn read_word(rest: &mut &str, dialect: Dialect, fill: Fill) -> Option<Word> {
    let (whole, posix) = (*rest, dialect == Dialect::Posix);
    let mut word = Word::default();
    if posix && rest.starts_with('~') {
        let home = fill("HOME", Filler::Shell).filter(|_| rest.starts_with("~/"));
        word.uncertain = home.is_none();
        word.text = home.unwrap_or("~".into());
        *rest = &rest[1..];
    }
    let mut quote = None;
    while let Some(c) = rest.chars().next() {
        if let Some((name, length)) = variable_at(rest, posix, quote) {
            let by_shell = if posix { quote != Some('\'') } else { c == '%' };
            let value = fill(name, if by_shell { Filler::Shell } else { Filler::HostOnly });
            word.uncertain |= value.is_none();
            word.splits |= quote.is_none()
                && name != GIT_ROOT
                && value.as_ref().is_some_and(|value| value.contains(' '));
            word.text.push_str(value.as_deref().unwrap_or(&rest[..length]));
            *rest = &rest[length..];
            continue;
        }
        let ends_word = quote.is_none() && (" \t<>".contains(c) || OPERATORS.contains(c));
        if posix && (ends_word || (matches!(c, '$' | '`') && quote != Some('\''))) {
            word.text.push_str(std::mem::take(rest));
            (word.uncertain, word.computed, quote) = (true, true, None);
        }
        if ends_word || word.computed {
            break;
        }
        *rest = &rest[c.len_utf8()..];
        match (c, quote) {
            _ if quote == Some(c) => quote = None,
            ('"', None) => quote = Some(c),
            ('\'', None) if posix => quote = Some(c),
            ('\\', None | Some('"'))
                if posix && (quote.is_none() || rest.starts_with(['"', '\\', '$', '`', '\n'])) =>
            {
                let escaped = rest.chars().next()?;
                if escaped != '\n' {
                    word.text.push(escaped);
                }
                *rest = &rest[escaped.len_utf8()..];
            }
            _ => {
                word.uncertain |=
                    quote.is_none() && matches!(c, '*' | '?' | '[' | '{' | '^') || (!posix && c == '$');
                word.text.push(c);
            }
        }
    }
    word.written = whole[..whole.len() - rest.len()].into();
    quote.is_none().then_some(word)
}

/// The name of the variable that `rest` starts with, and the length of its use.
fn variable_at(rest: &str, posix: bool, quote: Option<char>) -> Option<(&str, usize)> {
    if let Some(inside) = rest.strip_prefix("${") {
        let end = inside.find(['}', '\n', '\''])?;
        // The default may be another variable, as in `${A:-${B}}`.
        let body =
            &inside[..end + usize::from(inside[..end].contains(":-${") && inside[end..].starts_with("}}"))];
        return inside[body.len()..].starts_with('}').then_some((body, body.len() + 3));
    }
    if let Some(inside) = rest.strip_prefix(GIT_ROOT).filter(|_| posix && quote != Some('\'')) {
        let end = inside.find([')', '(', '\n']).filter(|end| inside[*end..].starts_with(')'))?;
        return Some((GIT_ROOT, GIT_ROOT.len() + end + 1));
    }
    let name = template::identifier_at(rest.strip_prefix(if posix { '$' } else { '%' })?);
    let closed = if posix { quote != Some('\'') } else { rest[1 + name.len()..].starts_with('%') };
    (closed && !name.is_empty()).then_some((name, name.len() + if posix { 1 } else { 2 }))
}

/// A program's name without its folder or Windows extension, in lower case.
pub fn program_name(command: &str) -> String {
    let name = command.rsplit(['/', '\\']).next().unwrap_or(command).to_ascii_lowercase();
    name.strip_suffix(".exe").map(String::from).unwrap_or(name)
}

/// Keywords and builtins of `sh`, `bash` and `cmd.exe`, which no PATH holds.
const BUILTINS: &str = "! . : [ [[ { alias break builtin case cd command continue declare echo eval exec exit export \
    false for function getopts hash if kill let local printf pwd read readonly return set shift source test time \
    times trap true type ulimit umask unset until wait while bg bind caller compgen coproc dirs disown enable fg jobs mapfile \
    readarray select shopt typeset call chdir cls copy date del dir erase md mkdir mklink \
    move pause popd pushd rd rem ren rename rmdir setlocal start title ver";

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.split_whitespace().any(|builtin| builtin.eq_ignore_ascii_case(name))
}

pub fn is_posix_shell(program: &str) -> bool {
    matches!(program_name(program).as_str(), "sh" | "bash" | "zsh" | "dash")
}

/// Whether a shell's option, such as `-eu`, leaves the next word to be its script.
pub fn is_plain_option(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "eluvx".contains(c)))
}

/// Whether these words hand a script's text to a shell, which expands its variables itself.
pub fn runs_inline_script(program: &str, arguments: &[impl AsRef<str>]) -> bool {
    const SHELLS: [&str; 10] =
        ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "pwsh", "powershell", "wsl"];
    let mut words = std::iter::once(program).chain(arguments.iter().map(AsRef::as_ref));
    let takes_text = |flag: &str| {
        let letters = flag.strip_prefix('-').unwrap_or_default();
        letters.eq_ignore_ascii_case("command")
            || (letters.len() <= 4 && !letters.starts_with('-') && letters.contains('c'))
    };
    words.any(|word| SHELLS.contains(&program_name(word).as_str())) && words.any(takes_text)
}

pub fn exits_with(line: &str, status: u8) -> bool {
    line.split("exit ").skip(1).any(|rest| template::identifier_at(rest.trim_start()).parse() == Ok(status))
}

/// What could be a name or a path in a line for any shell, in quoted scripts too.
pub fn mentions(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || "\"'".contains(c) || OPERATORS.contains(c))
}

/// A word in quotes. `None` if `cmd.exe` has no safe way to take it.
pub fn quoted(word: &str, dialect: Dialect) -> Option<String> {
    match dialect {
        Dialect::Posix => Some(format!("'{}'", word.replace('\'', r"'\''"))),
        Dialect::Cmd if word.contains(['"', '%', '\n']) || word.ends_with('\\') => None,
        Dialect::Cmd => Some(format!("\"{word}\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_keeps_backslashes_and_fills_percent_variables() {
        let fill = |name: &str, _| (name == "HOME").then(|| "/h".to_owned());
        let (words, rest) = cmd_words(r#"node "%HOME%\a b.js" 2>&1&& c"#, &fill).unwrap();
        assert_eq!(words.iter().map(|word| &word.text).collect::<Vec<_>>(), ["node", r"/h\a b.js"]);
        assert_eq!(rest, "&& c");
    }
}
