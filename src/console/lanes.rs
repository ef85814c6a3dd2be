//! Background threads. Each does one kind of job, and answers with a change to the console's state.

use super::App;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::load::Session;
use crate::progress::Progress;
use crate::target::Access;
use secrecy::SecretString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use tokio::sync::mpsc::UnboundedSender;

pub enum Event {
    Input(crossterm::event::Event),
    /// From a job that goes on.
    News(Reply),
    /// From a job that has ended; `None` if it has nothing to show.
    Done(Option<Reply>),
    /// A signal, or the end of the terminal.
    Stop,
}

pub type Reply = Box<dyn FnOnce(&mut App) + Send>;
type Job = Box<dyn FnOnce(&mut Worker) -> Option<Reply> + Send>;

type Queue = crossbeam_channel::Sender<(Progress, Job)>;

pub(super) fn reply(change: impl FnOnce(&mut App) + Send + 'static) -> Option<Reply> {
    Some(Box::new(change))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Folder,
    Looks,
    /// Polls the database.
    Ledger,
    /// What the database says about the selected file.
    Destination,
    Review,
    Page,
    View,
    Context,
    /// Passes over a whole file.
    Check,
    Profile,
    Draft,
    Fixes,
    Trial,
    /// What the operator asked for and waits to hear about. None of it is dropped.
    Errand,
    /// The same for what changes the database.
    Work,
}

#[derive(Clone)]
pub(super) struct Settings {
    pub config: Arc<Config>,
    pub password: Option<SecretString>,
}

pub(super) struct Lanes {
    /// Each with its newest job's progress.
    lanes: Vec<(Lane, Queue, Progress)>,
    settings: Arc<Mutex<Settings>>,
    events: UnboundedSender<Event>,
    /// How many jobs have yet to end.
    pub running: usize,
}

/// What a job has to work with. The connection is opened when first needed, and again after it fails.
pub(super) struct Worker {
    pub progress: Progress,
    pub config: Arc<Config>,
    access: Access,
    session: Option<Session>,
    settings: Arc<Mutex<Settings>>,
    events: UnboundedSender<Event>,
}

impl Lanes {
    pub fn new(settings: Settings, events: UnboundedSender<Event>) -> Self {
        Self {
            lanes: Vec::new(),
            settings: Arc::new(Mutex::new(settings)),
            events,
            running: 0,
        }
    }

    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Stops the lane's last job, and drops its answer.
    pub fn cancel(&self, lane: Lane) {
        self.lanes
            .iter()
            .filter(|(own, ..)| *own == lane)
            .for_each(|(.., progress)| progress.cancel());
    }

    /// On most lanes the newest job wins, and the answers of older ones are dropped.
    pub fn run(
        &mut self,
        lane: Lane,
        job: impl FnOnce(&mut Worker) -> Option<Reply> + Send + 'static,
    ) -> Progress {
        let (progress, latest_wins) = (
            Progress::default(),
            !matches!(lane, Lane::Errand | Lane::Work),
        );
        if latest_wins {
            self.cancel(lane);
        }
        let (before, after) = (progress.clone(), progress.clone());
        let job: Job = match latest_wins {
            false => Box::new(job),
            true => Box::new(move |worker| {
                let answer = before.check().ok().and_then(|()| job(worker))?;
                reply(move |app| after.check().map_or((), |()| answer(app)))
            }),
        };
        let index = self
            .lanes
            .iter()
            .position(|(own, ..)| *own == lane)
            .unwrap_or_else(|| self.start(lane));
        self.lanes[index].2 = progress.clone();
        self.running += usize::from(self.lanes[index].1.send((progress.clone(), job)).is_ok());
        progress
    }

    fn start(&mut self, lane: Lane) -> usize {
        let (sender, jobs) = crossbeam_channel::unbounded::<(Progress, Job)>();
        let (settings, events) = (self.settings.clone(), self.events.clone());
        std::thread::spawn(move || {
            let access = if lane == Lane::Work {
                Access::Write
            } else {
                Access::Read
            };
            let mut worker = Worker {
                progress: Progress::default(),
                config: Arc::default(),
                access,
                session: None,
                settings,
                events,
            };
            for (progress, job) in jobs {
                (worker.config, worker.progress) = (worker.settings().config, progress);
                let answer =
                    catch_unwind(AssertUnwindSafe(|| job(&mut worker))).unwrap_or_else(|_| {
                        worker.session = None;
                        reply(move |app| app.after_panic(lane))
                    });
                _ = worker.events.send(Event::Done(answer));
            }
        });
        self.lanes.push((lane, sender, Progress::default()));
        self.lanes.len() - 1
    }
}

impl Worker {
    fn settings(&self) -> Settings {
        self.settings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn with_session<T>(&mut self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let Settings { config, password } = self.settings();
        // A ledger that was not there may have been made since.
        let mut session = match self
            .session
            .take()
            .filter(|session| Arc::ptr_eq(&session.config, &config) && session.ledger.exists())
        {
            Some(session) => session,
            None => Session::open(config, password, self.access, self.progress.clone())?,
        };
        session.report_to(self.progress.clone());
        let done = work(&mut session);
        if !matches!(
            done,
            Err(Error::Unavailable(_) | Error::Setup(_) | Error::Login(_))
        ) {
            self.session = Some(session);
        }
        done
    }

    /// Tells the console something while the job goes on.
    pub fn messenger(&self) -> impl Fn(Reply) + use<> {
        let events = self.events.clone();
        move |news| _ = events.send(Event::News(news))
    }
}
