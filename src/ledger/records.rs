//! What the ledger knows of a load, as the rest of Landfall sees it.

use crate::control::{Mode, names};
use crate::convert::Conventions;
use crate::landing::Stamp;
use crate::plan::{Counts, ErrorGroup, SkippedLines, Staging};
use crate::question::Question;
use crate::source::{Inside, Layout};
use crate::target::change::Effect;
use crate::words::list;
use chrono::{DateTime, FixedOffset, Local};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

const TIME_FORMAT: &str = "%Y-%m-%d %H:%M:%S%:z";

/// One attempt to put some files into a table. Its JSON is what `--json` prints.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Load {
    #[serde(rename = "load")]
    pub id: i64,
    pub entry: String,
    pub table: String,
    pub mode: Mode,
    pub state: State,
    /// Why it is held, or how it ended.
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

    /// The name that says how old its data is. A reload and mended rejects take their load's.
    #[serde(skip)]
    pub delivery: String,
    /// Its entry has `replace_by`.
    #[serde(skip)]
    pub is_by_values: bool,
    /// The fingerprint of the saved entry. There is none where the outcome says nothing about the
    /// entry (a hold because of other files, an interruption), or where format 1 did not keep it.
    #[serde(skip)]
    pub entry_hash: Option<String>,
    /// The fingerprint of the entry with the edits that were made for this load alone.
    #[serde(skip)]
    pub edited_hash: Option<String>,
    /// The holds of its last report that a plain `commit` lifts.
    #[serde(skip)]
    pub shown_holds: Vec<ShownHold>,
    /// Counts the commits to its table. Loads are not always committed in the order of their ids.
    #[serde(skip)]
    pub commit_number: Option<i64>,
    /// At its commit, no earlier commit of its entry had a later name of the same kind.
    #[serde(skip)]
    pub is_in_order: bool,
    /// `on_commit`, or `on_hold` if it is held, has yet to be started for it.
    #[serde(skip)]
    pub is_hook_due: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum State {
    #[default]
    Staging,
    Staged,
    Held,
    /// Held before any row was staged, so there is nothing to commit.
    HeldUnstaged,
    Committed,
    Discarded,
    Failed,
    Superseded,
    Undone,
}

/// A file, zip member or sheet of a load.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct LoadSource {
    /// Relative to the landing folder, or a whole path.
    pub name: String,
    pub inside: Option<Inside>,
    /// The content's hash, which is empty until the file has been read.
    pub hash: String,
    #[serde(skip)]
    pub stamp: Stamp,
    /// False for a file that a later one made obsolete, which is only archived.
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
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Detail {
    pub entry: EntryOptions,
    /// `entry` has edits for this load alone.
    pub is_edited: bool,
    /// One for each source that was read.
    pub layouts: Vec<Layout>,
    pub staging: Staging,
    /// The destination's columns when the cells were checked against them.
    pub table_shape: String,
    /// The operator agreed to widen the destination's columns to the entry's.
    pub widens: bool,
    /// By column name in lower case.
    pub conventions: BTreeMap<String, Conventions>,
    /// For each staged column.
    pub nulls: Vec<u64>,
    pub groups: Vec<ErrorGroup>,
    pub question: Option<Question>,
    /// Where the file and its control record disagree.
    pub mismatches: Vec<String>,
    pub skipped_lines: SkippedLines,
    /// What is worth saying and holds nothing up.
    pub remarks: Vec<String>,
    /// The names of the columns that `add_new_columns` put into the entry.
    pub added: Vec<String>,
    /// The feed's `replace_by`. Mended rejects have it too, though they replace nothing.
    pub value_columns: Vec<String>,
    /// Hashes of its values in those columns, where the table cannot say which rows are whose.
    pub value_hashes: Option<Vec<String>>,
}

/// The options of an entry under their names in the control file. The ledger keeps them without
/// knowing them, so a new option changes nothing here.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct EntryOptions(pub serde_json::Value);

/// What tells one hold from another, so that consent to one is not taken for another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShownHold {
    pub kind: String,
    pub about: String,
}

