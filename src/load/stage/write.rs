//! Writes a load's converted rows to its staging table, and its bad cells to the error table.
//! Any connection can do this.

use super::record::PlannedLoad;
use crate::convert::Conventions;
use crate::crash::crash_point;
use crate::error::Result;
use crate::ledger::errors::{self, ErrorBatch};
use crate::ledger::{Detail, Load};
use crate::load::context::LEDGER_LOCK;
use crate::plan::{Batch, BulkTable, ErrorLog, Plan, Purpose, Scan, Scanned, Staging};
use crate::progress::Progress;
use crate::target::{Target, Transaction, checks};
use crate::words::plural;
use std::time::Instant;

pub(super) struct Written {
    pub planned: PlannedLoad,
    pub log: ErrorLog,
    /// The rejects file of a load with one source, if it was small enough to gather on the way.
    pub rejects: Option<Vec<u8>>,
}

/// Writes every source, and all over again if one turns out to need another reading.
pub(super) fn write(
    target: &mut dyn Target,
    progress: &Progress,
    mut planned: PlannedLoad,
) -> Result<Written> {
    let started = Instant::now();
    let (mut results, log) = loop {
        let mut writer = Writer::start(target, progress, &planned)?;
        match writer.write_all(&planned.load, &mut planned.plans)? {
            Some(results) => break (results, writer.log),
            None => writer.wipe(planned.load.id)?,
        }
    };

    let rejects = match results.as_mut_slice() {
        [only] => only.rejects.take(),
        _ => None,
    };
    planned.detail.nulls = vec![0; planned.detail.staging.columns.len()];
    for (part, scanned) in results.into_iter().enumerate() {
        planned.load.counts.add(scanned.tally.counts);
        planned.load.sources[part].hash = scanned.hash.clone();
        add_to_detail(&mut planned.detail, &planned.plans[part], scanned);
    }
    planned.load.stage_ms += started.elapsed().as_millis() as u64;
    Ok(Written {
        planned,
        log,
        rejects,
    })
}

fn add_to_detail(detail: &mut Detail, plan: &Plan, scanned: Scanned) {
    for (sum, nulls) in detail.nulls.iter_mut().zip(&scanned.tally.nulls) {
        *sum += nulls;
    }
    if detail.question.is_none() {
        detail.question = scanned.question;
    }
    detail.skipped_lines.add(&scanned.tally.skipped_lines);
    detail.mismatches.extend(scanned.mismatch);
    detail.layouts.push(plan.layout.clone());

    let unapplied = plan
        .corrected_cells()
        .saturating_sub(scanned.tally.corrected);
    if unapplied > 0 {
        let corrections = plural(unapplied, "correction");
        detail.remarks.push(format!(
            "{corrections} not applied: the cell holds another value"
        ));
    }

    for column in plan.own_columns() {
        if column.certain != Conventions::default() {
            let name = column.staged.name.to_lowercase();
            let settled = detail.conventions.entry(name).or_default();
            *settled = column.certain.or(*settled);
        }
    }
}

/// One attempt at a load's sources.
struct Writer<'a> {
    target: &'a mut dyn Target,
    progress: &'a Progress,
    rows: BulkTable,
    /// The table for `keep_raw`.
    raw: Option<BulkTable>,
    log: ErrorLog,
    errors: ErrorBatch,
}

/// The rows of a file, block by block. Errors and raw text go to other tables, so they gather
/// on the side, and the rows pause whenever there are enough of those.
struct Stretch<'a> {
    scan: &'a mut Scan,
    plan: &'a Plan,
    part: usize,
    log: &'a mut ErrorLog,
    errors: &'a mut ErrorBatch,
    raw: Vec<Batch>,
    raw_weight: usize,
    most_on_the_side: usize,
    /// How the file ended, once it has.
    ended: Option<Result<()>>,
}

