//! Looking at files: every read is bounded, and sees the overlay and the run's reach.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::access_log::Access;
use super::paths::{self, PathExt};
use super::{Machine, Os, folder_cache};
use crate::base::Source;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// What a path leads to, with links followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Missing,
    File {
        bytes: u64,
        executable: bool,
        /// The path's last part is a link to it.
        is_linked: bool,
    },
    Folder,
    /// A FIFO, socket or device.
    Special,
    /// The system refuses to say: a link loop, no permission, or a file where a folder belongs.
    Blocked(io::ErrorKind),
    /// Beyond what a workspace-only run may look at.
    OutOfReach,
}

#[derive(Debug)]
pub enum ReadError {
    Missing,
    Folder,
    Special,
    TooLarge,
    OutOfReach,
    Io(io::Error),
}

/// One name in a folder.
#[derive(Clone, Debug)]
pub struct Child {
    pub name: String,
    pub path: PathBuf,
    pub is_link: bool,
    /// A real folder, as opposed to a link to one.
    pub is_plain_folder: bool,
}

impl Machine {
    pub fn node(&self, path: &Path) -> Node {
        let Some(on_disk) = self.on_disk(path) else { return Node::Missing };
        if self.is_out_of_reach(&on_disk) {
            return Node::OutOfReach;
        }
        let holder = self.overlay.holder(&on_disk);
        let own = folder_cache::symlink_metadata(holder);
        let is_linked = own.as_ref().is_ok_and(fs::Metadata::is_symlink);
        match if is_linked { fs::metadata(holder) } else { own } {
            Ok(found) if found.is_dir() => Node::Folder,
            Ok(found) if found.is_file() => Node::File {
                bytes: found.len(),
                executable: has_execute_bit(&found) || self.overlay.made_executable(&on_disk),
                is_linked,
            },
            Ok(_) => Node::Special,
            Err(_) if let Some(bytes) = self.overlay.new_content(&on_disk) => Node::File {
                bytes: bytes.len() as u64,
                executable: cfg!(not(unix)) || self.overlay.made_executable(&on_disk),
                is_linked,
            },
            Err(_) if self.overlay.makes_folder(path) => Node::Folder,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Node::Missing,
            Err(error) => Node::Blocked(error.kind()),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.node(path), Node::File { .. })
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.node(path) == Node::Folder
    }

    /// When a file or folder was last written. `None` if the overlay has other text for it.
    pub fn modified(&self, path: &Path) -> Option<jiff::Timestamp> {
        let on_disk = self.on_disk(path).filter(|on_disk| !self.is_out_of_reach(on_disk))?;
        let found = fs::metadata(&on_disk).ok()?;
        if found.is_file()
            && self.overlay.may_cover(found.len())
            && let Some(bytes) = self.overlay.content(&on_disk)
            && (found.len() != bytes.len() as u64 || fs::read(&on_disk).ok()? != bytes)
        {
            return None;
        }
        found.modified().ok()?.try_into().ok()
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.on_disk(path).is_some_and(|on_disk| folder_cache::is_link(&on_disk))
    }

