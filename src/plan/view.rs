//! Shows any stretch of a file as its plan reads it, and searches it, without holding it in memory.

use super::reading::Plan;
use super::row::RowReader;
use crate::error::Result;
use crate::progress::Progress;
use crate::source::{Layout, Pass, Position, Record, Records, Source};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use super::row::{Cell, Row};

/// Clones share what has been learned about where lines start.
#[derive(Clone)]
pub struct View {
    pub source: Source,
    pub layout: Layout,
    /// Without one, fields are shown as text.
    pub plan: Option<Arc<Plan>>,
    /// Where each block that has been passed starts, in order. Reading can resume at any of them.
    starts: Arc<Mutex<Vec<Position>>>,
}

/// Some rows in order, and whether they are the file's first and last.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Window {
    pub rows: Vec<Row>,
    pub at_start: bool,
    pub at_end: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Wanted {
    /// In lower case; any case matches.
    Text(String),
    Failure,
}

/// The lines that some records in a row start on.
struct Stretch {
    lines: Vec<u64>,
    is_from_start: bool,
}

impl View {
    pub fn new(source: Source, layout: Layout, plan: Option<Arc<Plan>>) -> Self {
        let starts = vec![Position::start(layout.encoding)];
        Self {
            source,
            layout,
            plan,
            starts: Arc::new(Mutex::new(starts)),
        }
    }

    /// The names of the cells of a row.
    pub fn headings(&self) -> Vec<String> {
        let Some(plan) = &self.plan else {
            return self.layout.names.clone();
        };
        let columns = plan.own_columns().iter().map(|column| &*column.staged.name);
        let unused = plan.binding.unused().map(|(_, name)| name);
        columns.chain(unused).map(String::from).collect()
    }

    /// Up to `reach` rows on either side of `line`. Past the end, the last rows.
    pub fn window(&self, line: u64, reach: usize, progress: &Progress) -> Result<Window> {
        self.learn_starts_up_to(line, progress)?;
        let stretch = self.stretch_around(line, reach, progress)?;
        let centre = count_up_to(&stretch.lines, line);
        let start = centre.saturating_sub(reach);
        let end = stretch.lines.len().min(centre + reach);
        let shown = &stretch.lines[start..end];
        let (Some(&first), Some(&last)) = (shown.first(), shown.last()) else {
            return Ok(Window {
                rows: Vec::new(),
                at_start: true,
                at_end: true,
            });
        };
        Ok(Window {
            rows: self.rows(first..=last, progress)?,
            at_start: stretch.is_from_start && start == 0,
            at_end: end == stretch.lines.len(),
        })
    }

    /// The first line after `after` with what is wanted, and which cell has it. The search wraps around.
    pub fn find(
        &self,
        wanted: &Wanted,
        after: u64,
        progress: &Progress,
    ) -> Result<Option<(u64, usize)>> {
        match self.find_after(wanted, after, progress)? {
            Some(found) => Ok(Some(found)),
            None => self.find_after(wanted, 0, progress),
        }
    }

    fn find_after(
        &self,
        wanted: &Wanted,
        after: u64,
        progress: &Progress,
    ) -> Result<Option<(u64, usize)>> {
        let view = self.clone();
        let wanted = wanted.clone();
        let mut pass = self.resume(self.start_before(after, 0), move |records| {
            while let Some(record) = records.read() {
                if record.line > after
                    && let Some(cell) = view.cell_with(&record, &wanted)
                {
                    return Some((record.line, cell));
                }
            }
            None
        })?;
        while let Some(found) = self.next_block(&mut pass, progress)? {
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn cell_with(&self, record: &Record, wanted: &Wanted) -> Option<usize> {
        match wanted {
            Wanted::Text(text) => self.row_reader().cell_with_text(record, text),
            Wanted::Failure => self.row_reader().failing_cell(record),
        }
    }

    /// Gets to a far line quickly, by cutting the file into blocks and reading none of them.
    fn learn_starts_up_to(&self, line: u64, progress: &Progress) -> Result<()> {
        let mut pass = self.resume(self.start_before(line, 0), |_| ())?;
        while self.next_block(&mut pass, progress)?.is_some() {
            if pass.next_line() > line {
                break;
            }
        }
        Ok(())
    }

    /// More than `reach` records on either side of `line`, as far as the file has them.
    fn stretch_around(&self, line: u64, reach: usize, progress: &Progress) -> Result<Stretch> {
        let mut blocks_back = 0;
        loop {
            let from = self.start_before(line, blocks_back);
            let is_from_start = from.offset == 0;
            let mut pass = self.resume(from, lines_of)?;
            let mut lines = Vec::new();
            while lines.len() - count_up_to(&lines, line) <= reach
                && let Some(more) = self.next_block(&mut pass, progress)?
            {
                lines.extend(more);
            }
            if is_from_start || count_up_to(&lines, line) > reach {
                return Ok(Stretch {
                    lines,
                    is_from_start,
                });
            }
            blocks_back += 1;
        }
    }

    /// The records that start on `lines`, the last of which has one.
    fn rows(&self, lines: RangeInclusive<u64>, progress: &Progress) -> Result<Vec<Row>> {
        let view = self.clone();
        let from = self.start_before(*lines.start(), 0);
        let last = *lines.end();
        let mut pass = self.resume(from, move |records| {
            let mut rows = Vec::new();
            while let Some(record) = records.read() {
                if lines.contains(&record.line) {
                    rows.push(view.row_reader().row(&record));
                }
            }
            rows
        })?;
        let mut rows: Vec<Row> = Vec::new();
        while rows.last().is_none_or(|row| row.line < last)
            && let Some(more) = self.next_block(&mut pass, progress)?
        {
            rows.extend(more);
        }
        Ok(rows)
    }

    fn row_reader(&self) -> RowReader<'_> {
        RowReader {
            layout: &self.layout,
            plan: self.plan.as_deref(),
        }
    }

    fn resume<T: Send + 'static>(
        &self,
        from: Position,
        work: impl Fn(&mut Records) -> T + Send + Sync + 'static,
    ) -> Result<Pass<T>> {
        Pass::resume(&self.source, &self.layout, from, work)
    }

    /// Reads on, and remembers where the block started.
    fn next_block<T: Send + 'static>(
        &self,
        pass: &mut Pass<T>,
        progress: &Progress,
    ) -> Result<Option<T>> {
        let Some(block) = pass.read()? else {
            return Ok(None);
        };
        if let Some(start) = pass.start {
            let mut starts = self.starts();
            if starts.last().is_none_or(|last| start.line > last.line) {
                starts.push(start);
            }
        }
        progress.check()?;
        Ok(Some(block))
    }

    /// The last known start at or before `line`, or the one `blocks_back` before that.
    fn start_before(&self, line: u64, blocks_back: usize) -> Position {
        let starts = self.starts();
        let before = starts.partition_point(|start| start.line <= line);
        starts[before.saturating_sub(1 + blocks_back)]
    }

    fn starts(&self) -> MutexGuard<'_, Vec<Position>> {
        self.starts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn lines_of(records: &mut Records) -> Vec<u64> {
    let mut lines = Vec::new();
    while let Some(record) = records.read() {
        lines.push(record.line);
    }
    lines
}

/// How many of `lines`, which are in order, are at or before `line`.
fn count_up_to(lines: &[u64], line: u64) -> usize {
    lines.partition_point(|other| *other <= line)
}
