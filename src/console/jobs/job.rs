//! Everything that the console can ask to have done.

use super::ticket::{About, Lane};
use crate::config::Database;
use crate::console::survey::{Listing, Records};
use crate::control::Entry;
use crate::convert::Conventions;
use crate::ledger::Load;
use crate::load::{CellCorrection, Consent, Item};
use crate::plan::view::{View, Wanted};
use crate::plan::{Correction, Destination, ErrorGroup};
use crate::words::plural;
use secrecy::SecretString;
use std::path::PathBuf;
use std::sync::Arc;

pub enum Job {
    ListFolder {
        known: Arc<Listing>,
        records: Arc<Records>,
        /// Files that the operator opened from elsewhere.
        opened: Vec<PathBuf>,
    },
    ReadLedger {
        known: Arc<Records>,
    },
    Assess {
        listing: Arc<Listing>,
        records: Arc<Records>,
    },
    Look(Vec<Item>),
    AskDestination {
        item: Item,
        entry: Entry,
    },
    /// Finds the structure of a file that no entry gives columns.
    Detect {
        item: Item,
        entry: Option<Entry>,
    },
    Check(Reading),
    ReadWindow {
        view: View,
        centre: u64,
        reach: usize,
    },
    Search {
        view: View,
        wanted: Wanted,
        after: u64,
    },
    Profile(View, Conventions),
    Draft {
        item: Item,
        start: Entry,
        listing: Arc<Listing>,
    },
    /// Counts how many of the errors in `before` each reading clears.
    MeasureFixes {
        readings: Vec<Reading>,
        before: Vec<ErrorGroup>,
    },
    TryColumn {
        reading: Reading,
        column: String,
    },
    Review(i64),
    ReadErrors {
        load: i64,
        group: Option<usize>,
        first: usize,
        count: usize,
    },
    ReadSurroundings {
        view: View,
        line: u64,
    },
    ReviewForCommit(i64),
    CheckUndo(i64),
    ListVersions,
    SaveEntry(Save),
    FindFile(PathBuf),
    ExportErrors {
        load: Load,
        path: PathBuf,
    },
    SetUp(SetUp),
    Work(Work),
}

/// What changes the database or moves a file. One piece runs at a time, and the rest queue.
#[derive(Clone)]
pub enum Work {
    FinishEarlierRuns,
    Stage {
        item: Item,
        listing: Arc<Listing>,
        /// The entry for this load alone, if it is not the saved one.
        edited: Option<Entry>,
        widens: bool,
    },
    StageAll {
        items: Vec<Item>,
        listing: Arc<Listing>,
    },
    Reload {
        load: i64,
        with: Option<Item>,
    },
    Commit {
        load: Load,
        consent: Consent,
    },
    CommitAll(Vec<Load>),
    Discard(Load),
    Undo(Load),
    Correct {
        load: Load,
        cell: CellCorrection,
    },
    SetAside(Item),
}

/// All that it takes to read a file by an entry.
pub struct Reading {
    pub item: Item,
    pub entry: Entry,
    pub destination: Destination,
    pub corrections: Vec<Correction>,
    /// The destination's columns will be widened to the entry's.
    pub widens: bool,
}

pub struct Save {
    pub old: Option<Arc<Entry>>,
    pub new: Entry,
    /// The file that it is saved for is staged afterwards.
    pub then_stage: bool,
}

/// The first run's answers.
pub struct SetUp {
    pub landing: PathBuf,
    pub target: Database,
    pub password: Option<SecretString>,
}

impl Job {
    pub fn lane(&self) -> Lane {
        match self {
            Self::ListFolder { .. } => Lane::Folder,
            Self::ReadLedger { .. } => Lane::Ledger,
            Self::Assess { .. } => Lane::Assessment,
            Self::Look(_) => Lane::Looks,
            Self::AskDestination { .. } => Lane::Destination,
            Self::Detect { .. } | Self::Check(_) => Lane::Check,
            Self::ReadWindow { .. } => Lane::Window,
            Self::Search { .. } => Lane::Search,
            Self::Profile(..) => Lane::Profile,
            Self::Draft { .. } => Lane::Draft,
            Self::MeasureFixes { .. } => Lane::Fixes,
            Self::TryColumn { .. } => Lane::Trial,
            Self::Review(_) => Lane::Review,
            Self::ReadErrors { .. } => Lane::ErrorPage,
            Self::ReadSurroundings { .. } => Lane::Surroundings,
            Self::ReviewForCommit(_) | Self::CheckUndo(_) | Self::ListVersions => Lane::Dialog,
            Self::SaveEntry(_) | Self::FindFile(_) | Self::ExportErrors { .. } | Self::SetUp(_) => {
                Lane::Errand
            }
            Self::Work(_) => Lane::Work,
        }
    }
}

impl Work {
    pub fn about(&self) -> About {
        match self {
            Self::Stage { item, .. } | Self::SetAside(item) => About::File(item.source()),
            Self::Reload { load, .. } => About::Load(*load),
            Self::Commit { load, .. }
            | Self::Discard(load)
            | Self::Undo(load)
            | Self::Correct { load, .. } => About::Load(load.id),
            Self::FinishEarlierRuns | Self::StageAll { .. } | Self::CommitAll(_) => About::Console,
        }
    }

    /// What the status line calls it until it names a file itself.
    pub fn label(&self) -> String {
        match self {
            Self::FinishEarlierRuns => "earlier loads".into(),
            Self::Stage { item, .. } | Self::SetAside(item) => item.label(),
            Self::StageAll { items, .. } => plural(items.len() as u64, "file"),
            Self::Reload { load, .. } => format!("load {load}"),
            Self::CommitAll(loads) => plural(loads.len() as u64, "load"),
            Self::Commit { load, .. }
            | Self::Discard(load)
            | Self::Undo(load)
            | Self::Correct { load, .. } => load.files(),
        }
    }
}
