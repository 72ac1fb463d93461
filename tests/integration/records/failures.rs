//! Servers, hooks and skills that failed inside the host.

use super::*;

const FAILED: [&str; 1] = ["warning mcp-connection-failed"];

#[test]
fn a_failed_server_is_broken_until_a_session_connects() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.connect("docs", Some("spawn cat ENOENT")).prompt("Go.").connect_in_settings("docs", None);
        assert_eq!(found(tree), FAILED);
        let docs = entry(tree, "docs");
        assert_eq!((&docs["observed"]["loaded"], &docs["health"]), (&json!("missing"), &json!("broken")));
        for arguments in [&["doctor"][..], &["mcp"], &["report"], &["why", "docs"], &["why"]] {
            says(
                tree,
                arguments,
                &["failed to connect", "does not use this shell's PATH", "Write the full path"],
            );
        }
        session.resume(30, BOTH).connect("docs", None).connect_in_settings("docs", Some("exited"));
        assert_eq!((loaded(tree, "docs"), found(tree)), (json!("current"), vec![]));
    });
}

#[test]
fn a_save_makes_a_failure_a_note_and_a_fault_in_the_file_is_told_once() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, BOTH).connect("docs", Some("timed out")).prompt("Go.").close();
        says(tree, &["why", "docs"], &["increase its `timeoutMs`"]);
        tree.save(USER_CONFIG, &with_server("no-such-program"), YESTERDAY);
        assert_eq!(found(tree), ["error mcp-program-missing"]);
        tree.save(USER_CONFIG, &with_server("sh"), 30);
        assert_eq!(found(tree), ["info mcp-connection-failed"]);
        zcode.start("repo", 20, BOTH).connect("docs", None).prompt("Go.");
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn a_late_server_gives_no_tools_before_the_newest_release() {
    on_each_release(|tree, zcode, release| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.prompt("Go.").connect("docs", None).prompt("Again.");
        assert_eq!(
            found(tree),
            if release == Release::V4 { &NONE[..] } else { &["warning mcp-connected-late"] }
        );
        // Connecting again is not connecting late.
        session.resume(30, BOTH).connect("docs", None).prompt("Go.").connect("docs", None);
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn failing_calls_are_cleared_by_one_that_works() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.connect("docs", None).prompt("Go.").tool("docs", false).tool("docs", false);
        assert_eq!(found(tree), ["warning mcp-calls-fail"]);
        says(tree, &["why", "docs"], &["The last 2 calls"]);
        session.tool("docs", true).call(
            "mcp__docs__search",
            json!({}),
            json!({"error": "Denied by the user"}),
        );
        assert_eq!(found(tree), NONE);
        session.tool("docs", false);
        assert_eq!(found(tree), ["info mcp-calls-fail"]);
    });
}

#[test]
fn a_failed_hook_is_cleared_by_a_run_or_by_an_edit_to_its_script() {
    on_each_release(|tree, zcode, _| {
        tree.save(USER_CONFIG, &with_hook("PreToolUse", "sh {{root}}/home/guard.sh"), YESTERDAY);
        tree.save("home/guard.sh", "cat\n", YESTERDAY);
        let (mut session, hook) = (zcode.start("repo", 60, BOTH), json!({"source": "config.PreToolUse.0.0"}));
        session.prompt("Go.").log("hook.run.failed", hook.clone());
        assert_eq!(found(tree), ["warning hook-failed-in-session"]);
        session.log("hook.run.allowed", hook.clone());
        assert_eq!(found(tree), NONE);
        session.log("hook.run.failed", hook).resume(40, BOTH).prompt("Go.");
        assert_eq!(found(tree), ["info hook-failed-in-session"]);
        tree.save("home/guard.sh", "cat >/dev/null\n", 5);
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn a_missed_skill_is_named_until_it_is_there() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        session
            .prompt("Go.")
            .miss("deploi")
            .miss(&format!("use {PRIVATE}"))
            .miss("deploy")
            .skill("deploy")
            .close();
        assert_eq!(found(tree), ["warning skill-call-missed"]);
        says(tree, &["skills"], &["asked for `deploi`", "If `deploy` was meant"]);
        says(tree, &["why", "deploi"], &["could not get it"]);
        tree.save("repo/.zcode/skills/deploi/SKILL.md", &skill("deploi", "Ship."), 5);
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn a_valid_config_that_the_log_rejects_is_believed() {
    on_each_release(|tree, zcode, _| {
        let context = json!({"configPath": tree.path(USER_CONFIG), "diagnosticMessage": PRIVATE});
        zcode.start("repo", 60, BOTH).log("config.file.invalid", context).prompt("Go.");
        assert_eq!(found(tree), ["warning record-disagrees"]);
        says(tree, &["why", "docs"], &["it was rejected"]);
    });
}

#[cfg(unix)]
#[test]
fn a_program_on_this_shells_path_alone_is_pointed_out() {
    let mut tree = set_up();
    tree.save(USER_CONFIG, &with_server("notes"), 5).write("home/.nvm/bin/notes", "#!/bin/sh\n");
    tree.chmod("home/.nvm/bin/notes", 0o755);
    tree.env.push(("PATH".into(), "{{root}}/home/.nvm/bin".into()));
    says(&tree, &["why", "docs"], &["~/.nvm/bin/notes", "Restart it after"]);
}

#[test]
fn a_server_whose_tools_were_not_offered_is_missing_whatever_the_settings_page_got() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.connect_in_settings("docs", None);
        assert_eq!((loaded(tree, "docs"), found(tree)), (Value::Null, vec![]));
        session.servers.clear();
        session.prompt("Go.");
        assert_eq!(
            (loaded(tree, "docs"), found(tree)),
            (json!("missing"), vec!["warning record-disagrees".into()])
        );
        // Without the log, it may be a server that has no tools.
        std::fs::remove_file(tree.path(crate::support::records::LOG)).unwrap();
        assert_eq!(found(tree), ["info record-disagrees"]);
    });
}

#[test]
fn a_save_that_brings_no_new_connection_leaves_a_failure_standing() {
    let tree = set_up();
    let zcode = ZCode::new(&tree, Release::V4);
    let mut session = zcode.start("repo", 60, BOTH);
    session.connect("docs", Some("exited")).prompt("Go.");
    tree.save(USER_CONFIG, &with_server("cat"), 30);
    assert_eq!(
        (loaded(&tree, "docs"), found(&tree)),
        (Value::Null, vec!["info mcp-connection-failed".into()])
    );
    session.at(20).prompt("Again.");
    assert_eq!(found(&tree), FAILED);
}
