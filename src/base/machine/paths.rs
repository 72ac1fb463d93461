//! Path arithmetic that leaves links unresolved, as the hosts do.

use std::borrow::Cow;
use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, is_separator};

use super::folder_cache;

pub trait PathExt {
    /// Joins and normalises: no `.` or `..` parts, and this system's separator throughout.
    fn under(&self, relative: impl AsRef<Path>) -> PathBuf;
    /// As `join`, which allocates twice.
    fn child(&self, name: impl AsRef<Path>) -> PathBuf;
    /// As `to_string_lossy`, which is slow on valid text.
    fn text(&self) -> Cow<'_, str>;
    fn name(&self) -> Cow<'_, str>;
    fn stem(&self) -> Cow<'_, str>;
    /// The parent, or the path itself at a file system's root.
    fn folder(&self) -> &Path;
    /// As `strip_prefix`, which is slow where a plain look at the text would do.
    fn below(&self, base: &Path) -> Option<&Path>;
    /// The way from `base` to here, written with `/`; `.` if they are equal.
    fn relative_to(&self, base: &Path) -> String;
}

impl PathExt for Path {
    fn under(&self, relative: impl AsRef<Path>) -> PathBuf {
        let joined = self.child(relative);
        let mut normal = PathBuf::with_capacity(joined.as_os_str().len());
        for part in joined.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = normal.pop(),
                _ => normal.push(part),
            }
        }
        normal
    }

    fn child(&self, name: impl AsRef<Path>) -> PathBuf {
        let mut path = PathBuf::with_capacity(self.as_os_str().len() + 1 + name.as_ref().as_os_str().len());
        path.extend([self, name.as_ref()]);
        path
    }

    fn text(&self) -> Cow<'_, str> {
        self.to_str().map_or_else(|| self.to_string_lossy(), Cow::from)
    }

    fn name(&self) -> Cow<'_, str> {
        Path::new(self.file_name().unwrap_or_default()).text()
    }

    fn stem(&self) -> Cow<'_, str> {
        Path::new(self.file_stem().unwrap_or_default()).text()
    }

    fn folder(&self) -> &Path {
        self.parent().unwrap_or(self)
    }

    fn below(&self, base: &Path) -> Option<&Path> {
        let rest = || self.to_str()?.strip_prefix(base.to_str()?)?.strip_prefix(MAIN_SEPARATOR);
        // `strip_prefix` also drops a spare separator or a `.` at either end.
        let is_plain = |rest: &&str| {
            base.is_absolute()
                && rest.trim_start_matches('.').starts_with(|c| !is_separator(c))
                && rest.ends_with(|c| c != '.' && !is_separator(c))
        };
        rest().filter(is_plain).map(Path::new).or_else(|| self.strip_prefix(base).ok())
    }

    fn relative_to(&self, base: &Path) -> String {
        let shared = self.components().zip(base.components()).take_while(|(a, b)| a == b).count();
        let ups = base.components().skip(shared).map(|_| Cow::from(".."));
        let downs = self.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        let parts: Vec<_> = ups.chain(downs).collect();
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    }
}

/// The path with links resolved, and without Windows' `\\?\` prefix.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    // Other systems also correct the letter case of the last part.
    let may_remember = cfg!(target_os = "linux") && path.is_absolute() && folder_cache::is_on();
    if let (Some(folder), Some(name)) = (path.parent().filter(|_| may_remember), path.file_name())
        // A closing `/` or `/.` would hide that the last part is a link.
        && path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
        && !folder_cache::symlink_metadata(path)?.is_symlink()
    {
        return Ok(folder_cache::real_folder(folder, real)?.join(name));
    }
    dunce::canonicalize(path)
}

/// The path with links resolved as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let resolve = |part: &Path| Some(real(part).ok()?.under(path.strip_prefix(part).ok()?));
    // Asking whether a folder exists costs far less than failing to resolve it.
    path.ancestors()
        .filter(|part| *part == path || folder_cache::exists(part))
        .find_map(resolve)
        .unwrap_or(path.to_owned())
}

/// Whether it starts with a drive, as `C:\x` and `C:/x` do, whatever system this is.
pub fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic())
}

/// Whether a file's name has the extension of a script.
pub fn is_script(name: &str) -> bool {
    let extensions = ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "cmd", "bat"];
    name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// Absolute on some system.
pub fn looks_absolute(text: &str) -> bool {
    text.starts_with(['/', '\\']) || has_drive(text)
}

#[cfg(test)]
mod tests {
    use std::path::MAIN_SEPARATOR_STR;

    use super::*;

    #[test]
    fn joining_normalises() {
        let joined = Path::new("/a/b").under("./../c//d/");
        assert_eq!(joined.relative_to(Path::new("/a")), "c/d");
    }

    #[test]
    fn below_agrees_with_strip_prefix() {
        let root = std::env::temp_dir().join("a");
        for end in ["", "/", "/b", "/.b/c", "//b", "/./b", "/../b", "/b/", "/b/.", "/.", "b/c", "/规"] {
            let path = PathBuf::from(root.text().into_owned() + &end.replace('/', MAIN_SEPARATOR_STR));
            for base in [&root, &root.join(""), &root.join("b"), Path::new("")] {
                let want = path.strip_prefix(base).ok().map(Path::as_os_str);
                assert_eq!(path.below(base).map(Path::as_os_str), want, "{path:?} {base:?}");
            }
        }
    }

    #[test]
    fn relative_paths_may_climb() {
        assert_eq!(Path::new("/r/zcode.json").relative_to(Path::new("/r/web")), "../zcode.json");
        assert_eq!(Path::new("/r").relative_to(Path::new("/r")), ".");
    }
}
