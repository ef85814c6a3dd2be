//! Converts and validates every cell of a file, and writes nothing.

use super::Plan;
use super::block::Purpose;
use super::error_log::ErrorLog;
use super::scan::Scan;
use crate::error::Result;
use crate::ledger::{Counts, ErrorGroup};
use crate::load::Hold;
use crate::progress::Progress;

#[derive(Debug, Clone, PartialEq)]
pub struct Checked {
    pub counts: Counts,
    pub groups: Vec<ErrorGroup>,
    /// For each of the plan's columns.
    pub nulls: Vec<u64>,
    /// What would hold the file, as far as the file alone can tell.
    pub holds: Vec<Hold>,
}

/// `plan` is left as the whole file has settled it.
pub fn check(plan: &mut Plan, progress: &Progress) -> Result<Checked> {
    loop {
        let (mut scan, mut log) = (
            Scan::start(plan, Purpose::Check, progress)?,
            ErrorLog::default(),
        );
        while let Some(block) = scan.read()? {
            for problem in block.problems {
                log.add(
                    0,
                    problem
                        .column
                        .map(|column| plan.columns[column].staged.name.as_str()),
                    problem,
                );
            }
        }
        if let Some(scanned) = scan.finish(plan)? {
            let counts = scanned.tally.counts;
            let holds = Hold::of_content(
                &plan.entry,
                counts,
                scanned.question.as_ref(),
                scanned.mismatch.as_slice(),
            );
            return Ok(Checked {
                counts,
                groups: log.groups(),
                nulls: scanned.tally.nulls,
                holds,
            });
        }
    }
}

/// How many fewer errors the whole file has under `plan` than `before`. Negative if it has more.
pub fn measure(plan: &mut Plan, before: &[ErrorGroup], progress: &Progress) -> Result<i64> {
    let cells = |groups: &[ErrorGroup]| {
        groups
            .iter()
            .filter(|group| !group.cause.is_found_by_database())
            .map(|group| group.cells as i64)
            .sum::<i64>()
    };
    plan.refuse_if_objected()?;
    Ok(cells(before) - cells(&check(plan, progress)?.groups))
}
