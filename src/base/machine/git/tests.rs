//! Holds the answers to those of git itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::base::{Machine, Os, PathExt, paths};

struct Layout {
    _folder: tempfile::TempDir,
    base: PathBuf,
    variables: BTreeMap<String, String>,
}

impl Layout {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = paths::real(folder.path()).unwrap();
        let mut layout = Self { _folder: folder, base, variables: BTreeMap::new() };
        layout.set_path("HOME", "home");
        layout.set_path("GIT_CONFIG_SYSTEM", "etc/gitconfig");
        layout.append("home/.keep", "");
        layout
    }

    fn set_path(&mut self, variable: &str, path: &str) {
        self.variables.insert(variable.into(), self.base.under(path).to_string_lossy().into());
    }

    fn append(&self, name: &str, text: &str) {
        let path = self.base.under(name);
        fs::create_dir_all(path.folder()).unwrap();
        fs::write(&path, fs::read_to_string(&path).unwrap_or_default() + text).unwrap();
    }

    fn git(&self, folder: &str, arguments: &str) -> String {
        let output = Command::new("git")
            .args(["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "core.quotePath=false"])
            .args(arguments.split(' '))
            .current_dir(self.base.under(folder))
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| name.eq_ignore_ascii_case("PATH")))
            .envs(&self.variables)
            .output()
            .expect("git is installed");
        // `check-ignore` exits 1 if nothing is ignored.
        assert!(matches!(output.status.code(), Some(0 | 1)), "git {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn machine(&self) -> Machine {
        Machine::new(self.base.join("home"), self.base.join("repo"), Os::THIS, self.variables.clone())
    }
}

const FILES: &str = "CLAUDE.md .mcp.json a.json {a,b}.json 规则.md #a !a $a .zcode/config.json .zcode/skills/a/SKILL.md \
    sub/a.json sub/keep.json sub/CLAUDE.md sub/out/a.md out/a.md out/keep.json Docs/b1.md";
const PATTERNS: &str = "*.json|!keep.json|claude.md|CLAUDE.md|/CLAUDE.md|!CLAUDE.md|.{zcode,riot}/|{a,b}.json|.zcode|.zcode/*|\
    !.zcode/skills|!.zcode/|out/|/out|!out/|out/*|**/out|sub/**|sub/**/a.md|**/a/|*|!*/|!*.md|docs/|b[0-9].md|[!a]*.md|\
    b[[:digit:]].md|?.json|规则.md|??.md|#a|\\#a|\\!a|$a|a.json  |a.json\\ | a.json|a.json/|sub/a.json|*/a.json|**.json|[a.json|.*";
const IGNORE_FILES: [&str; 5] = [
    "repo/.gitignore",
    "repo/sub/.gitignore",
    "repo/.zcode/.gitignore",
    "home/ignored",
    "home/.config/git/ignore",
];
const NAMES_IT: &str = "[core]\n\texcludesfile = ~/ignored # mine\n";

/// Makes `repo`, and gives the folder that has its settings.
fn create(layout: &Layout, kind: &str) -> &'static str {
    if kind == "plain" || kind == "separate" {
        let option = if kind == "plain" { "" } else { " --separate-git-dir=main.git" };
        layout.git("", &format!("init -q -b work{option} repo"));
        return if kind == "plain" { "repo/.git" } else { "main.git" };
    }
    layout.git("", "init -q -b first main");
    layout.git("main", "commit -q --allow-empty -m a");
    if kind == "worktree of a bare repository" {
        layout.git("", "clone -q --bare main main.git");
        layout.git("main.git", "worktree add -q -b work ../repo");
        return "main.git";
    }
    layout.git("main", "worktree add -q -b work ../repo");
    "main/.git"
}

/// Puts `settings` in one of the places where git may look for them.
fn configure(layout: &mut Layout, common: &str, place: &str, settings: &str) {
    layout.append(&format!("{common}/config"), "[remote \"up\"]\nurl = https://example.com/team/app\n");
    match place {
        "local" => layout.append(&format!("{common}/config"), settings),
        "GIT_CONFIG_GLOBAL" => {
            layout.set_path(place, "home/other");
            layout.append("home/other", settings);
        }
        "GIT_CONFIG_NOSYSTEM" => {
            layout.variables.insert(place.into(), "1".into());
            layout.append("etc/gitconfig", settings);
        }
        "GIT_CONFIG_COUNT" => {
            let parts = [("COUNT", "1"), ("KEY_0", "core.excludesfile"), ("VALUE_0", "~/ignored")];
            layout.variables.extend(parts.map(|(name, value)| (format!("GIT_CONFIG_{name}"), value.into())));
        }
        _ if place.starts_with("include") => {
            layout.append("home/.gitconfig", &format!("[{place}]\npath = more\n"));
            layout.append("home/more", settings);
        }
        file => layout.append(file, settings),
    }
}

const PLACES: [&str; 14] = [
    "local",
    "home/.gitconfig",
    "home/.config/git/config",
    "etc/gitconfig",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_COUNT",
    "include",
    "includeIf \"gitdir:repo/\"",
    "includeIf \"gitdir:other/\"",
    "includeIf \"onbranch:work\"",
    "includeIf \"onbranch:first\"",
    "includeIf \"hasconfig:remote.*.url:https://example.com/**\"",
    "includeIf \"hasconfig:remote.*.url:https://example.org/**\"",
];

