//! Gives the cells of a typed row as fields. They are apart already.

use super::fields::Fields;
use crate::source::typed::{TypedCell, TypedRow};

/// Adds the cells of `row`, whose text is at `start`, to `fields`, and returns those cells.
///
/// The `margin` to the left of the table is left out, unless the row has something there. A row
/// counts as at least `width` cells wide.
pub fn fields_of_row<'a>(
    row: &'a TypedRow,
    start: usize,
    margin: usize,
    width: usize,
    fields: &mut Fields,
) -> &'a [TypedCell] {
    fields.starts_in_margin = row.first_filled().is_some_and(|first| first < margin);
    let left_out = if fields.starts_in_margin { 0 } else { margin };
    let cells = row.cells.get(left_out..).unwrap_or_default();
    for cell in cells {
        fields.push(start + cell.span.start, start + cell.span.end);
    }
    for _ in cells.len()..row.width.max(margin + width) - left_out {
        fields.push(start, start);
    }
    cells
}
