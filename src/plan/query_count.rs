//! Compares a file with the row count that a query tool printed below it.

use crate::source::{Record, row_count};
use crate::words::{count, plural};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct QueryCount {
    stated: Option<u64>,
    /// The records of the footer above it. The query counted a total as one of its rows.
    totals: u64,
}

impl QueryCount {
    /// Is shown each record of the footer.
    pub fn see(&mut self, record: &Record) {
        if self.stated.is_none() {
            self.stated = row_count(record.raw);
            self.totals += u64::from(self.stated.is_none());
        }
    }

    pub fn add(&mut self, later: Self) {
        if self.stated.is_none() {
            *self = later;
        }
    }

    pub fn mismatch(self, read: u64) -> Option<String> {
        let stated = self.stated?;
        if (read..=read + self.totals).contains(&stated) {
            return None;
        }
        let stated = plural(stated, "row");
        Some(format!(
            "its footer says {stated}, and it has {}",
            count(read)
        ))
    }
}
