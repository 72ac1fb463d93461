//! Has the session seen the edit?

use serde_json::Value;

use super::*;
use crate::support::records::{LOG, riot_session};

const OUTDATED: [&str; 1] = ["warning session-outdated"];

#[test]
fn an_open_session_lacks_an_edit_until_it_is_resumed() {
    on_each_release(|tree, zcode, release| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.prompt("Go.");
        assert_eq!((loaded(tree, "AGENTS.md"), found(tree)), (json!("current"), vec![]));

        tree.save(AGENTS, "Use spaces.\n", 30);
        session.at(20).prompt("Again.");
        assert_eq!(found(tree), OUTDATED);
        let agents = entry(tree, "AGENTS.md");
        assert_eq!(
            (&agents["observed"]["loaded"], &agents["health"]),
            (&json!("outdated"), &json!("doubtful"))
        );
        let step = if release == Release::V3_11 { "Restart ZCode and resume" } else { "Type /reload" };
        for arguments in [&["doctor"][..], &["agents"], &["report"], &["why", "AGENTS.md"], &["why"]] {
            let text = says(tree, arguments, &["has the old text", step]);
            assert!(!text.contains("new session") && !text.contains("all is well"), "{text}");
        }

        session.resume(10, BOTH);
        assert_eq!((loaded(tree, "AGENTS.md"), found(tree)), (json!("current"), vec![]));
        assert!(!says(tree, &["why", "AGENTS.md"], &["all is well", "has loaded it."]).contains(step));
        session.prompt("And again.");
        assert_eq!((loaded(tree, "AGENTS.md"), found(tree)), (json!("current"), vec![]));
    });
}

#[test]
fn saving_the_same_text_or_a_skills_body_is_no_edit() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, BOTH).prompt("Go.");
        tree.save(AGENTS, "\u{feff}Use tabs.\n\n", 5).save(
            DEPLOY,
            &(skill("deploy", "Ship it.") + "More.\n"),
            5,
        );
        assert_eq!([loaded(tree, "AGENTS.md"), loaded(tree, "deploy")], ["current"; 2]);
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn an_edited_description_waits_for_a_resume() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.prompt("Go.");
        tree.save(DEPLOY, &skill("deploy", "Ship it now."), 30);
        assert_eq!(
            (loaded(tree, "deploy"), found(tree)),
            (json!("outdated"), OUTDATED.map(String::from).into())
        );
        session.resume(10, BOTH).prompt("Again.");
        assert_eq!((loaded(tree, "deploy"), found(tree)), (json!("current"), vec![]));
    });
}

#[test]
fn only_the_newest_release_lists_a_new_skill_unasked() {
    on_each_release(|tree, zcode, release| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.prompt("Go.");
        tree.save("repo/.zcode/skills/lint/SKILL.md", &skill("lint", "Lint it."), 30);
        assert_eq!(loaded(tree, "lint"), "missing");
        assert_eq!(found(tree), if release == Release::V4 { ["info session-outdated"] } else { OUTDATED });
        session.at(20).prompt("Again.");
        assert_eq!(found(tree), OUTDATED);
    });
}

#[test]
fn many_files_share_one_finding() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        for name in ["a", "b", "c", "d", "e", "f"] {
            tree.save(&format!("repo/.zcode/skills/{name}/SKILL.md"), &skill(name, name), 30);
        }
        session.prompt("Go.").at(20).prompt("Again.");
        assert_eq!(found(tree), OUTDATED);
        says(tree, &["why", "c"], &["does not have it"]);
    });
}

#[test]
fn hooks_and_older_releases_servers_go_by_times() {
    on_each_release(|tree, zcode, release| {
        zcode.start("repo", 60, BOTH).connect("docs", None).prompt("Go.");
        assert_eq!(loaded(tree, "docs"), "current");
        tree.save(USER_CONFIG, &with_server("sh"), 30);
        assert_eq!(found(tree), if release == Release::V4 { &NONE[..] } else { &OUTDATED });
        tree.save(USER_CONFIG, &with_hook("Stop", "cat"), 30);
        assert_eq!(
            (loaded(tree, "Stop"), found(tree)),
            (json!("outdated"), OUTDATED.map(String::from).into())
        );
    });
}

