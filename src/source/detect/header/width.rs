//! Decides how many columns the table has.

use crate::source::detect::hints::Hints;
use crate::source::detect::row::{Row, commonest};
use crate::source::layout::{Dialect, Layout};

/// It takes so many rows that are wider than the header to outweigh it.
const FEWEST_WIDER_ROWS: usize = 3;

/// `layout` has the dialect, and the names as the header gives them.
pub fn table_width(layout: &Layout, data: &[Row], hints: &Hints) -> usize {
    if let Dialect::Fields(ends) = &layout.dialect {
        return ends.len();
    }
    let usual_width = commonest(data.iter().map(Row::width)).unwrap_or(0);
    if layout.has_header {
        width_with_header(&layout.names, data, usual_width, hints)
    } else {
        width_without_header(data, usual_width, hints)
    }
}

/// How many empty fields every row has past the last column. In a single row, they are the sign of
/// a delimiter inside a value.
pub fn spare_fields(layout: &Layout, header: &[Row], data: &[Row], hints: &Hints) -> Option<usize> {
    if layout.dialect.delimited()?.runs {
        return None;
    }
    let width = layout.width();
    let is_copy = |row: &Row| header.first().is_some_and(|names| names.cells == row.cells);
    let of_rows = data
        .iter()
        .filter(|row| !row.is_prose && !row.is_rule() && !is_copy(row))
        .filter_map(|row| row.width().checked_sub(width))
        .min();
    let header_width = header.iter().map(Row::width).max().unwrap_or(0);
    let stated = usize::from(hints.trailing_delimiter == Some(true));
    let of_header = header_width.saturating_sub(width);
    Some(of_rows.unwrap_or(0).max(of_header).max(stated))
}

/// The named columns, and unnamed ones after them as far as they hold values.
fn width_with_header(names: &[String], data: &[Row], usual_width: usize, hints: &Hints) -> usize {
    let last_named = names.iter().rposition(|name| !name.is_empty());
    let named = last_named.map_or(0, |last| last + 1);
    let limit = if hints.types.is_empty() && has_lost_last_names(names, data, usual_width) {
        usual_width
    } else {
        names.len()
    };
    named.max(furthest_reach(data, limit))
}

/// A header that is short of every row has lost its last names. If any row is as short as the
/// header, the wider rows are the wrong ones.
fn has_lost_last_names(names: &[String], data: &[Row], usual_width: usize) -> bool {
    let is_wider = |row: &Row| row.width() == usual_width && row.reach() > names.len();
    data.len() >= FEWEST_WIDER_ROWS && data.iter().all(is_wider)
}

/// The entry's number of fields, unless no row has it.
fn width_without_header(data: &[Row], usual_width: usize, hints: &Hints) -> usize {
    let expected = hints.types.len();
    let is_possible = data.is_empty() || data.iter().any(|row| row.fits_width(expected));
    if expected > 0 && (is_possible || hints.pads_short_rows) {
        expected
    } else if hints.pads_short_rows {
        furthest_reach(data, usize::MAX)
    } else {
        furthest_reach(data, usual_width)
    }
}

/// How many columns hold values, in the rows that do not reach past `limit`.
fn furthest_reach(data: &[Row], limit: usize) -> usize {
    let reaches = data.iter().map(Row::reach);
    reaches.filter(|reach| *reach <= limit).max().unwrap_or(0)
}
