//! Reading leaves no trace, survives any store, and stays out of comparisons.

use std::fs;

use super::*;
use crate::support::contents;
use crate::support::records::{LOG, STORE};

fn outdated<'t>(tree: &'t Tree, release: Release) -> ZCode<'t> {
    let zcode = ZCode::new(tree, release);
    zcode.start("repo", 60, BOTH).connect("docs", Some("exited")).prompt("Go.");
    tree.save(AGENTS, "Use spaces.\n", 30);
    zcode
}

#[test]
fn no_file_is_made_or_changed_whether_the_store_is_closed_or_left_by_a_crash() {
    for release in RELEASES {
        let tree = set_up();
        let zcode = outdated(&tree, release);
        let files = ["", "-wal", "-shm"].map(|end| format!("{STORE}{end}"));
        let crashed = files.clone().map(|name| fs::read(tree.path(&name)).unwrap());
        drop(zcode);
        for is_crashed in [false, true] {
            if is_crashed {
                files.iter().zip(&crashed).for_each(|(name, bytes)| _ = tree.write(name, bytes));
            }
            let before = contents(&tree);
            assert_eq!(loaded(&tree, "AGENTS.md"), "outdated", "{release:?}");
            assert!(before == contents(&tree), "{release:?} {is_crashed}");
        }
    }
}

#[test]
fn a_write_in_progress_neither_blocks_nor_shows() {
    let tree = set_up();
    let zcode = outdated(&tree, Release::V4);
    zcode.store.execute_batch("begin exclusive; delete from session").unwrap();
    assert_eq!(loaded(&tree, "AGENTS.md"), "outdated");
    zcode.store.execute_batch("commit").unwrap();
}

#[test]
fn a_store_that_cannot_be_read_gives_one_note_and_the_ordinary_answer() {
    let check = |tree: &Tree, problem: &str| {
        assert_eq!(found(tree), ["warning mcp-connection-failed", "info records-unreadable"], "{problem}");
        assert_eq!(entry(tree, "AGENTS.md")["observed"], Value::Null);
        says(tree, &["doctor"], &[problem]);
        says(tree, &["why"], &[problem]);
    };
    let tree = set_up();
    let zcode = outdated(&tree, Release::V4);
    zcode.store.execute_batch("pragma locking_mode = exclusive; begin exclusive; delete from part").unwrap();
    check(&tree, "is locked");
    drop(zcode);

    let whole = fs::read(tree.path(STORE)).unwrap();
    for bytes in [&whole[..5000], b"no database".repeat(500).as_slice()] {
        check(tree.write(STORE, bytes), "is damaged");
    }
    for change in
        ["alter table session rename directory to place", "drop index message_session", "drop table part"]
    {
        tree.write(STORE, &whole);
        rusqlite::Connection::open(tree.path(STORE)).unwrap().execute_batch(change).unwrap();
        check(&tree, "a form that zdiag does not know");
    }
}

#[test]
fn rows_that_do_not_parse_and_a_missing_table_of_calls_are_unknown() {
    let tree = set_up();
    let zcode = ZCode::new(&tree, Release::V4);
    zcode.start("repo", 60, BOTH).prompt("Go.").skill("deploy");
    zcode.store.execute_batch("update part set data = x'ff00' where data like '%callID%'").unwrap();
    assert_eq!(
        entry(&tree, "deploy")["observed"],
        json!({"loaded": "current", "uses": null, "last_used": null})
    );
    zcode.store.execute_batch("drop table tool_usage; update message set data = '{\"user_prompt'").unwrap();
    assert_eq!((entry(&tree, "deploy")["observed"]["uses"].clone(), found(&tree)), (Value::Null, vec![]));
}

#[test]
fn a_moved_store_is_found() {
    let mut tree = set_up();
    drop(outdated(&tree, Release::V4));
    fs::rename(tree.path(STORE), tree.path("home/会话 #1.db")).unwrap();
    tree.env.push(("ZCODE_SESSION_DB_PATH".into(), "~/会话 #1.db".into()));
    assert_eq!(loaded(&tree, "deploy"), "current");
}

#[test]
fn an_open_sessions_lines_are_found_behind_a_long_log() {
    let tree = set_up();
    let _zcode = outdated(&tree, Release::V3_11);
    let filler = format!("{}\n", json!({"event": "model.request", "message": "x".repeat(1000)}));
    tree.write(LOG, tree.read(LOG) + &filler.repeat(10_000));
    assert_eq!(found(&tree), ["warning mcp-connection-failed", "warning session-outdated"]);
}

#[test]
fn nothing_observed_reaches_ci_a_baseline_diff_or_fix() {
    let tree = set_up();
    tree.write("clean.json", tree.run(&["--json"]).stdout);
    let _zcode = outdated(&tree, Release::V4);
    tree.write("observed.json", tree.run(&["--json"]).stdout);
    for arguments in [&["--scope", "workspace"][..], &["fix"]] {
        let report = tree.json(arguments);
        assert!(items(&report, "entries").iter().all(|entry| entry["observed"].is_null()), "{arguments:?}");
        assert_eq!(crate::support::problems(&report), NONE);
    }
    assert_eq!(tree.json(&["--baseline", "{{root}}/observed.json"])["summary"]["baselined"], 0);
    assert_eq!(entry(&tree, "docs")["health_by_files"], "ok");
    // A finding that is turned off is not in the report, and still decides the health.
    tree.write("repo/zdiag.toml", "rules.mcp-connection-failed = 'off'");
    assert_eq!(entry(&tree, "docs")["health"], "broken");
    tree.write("hushed.json", tree.run(&["--json"]).stdout);
    for stored in ["clean.json", "observed.json", "hushed.json"] {
        assert_no_difference(&tree, stored);
    }
}

#[test]
fn a_session_too_long_to_read_leaves_uses_unknown_and_goes_by_times() {
    let tree = set_up();
    let zcode = outdated(&tree, Release::V4);
    let fill = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 30000)
        insert into message select i, session.id, time_created, '{}' from n, session";
    zcode.store.execute_batch(fill).unwrap();
    assert_eq!(
        entry(&tree, "deploy")["observed"],
        json!({"loaded": "current", "uses": null, "last_used": null})
    );
    assert_eq!(loaded(&tree, "AGENTS.md"), "outdated");
}
