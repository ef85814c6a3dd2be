//! Prints what became of each file, and sums a run up.

use super::invocation::Invocation;
use super::output::Output;
use crate::error::Result;
use crate::load::{Outcome, Report};
use crate::plan::ErrorGroup;
use crate::words::{count, plural, shorten};

const MOST_GROUPS: usize = 10;
const EXAMPLE_WIDTH: usize = 40;

/// What the reports of a run add up to.
#[derive(Default)]
pub(super) struct Totals {
    reports: u64,
    skipped: u64,
    committed: u64,
    rows: u64,
    for_the_operator: u64,
}

impl Totals {
    pub fn add(&mut self, report: &Report) {
        self.reports += 1;
        if report.outcome == Outcome::Skipped {
            self.skipped += 1;
        }
        if report.outcome.needs_operator() {
            self.for_the_operator += 1;
        }
        if report.outcome.is_committed() {
            self.committed += 1;
            self.rows += report.load.as_ref().map_or(0, |load| load.counts.staged);
        }
    }

    pub fn no_file_was_ready(&self) -> bool {
        self.skipped == self.reports
    }

    pub fn print(&self, out: &mut Output) -> Result<()> {
        if out.json {
            return Ok(());
        }
        match self.reports {
            0 => out.line("No files are waiting."),
            1 => Ok(()),
            _ => out.line(&format!(
                "{} committed with {}; {} for the operator.",
                self.committed,
                plural(self.rows, "row"),
                self.for_the_operator
            )),
        }
    }
}

pub(super) fn tell(call: &mut Invocation, report: &Report) {
    call.needs_operator |= report.outcome.needs_operator();
    // Loads go on when nobody reads their reports. The log has them too.
    print(&mut call.out, report).ok();
    call.out.flush().ok();
}

pub(super) fn describe_groups(out: &mut Output, groups: &[ErrorGroup]) -> Result<()> {
    for group in groups.iter().take(MOST_GROUPS) {
        let what = match &group.column {
            Some(column) => format!("{column}, {}", plural(group.cells, "cell")),
            None => plural(group.cells, "record"),
        };
        let mut line = format!(
            "  {what}: {}, from line {}",
            group.reason,
            count(group.first_line)
        );
        if let Some((value, _)) = group.examples.first()
            && !value.is_empty()
        {
            line += &format!(", such as \"{}\"", shorten(value, EXAMPLE_WIDTH));
        }
        out.line(&line)?;
    }
    if groups.len() > MOST_GROUPS {
        out.line(&format!(
            "  and {} more kinds of error",
            groups.len() - MOST_GROUPS
        ))?;
    }
    Ok(())
}

fn print(out: &mut Output, report: &Report) -> Result<()> {
    if out.json {
        return out.object(report);
    }
    let mut line = format!(
        "{:<10} {}: {}",
        report.outcome.name(),
        report.file,
        report.message
    );
    if let Some(load) = &report.load {
        line += &format!(
            " (load {}, {} ms)",
            load.id,
            count(load.stage_ms + load.commit_ms)
        );
    }
    out.line(&line)?;
    describe_groups(out, &report.groups)?;
    for advice in &report.advice {
        out.line(&format!("  {advice}"))?;
    }
    Ok(())
}
