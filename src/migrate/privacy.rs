//! Which files are one person's, and which git would hand to everyone.

use std::path::Path;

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

/// Whether others than its owner could read `copy`, which may be new, and cannot read `original`.
/// Windows has no modes to tell by.
pub fn is_more_readable(copy: &Path, original: &Path) -> bool {
    const READ_BY_OTHERS: u32 = 0o044;
    #[cfg(unix)]
    let mode =
        |path: &Path| path.metadata().map_or(0o777, |found| std::os::unix::fs::MetadataExt::mode(&found));
    #[cfg(not(unix))]
    let mode = |_: &Path| 0o777_u32;
    let (copy, original) = (resolved(copy), resolved(original));
    // A folder that cannot be entered closes what is in it.
    let own_folders = original.ancestors().skip(1).take_while(|folder| !copy.starts_with(folder));
    let readers =
        own_folders.fold(mode(&original), |readers, folder| readers & ((mode(folder) & 0o011) << 2));
    mode(&copy) & READ_BY_OTHERS & !readers != 0
}

pub fn holds_secret(text: &str) -> bool {
    !secrets::to_mask(text).is_empty()
}

/// Whether a variable or a header is plainly no secret: a few words, a small number, a path or a URL.
pub fn is_plain_setting(name: &str, value: &str) -> bool {
    let is_word = |word: &str| {
        let is_upper = !word.contains(char::is_lowercase);
        let is_capitalised = !word.chars().skip(1).any(char::is_uppercase);
        (word.len() <= 16 && word.chars().all(char::is_alphabetic) && (is_upper || is_capitalised))
            || (word.len() <= 5 && word.trim_start_matches('v').chars().all(|c| c.is_ascii_digit()))
    };
    value.is_empty()
        || (!literals::is_secret_name(name)
            && !holds_secret(&format!("{name}={value}"))
            && value.split(|c| " -_./\\:,=~".contains(c)).all(is_word))
}
