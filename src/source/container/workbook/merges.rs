//! Gives the value of a merged cell to each of its rows, in its first column only.

use super::cell::SheetCell;
use calamine::Dimensions;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Merges {
    /// Those that are yet to start, the topmost last.
    ahead: Vec<Dimensions>,
    /// By column: the last row of the latest merged cell, and its value.
    open: BTreeMap<usize, (u32, SheetCell)>,
}

impl Merges {
    pub fn new(mut areas: Vec<Dimensions>) -> Self {
        areas.retain(|area| area.end.0 > area.start.0);
        areas.sort_by_key(|area| Reverse(area.start));
        Self {
            ahead: areas,
            open: BTreeMap::new(),
        }
    }

    /// Fills in the `cells` of `row`. Every row must come, from the top down.
    pub fn fill(&mut self, row: u32, cells: &mut Vec<SheetCell>) {
        self.open.retain(|_, (last_row, _)| *last_row >= row);
        // A row with nothing of its own only makes a title or a record taller.
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            for (&column, (_, value)) in &self.open {
                if cells.len() <= column {
                    cells.resize(column + 1, SheetCell::default());
                }
                if cells[column].text.is_empty() {
                    cells[column] = value.clone();
                }
            }
        }
        while let Some(area) = self.ahead.pop_if(|area| area.start.0 <= row) {
            let column = area.start.1 as usize;
            if let Some(value) = cells.get(column) {
                self.open.insert(column, (area.end.0, value.clone()));
            }
        }
    }
}
