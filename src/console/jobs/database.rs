//! The jobs that ask the database and change nothing in it.

use super::job::SetUp;
use super::reply::SubjectReply;
use super::worker::Assignment;
use crate::config::{self, Config};
use crate::console::survey::{FileElsewhere, Records};
use crate::control::Entry;
use crate::error::{Error, Result};
use crate::ledger::{Load, LoadSource};
use crate::load::{self, Access, Item, Loader};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

/// How many loads the history shows.
const HISTORY: u64 = 2_000;
/// Spreadsheets take a file without it for the local code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// `None` if the records are the same as the known ones.
pub fn read_records(loader: &mut Loader, known: &Records) -> Result<Option<Records>> {
    let mut loads = loader.loads_of_waiting_files()?;
    loads.extend(loader.history(HISTORY)?);
    loads.sort_by_key(|load| load.id);
    loads.dedup_by_key(|load| load.id);
    let mut elsewhere = Vec::new();
    for load in &loads {
        if load.state.is_open() && load.sources.iter().any(is_elsewhere) {
            for item in load::items_of(loader.config(), load).unwrap_or_default() {
                let entry = load.entry.clone();
                elsewhere.push(FileElsewhere { item, entry });
            }
        }
    }
    let records = Records {
        entries: loader.database_entries()?,
        has_unfinished_work: loader.has_unfinished_work()?,
        elsewhere,
        loads,
    };
    if records == *known {
        return Ok(None);
    }
    Ok(Some(records))
}

pub fn destination(loader: &mut Loader, item: &Item, entry: &Entry) -> Result<SubjectReply> {
    let destination = loader.destination(entry)?;
    let corrections = loader.corrections_of(item)?;
    Ok(SubjectReply::Destination(destination, corrections))
}

pub fn export_errors(loader: &mut Loader, load: &Load, path: &Path) -> Result<()> {
    let failed = |error| Error::file(path, error);
    let mut file = BufWriter::new(File::create_new(path).map_err(failed)?);
    file.write_all(BYTE_ORDER_MARK.as_bytes()).map_err(failed)?;
    loader.export_errors(load, &mut |bytes| file.write_all(bytes).map_err(failed))?;
    file.flush().map_err(failed)
}

/// Writes a `landfall.toml`, but only once the connection has been seen to work.
pub fn set_up(answers: &SetUp, assignment: &Assignment) -> Result<Config> {
    let trial = Config {
        target: answers.target.clone(),
        ..Config::clone(&assignment.config)
    };
    let password = answers.password.clone().or(assignment.password.clone());
    Loader::open(
        Arc::new(trial),
        password,
        Access::Read,
        assignment.progress.clone(),
    )?;
    let path = assignment.config.control.with_file_name(config::FILE_NAME);
    config::write_new(&path, &answers.landing, &answers.target)
}

/// Whether it was reloaded from the archive, or named by its whole path.
fn is_elsewhere(source: &LoadSource) -> bool {
    source.archive_path.is_some() || Path::new(&source.name).is_absolute()
}
