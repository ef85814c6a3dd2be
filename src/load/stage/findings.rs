//! Turns what the database finds in staged rows into errors, and takes those rows out of staging.

use crate::error::{Error, Result, refuse};
use crate::ledger::Load;
use crate::ledger::errors::ErrorBatch;
use crate::plan::{ErrorLog, Problem, Staging, part_and_line};
use crate::target::Target;
use crate::target::checks::{self, Check, Failure};
use roaring::RoaringTreemap;
use std::io::{self, BufReader, BufWriter, Seek};
use tempfile::SpooledTempFile;

/// How many bytes of findings stay in memory.
const MOST_IN_MEMORY: usize = 1 << 20;

pub(super) fn run_check(
    target: &mut dyn Target,
    check: &Check,
    staging: &Staging,
    load: &mut Load,
    log: &mut ErrorLog,
) -> Result<()> {
    // The connection is busy until the last finding has come, and there may be millions.
    let mut spool = BufWriter::new(tempfile::spooled_tempfile(MOST_IN_MEMORY));
    let mut places = RoaringTreemap::new();
    check.run(target, &mut |failure| {
        places.insert(failure.place as u64);
        serde_json::to_writer(&mut spool, &failure).map_err(no_room)
    })?;
    if places.is_empty() {
        return Ok(());
    }

    let removed = checks::unstage(target, staging, &mut places.iter())?;
    if removed != places.len() {
        refuse!("the first column of check_sql must be etl_line, as {{staging}} has it");
    }
    load.counts.staged -= removed;
    load.counts.rejected += removed;

    let spooled = serde_json::Deserializer::from_reader(read_back(spool).map_err(no_room)?);
    let mut errors = ErrorBatch::new(load.id);
    for failure in spooled.into_iter::<Failure>() {
        let failure = failure.map_err(no_room)?;
        let (part, line) = part_and_line(failure.place as u64);
        let problem = Problem {
            reason: failure.reason,
            ..Problem::new(line, check.cause, &failure.value)
        };
        if let Some(listed) = log.add(part, failure.column.as_deref(), problem) {
            errors.push(listed);
        }
        if errors.weight() > target.side_buffer() {
            errors.write(target)?;
        }
    }
    errors.write(target)
}

fn read_back(spool: BufWriter<SpooledTempFile>) -> io::Result<BufReader<SpooledTempFile>> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    Ok(BufReader::new(file))
}

fn no_room(error: impl std::error::Error) -> Error {
    Error::Setup(format!("no room for a temporary file: {error}"))
}
