//! A manifest's `extension`: code that the desktop app runs, with its commands and views.

use std::collections::HashSet;

use super::ZcodePlugin;
use super::panels::TITLE;
use crate::base::syntax::schema::Shape::{Any, List, OneOf, Scalar, Str, Strict};
use crate::base::syntax::schema::{Problem, STRINGS, keys, open, optional, required};
use crate::base::{Json, Machine, Node, PathExt, Shape, paths, suggest};
use crate::hosts::common::violations;
use crate::load::JsonFile;
use crate::rules::extensions::PLUGIN_EXTENSION_REFUSED;
use crate::rules::{Draft, messages};

/// The newest version of the extension API whose source was read. Later releases may have a higher minor one.
const API: [u64; 3] = [1, 4, 0];
const LONGEST_ID: usize = 64;
const RANGE: Shape = Scalar(|node, _| node.str().and_then(version).is_some(), messages::API_RANGE);
const ENGINES: Shape = open(&[required("engines", open(&[required("zcode", RANGE)]))]);
const ID: Shape = Scalar(|node, _| node.str().is_some_and(is_id), messages::LOWER_CASE_ID);
const MAIN: Shape = Scalar(|node, _| node.str().is_some_and(stays_inside), messages::PATH_IN_PLUGIN);
const COMMAND: Shape = Strict(&[required("id", ID), required("title", TITLE)]);
const VIEW: Shape = Strict(&[
    required("id", ID),
    required("title", TITLE),
    optional("icon", Str),
    optional("scope", OneOf(&["app"])),
]);
const EXTENSION: Shape = Strict(&[
    required("engines", Strict(&[required("zcode", Any)])),
    optional("main", MAIN),
    optional("activationEvents", STRINGS),
    optional("grants", List(&Any)),
    optional("protocols", Any),
    optional("contributes", Strict(&[optional("commands", List(&COMMAND)), optional("views", List(&VIEW))])),
]);

fn version(range: &str) -> Option<[u64; 3]> {
    let parts = range.strip_prefix('^').unwrap_or(range).split('.');
    let numbers = parts.map(|part| part.parse().ok().filter(|_| !part.starts_with('+')));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn is_id(id: &str) -> bool {
    (1..=LONGEST_ID).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"._-".contains(&byte))
}

fn stays_inside(path: &str) -> bool {
    !path.is_empty() && !paths::looks_absolute(path) && !path.split(['/', '\\']).any(|part| part == "..")
}

/// ZCode stops at the first fault, and looks at the version before anything else.
pub fn check<'p>(machine: &Machine, plugin: &'p ZcodePlugin) -> Option<Draft<'p>> {
    let file = &plugin.manifest;
    let extension = file.root.get("extension")?;
    let violation = |shape: &Shape| {
        let violations = shape.check(file.text(), extension, "extension");
        let mut drafts = violations.iter().map(|violation| {
            // A later release may have added the key.
            let may_be_new = match (violation.problem, violation.key()) {
                (Problem::UnknownKey { known }, Some(key)) => suggest::nearest(key, keys(known)).is_empty(),
                _ => false,
            };
            violations::explain(&PLUGIN_EXTENSION_REFUSED, file, violation).without_edit().info_if(may_be_new)
        });
        drafts.clone().find(|draft| !draft.is_info()).or_else(|| drafts.next())
    };
    let fault =
        violation(&ENGINES).or_else(|| incompatible(file, extension)).or_else(|| violation(&EXTENSION));
    if fault.as_ref().is_some_and(|draft| !draft.is_info()) {
        return fault;
    }
    bad_id(file, extension).or_else(|| missing_main(machine, plugin, extension)).or(fault)
}

fn incompatible<'f>(file: &'f JsonFile, extension: &Json) -> Option<Draft<'f>> {
    let engines = extension.get("engines")?;
    let range = engines.text("zcode")?;
    let (wanted, known) = (version(range)?, API.map(|number| number.to_string()).join("."));
    let is_outgrown = !range.starts_with('^') && wanted < API;
    (wanted[0] != API[0] || is_outgrown).then(|| {
        let draft = PLUGIN_EXTENSION_REFUSED.at(&file.source, engines.span_of("zcode"));
        draft.problem(messages::api_incompatible(range, &known)).hint(messages::write_api_range(&known))
    })
}

/// An id that is used twice, or an activation event that names none.
fn bad_id<'f>(file: &'f JsonFile, extension: &Json) -> Option<Draft<'f>> {
    let mut events = HashSet::from(["onAvailable".to_owned()]);
    for (key, event) in [("commands", "onCommand"), ("views", "onView")] {
        let items = extension.get("contributes").map_or(&[][..], |parts| parts.list(key));
        for (index, item) in items.iter().enumerate() {
            if !events.insert(format!("{event}:{}", item.text("id").unwrap_or_default())) {
                let problem = messages::id_repeated(format!("extension.contributes.{key}[{index}].id"));
                let draft = PLUGIN_EXTENSION_REFUSED.at(&file.source, item.span_of("id"));
                return Some(draft.problem(problem).hint(messages::GIVE_OWN_ID));
            }
        }
    }
    let mut listed =
        extension.list("activationEvents").iter().filter_map(|item| Some((item.span, item.str()?)));
    let (span, event) = listed.find(|(_, event)| !events.contains(*event))?;
    let draft = PLUGIN_EXTENSION_REFUSED.at(&file.source, span);
    Some(
        draft
            .problem(messages::event_unknown(file.source.shown(event)))
            .hint(messages::DELETE_ACTIVATION_EVENT),
    )
}

fn missing_main<'p>(machine: &Machine, plugin: &'p ZcodePlugin, extension: &Json) -> Option<Draft<'p>> {
    let (source, main) = (&plugin.manifest.source, extension.text("main")?);
    let path = plugin.root().under(main.replace('\\', "/"));
    (machine.node(&path) == Node::Missing).then(|| {
        let draft = PLUGIN_EXTENSION_REFUSED.at(source, extension.span_of("main"));
        // What git ignores is built on each machine.
        let draft = draft.info_if(machine.git_ignores(&path));
        draft.problem(messages::main_missing(source.shown(main))).hint(messages::BUILD_MAIN)
    })
}
