//! Tells by their shape which of the last rows do not read like rows of the table.

use super::above::Above;
use super::total::has_total_label;
use crate::source::detect::row::Row;
use crate::source::layout::Layout;

/// How a remark may start that is too short to be prose.
const OPENINGS: [&str; 7] = ["end of", "eof", "note:", "source:", "total", "*", "#"];

/// The index of the first of the `rows` from which on all are unlike those above them.
pub fn first_odd_row(rows: &[Row], layout: &Layout) -> usize {
    let mut above = Above::of(&[], layout.width());
    for (index, row) in rows.iter().enumerate() {
        let (table, rest) = rows.split_at(index);
        if index > 0 && rest.iter().all(|row| is_odd(row, table, &above, layout)) {
            return index;
        }
        above.add(row);
    }
    rows.len()
}

/// A rule, or a phrase after a blank line that lacks the delimiters of a row.
pub fn cannot_be_a_row(row: &Row, above: &Above, layout: &Layout) -> bool {
    let is_narrow = row.width() < layout.width() && !layout.pads_short_rows;
    if row.is_rule() {
        return is_narrow || above.has_typed_columns();
    }
    is_narrow && is_lone_phrase(row) && above.is_apart_from(row)
}

fn is_odd(row: &Row, table: &[Row], above: &Above, layout: &Layout) -> bool {
    if row.has_stray_quote && !row.is_prose {
        return false;
    }
    cannot_be_a_row(row, above, layout)
        || has_total_label(row, table)
        || reads_like_a_note(row, above)
        || is_labelled_line(row, above, layout)
}

/// One cell of text, where no row is like that.
fn reads_like_a_note(row: &Row, above: &Above) -> bool {
    if !row.is_lone_text() || above.lone_texts > 0 {
        return false;
    }
    let text = row.cells.concat().trim().to_lowercase();
    row.is_prose
        || above.is_apart_from(row)
        || OPENINGS.iter().any(|opening| text.starts_with(opening))
        || (is_lone_phrase(row) && above.gaps(row).count() > 1 && above.rows > 1)
}

/// Such as `Closing balance,,12.50`. A row with a slip in it, or one cut short, is for the rejects.
fn is_labelled_line(row: &Row, above: &Above, layout: &Layout) -> bool {
    let has_gaps = above.gaps(row).next().is_some();
    if above.has_misplaced_label(row) {
        let is_cut_short = row.width() < layout.width() && !layout.pads_short_rows;
        let is_apart = above.is_apart_from(row) && above.rows > 1;
        return is_apart || (has_gaps && !is_cut_short);
    }
    let starts_with_value = row.looks.first().is_some_and(|look| look.is_typed());
    has_gaps && above.is_apart_from(row) && !starts_with_value
}

/// Whether loading the row would make text of a typed column that it starts in.
pub fn would_untype_a_column(row: &Row, above: &Above, layout: &Layout) -> bool {
    above.rows > 1 && row.fits_width(layout.width()) && above.has_misplaced_label(row)
}

fn is_lone_phrase(row: &Row) -> bool {
    row.is_lone_text() && row.cells.concat().trim().contains(' ')
}
