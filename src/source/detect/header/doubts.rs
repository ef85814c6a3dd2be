//! The guesses about where a table starts: whether a row is its header, and what stands above it.

use super::body::Body;
use super::name_like::has_name_word;
use super::row_kinds::is_unit_signs;
use super::verdict::Verdict;
use crate::question::{Guess, Reading};
use crate::source::detect::finding::Reason;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;

/// A row that is taken for the header, and could be data.
pub fn perhaps_a_row(row: &Row, why: &str) -> Reason {
    Reason::open(why, header_guess(row, [true, false]))
}

/// A row that is taken for data, and could be the header.
pub fn perhaps_a_header(row: &Row, why: &str) -> Reason {
    Reason::open(why, header_guess(row, [false, true]))
}

/// The guess, if the table could start higher up or further down than `verdict` has it.
pub fn about_titles(rows: &[Row], body: &Body, verdict: &Verdict) -> Option<Guess> {
    let (titles, table) = rows.split_at(verdict.title_rows);
    let first = table.first()?;
    let in_use = starting_at(first.line);
    if verdict.header_rows > 0
        && let Some(row) = data_among_titles(titles, first, body)
    {
        return Some(Guess {
            doubt: format!("line {} could be data, or stand above the table", row.line),
            readings: vec![in_use, starting_at(row.line)],
        });
    }
    let line = later_header(table, verdict.header_rows, body)?.line;
    Some(Guess {
        doubt: format!(
            "line {line} could be a header or a row; skip_lines = {} takes the column names \
             from it and throws away line {}",
            line - 1,
            first.line
        ),
        readings: vec![in_use, starting_at(line)],
    })
}

fn header_guess(row: &Row, answers: [bool; 2]) -> Guess {
    let reading = |is_header: bool| {
        let meaning = if is_header { "A header" } else { "A row" };
        Reading::new(meaning, "header", is_header)
    };
    Guess {
        doubt: format!("line {} could be a header or a row", row.line),
        readings: answers.map(reading).into(),
    }
}

fn starting_at(line: u64) -> Reading {
    let meaning = format!("The table starts on line {line}");
    Reading::new(meaning, "skip_lines", line - 1)
}

/// The start of another table, or a row as full as this table's that touches the `header`.
fn data_among_titles<'a>(titles: &'a [Row], header: &Row, body: &Body) -> Option<&'a Row> {
    if let Some(index) = (0..titles.len()).find(|&index| starts_a_table(&titles[index..])) {
        return Some(&titles[index]);
    }
    let mut highest = None;
    let mut below = header;
    for row in titles.iter().rev() {
        let is_full = row.reach() == header.reach() && row.filled() * 2 > body.width().max(2);
        if !is_full || !row.is_directly_above(below) {
            break;
        }
        highest = Some(row);
        below = row;
    }
    highest
}

/// Names, and rows with values under them. Settings have a label and a value of any kind to a line.
fn starts_a_table(rows: &[Row]) -> bool {
    let [names, first, rest @ ..] = rows else {
        return false;
    };
    let is_under = |upper: &Row, row: &Row| {
        upper.is_directly_above(row) && row.width() == names.width() && row.has_typed_cells()
    };
    if names.filled() < 2 || names.has_typed_cells() || !is_under(names, first) {
        return false;
    }
    match rest.first() {
        Some(second) if is_under(first, second) => {
            first.looks == second.looks && !first.cells[0].trim().ends_with(':')
                || names.filled() > 2
        }
        _ => names.filled() > 2 && first.filled() > 2,
    }
}

/// A row with words over every typed column and values below it, which is no copy of the header.
fn later_header<'a>(table: &'a [Row], header_rows: usize, body: &Body) -> Option<&'a Row> {
    let mut has_met_data = table.first().is_some_and(|row| body.could_hold(row));
    for index in header_rows.max(1)..table.len().saturating_sub(1) {
        let row = &table[index];
        let is_copy = table[..header_rows]
            .iter()
            .any(|header| header.cells.get(1..) == row.cells.get(1..));
        let is_apart = !table[index - 1].is_directly_above(row);
        let is_named = row.cells.iter().all(|cell| has_name_word(cell));
        let stands_out = is_apart || is_named || (!has_met_data && body.typed_columns() > 1);
        if stands_out && !is_copy && could_name(row, body) && body.could_hold(&table[index + 1]) {
            return Some(row);
        }
        has_met_data |= body.could_hold(row);
    }
    None
}

fn could_name(row: &Row, body: &Body) -> bool {
    let words = row.cells.iter().zip(&row.looks);
    let mut names: Vec<&String> = words
        .filter(|(_, look)| matches!(look, Look::Word | Look::Code))
        .map(|(cell, _)| cell)
        .collect();
    let count = names.len();
    names.dedup();
    names.len() == count
        && body.has_typed_columns()
        && body.agreement(row).misfits == body.typed_columns()
        && !row.has_typed_cells()
        && !row.is_rule()
        && !is_unit_signs(row, body)
}
