//! Doing what a finding's Fix says, and looking again.

use std::collections::BTreeSet;
use std::fs;

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

use crate::support::cases::{After, Case};
use crate::support::{self, Tree, items};

pub fn trials(case: &'static Case) -> impl Iterator<Item = Trial> {
    case.after.iter().enumerate().map(move |(index, after)| {
        Trial::test(format!("{}/after-{}/{}", super::name(case), index + 1, after.rule), move || {
            check(case, after)
        })
    })
}

fn check(case: &Case, after: &After) -> Result<(), Failed> {
    let mut tree = case.build();
    case.before.iter().for_each(|step| _ = tree.run(&super::words(step)));
    let command = if after.run.is_empty() { vec!["doctor"] } else { super::words(&after.run) };
    let before = tree.json(&case.arguments(&command));
    let fixes: Vec<_> =
        of_rule(&before, &after.rule).map(|finding| finding["fix"].as_str().unwrap()).collect();
    let holds = |fix: &str, words: &String| fix.to_lowercase().contains(&tree.fill(words).to_lowercase());
    let followed = fixes.iter().filter(|fix| after.says.iter().all(|words| holds(fix, words))).count();
    if followed == 0 || after.says.is_empty() {
        return Err(format!("no Fix says {:?}: {fixes:#?}", after.says).into());
    }
    let folders = other_folders(&tree);
    let elsewhere_before: Vec<_> = folders.iter().map(|folder| report_in(&tree, case, folder)).collect();
    let (original, mut case) = (case, case.clone());
    for edit in &after.edits {
        apply(&mut tree, &mut case, &super::words(edit)).map_err(|error| format!("{edit:?}: {error}"))?;
    }
    let report = tree.json(&case.arguments(&command));

    let counts = |finding: &&Value| !after.leaves_note || finding["severity"] != "info";
    let stays = of_rule(&report, &after.rule).filter(counts).count() > fixes.len() - followed;
    let mut new_alarms = support::problems(&report);
    for known in support::problems(&before).into_iter().chain(after.brings.iter().map(String::as_str)) {
        if let Some(index) = new_alarms.iter().position(|rule| *rule == known) {
            new_alarms.remove(index);
        }
    }
    let is_active = |name: &str| {
        items(&report, "entries").iter().any(|entry| entry["name"] == name && entry["status"] == "active")
    };
    let inactive =
        after.active.iter().filter(|name| !is_active(name)).map(|name| format!("{name} is not active"));
    // What the fix takes away here on purpose, it may take away everywhere.
    let given_up: BTreeSet<_> = working(&before).difference(&working(&report)).cloned().collect();
    let mut harm = Vec::new();
    for (folder, earlier) in
        folders.iter().zip(&elsewhere_before).filter(|(folder, _)| tree.path(folder).is_dir())
    {
        let now = working(&report_in(&tree, original, folder));
        let lost =
            working(earlier).into_iter().filter(|entry| !now.contains(entry) && !given_up.contains(entry));
        harm.extend(lost.map(|entry| format!("{entry} no longer works in {folder}")));
    }
    let faults: Vec<_> = (stays.then(|| "the finding is still there".to_owned()).into_iter())
        .chain(new_alarms.iter().map(|rule| format!("new alarm: {rule}")))
        .chain(inactive)
        .chain(harm)
        .collect();
    let left =
        items(&report, "findings").iter().map(|left| format!("\n  {} {}", left["rule"], left["cause"]));
    let story = format!("after {fixes:?}: {}{}", faults.join("; "), left.collect::<String>());
    if faults.is_empty() { Ok(()) } else { Err(story.into()) }
}

