//! Decides how many of the last records are a footer, and whether that is proven.

use super::above::Above;
use super::notes::{cannot_be_a_row, first_odd_row, would_untype_a_column};
use super::sums::{self, Sum};
use super::tail::Tail;
use super::total::{Total, has_total_label, weigh};
use crate::error::Result;
use crate::progress::Progress;
use crate::question::{Guess, Reading};
use crate::source::container::Source;
use crate::source::detect::finding::{Finding, Reason};
use crate::source::detect::look::Look;
use crate::source::detect::row::Row;
use crate::source::layout::Layout;

/// How many rows such as `Average` may stand below a total.
const MOST_ROWS_BELOW_A_TOTAL: usize = 5;

/// Writes the footer into `layout`, if there is one. What is guessed to be one is skipped too, and
/// the finding holds the file.
///
/// `is_loaded_as_text` says of a field that a label in it would not be rejected.
/// The whole file is read once more if its last row may be a total.
pub fn find_footer(
    tail: &Tail,
    source: &Source,
    layout: &mut Layout,
    is_loaded_as_text: impl Fn(usize) -> bool,
    progress: &Progress,
) -> Result<Option<Finding>> {
    let rows = &tail.rows[..];
    let mut start = first_odd_row(rows, layout);
    let above = Above::of(&rows[..start], layout.width());
    // Notes may follow a control record, which must not be taken for one of them.
    let is_note =
        |row: &&Row| cannot_be_a_row(row, &above, layout) && (row.is_prose || !layout.trailer);
    let notes = rows[start..].iter().rev().take_while(is_note).count();
    let mut proven_start = rows.len() - notes;

    let mut why = "they stand below the table and cannot be its rows";
    let mut suspicion = "a note";
    if layout.trailer {
        start = proven_start;
    } else if let Some(index) = covered_total(&rows[..start], source, layout, progress)? {
        start = index;
        suspicion = "a total";
    } else if let Some(index) = possible_total(rows, start) {
        let (table, row) = (&rows[..index], &rows[index]);
        let above = Above::of(&rows[..start.min(index)], layout.width());
        let total = judge_total(row, table, &above, source, layout, progress)?;
        let would_pass_as_text = would_untype_a_column(row, &above, layout)
            && row.first_filled().is_some_and(is_loaded_as_text);
        if total != Total::No || would_pass_as_text {
            start = start.min(index);
        }
        if total != Total::No && rows[start..index].iter().all(Row::is_rule) {
            suspicion = "a total";
            let is_closing = |row: &Row| row.is_lone_text() || row.is_rule();
            if total == Total::Proven && rows[index + 1..].iter().all(is_closing) {
                proven_start = start;
                why = "a total that adds up closes the table";
            }
        }
    }
    let Some(first) = rows.get(start) else {
        return Ok(None);
    };

    let records_from = |index: usize| rows.len() - index + tail.query_lines;
    let reason = if start == proven_start {
        Reason::proven(why)
    } else {
        let guess = Guess {
            doubt: format!("line {} could be {suspicion} or a row", first.line),
            readings: vec![
                Reading::new(
                    "The table ends above it",
                    "skip_footer",
                    records_from(start),
                ),
                Reading::new("It is a row", "skip_footer", records_from(proven_start)),
            ],
        };
        Reason::open("the last rows are unlike the others", guess)
    };
    layout.skip_footer = records_from(start);
    layout.notes = false;
    let value = layout.skip_footer.to_string();
    Ok(Some(Finding::new("skip_footer", value, reason)))
}

/// A row that is called a total and adds up, with a few below it that pass for rows of the table.
fn covered_total(
    rows: &[Row],
    source: &Source,
    layout: &Layout,
    progress: &Progress,
) -> Result<Option<usize>> {
    let last = rows.len().saturating_sub(1);
    for index in last.saturating_sub(MOST_ROWS_BELOW_A_TOTAL)..last {
        let row = &rows[index];
        if is_subtotal_above(row, &rows[index + 1..]) {
            continue;
        }
        // A label that comes again is that of a subtotal, which ends no table.
        if has_total_label(row, &rows[..index]) && has_total_label(row, &rows[index + 1..]) {
            let sums = sums::of_file(row, source, layout, progress)?;
            if sums.iter().any(|sum| sum.adds_up() && sum.summands > 1) {
                return Ok(Some(index));
            }
        }
    }
    Ok(None)
}

/// The table goes on where a row `below` fills a total's gap. The option `subtotals` is for that.
fn is_subtotal_above(row: &Row, below: &[Row]) -> bool {
    let fills_a_gap = |other: &Row| {
        let mut pairs = row.cells.iter().zip(&other.cells);
        pairs.any(|(own, theirs)| own.trim().is_empty() && !theirs.trim().is_empty())
    };
    row.reads_like_a_subtotal && below.iter().any(fills_a_gap)
}

/// The first odd row that has a number, or else the last row of the table, if it is not the first.
fn possible_total(rows: &[Row], first_odd: usize) -> Option<usize> {
    let odd = (first_odd..rows.len()).find(|&index| rows[index].looks.contains(&Look::Number));
    odd.or(first_odd.checked_sub(1)).filter(|index| *index > 0)
}

/// An ordinary last row is told from the rows near it, which spares the pass over the file.
fn judge_total(
    row: &Row,
    table: &[Row],
    above: &Above,
    source: &Source,
    layout: &Layout,
    progress: &Progress,
) -> Result<Total> {
    let is_labelled = has_total_label(row, table);
    let near = sums::of_rows(row, table);
    let could_add_up = |sum: &Sum| sum.adds_up() || sum.stands_out();
    let is_unusual = is_labelled
        || above.has_misplaced_label(row)
        || above.gaps(row).next().is_some()
        || near.iter().any(could_add_up);
    if near.is_empty() || !is_unusual {
        return Ok(Total::No);
    }
    let sums = sums::of_file(row, source, layout, progress)?;
    Ok(weigh(row, table, &sums, above, is_labelled))
}
