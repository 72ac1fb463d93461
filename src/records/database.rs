//! Reading a SQLite file that its owner may be writing, without making or changing any file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::base::machine::access_log::Access;
use crate::base::{Machine, Node, paths};

const LONGEST_WAIT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Locked,
    Denied,
    Damaged,
    Unfamiliar,
}

impl From<rusqlite::Error> for Unreadable {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed | ReadOnly) => Self::Locked,
            Some(CannotOpen | PermissionDenied) => Self::Denied,
            Some(DatabaseCorrupt | NotADatabase | SystemIoFailure) => Self::Damaged,
            _ => Self::Unfamiliar,
        }
    }
}

/// One snapshot of the file. In WAL mode, holding it stops no writer.
pub struct Database(Connection);

impl std::ops::Deref for Database {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl Database {
    /// `None` if there is no such file.
    pub fn open(machine: &Machine, path: &Path) -> Result<Option<Self>, Unreadable> {
        machine.access_log.note(path, Access::Busy);
        match machine.node(path) {
            Node::File { .. } => {}
            Node::Missing | Node::OutOfReach | Node::Blocked(std::io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Node::Blocked(_) => return Err(Unreadable::Denied),
            Node::Folder | Node::Special => return Err(Unreadable::Damaged),
        }
        let path = paths::resolved(path);
        let [wal, shm, journal] = ["-wal", "-shm", "-journal"].map(|ending| {
            let mut name = path.clone().into_os_string();
            name.push(ending);
            PathBuf::from(name).metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
        });
        // A plain read-only open would create `-wal` and `-shm`, and write to the second.
        let query = match (wal, shm, journal) {
            (Some(_), Some(_), _) => "mode=ro&readonly_shm=1",
            (Some(1..), None, _) | (.., Some(1..)) => return Err(Unreadable::Locked),
            _ => "immutable=1",
        };
        let address = url::Url::from_file_path(&path).map_err(|()| Unreadable::Denied)?;
        // SQLite takes a network share as part of the path, and not as a host.
        let share = address.host_str().map(|host| format!("//{host}")).unwrap_or_default();
        let flags =
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection =
            Connection::open_with_flags(format!("file://{share}{}?{query}", address.path()), flags)?;
        connection.busy_timeout(LONGEST_WAIT)?;
        connection.execute_batch("pragma temp_store = memory; begin")?;
        Ok(Some(Self(connection)))
    }

    /// Whether a real table has all of these columns.
    pub fn has(&self, table: &str, columns: &[&str]) -> rusqlite::Result<bool> {
        let sql = "select c.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table' and t.name = ?1";
        let present: Vec<String> =
            self.prepare(sql)?.query_map([table], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(columns.iter().all(|column| present.iter().any(|name| name == column)))
    }

    /// Whether an index starts with `column`. Without one, each look-up would read the whole table.
    pub fn is_indexed(&self, table: &str, column: &str) -> rusqlite::Result<bool> {
        let sql = "select 1 from pragma_index_list(?1) i, pragma_index_info(i.name) c
            where not i.partial and c.seqno = 0 and c.name = ?2";
        self.prepare(sql)?.exists([table, column])
    }
}
