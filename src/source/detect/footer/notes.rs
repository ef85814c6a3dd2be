//! Tells by their shape which of the last rows do not read like rows of the table.

use super::above::Above;
use super::likeness::{is_new_at, is_one_more_name};
use super::total::has_total_label;
use crate::source::detect::header::has_name_word;
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use crate::source::layout::Layout;

/// How a remark may start that is too short to be prose.
const OPENINGS: [&str; 7] = ["end of", "eof", "note:", "source:", "total", "*", "#"];

/// What a line with a figure may be called that closes a table and is no sum.
#[rustfmt::skip]
const CLOSING_WORDS: [&str; 9] = [
    "trailer", "trl", "footer", "count", "average", "balance", "saldo", "endsaldo", "solde",
];

/// The index of the first of the `rows` that starts something else, or from which on all are unlike
/// those above them.
pub fn first_odd_row(rows: &[Row], layout: &Layout) -> usize {
    let mut above = Above::of(&[], layout.width());
    for (index, row) in rows.iter().enumerate() {
        let (table, rest) = rows.split_at(index);
        if index > 0 && rest.iter().all(|row| is_odd(row, table, &above, layout)) {
            return index;
        }
        if starts_something_else(row, table, &above) {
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

/// After the only blank line so far: a remark that holds a delimiter, or a second table.
fn starts_something_else(row: &Row, table: &[Row], above: &Above) -> bool {
    if !above.is_first_apart_from(row) {
        return false;
    }
    if is_row_count(row) {
        return true;
    }
    if above.rows < 2 {
        return false;
    }
    if above.has_typed_columns() {
        let fits = |column: usize| above.is_typed(column) && row.looks[column].is_typed();
        let starts_anew = !fits(0) && is_new_at(row, 0, table);
        let has_misfit = (0..row.width())
            .any(|column| above.is_typed(column) && is_new_at(row, column, table) && !fits(column));
        let is_dated = starts_anew && row.looks[0] == Look::Code && row.cells[0].contains(' ');
        return is_dated || (has_misfit && !(0..row.width()).any(fits));
    }
    (0..row.width()).any(|column| is_new_at(row, column, table))
        || row.cells.iter().all(|cell| has_name_word(cell))
}

/// Such as `2 rows selected.` or `2 rows in set`.
fn is_row_count(row: &Row) -> bool {
    let text = row.cells.concat();
    let mut words = text.split(|sign: char| !sign.is_alphanumeric());
    let has_count = words.next().is_some_and(|word| word.parse::<u64>().is_ok());
    has_count && matches!(words.next(), Some("row" | "rows" | "record" | "records"))
}

fn is_odd(row: &Row, table: &[Row], above: &Above, layout: &Layout) -> bool {
    if row.has_stray_quote && !row.is_prose {
        return false;
    }
    cannot_be_a_row(row, above, layout)
        || has_total_label(row, table)
        || reads_like_a_note(row, table, above)
        || is_closing_figure(row, table, above)
        || is_labelled_line(row, above, layout)
}

/// One cell of text, where no row is like that.
fn reads_like_a_note(row: &Row, table: &[Row], above: &Above) -> bool {
    if !row.is_lone_text() || above.lone_texts > 0 {
        return false;
    }
    let text = row.cells.concat().trim().to_lowercase();
    let is_name = row.width() == above.width() && is_one_more_name(row, table);
    row.is_prose
        || above.is_apart_from(row)
        || OPENINGS.iter().any(|opening| text.starts_with(opening))
        || (is_lone_phrase(row) && above.gaps(row).count() > 1 && above.rows > 1 && !is_name)
}

/// Such as `,Closing balance,12.50` or `TRAILER,3,`: gaps, a number, and a label that no row has.
fn is_closing_figure(row: &Row, table: &[Row], above: &Above) -> bool {
    let Some(column) = row.first_filled() else {
        return false;
    };
    if above.gaps(row).next().is_none() || !row.looks.contains(&Look::Number) {
        return false;
    }
    let label = &row.cells[column];
    let recurs = |other: &Row| other.cells.get(column) == Some(label);
    let mut words = label.split(|sign: char| !sign.is_alphabetic());
    words.any(|word| CLOSING_WORDS.contains(&word.to_lowercase().as_str()))
        && !table.iter().any(recurs)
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
