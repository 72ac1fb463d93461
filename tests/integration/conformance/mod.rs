//! Each conformance case as a test of its own. The cases describe Linux.

mod after;
mod expected;
mod properties;
mod snapshots;
mod staged;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, OnceLock};

use libtest_mimic::{Failed, Trial};
use properties::Check;
pub use properties::Sample;
use snapshots::Snapshots;

use crate::support::cases::{self, Case};
use crate::support::{Run, Tree, items};

static STORED: LazyLock<Snapshots> = LazyLock::new(snapshots::stored);
/// By case id. A case runs once, for its own test or for a test of the totals.
static OUTCOMES: LazyLock<BTreeMap<&str, OnceLock<Outcome>>> =
    LazyLock::new(|| cases::all().iter().map(|case| (case.id.as_str(), OnceLock::new())).collect());

#[derive(Default)]
struct Outcome {
    faults: Vec<String>,
    snapshot: Option<String>,
    /// What each property could try, by the property's name.
    tried: BTreeMap<&'static str, Vec<String>>,
}

pub fn trials() -> Vec<Trial> {
    let (cases, mut ids) = (cases::all(), BTreeSet::new());
    for case in cases {
        assert!(ids.insert(&case.id), "two cases have the id {}", case.id);
    }
    let trials = cases.iter().map(|case| Trial::test(name(case), || passes(case)));
    let trials = trials.chain(cases.iter().flat_map(after::trials)).chain([
        Trial::test("conformance::snapshots-have-no-leftovers", || snapshots::have_no_leftovers(cases)),
        Trial::test("conformance::every-rule-fires", every_rule_fires),
        Trial::test("conformance::totals", totals),
        Trial::test(
            "conformance::after-catches-harm-to-another-folder",
            after::catches_harm_to_another_folder,
        ),
    ]);
    let trials = trials.map(|trial| trial.with_ignored_flag(!cfg!(target_os = "linux")));
    staged::trials().chain(trials).collect()
}

fn name(case: &Case) -> String {
    format!("conformance::{}/{}", case.group, case.id)
}

/// With `UPDATE_GENERATED`, writes the snapshots of the cases that ran.
pub fn update_snapshots() {
    if snapshots::is_updating() {
        let taken = |(id, outcome): (&&str, &OnceLock<Outcome>)| {
            Some((id.to_string(), outcome.get()?.snapshot.clone()?))
        };
        snapshots::update(cases::all(), OUTCOMES.iter().filter_map(taken).collect());
    }
}

fn passes(case: &Case) -> Result<(), Failed> {
    let faults = &outcome(case).faults;
    if faults.is_empty() { Ok(()) } else { Err(format!("{}\n{}", case.about, faults.join("\n")).into()) }
}

fn outcome(case: &Case) -> &'static Outcome {
    OUTCOMES[case.id.as_str()].get_or_init(|| {
        let mut outcome = Outcome { faults: expected::case_faults(case), ..Outcome::default() };
        if let Err(message) = catching(|| check(case, &mut outcome)) {
            outcome.faults.push(message);
        }
        outcome
    })
}

/// Gives the message if `work` panics.
fn catching<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("it panicked").into(),
    })
}

