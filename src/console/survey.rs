//! Keeps the console's picture of the landing folder and of the ledger fresh. Either goes on without the other.

use super::App;
use super::lanes::{Lane, Worker, reply};
use crate::control::{self, Entries, Entry, Match};
use crate::error::{Error, Result};
use crate::landing::Stamp;
use crate::ledger::{Load, Which};
use crate::load::{Folder, Item};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How many loads the history shows.
const HISTORY: u64 = 2_000;

#[derive(Default)]
pub(super) struct Survey {
    pub listing: Arc<Listing>,
    pub records: Arc<Records>,
    /// `None` until the database has first answered.
    pub connection: Option<Result<()>>,
    /// Files that the operator opened from elsewhere.
    pub opened: Vec<PathBuf>,
    /// Running work has changed a load since the ledger was last polled.
    pub is_behind: bool,
    /// What the folder's poll keeps from one run to the next.
    folder: Arc<Mutex<Folder>>,
    folder_timer: Timer,
    ledger_timer: Timer,
}

/// When a poll last ended and how long it took. Empty while the next one runs.
#[derive(Clone, Default)]
struct Timer(Arc<Mutex<Option<(Instant, Duration)>>>);

#[derive(Default)]
pub(super) struct Listing {
    pub items: Vec<Item>,
    pub entries: Entries,
    /// What is wrong with the folder or the control file.
    pub problem: Option<String>,
    pub is_known: bool,
    /// What `entries` were made from.
    made_from: (Option<Stamp>, Vec<Entry>),
}

#[derive(Default, PartialEq)]
pub(super) struct Records {
    /// Oldest first: the newest ones, and any that may speak for a waiting file.
    pub loads: Vec<Load>,
    entries: Vec<Entry>,
    /// The files of open loads that are not in the landing folder, and their entries' names.
    elsewhere: Vec<(Item, String)>,
}

impl Timer {
    fn poll_ended(&self, started: Instant) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((Instant::now(), started.elapsed()));
    }

    /// True once the poll has rested for `rest` of the time that it took.
    fn take_due(&self, rest: impl Fn(Duration) -> Duration) -> bool {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(ended, took)| ended.elapsed() >= rest(*took))
            .is_some()
    }
}

/// With no news of a change, a poll takes at most a fiftieth of the time.
fn idle_rest(took: Duration, least_seconds: u64) -> Duration {
    (took * 50).clamp(Duration::from_secs(least_seconds), Duration::from_secs(10))
}

impl App {
    /// Starts the polls that are due. Nothing shows until they answer.
    pub fn tick(&mut self) {
        let survey = &self.survey;
        let folder = survey.folder_timer.take_due(|took| idle_rest(took, 1));
        let ledger = survey.ledger_timer.take_due(|took| {
            if survey.is_behind {
                (took * 4).min(Duration::from_secs(1))
            } else {
                idle_rest(took, 2)
            }
        });
        if folder {
            self.poll_folder();
        }
        // A wrong password is not tried again and again: the server would lock the login.
        if ledger && !matches!(self.survey.connection, Some(Err(Error::Login(_)))) {
            self.poll_ledger();
        }
    }

    pub fn refresh(&mut self) {
        self.poll_folder();
        self.poll_ledger();
    }

    pub(super) fn poll_folder(&mut self) {
        let (old, records, opened) = (
            self.survey.listing.clone(),
            self.survey.records.clone(),
            self.survey.opened.clone(),
        );
        let (folder, timer) = (self.survey.folder.clone(), self.survey.folder_timer.clone());
        self.lanes.run(Lane::Folder, move |worker| {
            let started = Instant::now();
            let new = list(
                worker,
                &old,
                &records,
                &opened,
                &mut folder.lock().unwrap_or_else(PoisonError::into_inner),
            );
            timer.poll_ended(started);
            let is_same = old.is_known
                && (&new.items, &new.problem, &new.made_from)
                    == (&old.items, &old.problem, &old.made_from);
            (!is_same).then_some(())?;
            reply(move |app| {
                app.survey.listing = Arc::new(new);
                app.rebuild_lists();
            })
        });
    }

