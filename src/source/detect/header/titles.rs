//! Finds the titles above a table that has no header to show where it starts.

use super::body::Body;
use crate::source::detect::hints::Hints;
use crate::source::detect::row::Row;

/// How many rows at the top are titles: lone text where the table has none.
pub fn count_titles(rows: &[Row], body: &Body, hints: &Hints) -> usize {
    if hints.skip_lines.is_some() || is_too_sparse_to_tell(body, hints) {
        return 0;
    }
    // If every row reads like a title, they are the table.
    let first_other = rows.iter().position(|row| !is_title(row, body, hints));
    first_other.unwrap_or(0)
}

/// Where rows use one column, or under half of the entry's, a lone cell could be a row.
fn is_too_sparse_to_tell(body: &Body, hints: &Hints) -> bool {
    body.used_columns <= 1 || body.used_columns < hints.types.len() / 2
}

fn is_title(row: &Row, body: &Body, hints: &Hints) -> bool {
    let is_too_narrow = is_narrow_prose(row, body) && !hints.pads_short_rows;
    row.is_lone_text()
        && !row.has_stray_quote
        && (is_phrase_above_values(row, body) || is_too_narrow)
}

/// Several words in the first column, where the table has a number or a date.
fn is_phrase_above_values(row: &Row, body: &Body) -> bool {
    let first_column_is_typed = body.looks.first().is_some_and(|look| look.is_typed());
    first_column_is_typed && row.cells[0].trim().contains(' ')
}

/// A sentence that lacks the delimiters of a row.
fn is_narrow_prose(row: &Row, body: &Body) -> bool {
    row.is_prose && row.width() < body.width()
}