    /// Whether anything has this name, even a dangling link.
    pub fn is_taken(&self, path: &Path) -> bool {
        match self.node(path) {
            Node::File { .. } | Node::Folder | Node::Special => true,
            Node::Missing | Node::Blocked(_) => self.is_link(path),
            Node::OutOfReach => self.in_workspace(path) && self.is_link(path),
        }
    }

    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.overlay.real(&self.on_disk(path)?)
    }

    pub fn same_file(&self, a: &Path, b: &Path) -> bool {
        let has_same_real_path = || self.real_path(a).is_some_and(|real| Some(real) == self.real_path(b));
        a == b || (!self.sizes_differ(a, b) && has_same_real_path())
    }

    pub fn same_bytes(&self, a: &Path, b: &Path) -> bool {
        // A size on disk says nothing of the overlay's text.
        !(self.overlay.contents.is_empty() && self.sizes_differ(a, b))
            && matches!((self.read(a), self.read(b)), (Ok(a), Ok(b)) if a == b)
    }

    /// Tells most files apart, for far less than reading them or resolving their paths.
    fn sizes_differ(&self, a: &Path, b: &Path) -> bool {
        let nodes = (self.node(a), self.node(b));
        matches!(nodes, (Node::File { bytes: a, .. }, Node::File { bytes: b, .. }) if a != b)
    }

    /// Whether a workspace path resolves, through a link, to somewhere outside the repository.
    pub fn leads_outside(&self, path: &Path) -> bool {
        let Some(path) = self.on_disk(path) else { return false };
        let inside = path.strip_prefix(&self.root).ok().filter(|_| self.is_not_the_users(&path));
        let depth = inside.map_or(0, |inside| inside.components().count());
        let Some(link) = path.ancestors().take(depth).find(|part| folder_cache::is_link(part)) else {
            return false;
        };
        let root = paths::real(&self.root).unwrap_or_else(|_| self.root.clone());
        // A link whose target is absent here may still point outside, as it will on another machine.
        let target = paths::real(link)
            .or_else(|_| Ok::<_, io::Error>(paths::real(link.folder())?.under(link.read_link()?)));
        target.is_ok_and(|target| !target.starts_with(&root))
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.read_at_most(path, MAX_FILE_BYTES)
    }

    /// The file as its author sees it. Nothing in it is shown if a link takes it out of the repository.
    pub fn source(&self, path: &Path) -> Option<Source> {
        self.source_at_most(path, MAX_FILE_BYTES)
    }

    pub fn source_at_most(&self, path: &Path, most_bytes: u64) -> Option<Source> {
        Some(Source::new(path.into(), self.read_at_most(path, most_bytes).ok()?, self.leads_outside(path)))
    }

    /// Bytes that are not UTF-8 read as U+FFFD.
    pub fn read_text(&self, path: &Path) -> Option<String> {
        Some(String::from_utf8_lossy(&self.read(path).ok()?).into())
    }

    pub fn read_at_most(&self, path: &Path, most_bytes: u64) -> Result<Vec<u8>, ReadError> {
        self.read_found(path, self.node(path), most_bytes)
    }

    /// As [`Self::read_at_most`], for a path that has just been found to lead to `node`.
    pub fn read_found(&self, path: &Path, node: Node, most_bytes: u64) -> Result<Vec<u8>, ReadError> {
        let size = match node {
            Node::File { bytes, .. } if bytes <= most_bytes => bytes,
            Node::File { .. } => return Err(ReadError::TooLarge),
            Node::Missing | Node::Blocked(io::ErrorKind::NotADirectory) => {
                return Err(ReadError::Missing);
            }
            Node::Folder => return Err(ReadError::Folder),
            Node::Special => return Err(ReadError::Special),
            Node::OutOfReach => return Err(ReadError::OutOfReach),
            Node::Blocked(kind) => return Err(ReadError::Io(kind.into())),
        };
        let on_disk = self.on_disk(path).ok_or(ReadError::Missing)?;
        if self.overlay.may_cover(size)
            && let Some(bytes) = self.overlay.content(&on_disk)
        {
            return Ok(bytes.to_vec());
        }
        // Stopping at the size just seen also keeps endless files, such as those of /proc, finite.
        let mut bytes = Vec::with_capacity(size as usize);
        let file = fs::File::open(self.overlay.holder(&on_disk)).map_err(ReadError::Io)?;
        file.take(size).read_to_end(&mut bytes).map_err(ReadError::Io)?;
        Ok(bytes)
    }

    /// Exactly `length` bytes from `start` on, of a file that may be of any size.
    pub fn read_part(&self, path: &Path, start: u64, length: u64) -> Option<Vec<u8>> {
        let on_disk = self.on_disk(path).filter(|_| length <= MAX_FILE_BYTES && self.is_file(path))?;
        let (mut file, mut bytes) =
            (fs::File::open(self.overlay.holder(&on_disk)).ok()?, vec![0; length as usize]);
        file.seek(io::SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(bytes)
    }

    /// A folder's children in byte order. A missing folder has none.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<Child>> {
        match self.node(folder) {
            Node::Folder => {}
            Node::Blocked(kind) if kind != io::ErrorKind::NotADirectory => return Err(kind.into()),
            _ => return Ok(Vec::new()),
        }
        let mut children = Vec::new();
        if let Some(on_disk) = self.on_disk(folder).filter(|on_disk| folder_cache::exists(on_disk)) {
            self.access_log.note(&on_disk, Access::Into);
            for found in fs::read_dir(on_disk)? {
                let found = found?;
                let (name, kind) = (found.file_name(), found.file_type()?);
                children.push(Child {
                    path: folder.child(&name),
                    name: name.into_string().unwrap_or_else(|name| name.to_string_lossy().into()),
                    is_link: kind.is_symlink(),
                    is_plain_folder: kind.is_dir(),
                });
            }
        }
        children.retain(|child| self.overlay.origin(&child.path).is_some());
        children.extend(self.overlay.arrivals(folder).map(|path| Child {
            name: path.name().into(),
            is_link: false,
            is_plain_folder: self.is_folder(&path),
            path,
        }));
        children.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        children.dedup_by(|a, b| a.name == b.name && a.path == b.path);
        Ok(children)
    }

    /// As [`Self::list`], where an unreadable folder is as good as an empty one.
    pub fn children(&self, folder: &Path) -> Vec<Child> {
        self.list(folder).unwrap_or_default()
    }

    /// The path as its folders spell it, if that differs in letter case and Linux is a target.
    pub fn other_spelling(&self, path: &Path) -> Option<PathBuf> {
        if self.os == Os::Linux || !self.targets.contains(&Os::Linux) {
            return None;
        }
        let spelt = respell(&self.root, path.strip_prefix(&self.root).ok()?);
        (spelt.as_os_str() != path.as_os_str()).then_some(spelt)
    }

    fn is_out_of_reach(&self, path: &Path) -> bool {
        !self.reads_user()
            && !self.plugin_folders.iter().any(|folder| path.starts_with(folder))
            && (!self.in_workspace(path) || self.leads_outside(path))
    }

    /// Where a path's bytes really are. `None` if the overlay has moved them away.
    fn on_disk<'p>(&self, path: &'p Path) -> Option<Cow<'p, Path>> {
        let mut path = self.overlay.origin(path)?;
        // Linux standing in for systems that ignore letter case.
        let ignores_case = Os::THIS == Os::Linux && !self.targets.contains(&Os::Linux);
        if ignores_case && let Some(base) = path.ancestors().find(|part| folder_cache::exists(part)) {
            path = respell(base, path.strip_prefix(base).ok()?).into();
        }
        self.access_log.note(&path, Access::At);
        Some(path)
    }
}

