//! Which files are one person's, and which git would hand to everyone.

use std::path::Path;

use serde_json::Value;

use crate::base::paths::resolved;
use crate::base::{Machine, literals, secrets};

/// Whether git keeps this workspace file, or what it links to, out of the repository.
pub fn is_kept_from_git(machine: &Machine, path: &Path) -> bool {
    let behind_links =
        resolved(path).strip_prefix(resolved(&machine.root)).map(|rest| machine.root.join(rest));
    let is_kept = |path: &Path| path.starts_with(machine.root.join(".git")) || machine.git_ignores(path);
    machine.in_repository
        && (is_hidden_from_git(machine, path)
            || is_kept(path)
            || behind_links.is_ok_and(|real| real != path && is_kept(&real)))
}

pub fn lies_outside(machine: &Machine, path: &Path) -> bool {
    !resolved(path).starts_with(resolved(&machine.root))
}

/// Whether git tracks a file and has been told not to see its changes, as with `skip-worktree`.
fn is_hidden_from_git(machine: &Machine, path: &Path) -> bool {
    machine.is_executable_in_git(path).is_some() && !machine.git_shares(path)
}

/// Whether a user's file lies in a repository of dotfiles that does not see it.
pub fn is_kept_from_dotfiles(machine: &Machine, path: &Path) -> bool {
    machine.git_ignores_where_it_lies(path) == Some(true) || is_hidden_from_git(machine, path)
}

pub fn holds_secret(text: &str) -> bool {
    !secrets::to_mask(text).is_empty()
}

/// The first of a server's values that is not known to be harmless, such as `env.DB` or `args[1]`.
pub fn doubtful_key(server: &Value) -> Option<String> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut values = Vec::new();
    for map in ["env", "headers"] {
        let members = server[map].as_object().into_iter().flatten();
        values.extend(members.map(|(name, value)| (format!("{map}.{name}"), name.clone(), text(value))));
    }
    let mut flag = String::new();
    for (index, word) in server["args"].as_array().into_iter().flatten().map(text).enumerate() {
        let next = if word.starts_with('-') && !word.contains('=') { word.clone() } else { String::new() };
        let own = std::mem::replace(&mut flag, next);
        values.push((
            format!("args[{index}]"),
            if word.starts_with('-') { String::new() } else { own },
            word,
        ));
    }
    values.push(("url".into(), String::new(), text(&server["url"])));
    values.push(("oauth.clientSecret".into(), "secret".into(), text(&server["oauth"]["clientSecret"])));
    values.into_iter().find(|(_, name, value)| !is_plain(name, value)).map(|(key, ..)| key)
}

/// Whether the value of a variable, header or flag is plainly no secret: words, small numbers, a path or a URL.
fn is_plain(name: &str, value: &str) -> bool {
    let written = regex!(r"\$\{[A-Za-z0-9_:.]+\}|\$[A-Z_]+").replace_all(value, "");
    if matches!(written.trim(), "" | "Bearer") {
        return true;
    }
    // These flags often take a password or a token, and otherwise a port, a package or a transport.
    let may_be_login = matches!(name, "-p" | "-t" | "-k")
        && !value.contains('/')
        && !matches!(value, "stdio" | "sse" | "http" | "streamable-http")
        && value.contains(char::is_alphabetic);
    if may_be_login || literals::is_secret_name(name) || holds_secret(&format!("{name}={value}")) {
        return false;
    }
    let is_product = ["model", "version", "region"].iter().any(|end| name.to_lowercase().ends_with(end));
    // A path keeps its drive letter, or it would be looked for on the current drive.
    let piece = regex!(r#"([A-Za-z]:[/\\])?[^\s:=,;|&?"'()\[\]{}<>]+"#);
    let mut pieces = piece.find_iter(&written).map(|found| found.as_str());
    pieces.all(|piece| {
        // A folder that exists is no secret, whatever its name.
        let path = Path::new(piece);
        let existing = path.ancestors().find(|it| it.is_absolute() && it.parent().is_some() && it.exists());
        let rest = existing.and_then(|it| path.strip_prefix(it).ok()?.to_str()).unwrap_or(piece);
        are_words(rest, is_product || piece.trim_start_matches('-').contains(['/', '\\', '.', '-']))
    })
}

/// In the name of a product or a path, a word may be long or numbered, as `context7` is. Alone, that is a password.
fn are_words(text: &str, is_name: bool) -> bool {
    let cased = r"[A-Z]{0,16}|[A-Z]?[a-z]{1,15}|[A-Z]?[a-z]{2,12}([A-Z][a-z]{2,12}){1,3}";
    let plain = regex!(&format!(r"^({cased}|[^\x00-\x7f]+|v?[0-9]{{1,5}}|20[0-9]{{6}}|python3|sqlite3)$"));
    let in_name = regex!("^([A-Z]?[a-z]{1,12}[0-9]{1,2}[a-z]?|[0-9]{1,3}[a-zB]|[a-z]{16,20})$");
    let others: Vec<_> =
        text.split(|c| "-_./\\:~@+^*".contains(c)).filter(|word| !plain.is_match(word)).collect();
    others.is_empty() || (is_name && others.len() <= 2 && others.iter().all(|word| in_name.is_match(word)))
}