/// What the order of loads needs to know of a committed one.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Commit {
    pub load: i64,
    pub number: i64,
    pub delivery: String,
    pub mode: Mode,
    pub is_by_values: bool,
    pub is_in_order: bool,
    pub supersedes: Option<i64>,
    pub mends: Option<i64>,
    pub removed: u64,
}

/// A committed source that has the same name as another.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Namesake {
    pub load: i64,
    pub name: String,
    pub inside: Option<Inside>,
    pub is_archived: bool,
}

impl Load {
    /// The sources whose rows it holds.
    pub fn loaded_sources(&self) -> impl Iterator<Item = &LoadSource> {
        self.sources.iter().filter(|source| source.is_loaded)
    }

    /// The load that it reloads or mends.
    pub fn origin(&self) -> Option<i64> {
        self.supersedes.or(self.mends)
    }

    pub fn files(&self) -> String {
        list(self.loaded_sources().map(LoadSource::label))
    }

    /// The time of its commit, or else of its start.
    pub fn time(&self) -> &str {
        self.committed_at.as_ref().unwrap_or(&self.started_at)
    }

    /// `time`, to the minute.
    pub fn when(&self) -> &str {
        self.time().get(.."2026-03-09 14:05".len()).unwrap_or("")
    }

    /// Whether it was read by the entry with this fingerprint, with or without edits of its own.
    pub fn was_read_by(&self, fingerprint: &str) -> bool {
        self.entry_hash.as_deref() == Some(fingerprint)
            || self.edited_hash.as_deref() == Some(fingerprint)
    }
}

impl Commit {
    /// The load that it reloads or mends.
    pub fn origin(&self) -> Option<i64> {
        self.supersedes.or(self.mends)
    }
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Staging => "staging",
            Self::Staged => "staged",
            Self::Held | Self::HeldUnstaged => "held",
            Self::Committed => "committed",
            Self::Discarded => "discarded",
            Self::Failed => "failed",
            Self::Superseded => "superseded",
            Self::Undone => "undone",
        }
    }

    /// Whether its rows are staged and wait for a commit or a discard.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Staged | Self::Held)
    }

    /// Whether it was committed, whatever has become of its rows since.
    pub fn was_committed(self) -> bool {
        matches!(self, Self::Committed | Self::Superseded | Self::Undone)
    }

    /// Whether it has been neither committed nor ended in another way.
    pub fn is_unfinished(self) -> bool {
        self.is_open() || matches!(self, Self::Staging | Self::HeldUnstaged)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl LoadSource {
    pub fn label(&self) -> String {
        label(&self.name, self.inside.as_ref())
    }

    pub fn own_name(&self) -> &str {
        own_name(&self.name, self.inside.as_ref())
    }

    /// The label without the folder of a file from elsewhere.
    pub fn delivery(&self) -> String {
        label(names::base(&self.name), self.inside.as_ref())
    }
}

impl EntryOptions {
    /// Changes whenever an option does, or the `format_file` that the entry names.
    pub fn fingerprint(&self, format_file: Option<&str>) -> String {
        let mut options = self.0.clone();
        remove_nulls(&mut options);
        options.sort_all_objects();
        let text = format!("{options}{}", format_file.unwrap_or(""));
        short_hash(&text)
    }
}

/// The name that says which delivery this is. A member of a zip is the same one in any zip.
pub fn own_name<'a>(name: &'a str, inside: Option<&'a Inside>) -> &'a str {
    match inside {
        Some(Inside::Member(member)) => names::base(member),
        Some(Inside::Sheet(_)) | None => names::base(name),
    }
}

/// `stock.zip/north.csv`, `stock.xlsx/Sheet1`, or the plain name.
pub fn label(name: &str, inside: Option<&Inside>) -> String {
    match inside {
        Some(inside) => format!("{name}/{}", inside.name()),
        None => name.to_owned(),
    }
}

/// Local time with its offset, as the ledger keeps it.
pub fn now() -> String {
    Local::now().format(TIME_FORMAT).to_string()
}

/// Reads what `now` wrote.
pub fn time_of(text: &str) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_str(text, TIME_FORMAT).ok()
}

pub(super) fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..24].to_owned()
}

fn remove_nulls(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Object(object) => {
            object.retain(|_, inner| !inner.is_null());
            object.values_mut().for_each(remove_nulls);
        }
        serde_json::Value::Array(array) => array.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}
