//! Files that sit where a host never looks.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::other_agents::{self, Own};
use crate::base::{PathExt, threads};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind, Origin, Scope};
use crate::rules::{Draft, Phrase, Rule, Value, folders, messages};

/// How far below `commands` a command that names a skill is looked for.
const COMMAND_DEPTH: usize = 4;

/// A host's way of listing one file.
pub type Loader<'l> = &'l (dyn Fn(Reader, &mut Inventory, &Path, &Origin) -> Option<EntryId> + Sync);

pub struct Stray {
    pub path: PathBuf,
    pub origin: Origin,
    pub why: Why,
}

pub enum Why {
    /// Moving the first path, the file or its folder, to the second would fix it.
    Misplaced(&'static Rule, PathBuf, PathBuf),
    /// The same, in a place where people park things on purpose.
    Parked(&'static Rule, PathBuf),
    /// It belongs to another agent; the path is the host's own folder for such things.
    OtherAgent(PathBuf),
    /// It belongs to another agent, and the host has it as this file of another kind.
    Converted(PathBuf),
    /// A plugin's file, and the reason that it is not read.
    PluginPart(Phrase),
    /// It is right for a session opened in the first folder; the second is its like in this session.
    Above(PathBuf, PathBuf),
    Custom(Box<Draft<'static>>),
}

impl Why {
    pub fn at(self, path: impl Into<PathBuf>, origin: &Origin) -> Stray {
        Stray { path: path.into(), origin: origin.clone(), why: self }
    }
}

impl Stray {
    /// One whose origin is its own folder.
    pub fn new(scope: Scope, path: &Path, why: Why) -> Self {
        Self { origin: Origin::new(scope, path.folder()), path: path.into(), why }
    }

    /// The same misplaced file, with a `reason` why the host does not look there.
    pub fn because(self, reason: impl Into<Value>) -> Self {
        let Why::Misplaced(rule, from, target) = &self.why else { return self };
        Self { why: Why::Custom(rule.on(&self.path).belongs_at(from, target).note(reason).into()), ..self }
    }
}

/// Lists each stray as ignored, unless the host also reads it under some other path.
pub fn list(reader: Reader, inventory: &mut Inventory, kind: Kind, strays: Vec<Stray>, load: Loader) {
    if strays.is_empty() {
        return;
    }
    let (own, strays) = (Own::of(inventory, kind), unread(reader, inventory, kind, strays));
    let ids = load_all(reader.muted(), inventory, &strays, load);
    let (mut above, mut plugin_parts) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    let mut readers = Readers::default();
    for (Stray { path, origin, why }, id) in strays.into_iter().zip(ids) {
        let Some(id) = id else { continue };
        if let Some(link) = reader.link_meant_for(kind, &path) {
            reader.muted().ignore(inventory, link.about(id));
            continue;
        }
        let draft = match why {
            Why::Misplaced(rule, from, target) => {
                let draft = rule.on(&path).belongs_at(&from, &target);
                match (kind == Kind::Skill).then(|| readers.of(reader, &path, &origin.folder)).flatten() {
                    Some(command) => draft.path("reader", command).info_if(true),
                    None => draft,
                }
            }
            Why::Parked(rule, target) => rule.on(&path).path("target", &target).info_if(true),
            Why::OtherAgent(target) => {
                own.ignore(reader, inventory, &[id], &target);
                continue;
            }
            Why::Converted(copy) => {
                other_agents::ignore_original(reader, inventory, id, &copy);
                continue;
            }
            Why::PluginPart(problem) => {
                let cause = (origin.folder.clone(), problem.text.0);
                plugin_parts.entry(cause).or_insert((problem, Vec::new())).1.push(id);
                continue;
            }
            Why::Above(level, target) => {
                above.entry((level, target, origin.folder)).or_default().push(id);
                continue;
            }
            Why::Custom(draft) => *draft,
        };
        reader.muted_if(origin.quiet).ignore(inventory, draft.about(id));
    }
    // One cause is one finding, which sits on the first of its files.
    for (problem, ids) in plugin_parts.into_values() {
        let draft = crate::rules::plugins::PLUGIN_PART_UNREAD.on(&inventory.path(ids[0])).problem(problem);
        let others = crate::model::summarise(ids[1..].iter().map(|id| &inventory[*id]));
        let draft = draft.note_if(ids.len() > 1, messages::same_for(others));
        reader.muted_if(inventory[ids[0]].origin.quiet).ignore(inventory, draft.about_all(ids));
    }
    for ((level, target, place), ids) in above {
        ignore_above(reader, inventory, ids, [&level, &place, &target]);
    }
}

/// Those that the host reads under no path, each once.
fn unread(reader: Reader, inventory: &Inventory, kind: Kind, mut strays: Vec<Stray>) -> Vec<Stray> {
    let machine = reader.machine;
    let listed =
        inventory.iter().filter(|entry| entry.kind == kind).filter_map(|entry| entry.path.as_deref());
    let read: HashSet<_> =
        threads::map(listed.clone(), |path| machine.real_path(path)).into_iter().flatten().collect();
    let is_read =
        |path: &Path| !read.is_empty() && machine.real_path(path).is_some_and(|real| read.contains(&real));
    let mut seen: HashSet<PathBuf> = listed.map(Path::to_owned).collect();
    strays.retain(|stray| seen.insert(stray.path.clone()) && !is_read(&stray.path));
    strays
}

/// The entry of each. A long run of them in one folder is shared among threads.
fn load_all(
    reader: Reader,
    inventory: &mut Inventory,
    strays: &[Stray],
    load: Loader,
) -> Vec<Option<EntryId>> {
    let mut ids = Vec::new();
    for group in
        strays.chunk_by(|a, b| (&a.origin.folder, a.origin.blocker) == (&b.origin.folder, b.origin.blocker))
    {
        let runs = reader.in_parallel(inventory, &group[0].origin, group, |reader, inventory, run| {
            Vec::from_iter(run.iter().map(|stray| load(reader, inventory, &stray.path, &stray.origin)))
        });
        for (run, first) in runs {
            ids.extend(run.into_iter().map(|id| id.map(|id| EntryId(first + id.0))));
        }
    }
    ids
}

/// A parent folder, in words.
pub fn parent_folder(reader: Reader, level: &Path) -> Value {
    if level == reader.machine.root {
        messages::REPOSITORY_ROOT.into()
    } else {
        Value::Path(level.to_owned())
    }
}

/// Rules that `ids`, which lie in `place`, load only in a session opened in `level`.
pub fn ignore_above(
    reader: Reader,
    inventory: &mut Inventory,
    ids: Vec<EntryId>,
    [level, place, target]: [&Path; 3],
) {
    let Some(first) = ids.first() else { return };
    let mut unruled = ids.clone();
    unruled.sort_unstable();
    let own = Own::apart_from(inventory, inventory[*first].kind, &unruled);
    let (copied, lacking): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| own.has(&inventory[*id]));
    for (ids, is_copied) in [(lacking, false), (copied, true)] {
        let Some(first) = ids.first() else { continue };
        let draft = folders::PARENT_FOLDER_NOT_READ
            .on(&inventory.path(*first))
            .with("folder", parent_folder(reader, level))
            .path("place", place)
            .path("target", target);
        reader.muted_if(is_copied).ignore(inventory, draft.about_all(ids));
    }
}

/// For each folder of skills, the commands beside it that name a skill's file, by its path from that folder.
#[derive(Default)]
struct Readers(HashMap<PathBuf, HashMap<String, PathBuf>>);

impl Readers {
    /// A command that has the model read `skill` by its path, which works wherever the skill is.
    fn of(&mut self, reader: Reader, skill: &Path, root: &Path) -> Option<&Path> {
        let named = self.0.entry(root.into()).or_insert_with(|| {
            let (start, mut named) = (format!("{}/", root.name()), HashMap::new());
            for (file, _) in
                reader.machine.walk(&root.with_file_name("commands"), COMMAND_DEPTH, |_| true).files
            {
                let Some(source) = reader.peek(&file.path) else { continue };
                let paths = source.text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
                for (_, below) in paths.filter_map(|path| path.trim_end_matches('.').split_once(&start)) {
                    named.entry(below.to_owned()).or_insert_with(|| file.path.clone());
                }
            }
            named
        });
        named.get(&*skill.relative_to(root)).map(PathBuf::as_path)
    }
}
