//! What the ledger records.

use crate::control::{Entry, Mode};
use crate::convert::{Conventions, Question};
use crate::landing::Stamp;
use crate::plan::Staging;
pub use crate::plan::{CellError, Correction, Counts, ErrorGroup, part_and_line, place};
use crate::source::{Inside, Layout};
use crate::target::change::Effect;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Load {
    #[serde(rename = "load")]
    pub id: i64,
    pub entry: String,
    pub table: String,
    pub mode: Mode,
    pub state: State,
    /// Why it is held, or how it failed.
    pub note: Option<String>,
    pub started_by: String,
    pub started_at: String,
    pub committed_by: Option<String>,
    pub committed_at: Option<String>,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(flatten)]
    pub effect: Effect,
    pub stage_ms: u64,
    pub commit_ms: u64,
    /// The load that this one reloads.
    pub supersedes: Option<i64>,
    /// The load whose rejects this one holds, mended.
    pub mends: Option<i64>,
    pub sources: Vec<LoadSource>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Staging,
    Staged,
    Held,
    Committed,
    Discarded,
    Failed,
    Superseded,
    Undone,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct LoadSource {
    /// Relative to the landing folder, or a whole path.
    pub name: String,
    pub inside: Option<Inside>,
    /// Of the content; empty until it has been read.
    pub hash: String,
    #[serde(skip)]
    pub stamp: Stamp,
    /// Not so for a file that a later one made obsolete: it is only archived.
    pub is_loaded: bool,
    /// The archive gets a copy, and the file stays.
    #[serde(skip)]
    pub is_kept: bool,
    /// Relative to the archive.
    pub archive_path: Option<String>,
    /// Its load is committed, and it has yet to be archived.
    #[serde(skip)]
    pub is_pending: bool,
}

/// The exact reading that a load used, and what it found.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub entry: Entry,
    /// A hash of the entry as it was saved, which fixes for this load alone do not change.
    pub saved_entry: String,
    /// `entry` has fixes for this load alone.
    pub is_edited: bool,
    /// One for each source.
    pub layouts: Vec<Layout>,
    pub staging: Staging,
    /// The destination's columns when the cells were checked against them.
    pub table_shape: String,
    /// The operator agreed to widen the destination's columns to the entry's.
    pub widens: bool,
    /// By column.
    pub conventions: BTreeMap<String, Conventions>,
    /// For each staged column.
    pub nulls: Vec<u64>,
    pub groups: Vec<ErrorGroup>,
    pub question: Option<Question>,
    /// What the file's control record does not agree with.
    pub mismatches: Vec<String>,
    /// Differences from the entry that were within its allowance.
    pub remarks: Vec<String>,
    /// The columns that `add_new_columns` put into the entry.
    pub added: Vec<crate::control::Column>,
}

impl State {
    pub fn name(self) -> &'static str {
        [
            "staging",
            "staged",
            "held",
            "committed",
            "discarded",
            "failed",
            "superseded",
            "undone",
        ][self as usize]
    }

    /// Whether it waits for a commit or a discard.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Staged | Self::Held)
    }
}

impl LoadSource {
    pub fn label(&self) -> String {
        label(&self.name, self.inside.as_ref())
    }

    pub fn own_name(&self) -> &str {
        own_name(&self.name, self.inside.as_ref())
    }
}

/// The name that says which delivery this is. A member of a zip is the same one in whatever zip it comes.
pub fn own_name<'a>(name: &'a str, inside: Option<&'a Inside>) -> &'a str {
    crate::control::names::base(if let Some(Inside::Member(member)) = inside {
        member
    } else {
        name
    })
}

/// `stock.zip/north.csv`, `stock.xlsx/Sheet1`, or the plain name.
pub fn label(name: &str, inside: Option<&Inside>) -> String {
    inside.map_or(name.to_owned(), |inside| {
        format!("{name}/{}", inside.name())
    })
}

impl Load {
    pub fn loaded(&self) -> impl Iterator<Item = &LoadSource> {
        self.sources.iter().filter(|source| source.is_loaded)
    }

    /// The minute of its commit, or else of its start.
    pub fn when(&self) -> &str {
        self.committed_at
            .as_ref()
            .unwrap_or(&self.started_at)
            .get(..16)
            .unwrap_or("")
    }

    pub fn files(&self) -> String {
        crate::words::list(self.loaded().map(LoadSource::label))
    }
}
