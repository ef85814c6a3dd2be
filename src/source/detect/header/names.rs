//! Makes column names from the rows of a header.

use crate::source::detect::row::Row;
use std::collections::HashSet;

/// One name for each column: its cells from the top down, with spaces between them.
///
/// A name in an upper row also covers the empty cells to its right that have a name below them.
pub fn joined_names(header: &[Row]) -> Vec<String> {
    let width = header.iter().map(Row::width).max().unwrap_or(0);
    let mut names = vec![String::new(); width];
    for (index, row) in header.iter().enumerate() {
        let below = header.get(index + 1);
        let mut part = "";
        for (column, cell) in row.cells.iter().enumerate() {
            let has_name_below = below.is_some_and(|below| below.is_filled_at(column));
            let continues_group = !row.is_filled_at(column) && has_name_below;
            if !continues_group {
                part = cell.trim();
            }
            // A cell that is merged over several rows of the header is in each of them.
            if names[column] == part {
                continue;
            }
            names[column] = format!("{} {part}", names[column]).trim().to_owned();
        }
    }
    names
}

/// Gives empty and repeated names new ones, which stay distinct when case is ignored.
pub fn make_distinct(names: &mut [String]) {
    let mut taken = HashSet::new();
    for (index, name) in names.iter_mut().enumerate() {
        let position = index + 1;
        if name.is_empty() {
            *name = format!("column{position}");
        }
        if taken.contains(&name.to_lowercase()) {
            *name = numbered(name, position, &taken);
        }
        taken.insert(name.to_lowercase());
    }
}

/// The name with `_2`, or failing that with the first free number from its position on.
///
/// Counting on from 2 would take quadratic time in a header of equal names.
fn numbered(name: &str, position: usize, taken: &HashSet<String>) -> String {
    let mut candidate = format!("{name}_2");
    let mut number = position;
    while taken.contains(&candidate.to_lowercase()) {
        candidate = format!("{name}_{number}");
        number += 1;
    }
    candidate
}
