//! Any stretch of a file as its plan reads it, and searches through it, without holding the file in memory.

use super::{Failed, Plan};
use crate::convert::Value;
use crate::error::Result;
use crate::progress::Progress;
use crate::source::{Kind, Layout, Pass, Position, Record, Source};
use crate::words::shorten;
use std::sync::{Arc, Mutex, PoisonError};

/// The most that is kept of one cell or one record for display.
const SHOWN: usize = 4_000;

/// Clones share what has been learned about where lines start.
#[derive(Clone)]
pub struct View {
    pub source: Source,
    pub layout: Layout,
    /// Without one, fields are shown as text.
    pub plan: Option<Arc<Plan>>,
    starts: Arc<Mutex<Vec<Position>>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub line: u64,
    pub kind: Kind,
    pub raw: String,
    /// Why the record as a whole is rejected.
    pub fault: Option<String>,
    /// One for each of the plan's own columns, then one for each field that none takes.
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub text: String,
    /// In its canonical spelling; `None` is NULL.
    pub value: std::result::Result<Option<String>, Failed>,
    pub is_corrected: bool,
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

impl View {
    pub fn new(source: Source, layout: Layout, plan: Option<Arc<Plan>>) -> Self {
        let starts = Arc::new(Mutex::new(vec![Position::start(layout.encoding)]));
        Self {
            source,
            layout,
            plan,
            starts,
        }
    }

    /// The names of the cells of a row.
    pub fn headings(&self) -> Vec<String> {
        let Some(plan) = &self.plan else {
            return self.layout.names.clone();
        };
        plan.own_columns()
            .iter()
            .map(|column| column.staged.name.clone())
            .chain(plan.binding.unused().map(|(_, name)| name.to_owned()))
            .collect()
    }

    /// Up to `reach` rows on either side of `line`. Past the end, the last rows.
    pub fn window(&self, line: u64, reach: usize, progress: &Progress) -> Result<Window> {
        let mut from = self.start_before(line, 0);
        // Rows are only built near their place, so a far one is first found by splitting alone.
        let mut pass = Pass::resume(&self.source, &self.layout, from, |_| ())?;
        while pass.read()?.is_some() {
            self.passed(&pass, progress)?;
            if pass.next_line() > line {
                break;
            }
        }
        let mut lines = Vec::new();
        for back in 0.. {
            from = self.start_before(line, back);
            lines = self.collect(
                from,
                progress,
                |record| record.line,
                |lines: &[u64]| lines.len() - lines.partition_point(|own| *own <= line) > reach,
            )?;
            if from.offset == 0 || lines.partition_point(|own| *own <= line) > reach {
                break;
            }
        }
        let centre = lines.partition_point(|own| *own <= line);
        let (first, end) = (
            centre.saturating_sub(reach),
            lines.len().min(centre + reach),
        );
        let Some((&low, &high)) = lines
            .get(first)
            .zip(end.checked_sub(1).map(|last| &lines[last]))
        else {
            return Ok(Window {
                rows: Vec::new(),
                at_start: true,
                at_end: true,
            });
        };
        let view = self.clone();
        let built = self.collect(
            self.start_before(low, 0),
            progress,
            move |record| {
                (
                    record.line,
                    (low..=high)
                        .contains(&record.line)
                        .then(|| view.row(record)),
                )
            },
            |rows| rows.last().is_some_and(|(line, _)| *line >= high),
        )?;
        Ok(Window {
            rows: built.into_iter().filter_map(|(_, row)| row).collect(),
            at_start: from.offset == 0 && first == 0,
            at_end: end == lines.len(),
        })
    }

