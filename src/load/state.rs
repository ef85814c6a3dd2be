//! What a list says about a waiting file before anything has read all of it.

use super::{Item, Session, Status};
use crate::control::{Binding, Match};
use crate::error::Result;
use crate::ledger::{Load, State, Which};
use crate::source::Inside;
use crate::words::plural;

/// What the start of a file shows.
#[derive(Debug, Clone, PartialEq)]
pub struct Look {
    pub structure: Option<String>,
    /// Why it would be held.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileState {
    Held,
    Unmatched,
    Staged,
    Staging,
    Ready,
    Arriving,
    Committed,
    Spare,
}

impl FileState {
    pub fn name(self) -> &'static str {
        [
            "held",
            "unmatched",
            "staged",
            "staging",
            "ready",
            "arriving",
            "committed",
            "not loaded",
        ][self as usize]
    }

    pub fn with(self, detail: Option<&str>) -> String {
        detail.map_or(self.name().to_owned(), |detail| {
            format!("{}: {detail}", self.name())
        })
    }
}

impl Item {
    pub fn look(&self) -> Look {
        let entry = self.entry().map(|entry| &**entry);
        let layout = match self.detect(entry) {
            Ok(detected) => detected.layout,
            Err(problem) => {
                return Look {
                    structure: None,
                    problem: Some(problem.to_string()),
                };
            }
        };
        let bound = entry
            .filter(|entry| !entry.columns.is_empty())
            .map(|entry| {
                Binding::new(entry, &layout, &self.original_name())?.check(entry, &layout)
            });
        let structure = match &self.inside {
            Some(Inside::Sheet(_)) => format!("sheet, {}", plural(layout.width() as u64, "column")),
            _ if layout.width() == 0 => "empty".into(),
            _ => layout.summary(),
        };
        Look {
            structure: Some(structure),
            problem: bound
                .and_then(Result::err)
                .map(|problem| problem.to_string()),
        }
    }

    /// Looks at many files on all cores.
    pub fn look_at_all(items: &[Self]) -> Vec<Look> {
        let share = items
            .len()
            .div_ceil(std::thread::available_parallelism().map_or(1, usize::from))
            .max(1);
        std::thread::scope(|scope| {
            let workers: Vec<_> = items
                .chunks(share)
                .map(|items| scope.spawn(|| items.iter().map(Self::look).collect::<Vec<_>>()))
                .collect();
            workers
                .into_iter()
                .flat_map(|worker| {
                    worker
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }

    /// `load` is the one that speaks for the file, if any does.
    pub fn state(&self, load: Option<&Load>, look: Option<&Look>) -> (FileState, Option<String>) {
        let problem = look.and_then(|look| look.problem.clone());
        match (
            load.map(|load| (load.state, load)),
            &self.status,
            &self.matched,
        ) {
            (Some((State::Staging, load)), ..) => {
                (FileState::Staging, Some(format!("by {}", load.started_by)))
            }
            (Some((State::Staged, load)), ..) => {
                (FileState::Staged, Some(plural(load.counts.staged, "row")))
            }
            (Some((State::Held, load)), ..) => (FileState::Held, load.note.clone()),
            (Some((_, load)), ..) => (FileState::Committed, Some(format!("load {}", load.id))),
            (_, Status::Arriving(why), _) => (
                FileState::Arriving,
                Some(why.clone()).filter(|why| !why.contains("arriving")),
            ),
            (_, Status::Unreadable(problem), _) => (FileState::Held, Some(problem.clone())),
            (_, Status::Spare, _) => (FileState::Spare, None),
            (.., Match::Several(_) | Match::Slip(_)) => (
                FileState::Held,
                self.matched
                    .required()
                    .err()
                    .map(|problem| problem.to_string()),
            ),
            _ if problem.is_some() => (FileState::Held, problem),
            (.., Match::None) => (FileState::Unmatched, None),
            _ => (FileState::Ready, None),
        }
    }
}

impl Session {
    /// Every load that may speak for a file in the folder.
    pub fn loads_of_waiting_files(&mut self) -> Result<Vec<Load>> {
        self.ledger.loads(if self.config.keep_files {
            Which::Newest(100_000)
        } else {
            Which::Unfinished
        })
    }
}
