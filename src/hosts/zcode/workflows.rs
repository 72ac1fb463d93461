//! Saved workflows: `NAME.dwf.ts` files that open with a header in YAML. Their scripts are not checked.

use std::path::Path;

use crate::base::syntax::schema::Shape::{Any, Bool, OneOf, Str, Strict};
use crate::base::syntax::schema::{FILLED, Problem, keys, map, optional, required};
use crate::base::{Child, Encoding, PathExt, Shape, Source, Span, Text, js, json, lang};
use crate::hosts::common::strays;
use crate::load::{EncodingFaults, Reader, Unread};
use crate::model::Kind;
use crate::rules::{Draft, messages, workflows as rules};

const FOLDER: &str = ".zcode/workflows";
const ENDING: &str = ".dwf.ts";
const OPENING: &str = "/* zcode-workflow";
const LONGEST_NAME: usize = 64;
/// A longer header is not worth handing to a YAML parser.
const LONGEST_HEADER: usize = 16 << 10;
const ARGUMENT: Shape = Strict(&[
    required("type", OneOf(&["string", "number", "boolean", "json"])),
    optional("description", Str),
    optional("required", Bool),
    optional("default", Any),
]);
const HEADER: Shape = Strict(&[
    required("description", FILLED),
    optional("whenToUse", FILLED),
    optional("args", map(&ARGUMENT)),
]);

pub fn check(reader: Reader) {
    let machine = reader.machine;
    let (own, users) = (machine.cwd.under(FOLDER), machine.home.under(FOLDER));
    let is_workflow = |file: &Child| file.name.ends_with(ENDING);
    let in_project = if machine.reads_workspace() { machine.children(&own) } else { Vec::new() };
    let is_apart = machine.reads_user() && (own != users || !machine.reads_workspace());
    let in_home = if is_apart { machine.children(&users) } else { Vec::new() };
    for file in in_project.iter().chain(&in_home).filter(|file| !file.is_plain_folder) {
        if is_workflow(file) { check_file(reader, &file.path) } else { check_name(reader, file) }
    }
    let has_own = |file: &Child| machine.reads_workspace() && machine.is_file(&own.join(&file.name));
    for hidden in in_home.iter().filter(|file| is_workflow(file) && has_own(file)) {
        let winner = own.join(&hidden.name);
        let draft = rules::WORKFLOW_SHADOWED.on(&hidden.path).winner(Some(&winner));
        reader.report(draft.info_if(machine.same_bytes(&hidden.path, &winner)));
    }
    for level in machine.levels().into_iter().skip(1).filter(|level| *level != machine.home) {
        let folder = level.under(FOLDER);
        if let Some(first) = machine.children(&folder).iter().find(|file| is_workflow(file) && !has_own(file))
        {
            let draft = rules::WORKFLOW_MISPLACED
                .on(&first.path)
                .with("folder", strays::parent_folder(reader, level));
            reader.report(draft.path("target", &own));
        }
    }
}

/// A file that has a workflow's header and another ending. A backup or a template beside the real one is no slip.
fn check_name(reader: Reader, file: &Child) {
    let Some(stem) = [".dwf.js", ".dwf.ts.txt", ".dwf", ".ts", ".js"]
        .iter()
        .find_map(|ending| file.name.strip_suffix(ending))
    else {
        return;
    };
    let target = file.path.with_file_name(format!("{stem}{ENDING}"));
    let has_header =
        || reader.peek(&file.path).is_some_and(|source| js::trim(&source.text).starts_with(OPENING));
    if !reader.machine.is_taken(&target) && has_header() {
        reader.report(rules::WORKFLOW_MISPLACED.on(&file.path).path("target", &target));
    }
}

fn check_file(reader: Reader, path: &Path) {
    let source = match reader.read(Kind::Config, path) {
        Ok(source) => source,
        Err(Unread::Failed(draft)) => return reader.report(*draft),
        Err(_) => return,
    };
    reader.note_consulted(path);
    let name = path.name();
    let name = name.strip_suffix(ENDING).unwrap_or_default();
    let is_valid = (1..=LONGEST_NAME).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    let misnamed = (!is_valid).then(|| {
        rules::WORKFLOW_INVALID
            .on(path)
            .problem(messages::WORKFLOW_NAME_INVALID)
            .hint(messages::RENAME_WORKFLOW)
    });
    let garbled = source.encoding_fault().filter(|_| source.encoding == Encoding::Utf16);
    misnamed
        .into_iter()
        .chain(garbled.or_else(|| header_fault(&source)))
        .for_each(|draft| reader.report(draft));
}

fn header_fault(source: &Source) -> Option<Draft<'_>> {
    let text = source.text.as_str();
    let at = |line: &str| rules::WORKFLOW_INVALID.at(source, Span::locate(text, js::trim(line)));
    let fault = |line: &str, problem: Text, hint: Text| Some(at(line).problem(problem).hint(hint));
    let mut lines = text.split_inclusive('\n').skip_while(|line| js::trim(line).is_empty());
    let opening = lines.next().unwrap_or(&text[..0]);
    if js::trim(opening) != OPENING {
        return fault(opening, messages::WORKFLOW_LACKS_HEADER, messages::ADD_WORKFLOW_HEADER);
    }
    let Some(closing) = lines.find(|line| js::trim(line) == "*/") else {
        return fault(opening, messages::WORKFLOW_HEADER_UNCLOSED, messages::CLOSE_WORKFLOW_HEADER);
    };
    let header = &text[Span::locate(text, opening).end..Span::locate(text, closing).start];
    if header.len() > LONGEST_HEADER {
        return None;
    }
    let as_json = match yaml_serde::from_str::<yaml_serde::Value>(header) {
        Ok(yaml_serde::Value::Null) => "{}".to_owned(),
        Ok(value) => serde_json::to_string(&value).ok()?,
        Err(error) => {
            let line = error.location().and_then(|place| header.lines().nth(place.line().saturating_sub(1)));
            return fault(
                line.unwrap_or(opening),
                messages::WORKFLOW_HEADER_NOT_YAML,
                messages::QUOTE_YAML_TEXT,
            );
        }
    };
    let root = json::parse(&as_json).root?;
    let violation = HEADER.check(&as_json, &root, "").into_iter().next()?;
    let opens_with_key = |line: &&str| {
        violation
            .key()
            .and_then(|key| line.trim_start().strip_prefix(key))
            .is_some_and(|rest| rest.starts_with(':'))
    };
    let draft = at(header.lines().find(opens_with_key).unwrap_or(opening));
    let subject: crate::rules::Value = match violation.path.as_str() {
        "" => messages::TOP_LEVEL.into(),
        path => format!("`{}`", source.shown(path)).into(),
    };
    Some(match violation.problem {
        Problem::UnknownKey { known } => {
            let known = lang::list(keys(known).map(|key| format!("`{key}`")), known.len());
            draft.problem(messages::unknown_key(subject)).hint(messages::allowed_keys(known))
        }
        Problem::MissingKey { key, expected } => {
            draft.problem(messages::lacks_key(subject, key)).hint(messages::add_key(key, expected.describe()))
        }
        Problem::Invalid { expected, .. } => {
            draft.problem(messages::value_not_valid(subject)).hint(messages::make_it(expected.describe()))
        }
    })
}