    /// The first line after `after` with what is wanted, and which cell has it. The search wraps around.
    pub fn find(
        &self,
        wanted: &Wanted,
        after: u64,
        progress: &Progress,
    ) -> Result<Option<(u64, usize)>> {
        for after in [after, 0] {
            let (view, wanted) = (self.clone(), wanted.clone());
            let mut pass = Pass::resume(
                &self.source,
                &self.layout,
                self.start_before(after, 0),
                move |records| {
                    while let Some(record) = records.read() {
                        if let Some(cell) = (record.line > after)
                            .then(|| view.cell_with(&record, &wanted))
                            .flatten()
                        {
                            return Some((record.line, cell));
                        }
                    }
                    None
                },
            )?;
            while let Some(found) = pass.read()? {
                self.passed(&pass, progress)?;
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    fn cell_with(&self, record: &Record, wanted: &Wanted) -> Option<usize> {
        match (wanted, &self.plan) {
            (Wanted::Text(text), _) => {
                let raw = String::from_utf8_lossy(record.raw);
                let holds = raw.to_lowercase().contains(text);
                holds.then(|| {
                    self.row(record)
                        .cells
                        .iter()
                        .position(|cell| cell.text.to_lowercase().contains(text))
                        .unwrap_or(0)
                })
            }
            (Wanted::Failure, _) if matches!(record.kind, Kind::Skipped(_)) => None,
            (Wanted::Failure, None) => self.fault(record).map(|_| 0),
            (Wanted::Failure, Some(plan)) if plan.fault_of(record).is_some() => Some(0),
            (Wanted::Failure, Some(plan)) => (0..plan.own_columns().len())
                .find(|index| plan.value(*index, record, &mut String::new()).is_err()),
        }
    }

    fn fault(&self, record: &Record) -> Option<String> {
        let width = self.layout.width();
        match (&self.plan, record.kind) {
            (_, Kind::Skipped(_)) => None,
            (Some(plan), _) => plan.fault_of(record).map(|(_, reason)| reason),
            (None, Kind::Unclosed) => Some(crate::convert::Cause::Quote.reason(None)),
            (None, Kind::Doubtful) => Some(crate::convert::Cause::Footer.reason(None)),
            (None, _) => (record.width_from(width) != width)
                .then(|| format!("{} fields where {width} are expected", record.width())),
        }
    }

    fn row(&self, record: &Record) -> Row {
        let plain = |field: usize| {
            let text = shorten(&record.shown(field), SHOWN).into_owned();
            Cell {
                value: Ok(Some(text.clone())),
                text,
                is_corrected: false,
            }
        };
        let fault = self.fault(record);
        let cells = match &self.plan {
            _ if record.kind != Kind::Data || fault.is_some() => Vec::new(),
            None => (0..self.layout.width()).map(plain).collect(),
            Some(plan) => {
                let converted = plan
                    .own_columns()
                    .iter()
                    .enumerate()
                    .map(|(index, column)| {
                        let mut spelling = String::new();
                        let value = plan.value(index, record, &mut spelling);
                        let value = value.map(|value| {
                            (value != Value::Null).then(|| {
                                shorten(&value.spelled(column.staged.sql_type), SHOWN).into_owned()
                            })
                        });
                        Cell {
                            text: shorten(&plan.text_of(index, record), SHOWN).into_owned(),
                            value,
                            is_corrected: plan.correction(record, index).is_some(),
                        }
                    });
                converted
                    .chain(plan.binding.unused().map(|(field, _)| plain(field)))
                    .collect()
            }
        };
        Row {
            line: record.line,
            kind: record.kind,
            raw: shorten(&record.shown_raw(), 4 * SHOWN).into_owned(),
            fault,
            cells,
        }
    }

    /// One value for each record from `from` on, block by block, until there are `enough`.
    fn collect<T: Send + 'static>(
        &self,
        from: Position,
        progress: &Progress,
        each: impl Fn(&Record) -> T + Send + Sync + 'static,
        enough: impl Fn(&[T]) -> bool,
    ) -> Result<Vec<T>> {
        let mut pass = Pass::resume(&self.source, &self.layout, from, move |records| {
            std::iter::from_fn(|| records.read().map(|record| each(&record))).collect::<Vec<_>>()
        })?;
        let mut all = Vec::new();
        while !enough(&all)
            && let Some(more) = pass.read()?
        {
            self.passed(&pass, progress)?;
            all.extend(more);
        }
        Ok(all)
    }

    fn passed<T: Send + 'static>(&self, pass: &Pass<T>, progress: &Progress) -> Result<()> {
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        let last = starts.last().map_or(0, |last| last.line);
        starts.extend(pass.start.filter(|start| start.line > last));
        progress.check()
    }

    /// The known start at or before `line`, or the `back`th before that.
    fn start_before(&self, line: u64, back: usize) -> Position {
        let starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        starts[starts
            .partition_point(|start| start.line <= line)
            .saturating_sub(1 + back)]
    }
}
