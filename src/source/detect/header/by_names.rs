//! Finds the header by the column names that the entry looks for.

use super::body::Body;
use super::names::{joined_names, make_distinct};
use super::verdict::Verdict;
use crate::error::{Result, refuse};
use crate::source::detect::finding::Reason;
use crate::source::detect::hints::Hints;
use crate::source::detect::row::Row;
use std::ops::Range;

/// How far down a header may start.
const ROWS_SEARCHED: usize = 100;
/// How many rows a header may be made of.
const TALLEST_HEADER: usize = 3;
/// The search ends once it is further than this below the best header so far.
const ROWS_PAST_A_MATCH: usize = 4;

/// `None` if no rows hold enough of the names. Refuses a header that has data above it.
pub fn find_header(rows: &[Row], body: &Body, hints: &Hints) -> Result<Option<Verdict>> {
    let Some(best) = best_match(rows, hints) else {
        return Ok(None);
    };
    if hints.skip_lines.is_none() {
        refuse_data_above(best.rows.start, rows, body)?;
    }
    let why = format!("it holds {} of the entry's column names", best.names);
    Ok(Some(Verdict::header(best.rows, Reason::proven(why))))
}

/// Rows that hold some of the entry's names, and how many.
struct Match {
    rows: Range<usize>,
    names: usize,
}

/// The rows that hold most of the entry's names; of equally good ones, the fewest and first.
fn best_match(rows: &[Row], hints: &Hints) -> Option<Match> {
    if hints.names.is_empty() {
        return None;
    }
    let rows_searched = match hints.skip_lines {
        Some(_) => 1,
        None => ROWS_SEARCHED,
    };
    let mut best: Option<Match> = None;
    for start in 0..rows.len().min(rows_searched) {
        for end in start + 1..=rows.len().min(start + TALLEST_HEADER) {
            let names = names_held(&rows[start..end], hints);
            let is_better = match &best {
                Some(best) if names == best.names => end - start < best.rows.len(),
                Some(best) => names > best.names,
                None => names > 0,
            };
            if is_better {
                let rows = start..end;
                best = Some(Match { rows, names });
            }
            // Names that differ only in a sign count once, so taller headers may seem complete.
            if names >= hints.names.len() && end == start + 1 {
                return best;
            }
        }
        if let Some(best) = &best
            && start > best.rows.start + ROWS_PAST_A_MATCH
        {
            break;
        }
    }
    best
}

/// How many of the entry's names these rows hold as a header, or 0 if so few could be chance.
fn names_held(header: &[Row], hints: &Hints) -> usize {
    let mut names = joined_names(header);
    names.retain(|name| !name.is_empty());
    make_distinct(&mut names);
    let held = hints.count_names(&names);

    let expected = names.len().min(hints.types.len());
    let is_enough = held * 2 >= expected || hints.names.len() == 1;
    if is_enough { held } else { 0 }
}

/// The rows above a header are skipped as titles, so none of them may look like a row of the table.
fn refuse_data_above(header_start: usize, rows: &[Row], body: &Body) -> Result<()> {
    let header = &rows[header_start];
    let above = &rows[..header_start];
    let touches_header = above
        .last()
        .is_some_and(|row| row.is_directly_above(header));

    for row in above {
        let could_be_data = if body.has_typed_columns() {
            is_like_a_typed_row(row, header, body)
        } else {
            touches_header && is_like_a_text_row(row, header, body)
        };
        if could_be_data {
            refuse!(
                "line {} could be data, but the header is on line {}: \
                 set skip_lines = {} if it is not",
                row.line,
                header.line,
                header.line - 1
            );
        }
    }
    Ok(())
}

fn is_like_a_typed_row(row: &Row, header: &Row, body: &Body) -> bool {
    let is_lone_cell = row.filled() <= 1 && header.width() != 1;
    body.could_hold(row) && body.is_filled_by(row) && !is_lone_cell
}

/// In a table of text, only its shape tells a row from a title. With one column, nothing does.
fn is_like_a_text_row(row: &Row, header: &Row, body: &Body) -> bool {
    if header.width() == 1 {
        return true;
    }
    row.width() == header.width() && row.filled() > 1 && body.is_filled_by(row)
}
