//! How many of a file's lines went which way.

use crate::words::count;
use serde::Serialize;
use std::fmt;

/// `read` is `staged` plus `rejected`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Counts {
    pub read: u64,
    pub staged: u64,
    pub rejected: u64,
    pub skipped: u64,
}

impl Counts {
    pub fn add(&mut self, other: Self) {
        self.read += other.read;
        self.staged += other.staged;
        self.rejected += other.rejected;
        self.skipped += other.skipped;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} read = {} staged + {} rejected",
            count(self.read),
            count(self.staged),
            count(self.rejected)
        )
    }
}