impl<'a> Writer<'a> {
    fn start(
        target: &'a mut dyn Target,
        progress: &'a Progress,
        planned: &PlannedLoad,
    ) -> Result<Self> {
        let staging = &planned.detail.staging;
        let rows = create(target, staging)?;
        let mut raw = None;
        if planned.plans[0].entry.keep_raw {
            raw = Some(create(target, &staging.raw())?);
        }
        Ok(Self {
            target,
            progress,
            rows,
            raw,
            log: ErrorLog::listing(),
            errors: ErrorBatch::new(planned.load.id),
        })
    }

    /// `None` if a plan had to be corrected.
    fn write_all(&mut self, load: &Load, plans: &mut [Plan]) -> Result<Option<Vec<Scanned>>> {
        let is_alone = plans.len() == 1;
        let mut results = Vec::new();
        for (part, plan) in plans.iter_mut().enumerate() {
            self.progress
                .start(&load.sources[part].label(), "staging", plan.size);
            let Some(mut scanned) = self.write_part(load.id, part, plan)? else {
                return Ok(None);
            };
            // Many parts would otherwise hold their rejects in memory all at once.
            if !is_alone {
                scanned.rejects = None;
            }
            results.push(scanned);
        }
        crash_point("rows sent");

        self.progress.step("verifying");
        let staged = results
            .iter()
            .map(|scanned| scanned.tally.counts.staged)
            .sum();
        self.target.verify(&self.rows, Some(staged))?;
        if let Some(raw) = &self.raw {
            self.target.verify(raw, None)?;
        }
        Ok(Some(results))
    }

    fn write_part(&mut self, load: i64, part: usize, plan: &mut Plan) -> Result<Option<Scanned>> {
        let mut scan = Scan::start(plan, Purpose::Stage { load, part }, self.progress)?;
        loop {
            let mut stretch = Stretch {
                scan: &mut scan,
                plan,
                part,
                log: &mut self.log,
                errors: &mut self.errors,
                raw: Vec::new(),
                raw_weight: 0,
                most_on_the_side: self.target.side_buffer(),
                ended: None,
            };
            self.target.bulk(&self.rows, &mut stretch)?;
            let Stretch { raw, ended, .. } = stretch;
            if let Some(Err(error)) = ended {
                return Err(error);
            }
            self.errors.write(self.target)?;
            if let Some(table) = &self.raw {
                self.target.bulk(table, &mut raw.into_iter())?;
            }
            if ended.is_some() {
                return scan.finish(plan);
            }
        }
    }

    fn wipe(self, load: i64) -> Result<()> {
        tracing::info!(
            load,
            "the start of the file was misleading; staging it again"
        );
        self.target.forget(&self.rows);
        if let Some(raw) = &self.raw {
            self.target.forget(raw);
        }
        let mut transaction = Transaction::begin(self.target, LEDGER_LOCK)?;
        checks::drop_staging(&mut transaction, load)?;
        errors::remove(&mut transaction, load)?;
        transaction.commit()
    }
}

impl Iterator for Stretch<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        if self.errors.weight() + self.raw_weight > self.most_on_the_side {
            return None;
        }
        let block = match self.scan.read() {
            Ok(Some(block)) => block,
            Ok(None) => return self.end(Ok(())),
            Err(error) => return self.end(Err(error)),
        };
        for problem in block.problems {
            let column = self.plan.column_name(&problem);
            if let Some(listed) = self.log.add(self.part, column, problem) {
                self.errors.push(listed);
            }
        }
        self.raw_weight += block.raw.weight();
        self.raw.push(block.raw);
        Some(block.rows)
    }
}

impl Stretch<'_> {
    fn end(&mut self, how: Result<()>) -> Option<Batch> {
        self.ended = Some(how);
        None
    }
}

fn create(target: &mut dyn Target, staging: &Staging) -> Result<BulkTable> {
    let dialect = target.dialect();
    target.execute(&dialect.create_staging(staging), &[])?;
    Ok(dialect.bulk_table(staging))
}
