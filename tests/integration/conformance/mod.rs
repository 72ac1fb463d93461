//! Each conformance case as a test of its own. The cases describe Linux.

mod after;
mod snapshots;
mod staged;

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};

use libtest_mimic::{Failed, Trial};
use serde_json::Value;
use snapshots::Snapshots;
use support::cases::{self, Ask, Case};
use support::{Run, Tree, items};

const SEVERITIES: [&str; 3] = ["info", "warning", "error"];
const ADVICE: [&str; 4] = ["symptom", "cause", "check", "fix"];
/// All that is on a case's `PATH`: links to programs that every Linux has, and empty stand-ins.
#[cfg(unix)]
const REAL_PROGRAMS: [&str; 6] = ["sh", "cat", "date", "env", "grep", "sleep"];
#[cfg(unix)]
const STAND_INS: [&str; 7] = ["bash", "curl", "git", "jq", "node", "npx", "python3"];

static CASES: LazyLock<Vec<Case>> = LazyLock::new(cases::all);
static STORED: LazyLock<Snapshots> = LazyLock::new(snapshots::stored);
/// The findings of the cases that have run so far.
static FRESH: Mutex<Snapshots> = Mutex::new(Snapshots::new());

pub fn trials() -> Vec<Trial> {
    let ids: BTreeSet<_> = CASES.iter().map(|case| &case.id).collect();
    assert_eq!(ids.len(), CASES.len(), "two cases share an id");
    let trials = CASES.iter().map(|case| Trial::test(name(case), || check(case))).chain([
        Trial::test("conformance::snapshots-have-no-leftovers", || snapshots::have_no_leftovers(&CASES)),
        Trial::test("conformance::every-rule-fires", every_rule_fires),
    ]);
    let trials = trials.chain(CASES.iter().flat_map(after::trials));
    let trials = trials.map(|trial| trial.with_ignored_flag(!cfg!(target_os = "linux")));
    staged::trials().chain(trials).collect()
}

fn name(case: &Case) -> String {
    format!("conformance::{}/{}", case.group, case.id)
}

/// With `UPDATE_GENERATED`, writes the snapshots of the cases that ran.
pub fn update_snapshots() {
    if snapshots::is_updating() {
        snapshots::update(&CASES, FRESH.lock().unwrap().clone());
    }
}

/// Builds the case's tree, so that what is installed on this machine does not show in it.
fn build(case: &Case) -> Tree {
    let mut tree = case.build();
    tree.env.insert(0, ("PATH".into(), "{{root}}/programs".into()));
    #[cfg(unix)]
    {
        for name in REAL_PROGRAMS {
            let mut places = ["/usr/bin", "/bin"].iter().map(|folder| format!("{folder}/{name}"));
            tree.link(
                &format!("programs/{name}"),
                &places.find(|path| std::fs::exists(path).unwrap()).unwrap(),
            );
        }
        for name in STAND_INS.map(|name| format!("programs/{name}")) {
            tree.write(&name, "").chmod(&name, 0o755);
        }
    }
    tree
}

/// Runs the case's first steps and then `doctor`, whose findings it records.
fn diagnose(case: &Case, tree: &Tree) -> Result<(Vec<Run>, Run), Failed> {
    let steps: Vec<_> = case.before.iter().map(|step| tree.run(&words(step))).collect();
    if let Some(failed) = steps.iter().find(|step| step.code > 1) {
        return Err(format!("a step exits {}: {}", failed.code, failed.stderr).into());
    }
    let run = tree.run(&case.arguments(&["doctor", "--json"]));
    let snapshot = snapshots::take(tree, &run.json());
    FRESH.lock().unwrap().insert(case.id.clone(), snapshot);
    Ok((steps, run))
}

fn check(case: &Case) -> Result<(), Failed> {
    let tree = build(case);
    let (steps, run) = diagnose(case, &tree)?;
    let report = run.json();
    let mut faults = [entry_faults(case, &tree, &report), finding_faults(case, &tree, &report)].concat();
    faults.extend(snapshots::fault(STORED.get(&case.id), &FRESH.lock().unwrap()[&case.id]));
    let expected = i32::from(items(&report, "findings").iter().any(|finding| finding["severity"] == "error"));
    faults.extend((run.code != expected).then(|| format!("exit status {}, not {expected}", run.code)));
    // Every case also has to read well in the other language, and keep its secrets in excerpts.
    let text = tree.run(&case.arguments(&["doctor", "-v", "--lang", "zh"]));
    let too_wide = text.stdout.lines().find(|line| unicode_width::UnicodeWidthStr::width(*line) > 80);
    faults.extend(too_wide.map(|line| format!("over 80 columns: {line}")));
    let mut runs = steps;
    for ask in &case.asks {
        let columns = if ask.max_lines.is_some() { 80 } else { 500 };
        let answer = tree.run_at_width(&case.arguments(&words(&ask.args)), Some(columns));
        let asked = ask.args.join(" ");
        faults.extend(answer_faults(ask, &tree, &answer).iter().map(|fault| format!("`{asked}` {fault}")));
        runs.push(answer);
    }
    let printed: String = runs.into_iter().chain([run, text]).map(|run| run.stdout + &run.stderr).collect();
    faults.extend(
        case.hidden
            .iter()
            .filter(|secret| printed.contains(*secret))
            .map(|secret| format!("prints {secret}")),
    );
    if faults.is_empty() { Ok(()) } else { Err(format!("{}\n{}", case.about, faults.join("\n")).into()) }
}