    fn poll_ledger(&mut self) {
        self.survey.is_behind = false;
        let (old, connection, timer) = (
            self.survey.records.clone(),
            self.survey.connection.clone(),
            self.survey.ledger_timer.clone(),
        );
        self.lanes.run(Lane::Ledger, move |worker| {
            let started = Instant::now();
            let records = read_records(worker);
            timer.poll_ended(started);
            let state = records.as_ref().map(drop).map_err(Error::clone);
            let records = records.ok().filter(|records| *records != *old);
            (records.is_some() || connection.as_ref() != Some(&state)).then_some(())?;
            reply(move |app| {
                let (first, needs_password) = (
                    app.survey.connection.is_none(),
                    matches!(state, Err(Error::Login(_))),
                );
                app.survey.connection = Some(state);
                if let Some(records) = records {
                    app.survey.records = Arc::new(records);
                    app.poll_folder();
                    app.rebuild_lists();
                }
                app.ask_destination();
                if needs_password && app.dialog.is_none() {
                    app.ask_password();
                } else if first {
                    app.finish_earlier_runs();
                }
            })
        });
    }
}

fn read_records(worker: &mut Worker) -> Result<Records> {
    worker.with_session(|session| {
        let mut loads = [
            session.loads_of_waiting_files()?,
            session.ledger.loads(Which::Newest(HISTORY))?,
        ]
        .concat();
        loads.sort_by_key(|load| load.id);
        loads.dedup_by_key(|load| load.id);
        let is_elsewhere = |load: &&Load| {
            load.state.is_open()
                && load.sources.iter().any(|source| {
                    source.archive_path.is_some() || PathBuf::from(&source.name).is_absolute()
                })
        };
        let items = |load: &Load| {
            session
                .items_of(load)
                .unwrap_or_default()
                .into_iter()
                .map(|item| (item, load.entry.clone()))
                .collect::<Vec<_>>()
        };
        let elsewhere = loads.iter().filter(is_elsewhere).flat_map(items).collect();
        Ok(Records {
            elsewhere,
            entries: session.database_entries()?,
            loads,
        })
    })
}

fn list(
    worker: &Worker,
    old: &Listing,
    records: &Records,
    opened: &[PathBuf],
    folder: &mut Folder,
) -> Listing {
    let config = &worker.config;
    let made_from = (Stamp::of(&config.control), records.entries.clone());
    let entries = match old.is_known && old.problem.is_none() && made_from == old.made_from {
        true => Ok(old.entries.clone()),
        false => control::file::read(&config.control)
            .and_then(|own| Entries::new(own, records.entries.clone(), Vec::new())),
    };
    let mut problem = entries.as_ref().err().map(Error::to_string);
    let entries = entries.unwrap_or_else(|_| old.entries.clone());
    let mut items = folder
        .list(config, &entries)
        .inspect_err(|error| problem = Some(error.to_string()))
        .unwrap_or_default();
    let named = |entry: &str| entries.named(entry).map_or(Match::None, Match::One);
    for item in items
        .iter_mut()
        .filter(|item| item.mends.is_some() && item.entry().is_none())
    {
        let mended = records
            .loads
            .iter()
            .find(|load| item.mends == Some(load.id));
        item.matched = mended.map_or(Match::None, |load| named(&load.entry));
    }
    let reloaded = records.elsewhere.iter().map(|(item, entry)| Item {
        matched: named(entry),
        ..item.clone()
    });
    for item in reloaded.chain(
        opened
            .iter()
            .flat_map(|path| Item::named(config, &entries, path, None).unwrap_or_default()),
    ) {
        if !items.iter().any(|own| own.source() == item.source()) {
            items.push(item);
        }
    }
    Listing {
        items,
        entries,
        problem,
        is_known: true,
        made_from,
    }
}
