//! What a job is about and how recent it is. Every reply carries its job's ticket.

use crate::source::Source;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ticket {
    pub about: About,
    pub lane: Lane,
    /// Greater for each later job.
    pub revision: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum About {
    /// No one file or load.
    Console,
    File(Source),
    Load(i64),
}

/// A thread that does its jobs one after another, so that a slow kind holds up no other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lane {
    Folder,
    Ledger,
    Assessment,
    Looks,
    /// What the database says about the selected file.
    Destination,
    /// The start of the selected file, and then every cell of it.
    Check,
    Window,
    Search,
    Profile,
    Draft,
    Fixes,
    /// What the text in a dialog would do.
    Trial,
    Review,
    ErrorPage,
    Surroundings,
    /// What has to be asked of the database before a dialog can open.
    Dialog,
    /// What the operator asked for and waits to hear about.
    Errand,
    /// The same for what changes the database.
    Work,
}

impl Lane {
    /// Whether every job runs and is heard. On the other lanes a job takes the place of the one before.
    pub fn keeps_every_job(self) -> bool {
        matches!(self, Self::Errand | Self::Work)
    }
}
