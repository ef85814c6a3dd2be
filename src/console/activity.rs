//! The work that is running or queued, and what is said when it reports and ends.

use super::jobs::{About, Done, Tally, Ticket};
use super::widgets::Note;
use crate::error::{Error, Result};
use crate::load::{Outcome, Report};
use crate::progress::Progress;
use crate::words::plural;
use std::collections::VecDeque;

#[derive(Default)]
pub struct Activity {
    /// The first is running.
    queue: VecDeque<Running>,
    /// What the work that one Ctrl-C cancelled had done by the time it stopped.
    before_cancel: Tally,
}

pub struct Running {
    pub ticket: Ticket,
    pub label: String,
    pub progress: Progress,
}

impl Activity {
    pub fn add(&mut self, work: Running) {
        self.queue.push_back(work);
    }

    pub fn running(&self) -> Option<&Running> {
        self.queue.front()
    }

    pub fn is_working(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn has_more_queued(&self) -> bool {
        self.queue.len() > 1
    }

    /// How many pieces of work on this file or load are running or queued.
    pub fn pieces_about(&self, about: &About) -> usize {
        let tickets = self.queue.iter().map(|work| &work.ticket);
        tickets.filter(|ticket| ticket.about == *about).count()
    }

    pub fn cancel_all(&self) {
        for work in &self.queue {
            work.progress.cancel();
        }
    }

    pub fn remove(&mut self, ticket: &Ticket) -> Option<Running> {
        let index = self.queue.iter().position(|work| work.ticket == *ticket)?;
        self.queue.remove(index)
    }

    /// Takes ended work off the queue. Returns what to say, unless its one report has said it all.
    pub fn end(&mut self, ticket: &Ticket, tally: Tally, result: Result<Done>) -> Option<Note> {
        let work = self.remove(ticket)?;
        if work.progress.is_cancelled() {
            self.before_cancel.add(tally);
        }
        let note = match result {
            Ok(done) => describe_done(done, tally).map(Note::good),
            Err(Error::Cancelled) => Some(Note::good(describe_cancel(self.before_cancel))),
            Err(problem) if tally.committed > 0 => {
                let committed = plural(tally.committed, "load");
                Some(Note::bad(format!(
                    "Stopped with {committed} committed: {problem}"
                )))
            }
            Err(problem) => Some(Note::bad(problem)),
        };
        if !self.queue.iter().any(|work| work.progress.is_cancelled()) {
            self.before_cancel = Tally::default();
        }
        note
    }
}

pub fn describe_report(report: &Report) -> Note {
    let text = format!(
        "{} {}: {}",
        report.file,
        report.outcome.name(),
        report.message
    );
    match report.outcome {
        Outcome::Staged => Note::good(format!("{text}. c commits it.")),
        Outcome::Committed => Note::good(text),
        Outcome::Unarchived
        | Outcome::Held
        | Outcome::Unmatched
        | Outcome::Failed
        | Outcome::Skipped => Note::bad(text),
    }
}

fn describe_done(done: Done, tally: Tally) -> Option<String> {
    match done {
        Done::Discarded(load) => Some(format!("Discarded load {load}.")),
        Done::Undone { rows } => Some(format!("Removed {}. r reloads them.", plural(rows, "row"))),
        Done::SetAside(path) => Some(format!("Set aside as {}", path.display())),
        Done::Reported if tally.reports <= 1 => None,
        Done::Reported if tally.committed > 0 => {
            let files = plural(tally.committed, "file");
            Some(format!("{files} committed. {} held.", tally.held))
        }
        Done::Reported => {
            let files = plural(tally.staged, "file");
            Some(format!(
                "{files} staged; C commits them. {} held.",
                tally.held
            ))
        }
    }
}

fn describe_cancel(tally: Tally) -> String {
    let mut changes = Vec::new();
    if tally.committed > 0 {
        changes.push(format!("{} committed", plural(tally.committed, "load")));
    }
    if tally.undone > 0 {
        changes.push(format!("{} undone", plural(tally.undone, "load")));
    }
    if changes.is_empty() {
        return "Cancelled. The destination is as it was.".into();
    }
    format!(
        "Cancelled with {}. The rest was not done.",
        changes.join(" and ")
    )
}
