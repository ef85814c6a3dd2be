//! The file that a plan reads.

use crate::control::{Entry, hints};
use crate::error::Result;
use crate::source::Source;
use crate::source::detect::{Detected, Hints, detect};

/// A file, a member of a zip or a sheet of a workbook.
#[derive(Debug, Clone)]
pub struct Input {
    pub source: Source,
    /// Of the file, in bytes.
    pub size: u64,
    /// What `from_name` reads. For mended rejects it is the name of the file that they came from.
    pub name: String,
    /// What `etl_file` holds.
    pub label: String,
    pub is_mended_rejects: bool,
}

impl Input {
    /// Finds the structure of the file, taking what `entry` states as given.
    pub fn detect(&self, entry: Option<&Entry>) -> Result<Detected> {
        detect(&self.source, &self.hints(entry))
    }

    /// As `detect`, but quicker, since it looks for no footer.
    pub fn detect_columns(&self, entry: Option<&Entry>) -> Result<Detected> {
        let mut hints = self.hints(entry);
        hints.skip_footer.get_or_insert(0);
        detect(&self.source, &hints)
    }

    fn hints(&self, entry: Option<&Entry>) -> Hints {
        match entry {
            None => Hints::default(),
            // Every line of mended rejects below their header was a row.
            Some(entry) if self.is_mended_rejects => Hints {
                skip_footer: Some(0),
                ..hints(&entry.for_mended_rejects())
            },
            Some(entry) => hints(entry),
        }
    }
}
