//! Telling the installed release from files. Nothing is run: on Linux, `zcode` can be the desktop launcher.

use std::path::{Path, PathBuf};

use super::asar;
use crate::base::{Machine, Os, PathExt, Program, Source};
use crate::hosts::common::bundle_release;
use crate::model::{Install, Release, ReleaseSource};

const NPM_PACKAGE: &str = "zcode-app-cli";

/// A release, and the file or folder that tells it.
type Marked = Option<(Release, PathBuf)>;

/// The most reliable first. A marker that cannot be read is passed over.
pub fn find(machine: &Machine) -> Vec<Install> {
    let program = match machine.program("zcode", &machine.home, None) {
        Program::Found(path) => machine.real_path(&path).filter(|real| machine.may_hold_install(real)),
        _ => None,
    };
    let app = desktop(machine, program.as_deref());
    let cached = app.is_none().then(|| desktop_cache(machine)).flatten();
    let found = [
        (ReleaseSource::Desktop, app),
        (ReleaseSource::Cli, official_cli(machine)),
        (ReleaseSource::Npm, program.and_then(|program| npm_package(machine, &program))),
        (ReleaseSource::Server, version_in(machine, data_folder(machine).under("server/current.json"))),
        (ReleaseSource::DesktopCache, cached),
    ];
    let install = |(source, marked): (ReleaseSource, Marked)| {
        marked.map(|(release, marker)| Install { release, source, marker: Some(marker) })
    };
    found.into_iter().filter_map(install).collect()
}

fn folder_in(machine: &Machine, variable: &str) -> Option<PathBuf> {
    let folder = machine.variable(variable).map(PathBuf::from);
    folder.filter(|folder| folder.is_absolute() && machine.may_hold_install(folder))
}

fn data_folder(machine: &Machine) -> PathBuf {
    folder_in(machine, "ZCODE_DATA_BASE_DIR").unwrap_or(machine.home.clone()).join(".zcode")
}

fn desktop(machine: &Machine, program: Option<&Path>) -> Marked {
    let system = |folder: &str| Some(machine.system_root.as_ref()?.under(folder));
    let below = |variable, folder| Some(folder_in(machine, variable)?.under(folder));
    let on_this_system = match machine.os {
        Os::Linux => ["opt/ZCode", "opt/zcode", "usr/lib/zcode"].map(system).to_vec(),
        Os::Macos => vec![system("Applications/ZCode.app")],
        Os::Windows => vec![below("LOCALAPPDATA", "Programs/ZCode"), below("ProgramFiles", "ZCode")],
    };
    // `--home` may lead to the home folder of another system, as it does from WSL.
    let in_home =
        ["AppData/Local/Programs/ZCode", "Applications/ZCode.app"].map(|app| machine.home.under(app));
    let launched = program.map(|program| program.folder().to_owned());
    let mut roots = on_this_system.into_iter().flatten().chain(in_home).chain(launched);
    roots.find_map(|root| match root.extension().is_some_and(|extension| extension == "app") {
        true => bundle(machine, root.under("Contents/Info.plist"))
            .or_else(|| archive(machine, root.under("Contents/Resources/app.asar"))),
        false => archive(machine, root.under("resources/app.asar")),
    })
}

fn bundle(machine: &Machine, plist: PathBuf) -> Marked {
    Some((bundle_release(machine, &plist).filter(is_the_apps)?, plist))
}

/// ZCode's agent has numbers of its own, such as 0.17.0.
fn is_the_apps(release: &Release) -> bool {
    release.0 > 0
}

fn archive(machine: &Machine, path: PathBuf) -> Marked {
    let in_file = |name, key| release_at(&parse(asar::read(machine, &path, name)?)?, key);
    let release = in_file("package.json", "version")
        .or_else(|| in_file("out/metadata/build-meta.json", "appVersion"))?;
    Some((release, path))
}

fn official_cli(machine: &Machine) -> Marked {
    let runtime = folder_in(machine, "ZCODE_DIST_HOME").unwrap_or(machine.home.under(".zcode/runtime"));
    version_in(machine, runtime.under("current/package.json"))
}

/// npm links to the program inside the package. On Windows it puts a script beside `node_modules` instead.
fn npm_package(machine: &Machine, program: &Path) -> Marked {
    let beside = program.folder().join("node_modules").join(NPM_PACKAGE);
    let package = program.ancestors().find(|folder| folder.ends_with(NPM_PACKAGE)).unwrap_or(&beside);
    marked(machine, package.under("vendor/extraction.json"), "appVersion")
        .or_else(|| version_in(machine, package.join("package.json")))
}

/// Only names are listed: the files under `v2` hold credentials.
fn desktop_cache(machine: &Machine) -> Marked {
    let systems = machine.children(&data_folder(machine).under("v2/runtime/provider"));
    let folders = systems.iter().flat_map(|system| machine.children(&system.path));
    let folders = folders.filter(|folder| folder.is_plain_folder);
    folders.filter_map(|folder| Some((folder.name.parse().ok().filter(is_the_apps)?, folder.path))).max()
}

fn version_in(machine: &Machine, path: PathBuf) -> Marked {
    marked(machine, path, "version")
}

fn marked(machine: &Machine, path: PathBuf, key: &str) -> Marked {
    Some((release_at(&parse(machine.read(&path).ok()?)?, key)?, path))
}

fn parse(bytes: Vec<u8>) -> Option<serde_json::Value> {
    serde_json::from_str(Source::new(PathBuf::new(), bytes, true).without_bom()).ok()
}

fn release_at(root: &serde_json::Value, key: &str) -> Option<Release> {
    root[key].as_str()?.parse().ok().filter(is_the_apps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::testing;

    fn found(machine: &Machine) -> Vec<(ReleaseSource, String)> {
        find(machine).iter().map(|install| (install.source, install.release.to_string())).collect()
    }

    #[test]
    fn macos_has_it_in_the_bundle() {
        let plist = "<dict>\n\t<key>CFBundleVersion</key>\n\t<string>8769</string>\n\
                     \t<key>CFBundleShortVersionString</key>\n\t<string>3.16.2.8769</string>\n</dict>";
        let (_folder, mut machine) =
            testing::machine(Os::Macos, &[("Applications/ZCode.app/Contents/Info.plist", plist)]);
        assert_eq!(found(&machine), []);
        machine.system_root = Some(machine.home.folder().into());
        assert_eq!(found(&machine), [(ReleaseSource::Desktop, "3.16.2".into())]);
    }

    #[test]
    fn windows_has_it_in_program_files_and_beside_npms_script() {
        let package = ("bin/node_modules/zcode-app-cli/package.json", r#"{"version": "3.8.1-15"}"#);
        let (_folder, base) =
            testing::machine(Os::Windows, &[("bin/zcode.cmd", ""), package, ("apps/ZCode/resources/x", "")]);
        let root = base.home.folder().to_owned();
        let index = r#"{"files":{"package.json":{"size":20,"offset":"0"}}}"#;
        let bytes = asar::tests::archive(index, r#"{"version":"3.18.0"}"#);
        std::fs::write(root.under("apps/ZCode/resources/app.asar"), bytes).unwrap();
        let mut variables = base.variables().clone();
        variables.insert("PROGRAMFILES".into(), root.join("apps").to_string_lossy().into());
        let mut machine = Machine::new(base.home, base.cwd, Os::Windows, variables);
        assert_eq!(found(&machine), []);
        machine.system_root = Some(root);
        let both = [(ReleaseSource::Desktop, "3.18.0".into()), (ReleaseSource::Npm, "3.8.1".into())];
        assert_eq!(found(&machine), both);
    }
}
