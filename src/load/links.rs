//! Links that git has checked out as text, wherever a host meets one.

use std::path::Path;

use super::Reader;
use crate::base::machine::{Child, LinkText};
use crate::model::{Inventory, Kind, Scope, Status};
use crate::rules::{Draft, Value, encoding, files, messages};

/// How far above a place a link may stand for it, as `.zcode` does for `.zcode/cli/config.json`.
const LEVELS: usize = 3;

#[derive(Clone)]
pub struct TextLink {
    link: LinkText,
    kind: Kind,
    /// The host would follow a real link there.
    is_followed: bool,
}

impl TextLink {
    fn word<'s>(&self, draft: Draft<'s>) -> Draft<'s> {
        let LinkText { path, written, target } = &self.link;
        let restore = self.is_followed.then(|| messages::or_restore_link(Value::Path(path.clone())));
        draft.with("written", written).path("original", target).with("restore", restore)
    }

    fn draft(&self) -> Draft<'static> {
        self.word(encoding::LINK_AS_TEXT.on(&self.link.path).kind(self.kind))
    }
}

impl Reader<'_> {
    /// Notes a link that stands for a place, or for a folder above it.
    pub(super) fn look_for_link_above(self, kind: Kind, path: &Path) {
        let nearest = path.ancestors().take(LEVELS).find(|part| self.machine.is_taken(part));
        // A file that is a place is looked at if it is read.
        self.look_for_links(kind, nearest.filter(|part| kind.is_prompt() || *part != path));
    }

    /// Notes each link that stands for a folder among a root's `children`.
    pub fn look_for_links_in<'c>(self, kind: Kind, children: impl IntoIterator<Item = &'c Child>) {
        let may_be_one =
            |child: &&Child| !child.is_plain_folder && !child.is_link && !child.name.ends_with(".md");
        let files = children.into_iter().filter(may_be_one);
        self.look_for_links(kind, files.map(|child| &*child.path));
    }

    fn look_for_links<'p>(self, kind: Kind, paths: impl IntoIterator<Item = &'p Path>) {
        let links = paths.into_iter().filter_map(|path| self.machine.link_as_text(path));
        links.filter(|link| !self.machine.is_file(&link.target)).for_each(|link| self.note_link(kind, link));
    }

    pub(super) fn note_link(self, kind: Kind, link: LinkText) {
        let places = self.journal.places.borrow();
        let mut around =
            places.iter().filter(|place| place.kind == kind && link.path.starts_with(&place.path));
        let is_followed = !around.any(|place| match kind {
            Kind::Subagent => place.path != link.path,
            Kind::Skill => place.scope == Scope::Plugin,
            _ => false,
        });
        if !self.is_muted {
            self.journal.links.borrow_mut().push(TextLink { link, kind, is_followed });
        }
    }

    /// The finding about a link that would have given the host the file at `path`.
    pub fn link_meant_for(self, kind: Kind, path: &Path) -> Option<Draft<'static>> {
        let links = self.journal.links.borrow();
        links
            .iter()
            .find(|text| text.kind == kind && path.starts_with(&text.link.target))
            .map(TextLink::draft)
    }

    /// Blames the link, if `draft` is about what its text lacks.
    pub(super) fn blame_link<'s>(self, draft: Draft<'s>) -> Draft<'s> {
        let links = self.journal.links.borrow();
        match links.iter().find(|text| text.link.path == draft.path) {
            Some(text) if encoding::LINK_AS_TEXT.explains(draft.rule) => {
                text.word(draft.recast(&encoding::LINK_AS_TEXT))
            }
            _ => draft,
        }
    }

    /// Reports the links that have set off no finding, those that stand for a hook's script included.
    pub fn report_links(self, inventory: &Inventory) {
        for (kind, link) in self.journal.unfollowed.take() {
            if !self.journal.findings.has(&files::OUTSIDE_REPOSITORY, &link) {
                self.report(files::OUTSIDE_REPOSITORY.on(&link).kind(kind));
            }
        }
        let should_check = inventory.iter().filter(|entry| entry.should_check);
        let scripts =
            should_check.filter_map(|entry| self.machine.link_as_text(entry.hook()?.script.as_deref()?));
        scripts.for_each(|link| self.note_link(Kind::Hook, link));
        for text in self.journal.links.take() {
            let LinkText { path, target, .. } = &text.link;
            if self.journal.findings.has(&encoding::LINK_AS_TEXT, path) {
                continue;
            }
            let affected = inventory.ids().filter(|id| {
                let (entry, file) = (&inventory[*id], inventory.path(*id));
                file == *path
                    || (entry.status == Status::Ignored && file.starts_with(target))
                    || entry.hook().is_some_and(|hook| hook.script.as_ref() == Some(path))
            });
            self.report(text.draft().about_all(affected).filed_under(None));
        }
    }
}
