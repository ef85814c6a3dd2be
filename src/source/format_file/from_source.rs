//! Describes the fields of a file in bcp's terms, which are only widths and terminators.

use crate::error::{Result, refuse};
use crate::source::container::Source;
use crate::source::layout::{Delimited, Dialect, FieldEnd, Layout};
use crate::source::pass::Pass;
use crate::source::record::{Kind, Record};

/// The line break for a file that shows none.
const USUAL_LINE_BREAK: &str = "\r\n";

pub struct DescribedFields {
    pub ends: Vec<FieldEnd>,
    /// How many of `ends` come before the first field of the layout.
    pub skipped_at_start: usize,
}

/// Reads the whole source, and refuses one with a record that is not written as the first is.
pub fn fields(source: &Source, layout: &Layout) -> Result<DescribedFields> {
    let habit = first_habit(source, layout)?;
    let dialect = match &layout.dialect {
        Dialect::Typed(_) => refuse!("a format file describes text, and a sheet has cells"),
        Dialect::Fields(ends) => return Ok(with_line_break(ends, &habit)),
        Dialect::Delimited(dialect) => dialect,
    };
    let marks = Marks::of(dialect, layout.width(), &habit);
    refuse_other_spellings(source, layout, marks.clone())?;
    Ok(marks.into_fields())
}

/// How a record is written, beyond what the layout says.
#[derive(Default)]
struct Habit {
    line_break: Option<&'static str>,
    /// For each field, whether it stands in quotes.
    quoted: Vec<bool>,
}

/// All that stands around the cells of a record.
#[derive(Clone)]
struct Marks {
    opening: String,
    after_cells: Vec<String>,
}

impl Habit {
    fn of(record: &Record) -> Self {
        let line_break = ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|line_break| record.raw.ends_with(line_break.as_bytes()));
        let quoted = (0..record.width())
            .map(|index| record.is_quoted(index))
            .collect();
        Self { line_break, quoted }
    }

    fn line_break(&self) -> &'static str {
        self.line_break.unwrap_or(USUAL_LINE_BREAK)
    }
}

/// A record that is rejected anyway says nothing about the file's habits.
fn is_row(record: &Record, width: usize) -> bool {
    record.kind == Kind::Data && record.width() >= width && record.is_blank_from(width)
}

/// The first thing that `look` finds in a row of the source.
fn first_in_rows<T: Send + 'static>(
    source: &Source,
    layout: &Layout,
    look: impl Fn(&Record) -> Option<T> + Send + Sync + 'static,
) -> Result<Option<T>> {
    let width = layout.width();
    let mut pass = Pass::new(source, layout, move |records| {
        let mut found = None;
        while let Some(record) = records.read() {
            if found.is_none() && is_row(&record, width) {
                found = look(&record);
            }
        }
        found
    })?;
    while let Some(found) = pass.read()? {
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

fn first_habit(source: &Source, layout: &Layout) -> Result<Habit> {
    let habit = first_in_rows(source, layout, |record| Some(Habit::of(record)))?;
    Ok(habit.unwrap_or_default())
}

fn refuse_other_spellings(source: &Source, layout: &Layout, marks: Marks) -> Result<()> {
    let line_if_odd = move |record: &Record| (!marks.spell(record)).then_some(record.line);
    if let Some(line) = first_in_rows(source, layout, line_if_odd)? {
        refuse!(
            "line {line} quotes other fields than the first record does, or has escapes or \
             padding, which a format file cannot describe"
        );
    }
    Ok(())
}

/// bcp knows no lines, so a last field of a fixed width has to end at the line break instead.
fn with_line_break(ends: &[FieldEnd], habit: &Habit) -> DescribedFields {
    let mut ends = ends.to_vec();
    if let Some(last @ FieldEnd::Width(_)) = ends.last_mut() {
        *last = FieldEnd::Terminator(habit.line_break().into());
    }
    DescribedFields {
        ends,
        skipped_at_start: 0,
    }
}

impl Marks {
    /// bcp knows no quoting, so quotes become part of the terminators.
    fn of(dialect: &Delimited, width: usize, habit: &Habit) -> Self {
        let quote_of = |index: usize| match dialect.quote {
            Some(quote) if habit.quoted.get(index) == Some(&true) => quote.to_string(),
            _ => String::new(),
        };
        let space = if dialect.spaced { " " } else { "" };
        let delimiter = format!("{}{space}", dialect.delimiter);

        let mut ending = delimiter.repeat(habit.quoted.len().saturating_sub(width));
        if let Some(terminator) = &dialect.terminator {
            ending += terminator.trim_end_matches(['\r', '\n']);
        }
        if dialect.terminator.is_none() || habit.line_break.is_some() {
            ending += habit.line_break();
        }

        let mut after_cells = Vec::new();
        for index in 0..width {
            let closing = quote_of(index);
            if index + 1 == width {
                after_cells.push(format!("{closing}{ending}"));
            } else {
                after_cells.push(format!("{closing}{delimiter}{}", quote_of(index + 1)));
            }
        }
        Self {
            opening: quote_of(0),
            after_cells,
        }
    }

    /// Whether cutting the record at these marks gives exactly its cells.
    fn spell(&self, record: &Record) -> bool {
        let Some(mut rest) = record.raw.strip_prefix(self.opening.as_bytes()) else {
            return false;
        };
        for (index, mark) in self.after_cells.iter().enumerate() {
            let cell = record.bytes(index);
            let mark = mark.trim_end_matches(['\r', '\n']).as_bytes();
            let is_cut_early = !mark.is_empty() && memchr::memmem::find(cell, mark).is_some();
            let is_last = index + 1 == self.after_cells.len();
            match rest
                .strip_prefix(cell)
                .and_then(|rest| rest.strip_prefix(mark))
            {
                Some(after) if is_last || !is_cut_early => rest = after,
                Some(_) | None => return false,
            }
        }
        rest.iter().all(|byte| matches!(byte, b'\r' | b'\n'))
    }

    /// A skipped field takes the first quote.
    fn into_fields(self) -> DescribedFields {
        let mut ends = Vec::new();
        if !self.opening.is_empty() {
            ends.push(FieldEnd::Terminator(self.opening));
        }
        let skipped_at_start = ends.len();
        ends.extend(self.after_cells.into_iter().map(FieldEnd::Terminator));
        DescribedFields {
            ends,
            skipped_at_start,
        }
    }
}