/// The repository's root and the folders near it that someone might open, less the case's own.
fn other_folders(tree: &Tree) -> Vec<String> {
    let walk = walkdir::WalkDir::new(tree.path("repo")).max_depth(2).sort_by_file_name().into_iter();
    let visible = walk.filter_entry(|child| {
        child.file_type().is_dir() && !child.file_name().to_string_lossy().starts_with('.')
    });
    let names = visible
        .flatten()
        .map(|child| child.path().strip_prefix(&tree.root).unwrap().to_string_lossy().into_owned());
    names.filter(|name| *name != tree.cwd && tree.cwd.starts_with("repo")).collect()
}

fn report_in(tree: &Tree, case: &Case, folder: &str) -> Value {
    let mut there = tree.clone();
    there.cwd = folder.into();
    there.json(&case.arguments(&["doctor"]))
}

/// The kind and name of each entry that works, or only waits for an approval.
fn working(report: &Value) -> BTreeSet<String> {
    let works = |entry: &&Value| {
        matches!(entry["health"].as_str(), Some("ok" | "doubtful")) || entry["status"] == "untrusted"
    };
    let entries = items(report, "entries").iter().filter(|entry| entry["kind"] != "config").filter(works);
    entries.map(|entry| format!("{} {}", entry["kind"], entry["name"])).collect()
}

/// The check itself must fail on advice that helps one folder at the cost of another.
pub fn catches_harm_to_another_folder() -> Result<(), Failed> {
    let case = support::cases::named("root-instructions-are-not-to-be-deleted");
    let after =
        After { edits: vec![vec!["delete".into(), "repo/AGENTS.md".into()]], ..case.after[0].clone() };
    match check(case, &after) {
        Err(fault)
            if fault.message().is_some_and(|text| text.contains("no longer works in repo/packages/web")) =>
        {
            Ok(())
        }
        other => Err(format!("deleting the root's AGENTS.md gave {other:?}").into()),
    }
}

fn of_rule<'v>(report: &'v Value, rule: &'v str) -> impl Iterator<Item = &'v Value> {
    items(report, "findings").iter().filter(move |finding| finding["rule"] == rule)
}

fn apply(tree: &mut Tree, case: &mut Case, edit: &[&str]) -> Result<(), Box<dyn std::error::Error>> {
    match *edit {
        ["write", file, text] => _ = tree.write(file, tree.fill(text)),
        ["replace", file, old, new] => {
            let (text, old) = (fs::read_to_string(tree.path(file))?, tree.fill(old));
            if !text.contains(&old) {
                return Err("the file does not hold that text".into());
            }
            tree.write(file, text.replace(&old, &tree.fill(new)));
        }
        ["move", from, to] => {
            fs::create_dir_all(tree.path(to).parent().unwrap())?;
            fs::rename(tree.path(from), tree.path(to))?;
        }
        ["copy", from, to] if tree.path(from).is_dir() => support::copy(&tree.path(from), &tree.path(to)),
        ["copy", from, to] => _ = tree.write(to, fs::read(tree.path(from))?),
        ["delete", path] => {
            fs::remove_file(tree.path(path)).or_else(|_| fs::remove_dir_all(tree.path(path)))?
        }
        ["mkdir", folder] => _ = tree.folder(folder),
        #[cfg(unix)]
        ["link", path, target] => _ = tree.link(path, target),
        #[cfg(unix)]
        ["chmod", file] => _ = tree.chmod(file, 0o755),
        #[cfg(unix)]
        ["install", program] => {
            let file = format!("programs/{program}");
            tree.write(&file, "").chmod(&file, 0o755);
        }
        ["set", name, value] => tree.env.push((name.into(), value.into())),
        ["unset", name] => tree.env.retain(|(known, _)| known != name),
        ["cd", folder] => tree.cwd = folder.into(),
        ["args", ref arguments @ ..] => case.args = arguments.iter().map(|word| word.to_string()).collect(),
        ["zdiag", ref arguments @ ..] => {
            let run = tree.run(&case.arguments(arguments));
            if run.code > 1 {
                return Err(run.stderr.into());
            }
        }
        _ => return Err("no such edit".into()),
    }
    Ok(())
}
