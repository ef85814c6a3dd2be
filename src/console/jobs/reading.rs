//! The jobs that read a file and need no database.

use super::job::Reading;
use super::reply::{FileReply, Found, LookedAt, Reply, SubjectReply, ViewReply, WholeFile};
use super::worker::Assignment;
use crate::control::Entry;
use crate::error::Result;
use crate::load::{self, Item, Look};
use crate::plan::view::{Row, View, Wanted};
use crate::plan::{self, ErrorGroup, Plan};
use crate::progress::Progress;
use std::sync::Arc;

/// The list fills in this many files at a time.
const LOOKS_PER_REPLY: usize = 8;

pub fn look(items: &[Item], assignment: &Assignment) {
    for some in items.chunks(LOOKS_PER_REPLY) {
        if assignment.progress.is_cancelled() {
            return;
        }
        let looks = some.iter().map(|item| LookedAt {
            item: item.clone(),
            look: Look::at(item),
        });
        assignment.tell(Reply::File(FileReply::Looks(looks.collect())));
    }
}

pub fn detect(item: &Item, entry: Option<&Entry>) -> SubjectReply {
    match item.detect(entry) {
        Ok(detected) => {
            let view = View::new(item.source(), detected.layout, None);
            SubjectReply::Opened(Ok(view), detected.findings)
        }
        Err(problem) => SubjectReply::Opened(Err(problem), Vec::new()),
    }
}

/// The preview is sent at once, and does not wait for the rest of the file.
pub fn check(reading: &Reading, assignment: &Assignment) -> SubjectReply {
    let first = match plan_of(reading, &assignment.progress) {
        Ok(plan) => Arc::new(plan),
        Err(problem) => return SubjectReply::Opened(Err(problem), Vec::new()),
    };
    let view = view_of(reading, first.clone());
    assignment.tell(SubjectReply::Opened(Ok(view), first.findings.clone()));

    let mut plan = Plan::clone(&first);
    let whole_file = plan::check(&mut plan, &assignment.progress).map(|checked| WholeFile {
        holds: load::content_holds(&plan.entry, &checked),
        checked,
    });
    if !read_alike(&first, &plan) {
        assignment.tell(SubjectReply::Settled(view_of(reading, Arc::new(plan))));
    }
    SubjectReply::Checked(whole_file)
}

pub fn search(view: &View, wanted: &Wanted, after: u64, progress: &Progress) -> Result<Found> {
    let found = match (view.find(wanted, after, progress)?, wanted) {
        (Some((line, column)), _) => Found::At { line, column },
        (None, Wanted::Text(_)) => Found::NoMatch,
        (None, Wanted::Failure) => Found::NoFailure,
    };
    Ok(found)
}

/// A fix that makes things worse, or under which the file cannot be read, clears nothing.
pub fn measure_fixes(readings: &[Reading], before: &[ErrorGroup], assignment: &Assignment) {
    let progress = &assignment.progress;
    for (fix, reading) in readings.iter().enumerate() {
        let measured = plan_of(reading, progress)
            .and_then(|mut plan| plan::measure(&mut plan, before, progress));
        if progress.is_cancelled() {
            return;
        }
        let cleared = u64::try_from(measured.unwrap_or(0)).unwrap_or(0);
        assignment.tell(ViewReply::FixMeasured { fix, cleared });
    }
}

pub fn failing_cells(reading: &Reading, column: &str, progress: &Progress) -> Result<u64> {
    let mut plan = plan_of(reading, progress)?;
    let groups = plan::check(&mut plan, progress)?.groups;
    let in_column = groups
        .iter()
        .filter(|group| group.column.as_deref() == Some(column));
    Ok(in_column.map(|group| group.cells).sum())
}

/// The record at `line`, and one on each side of it. There are none if the file has gone.
pub fn surroundings(view: &View, line: u64, progress: &Progress) -> Vec<Row> {
    let mut rows = view.window(line, 2, progress).unwrap_or_default().rows;
    let up_to_line = rows.partition_point(|row| row.line <= line);
    rows.truncate(up_to_line + 1);
    rows
}

fn plan_of(reading: &Reading, progress: &Progress) -> Result<Plan> {
    let Reading {
        item,
        entry,
        destination,
        corrections,
        widens,
    } = reading;
    let mut plan = item.plan(entry, destination, *widens, progress)?;
    plan.correct(corrections);
    Ok(plan)
}

fn view_of(reading: &Reading, plan: Arc<Plan>) -> View {
    View::new(reading.item.source(), plan.layout.clone(), Some(plan))
}

fn read_alike(first: &Plan, second: &Plan) -> bool {
    let mut columns = first.columns.iter().zip(&second.columns);
    first.layout.dialect == second.layout.dialect
        && columns.all(|(one, other)| one.conventions == other.conventions)
}
