//! What a job has to work with: its own assignment, and what its thread keeps between jobs.

use super::reply::{Envelope, Event, Reply};
use super::ticket::{Lane, Ticket};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::load::{Access, Folder, Loader};
use crate::progress::Progress;
use crossbeam_channel::Sender;
use secrecy::SecretString;
use std::sync::Arc;

pub struct Assignment {
    pub ticket: Ticket,
    pub progress: Progress,
    pub config: Arc<Config>,
    pub password: Option<SecretString>,
    pub events: Sender<Event>,
}

#[derive(Default)]
pub struct Worker {
    /// Opened when first needed, and again after it fails.
    loader: Option<Loader>,
    /// Remembers which files have been seen to grow.
    pub folder: Folder,
}

impl Assignment {
    /// Tells the console something while the job goes on.
    pub fn tell(&self, reply: impl Into<Reply>) {
        self.send(Some(reply.into()), false);
    }

    pub fn end(self, reply: Option<Reply>) {
        self.send(reply, true);
    }

    fn send(&self, reply: Option<Reply>, is_last: bool) {
        let envelope = Envelope {
            ticket: self.ticket.clone(),
            is_last,
            reply,
        };
        // Nobody listens once the console has closed.
        self.events.send(Event::Reply(envelope)).ok();
    }
}

impl Worker {
    pub fn with_loader<T>(
        &mut self,
        assignment: &Assignment,
        work: impl FnOnce(&mut Loader) -> Result<T>,
    ) -> Result<T> {
        let mut loader = match self.loader.take() {
            Some(loader) if is_reusable(&loader, &assignment.config) => loader,
            Some(_) | None => connect(assignment)?,
        };
        loader.report_to(assignment.progress.clone());
        let result = work(&mut loader);
        let has_lost_connection = matches!(
            result,
            Err(Error::Unavailable(_) | Error::Setup(_) | Error::Login(_))
        );
        if !has_lost_connection {
            self.loader = Some(loader);
        }
        result
    }
}

/// A ledger that was missing or of an older format may have been made or upgraded since.
fn is_reusable(loader: &Loader, config: &Arc<Config>) -> bool {
    Arc::ptr_eq(loader.config(), config) && loader.is_up_to_date()
}

fn connect(assignment: &Assignment) -> Result<Loader> {
    let access = if assignment.ticket.lane == Lane::Work {
        Access::Write
    } else {
        Access::Read
    };
    Loader::open(
        assignment.config.clone(),
        assignment.password.clone(),
        access,
        assignment.progress.clone(),
    )
}
