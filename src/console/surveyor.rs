//! Keeps the picture of the landing folder and of the ledger fresh. Either poll goes on without the other.

use super::context::Connection;
use super::jobs::{About, Job};
use super::request::Requests;
use super::survey::{Listing, Records};
use crate::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const LEAST_FOLDER_REST: Duration = Duration::from_secs(1);
const LEAST_LEDGER_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(10);
const LONGEST_REST_WHEN_BEHIND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Surveyor {
    listing: Arc<Listing>,
    records: Arc<Records>,
    /// Files that the operator opened from elsewhere.
    opened: Vec<PathBuf>,
    /// `None` while the poll runs.
    last_folder_poll: Option<Poll>,
    last_ledger_poll: Option<Poll>,
    /// Running work has changed a load since the ledger was last polled.
    is_behind: bool,
}

#[derive(Clone, Copy)]
struct Poll {
    ended: Instant,
    took: Duration,
}

impl Surveyor {
    /// Starts the polls that are due.
    pub fn tick(&mut self, connection: &Connection, requests: &mut Requests) {
        if let Some(poll) = self.last_folder_poll
            && poll.ended.elapsed() >= poll.idle_rest(LEAST_FOLDER_REST)
        {
            self.poll_folder(requests);
        }
        // A wrong password is not tried again and again: the server would lock the login.
        if matches!(connection, Connection::Down(Error::Login(_))) {
            return;
        }
        if let Some(poll) = self.last_ledger_poll {
            let rest = if self.is_behind {
                poll.short_rest()
            } else {
                poll.idle_rest(LEAST_LEDGER_REST)
            };
            if poll.ended.elapsed() >= rest {
                self.poll_ledger(requests);
            }
        }
    }

    pub fn refresh(&mut self, requests: &mut Requests) {
        self.poll_folder(requests);
        self.poll_ledger(requests);
    }

    pub fn poll_folder(&mut self, requests: &mut Requests) {
        self.last_folder_poll = None;
        let job = Job::ListFolder {
            known: self.listing.clone(),
            records: self.records.clone(),
            opened: self.opened.clone(),
        };
        requests.run(About::Console, job);
    }

    pub fn list_file(&mut self, path: PathBuf, requests: &mut Requests) {
        self.opened.push(path);
        self.poll_folder(requests);
    }

    /// Has the ledger polled sooner, because running work has changed it.
    pub fn fall_behind(&mut self) {
        self.is_behind = true;
    }

    pub fn has_unfinished_work(&self) -> bool {
        self.records.has_unfinished_work
    }

    pub fn folder_polled(
        &mut self,
        changed: Option<Listing>,
        took: Duration,
        requests: &mut Requests,
    ) {
        self.last_folder_poll = Some(Poll::ending_now(took));
        if let Some(listing) = changed {
            self.listing = Arc::new(listing);
            self.assess(requests);
        }
    }

    pub fn ledger_polled(
        &mut self,
        changed: Option<Records>,
        took: Duration,
        requests: &mut Requests,
    ) {
        self.last_ledger_poll = Some(Poll::ending_now(took));
        if let Some(records) = changed {
            self.records = Arc::new(records);
            self.assess(requests);
            self.poll_folder(requests);
        }
    }

    fn poll_ledger(&mut self, requests: &mut Requests) {
        self.last_ledger_poll = None;
        self.is_behind = false;
        let known = self.records.clone();
        requests.run(About::Console, Job::ReadLedger { known });
    }

    fn assess(&self, requests: &mut Requests) {
        let job = Job::Assess {
            listing: self.listing.clone(),
            records: self.records.clone(),
        };
        requests.run(About::Console, job);
    }
}

impl Poll {
    fn ending_now(took: Duration) -> Self {
        let ended = Instant::now();
        Self { ended, took }
    }

    /// With no news of a change, polling takes at most a fiftieth of the time.
    fn idle_rest(self, least: Duration) -> Duration {
        (self.took * 50).clamp(least, LONGEST_REST)
    }

    /// While work changes the ledger, polling may take a fifth of the time.
    fn short_rest(self) -> Duration {
        (self.took * 4).min(LONGEST_REST_WHEN_BEHIND)
    }
}
