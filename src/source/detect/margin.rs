//! Finds the empty columns to the left of a table of typed cells.

use super::hints::Hints;
use super::row::Row;
use std::cmp::Reverse;

/// How many columns stand empty beside the table. Titles and notes may reach into them.
pub fn margin(rows: &[Row], hints: &Hints) -> usize {
    if hints.picks_by_position {
        return 0;
    }
    let Some(fullest) = rows.iter().min_by_key(|row| Reverse(row.filled())) else {
        return 0;
    };
    let is_title = |row: &Row| row.line < fullest.line && 2 * row.filled() <= fullest.filled();
    let is_note = |row: &Row| row.filled() == 1 && fullest.filled() > 1;
    let table = rows.iter().filter(|row| !is_title(row) && !is_note(row));
    let margin = table.clone().map(empty_at_start).min().unwrap_or(0);
    let reach = table.clone().map(Row::reach).max().unwrap_or(0);

    // The entry may have columns for the empty ones, and its cells must not shift.
    let expected = hints.types.len();
    let has_names = rows.iter().any(|row| hints.count_names(&row.cells) > 0);
    let names_empty_column = (1..=margin).any(|place| hints.has_name(&format!("column{place}")));
    let fills_entry = expected == reach - margin;
    if fills_entry || expected == 0 || (has_names && !names_empty_column) {
        margin
    } else {
        0
    }
}

fn empty_at_start(row: &Row) -> usize {
    row.cells.iter().take_while(|cell| cell.is_empty()).count()
}
