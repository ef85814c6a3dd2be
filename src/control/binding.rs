//! Where in a file each column of an entry gets its cells.

use super::column::Column;
use super::difference::{self, Difference};
use super::entry::Entry;
use super::fields;
use crate::error::{Result, refuse};
use crate::source::Layout;
use crate::words::{list, same_name};
use std::cmp::Ordering;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub struct Binding {
    /// In the entry's order, without the columns that the file lacks.
    pub columns: Vec<Bound>,
    /// How many fields a record may have.
    pub widths: RangeInclusive<usize>,
    pub differences: Vec<Difference>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    /// The table column's name; that of `column` unless it repeats.
    pub name: String,
    /// Its place among the entry's columns.
    pub column: usize,
    pub cell_source: CellSource,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CellSource {
    Field(usize),
    /// Counted back from the record's end: 1 is the last.
    FromEnd(usize),
    /// That field, if `after` more fields follow it.
    Middle {
        field: usize,
        after: usize,
    },
    Constant(String),
}

impl Binding {
    /// `file_name` is what `from_name` reads.
    pub fn new(entry: &Entry, layout: &Layout, file_name: &str) -> Result<Self> {
        if let Some(middle) = VariableMiddle::of(entry, layout)? {
            let columns = bind(entry, file_name, |place, step| {
                Some(middle.source(place, step))
            })?;
            return Ok(Self {
                columns,
                widths: middle.widths(),
                differences: Vec::new(),
            });
        }
        let fields = fields::find(entry, layout);
        let columns = bind(entry, file_name, |place, _| {
            let field = fields[place]?;
            if layout.pads_short_rows {
                return Some(CellSource::Middle { field, after: 0 });
            }
            Some(CellSource::Field(field))
        })?;
        Ok(Self {
            columns,
            widths: layout.widths(),
            differences: difference::between(entry, layout, &fields),
        })
    }

    /// Where the table column `name` gets its cells. `None` if the file lacks it.
    pub fn source_of(&self, name: &str) -> Option<&CellSource> {
        let mut columns = self.columns.iter();
        let bound = columns.find(|bound| same_name(&bound.name, name))?;
        Some(&bound.cell_source)
    }

    /// The columns that the file lacks, other than optional ones.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        let differences = self.differences.iter();
        differences.filter_map(|difference| match difference {
            Difference::Missing { column } | Difference::Renamed { column, .. } => Some(&**column),
            Difference::New { .. } => None,
        })
    }

    /// The fields that no column takes, and their names.
    pub fn unused(&self) -> impl Iterator<Item = (usize, &str)> {
        let differences = self.differences.iter();
        differences.filter_map(|difference| match difference {
            Difference::New { field, name } | Difference::Renamed { field, name, .. } => {
                Some((*field, name.as_str()))
            }
            Difference::Missing { .. } => None,
        })
    }

    /// Refuses differences beyond the entry's allowances.
    pub fn check(&self, entry: &Entry, layout: &Layout) -> Result<()> {
        let finds_nothing = entry.fields().next().is_some() && !self.takes_any_field();
        if finds_nothing && layout.has_header {
            refuse!(
                "its first row ({}) has none of the entry's column names; if that row is data, set header = false",
                list(&layout.names)
            );
        }
        let too_many_missing = self.missing().count() > entry.max_missing_columns;
        let too_many_new = self.unused().count() > entry.max_new_columns && !entry.add_new_columns;
        if finds_nothing || too_many_missing || too_many_new {
            let differences = self.differences.iter().map(Difference::to_string);
            refuse!("{}", list(differences));
        }
        for name in entry.matching_columns() {
            if self.source_of(name).is_none() {
                refuse!("missing column: {name}, which rows are matched by");
            }
        }
        Ok(())
    }

    fn takes_any_field(&self) -> bool {
        let is_field = |bound: &Bound| !matches!(bound.cell_source, CellSource::Constant(_));
        self.columns.iter().any(is_field)
    }
}

impl CellSource {
    /// Which field of a record of `width` fields this is.
    #[inline(always)]
    pub fn field(&self, width: usize) -> Option<usize> {
        match *self {
            Self::Field(field) => Some(field),
            Self::FromEnd(back) => width.checked_sub(back),
            Self::Middle { field, after } => (field + after < width).then_some(field),
            Self::Constant(_) => None,
        }
    }
}

/// The shape of records in which one column repeats, between some fields that are always there.
struct VariableMiddle {
    /// How many fields stand before the repeated ones.
    before: usize,
    most_repeats: usize,
    /// How many stand after them, with the empty one that follows a delimiter at the end.
    after: usize,
}

impl VariableMiddle {
    /// `None` if no column repeats.
    fn of(entry: &Entry, layout: &Layout) -> Result<Option<Self>> {
        for (before, column) in entry.fields().enumerate() {
            if let Some(most_repeats) = column.repeat {
                let later_columns = entry.fields().count() - before - 1;
                let empty_last = usize::from(has_trailing_delimiter(entry, layout)?);
                return Ok(Some(Self {
                    before,
                    most_repeats,
                    after: later_columns + empty_last,
                }));
            }
        }
        Ok(None)
    }

    fn widths(&self) -> RangeInclusive<usize> {
        let least = self.before + self.after;
        least..=least + self.most_repeats
    }

    /// `place` and `step` are as [`bind`] gives them.
    fn source(&self, place: usize, step: usize) -> CellSource {
        match place.cmp(&self.before) {
            Ordering::Less => CellSource::Field(place),
            Ordering::Equal => CellSource::Middle {
                field: place + step,
                after: self.after,
            },
            Ordering::Greater => {
                let between = place - self.before - 1;
                CellSource::FromEnd(self.after - between)
            }
        }
    }
}

/// `locate` is asked for a column by its place among `entry.fields()`, and by which of its repeats
/// is meant. Both count from 0.
fn bind(
    entry: &Entry,
    file_name: &str,
    locate: impl Fn(usize, usize) -> Option<CellSource>,
) -> Result<Vec<Bound>> {
    let mut bound = Vec::new();
    let mut place = 0;
    for (index, column) in entry.columns.iter().enumerate() {
        for (step, name) in column.names().into_iter().enumerate() {
            let cell_source = if column.is_field() {
                locate(place, step)
            } else {
                Some(CellSource::Constant(constant(column, file_name)?))
            };
            if let Some(cell_source) = cell_source {
                bound.push(Bound {
                    name,
                    column: index,
                    cell_source,
                });
            }
        }
        if column.is_field() {
            place += 1;
        }
    }
    Ok(bound)
}

/// Columns counted from the end would all be off by one after a delimiter at the end of each row.
fn has_trailing_delimiter(entry: &Entry, layout: &Layout) -> Result<bool> {
    if let Some(stated) = entry.trailing_delimiter {
        return Ok(stated);
    }
    if layout.trailing_delimiter && !layout.has_header {
        refuse!(
            "every row ends in a delimiter, or in an empty last column: set trailing_delimiter = true or false"
        );
    }
    Ok(layout.trailing_delimiter)
}

/// The text of a column that is the same for the whole file.
fn constant(column: &Column, file_name: &str) -> Result<String> {
    let Some(pattern) = &column.from_name else {
        return Ok(column.constant().unwrap_or_default());
    };
    match first_group(pattern, file_name) {
        Some(found) => Ok(found.to_owned()),
        None => refuse!(
            "its name does not match {pattern}, which {} is taken from",
            column.name
        ),
    }
}

fn first_group<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    let regex = regex::Regex::new(pattern).ok()?;
    let group = regex.captures(text)?.get(1)?;
    Some(group.as_str())
}
