//! One fake secret, written in many ways in `testdata/secrets`, and every output that could show it.
#![cfg(target_os = "linux")]

use crate::support::{Tree, copy, items, project};

const FAKE: &str = "Zq8fake";
const HOSTS: [&str; 2] = ["zcode", "riot"];

fn tree() -> Tree {
    let tree = Tree::new();
    copy(&project().join("testdata/secrets"), &tree.root);
    tree
}

#[test]
fn no_output_shows_it() {
    let tree = tree();
    for host in HOSTS {
        for line in [
            "doctor -v",
            "doctor --json",
            "doctor --format sarif",
            "doctor --format markdown",
            "doctor --format github",
            "why a",
            "report",
            "context --all",
            "skills -v",
            "mcp -v",
            "mcp a --probe",
            "hooks --event PreToolUse --tool Bash -v",
            "agents --print",
            "fix --unsafe",
            "fix --unsafe --json",
        ] {
            let run = tree.run(&line.split(' ').chain(["--host", host]).collect::<Vec<_>>());
            assert!(!run.stdout.is_empty(), "{host}: {line}: {}", run.stderr);
            assert!(
                !run.stdout.contains(FAKE) && !run.stderr.contains(FAKE),
                "{host}: {line}: {}",
                run.stdout
            );
        }
    }
}

/// Release 0.1.0 wrote the baseline, and masked few of these forms.
#[test]
fn an_old_baseline_still_hides_what_it_hid() {
    let tree = tree();
    let baseline = serde_json::from_str(&tree.read("baseline.json")).unwrap();
    let hidden = HOSTS.map(|host| {
        let report = tree.json(&["doctor", "--host", host, "--baseline", "{{root}}/baseline.json"]);
        report["summary"]["baselined"].as_u64().unwrap()
    });
    assert_eq!(hidden.iter().sum::<u64>(), items(&baseline, "findings").len() as u64);
}

#[test]
fn harmless_parts_of_a_server_stay_readable() {
    for (url, shown) in [
        ("https://h.io/api/v1/mcp", "https://h.io/api/v1/mcp"),
        ("https://h.io/mcp/hunter/sse?k=swordfish", "https://h.io/mcp/***/sse?***"),
        ("https://mcp:api@h.io/sse", "https://***@h.io/sse"),
        ("https://h.io?mcp", "https://h.io?***"),
        ("https://h.io/${env:TOKEN}/mcp", "https://h.io/${env:TOKEN}/mcp"),
        ("https://h.io/${env:-hunter}", "https://h.io/${env***}"),
        ("https://h.io/${env:Zq8fakeFAKE1234567890x}", "https://h.io/${env***}"),
    ] {
        let config = serde_json::json!({"mcp": {"servers": {"a": {"type": "http", "url": url}}}});
        let report = Tree::with(&[("home/.zcode/cli/config.json", &config.to_string())]).json(&["mcp"]);
        assert!(report.to_string().contains(&format!(r#""target":"{shown}""#)), "{report}");
    }
}
