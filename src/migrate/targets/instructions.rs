//! Instructions and rules, as passages of AGENTS.md. The model reads these, so they are in English.

use super::Writer;
use crate::base::PathExt;
use crate::migrate::Reason;
use crate::migrate::destination::MARK;
use crate::migrate::item::Instructions;
use crate::migrate::planned_write::{PlannedWrite, Write};
use crate::model::{Kind, Scope};

const FILE: &str = "AGENTS.md";

impl Writer<'_> {
    pub(super) fn instructions(&mut self, instructions: &Instructions) -> Result<PlannedWrite, Reason> {
        let (machine, Instructions { text, patterns, .. }) = (self.target.machine, instructions);
        let (base, original) = (&self.location.base, &self.location.path);
        // An AGENTS.md further down would hide the root's, or not be read at all.
        let home = match self.scope {
            Scope::User => base,
            _ if !self.format().reads_instructions_in_place => &machine.root,
            _ if base.starts_with(&machine.cwd) => &machine.cwd,
            _ => base,
        };
        let path = if self.scope == Scope::User { self.folder() } else { home.clone() }.join(FILE);
        if text.trim().is_empty() {
            return Ok(self.planned(Kind::Instructions, FILE, &path, Vec::new()));
        }
        let origin = original.relative_to(home);
        // The mark tells a passage that has changed from one that is new, even where there is no record.
        let mark = match self.location.line {
            Some(_) => format!("{MARK}{origin}: {} -->", self.name),
            None => format!("{MARK}{origin} -->"),
        };
        let folder = if base == home { String::new() } else { base.relative_to(home) + "/" };
        let everything = (patterns.is_empty() && base != home).then_some("**");
        let listed =
            patterns.iter().map(String::as_str).chain(everything).map(|it| format!("`{folder}{it}`"));
        let listed = listed.collect::<Vec<_>>().join(", ");
        let heading = if listed.is_empty() {
            String::new()
        } else {
            format!("## Only for files that match {listed}\n\n")
        };
        let shown = if self.scope == Scope::User { machine.show_from_home(original) } else { origin };
        let pointer = format!("{mark}\nRead `{shown}` before you work on {listed}.");
        let writes = vec![Write::Passage(path.clone(), format!("{mark}\n{heading}{text}"))];
        Ok(PlannedWrite {
            pointer: (!listed.is_empty()).then(|| (pointer, base != home || instructions.is_for_folders())),
            ..self.planned(Kind::Instructions, FILE, &path, writes)
        })
    }
}
