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
    if expected > 0 && is_possible {
        expected
    } else {
        furthest_reach(data, usual_width)
    }
}

/// How many columns hold values, in the rows that do not reach past `limit`.
fn furthest_reach(data: &[Row], limit: usize) -> usize {
    let reaches = data.iter().map(Row::reach);
    reaches.filter(|reach| *reach <= limit).max().unwrap_or(0)
}
