//! Writes the rows of the next files on connections of their own, while the main one checks and
//! commits in order.
//!
//! Only the writing is early. All that depends on the files before, such as key clashes, waits
//! for the file's turn.

use super::record::{PlannedLoad, record};
use super::take::{Taken, take_files};
use super::write::{Written, write};
use crate::error::{Error, Result};
use crate::ledger::{self, Event, Load, State};
use crate::load::claims::Claims;
use crate::load::context::{Context, LEDGER_LOCK};
use crate::load::destination::destination;
use crate::load::inbox::Request;
use crate::progress::Progress;
use crate::source::Source;
use crate::target::{Target, Transaction, checks};
use crossbeam_channel::{Receiver, RecvTimeoutError};
use std::collections::{HashSet, VecDeque};
use std::time::Duration;

/// How many files are written at once.
const FILES_AT_ONCE: usize = 3;
/// Smaller files take less time to write than a connection takes to open.
const WORTHWHILE_SIZE: u64 = 256 << 10;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct EarlyWrites {
    /// In load order.
    running: VecDeque<Running>,
    idle_connections: Vec<Box<dyn Target>>,
    /// The entries that have had a file staged or committed in this run.
    proven_entries: HashSet<String>,
    /// The file that could not start early. Nothing overtakes it.
    blocker: Option<Source>,
    /// A further connection has failed, so no more are tried.
    is_off: bool,
}

struct Running {
    first_file: Source,
    load: Load,
    progress: Progress,
    ended: Receiver<Ended>,
}

enum Ended {
    Written(Box<Written>, Box<dyn Target>),
    Unconnected(Box<PlannedLoad>),
    Failed(Error),
}

impl EarlyWrites {
    pub fn has_load(&self, id: i64) -> bool {
        self.running.iter().any(|running| running.load.id == id)
    }

    pub fn has_file(&self, name: &str) -> bool {
        let mut sources = self
            .running
            .iter()
            .flat_map(|running| &running.load.sources);
        sources.any(|source| source.name == name)
    }

    /// Starts on as many of `upcoming` as may go at once. It is the turn of the first of them.
    pub fn start<'a>(
        &mut self,
        context: &Context,
        target: &mut dyn Target,
        claims: &mut Claims,
        upcoming: impl Iterator<Item = &'a Request>,
    ) {
        let window = self.window(upcoming);
        let mut items = window.iter().flat_map(|request| &request.items);
        let is_worthwhile =
            window.len() > 1 && items.any(|item| item.file.stamp.size >= WORTHWHILE_SIZE);
        let mut started = self.running.iter().zip(&window);
        let is_in_step = started.all(|(running, request)| running.is_for(request));
        if self.is_off || !is_worthwhile || !is_in_step {
            return;
        }
        for request in window.into_iter().skip(self.running.len()) {
            let Some(connection) = self.idle_connections.pop().or_else(|| target.another()) else {
                return;
            };
            // Whatever stops a file now is found again, and reported, in its turn.
            let Ok(Some(planned)) = record_early(context, target, claims, request) else {
                self.blocker = Some(first_file(request));
                return;
            };
            let progress = context.progress.branch();
            self.running
                .push_back(Running::start(request, planned, connection, progress));
        }
    }

    /// Waits for the rows of `request`, if they were started early and are still what its turn
    /// would write.
    pub(super) fn collect(
        &mut self,
        context: &Context,
        target: &mut dyn Target,
        claims: &mut Claims,
        request: &Request,
    ) -> Result<Option<Written>> {
        let Some(running) = self.running.pop_front_if(|running| running.is_for(request)) else {
            return Ok(None);
        };
        let written = match running.wait(&context.progress) {
            Ended::Written(written, connection) => {
                self.idle_connections.push(connection);
                context.progress.step("checking");
                Some(*written)
            }
            Ended::Unconnected(planned) => {
                self.is_off = true;
                Some(write(target, &context.progress, *planned)?)
            }
            // Being early may be the cause: the server had no room for several files, say.
            Ended::Failed(Error::Database(_)) => None,
            Ended::Failed(error) => return Err(error),
        };
        // A lost connection takes its claims with it, and a colleague may have cleaned up since.
        claims.take_sources(target, &running.load)?;
        if let Some(written) = written
            && context.ledger.loads(target).get(running.load.id)?.state == State::Staging
            && destination(context, target, request.entry_to_use())? == written.planned.destination
        {
            return Ok(Some(written));
        }
        running.give_up(context, target, "staged again");
        Ok(None)
    }

    pub fn end_turn(
        &mut self,
        context: &Context,
        target: &mut dyn Target,
        request: &Request,
        went_through: bool,
    ) {
        if went_through {
            self.proven_entries.insert(request.entry.name().to_owned());
        }
        if let Some(running) = self.running.pop_front_if(|running| running.is_for(request)) {
            running.give_up(context, target, "it has to wait");
        }
    }

    pub fn give_up_all(&mut self, context: &Context, target: &mut dyn Target, note: &str) {
        for running in &self.running {
            running.progress.cancel();
        }
        for running in self.running.drain(..) {
            running.give_up(context, target, note);
        }
    }

    /// The first of `upcoming` that may be written at the same time.
    fn window<'a>(&self, upcoming: impl Iterator<Item = &'a Request>) -> Vec<&'a Request> {
        let mut window: Vec<&Request> = Vec::new();
        for request in upcoming.take(FILES_AT_ONCE) {
            let table = &request.entry.table;
            let shares_table = window
                .iter()
                .any(|other| other.entry.table.eq_ignore_ascii_case(table));
            // An entry's first commit may create the table or settle a date order, and its later
            // files are read by those.
            let is_too_soon = shares_table && !self.proven_entries.contains(request.entry.name());
            if is_too_soon || self.blocker == Some(first_file(request)) {
                break;
            }
            window.push(request);
        }
        window
    }
}