#[test]
fn a_command_or_a_hooks_script_needs_nothing() {
    on_each_release(|tree, zcode, _| {
        tree.save(USER_CONFIG, &with_hook("Stop", "sh {{root}}/home/stop.sh"), YESTERDAY);
        zcode.start("repo", 60, BOTH).prompt("Go.");
        tree.save("home/stop.sh", "cat\n", 5).save("repo/.zcode/commands/review.md", "Review.\n", 5);
        assert_eq!((loaded(tree, "review"), found(tree)), (json!("current"), vec![]));
        assert!(!says(tree, &["why", "{{root}}/home/stop.sh"], &["applies immediately"]).contains("resume"));
    });
}

#[test]
fn a_closed_session_raises_nothing() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, BOTH).prompt("Go.").close();
        tree.save(AGENTS, "Use spaces.\n", 30);
        assert_eq!((loaded(tree, "AGENTS.md"), found(tree)), (json!("outdated"), vec![]));
        says(tree, &["why", "AGENTS.md"], &["The next one will load it."]);
    });
}

#[cfg(unix)]
#[test]
fn a_session_whose_process_has_gone_or_that_is_long_idle_is_closed() {
    on_each_release(|tree, zcode, release| {
        let minutes = if release == Release::V3_11 { 20 * 60 } else { 60 };
        zcode.start("repo", minutes, BOTH).prompt("Go.").held_by(i32::MAX as u32);
        tree.save(AGENTS, "Use spaces.\n", 30);
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn another_folder_a_subagent_and_a_draft_are_no_evidence() {
    on_each_release(|tree, zcode, _| {
        tree.folder("other/repo");
        zcode.start("other/repo", 90, BOTH).connect("docs", Some("exited")).prompt("Go.").skill("deploy");
        assert_eq!((entry(tree, "deploy")["observed"].clone(), found(tree)), (Value::Null, vec![]));

        zcode.start("repo", 60, BOTH).prompt("Go.");
        tree.save(AGENTS, "Use spaces.\n", 30);
        zcode.start("other/repo", 20, BOTH).prompt("Go.");
        zcode.start("repo", 15, BOTH);
        let mut child = zcode.start("repo", 10, BOTH);
        child.is_child = true;
        child.prompt("Explore.");
        assert_eq!(found(tree), OUTDATED);
    });
}

#[test]
fn without_request_records_an_old_release_goes_by_times_or_says_unknown() {
    let tree = set_up();
    ZCode::new(&tree, Release::V3_11).start("repo", 60, BOTH).prompt("Go.");
    std::fs::remove_dir_all(tree.path("home/.zcode/cli/rollout")).unwrap();
    tree.save(AGENTS, "Use spaces.\n", 30);
    assert_eq!([loaded(&tree, "AGENTS.md"), loaded(&tree, "deploy")], ["outdated", "current"]);
    // It may have been resumed since.
    std::fs::remove_file(tree.path(LOG)).unwrap();
    assert_eq!((loaded(&tree, "AGENTS.md"), found(&tree)), (Value::Null, vec![]));
}

#[cfg(unix)]
#[test]
fn a_record_that_lacks_an_unchanged_file_is_believed() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, &[AGENTS]).prompt("Go.");
        crate::support::records::settle(&tree.path("repo"), YESTERDAY);
        assert_eq!(
            (loaded(tree, "deploy"), found(tree)),
            (json!("missing"), vec!["warning record-disagrees".into()])
        );
        assert!(
            !says(tree, &["why", "deploy"], &["has not changed", "the record is correct"])
                .contains("all is well")
        );
    });
}

#[test]
fn a_file_that_may_have_been_moved_in_after_the_last_session_is_only_a_note() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, &[AGENTS]).prompt("Go.").close();
        assert_eq!(found(tree), ["info record-disagrees"]);
    });
}

#[test]
fn a_record_that_has_what_zdiag_would_drop_is_believed_until_the_file_changes() {
    on_each_release(|tree, zcode, _| {
        let (misplaced, text) = ("repo/.zcode/AGENTS.md", "Use pnpm.\n");
        tree.save(misplaced, text, YESTERDAY);
        zcode.start("repo", 60, &[AGENTS, DEPLOY, misplaced]).prompt("Go.");
        assert_eq!(found(tree), ["info instructions-misplaced", "info record-disagrees"]);
        says(tree, &["why", ".zcode/AGENTS.md"], &["record shows that"]);
        tree.write("before.json", tree.run(&["--json"]).stdout);
        assert_no_difference(tree, "before.json");
        tree.save(misplaced, "Use npm.\n", 5);
        assert!(!found(tree).concat().contains("record-disagrees"));
    });
}

