//! The JSON of `zdiag context`.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::engine::{self, Report};
use crate::model::{self, Budget, CutReason, Kind, Remedy};

/// What one host puts in front of the model before the first prompt.
#[derive(Serialize, JsonSchema)]
pub struct Context<'r> {
    host: &'static str,
    total: Size,
    /// Largest first.
    loads: Vec<Load<'r>>,
    /// The ids of active servers whose tools are not counted: there was no `--probe`, or it did not connect.
    unmeasured: Vec<&'r str>,
}

#[derive(Serialize, JsonSchema)]
struct Size {
    characters: usize,
    /// An estimate: a third of the characters, with each Chinese one counted twice.
    tokens: usize,
}

/// One instruction file, one server's tools, or the listing of all skills or all subagents.
#[derive(Serialize, JsonSchema)]
struct Load<'r> {
    kind: Kind,
    /// The host's own `MEMORY.md`, which is no entry. Null for any other load.
    path: Option<Cow<'r, str>>,
    /// What the model gets, after any cut by the host.
    #[serde(flatten)]
    size: Size,
    /// Tool definitions that the host sends only once the model looks them up.
    deferred: Option<Size>,
    budget: Option<Budget>,
    /// Largest first.
    members: Vec<Member<'r>>,
    /// Made together, they bring it within its budget. Identical copies are listed even if it is.
    cuts: Vec<Cut<'r>>,
}

#[derive(Serialize, JsonSchema)]
struct Member<'r> {
    /// The id of an item of `entries`.
    entry: &'r str,
    #[serde(flatten)]
    size: Size,
}

#[derive(Serialize, JsonSchema)]
struct Cut<'r> {
    /// The id of an item of `entries`.
    entry: &'r str,
    reason: CutReason,
    /// In the budget's unit.
    saves: usize,
    #[serde(flatten)]
    action: CutAction<'r>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum CutAction<'r> {
    /// Merge `merge` into the JSON file at `path`.
    SwitchOff { path: Cow<'r, str>, merge: Value },
    /// Delete the link at `path`, and not what it leads to.
    RemoveLink { path: Cow<'r, str> },
    /// Shorten the file at `path`, or a skill's description, to `length` in the budget's unit.
    Shorten { path: Cow<'r, str>, length: usize },
}

impl From<model::Size> for Size {
    fn from(size: model::Size) -> Self {
        Self { characters: size.characters, tokens: size.tokens() }
    }
}

pub fn keys(report: &Report, contexts: &[engine::Context]) -> Map<String, Value> {
    let convert = |context| of(report, context);
    Map::from_iter([("context".into(), json!(Vec::from_iter(contexts.iter().map(convert))))])
}

fn of<'r>(report: &'r Report, context: &'r engine::Context) -> Context<'r> {
    Context {
        host: context.host.id.0,
        total: context.total().into(),
        loads: context.loads.iter().map(|one| load(report, one)).collect(),
        unmeasured: context.unmeasured.iter().map(|id| report.stable_id(*id)).collect(),
    }
}

fn load<'r>(report: &'r Report, load: &'r model::Load) -> Load<'r> {
    let members =
        load.members.iter().map(|(id, size)| Member { entry: report.stable_id(*id), size: (*size).into() });
    let mut members: Vec<_> = members.collect();
    members.sort_by_key(|member| std::cmp::Reverse(member.size.tokens));
    let cut = |cut: &'r model::Cut| Cut {
        entry: report.stable_id(cut.entry),
        reason: cut.reason,
        saves: cut.saves,
        action: match &cut.action {
            Remedy::SwitchOff(file, [section, outer, key]) => CutAction::SwitchOff {
                path: file.to_string_lossy(),
                merge: json!({section: {outer: {key: false}}}),
            },
            Remedy::RemoveLink(link) => CutAction::RemoveLink { path: link.to_string_lossy() },
            Remedy::Shorten(length) => {
                let path = report[cut.entry].path.as_deref().map(|path| path.to_string_lossy());
                CutAction::Shorten { path: path.unwrap_or_default(), length: *length }
            }
        },
    };
    Load {
        kind: load.kind,
        path: load.path.as_deref().map(|path| path.to_string_lossy()),
        size: load.size.into(),
        deferred: load.deferred.map(Size::from),
        budget: load.budget,
        members,
        cuts: load.cuts.iter().map(cut).collect(),
    }
}