fn assert_agrees(layout: &Layout) {
    let files: Vec<_> = FILES.split_whitespace().collect();
    let ignored = layout.git("repo", &format!("check-ignore -- {}", files.join(" ")));
    let machine = layout.machine();
    for file in files {
        let (path, is_ignored) = (machine.root.under(file), ignored.lines().any(|line| line == file));
        assert_eq!(machine.git_ignores(&path), is_ignored, "{file}");
        assert_eq!(machine.git_would_commit(&path), !is_ignored, "{file}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 60, ..Config::default() })]

    #[test]
    fn generated_layouts_agree_with_check_ignore(
        kind in select(&["plain", "separate", "worktree", "worktree of a bare repository"][..]),
        place in select(&PLACES[..]),
        lines in prop::collection::vec((0..=IGNORE_FILES.len(), select(PATTERNS.split('|').collect::<Vec<_>>())), 1..12),
        tracked in select(FILES.split_whitespace().collect::<Vec<_>>()),
        (ignores_case, has_crlf, is_linked) in any::<(bool, bool, bool)>(),
    ) {
        let mut layout = Layout::new();
        let common = create(&layout, kind);
        configure(&mut layout, common, place, &format!("{NAMES_IT}ignorecase = {ignores_case}\n"));
        for file in FILES.split_whitespace() {
            layout.append(&format!("repo/{file}"), "");
        }
        layout.git("repo", &format!("add -f -- {tracked}"));
        let exclude = format!("{common}/info/exclude");
        for (file, pattern) in lines {
            let end = if has_crlf { "\r\n" } else { "\n" };
            layout.append(IGNORE_FILES.get(file).unwrap_or(&exclude.as_str()), &format!("{pattern}{end}"));
        }
        let own = layout.base.under("repo/sub/.gitignore");
        if is_linked && cfg!(unix) && fs::rename(&own, layout.base.join("linked")).is_ok() {
            link(&layout.base.join("linked"), &own);
        }
        assert_agrees(&layout);
    }
}

fn link(_target: &Path, _link: &Path) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(_target, _link).unwrap();
}

#[test]
fn the_global_ignore_file_is_found_wherever_git_finds_it() {
    for place in PLACES {
        let mut layout = Layout::new();
        let common = create(&layout, "plain");
        configure(&mut layout, common, place, NAMES_IT);
        layout.append("home/ignored", "\u{feff}*.json\n");
        assert_agrees(&layout);
    }
}

#[test]
fn only_a_file_whose_changes_git_sees_is_shared() {
    let layout = Layout::new();
    create(&layout, "plain");
    let files = ["tracked", "skipped", "assumed", "intended", "untracked"];
    for file in files {
        layout.append(&format!("repo/{file}"), "text");
    }
    layout.git("repo", "add tracked skipped assumed");
    layout.git("repo", "add -N intended");
    layout.git("repo", "update-index --chmod=+x tracked");
    layout.git("repo", "update-index --skip-worktree skipped");
    layout.git("repo", "update-index --assume-unchanged assumed");
    let machine = layout.machine();
    let paths = files.map(|file| machine.root.join(file));
    assert_eq!(paths.each_ref().map(|path| machine.git_shares(path)), [true, false, false, false, false]);
    let modes = paths.each_ref().map(|path| machine.is_executable_in_git(path));
    assert_eq!(modes, [Some(true), Some(false), Some(false), Some(false), None]);
    assert!(paths.iter().all(|path| machine.git_would_commit(path)));
    assert!(!machine.git_would_commit(&machine.root.under(".git/private")));
    assert!(!machine.git_would_commit(&machine.home.join("a")));
}

#[test]
fn with_a_damaged_index_nothing_is_shared_and_anything_may_be_committed() {
    let layout = Layout::new();
    layout.append("repo/.git/index", &"not an index".repeat(9));
    layout.append("repo/.gitignore", "a\n");
    let machine = layout.machine();
    assert!(
        machine.git_would_commit(&machine.root.join("a")) && !machine.git_shares(&machine.root.join("a"))
    );
}

#[test]
fn a_bare_repository_of_dotfiles_is_seen() {
    for folder in [".local/share/yadm/repo.git", ".dotfiles"] {
        let layout = Layout::new();
        layout.append("home/.zcode/cli/config.json", "{}");
        layout.append("home/.gitignore", ".claude.json\n");
        layout.append("home/app/.gitignore", "private\n");
        layout.git("home", "init -q app");
        layout.git("home", &format!("init -q --bare {folder}"));
        layout.git("home", &format!("--git-dir={folder} --work-tree=. add .zcode"));
        let machine = layout.machine();
        let paths = [".zcode/cli/config.json", ".zcode/new", ".claude.json", "app/private"];
        let paths = paths.map(|path| machine.home.under(path));
        assert_eq!(paths.each_ref().map(|path| machine.git_would_commit(path)), [true, true, false, false]);
        assert_eq!(paths.each_ref().map(|path| machine.git_shares(path)), [true, false, false, false]);
    }
}

#[cfg(unix)]
#[test]
fn a_write_through_a_link_is_judged_where_it_lands() {
    let layout = Layout::new();
    create(&layout, "plain");
    layout.append("repo/.gitignore", "ignored\n");
    let machine = layout.machine();
    link(&machine.root.join("new"), &machine.root.join("ignored"));
    link(&machine.root, &machine.home.join("linked"));
    assert!(machine.git_would_commit(&machine.root.join("ignored")));
    assert!(machine.git_would_commit(&machine.home.under("linked/a")));
}
