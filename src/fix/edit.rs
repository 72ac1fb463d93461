//! One edit that findings ask for, and its effect on the overlay.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{SkipReason, disk};
use crate::base::json::FaultKind;
use crate::base::source::utf16_units;
use crate::base::{Machine, Patch, PathExt, Span, json, paths, secrets, shorten, threads};
use crate::engine::Finding;
use crate::model::{Change, Fix, Safety, agents};

/// A piece of the user's text that an edit takes out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deleted {
    /// With all that it holds.
    Key(String),
    Comment,
    Value,
    /// The hooks and servers that go with those, in words.
    Entries(String),
}

#[derive(Clone)]
pub struct Edit<'r> {
    pub autofix: &'r Fix,
    /// Where its file really is, before any move. Two paths may be one file.
    pub real: PathBuf,
    pub findings: Vec<&'r Finding>,
}

impl Edit<'_> {
    pub fn target(&self) -> Option<&Path> {
        if let Change::MoveTo(target) = &self.autofix.change { Some(target) } else { None }
    }

    pub fn rewrites(&self) -> bool {
        matches!(self.autofix.change, Change::Patch(_) | Change::ToUtf8)
    }

    /// Guesses wait until nothing certain is left, and moves come last.
    fn turn(&self) -> (bool, Safety) {
        (self.target().is_some(), self.autofix.safety)
    }

    fn clashes_with(&self, other: &Self) -> bool {
        match (&self.autofix.change, &other.autofix.change) {
            (Change::Patch(a), Change::Patch(b)) => a.claim.touches(b.claim),
            _ => self.rewrites() && other.rewrites(),
        }
    }

    /// What it takes out of `text` without putting anything in its place.
    pub fn deletions(&self, text: &[u8]) -> Vec<Deleted> {
        let has_words = |text: &str| text.contains(char::is_alphanumeric);
        let Change::Patch(patch) = &self.autofix.change else { return Vec::new() };
        if self.autofix.safety == Safety::Safe || patch.edits.iter().any(|(_, new)| has_words(new)) {
            return Vec::new();
        }
        let name = |piece: &str| {
            let piece = piece.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            let key = piece.strip_prefix('"').and_then(|rest| rest.split_once('"'));
            match key.filter(|(_, rest)| rest.trim_start().starts_with(':')) {
                Some((key, _)) => Deleted::Key(shorten(&secrets::mask(key), 60).into()),
                None if piece.starts_with(['/', '#']) => Deleted::Comment,
                None => Deleted::Value,
            }
        };
        let pieces =
            patch.edits.iter().filter_map(|(span, _)| str::from_utf8(&text[span.start..span.end]).ok());
        pieces.filter(|piece| has_words(piece) || piece.contains('/')).map(name).collect()
    }

    /// The name by which another tool reads the same file, if a link makes the two one.
    fn foreign_name(&self, machine: &Machine, root: &Path) -> Option<&'static str> {
        let has = |path: &Path, name: &str| path.ancestors().any(|part| part.ends_with(name));
        let real = self.real.strip_prefix(root).unwrap_or(&self.real);
        let is_json = self.real.extension().is_some_and(|extension| extension == "json");
        let leads_here = |name: &str| {
            let mut paths = [&machine.root, &machine.home].into_iter().map(|base| base.under(name));
            is_json && paths.any(|path| machine.real_path(&path).as_ref() == Some(&self.real))
        };
        let named = machine.overlay.before_moves(&self.autofix.path);
        let named = named.strip_prefix(&machine.root).unwrap_or(&named);
        if named == real && !is_json {
            return None;
        }
        let mut foreign = agents::OTHERS.files.iter().chain(agents::OTHERS.folders).copied();
        foreign.find(|name| !has(named, name) && (has(real, name) || leads_here(name)))
    }

    /// What can be known against it without trying it.
    pub fn vet(&self, machine: &Machine) -> Result<(), SkipReason> {
        let target = self.target().map(paths::resolved);
        let paths = || [&self.real].into_iter().chain(&target);
        let root = paths::resolved(&machine.root);
        let is_repositorys = machine.in_workspace(&self.autofix.path)
            || self.findings.iter().all(|finding| machine.in_workspace(&finding.path));
        if is_repositorys && !paths().all(|path| path.starts_with(&root)) {
            return Err(SkipReason::Outside);
        }
        if paths().any(|path| path.to_str().is_none()) {
            return Err(SkipReason::NameNotUnicode);
        }
        if self.autofix.change != Change::MakeExecutable
            && let Some(name) = self.foreign_name(machine, &root)
        {
            return Err(SkipReason::Foreign(name));
        }
        if let Some(target) = self.target() {
            disk::check_stays_private(machine, &self.autofix.path, target)?;
        }
        match &target {
            Some(target) if has_outward_link(&self.real, target) => Err(SkipReason::BreaksLink),
            Some(_) => paths().try_for_each(|path| disk::check_folder(path)),
            None if self.rewrites() && !machine.overlay.creates(&self.real) => {
                disk::check_replaceable(&self.real)
            }
            None => Ok(()),
        }
    }
}

