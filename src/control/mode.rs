//! What a commit does to its table.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Append,
    Replace,
    Merge,
    Recreate,
}

/// What happens when several files wait to replace the same table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Several {
    #[default]
    Hold,
    /// The last is loaded, and the others are only archived.
    Last,
    /// They make one load.
    Together,
}

impl Mode {
    /// Whether a commit leaves none of the table's rows.
    pub fn replaces(self) -> bool {
        match self {
            Self::Replace | Self::Recreate => true,
            Self::Append | Self::Merge => false,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Append => "append",
            Self::Replace => "replace",
            Self::Merge => "merge",
            Self::Recreate => "recreate",
        }
    }
}
