//! Finds the header by how a row differs from those below it.

use super::among_text;
use super::body::Body;
use super::doubts::{perhaps_a_header, perhaps_a_row};
use super::name_like::reads_like_names;
use super::row_kinds::{is_series, is_underline, is_year};
use super::stacked::header_around;
use super::titles::count_titles;
use super::verdict::Verdict;
use crate::convert::{Converter, Evidence};
use crate::source::detect::finding::Reason;
use crate::source::detect::hints::Hints;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;

/// So many full rows above a row of names are a block of settings.
const MOST_ODD_ROWS: usize = 4;

pub fn find_header(rows: &[Row], body: &Body, hints: &Hints) -> Verdict {
    if rows.is_empty() {
        return Verdict::no_header(0, Reason::proven("the file has no rows"));
    }
    let Some(index) = likeliest_header(rows, body, hints) else {
        return without_candidate(rows, body, hints);
    };
    let row = &rows[index];
    if hints.header.is_none() && fits_entry_types(row, hints) {
        let reason = Reason::proven("the first row fits the entry's types");
        return Verdict::no_header(count_titles(rows, body, hints), reason);
    }
    if body.agreement(row).misfits > 0 || is_series(row, rows) {
        let reason = if could_be_a_row_with_a_slip(index, rows, body, hints) {
            perhaps_a_row(row, "it differs from the rows below in a single cell")
        } else {
            Reason::proven("it has names where the rows below have numbers or dates")
        };
        return Verdict::header(header_around(index, rows, body), reason);
    }
    among_text::judge(index, rows, body, hints)
}

/// Where no names are needed, nothing else would show that a row was lost as the header.
fn could_be_a_row_with_a_slip(index: usize, rows: &[Row], body: &Body, hints: &Hints) -> bool {
    let row = &rows[index];
    if body.agreement(row).misfits != 1 || is_series(row, rows) {
        return false;
    }
    let has_mistyped_number = row.cells.iter().zip(&body.looks).any(|(cell, usual)| {
        let digits = cell.chars().filter(char::is_ascii_digit).count();
        usual.is_typed() && digits * 2 > cell.trim().len()
    });
    hints.by_position || (has_mistyped_number && !reads_like_names(row, &rows[index + 1..]))
}

/// The row that is the header, if any is: the first full row above the data, as a rule.
fn likeliest_header(rows: &[Row], body: &Body, hints: &Hints) -> Option<usize> {
    let first_data = rows
        .iter()
        .position(|row| body.could_hold(row) && !is_series(row, rows));
    let mut rows_searched = first_data.unwrap_or(rows.len());
    if hints.skip_lines.is_some() {
        rows_searched = rows_searched.min(1);
    }
    let candidates: Vec<usize> = (0..rows_searched)
        .filter(|&index| has_shape_of_header(&rows[index], body))
        .collect();

    let (&last, others) = candidates.split_last()?;
    if first_data.is_some() && ends_block_of_settings(last, others, rows, body) {
        return Some(last);
    }
    candidates.first().copied()
}

/// A full row with over two thirds of the table's width.
fn has_shape_of_header(row: &Row, body: &Body) -> bool {
    body.is_filled_by(row) && !is_underline(row) && row.width() * 3 > body.width() * 2
}

/// Whether the `last` candidate is the header, and the `others` are settings above the table.
///
/// Otherwise the first candidate is the header and the rest are data, which skips nothing.
fn ends_block_of_settings(last: usize, others: &[usize], rows: &[Row], body: &Body) -> bool {
    let row = &rows[last];
    if body.agreement(row).misfits == 0 {
        return false;
    }
    let others: Vec<&Row> = others.iter().map(|&index| &rows[index]).collect();
    let shares_a_value = |other: &&Row| other.cells.last() == row.cells.last();
    let is_unlike_the_others =
        reads_like_names(row, &rows[last + 1..]) && !others.iter().any(shares_a_value);
    follows_blank_line(last, rows)
        || is_alone_in_fitting_the_width(row, &others, body)
        || is_fullest(row, &others)
        || (others.len() >= MOST_ODD_ROWS && is_unlike_the_others)
}

fn follows_blank_line(index: usize, rows: &[Row]) -> bool {
    index > 0 && !rows[index - 1].is_directly_above(&rows[index])
}

/// The row is as wide as the table, and all the others reach beyond it.
fn is_alone_in_fitting_the_width(row: &Row, others: &[&Row], body: &Body) -> bool {
    row.fits_width(body.width()) && others.iter().all(|other| other.reach() > body.width())
}

fn is_fullest(row: &Row, others: &[&Row]) -> bool {
    others.iter().all(|other| other.filled() < row.filled())
}

/// No row above the data has the shape of a header.
fn without_candidate(rows: &[Row], body: &Body, hints: &Hints) -> Verdict {
    let titles = count_titles(rows, body, hints);
    let starts_with_narrow_header = rows
        .get(titles)
        .is_some_and(|row| is_narrow_header(row, body));
    let Some((first, below)) = rows[titles..].split_first() else {
        return Verdict::no_header(titles, Reason::proven("the file has no rows"));
    };
    if hints.header == Some(true) || starts_with_narrow_header {
        let why = "the first row is text, though not as wide as the rest";
        let reason = if hints.by_position || !reads_like_names(first, below) {
            perhaps_a_row(first, why)
        } else {
            Reason::proven(why)
        };
        return Verdict::header_at(titles, reason);
    }
    // An entry's types reject a header that is taken for a row.
    let reason = if hints.types.is_empty() && has_some_names(first, below, body) {
        perhaps_a_header(first, "the first row is only partly like the rest")
    } else {
        Reason::proven("the first row has the same kinds of values as the rest")
    };
    Verdict::no_header(titles, reason)
}

/// A word over a typed column, or a label and then only years over numbers that are no years.
fn has_some_names(row: &Row, below: &[Row], body: &Body) -> bool {
    let mut with_columns = row.looks.iter().zip(&body.looks);
    let has_word = with_columns.any(|(look, usual)| *look == Look::Word && usual.is_typed());
    let has_year_at = |row: &Row, column: usize| {
        let cell = row.cells.get(column);
        cell.is_some_and(|cell| cell.trim().parse().is_ok_and(is_year))
    };
    let is_heading = |column: usize| {
        has_year_at(row, column) && !below.iter().any(|other| has_year_at(other, column))
    };
    let mut typed = (0..row.width()).filter(|&column| row.looks[column].is_typed());
    let has_headings = row.has_typed_cells() && typed.all(is_heading);
    let is_whole = row.fits_width(body.width()) && !below.is_empty();
    is_whole && (has_headings || (has_word && reads_like_names(row, below)))
}

/// Rows narrower than the later ones are still a table, with a header of its own.
fn is_narrow_header(row: &Row, body: &Body) -> bool {
    row.filled() > 1 && body.agreement(row).fits == 0
}

/// Whether the row has values for the entry's typed columns, and all of them convert.
fn fits_entry_types(row: &Row, hints: &Hints) -> bool {
    let mut has_typed_value = false;
    for (cell, &sql_type) in row.cells.iter().zip(&hints.types) {
        if sql_type.is_text() || cell.trim().is_empty() {
            continue;
        }
        let converter = Converter::plain(sql_type);
        if converter.convert(cell, &mut Evidence::default()).is_err() {
            return false;
        }
        has_typed_value = true;
    }
    has_typed_value
}
