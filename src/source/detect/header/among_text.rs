//! Judges a possible header that no column of numbers or dates sets apart from the rows below.

use super::body::{Agreement, Body};
use super::doubts::{perhaps_a_header, perhaps_a_row};
use super::name_like::{has_name_word, reads_like_names};
use super::titles::count_titles;
use super::verdict::Verdict;
use crate::source::detect::finding::Reason;
use crate::source::detect::hints::Hints;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;

/// Whether row number `index` is the header.
pub fn judge(index: usize, rows: &[Row], body: &Body, hints: &Hints) -> Verdict {
    let row = &rows[index];
    let below = &rows[index + 1..];
    let codes = agreement_with_codes(row, below, body);
    let has_gap = leaves_typed_column_unnamed(row, body);
    let has_names = below.is_empty() || reads_like_names(row, below);

    if codes.misfits > 0 && codes.misfits >= codes.fits && !has_gap {
        let why = "it has words where the rows below have codes";
        let is_proven = codes.misfits > 1 || (has_names && !hints.by_position);
        let reason = if is_proven {
            Reason::proven(why)
        } else {
            perhaps_a_row(row, why)
        };
        return Verdict::header_at(index, reason);
    }
    let is_like_data = has_gap
        || codes.fits > codes.misfits
        || row.has_typed_cells()
        || has_value_that_recurs(row, below);
    if is_like_data && hints.header.is_none() {
        let why = "the first row's values are like those below it";
        let names_every_column = row.cells.iter().all(|cell| has_name_word(cell));
        let reason = if names_every_column && has_names {
            perhaps_a_header(row, why)
        } else {
            Reason::proven(why)
        };
        return Verdict::no_header(count_titles(rows, body, hints), reason);
    }
    // Taking the first line for a title would cost a row if that were wrong.
    if index == 1 && !has_names && could_be_short_header(&rows[0], row) {
        let why = "every column is text, and the first row names only one of them";
        let names_all_there_is = body.used_columns <= 1 && reads_like_names(&rows[0], &rows[1..]);
        let reason = if names_all_there_is && !hints.by_position {
            Reason::proven(why)
        } else {
            perhaps_a_row(&rows[0], why)
        };
        return Verdict::header_at(0, reason);
    }
    let reason = if has_names && !hints.by_position {
        Reason::proven("every column is text, and the first row reads like names")
    } else {
        perhaps_a_row(
            row,
            "every column is text, so the first row could be one of the rest",
        )
    };
    Verdict::header_at(index, reason)
}

/// How the row's cells compare with the columns of codes that they stand in.
fn agreement_with_codes(row: &Row, below: &[Row], body: &Body) -> Agreement {
    let mut agreement = Agreement::default();
    for (column, (&look, &usual)) in row.looks.iter().zip(&body.looks).enumerate() {
        if usual != Look::Code {
            continue;
        }
        if look != Look::Word && is_built_like_one_below(row, below, column) {
            agreement.fits += 1;
        } else {
            agreement.misfits += 1;
        }
    }
    agreement
}

/// `address1` has a digit too, but is not built like `1 High St`.
fn is_built_like_one_below(row: &Row, below: &[Row], column: usize) -> bool {
    let build = Build::of(&row.cells[column]);
    below
        .iter()
        .filter_map(|other| other.cells.get(column))
        .any(|cell| Build::of(cell) == build)
}

/// The rough make-up of a code.
#[derive(PartialEq)]
struct Build {
    starts_with_letter: bool,
    has_space: bool,
    has_at_sign: bool,
}

impl Build {
    fn of(cell: &str) -> Self {
        let cell = cell.trim();
        Self {
            starts_with_letter: cell.starts_with(char::is_alphabetic),
            has_space: cell.contains(' '),
            has_at_sign: cell.contains('@'),
        }
    }
}

/// In a header, only the first column, a row number, goes without a name.
fn leaves_typed_column_unnamed(row: &Row, body: &Body) -> bool {
    let mut after_first = row.looks.iter().zip(&body.looks).skip(1);
    after_first.any(|(look, usual)| *look == Look::Empty && usual.is_typed())
}

/// A name does not come again in its own column, unless the whole header does.
fn has_value_that_recurs(row: &Row, below: &[Row]) -> bool {
    let shares_a_value = |other: &Row| {
        let mut pairs = row.cells.iter().zip(&other.cells);
        pairs.any(|(cell, other_cell)| !cell.is_empty() && cell == other_cell)
    };
    below
        .iter()
        .any(|other| shares_a_value(other) && other.cells != row.cells)
}

/// A row that starts with a single word, directly above the `next`.
fn could_be_short_header(row: &Row, next: &Row) -> bool {
    let Some(first_cell) = row.cells.first() else {
        return false;
    };
    row.is_directly_above(next) && !first_cell.is_empty() && !first_cell.trim().contains(' ')
}