fn respell(base: &Path, below: &Path) -> PathBuf {
    below.iter().fold(base.to_owned(), |folder, part| {
        let listed = fs::read_dir(&folder).into_iter().flatten().flatten();
        let alike = listed.map(|found| found.file_name()).filter(|name| name.eq_ignore_ascii_case(part));
        folder.join(alike.max_by_key(|name| name == part).as_deref().unwrap_or(part))
    })
}

#[cfg(unix)]
fn has_execute_bit(found: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn has_execute_bit(_: &fs::Metadata) -> bool {
    true
}

const LONGEST_TARGET: u64 = 1024;
/// What a Markdown file may be a link to. One that names a script means it to be run.
const PROSE: [&str; 5] = ["", "md", "mdc", "markdown", "txt"];

/// A file that holds nothing but the way to another file or a folder.
#[derive(Clone, Debug)]
pub struct LinkText {
    pub path: PathBuf,
    pub written: String,
    pub target: PathBuf,
}

impl Machine {
    pub fn link_as_text(&self, path: &Path) -> Option<LinkText> {
        let Node::File { bytes: ..=LONGEST_TARGET, .. } = self.node(path) else { return None };
        self.link_in(path, &self.read(path).ok()?)
    }

    /// As [`Self::link_as_text`], for a file that has been read already.
    pub fn link_in(&self, path: &Path, bytes: &[u8]) -> Option<LinkText> {
        let text = (bytes.len() as u64 <= LONGEST_TARGET).then(|| str::from_utf8(bytes))?.ok()?;
        let written = text.trim_end_matches(['\r', '\n']);
        if written.is_empty() || written.contains(char::is_control) {
            return None;
        }
        let target = path.folder().under(written.replace('\\', "/"));
        let [own, theirs] = [path, &target].map(|path| path.extension().unwrap_or_default());
        // Git adds no line end, and a script of one line usually has one.
        let is_exact = written == text;
        let is_link = match self.node(&target) {
            Node::File { .. } if own == "md" => PROSE.iter().any(|known| theirs == *known),
            Node::File { .. } => is_exact || own == "json",
            Node::Folder => (is_exact || written.contains('/')) && own != "md" && !path.starts_with(&target),
            _ => {
                let leads_away = written.starts_with("../") || written.starts_with('/');
                is_exact && leads_away && own == theirs && !written.contains(' ')
            }
        };
        (is_link && target != path && !self.leads_outside(path)).then(|| LinkText {
            path: path.into(),
            written: written.into(),
            target,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{ScopeFilter, testing};
    use super::*;

    #[test]
    fn a_workspace_run_cannot_read_the_home_folder() {
        let (_folder, mut machine) = testing::machine(Os::THIS, &[("home/a", "x")]);
        machine.scope = ScopeFilter::Workspace;
        assert!(matches!(machine.read(&machine.home.join("a")), Err(ReadError::OutOfReach)));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_seen_among_plain_neighbours() {
        let (_folder, machine) = testing::machine(Os::THIS, &[("repo/s/a/x", ""), ("home/b/x", "")]);
        std::os::unix::fs::symlink(machine.home.join("b"), machine.root.join("s/b")).unwrap();
        std::os::unix::fs::symlink(&machine.home, machine.root.join("t")).unwrap();
        let outside = ["s/a/x", "s/b/x", "t/b/x"].map(|path| machine.leads_outside(&machine.root.join(path)));
        assert_eq!(outside, [false, true, true]);
    }

    #[test]
    fn letter_case_is_ignored_when_linux_is_no_target() {
        let (_folder, machine) = testing::machine(Os::Windows, &[("repo/a/skill.md", "x")]);
        assert_eq!(machine.read(&machine.cwd.under("A/SKILL.md")).unwrap(), b"x");
    }

    #[test]
    fn a_spelling_that_would_fail_on_linux_is_noticed() {
        let (_folder, mut machine) = testing::machine(Os::Macos, &[("repo/a/skill.md", "x")]);
        machine.targets.push(Os::Linux);
        let real = machine.cwd.under("a/skill.md");
        assert_eq!(machine.other_spelling(&real), None);
        assert_eq!(machine.other_spelling(&machine.cwd.under("a/SKILL.md")), Some(real));
    }
}
