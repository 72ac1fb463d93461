//! What may be said of a set-up in public. A value passes only if it is plainly a harmless name.

use std::path::Path;

use super::Report;
use crate::base::{Machine, secrets};
use crate::rules::Value;

const WITHHELD: &str = "…";
const LONGEST_NAME: usize = 64;
/// Chinese has no spaces, so only its length tells a sentence from a name.
const MOST_IDEOGRAPHS: usize = 8;
/// A shorter private word is withheld only where it stands by itself.
const DISTINCTIVE_BYTES: usize = 5;
const PRIVATE_VARIABLES: [&str; 7] =
    ["USER", "USERNAME", "LOGNAME", "SUDO_USER", "HOSTNAME", "COMPUTERNAME", "USERDOMAIN"];
const HOME_VARIABLES: [&str; 2] = ["HOME", "USERPROFILE"];
/// A dot anywhere else in a name may be that of a host.
const EXTENSIONS: [&str; 11] =
    [".local.json", ".json", ".jsonc", ".md", ".toml", ".sh", ".py", ".js", ".mjs", ".ps1", ".exe"];
/// The folders that a user's name follows in a path.
const HOMES: [&str; 2] = ["home", "Users"];

/// The placeholders of the catalogue that hold a name, a key, or the catalogue's own words. All others are withheld.
const NAMES: [&str; 12] = [
    "name",
    "meant",
    "event",
    "matcher",
    "program",
    "interpreter",
    "variable",
    "placeholder",
    "skill",
    "tool",
    "secret",
    "syntax",
];
const FILES: [&str; 3] = ["program", "script", "folder"];
const KEYS: [&str; 2] = ["key", "subject"];
const SECTIONS: [&str; 10] =
    ["hooks", "events", "mcp", "servers", "mcpServers", "skills", "plugins", "features", "ui", "network"];
const OWN_WORDS: [&str; 13] = [
    "host", "agent", "release", "version", "rule", "verify", "events", "size", "limit", "length", "wanted",
    "time", "seconds",
];

#[derive(Clone, Debug)]
pub struct Anonymizer {
    /// The names of the user, of this computer and of servers' hosts, as their `letters`.
    private: Vec<String>,
}

impl Anonymizer {
    pub fn new(machine: &Machine, report: &Report) -> Self {
        let variable = |name: &&str| machine.variables().get(*name);
        let homes = HOME_VARIABLES.iter().filter_map(variable).map(Path::new).chain([machine.home.as_path()]);
        let users = homes.filter_map(|home| Some(home.file_name()?.to_string_lossy().into_owned()));
        let urls = report.entries.iter().filter_map(|entry| entry.declaration()?.node.text("url"));
        let used = report.entries.iter().filter_map(|entry| Some(entry.transport()?.remote()?.url.as_str()));
        let host = |url: &str| {
            let whole = if url.contains("://") { url.into() } else { format!("http://{url}") };
            Some(url::Url::parse(&whole).ok()?.host_str()?.to_owned())
        };
        let computer = gethostname::gethostname().to_string_lossy().into_owned();
        let hosts = urls.chain(used).filter_map(host).chain([computer]).flat_map(with_short_name);
        let words = PRIVATE_VARIABLES.iter().filter_map(variable).cloned().chain(users).chain(hosts);
        Self { private: words.map(|word| letters(&word)).filter(|word| !word.is_empty()).collect() }
    }

    /// What may stand for `value` in the catalogue's `{placeholder}`.
    pub fn vet(&self, machine: &Machine, placeholder: &str, value: &Value) -> Value {
        match value {
            Value::Number(_) | Value::Words(_) => value.clone(),
            Value::Path(path) => self.path(machine, path).into(),
            Value::Text(text) | Value::Quoted(text) if KEYS.contains(&placeholder) => {
                let path = text.trim_matches('`');
                text.replace(path, &self.key_path(path)).into()
            }
            Value::Text(text) | Value::Quoted(text) if FILES.contains(&placeholder) && is_a_path(text) => {
                self.path(machine, &machine.expand_home(&machine.cwd, text)).into()
            }
            Value::Text(text) | Value::Quoted(text) => {
                let is_harmless = match NAMES.contains(&placeholder) {
                    true => self.is_harmless(text.trim_start_matches('/')),
                    false => matches!(value, Value::Text(_)) && OWN_WORDS.contains(&placeholder),
                };
                if is_harmless { text.as_str() } else { WITHHELD }.into()
            }
        }
    }

    /// Below the hosts' own sections, a dot may belong to a name, so only the last key is kept.
    fn key_path(&self, path: &str) -> String {
        let parts: Vec<&str> = path.split('.').collect();
        let own = parts.iter().take_while(|part| SECTIONS.contains(part) || part.ends_with(']')).count();
        let is_kept =
            |index: usize| (index < own || index + 1 == parts.len()) && self.is_harmless(parts[index]);
        joined((0..parts.len()).map(|index| if is_kept(index) { parts[index] } else { WITHHELD }), ".")
    }

