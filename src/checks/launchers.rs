//! Which of a command's arguments are paths: the script or folder that it is started from, or one cut at a space.

use std::ops::Range;
use std::path::Path;

use crate::base::{Machine, PathExt, secrets, shell};

const INTERPRETERS: [&str; 19] = [
    "pwsh",
    "powershell",
    "perl",
    "node",
    "bun",
    "deno",
    "tsx",
    "ts-node",
    "python",
    "pythonw",
    "py",
    "uv",
    "sh",
    "bash",
    "zsh",
    "ruby",
    "php",
    "java",
    "dotnet",
];
/// Each starts the program that it is given, in the same folder.
const LAUNCHERS: [&str; 14] = [
    "npx", "bunx", "pnpx", "pnpm", "yarn", "npm", "poetry", "pipenv", "pdm", "rye", "hatch", "bundle", "env",
    "timeout",
];
const SCRIPT_ENDINGS: [&str; 15] =
    ["pl", "js", "mjs", "cjs", "ts", "mts", "py", "sh", "rb", "php", "jar", "dll", "ps1", "cmd", "bat"];
/// Options with which one of `RUNNERS` is told where the server is.
const FOLDER_OPTIONS: [&str; 4] = ["--directory", "--project", "--prefix", "--cwd"];
const RUNNERS: [&str; 5] = ["uv", "npm", "pnpm", "bun", "poetry"];
/// An interpreter's options whose value is a package, a module or a setting, and never the script.
const VALUE_OPTIONS: [&str; 17] = [
    "--run",
    "-X",
    "-W",
    "--with-requirements",
    "--with-editable",
    "--group",
    "--extra",
    "--package",
    "-r",
    "--require",
    "--import",
    "--loader",
    "--experimental-loader",
    "--preload",
    "--env-file",
    "--with",
    "--python",
];

#[derive(Debug, PartialEq, Eq)]
pub struct ScriptArgument {
    pub index: usize,
    /// The command cannot start without it. Otherwise it may be a package's name, or an output.
    pub is_required: bool,
}

pub fn find(command: &str, args: &[String]) -> Option<ScriptArgument> {
    let (program, start) = behind_launchers(command, args);
    let is_value = |index: usize| {
        index > start
            && (VALUE_OPTIONS.contains(&args[index - 1].as_str())
                || program == "uv" && args[index - 1] == "-p")
    };
    let leads_on = |index: usize| {
        let word = args[index].as_str();
        is_value(index)
            || matches!(word, "run" | "-u" | "-r" | "-jar")
            || (program == "uv" && (matches!(word, "-q" | "-s" | "-p") || is_interpreter(word)))
            || (program.starts_with("python")
                && matches!(word, "-B" | "-I" | "-E" | "-S" | "-O" | "-X" | "-W"))
            || (program == "deno" && word == "-A")
            || (matches!(program.as_str(), "pwsh" | "powershell") && is_powershell_option(word))
            || word.starts_with("--")
            || (program == "java" && word.starts_with('-'))
    };
    let is_first = |index: usize| (start..index).all(leads_on);
    let folder = (start..args.len()).find(|index| FOLDER_OPTIONS.contains(&args[*index].as_str()));
    if let Some(option) = folder.filter(|_| RUNNERS.contains(&program.as_str())) {
        let is_required = program == "uv" && args[option] == "--directory" && is_first(option);
        return Some(ScriptArgument { index: option + 1, is_required });
    }
    let index = (start..args.len()).find(|index| is_script(&args[*index]) && !is_value(*index))?;
    // The value of an option such as `--token` is no script, whatever it ends in, and is never shown.
    let is_secret = index > 0 && !secrets::in_argument(&args[index - 1], &args[index]).is_empty();
    // With `--directory=DIR` the path starts elsewhere.
    let is_moved = args[..index]
        .iter()
        .any(|word| word.split_once('=').is_some_and(|(name, _)| FOLDER_OPTIONS.contains(&name)));
    (!is_secret && !shell::runs_inline_script(command, args)).then(|| ScriptArgument {
        index,
        is_required: is_interpreter(&program) && is_first(index) && !is_moved,
    })
}

fn is_powershell_option(word: &str) -> bool {
    ["-noprofile", "-nologo", "-noninteractive", "-executionpolicy", "bypass", "-file"]
        .contains(&&*word.to_ascii_lowercase())
}

