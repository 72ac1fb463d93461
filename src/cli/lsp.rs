//! `zdiag lsp`.

use std::path::Path;

use super::args::Options;
use super::{CliError, Exit, Session};
use crate::base::Machine;
use crate::lsp::{self, Given};

pub fn run(options: &Options) -> Result<Exit, CliError> {
    let given = Given {
        folder: Session::bare(options)?.machine.cwd,
        keeps_folder: options.directory.is_some(),
        keeps_language: options.lang.is_some(),
    };
    let setup = |folder: &Path, prepare: &mut dyn FnMut(&mut Machine)| {
        if !folder.is_dir() {
            return Err(tr!("{}: no such folder", "{}：目录不存在", folder.display()));
        }
        let options = Options { directory: Some(folder.into()), ..options.clone() };
        let mut session = Session::bare(&options).map_err(|CliError(why)| why)?;
        prepare(&mut session.machine);
        let complaint = session.configure(&options).err().map(|CliError(why)| why);
        Ok((session.machine, session.request, complaint))
    };
    // The protocol asks for status 1 if the editor leaves without `shutdown`.
    Ok(if lsp::serve(&setup, &given) { Exit::Clean } else { Exit::Findings })
}
