//! Writes the rows of the next files on connections of their own, while the session checks and commits in order.
//!
//! Only the writing is early. All that depends on the files before, such as key clashes, waits for the file's turn.

use super::stage::unfinished;
use super::write::{Recorded, Written};
use super::{Request, Session, Status};
use crate::error::{Error, Result};
use crate::ledger::{Ledger, Load, State};
use crate::progress::Progress;
use crate::target::{Access, Target, checks};
use crossbeam_channel::{Receiver, RecvTimeoutError};
use std::collections::{HashSet, VecDeque};
use std::time::Duration;

/// How many files are written at once.
const FILES: usize = 3;
/// Smaller files take less time to write than a connection takes to open.
const WORTHWHILE: u64 = 256 << 10;

#[derive(Default)]
pub(super) struct Ahead {
    /// In load order.
    running: VecDeque<Running>,
    idle: Vec<Box<dyn Target>>,
    /// The entries that have had a file staged or committed in this run.
    proven: HashSet<String>,
    /// The file that could not start early. Nothing overtakes it.
    blocker: Option<String>,
    /// A further connection has failed, so no more are tried.
    is_off: bool,
}

struct Running {
    label: String,
    load: Load,
    progress: Progress,
    ended: Receiver<Ended>,
}

enum Ended {
    Written(Box<Written>, Box<dyn Target>),
    Unconnected(Box<Recorded>),
    Failed(Error),
}

impl Ahead {
    pub fn has_load(&self, id: i64) -> bool {
        self.running.iter().any(|running| running.load.id == id)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.running
            .iter()
            .flat_map(|running| &running.load.sources)
            .any(|source| source.name == name)
    }

    /// The first of `upcoming` that may be written at the same time.
    fn window<'a>(&self, upcoming: impl Iterator<Item = &'a Request>) -> Vec<&'a Request> {
        let mut window: Vec<&Request> = Vec::new();
        for request in upcoming.take(FILES) {
            // An entry's first commit may create the table or settle a date order, which its later files are read by.
            let shares_table = window.iter().any(|earlier| {
                earlier
                    .entry
                    .table
                    .eq_ignore_ascii_case(&request.entry.table)
            });
            if (shares_table && !self.proven.contains(request.entry.name()))
                || request
                    .items
                    .iter()
                    .chain(&request.obsolete)
                    .any(|item| item.status != Status::Ready)
                || self.blocker == Some(request.label())
            {
                break;
            }
            window.push(request);
        }
        window
    }
}

