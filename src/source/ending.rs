//! Finds where the table ends in the last block, and what stands below it.
//!
//! From the bottom up, these may be there: the footer that the entry states, notes after a blank
//! line, and a control record or a total.

use super::layout::{Layout, Skip};
use super::record::{Kind, Record};
use super::remarks;

/// An offset that no record reaches. It spares the reader a test for `None` at each record.
const NOWHERE: usize = usize::MAX;

/// The offsets in the block at which the parts below the table start.
#[derive(Clone, Copy)]
pub struct Ending {
    /// From here on, records may or may not be data.
    pub doubtful: usize,
    /// From here on, records are not data.
    pub footer: usize,
    pub control: usize,
}

/// Is shown the records of the last block, and then says how the table ends.
pub struct EndingFinder<'a> {
    layout: &'a Layout,
    rows: Vec<SeenRow>,
    after_blank: bool,
}

/// A record that is not skipped for another reason.
struct SeenRow {
    start: usize,
    is_prose: bool,
    is_total: bool,
    /// It has fewer fields than the table.
    is_narrow: bool,
    after_blank: bool,
}

impl Ending {
    /// The table runs to the end of the block.
    pub const NONE: Self = Self {
        doubtful: NOWHERE,
        footer: NOWHERE,
        control: NOWHERE,
    };
}

impl<'a> EndingFinder<'a> {
    /// `None` if the layout expects nothing below the table.
    pub fn new(layout: &'a Layout) -> Option<Self> {
        if layout.skip_footer == 0 && !layout.trailer && !layout.notes {
            return None;
        }
        Some(Self {
            layout,
            rows: Vec::new(),
            after_blank: false,
        })
    }

    /// Takes note of the record at offset `start`.
    pub fn see(&mut self, start: usize, record: &Record) {
        if let Kind::Skipped(skip) = record.kind {
            // A query tool's row count is one of the lines that `skip_footer` counts.
            let is_counted = skip == Skip::Footer && self.layout.skip_footer > 0;
            if !is_counted {
                self.after_blank = skip == Skip::Blank;
                return;
            }
        }
        self.rows.push(SeenRow {
            start,
            is_prose: self.layout.notes && remarks::is_prose(record),
            is_total: self.layout.notes && remarks::is_total(record),
            is_narrow: record.width() < self.layout.width(),
            after_blank: self.after_blank,
        });
        self.after_blank = false;
    }

    pub fn finish(self) -> Ending {
        let stated_footer = self.rows.len().saturating_sub(self.layout.skip_footer);
        let first_note = first_note(&self.rows[..stated_footer]);
        let table = &self.rows[..first_note];
        let notes = &self.rows[first_note..stated_footer];

        if self.layout.trailer
            && let Some(control) = table.last()
        {
            return Ending {
                doubtful: NOWHERE,
                footer: control.start,
                control: control.start,
            };
        }

        // Notes that are as wide as the table could be rows, so they are only doubted.
        let first_footer = if notes.iter().all(|note| note.is_narrow) {
            first_note
        } else {
            stated_footer
        };
        let first_doubtful = if ends_in_total(table) {
            first_note - 1
        } else {
            first_note
        };
        Ending {
            doubtful: self.start_of(first_doubtful),
            footer: self.start_of(first_footer),
            control: NOWHERE,
        }
    }

    fn start_of(&self, index: usize) -> usize {
        self.rows.get(index).map_or(NOWHERE, |row| row.start)
    }
}

/// Notes are the prose at the end, from a blank line on. Without any, this is the number of rows.
fn first_note(rows: &[SeenRow]) -> usize {
    let Some(last_other) = rows.iter().rposition(|row| !row.is_prose) else {
        return rows.len();
    };
    (last_other + 1..rows.len())
        .find(|&index| rows[index].after_blank)
        .unwrap_or(rows.len())
}

/// Two totals in a row are taken for data.
fn ends_in_total(table: &[SeenRow]) -> bool {
    match table {
        [.., before, last] => last.is_total && !before.is_total,
        _ => false,
    }
}
