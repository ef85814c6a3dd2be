//! Changes to one column of the selected file's entry, and trials of them against the whole file.

use super::subject::Subject;
use crate::console::dialog::Refusal;
use crate::console::jobs::{Job, Lane};
use crate::console::request::Requests;
use crate::console::widgets::Note;
use crate::control::{self, Column, Entry, FromField};
use crate::convert::SqlType;
use crate::words::plural;

pub const FIELD_WITHOUT_COLUMN: &str =
    "The entry has no column for this field: a accepts it in Mapping.";

pub enum Change {
    Type(SqlType),
    /// An empty format is none.
    Format(String),
    ToggleNullable,
    Source(Option<FromField>),
}

/// The column as the entry has it, or would have it from its table.
pub fn find(subject: &Subject, name: &str) -> Option<Column> {
    subject.entry_with_columns().column_mut(name).cloned()
}

pub fn change(subject: &mut Subject, name: &str, change: Change) -> Result<(), Refusal> {
    subject.edit_columns(changed_entry(subject, name, change)?)
}

pub fn rename(subject: &mut Subject, name: &str, new_name: &str) -> Result<(), Refusal> {
    let mut entry = subject.entry_with_columns();
    entry.rename_column(name, new_name.trim());
    subject.edit_columns(entry)
}

/// Takes the column out of the entry, and has its field ignored.
pub fn remove(subject: &mut Subject, name: &str) -> Result<(), Refusal> {
    let (Some(column), Some(plan)) = (find(subject, name), subject.plan()) else {
        return Err(FIELD_WITHOUT_COLUMN.into());
    };
    if column.width.is_some() || !plan.layout.has_header {
        return Err(
            "Without a header, the later columns would move up; give them positions with m first."
                .into(),
        );
    }
    let mut entry = subject.entry_with_columns();
    entry.columns.retain(|other| other.name != column.name);
    if let Some(field) = plan.field_named(name)
        && let Some(header) = plan.layout.names.get(field)
    {
        entry.ignore.push(header.clone());
    }
    subject.edit_columns(entry)
}

/// Counts the cells of the whole file that would fail after a change. `None` is input that makes no sense yet.
pub fn try_change(subject: &Subject, name: &str, change: Option<Change>, requests: &mut Requests) {
    if let Some(change) = change
        && let Ok(entry) = changed_entry(subject, name, change)
        && control::validate(&entry).is_ok()
    {
        let job = Job::TryColumn {
            reading: subject.reading(entry),
            column: name.to_owned(),
        };
        requests.run(subject.about(), job);
    } else {
        requests.cancel(Lane::Trial);
    }
}

/// What the dialog says of a trial.
pub fn verdict(failing_cells: u64) -> Note {
    if failing_cells == 0 {
        Note::good("Every cell fits.")
    } else {
        Note::bad(format!("{} would fail.", plural(failing_cells, "cell")))
    }
}

fn changed_entry(subject: &Subject, name: &str, change: Change) -> Result<Entry, Refusal> {
    let mut entry = subject.entry_with_columns();
    let column = entry
        .column_mut(name)
        .ok_or("The entry has no such column.")?;
    match change {
        Change::Type(sql_type) => column.set_type(sql_type),
        Change::Format(format) if format.is_empty() => column.format = None,
        Change::Format(format) => column.format = Some(format),
        Change::ToggleNullable => column.nullable = !column.nullable,
        Change::Source(from) => {
            column.from = from;
            column.value = None;
            column.from_name = None;
        }
    }
    Ok(entry)
}