impl Session {
    /// Starts on as many of `upcoming` as may go at once. The first of them is the one whose turn it is.
    pub(super) fn look_ahead<'a>(&mut self, upcoming: impl Iterator<Item = &'a Request>) {
        let (window, running) = (self.ahead.window(upcoming), &self.ahead.running);
        let is_large = |request: &&Request| {
            request
                .items
                .iter()
                .any(|item| item.file.stamp.size >= WORTHWHILE)
        };
        let is_in_step = running
            .iter()
            .zip(&window)
            .all(|(running, request)| running.label == request.label());
        if self.ahead.is_off || window.len() < 2 || !window.iter().any(is_large) || !is_in_step {
            return;
        }
        for request in window.into_iter().skip(running.len()) {
            let Some(target) = self
                .ahead
                .idle
                .pop()
                .or_else(|| self.ledger.target.another())
            else {
                return;
            };
            // Whatever stops a file now is found again, and reported, in its turn.
            match self.record_early(request) {
                Ok(Some(recorded)) => self.ahead.running.push_back(Running::start(
                    request.label(),
                    recorded,
                    target,
                    self.progress.branch(),
                )),
                _ => return self.ahead.blocker = Some(request.label()),
            }
        }
    }

    /// `None` for a file with an open load, which its turn may find still good.
    fn record_early(&mut self, request: &Request) -> Result<Option<Recorded>> {
        let earlier = self.take_files(request)?;
        if !unfinished(&earlier).is_empty() {
            return Ok(None);
        }
        let destination = self.destination(request.entry_to_use())?;
        self.record(request, &earlier, destination).map(Some)
    }

    /// Waits for the rows of `request`, if they were started early and are what its turn would have written.
    pub(super) fn written_ahead(&mut self, request: &Request) -> Result<Option<Written>> {
        let Some(running) = self
            .ahead
            .running
            .pop_front_if(|running| running.label == request.label())
        else {
            return Ok(None);
        };
        let written = match running.wait(&self.progress) {
            // Being early may be the cause: the server had no room for several files, say.
            Ended::Failed(Error::Database(_)) => None,
            Ended::Failed(error) => return Err(error),
            Ended::Written(written, target) => {
                self.ahead.idle.push(target);
                self.progress.step("checking");
                Some(*written)
            }
            Ended::Unconnected(recorded) => {
                self.ahead.is_off = true;
                Some(recorded.write(&mut self.ledger, &self.progress)?)
            }
        };
        // A lost connection takes its claims with it, and a colleague may have cleaned up since.
        self.claim_sources(&running.load)?;
        if let Some(written) = written
            && self.ledger.load(running.load.id)?.state == State::Staging
            && self.destination(request.entry_to_use())? == written.recorded.destination
        {
            return Ok(Some(written));
        }
        self.give_up(running, "staged again");
        Ok(None)
    }

    /// Ends the turn of `request`.
    pub(super) fn pass(&mut self, request: &Request, went_through: bool) {
        self.ahead
            .proven
            .extend(went_through.then(|| request.entry.name().to_owned()));
        if let Some(running) = self
            .ahead
            .running
            .pop_front_if(|running| running.label == request.label())
        {
            self.give_up(running, "it has to wait");
        }
    }

    pub(super) fn give_up_ahead(&mut self, note: &str) {
        self.ahead
            .running
            .iter()
            .for_each(|running| running.progress.cancel());
        while let Some(running) = self.ahead.running.pop_front() {
            self.give_up(running, note);
        }
    }

    /// Ends a run: nothing goes on, and the extra connections close.
    pub(super) fn stop_ahead(&mut self) {
        self.give_up_ahead("the run ended before its turn");
        self.ahead = Ahead::default();
        self.release();
    }

    /// What cannot be dropped now is dropped by the next run.
    fn give_up(&mut self, running: Running, note: &str) {
        running.progress.cancel();
        _ = running.ended.recv();
        let wipe = |session: &mut Self| {
            session.close(&running.load, State::Discarded, note)?;
            // If a colleague closed it first, its writer may have gone on after that.
            checks::drop_staging(
                &mut crate::target::Transaction::unguarded(&mut *session.ledger.target),
                running.load.id,
            )?;
            session.ledger.remove_errors(running.load.id)
        };
        _ = self.despite_cancel(|session| session.transaction("loads", wipe));
    }
}

impl Running {
    fn start(
        label: String,
        recorded: Recorded,
        mut target: Box<dyn Target>,
        progress: Progress,
    ) -> Self {
        let (load, (sender, ended)) = (recorded.load.clone(), crossbeam_channel::bounded(1));
        progress.start(&label, "connecting", 0);
        target.report_to(progress.clone());
        let own = progress.clone();
        std::thread::spawn(move || {
            sender.send(match Ledger::open(target, Access::Write) {
                Err(_) => Ended::Unconnected(Box::new(recorded)),
                Ok(mut ledger) => match recorded
                    .write(&mut ledger, &own)
                    .inspect(|_| own.step("waiting its turn"))
                {
                    Ok(written) => Ended::Written(Box::new(written), ledger.target),
                    Err(error) => Ended::Failed(error),
                },
            })
        });
        Self {
            label,
            load,
            progress,
            ended,
        }
    }

    /// Shows its progress in `shown`.
    fn wait(&self, shown: &Progress) -> Ended {
        loop {
            shown.update(|sample| *sample = self.progress.sample());
            match self.ended.recv_timeout(Duration::from_millis(40)) {
                Ok(ended) => return ended,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Ended::Failed(Error::Refused("staging stopped unfinished".into()));
                }
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
