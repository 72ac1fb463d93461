//! Setting what an item converts to beside what the host has: its recorded copy, or anything like it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Precheck;
use crate::base::{Machine, PathExt, sha256};
use crate::fix::gate::Gate;
use crate::migrate::destination::{self, Found};
use crate::migrate::item::{Content, Item};
use crate::migrate::planned_write::{PlannedWrite, Write, narrowing};
use crate::migrate::reason::Conflict;
use crate::migrate::row::CopyState;
use crate::migrate::staging::{self, OldPart, PreparedWrite, StagedFile, StagedFiles};
use crate::migrate::targets::PartChoice;
use crate::migrate::{Reason, folder, merge, record};
use crate::model::{Entry, EntryId, Kind};
use crate::stored::migration::{CopyRecord, Written};

/// What an item's conversion comes to, beside what the host has.
pub(super) enum Comparison {
    Write(CopyState),
    /// Its copy is there, and stays as it is.
    Keep(CopyState),
    /// The host has the same thing in a form of its own, which is no copy to record.
    Alike(Option<EntryId>),
    Conflict(Conflict),
}

/// Changes with the names, contents and execute bits of the files, and not with their folder.
pub(super) fn files_digest(files: &StagedFiles) -> String {
    let line = |(path, file): (&PathBuf, &StagedFile)| {
        let name = path.relative_to(file.folder.as_deref().unwrap_or(path.folder()));
        format!("{name}\0{}\0{}\n", file.digest().unwrap_or_default(), file.is_executable)
    };
    sha256(files.iter().map(line).collect::<String>())
}

