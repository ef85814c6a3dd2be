//! Scores how much the rows under a dialect look like a table. A clean table scores about 1.

use super::candidates::USUAL_DELIMITERS;
use super::plausibility::plausibility;
use super::tidiness::tidiness;
use crate::source::detect::hints::Hints;
use crate::source::detect::row::Row;
use crate::source::layout::Delimited;

/// What a file of one column scores. A delimiter has to do better.
pub const ONE_COLUMN: f64 = 0.2;

/// The score of `rows`, most of which have `width` fields.
pub fn score(rows: &[Row], dialect: &Delimited, width: usize, hints: &Hints) -> f64 {
    let evenness = weighted_mean(rows, |row| likeness(width_under(dialect, row), width));
    let by_looks = if dialect.delimiter.is_empty() {
        score_as_one_column(rows, hints)
    } else {
        score_as_delimited(rows, dialect, width, evenness)
    };
    by_looks + bonus_from_entry(rows, width, evenness, hints)
}

/// A row's number of fields. Where a run of spaces is the delimiter, a last run is only padding.
pub fn width_under(dialect: &Delimited, row: &Row) -> usize {
    if dialect.runs {
        row.reach()
    } else {
        row.width()
    }
}

fn score_as_one_column(rows: &[Row], hints: &Hints) -> f64 {
    const EXPECTED_BY_ENTRY: f64 = 0.9;
    const TYPED_COLUMN_BONUS: f64 = 0.6;

    if hints.expects_one_field() {
        EXPECTED_BY_ENTRY
    } else if is_one_typed_column(rows) {
        ONE_COLUMN + TYPED_COLUMN_BONUS
    } else {
        ONE_COLUMN
    }
}

/// A heading over numbers or dates, whose commas and spaces are their own.
fn is_one_typed_column(rows: &[Row]) -> bool {
    let Some((heading, values)) = rows.split_first() else {
        return false;
    };
    let heading = heading.cells.concat();
    let heading_is_whole = !USUAL_DELIMITERS
        .iter()
        .any(|delimiter| heading.contains(delimiter));
    let is_typed = |row: &Row| row.looks.iter().all(|look| look.is_typed());
    heading_is_whole && !values.is_empty() && values.iter().all(is_typed)
}

fn score_as_delimited(rows: &[Row], dialect: &Delimited, width: usize, evenness: f64) -> f64 {
    /// Just enough to win over one column that would keep the delimiter in its cells.
    const ONLY_ENDS_LINES: f64 = ONE_COLUMN * 1.1;

    if width == 1 {
        return 0.0;
    }
    if rows.iter().all(|row| row.reach() < 2) {
        return ONLY_ENDS_LINES;
    }
    let plausibility = plausibility(&dialect.delimiter, rows, evenness);
    let tidiness = weighted_mean(rows, |row| tidiness(row, dialect));
    plausibility * evenness * tidiness * credit_for_width(width)
}

/// A few fields split evenly by chance more easily than many.
fn credit_for_width(width: usize) -> f64 {
    const CHANCE: f64 = 0.3;

    1.0 - CHANCE / width as f64
}

/// A header of the entry's names, or the entry's number of fields, outweighs the cells' looks.
fn bonus_from_entry(rows: &[Row], width: usize, evenness: f64, hints: &Hints) -> f64 {
    const EXPECTED_WIDTH: f64 = 0.5;

    let names = most_entry_names_in_a_row(rows, hints);
    if names > 1 || (names == 1 && hints.names.len() == 1) {
        names as f64 / width.max(hints.names.len()) as f64
    } else if width > 1 && width == hints.types.len() {
        EXPECTED_WIDTH * evenness
    } else {
        0.0
    }
}

fn most_entry_names_in_a_row(rows: &[Row], hints: &Hints) -> usize {
    const ROWS_SEARCHED: usize = 12;

    if hints.names.is_empty() {
        return 0;
    }
    let top_rows = rows.iter().take(ROWS_SEARCHED);
    let counts = top_rows.map(|row| hints.count_names(&row.cells));
    counts.max().unwrap_or(0)
}

/// How much a row of `width` fields speaks for a table of `usual` ones, from 0 to 1.
fn likeness(width: usize, usual: usize) -> f64 {
    const FOR_BEING_SPLIT: f64 = 0.1;
    const FOR_BEING_CLOSE: f64 = 0.6;

    if width == usual {
        return 1.0;
    }
    if width == 1 {
        return 0.0;
    }
    let narrower = width.min(usual) as f64;
    let wider = width.max(usual) as f64;
    FOR_BEING_CLOSE * narrower / wider + FOR_BEING_SPLIT
}

/// Rows count by their length, so that a table outweighs the short titles above it.
fn weighted_mean(rows: &[Row], measure: impl Fn(&Row) -> f64) -> f64 {
    let total_weight: f64 = rows.iter().map(weight).sum();
    let total: f64 = rows.iter().map(|row| weight(row) * measure(row)).sum();
    total / total_weight.max(1.0)
}

fn weight(row: &Row) -> f64 {
    let length: usize = row.cells.iter().map(|cell| cell.len() + 1).sum();
    (length as f64).sqrt()
}
