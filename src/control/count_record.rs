//! The record in which a sender states how many rows a file has, and perhaps what they add up to.

use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountRecord {
    pub at: End,
    /// The field with the number of rows, counted from 1.
    pub field: NonZeroUsize,
    pub total: Option<Total>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Total {
    /// The field with the total, counted from 1.
    pub field: NonZeroUsize,
    /// The column that is added up.
    pub of: String,
}

/// Which of the file's records it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    First,
    Last,
}