#[test]
fn hover_tells_of_a_saved_edit_and_not_of_an_unsaved_one() {
    on_each_release(|tree, zcode, _| {
        zcode.start("repo", 60, BOTH).prompt("Go.").skill("deploy");
        tree.save(AGENTS, "Use spaces.\n", 30);
        let mut editor = crate::lsp::editor::Editor::start(tree);
        editor.type_in(AGENTS, "Use spaces.\n");
        assert!(editor.hover(AGENTS, 0, 0).contains("has the old text"));
        assert!(editor.type_in(DEPLOY, &skill("deploy", "Unsaved.")).is_empty());
        assert!(editor.hover(DEPLOY, 0, 0).contains("Called once"));
    });
}

#[test]
fn riot_needs_a_new_session_for_agents_md() {
    let mut tree = Tree::new();
    tree.env.push(("XDG_CONFIG_HOME".into(), "{{root}}/home/.config".into()));
    tree.save(AGENTS, "Use tabs.\r\n", YESTERDAY);
    riot_session(&tree, 60, &[]);
    tree.save(AGENTS, "Use tabs.\r\n", 30);
    assert_eq!((loaded(&tree, "AGENTS.md"), found(&tree)), (json!("current"), vec![]));
    tree.save(AGENTS, "Use spaces.\n", 30);
    assert_eq!(found(&tree), OUTDATED);
    says(&tree, &["why"], &["has the old text", "Start a new session"]);
}

#[test]
fn an_open_session_keeps_a_deleted_agents_md() {
    on_each_release(|tree, zcode, _| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.prompt("Go.");
        std::fs::remove_file(tree.path(AGENTS)).unwrap();
        assert_eq!(found(tree), OUTDATED);
        session.close();
        assert_eq!(found(tree), NONE);
    });
}

#[test]
fn a_skill_that_loads_from_where_zdiag_never_looks_is_believed() {
    on_each_release(|tree, zcode, _| {
        let elsewhere = "repo/tools/lint/SKILL.md";
        tree.save(elsewhere, &skill("lint", "Lint it."), YESTERDAY);
        zcode.start("repo", 60, &[AGENTS, DEPLOY, elsewhere]).prompt("Go.");
        assert_eq!(found(tree), ["info record-disagrees"]);
        let file = "tools/lint/SKILL.md".replace('/', std::path::MAIN_SEPARATOR_STR);
        says(tree, &["doctor"], &[&format!("{file}: zdiag expects this to be ignored")]);
        for target in ["lint", "tools/lint/SKILL.md"] {
            says(tree, &["why", target], &["has loaded it"]);
        }
    });
}

#[test]
fn a_listing_that_now_fits_needs_a_new_session_only_on_the_newest_release() {
    on_each_release(|tree, zcode, release| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.is_over_budget = true;
        session.prompt("Go.");
        assert_eq!(found(tree), OUTDATED);
        let step = if release == Release::V4 { "Start a new session" } else { "the conversation is kept" };
        says(tree, &["why", "deploy"], &["without their descriptions", step]);
        session.is_over_budget = false;
        session.resume(10, BOTH).prompt("Again.");
        assert_eq!(found(tree), if release == Release::V4 { &OUTDATED[..] } else { &NONE });
    });
}

#[test]
fn a_listing_from_before_a_resume_does_not_prove_an_edit_unseen() {
    on_each_release(|tree, zcode, release| {
        let mut session = zcode.start("repo", 60, BOTH);
        session.prompt("Go.");
        tree.save(DEPLOY, &skill("deploy", "Ship it now."), 30);
        session.resume(20, BOTH).prompt("Again.");
        tree.save(DEPLOY, &(skill("deploy", "Ship it now.") + "More.\n"), 10);
        assert_eq!(
            found(tree),
            if release == Release::V3_18 { &["info session-outdated"][..] } else { &NONE }
        );
    });
}
