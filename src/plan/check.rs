//! Converts and validates every cell of a file, and writes nothing.

use super::block::Purpose;
use super::counts::Counts;
use super::error_log::{ErrorGroup, ErrorLog};
use super::reading::Plan;
use super::scan::Scan;
use super::skipped::SkippedLines;
use crate::error::Result;
use crate::progress::Progress;
use crate::question::Question;

/// What the file alone can tell about its load.
#[derive(Debug, Clone, PartialEq)]
pub struct Checked {
    pub counts: Counts,
    pub skipped_lines: SkippedLines,
    pub groups: Vec<ErrorGroup>,
    /// For each of the plan's columns.
    pub nulls: Vec<u64>,
    /// What the file leaves open.
    pub question: Option<Question>,
    /// Where the file and its control record disagree.
    pub mismatch: Option<String>,
}

/// `plan` is left as the whole file has settled it.
pub fn check(plan: &mut Plan, progress: &Progress) -> Result<Checked> {
    loop {
        if let Some(checked) = check_once(plan, progress)? {
            return Ok(checked);
        }
    }
}

/// How many fewer errors the whole file has under `plan` than `before`. Negative if it has more.
pub fn measure(plan: &mut Plan, before: &[ErrorGroup], progress: &Progress) -> Result<i64> {
    plan.refuse_if_objected()?;
    let after = check(plan, progress)?.groups;
    Ok(errors_in_reading(before) - errors_in_reading(&after))
}

/// `None` if the pass has changed the plan, so that the file must be read again.
fn check_once(plan: &mut Plan, progress: &Progress) -> Result<Option<Checked>> {
    let mut scan = Scan::start(plan, Purpose::Check, progress)?;
    let mut log = ErrorLog::default();
    while let Some(block) = scan.read()? {
        for problem in block.problems {
            log.add(0, plan.column_name(&problem), problem);
        }
    }
    let Some(scanned) = scan.finish(plan)? else {
        return Ok(None);
    };
    Ok(Some(Checked {
        counts: scanned.tally.counts,
        skipped_lines: scanned.tally.skipped_lines,
        groups: log.groups(),
        nulls: scanned.tally.nulls,
        question: scanned.question,
        mismatch: scanned.mismatch,
    }))
}

/// Leaves out what only the database finds, which a check cannot count again.
fn errors_in_reading(groups: &[ErrorGroup]) -> i64 {
    groups
        .iter()
        .filter(|group| !group.cause.is_found_by_database())
        .map(|group| group.cells as i64)
        .sum()
}
