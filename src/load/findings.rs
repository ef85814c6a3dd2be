//! Brings what the database finds in staged rows into the review.

use super::Session;
use crate::error::{Error, Result, refuse};
use crate::ledger::{Load, part_and_line};
use crate::plan::Staging;
use crate::plan::{ErrorLog, Problem};
use crate::target::checks;
use std::io::{BufRead, Seek, Write};

impl Session {
    /// Turns what a check finds into errors and takes those rows out of staging.
    pub(super) fn run_check(
        &mut self,
        check: &checks::Check,
        load: &mut Load,
        staging: &Staging,
        log: &mut ErrorLog,
    ) -> Result<()> {
        // The connection is busy until the last finding has come, and there may be millions.
        let failed =
            |error: std::io::Error| Error::Setup(format!("no room for a temporary file: {error}"));
        let mut spool = std::io::BufWriter::new(tempfile::spooled_tempfile(1 << 20));
        let mut places = roaring::RoaringTreemap::new();
        check.run(&mut *self.ledger.target, &mut |failure| {
            places.insert(failure.place as u64);
            serde_json::to_writer(&mut spool, &failure)
                .map_err(Into::into)
                .and_then(|()| spool.write_all(b"\n"))
                .map_err(failed)
        })?;
        if places.is_empty() {
            return Ok(());
        }
        let removed = checks::unstage(&mut *self.ledger.target, staging, &mut places.iter())?;
        if removed != places.len() {
            refuse!("the first column of check_sql must be etl_line, as {{staging}} has it");
        }
        (load.counts.staged, load.counts.rejected) =
            (load.counts.staged - removed, load.counts.rejected + removed);
        let mut spool = spool
            .into_inner()
            .map_err(|error| failed(error.into_error()))?;
        spool.rewind().map_err(failed)?;
        let mut unwritten = crate::ledger::ErrorBatch::default();
        for line in std::io::BufReader::new(spool).lines() {
            let failure: checks::Failure = line
                .and_then(|line| Ok(serde_json::from_str(&line)?))
                .map_err(failed)?;
            let (part, line) = part_and_line(failure.place as u64);
            let listed = log.add(
                part,
                failure.column.as_deref(),
                Problem {
                    reason: failure.reason,
                    ..Problem::new(line, check.cause, &failure.value)
                },
            );
            if let Some(listed) = listed {
                unwritten.push(load.id, listed);
            }
            if unwritten.weight() > self.ledger.target.side_buffer() {
                self.ledger.add_errors(std::mem::take(&mut unwritten))?;
            }
        }
        self.ledger.add_errors(std::mem::take(&mut unwritten))
    }
}