impl Running {
    fn start(
        request: &Request,
        planned: PlannedLoad,
        mut connection: Box<dyn Target>,
        progress: Progress,
    ) -> Self {
        let (sender, ended) = crossbeam_channel::bounded(1);
        let running = Self {
            first_file: first_file(request),
            load: planned.load.clone(),
            progress: progress.clone(),
            ended,
        };
        progress.start(&request.label(), "connecting", 0);
        connection.report_to(progress.clone());
        std::thread::spawn(move || sender.send(write_early(connection, &progress, planned)));
        running
    }

    fn is_for(&self, request: &Request) -> bool {
        self.first_file == first_file(request)
    }

    /// Shows its progress in `shown` meanwhile.
    fn wait(&self, shown: &Progress) -> Ended {
        loop {
            shown.update(|sample| *sample = self.progress.sample());
            match self.ended.recv_timeout(PROGRESS_INTERVAL) {
                Ok(ended) => return ended,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Ended::Failed(Error::Refused("staging stopped unfinished".into()));
                }
            }
        }
    }

    /// What cannot be dropped now is dropped by the next run.
    fn give_up(self, context: &Context, target: &mut dyn Target, note: &str) {
        self.progress.cancel();
        self.ended.recv().ok();
        let id = self.load.id;
        context
            .despite_cancel(target, |target| discard(context, target, id, note))
            .ok();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn first_file(request: &Request) -> Source {
    request.items[0].source()
}

/// `None` for files that have a load already, which their turn may find still good.
fn record_early(
    context: &Context,
    target: &mut dyn Target,
    claims: &mut Claims,
    request: &Request,
) -> Result<Option<PlannedLoad>> {
    match take_files(context, target, claims, request)? {
        Taken::Files(unfinished) if unfinished.is_empty() => {
            let destination = destination(context, target, request.entry_to_use())?;
            Ok(Some(record(
                context,
                target,
                request,
                unfinished,
                destination,
            )?))
        }
        Taken::Files(_) | Taken::AlreadyCommitted(_) => Ok(None),
    }
}

fn write_early(
    mut connection: Box<dyn Target>,
    progress: &Progress,
    planned: PlannedLoad,
) -> Ended {
    if connection.connect().is_err() {
        return Ended::Unconnected(Box::new(planned));
    }
    match write(&mut *connection, progress, planned) {
        Ok(written) => {
            progress.step("waiting its turn");
            Ended::Written(Box::new(written), connection)
        }
        Err(error) => Ended::Failed(error),
    }
}

/// A colleague may have closed the load first, and its writer may have gone on after that. So its
/// rows and errors are dropped whatever its state.
fn discard(context: &Context, target: &mut dyn Target, id: i64, note: &str) -> Result<()> {
    let mut transaction = Transaction::begin(target, LEDGER_LOCK)?;
    let mut load = context.ledger.loads(transaction.target()).get(id)?;
    if load.state == State::Staging {
        ledger::advance(&mut transaction, &mut load, Event::Discarded(note))?;
    }
    checks::drop_staging(&mut transaction, id)?;
    ledger::errors::remove(&mut transaction, id)?;
    transaction.commit()
}
