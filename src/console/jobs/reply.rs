//! Everything that reaches the console: input, and what jobs have to say, sorted by who hears it.

use super::job::{Save, SetUp};
use super::ticket::Ticket;
use crate::analysis::FileProfile;
use crate::config::Config;
use crate::console::survey::{Listing, Records, Survey};
use crate::control::Entry;
use crate::error::{Error, Result};
use crate::ledger::Load;
use crate::load::{Hold, Item, Look, Outcome, Report, Review};
use crate::plan::view::{Row, View, Window};
use crate::plan::{CellError, Checked, Correction, Destination};
use crate::question::Question;
use crate::source::detect::Finding;
use std::path::PathBuf;
use std::time::Duration;

pub enum Event {
    Input(crossterm::event::Event),
    Reply(Envelope),
    /// A signal, or the end of the terminal.
    Stop,
}

/// A reply on its way to the console.
pub struct Envelope {
    pub ticket: Ticket,
    /// Each job sends one last envelope, even if it has nothing to put in it.
    pub is_last: bool,
    pub(super) reply: Option<Reply>,
}

pub enum Reply {
    Survey(SurveyReply),
    File(FileReply),
    Review(ReviewReply),
    Tried { failing_cells: u64 },
    UndoChecked(Load),
    Versions(Vec<String>),
    Saved(Save, Result<Entry>),
    Exported(PathBuf),
    SetUp(SetUp, Result<Config>),
    Report(Report),
    WorkEnded(Tally, Result<Done>),
    Failed(Error),
    Panicked,
}

pub enum SurveyReply {
    Folder {
        changed: Option<Listing>,
        took: Duration,
    },
    Ledger {
        changed: Result<Option<Records>>,
        took: Duration,
    },
    Assessed(Survey),
}

/// For the Files screen.
pub enum FileReply {
    Looks(Vec<LookedAt>),
    /// The file that the operator wants to open is there.
    Exists(PathBuf),
    Subject(SubjectReply),
    View(ViewReply),
    Drafted(Entry),
    /// A draft from `start` would rest on a guess.
    AskBeforeDrafting {
        start: Entry,
        question: Question,
    },
    ReviewForCommit(Review),
}

/// What has been found out about the selected file.
pub enum SubjectReply {
    Destination(Destination, Vec<Correction>),
    /// Its start has been read.
    Opened(Result<View>, Vec<Finding>),
    /// The whole file has settled what its start left open.
    Settled(View),
    Checked(Result<WholeFile>),
    Profiled(FileProfile),
}

/// For one of the selected file's views.
pub enum ViewReply {
    Window(Window),
    Searched(Found),
    /// `fix` is its place among those that were to be measured.
    FixMeasured {
        fix: usize,
        cleared: u64,
    },
}

/// For the review of the selected load.
pub enum ReviewReply {
    Reviewed(Review),
    Errors {
        first: usize,
        errors: Vec<CellError>,
    },
    Surroundings(Vec<Row>),
}

pub struct LookedAt {
    /// As it was when it was looked at.
    pub item: Item,
    pub look: Look,
}

/// What converting every cell of a file found.
pub struct WholeFile {
    pub checked: Checked,
    pub holds: Vec<Hold>,
}

pub enum Found {
    At { line: u64, column: usize },
    NoMatch,
    NoFailure,
}

/// How a piece of work came out.
pub enum Done {
    /// Its reports tell.
    Reported,
    Discarded(i64),
    Undone {
        rows: u64,
    },
    SetAside(PathBuf),
}

/// What a piece of work did, however it ended.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub reports: u64,
    pub staged: u64,
    pub committed: u64,
    pub held: u64,
    pub undone: u64,
}

impl Tally {
    pub fn count(&mut self, outcome: Outcome) {
        self.reports += 1;
        match outcome {
            Outcome::Staged => self.staged += 1,
            Outcome::Committed | Outcome::Unarchived => self.committed += 1,
            Outcome::Held | Outcome::Unmatched | Outcome::Failed => self.held += 1,
            Outcome::Skipped => {}
        }
    }

    pub fn add(&mut self, other: Self) {
        self.reports += other.reports;
        self.staged += other.staged;
        self.committed += other.committed;
        self.held += other.held;
        self.undone += other.undone;
    }
}

impl From<SubjectReply> for Reply {
    fn from(reply: SubjectReply) -> Self {
        Self::File(FileReply::Subject(reply))
    }
}

impl From<ViewReply> for Reply {
    fn from(reply: ViewReply) -> Self {
        Self::File(FileReply::View(reply))
    }
}
