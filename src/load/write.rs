//! Writes a load's converted rows to its staging table and its bad cells to the error table, on any connection.

use super::{Destination, Plan};
use crate::crash::crash_point;
use crate::error::Result;
use crate::ledger::{Detail, Ledger, Load};
use crate::plan::{BulkTable, Staging};
use crate::plan::{ErrorLog, Purpose, Scan, Scanned};
use crate::progress::Progress;
use crate::target::checks;
use std::time::Instant;

/// A load that is in the ledger, with a plan for each source that it reads.
pub(super) struct Recorded {
    pub load: Load,
    pub detail: Detail,
    pub plans: Vec<Plan>,
    /// As it was when the plans were made.
    pub destination: Destination,
    pub superseded: Vec<i64>,
}

pub(super) struct Written {
    pub recorded: Recorded,
    pub log: ErrorLog,
    /// The rejects file of a load with one source, if that was gathered.
    pub rejects: Option<Vec<u8>>,
}

/// One attempt at a load's sources.
struct Writer<'a> {
    ledger: &'a mut Ledger,
    progress: &'a Progress,
    load: &'a Load,
    rows: BulkTable,
    raw: Option<BulkTable>,
    log: ErrorLog,
}

impl Recorded {
    /// Writes every source, and all over again if one turns out to need another reading.
    pub fn write(mut self, ledger: &mut Ledger, progress: &Progress) -> Result<Written> {
        let started = Instant::now();
        let (mut results, log) = loop {
            let mut writer = Writer::start(ledger, progress, &self.load, &self.detail)?;
            match writer.write_all(&mut self.plans)? {
                Some(results) => break (results, writer.log),
                None => writer.wipe()?,
            }
        };
        let rejects = results
            .first_mut()
            .and_then(|scanned| scanned.rejects.take());
        self.take_in(results);
        self.load.stage_ms += started.elapsed().as_millis() as u64;
        Ok(Written {
            recorded: self,
            log,
            rejects,
        })
    }

    fn take_in(&mut self, results: Vec<Scanned>) {
        let Self {
            load,
            detail,
            plans,
            ..
        } = self;
        detail.nulls = vec![0; detail.staging.columns.len()];
        for ((scanned, source), plan) in
            results.into_iter().zip(&mut load.sources).zip(plans.iter())
        {
            load.counts.add(scanned.tally.counts);
            detail
                .nulls
                .iter_mut()
                .zip(scanned.tally.nulls)
                .for_each(|(sum, nulls)| *sum += nulls);
            (source.hash, detail.question) =
                (scanned.hash, detail.question.take().or(scanned.question));
            detail.mismatches.extend(scanned.mismatch);
            let settled = plan.own_columns().iter().filter(|column| {
                column.conventions != Default::default() && !plan.source.is_sheet()
            });
            detail.conventions.extend(
                settled.map(|column| (column.staged.name.to_lowercase(), column.conventions)),
            );
        }
    }
}

impl<'a> Writer<'a> {
    fn start(
        ledger: &'a mut Ledger,
        progress: &'a Progress,
        load: &'a Load,
        detail: &Detail,
    ) -> Result<Self> {
        let dialect = ledger.target.dialect();
        let mut create = |table: &Staging| {
            ledger
                .target
                .execute(&dialect.create_staging(table), &[])
                .map(|_| dialect.bulk_table(table))
        };
        let rows = create(&detail.staging)?;
        let raw = detail
            .entry
            .keep_raw
            .then(|| create(&detail.staging.raw()))
            .transpose()?;
        Ok(Self {
            ledger,
            progress,
            load,
            rows,
            raw,
            log: ErrorLog::listing(),
        })
    }

    /// `None` if a plan had to be corrected.
    fn write_all(&mut self, plans: &mut [Plan]) -> Result<Option<Vec<Scanned>>> {
        let mut results = Vec::new();
        let is_alone = plans.len() == 1;
        for (part, plan) in plans.iter_mut().enumerate() {
            self.progress
                .start(&self.load.sources[part].label(), "staging", plan.size);
            let Some(scanned) = self.write_part(part, plan)? else {
                return Ok(None);
            };
            results.push(Scanned {
                rejects: scanned.rejects.filter(|_| is_alone),
                ..scanned
            });
        }
        crash_point("rows sent");
        self.progress.step("verifying");
        self.ledger.target.verify(
            &self.rows,
            Some(
                results
                    .iter()
                    .map(|scanned| scanned.tally.counts.staged)
                    .sum(),
            ),
        )?;
        self.raw
            .iter()
            .try_for_each(|raw| self.ledger.target.verify(raw, None))?;
        Ok(Some(results))
    }

    fn write_part(&mut self, part: usize, plan: &mut Plan) -> Result<Option<Scanned>> {
        let mut scan = Scan::start(
            plan,
            Purpose::Stage {
                load: self.load.id,
                part,
            },
            self.progress,
        )?;
        let (log, side_buffer, mut ended) = (&mut self.log, self.ledger.target.side_buffer(), None);
        while ended.is_none() {
            let (mut raw, mut raw_weight) = (Vec::new(), 0);
            let mut unwritten = crate::ledger::ErrorBatch::default();
            let load = self.load.id;
            let mut batches = std::iter::from_fn(|| {
                if unwritten.weight() + raw_weight > side_buffer {
                    return None;
                }
                let block = match scan.read() {
                    Ok(Some(block)) => block,
                    end => {
                        ended = Some(end.map(drop));
                        return None;
                    }
                };
                for problem in block.problems {
                    if let Some(listed) = log.add(part, plan.column_name(&problem), problem) {
                        unwritten.push(load, listed);
                    }
                }
                raw_weight += block.raw.weight();
                raw.push(block.raw);
                Some(block.rows)
            });
            self.ledger.target.bulk(&self.rows, &mut batches)?;
            ended.clone().transpose()?;
            self.ledger.add_errors(unwritten)?;
            if let Some(table) = &self.raw {
                self.ledger.target.bulk(table, &mut raw.into_iter())?;
            }
        }
        scan.finish(plan)
    }

    fn wipe(self) -> Result<()> {
        tracing::info!(
            load = self.load.id,
            "the start of the file was misleading; staging it again"
        );
        [self.rows]
            .into_iter()
            .chain(self.raw)
            .for_each(|table| self.ledger.target.forget(&table));
        checks::drop_staging(
            &mut crate::target::Transaction::unguarded(&mut *self.ledger.target),
            self.load.id,
        )?;
        self.ledger.remove_errors(self.load.id).map(drop)
    }
}
