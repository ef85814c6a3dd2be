//! How a file's fields differ from an entry's columns.

use super::column::{Column, FromField};
use super::entry::Entry;
use crate::convert::SqlType;
use crate::source::Layout;
use crate::words::{answers_to, name_key};
use std::fmt;

/// Names are taken for the same above this Jaro-Winkler similarity.
const ALIKE: f64 = 0.85;
/// A name of fewer bytes says nothing by being part of another.
const SHORTEST_TELLING_PART: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub enum Difference {
    New {
        field: usize,
        name: String,
    },
    Missing {
        column: String,
    },
    /// A missing column and a new one that is probably the same.
    Renamed {
        column: String,
        field: usize,
        name: String,
    },
}

impl Difference {
    /// The column's name, or the header's if no column is concerned.
    pub fn name(&self) -> &str {
        match self {
            Self::New { name, .. } => name,
            Self::Missing { column } | Self::Renamed { column, .. } => column,
        }
    }

    /// Changes `entry` so that files like this one fit it. A new column gets `sql_type`.
    pub fn accept(&self, entry: &mut Entry, sql_type: SqlType) {
        match self {
            Self::New { name, .. } => {
                let mut column = Column::for_field(name, sql_type, &entry.columns);
                column.optional = true;
                entry.columns.push(column);
            }
            Self::Missing { column } => {
                if let Some(column) = entry.column_mut(column) {
                    column.optional = true;
                }
            }
            Self::Renamed { column, name, .. } => {
                if let Some(column) = entry.column_mut(column) {
                    let mut names = column.header_names().to_vec();
                    names.push(name.clone());
                    column.from = Some(FromField::Names(names));
                }
            }
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::New { name, .. } => write!(out, "new column: {name}"),
            Self::Missing { column } => write!(out, "missing column: {column}"),
            Self::Renamed { column, name, .. } => {
                write!(out, "{column} is probably renamed to {name}")
            }
        }
    }
}

/// `fields` has, for each of `entry.fields()`, the field that feeds it.
pub(super) fn between(entry: &Entry, layout: &Layout, fields: &[Option<usize>]) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (column, field) in entry.fields().zip(fields) {
        if field.is_none() && !column.optional {
            let column = column.name.clone();
            differences.push(Difference::Missing { column });
        }
    }
    // Whoever picks fields by position or by format file leaves the others out on purpose.
    if entry.format.is_some() || entry.picks_by_position() {
        return differences;
    }

    let is_same_width = fields.len() == layout.width();
    for (field, name) in layout.names.iter().enumerate() {
        if fields.contains(&Some(field)) || is_ignored(entry, name) {
            continue;
        }
        let column_in_its_place = if is_same_width {
            entry.fields().nth(field)
        } else {
            None
        };
        add_new_field(&mut differences, field, name, column_in_its_place);
    }
    differences
}

fn is_ignored(entry: &Entry, header: &str) -> bool {
    entry
        .ignore
        .iter()
        .any(|ignored| answers_to(header, ignored))
}

/// The field is taken for the first missing column that had its place or a name like its own.
fn add_new_field(
    differences: &mut Vec<Difference>,
    field: usize,
    header: &str,
    column_in_its_place: Option<&Column>,
) {
    let name = header.to_owned();
    for difference in differences.iter_mut() {
        let Difference::Missing { column } = difference else {
            continue;
        };
        let had_its_place = column_in_its_place.is_some_and(|placed| placed.name == *column);
        if had_its_place || are_alike(column, header) {
            *difference = Difference::Renamed {
                column: column.clone(),
                field,
                name,
            };
            return;
        }
    }
    differences.push(Difference::New { field, name });
}

fn are_alike(old: &str, new: &str) -> bool {
    let old = name_key(old);
    let new = name_key(new);
    let one_holds_the_other = old.len().min(new.len()) >= SHORTEST_TELLING_PART
        && (old.contains(&new) || new.contains(&old));
    one_holds_the_other || strsim::jaro_winkler(&old, &new) > ALIKE
}
