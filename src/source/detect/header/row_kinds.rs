//! Recognises rows near a header that are not data: underlines, units, and numbers as headings.

use super::body::Body;
use crate::source::detect::row::Row;
use std::ops::Range;

const UNIT_SIGNS: [char; 7] = ['$', '€', '£', '¥', '%', '°', 'µ'];
#[rustfmt::skip]
const UNITS: &[&str] = &[
    "mm", "cm", "m", "km", "in", "ft", "mi", "mg", "g", "kg", "t", "lb", "lbs", "oz", "ml", "l",
    "ms", "s", "sec", "min", "h", "hours", "days", "years", "pa", "hpa", "kpa", "bar", "psi", "v",
    "mv", "w", "kw", "mw", "kwh", "mwh", "hz", "db", "c", "f", "k", "deg", "degc", "degrees", "ppm",
    "ppb", "rpm", "mph", "m2", "m3", "m²", "m³", "pcs", "count", "percent", "thousands", "millions",
    "utc", "usd", "eur", "gbp", "chf", "jpy", "cad", "aud",
];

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

/// Units such as `$` and `(kg)` over columns of numbers, and nothing that could be a value.
pub fn is_unit_signs(row: &Row, body: &Body) -> bool {
    if row.has_typed_cells() {
        return false;
    }
    let mut units = 0;
    let mut unknown = 0;
    for (cell, column) in row.cells.iter().zip(&body.looks) {
        let cell = cell.trim();
        if matches!(cell, "" | "-" | "(-)" | "[-]") {
            continue;
        }
        match (column.is_typed(), is_unit(cell)) {
            (true, true) => units += 1,
            (true, false) => unknown += 1,
            (false, _) if is_bracketed(cell) => unknown += 1,
            (false, _) => return false,
        }
    }
    // One bare letter may as well be a slip in a row.
    let is_marked = |cell: &String| is_bracketed(cell) || cell.trim().chars().count() > 1;
    let has_sign = row.cells.iter().any(|cell| cell.contains(UNIT_SIGNS));
    units > unknown && (units > 1 || has_sign || row.cells.iter().any(is_marked))
}

/// Headings that are numbers, such as years: in order, after a label, and in this row only.
pub fn is_series(row: &Row, rows: &[Row]) -> bool {
    if rows.len() < 2 || !is_label_and_ordered_numbers(row) {
        return false;
    }
    let ordered_rows = rows.iter().filter(|row| is_label_and_ordered_numbers(row));
    ordered_rows.count() == 1
}

/// Such as `kg`, `(m/s)`, `°C` or `yyyy-mm-dd`.
fn is_unit(cell: &str) -> bool {
    let unit = cell.trim_matches(['(', ')', '[', ']']).to_lowercase();
    let is_simple = |part: &str| UNITS.contains(&part) || part.starts_with(UNIT_SIGNS);
    unit.split('/').all(is_simple) || unit.contains("yyyy") || unit.contains("hh:mm")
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

pub fn is_year(number: f64) -> bool {
    YEARS.contains(&number) && number.fract() == 0.0
}
