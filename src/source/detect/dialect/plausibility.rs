//! How likely a text is to be a delimiter at all. The comma is the measure, at 1.

use crate::source::detect::look::Look;
use crate::source::detect::row::Row;

const COMMA: f64 = 1.0;
/// For a character that text seldom holds for any other purpose.
const RARE_IN_TEXT: f64 = 1.05;
/// For one that nothing speaks for.
const UNLIKELY: f64 = 0.2;

/// `evenness` says how alike the widths of the rows are, from 0 to 1.
pub fn plausibility(delimiter: &str, rows: &[Row], evenness: f64) -> f64 {
    match delimiter {
        "," => COMMA,
        ";" | "\t" | "|" => of_usual_delimiter(rows),
        " " | ":" => of_text_separator(delimiter, rows, evenness),
        "@" | "!" | "*" => UNLIKELY,
        run if run.chars().count() > 1 => of_punctuation_run(evenness),
        control if control.starts_with(char::is_control) => RARE_IN_TEXT,
        _ => of_other_character(rows, evenness),
    }
}

/// One row cannot show evenness, so there habit decides for the comma.
fn of_usual_delimiter(rows: &[Row]) -> f64 {
    const IN_A_LONE_ROW: f64 = 0.85;

    if rows.len() == 1 {
        IN_A_LONE_ROW
    } else {
        RARE_IN_TEXT
    }
}

/// Spaces and colons are everywhere in text, so they need even rows with numbers or quotes in them.
fn of_text_separator(delimiter: &str, rows: &[Row], evenness: f64) -> f64 {
    const EVEN_ENOUGH: f64 = 0.8;
    const IN_EVEN_ROWS: f64 = 0.55;
    const BETWEEN_QUOTED_FIELDS: f64 = 0.9;

    let is_even = evenness > EVEN_ENOUGH && rows.len() > 1;
    if is_even && (has_numbers_and_several_fields(rows) || rows.iter().any(Row::has_quoted_cells)) {
        IN_EVEN_ROWS
    } else if delimiter == " " && is_mostly_well_quoted(rows) {
        BETWEEN_QUOTED_FIELDS
    } else {
        UNLIKELY
    }
}

fn has_numbers_and_several_fields(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.looks.contains(&Look::Number))
        && rows.iter().any(|row| row.width() > 2)
}

fn is_mostly_well_quoted(rows: &[Row]) -> bool {
    let well_quoted = rows
        .iter()
        .filter(|row| row.has_quoted_cells() && !row.has_stray_quote);
    well_quoted.count() * 2 > rows.len()
}

/// A run such as `|~|` beats the characters that it is made of, but only where it splits evenly.
fn of_punctuation_run(evenness: f64) -> f64 {
    const AT_BEST: f64 = 1.1;

    AT_BEST * evenness.powi(3)
}

/// A character such as `^` has to prove itself in several even rows.
fn of_other_character(rows: &[Row], evenness: f64) -> f64 {
    const AT_BEST: f64 = 0.75;

    if rows.len() > 1 {
        AT_BEST * evenness.powi(2)
    } else {
        UNLIKELY
    }
}
