//! Finds the other rows of a header that is stacked: groups above the names, and more names below.

use super::body::Body;
use super::row_kinds::{is_underline, is_unit_signs};
use crate::source::detect::row::Row;
use std::ops::Range;

/// The rows of the header that row number `index` belongs to.
pub fn header_around(index: usize, rows: &[Row], body: &Body) -> Range<usize> {
    let names = &rows[index];
    let mut header = index..index + 1;
    if index > 0 && is_group_row(&rows[index - 1], names) {
        header.start -= 1;
    }
    if continues_below(names, &rows[index + 1..], body) {
        header.end += 1;
    }
    header
}

/// A row of text directly above names that repeat, such as `north,,south,` above `x,y,x,y`.
fn is_group_row(row: &Row, names: &Row) -> bool {
    has_repeated_name(names)
        && row.is_directly_above(names)
        && row.width() == names.width()
        && row.filled() > 1
        && !row.has_typed_cells()
}

fn has_repeated_name(row: &Row) -> bool {
    let mut names = row.cells.iter().enumerate();
    names.any(|(column, name)| !name.is_empty() && row.cells[..column].contains(name))
}

/// Whether the next row, and only that one, is a second row of names.
fn continues_below(names: &Row, below: &[Row], body: &Body) -> bool {
    let [next, after_next, ..] = below else {
        return false;
    };
    let is_more_names = names.is_directly_above(next)
        && names_every_typed_column(next, body)
        && next.cells != names.cells
        && !is_unit_signs(next, body);
    let fills_gaps = next.filled() > names.filled();
    is_more_names
        && !names_every_typed_column(after_next, body)
        && (fills_gaps || is_large_enough_to_be_sure(below, body))
}

/// The row has text over each of two or more columns of numbers or dates.
fn names_every_typed_column(row: &Row, body: &Body) -> bool {
    let typed_columns = body.typed_columns();
    typed_columns > 1 && body.agreement(row).misfits == typed_columns && !is_underline(row)
}

/// In a small table, a row with text in every typed column may just be a bad row.
fn is_large_enough_to_be_sure(below: &[Row], body: &Body) -> bool {
    const FEWEST_TYPED_COLUMNS: usize = 3;
    const FEWEST_ROWS: usize = 4;

    body.typed_columns() >= FEWEST_TYPED_COLUMNS && below.len() >= FEWEST_ROWS
}
