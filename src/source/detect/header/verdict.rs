//! What a search for the header concludes.

use crate::source::detect::finding::Reason;
use std::ops::Range;

/// Divides the rows of the sample, from the top, into titles, header and the rest.
pub struct Verdict {
    pub title_rows: usize,
    /// 0 for a file without a header.
    pub header_rows: usize,
    pub reason: Reason,
}

impl Verdict {
    /// The header is these rows, and those above them are titles.
    pub fn header(rows: Range<usize>, reason: Reason) -> Self {
        Self {
            title_rows: rows.start,
            header_rows: rows.len(),
            reason,
        }
    }

    pub fn header_at(row: usize, reason: Reason) -> Self {
        Self::header(row..row + 1, reason)
    }

    pub fn no_header(title_rows: usize, reason: Reason) -> Self {
        Self {
            title_rows,
            header_rows: 0,
            reason,
        }
    }
}
