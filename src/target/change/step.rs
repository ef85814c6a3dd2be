//! The kinds of statement that a commit is made of, and what they add up to.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// A statement whose count of rows does not matter.
    Run(String),
    /// The site's own statements.
    Site(String),
    Remove(String),
    Update(String),
    /// Counts the staged rows with new keys, for a merge that has no column to update.
    CountNew(String),
    Insert(String),
}

/// What a commit does to the destination's rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Effect {
    pub inserted: u64,
    pub updated: u64,
    pub removed: u64,
}

impl Step {
    pub fn sql(&self) -> &str {
        match self {
            Self::Run(sql)
            | Self::Site(sql)
            | Self::Remove(sql)
            | Self::Update(sql)
            | Self::CountNew(sql)
            | Self::Insert(sql) => sql,
        }
    }
}