fn words(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

fn answer_faults(ask: &Ask, tree: &Tree, answer: &Run) -> Vec<String> {
    let text = answer.stdout.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let is_said = |word: &&String| text.contains(&tree.fill(word).to_lowercase());
    let unsaid = ask.says.iter().filter(|word| !is_said(word)).map(|word| format!("does not say {word:?}"));
    let said = ask.never.iter().filter(is_said).map(|word| format!("says {word:?}"));
    let lines = answer.stdout.lines().count();
    let too_long = ask.max_lines.filter(|most| lines > *most).map(|_| format!("prints {lines} lines"));
    let wrong_exit = ask.exit.map_or(answer.code > 1, |code| answer.code != code);
    unsaid.chain(said).chain(too_long).chain(wrong_exit.then(|| format!("exits {}", answer.code))).collect()
}

fn entry_faults(case: &Case, tree: &Tree, report: &Value) -> Vec<String> {
    let mut unclaimed = items(report, "entries").to_vec();
    let mut faults = Vec::new();
    for want in &case.entries {
        let filled = |value: &Value| value.as_str().map_or(value.clone(), |text| tree.fill(text).into());
        let matches = |got: &Value| {
            got["kind"] == want.kind
                && (want.status == got["status"]
                    || want.status.as_array().is_some_and(|statuses| statuses.contains(&got["status"])))
                && want.name.as_ref().is_none_or(|name| got["name"] == *name)
                && got["path"].as_str() == tree.path(&want.path).to_str()
                && want.details.iter().all(|(key, value)| got["details"][key] == filled(value))
        };
        match unclaimed.iter().position(matches) {
            Some(index) => _ = unclaimed.remove(index),
            None => faults.push(format!("missing {want:?}")),
        }
    }
    let is_extra = |got: &&Value| {
        case.only.iter().any(|kind| got["kind"] == *kind)
            && got["status"] == "active"
            && got["scope"] != "builtin"
    };
    faults.extend(unclaimed.iter().filter(is_extra).map(|got| format!("wrongly active: {}", got["id"])));
    faults
}

fn finding_faults(case: &Case, tree: &Tree, report: &Value) -> Vec<String> {
    let findings = items(report, "findings");
    let rank = |severity: &str| SEVERITIES.iter().position(|known| *known == severity).unwrap();
    let advice = |got: &Value| ADVICE.map(|key| got[key].as_str().unwrap()).join(" ").to_lowercase();
    let matches = |want: &cases::Finding, got: &Value| {
        let text = advice(got);
        got["path"].as_str() == tree.path(&want.path).to_str()
            && rank(got["severity"].as_str().unwrap()) >= rank(&want.severity)
            && want.rule.as_ref().is_none_or(|rule| got["rule"] == *rule && got["severity"] == want.severity)
            && want.line.is_none_or(|line| got["line"] == line)
            && want.mentions.iter().all(|word| text.contains(&tree.fill(word).to_lowercase()))
    };
    let missing = case
        .findings
        .iter()
        .filter(|want| !findings.iter().any(|got| matches(want, got)))
        .map(|want| format!("missing {want:?}"));
    let blank = findings
        .iter()
        .filter(|got| ADVICE.iter().any(|key| got[key] == ""))
        .map(|got| format!("{} lacks advice", got["rule"]));
    let forbidden = case
        .never
        .iter()
        .filter(|word| findings.iter().any(|got| advice(got).contains(&tree.fill(word).to_lowercase())))
        .map(|word| format!("a finding says {word:?}"));
    let alarms = support::problems(report);
    let most = if case.clean { Some(0) } else { case.max_alarms };
    let too_many = most.filter(|most| alarms.len() > *most).map(|_| format!("too many alarms: {alarms:?}"));
    missing.chain(blank).chain(forbidden).chain(too_many).collect()
}

/// Each rule is raised by a case, or by a test in `staged`.
fn every_rule_fires() -> Result<(), Failed> {
    for case in CASES.iter().filter(|case| !FRESH.lock().unwrap().contains_key(&case.id)) {
        diagnose(case, &build(case))?;
    }
    let fresh = FRESH.lock().unwrap().clone();
    let staged = staged::RULES.iter().map(|(rule, _)| *rule);
    let fired: BTreeSet<_> = snapshots::rules(&fresh).chain(staged).collect();
    let catalogue = Tree::new().json(&["explain"]);
    let ids = items(&catalogue, "rules").iter().map(|rule| rule["id"].as_str().unwrap());
    let silent: Vec<_> = ids.filter(|id| !fired.contains(id)).collect();
    if silent.is_empty() { Ok(()) } else { Err(format!("nothing sets off {silent:?}").into()) }
}
