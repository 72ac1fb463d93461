//! What a set-up puts in front of the model, and what would make it less.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::{EntryId, Kind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub characters: usize,
    /// How many of them are Chinese.
    han: usize,
}

impl Size {
    pub fn of(text: &str) -> Self {
        let han = text.chars().filter(|c| ('\u{4e00}'..='\u{9fff}').contains(c)).count();
        Self { characters: text.chars().count(), han }
    }

    /// For text of which only the length is known, and perhaps a part.
    pub fn with_length(self, characters: usize) -> Self {
        Self { characters, han: self.han.min(characters) }
    }

    /// As ZCode estimates them: three characters to a token, with a Chinese one counted twice.
    pub fn tokens(self) -> usize {
        (self.characters + self.han).div_ceil(3)
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |a, b| Self {
            characters: a.characters + b.characters,
            han: a.han + b.han,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Characters,
    Bytes,
}

/// A host's limit, past which it leaves text out.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Budget {
    pub limit: usize,
    /// What the whole text would take.
    pub needed: usize,
    pub unit: Unit,
}

impl Budget {
    pub fn is_passed(self) -> bool {
        self.needed > self.limit
    }
}

/// One instruction file, one server's tools, or the listing of all skills or all subagents.
#[derive(Debug)]
pub struct Load {
    pub kind: Kind,
    /// What the model gets, after any cut.
    pub size: Size,
    /// What it gets on top once it has looked every tool up.
    pub deferred: Option<Size>,
    pub budget: Option<Budget>,
    /// The entries that make it up, each with its share of `size`.
    pub members: Vec<(EntryId, Size)>,
    /// What to do about it, in order.
    pub cuts: Vec<Cut>,
    /// The file and key that raise the budget.
    pub setting: Option<(PathBuf, &'static str)>,
    /// The file, if it is the host's own memory, which is no entry.
    pub path: Option<PathBuf>,
}

impl Load {
    pub fn new(kind: Kind, members: Vec<(EntryId, Size)>) -> Self {
        let size = members.iter().map(|(_, size)| *size).sum();
        Self {
            kind,
            size,
            deferred: None,
            budget: None,
            members,
            cuts: Vec::new(),
            setting: None,
            path: None,
        }
    }

    /// A file that the host cuts off at its budget.
    pub fn of_instructions(entry: EntryId, size: Size, budget: Budget) -> Self {
        let cut = budget.is_passed().then(|| Cut {
            entry,
            reason: CutReason::Long,
            action: Remedy::Shorten(budget.limit),
            saves: budget.needed - budget.limit,
        });
        Self {
            budget: Some(budget),
            cuts: Vec::from_iter(cut),
            ..Self::new(Kind::Instructions, vec![(entry, size)])
        }
    }

    /// `None` if it is empty.
    pub fn of_memory(path: PathBuf, size: Size) -> Option<Self> {
        (size.characters > 0).then(|| Self {
            size,
            path: Some(path),
            ..Self::new(Kind::Instructions, Vec::new())
        })
    }

    /// Whether it stands for all the entries of its kind.
    pub fn is_listing(&self) -> bool {
        matches!(self.kind, Kind::Skill | Kind::Subagent)
    }
}

#[derive(Debug)]
pub struct Cut {
    pub entry: EntryId,
    pub reason: CutReason,
    pub action: Remedy,
    /// In the budget's unit.
    pub saves: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CutReason {
    /// The same text stays listed under another path.
    IdenticalCopy,
    /// It is listed, but asking for it loads another.
    Shadowed,
    /// No recorded session in this folder has called it.
    Unused,
    /// It is among the longest.
    Long,
}

#[derive(Debug)]
pub enum Remedy {
    /// Set this key path of this JSON file to `false`.
    SwitchOff(PathBuf, [String; 3]),
    /// A switch follows links, and would take the copy that is meant to stay too.
    RemoveLink(PathBuf),
    /// To this length, in the budget's unit. For a skill, it is the description's.
    Shorten(usize),
}