    /// From the repository, or from a settings folder in `~`. Of any other path, only the end.
    pub fn path(&self, machine: &Machine, path: &Path) -> String {
        const KEPT_AT_THE_END: usize = 2;
        let shown = super::portable(machine, path);
        let parts: Vec<&str> = shown.split('/').collect();
        let is_settings = |folder: &str| folder.starts_with('.') || ["AppData", "Library"].contains(&folder);
        let start = match parts[..] {
            _ if machine.in_workspace(path) => 0,
            ["~", folder, ..] if is_settings(folder) => 0,
            ["~"] | ["~", _] => 0,
            _ => parts.len().saturating_sub(KEPT_AT_THE_END).max(1),
        };
        let vetted = (start..parts.len()).map(|index| {
            let is_a_user = index > 0 && HOMES.contains(&parts[index - 1]);
            let stem =
                EXTENSIONS.iter().find_map(|end| parts[index].strip_suffix(end)).unwrap_or(parts[index]);
            let is_harmless = stem == "~" || self.is_harmless(stem.trim_start_matches('.'));
            if is_harmless && !is_a_user { parts[index] } else { WITHHELD }
        });
        joined((start > 0).then_some(WITHHELD).into_iter().chain(vetted), "/")
    }

    fn is_harmless(&self, name: &str) -> bool {
        let (lower, run_together) = (name.to_lowercase(), letters(name));
        let has_part =
            |word: &str, is_inside: fn(char) -> bool| lower.split(|c| !is_inside(c)).any(|part| part == word);
        let is_in_it = |word: &String| match word.len() < DISTINCTIVE_BYTES {
            true => {
                run_together == *word
                    || has_part(word, char::is_alphabetic)
                    || has_part(word, char::is_alphanumeric)
            }
            false => run_together.contains(word),
        };
        name.len() <= LONGEST_NAME
            && name.chars().filter(|c| !c.is_ascii()).count() <= MOST_IDEOGRAPHS
            && name.chars().all(|c| c.is_alphanumeric() || "-_:|*$[]()".contains(c))
            && secrets::by_shape("", name).is_empty()
            && secrets::mask(name) == name
            && !self.private.iter().any(is_in_it)
    }
}

/// The letters and digits in lower case, so that `John Smith` and `john.smith` are one name.
fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A host also goes by its first label, unless that is as common as `api` or `mcp`.
fn with_short_name(host: String) -> impl Iterator<Item = String> {
    let is_telling = |label: &&str| {
        let is_numbered = label.starts_with(char::is_alphabetic) && label.ends_with(char::is_numeric);
        (label.len() >= DISTINCTIVE_BYTES || is_numbered) && !SECTIONS.contains(label)
    };
    host.split('.').next().filter(is_telling).map(String::from).into_iter().chain([host])
}

fn is_a_path(text: &str) -> bool {
    text.contains(['/', '\\']) && !text.contains("//") && !text.contains(char::is_whitespace)
}

fn joined<'p>(parts: impl Iterator<Item = &'p str>, separator: &str) -> String {
    let mut parts: Vec<_> = parts.collect();
    parts.dedup_by(|a, b| a == b && *a == WITHHELD);
    parts.join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::{Os, testing};

    fn anonymizer() -> Anonymizer {
        Anonymizer { private: ["li", "marguerite", "buildbox"].map(String::from).into() }
    }

    #[test]
    fn only_plain_names_pass() {
        let is_harmless = |name: &str| anonymizer().is_harmless(name);
        assert!(["lint", "Bash|Write", "代码审查", "git:push"].into_iter().all(is_harmless));
        let private =
            ["Li-notes", "margueriteskills", "buildbox:80", "db.corp", "10.0.0.1", "a@b", "two words"];
        assert!(!private.into_iter().any(is_harmless));
    }

    #[test]
    fn a_key_path_loses_the_names_in_it() {
        assert_eq!(anonymizer().key_path("mcp.servers.db.corp.timeout"), "mcp.servers.….timeout");
        assert_eq!(anonymizer().key_path("hooks.events.Stop[0].matcher"), "hooks.events.Stop[0].matcher");
    }

    #[test]
    fn a_path_keeps_what_helps() {
        let (_folder, machine) = testing::machine(Os::THIS, &[]);
        let shown = |path: std::path::PathBuf| anonymizer().path(&machine, &path);
        assert_eq!(shown(machine.home.join(".zcode/cli/config.json")), "~/.zcode/cli/config.json");
        assert_eq!(shown(machine.root.join(".zcode/skills/db.corp/SKILL.md")), ".zcode/skills/…/SKILL.md");
        assert_eq!(shown(machine.home.join("clients/acme/lint/SKILL.md")), "…/lint/SKILL.md");
        assert_eq!(shown("/mnt/c/Users/other/AGENTS.md".into()), "…/AGENTS.md");
    }
}