impl Precheck<'_> {
    /// Makes `new` an update if only the original has changed, and `record` what is true afterwards.
    pub(super) fn compare_recorded(
        &self,
        old: &CopyRecord,
        record: &mut CopyRecord,
        new: &mut PreparedWrite,
    ) -> Result<Comparison, Reason> {
        let machine = self.target.machine;
        let is_unchanged = old.source_sha256 == record.source_sha256;
        let keep = |record: &mut CopyRecord, state| {
            (record.path, record.written) = (old.path.clone(), old.written.clone());
            Ok(Comparison::Keep(state))
        };
        let parts = match self.destination.find(&old.path, &old.written, &new.files) {
            // A part of a plugin that could not work last time may work now.
            Found::Untouched(_)
                if is_unchanged && (old.kind != Kind::Plugin || self.source.glance.is_some()) =>
            {
                return keep(record, CopyState::Current);
            }
            Found::Untouched(parts) => parts,
            _ if is_unchanged => return keep(record, CopyState::Edited),
            _ if self.is_written(record) => return Ok(Comparison::Keep(CopyState::Current)),
            Found::Edited(files) => {
                return Ok(Comparison::Conflict(Conflict::BothChanged(old.path.clone(), files)));
            }
            Found::Missing => Vec::new(),
        };
        if record.path != old.path {
            self.check_free(new)?;
        } else if new.planned.passage().is_some() && record.written == old.written {
            return Ok(Comparison::Keep(CopyState::Current));
        }
        // Its new form may be one that the host has already.
        if let (Some(_), Some((file, keys, value))) = (&new.planned.hook, new.planned.value()) {
            let is_own = |other: &Value| matches!(&old.written, Written::Value { sha256, .. } if *sha256 == merge::digest(other));
            let values = self.destination.file(file).values(keys);
            if values.iter().any(|it| runs(it) == runs(value) && !is_own(it)) {
                return Err(Reason::NameTaken(file.into()));
            }
        }
        update(machine, new, parts, record.path == old.path)
    }

    /// Adopts a copy that is identical, and keeps any other from being doubled.
    pub(super) fn compare_unrecorded(
        &self,
        item: &Item,
        record: &mut CopyRecord,
        new: &mut PreparedWrite,
    ) -> Result<Comparison, Reason> {
        let (machine, report, planned) = (self.target.machine, self.target.report, &new.planned);
        if let Some(passage) = planned.passage() {
            return Ok(self.compare_passage(item, passage, record));
        }
        if self.is_written(record) && (planned.kind != Kind::Plugin || self.has_namesake(item)) {
            return Ok(Comparison::Keep(CopyState::Current));
        }
        let is_plain_copy = |path: &Path| {
            machine.same_bytes(path, planned.original_of(path).as_ref().unwrap_or(&item.location.path))
        };
        // An earlier release converted less of a plugin, so files that are still the original's are no edit.
        if let (Kind::Plugin, Some((from, to))) = (planned.kind, planned.folder())
            && let Some(parts) = self.unedited_files(to, new, is_plain_copy)
            && !machine.same_file(from, to)
        {
            let is_listed = self.has_namesake(item);
            return update(machine, new, parts, is_listed);
        }
        let is_same = |entry: &Entry| match (planned.value(), entry.server(), entry.path.as_deref()) {
            (Some((.., value)), Some(server), _) => is_same_server(value, &server.declared.node.plain()),
            (None, _, Some(main)) => new.files.iter().all(|(path, file)| {
                let own = if *path == planned.path {
                    main.into()
                } else {
                    main.folder().under(path.relative_to(&record.path))
                };
                let original = file.copied_from.as_ref().unwrap_or(&item.location.path);
                staging::digest_at(machine, &own) == file.digest()
                    || file
                        .text()
                        .is_some_and(|text| machine.read(&own).is_ok_and(|it| it == text.as_bytes()))
                    || machine.same_bytes(&own, original)
                    || (machine.is_folder(&own) && machine.is_folder(original))
            }),
            // A plugin that was installed in the host has updates of its own.
            (.., Some(path)) if planned.kind == Kind::Plugin => !path.starts_with(&planned.path),
            _ => true,
        };
        let rivals: Vec<_> = self
            .namesakes(planned.kind, &planned.name)
            .filter(|id| planned.is_namesake(&report[*id]))
            .collect();
        if let Some(id) = rivals.iter().copied().find(|id| is_same(&report[*id])) {
            // A copy that was made without converting it is adopted as it is.
            if let (Written::Files { files, .. }, true) = (&mut record.written, planned.made(&report[id])) {
                for (name, digest) in files.iter_mut() {
                    *digest = staging::digest_at(machine, &record.path.under(name)).unwrap_or_default();
                }
                if !machine.is_link(&record.path) && !machine.is_link(&planned.path) {
                    return Ok(Comparison::Keep(CopyState::Current));
                }
            }
            return Ok(Comparison::Alike(Some(id)));
        }
        if rivals.iter().any(|id| planned.made(&report[*id])) {
            return Ok(Comparison::Conflict(Conflict::Unrecorded(planned.path.clone())));
        }
        if let Some(path) = rivals.iter().find_map(|id| report[*id].path.clone()) {
            return Err(Reason::NameTaken(path));
        }
        if self.has_similar_hook(planned) && !self.options.gate.allowed.contains(&item.gate_name) {
            return Ok(Comparison::Conflict(Conflict::SimilarHook(planned.path.clone())));
        }
        self.check_free(new).map(|()| Comparison::Write(CopyState::New))
    }

    fn compare_passage(&self, item: &Item, passage: &str, record: &mut CopyRecord) -> Comparison {
        let file = self.destination.file(&record.path);
        let (mark, text) = passage.split_once('\n').unwrap_or_default();
        let is_main = matches!(&item.content, Ok(Content::Instructions(it)) if !it.is_rule);
        if file.has_lines(passage) && self.is_written(record) {
            Comparison::Keep(CopyState::Current)
        } else if file.has_lines(text) {
            // An earlier release began a new file with the main text, and no mark.
            record.written = destination::written_passage(text);
            let is_copy = is_main && merge::lines(&file.text).zip(merge::lines(text)).all(|(a, b)| a == b);
            if is_copy { Comparison::Keep(CopyState::Current) } else { Comparison::Alike(None) }
        } else if file.has_lines(mark) || (is_main && file.has_most_of(text)) {
            Comparison::Conflict(Conflict::Unrecorded(record.path.clone()))
        } else {
            Comparison::Write(CopyState::New)
        }
    }

    /// Whether the copy that `record` describes is there, exactly.
    fn is_written(&self, record: &CopyRecord) -> bool {
        let found = self.destination.find(&record.path, &record.written, &StagedFiles::new());
        matches!(found, Found::Untouched(_))
    }

    /// The files in a folder, if there are any and each is as it would be written or is `also_fine`.
    fn unedited_files(
        &self,
        root: &Path,
        new: &PreparedWrite,
        also_fine: impl Fn(&Path) -> bool,
    ) -> Option<Vec<OldPart>> {
        let machine = self.target.machine;
        let part = |path: PathBuf| {
            let digest = staging::digest_at(machine, &path)?;
            let is_fine = new.files.get(&path).and_then(StagedFile::digest).as_ref() == Some(&digest)
                || also_fine(&path);
            is_fine.then(|| OldPart::File { path, digest, folder: Some(root.into()) })
        };
        let parts: Vec<_> = folder::contents(machine, root).into_iter().map(part).collect::<Option<_>>()?;
        (!parts.is_empty() && !machine.is_link(root)).then_some(parts)
    }

    /// Fails if something is in the place of a new file or folder.
    fn check_free(&self, new: &PreparedWrite) -> Result<(), Reason> {
        let machine = self.target.machine;
        let is_taken = |write: &&Write| match write {
            Write::Text(path, _) => machine.is_taken(path),
            Write::Folder { to, .. } => {
                machine.is_taken(to)
                    && (machine.is_link(to)
                        || machine.is_file(to)
                        || !folder::contents(machine, to).is_empty())
            }
            _ => false,
        };
        let taken = new.planned.writes.iter().find(is_taken);
        taken.map_or(Ok(()), |write| Err(Reason::NameTaken(write.path().into())))
    }

    /// Whether the host has a hook that may be a copy of an earlier version of this one.
    fn has_similar_hook(&self, planned: &PlannedWrite) -> bool {
        let (Some(_), Some((file, keys, new))) = (&planned.hook, planned.value()) else { return false };
        let of_source = || {
            let choice = PartChoice { gate: &Gate::default(), gate_name: "", left: &[] };
            let hooks = self.source.items.iter().filter(|item| item.kind == Kind::Hook);
            hooks
                .filter_map(|it| self.target.convert(it, it.location.scope, &choice, &mut Vec::new()).ok())
                .collect()
        };
        let is_anothers = |old: &Value| {
            let mut others = self.source_hooks.get_or_init(of_source).iter().filter_map(PlannedWrite::value);
            others.any(|other| (other.0, other.1) == (file, keys) && runs(other.2) == runs(old))
        };
        let without_command = |group: &Value| {
            let mut group = group.clone();
            group.pointer_mut("/hooks/0/command").map(Value::take);
            group.pointer_mut("/hooks/0/args").map(Value::take);
            group
        };
        let is_similar = |old: &Value| {
            let [(_, was), (_, now)] = [old, new].map(runs);
            was == now
                || record::script_name(&was).is_some_and(|script| record::script_name(&now) == Some(script))
                // A copy has its timeout written out, which sets it apart from most hooks written by hand.
                || (was.split(' ').next() == now.split(' ').next() && without_command(old) == without_command(new))
        };
        self.destination.strangers(file, keys).iter().any(|old| is_similar(old) && !is_anothers(old))
    }
}

