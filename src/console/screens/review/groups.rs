//! The table of errors by column and cause.

use crate::console::widgets::text::widest;
use crate::console::widgets::{Column, Note};
use crate::plan::ErrorGroup;
use crate::words::count;

/// Stands for the column of an error in a record as a whole.
pub const WHOLE_RECORD: &str = "(record)";
const EXAMPLES_SHOWN: usize = 4;
const WIDEST_NUMBER: usize = 13;

pub fn columns(groups: &[ErrorGroup], width: usize) -> [Column; 5] {
    let reasons = groups.iter().map(|group| &group.reason);
    let cells = groups.iter().map(|group| count(group.cells));
    let lines = groups.iter().map(|group| count(group.first_line));
    [
        Column::left("Column", name_width(groups, width / 6)),
        Column::left("Problem", widest(reasons, 7, width / 2)),
        Column::right("Cells", widest(cells, 5, WIDEST_NUMBER)),
        Column::right("Line", widest(lines, 4, WIDEST_NUMBER)),
        Column::rest("Examples"),
    ]
}

pub fn name_width(groups: &[ErrorGroup], most: usize) -> usize {
    let names = groups.iter().filter_map(|group| group.column.as_ref());
    widest(names, WHOLE_RECORD.len(), most)
}

/// The row after the last group stands for all of them.
pub fn cells(groups: &[ErrorGroup], index: usize) -> Vec<Note> {
    let Some(group) = groups.get(index) else {
        let total = groups.iter().map(|group| group.cells).sum();
        return vec![
            Note::faint(""),
            Note::faint("all errors, line by line"),
            Note::faint(count(total)),
        ];
    };
    let examples = group.examples.iter().take(EXAMPLES_SHOWN);
    let values: Vec<&str> = examples.map(|(value, _)| value.as_str()).collect();
    vec![
        Note::plain(group.column.as_deref().unwrap_or(WHOLE_RECORD)),
        Note::plain(&group.reason),
        Note::bad(count(group.cells)),
        Note::faint(count(group.first_line)),
        Note::plain(values.join(" · ")),
    ]
}
