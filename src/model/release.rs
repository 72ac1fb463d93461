//! A host's releases: their numbers, what differs between them, and which one is installed.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{HostId, Kind, Safety};
use crate::base::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u64, pub u64, pub u64);

/// The releases that the user has named, each for its host.
pub type NamedReleases = BTreeMap<HostId, Release>;

/// Takes a release as apps, packages and tags write it: `v3.16.2`, `3.16.2.8769`, `3.8.1-15`, `4.0.10870`, `Riot_0.1.7`.
impl FromStr for Release {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        const LEAST_BUILD_NUMBER: u64 = 1000;
        let bare = text.trim().rsplit('_').next().unwrap_or_default().trim_start_matches(['v', 'V']);
        let without_build = bare.rsplit_once('.').filter(|(_, build)| build.parse::<u64>().is_ok());
        let mut readings = [bare].into_iter().chain(without_build.map(|(release, _)| release));
        let version = readings.find_map(|reading| semver::Version::parse(reading).ok()).ok_or(())?;
        Ok(Self(
            version.major,
            version.minor,
            if version.patch < LEAST_BUILD_NUMBER { version.patch } else { 0 },
        ))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One thing that changed from one release to a later one.
#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    pub host: HostId,
    /// The last release that is known to do the old thing.
    pub last_old: Option<Release>,
    pub first_new: Release,
    /// What it bears on. `Config` stands for everything in a file.
    pub kind: Kind,
    /// This and `new` are clauses that can follow "In 3.16.2,".
    pub old: Text,
    pub new: Text,
    /// The file of the host's source that shows it, or the public report.
    pub evidence: &'static str,
    /// If this is all there is to it, no loader needs to know of the difference.
    pub refused_key: Option<RefusedKey>,
}

/// A key for which old releases reject whatever holds it.
#[derive(Debug, PartialEq, Eq)]
pub struct RefusedKey {
    pub holder: KeyHolder,
    /// From the holder, parted by dots. `*` is any key or item.
    pub path: &'static str,
    /// The one string that is refused there. `None` for any value.
    pub value: Option<&'static str>,
    /// How safely `fix` can delete it.
    pub removal: Option<Safety>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyHolder {
    Config,
    Server,
}

/// Where a release stands to a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    /// After the last known old release, and before the first known new one.
    Unknown,
    New,
}

impl Difference {
    pub fn side(&self, release: Release) -> Side {
        match self.last_old {
            _ if release >= self.first_new => Side::New,
            Some(last_old) if release <= last_old => Side::Old,
            _ => Side::Unknown,
        }
    }
}

/// A release that was named or found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Install {
    pub release: Release,
    pub source: ReleaseSource,
    /// The file or folder that tells it.
    pub marker: Option<PathBuf>,
}

enum_with_words! {
    /// How the release was found.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
    #[serde(rename_all = "kebab-case")]
    pub enum ReleaseSource, pub fn noun() -> Text {
        /// It was named on the command line.
        Flag => Text("the command line", "命令行参数"),
        /// `zdiag.toml` names it.
        Settings => Text("zdiag.toml", "zdiag.toml"),
        /// The desktop app's own files.
        Desktop => Text("the desktop app", "桌面端"),
        /// The official CLI's own files.
        Cli => Text("the CLI", "终端版"),
        /// The npm package that `zcode` on PATH belongs to.
        Npm => Text("the CLI from npm", "npm 安装的终端版"),
        /// The server that the desktop app installs over SSH or in WSL.
        Server => Text("the remote server", "远程服务端"),
        /// The highest release that has left a folder in the desktop app's cache.
        DesktopCache => Text("the desktop app's cache", "桌面端缓存"),
        /// The last record in Riot's log of crashes.
        CrashLog => Text("its crash log", "崩溃日志"),
        /// Riot's list of trusted projects, which older releases do not write.
        TrustStore => Text("its list of trusted projects", "受信任项目列表"),
        /// None was found or looked for, so the newest applies.
        Assumed => Text("the newest known", "已知的最新版"),
    }
}

impl ReleaseSource {
    /// `None` for a source that is no install.
    pub fn is_terminal(self) -> Option<bool> {
        match self {
            Self::Cli | Self::Npm => Some(true),
            Self::Desktop | Self::DesktopCache | Self::Server => Some(false),
            Self::Flag | Self::Settings | Self::CrashLog | Self::TrustStore | Self::Assumed => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn build_numbers_and_suffixes_are_left_off() {
        let read = ["3.16.2", " v3.16.2\n", "3.16.2.8769", "3.16.2-15", "3.16.2+a1"].map(str::parse);
        assert!(read.iter().all(|release| *release == Ok(Release(3, 16, 2))), "{read:?}");
        assert_eq!("Riot_0.1.7".parse(), Ok(Release(0, 1, 7)));
        assert_eq!("4.0.10870".parse(), Ok(Release(4, 0, 0)));
    }

    #[test]
    fn anything_else_is_no_release() {
        for text in ["", "4", "3.16", "3.x", "latest", "3.16.2.x", "3.16.2.1.1", "-3.1.1"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }
}