/// `is_listed` says that a plugin's config names it already.
fn update(
    machine: &Machine,
    new: &mut PreparedWrite,
    old: Vec<OldPart>,
    is_listed: bool,
) -> Result<Comparison, Reason> {
    if new.planned.kind == Kind::Plugin && is_listed {
        new.planned.writes.retain(|write| !matches!(write, Write::Json { .. }));
    }
    new.replace(machine, old)?;
    Ok(if new.changes_nothing() {
        Comparison::Keep(CopyState::Current)
    } else {
        Comparison::Write(CopyState::Updated)
    })
}

/// The matcher and the command line of a group with one handler.
fn runs(group: &Value) -> (Option<&str>, String) {
    let handler = &group["hooks"][0];
    let words = std::iter::once(&handler["command"]).chain(handler["args"].as_array().into_iter().flatten());
    (narrowing(group["matcher"].as_str()), words.filter_map(Value::as_str).collect::<Vec<_>>().join(" "))
}

fn is_same_server(new: &Value, old: &Value) -> bool {
    let is_empty = |value: &&Value| {
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|map| map.is_empty())
    };
    let part = |server: &Value, key| server.get(key).filter(|value| !is_empty(value)).cloned();
    let folder = |server: &Value| part(server, "cwd").filter(|cwd| cwd != ".");
    ["command", "args", "env", "url", "headers"].into_iter().all(|key| part(new, key) == part(old, key))
        && folder(new) == folder(old)
}