/// The program that `cmd /c`, `npx`, `poetry run` or the like starts, and where its own arguments begin.
fn behind_launchers(command: &str, args: &[String]) -> (String, usize) {
    let (mut program, mut start) = (shell::program_name(command), 0);
    loop {
        let is_flag = |word: &&String| match program.as_str() {
            "cmd" => word.len() == 2 && word.starts_with('/'),
            "env" => !word.starts_with('-') && word.contains('='),
            "timeout" => word.starts_with(|c: char| c.is_ascii_digit()),
            "poetry" | "pipenv" | "pdm" | "rye" | "hatch" => word.as_str() == "run",
            "pnpm" | "yarn" | "npm" | "bundle" => matches!(word.as_str(), "exec" | "dlx" | "--"),
            _ => matches!(word.as_str(), "-y" | "--yes" | "--no-install" | "--bun"),
        };
        let next = start + args[start..].iter().take_while(is_flag).count();
        match args.get(next).map(|word| shell::program_name(word)) {
            Some(started) if program == "cmd" && !is_script(&args[next]) => program = started,
            Some(started)
                if LAUNCHERS.contains(&program.as_str())
                    && (is_interpreter(&started) || LAUNCHERS.contains(&started.as_str())) =>
            {
                program = started
            }
            _ => return (program, start),
        }
        start = next + 1;
    }
}

fn is_interpreter(program: &str) -> bool {
    let program = program.split('@').next().unwrap_or(program);
    INTERPRETERS.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

pub fn is_script(word: &str) -> bool {
    let ending = Path::new(word).extension().and_then(|ending| ending.to_str());
    ending.is_some_and(|ending| SCRIPT_ENDINGS.contains(&ending))
        && !["-", "@", "npm:", "jsr:"].iter().any(|start| word.starts_with(start))
        && !word.contains("://")
}

pub const SEPARATORS: [char; 2] = ['/', '\\'];
const MOST_PIECES: usize = 6;
const MOST_WORDS: usize = 64;

/// The neighbours among `words` that, joined with spaces, name something that exists.
pub fn cut_path(machine: &Machine, folder: &Path, words: &[&str]) -> Option<Range<usize>> {
    let words = &words[..words.len().min(MOST_WORDS)];
    let exists = |text: &str| machine.is_taken(&folder.under(text));
    let goes_on = |word: &&&str| {
        !word.is_empty() && !word.starts_with(['/', '\\']) && (**word == "-" || !word.starts_with('-'))
    };
    (0..words.len()).find_map(|start| {
        let first = without_option(words[start]);
        let more = words[start + 1..].iter().take(MOST_PIECES - 1).take_while(goes_on).count();
        (start + 2..=start + 1 + more).map(|end| start..end).find(|range| {
            let rest = words[start + 1..range.end].join(" ");
            let whole = format!("{first} {rest}");
            // Two arguments that each name something may be meant as two.
            whole.contains(SEPARATORS)
                && !first.starts_with(['-', '@'])
                && exists(&whole)
                // In `sh a/../b.sh`, the `..` takes the space away.
                && Path::new("").under(&whole).text().contains(' ')
                && !(exists(first) && exists(&rest))
        })
    })
}

/// The value in `--option=value`.
pub fn without_option(word: &str) -> &str {
    word.split_once('=').filter(|(name, _)| name.starts_with('-')).map_or(word, |(_, value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn required(line: &str) -> Option<String> {
        let words: Vec<_> = line.split(' ').map(String::from).collect();
        let found = find(&words[0], &words[1..]).filter(|argument| argument.is_required)?;
        words.get(found.index + 1).cloned()
    }

    #[test]
    fn the_script_is_found_behind_launchers_and_options() {
        for (line, script) in [
            ("node --require dotenv/config.js --import tsx a.ts", "a.ts"),
            ("cmd /d /c npx -y tsx a.ts", "a.ts"),
            ("uv run --with mcp python a.py", "a.py"),
            ("uv --directory weather run a.py", "weather"),
            (".venv/bin/python3.12 -u a.py", "a.py"),
            ("poetry run python -B a.py", "a.py"),
            ("env A=1 timeout 5s pnpm exec tsx a.ts", "a.ts"),
            ("npx tsx@4 a.ts", "a.ts"),
            ("uv run -p 3.12 --with-requirements r.txt bash a.sh", "a.sh"),
            ("pwsh -NoProfile -File a.ps1", "a.ps1"),
            ("java -Xmx1g -jar a.jar", "a.jar"),
        ] {
            assert_eq!(required(line).as_deref(), Some(script), "{line}");
        }
    }

    #[test]
    fn a_package_or_the_servers_own_argument_is_not_required() {
        for line in [
            "deno run --allow-all npm:tool/cli.js",
            "npx -y three.js",
            "cmd /c npx -y three.js",
            "cmd /c",
            "python -m server --config conf.py",
            "uv run server --directory out",
            "uv tool run a.py",
            "uv run --directory=tools a.py",
            "npx prettier --write a.js",
            "docker run -i image node a.js",
        ] {
            assert_eq!(required(line), None, "{line}");
        }
    }
}
