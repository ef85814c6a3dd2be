//! Lines inside a table that would load although they may be no rows: subtotals, page lines, and
//! a header in another order.

use crate::control::Entry;
use crate::question::{Guess, Reading};
use crate::source::{Layout, Record, is_subtotal_or_page_line};
use crate::words::count;

/// The first of each kind.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Strays {
    subtotal: Option<Subtotal>,
    reordered_header: Option<u64>,
}

#[derive(Debug, Clone, Copy)]
struct Subtotal {
    line: u64,
    /// Which of the records that were read it is, counted from 1.
    row: u64,
}

pub(super) struct StrayFinder {
    asks_about_subtotals: bool,
    /// The header's, in lower case.
    names: Vec<String>,
    sorted_names: Vec<String>,
    /// Has the `outline` of each name, which rules out nearly every row by its first cell.
    outlines: [u64; 32],
}

impl Strays {
    /// Adds those of a later block, above which `rows_above` records were read.
    pub fn add(&mut self, later: Self, rows_above: u64) {
        let subtotal = later.subtotal.map(|subtotal| Subtotal {
            row: rows_above + subtotal.row,
            ..subtotal
        });
        self.subtotal = self.subtotal.or(subtotal);
        self.reordered_header = self.reordered_header.or(later.reordered_header);
    }

    /// What to ask about a file of which `rows` records were read.
    pub fn guess(self, entry: &Entry, rows: u64) -> Option<Guess> {
        let Subtotal { line, row } = self.subtotal?;
        // The entry has said that the last record is a row.
        if row == rows && entry.skip_footer == Some(0) {
            return None;
        }
        let line = count(line);
        Some(Guess {
            doubt: format!("line {line} could be a row, or a subtotal or page line"),
            readings: vec![
                Reading::new("Such lines are rows", "subtotals", "load"),
                Reading::new("Such lines are skipped", "subtotals", "skip"),
            ],
        })
    }

    pub fn mismatch(self) -> Option<String> {
        let line = count(self.reordered_header?);
        Some(format!(
            "line {line} repeats the header in another order, so the values below it would go \
             into the wrong columns; split the file there"
        ))
    }
}

impl StrayFinder {
    pub fn new(layout: &Layout) -> Self {
        let mut names = Vec::new();
        let mut outlines = [0; 32];
        // A row of numbers may well be those of the header in another order.
        let has_letters = |name: &String| name.contains(char::is_alphabetic);
        if layout.has_header && layout.names.iter().any(has_letters) {
            for name in &layout.names {
                let (slot, bit) = outline(name.as_bytes());
                outlines[slot] |= bit;
                names.push(name.to_ascii_lowercase());
            }
        }
        let mut sorted_names = names.clone();
        sorted_names.sort_unstable();
        Self {
            asks_about_subtotals: layout.subtotals.is_none(),
            names,
            sorted_names,
            outlines,
        }
    }

    /// For every record that is read, since the rows below a header may convert when it does not.
    #[inline(always)]
    pub fn look_for_header(&self, record: &Record, found: &mut Strays) {
        if self.may_be_name(record, 0) && self.is_reordered_header(record) {
            found.reordered_header.get_or_insert(record.line);
        }
    }

    /// For a record that would load, and is number `row` of its block.
    #[inline(always)]
    pub fn look_for_subtotal(&self, record: &Record, row: u64, found: &mut Strays) {
        if self.asks_about_subtotals && is_subtotal_or_page_line(record) {
            let line = record.line;
            found.subtotal.get_or_insert(Subtotal { line, row });
        }
    }

    #[inline(always)]
    fn may_be_name(&self, record: &Record, field: usize) -> bool {
        let (slot, bit) = outline(as_name(record.bytes(field)));
        self.outlines[slot] & bit != 0
    }

    #[inline(never)]
    fn is_reordered_header(&self, record: &Record) -> bool {
        let fields = 0..self.names.len();
        if !fields.clone().all(|field| self.may_be_name(record, field)) {
            return false;
        }
        let name_in = |field| String::from_utf8_lossy(as_name(record.bytes(field)));
        let mut cells: Vec<String> = fields
            .map(|field| name_in(field).to_ascii_lowercase())
            .collect();
        if cells == self.names {
            return false;
        }
        cells.sort_unstable();
        cells == self.sorted_names
    }
}

/// A slot for the first letter in either case, and a bit for the last letter and the length.
#[inline(always)]
fn outline(name: &[u8]) -> (usize, u64) {
    let letter = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(byte % 32));
    let bit = (letter(name.last()) * 5 + name.len()) % 64;
    (letter(name.first()), 1 << bit)
}

/// A file that was joined on may start with a byte order mark, behind which quotes stay in the cell.
#[inline(always)]
fn as_name(cell: &[u8]) -> &[u8] {
    match cell {
        [0xEF, 0xBB, 0xBF, b'"', name @ .., b'"'] | [0xEF, 0xBB, 0xBF, name @ ..] => name,
        _ => cell.trim_ascii(),
    }
}
