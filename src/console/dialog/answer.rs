//! What a dialog is for, as plain data. Each answer names what it is about, so that it never falls
//! on whatever happens to be selected by the time it is given.

use crate::config::Database;
use crate::console::jobs::Work;
use crate::console::keys::CommandId;
use crate::console::screen_id::ScreenId;
use crate::control::{Entry, FromField};
use crate::ledger::Load;
use crate::load::{Item, Review};
use crate::plan::Planned;
use crate::question::Setting;
use crate::source::Source;
use std::path::PathBuf;
use std::sync::Arc;

pub enum Answer {
    Decided(Decision),
    Typed(Field, String),
}

/// Why a typed answer is not taken. The dialog stays open and shows it.
pub type Refusal = String;

/// What a `y` or a choice means.
#[derive(Clone)]
pub enum Decision {
    Quit,
    Run(CommandId),
    Start(Work),
    /// Commit these, and clear the marks that chose them.
    CommitAll(Vec<Load>),
    /// Go on to the confirmation of a resend that adds its rows.
    AddResend(Review),
    /// Stage a resend in the place of an earlier load.
    ReplaceLoad {
        load: i64,
        with: Item,
    },
    UseVersion(String),
    UseSqlite {
        landing: PathBuf,
    },
    UseSqlServer {
        landing: PathBuf,
    },
    File(Source, FileDecision),
}

#[derive(Clone)]
pub enum FileDecision {
    GiveEntry(Arc<Entry>),
    /// How its dates or numbers are meant.
    Settle(Setting),
    /// Draft an entry from `start` and the answer to a question.
    DraftWith {
        start: Entry,
        answer: Setting,
    },
    /// Apply a fix, and let the commit widen the table for it.
    Widen {
        entry: Entry,
        keep: Keep,
    },
    FeedColumn {
        column: String,
        from: Option<FromField>,
    },
}

/// How long a fix holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    ForThisLoad,
    InTheEntry,
}

/// What a typed text is.
#[derive(Clone)]
pub enum Field {
    Filter(ScreenId),
    PathToOpen,
    PathForErrors(Load),
    /// The TOML that takes the place of this saved entry.
    SavedEntry(Arc<Entry>),
    Password,
    SetUp(SetUpField),
    File(Source, FileField),
}

#[derive(Clone)]
pub enum SetUpField {
    Landing,
    Connection { landing: PathBuf },
    Password { landing: PathBuf, target: Database },
}

#[derive(Clone)]
pub enum FileField {
    Search,
    Line,
    TypeOf(String),
    NameOf(String),
    FormatOf(String),
    Option(&'static str),
    EntryText,
    Correction(CellToCorrect),
}

#[derive(Clone)]
pub struct CellToCorrect {
    pub load: Load,
    /// Which of the load's sources it is in.
    pub part: usize,
    pub line: u64,
    pub column: Planned,
    pub old: String,
}