fn check(case: &Case, outcome: &mut Outcome) {
    let (tree, doctor) = (case.build(), case.arguments(&["doctor", "--json"]));
    let mut run = tree.run(&doctor);
    let mut report = run.json();
    let in_workspace = &tree.run(&case.arguments(&["--scope", "workspace", "--json"]));
    let sample = Sample { case, tree: &tree, report: &report, in_workspace };
    for (name, check) in properties::ALL {
        match catching(|| check.run(&sample)) {
            Ok(tried) => _ = outcome.tried.insert(name, tried),
            Err(message) => outcome.faults.push(format!("the property \"{name}\" fails: {message}")),
        }
    }

    let mut runs: Vec<_> = case.before.iter().map(|step| tree.run(&words(step))).collect();
    for step in &runs {
        assert!(step.code <= 1, "a step exits {}: {}", step.code, step.stderr);
    }
    if !runs.is_empty() {
        run = tree.run(&doctor);
        report = run.json();
    }
    let faults = &mut outcome.faults;
    faults.extend(expected::entry_faults(case, &tree, &report));
    faults.extend(expected::finding_faults(case, &tree, &report));
    let snapshot = outcome.snapshot.insert(snapshots::take(&tree, &report));
    faults.extend(snapshots::fault(STORED.get(&case.id), snapshot));
    let code = i32::from(items(&report, "findings").iter().any(|finding| finding["severity"] == "error"));
    if run.code != code {
        faults.push(format!("exit status {}, not {code}", run.code));
    }
    // Every case also has to read well in the other language, and keep its secrets in excerpts.
    let text = tree.run(&case.arguments(&["doctor", "-v", "--lang", "zh"]));
    // A long command stands on one line, so that it can be pasted.
    let mut prose = text.stdout.lines().filter(|line| !line.starts_with("  zdiag "));
    if let Some(line) = prose.find(|line| unicode_width::UnicodeWidthStr::width(*line) > 80) {
        faults.push(format!("over 80 columns: {line}"));
    }
    runs.extend([run, text]);
    runs.extend(ask(case, &tree, faults));
    let printed: String = runs.into_iter().map(|run| run.stdout + &run.stderr).collect();
    let leaked = case.hidden.iter().filter(|secret| printed.contains(*secret));
    faults.extend(leaked.map(|secret| format!("prints {secret}")));
}

/// Runs the case's `asks`, and gives their answers.
fn ask(case: &Case, tree: &Tree, faults: &mut Vec<String>) -> Vec<Run> {
    let mut answers = Vec::new();
    for ask in &case.asks {
        let columns = if ask.max_lines.is_some() { 80 } else { 500 };
        let answer = tree.run_at_width(&case.arguments(&words(&ask.args)), Some(columns));
        let asked = ask.args.join(" ");
        faults.extend(
            expected::answer_faults(ask, tree, &answer).iter().map(|fault| format!("`{asked}` {fault}")),
        );
        answers.push(answer);
    }
    for ask in case.asks.iter().filter(|ask| expected::gives_forbidden_all_clear(case, ask, tree)) {
        faults.push(format!("`{} --json` gives an all-clear", ask.args.join(" ")));
    }
    answers
}

fn words(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

/// No property passes only because it found too little to try.
fn totals() -> Result<(), Failed> {
    for (name, check) in properties::ALL {
        let Check::Counted { at_least, .. } = check else { continue };
        let tried: BTreeSet<_> =
            cases::all().iter().filter_map(|case| outcome(case).tried.get(name)).flatten().collect();
        if tried.len() < *at_least {
            return Err(format!("the property \"{name}\" tried only {tried:?}").into());
        }
    }
    Ok(())
}

/// Each rule is raised by a case, or by a test in `staged`. The cases' own tests hold them to their snapshots.
fn every_rule_fires() -> Result<(), Failed> {
    let current = |case: &'static Case| {
        if snapshots::is_updating() { outcome(case).snapshot.as_ref() } else { STORED.get(&case.id) }
    };
    let raised = cases::all().iter().filter_map(current).flat_map(|snapshot| snapshots::rules(snapshot));
    let fired: BTreeSet<_> = raised.chain(staged::RULES.iter().map(|(rule, _)| *rule)).collect();
    let catalogue = Tree::new().json(&["explain"]);
    let ids = items(&catalogue, "rules").iter().map(|rule| rule["id"].as_str().unwrap());
    let silent: Vec<_> = ids.filter(|id| !fired.contains(id)).collect();
    if silent.is_empty() { Ok(()) } else { Err(format!("nothing sets off {silent:?}").into()) }
}