/// The edits that can be made together next. Findings that ask for the same one share it.
pub fn next_pass<'r>(machine: &Machine, findings: impl Iterator<Item = &'r Finding>) -> Vec<Edit<'r>> {
    let edit = |finding: &'r Finding| {
        let autofix = finding.autofix.as_ref()?;
        Some(Edit { autofix, real: machine.real_path(&autofix.path)?, findings: vec![finding] })
    };
    let mut wanted: Vec<Edit> = threads::map(findings, edit).into_iter().flatten().collect();
    let first_turn = wanted.iter().map(Edit::turn).min();
    wanted.retain(|edit| Some(edit.turn()) == first_turn);
    let mut pass: Vec<Edit> = Vec::new();
    let mut rivals: HashMap<PathBuf, Vec<usize>> = HashMap::new();
    // The paths that the moves so far start or end at, and those with every folder above them.
    let (mut moved, mut holders) = (HashSet::<PathBuf>::new(), HashSet::<PathBuf>::new());
    for edit in wanted {
        let rivals = rivals.entry(edit.real.clone()).or_default();
        let ends =
            edit.target().map(|target| vec![edit.real.clone(), edit.autofix.path.clone(), target.into()]);
        let ends = ends.unwrap_or_default();
        let is_nested =
            |path: &PathBuf| holders.contains(path) || path.ancestors().any(|up| moved.contains(up));
        let is_same = |other: &Edit| other.autofix.change == edit.autofix.change;
        if let Some(index) = rivals.iter().find(|index| is_same(&pass[**index])) {
            pass[*index].findings.extend(edit.findings);
        } else if !ends.iter().any(is_nested) && !rivals.iter().any(|index| pass[*index].clashes_with(&edit))
        {
            for end in &ends {
                // The folders above a known one are known too.
                end.ancestors().all(|part| holders.insert(part.to_owned()));
            }
            moved.extend(ends);
            rivals.push(pass.len());
            pass.push(edit);
        }
    }
    pass
}

/// The machine with these edits made. Its overlay must already hold each file that they rewrite.
pub fn apply(machine: &Machine, edits: &[Edit]) -> Result<Machine, SkipReason> {
    let mut edited = machine.clone();
    let overlay = &mut edited.overlay;
    let mut patches: HashMap<&Path, Patch> = HashMap::new();
    for Edit { autofix, real, .. } in edits {
        match &autofix.change {
            Change::Patch(patch) => {
                let all = patches.entry(real).or_insert(Patch { edits: Vec::new(), claim: Span::at(0) });
                all.edits.extend(patch.edits.iter().cloned());
            }
            Change::ToUtf8 => _ = overlay.contents.insert(real.clone(), to_utf8(&overlay.contents[real])?),
            Change::MakeExecutable => _ = overlay.executables.insert(real.clone()),
            Change::MoveTo(target) => overlay.add_move(&autofix.path, target),
        }
    }
    for (real, patch) in patches {
        overlay.contents.insert(real.to_owned(), patched(real, &overlay.contents[real], patch)?);
    }
    Ok(edited)
}

fn to_utf8(bytes: &[u8]) -> Result<Vec<u8>, SkipReason> {
    // UTF-32 starts with the same mark, and would read as text full of NULs.
    let units = utf16_units(bytes).filter(|units| bytes.len().is_multiple_of(2) && !units.contains(&0));
    units.and_then(|units| String::from_utf16(&units).ok()).map(String::into_bytes).ok_or(SkipReason::Lossy)
}

fn patched(path: &Path, bytes: &[u8], mut patch: Patch) -> Result<Vec<u8>, SkipReason> {
    let old = str::from_utf8(bytes).map_err(|_| SkipReason::Lossy)?;
    if patch.edits.iter().any(|(span, _)| old.get(span.start..span.end).is_none()) {
        return Err(SkipReason::Edited);
    }
    patch.edits.sort_by_key(|(span, _)| *span);
    if patch.edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
        return Err(SkipReason::Unparsable);
    }
    let new = patch.apply(old);
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    match damage(old) {
        before if (is_json || before == Damage::None) && damage(&new) > before => Err(SkipReason::Unparsable),
        _ => Ok(new.into_bytes()),
    }
}

/// How far a text is from being JSON.
#[derive(PartialEq, PartialOrd)]
enum Damage {
    None,
    Slips,
    Structural,
}

fn damage(text: &str) -> Damage {
    match json::parse(text).faults.as_slice() {
        [] => Damage::None,
        faults if faults.iter().any(|fault| matches!(fault.kind, FaultKind::Other(_))) => Damage::Structural,
        _ => Damage::Slips,
    }
}

/// Whether a folder holds a link that would lead elsewhere once the folder is at `target`.
fn has_outward_link(folder: &Path, target: &Path) -> bool {
    let inside = walkdir::WalkDir::new(folder).into_iter().flatten();
    inside.filter(|found| found.path_is_symlink()).any(|link| {
        let (Ok(written), Ok(below)) = (link.path().read_link(), link.path().strip_prefix(folder)) else {
            return true;
        };
        let now = link.path().folder().under(&written);
        let wanted = now.strip_prefix(folder).map_or(now.clone(), |within| target.join(within));
        target.join(below).folder().under(&written) != wanted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_utf16_is_not_re_encoded() {
        assert_eq!(to_utf8(b"\xfe\xff\0a"), Ok(b"a".to_vec()));
        for damaged in [&b"\xff\xfea\0b"[..], b"\xff\xfe\0\xd8", b"\xff\xfe\0\0a\0\0\0"] {
            assert_eq!(to_utf8(damaged), Err(SkipReason::Lossy));
        }
    }

    #[test]
    fn a_patch_may_not_make_json_worse() {
        let without = |text: &str, at| {
            patched(Path::new("a.json"), text.as_bytes(), Patch::replace(Span::new(at, at + 1), ""))
        };
        assert_eq!(without("[1,]", 2), Ok(b"[1]".to_vec()));
        assert_eq!(without("[1,]", 3), Err(SkipReason::Unparsable));
        assert_eq!(without("[1,2]", 3), Err(SkipReason::Unparsable));
    }
}
