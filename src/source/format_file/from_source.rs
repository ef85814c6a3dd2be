//! Describes the fields of a file in bcp's terms, which are only widths and terminators.

use crate::error::{Result, refuse};
use crate::source::container::Source;
use crate::source::layout::{Delimited, Dialect, FieldEnd, Layout};
use crate::source::pass::Pass;
use crate::source::record::{Kind, Record};
use crate::source::records::Records;

/// The line break for a file that shows none.
const USUAL_LINE_BREAK: &str = "\r\n";
/// How many different habits are reported from one block.
const HABITS_PER_BLOCK: usize = 3;

pub struct DescribedFields {
    pub ends: Vec<FieldEnd>,
    /// How many of `ends` come before the first field of the layout.
    pub skipped_at_start: usize,
}

/// Reads the whole source, and refuses one that quotes a field only now and then.
pub fn fields(source: &Source, layout: &Layout) -> Result<DescribedFields> {
    let habit = usual_habit(source, layout)?;
    match &layout.dialect {
        Dialect::Fields(ends) => Ok(with_line_break(ends, &habit)),
        Dialect::Delimited(dialect) => Ok(as_terminators(dialect, layout.width(), &habit)),
    }
}

/// How a record is written, beyond what the layout says.
#[derive(Default, PartialEq)]
struct Habit {
    line_break: Option<&'static str>,
    /// For each field, whether it stands in quotes.
    quoted: Vec<bool>,
}

/// The first record of a block that has a certain habit.
struct Example {
    line: u64,
    habit: Habit,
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

    /// Compares only the fields that both records have.
    fn quotes_like(&self, other: &Self) -> bool {
        let mut pairs = self.quoted.iter().zip(&other.quoted);
        pairs.all(|(ours, theirs)| ours == theirs)
    }
}

/// The habit of the first record, if all the others quote as it does.
fn usual_habit(source: &Source, layout: &Layout) -> Result<Habit> {
    let mut pass = Pass::new(source, layout, examples)?;
    let mut first: Option<Habit> = None;
    while let Some(examples) = pass.read()? {
        for Example { line, habit } in examples {
            match &first {
                None => first = Some(habit),
                Some(first) if first.quotes_like(&habit) => {}
                Some(_) => refuse!(
                    "line {line} quotes other fields than the first record does, \
                     which a format file cannot describe"
                ),
            }
        }
    }
    Ok(first.unwrap_or_default())
}

fn examples(records: &mut Records) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    while let Some(record) = records.read() {
        if record.kind != Kind::Data || examples.len() == HABITS_PER_BLOCK {
            continue;
        }
        let habit = Habit::of(&record);
        if examples.iter().all(|example| example.habit != habit) {
            let line = record.line;
            examples.push(Example { line, habit });
        }
    }
    examples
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

/// bcp knows no quoting: quotes become part of the terminators, and a skipped field takes the
/// first one.
fn as_terminators(dialect: &Delimited, width: usize, habit: &Habit) -> DescribedFields {
    let quote_of = |index: usize| match dialect.quote {
        Some(quote) if habit.quoted.get(index) == Some(&true) => quote.to_string(),
        _ => String::new(),
    };

    let mut ends = Vec::new();
    let first_quote = quote_of(0);
    if !first_quote.is_empty() {
        ends.push(FieldEnd::Terminator(first_quote));
    }
    let skipped_at_start = ends.len();

    for index in 0..width {
        let closing = quote_of(index);
        let between = if index + 1 == width {
            habit.line_break()
        } else {
            &dialect.delimiter
        };
        let opening = quote_of(index + 1);
        ends.push(FieldEnd::Terminator(format!("{closing}{between}{opening}")));
    }
    DescribedFields {
        ends,
        skipped_at_start,
    }
}
