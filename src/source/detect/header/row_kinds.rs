//! Recognises rows near a header that are not data: underlines, units, and numbers as headings.

use super::body::Body;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use std::ops::Range;

const UNIT_SIGNS: [char; 7] = ['$', '€', '£', '¥', '%', '°', 'µ'];
/// The most characters of a unit that is not in brackets.
const LONGEST_UNIT: usize = 5;

const YEARS: Range<f64> = 1900.0..2100.0;
/// How many headings it takes to make a series, of years and of other numbers.
const FEWEST_YEARS: usize = 2;
const FEWEST_NUMBERS: usize = 5;
/// Steps between headings that differ by less than this are equal.
const STEP_TOLERANCE: f64 = 1e-6;

/// A line of `-` or of `=`, as query tools print below a header.
pub fn is_underline(row: &Row) -> bool {
    let text = row.cells.concat();
    let is_made_of = |allowed: &str| text.chars().all(|character| allowed.contains(character));
    (text.contains("--") && is_made_of("-+ ")) || (text.contains("==") && is_made_of("= "))
}

/// Signs such as `$` and `(kg)` over columns of numbers, and besides only dashes and short words.
pub fn is_unit_signs(row: &Row, body: &Body) -> bool {
    if row.has_typed_cells() || body.agreement(row).misfits == 0 {
        return false;
    }
    let cells: Vec<&str> = row.cells.iter().map(|cell| cell.trim()).collect();
    let mut with_columns = cells.iter().zip(&body.looks);
    cells.iter().any(|cell| is_unit_sign(cell))
        && cells.iter().all(|cell| is_short_enough_for_a_unit(cell))
        && with_columns.all(|(cell, column)| could_be_unit_of(*column, cell))
}

/// Headings that are numbers, such as years: in order, after a label, and in this row only.
pub fn is_series(row: &Row, rows: &[Row]) -> bool {
    if rows.len() < 2 || !is_label_and_ordered_numbers(row) {
        return false;
    }
    let ordered_rows = rows.iter().filter(|row| is_label_and_ordered_numbers(row));
    ordered_rows.count() == 1
}

fn is_unit_sign(cell: &str) -> bool {
    is_bracketed(cell) || cell.starts_with(UNIT_SIGNS)
}

fn is_short_enough_for_a_unit(cell: &str) -> bool {
    is_bracketed(cell) || cell.chars().count() <= LONGEST_UNIT
}

/// Over a column of text, a bare word could be a value.
fn could_be_unit_of(column: Look, cell: &str) -> bool {
    column.is_typed() || is_bracketed(cell) || matches!(cell, "" | "-")
}

fn is_bracketed(cell: &str) -> bool {
    cell.starts_with(['(', '[']) && cell.ends_with([')', ']'])
}

/// Years need only rise or fall. Other numbers must do so in equal steps.
fn is_label_and_ordered_numbers(row: &Row) -> bool {
    let starts_with_label = row.looks.first().is_some_and(|look| !look.is_typed());
    if !starts_with_label {
        return false;
    }
    let numbers: Vec<f64> = row
        .cells
        .iter()
        .filter_map(|cell| cell.trim().parse().ok())
        .collect();
    let steps: Vec<f64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let keeps_direction = steps.iter().all(|step| step * steps[0] > 0.0);

    if numbers.iter().all(|number| is_year(*number)) {
        return numbers.len() >= FEWEST_YEARS && keeps_direction;
    }
    let has_equal_steps = steps
        .iter()
        .all(|step| (step - steps[0]).abs() < STEP_TOLERANCE);
    numbers.len() >= FEWEST_NUMBERS && keeps_direction && has_equal_steps
}

fn is_year(number: f64) -> bool {
    YEARS.contains(&number) && number.fract() == 0.0
}
