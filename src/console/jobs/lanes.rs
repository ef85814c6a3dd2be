//! Hands jobs to their threads, and decides which replies are still wanted.

use super::job::Job;
use super::perform::perform;
use super::reply::{Envelope, Event, Reply};
use super::ticket::{About, Lane, Ticket};
use super::worker::{Assignment, Worker};
use crate::config::Config;
use crate::progress::Progress;
use crossbeam_channel::Sender;
use secrecy::SecretString;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub struct Lanes {
    /// A lane's thread is started by its first job.
    queues: HashMap<Lane, Sender<Order>>,
    /// The one job that is still wanted on each lane that does not keep every job.
    wanted: HashMap<Lane, Started>,
    last_revision: u64,
    /// How many jobs have yet to be heard to end.
    unfinished: usize,
    password: Option<SecretString>,
    events: Sender<Event>,
}

#[derive(Clone)]
pub struct Started {
    pub ticket: Ticket,
    pub progress: Progress,
}

struct Order {
    assignment: Assignment,
    job: Job,
}

impl Lanes {
    pub fn new(password: Option<SecretString>, events: Sender<Event>) -> Self {
        Self {
            queues: HashMap::new(),
            wanted: HashMap::new(),
            last_revision: 0,
            unfinished: 0,
            password,
            events,
        }
    }

    pub fn use_password(&mut self, password: SecretString) {
        self.password = Some(password);
    }

    pub fn has_password(&self) -> bool {
        self.password.is_some()
    }

    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    pub fn start(&mut self, about: About, job: Job, config: &Arc<Config>) -> Started {
        let lane = job.lane();
        self.last_revision += 1;
        let started = Started {
            ticket: Ticket {
                about,
                lane,
                revision: self.last_revision,
            },
            progress: Progress::default(),
        };
        if !lane.keeps_every_job() {
            self.cancel(lane);
            self.wanted.insert(lane, started.clone());
        }
        let assignment = Assignment {
            ticket: started.ticket.clone(),
            progress: started.progress.clone(),
            config: config.clone(),
            password: self.password.clone(),
            events: self.events.clone(),
        };
        let queue = self.queues.entry(lane).or_insert_with(start_thread);
        if queue.send(Order { assignment, job }).is_ok() {
            self.unfinished += 1;
        }
        started
    }

    pub fn cancel(&mut self, lane: Lane) {
        if let Some(job) = self.wanted.remove(&lane) {
            job.progress.cancel();
        }
    }

    /// Cancels whatever is being found out about a file or a load. Errands and work go on.
    pub fn forget(&mut self, about: &About) {
        for (_, job) in self.wanted.extract_if(|_, job| job.ticket.about == *about) {
            job.progress.cancel();
        }
    }

    /// The one way to a reply, and so the one place where stale replies are dropped.
    pub fn open(&mut self, envelope: Envelope) -> Option<Reply> {
        if envelope.is_last {
            self.unfinished -= 1;
        }
        let ticket = &envelope.ticket;
        let newest = self.wanted.get(&ticket.lane).map(|job| &job.ticket);
        if ticket.lane.keeps_every_job() || newest == Some(ticket) {
            envelope.reply
        } else {
            None
        }
    }
}

fn start_thread() -> Sender<Order> {
    let (queue, orders) = crossbeam_channel::unbounded::<Order>();
    std::thread::spawn(move || {
        let mut worker = Worker::default();
        for Order { assignment, job } in orders {
            let reply = carry_out(job, &assignment, &mut worker);
            assignment.end(reply);
        }
    });
    queue
}

fn carry_out(job: Job, assignment: &Assignment, worker: &mut Worker) -> Option<Reply> {
    if assignment.progress.is_cancelled() && !assignment.ticket.lane.keeps_every_job() {
        return None;
    }
    match catch_unwind(AssertUnwindSafe(|| perform(job, assignment, worker))) {
        Ok(Ok(reply)) => reply,
        Ok(Err(problem)) => Some(Reply::Failed(problem)),
        Err(_) => {
            // The panic may have left its connection in the middle of something.
            *worker = Worker::default();
            Some(Reply::Panicked)
        }
    }
}
