//! The one way in for the console and the commands: an operator's connection, and what it can do.
//!
//! The work is done by the steps that the methods call.

use super::commit::{self, Goal, Review, Undone};
use super::context::{Context, current_user};
use super::inbox::{self, Assessment, Item, Job, KnownLoads, Status};
use super::policy::Consent;
use super::prune::{Pruned, prune};
use super::retry::Retries;
use super::run::{Report, Runner};
use super::{destination, drafts, entries, export, stage};
use crate::config::Config;
use crate::control::{ControlFile, Entries, Entry};
use crate::error::{Error, Result, refuse};
use crate::landing;
use crate::ledger::{self, Detail, Ledger, Load, Loads};
use crate::plan::{CellError, Correction, Destination, Plan, TableName};
use crate::progress::Progress;
use crate::source::Source;
use crate::target::{self, Access, Finding, Target};
use secrecy::SecretString;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub struct Loader {
    context: Context,
    target: Box<dyn Target>,
}

/// What an operator says that a cell of a load should read.
#[derive(Debug, Clone, PartialEq)]
pub struct CellCorrection {
    /// Which of the load's sources.
    pub part: usize,
    pub line: u64,
    pub column: String,
    pub old: String,
    pub new: String,
}

/// Hears what became of each file, as soon as that is final.
type Tell<'a> = &'a mut dyn FnMut(Report);

impl Loader {
    /// A server that says "not now" is asked again. One that does not answer is reported at once.
    pub fn open(
        config: Arc<Config>,
        password: Option<SecretString>,
        access: Access,
        progress: Progress,
    ) -> Result<Self> {
        if config.read_only && access == Access::Write {
            return Err(Error::read_only());
        }
        let mut retries = Retries::default();
        let mut target = loop {
            match target::open(&config.target, password.clone(), access, progress.clone()) {
                Err(busy @ Error::Busy(_)) => retries.wait(busy, &progress)?,
                opened => break opened?,
            }
        };
        let ledger = Ledger::open(&mut *target, access)?;
        let context = Context {
            config,
            ledger,
            progress,
            who: current_user(),
        };
        Ok(Self { context, target })
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.context.config
    }

    /// From now on, work shows in `progress` and stops at its cancel.
    pub fn report_to(&mut self, progress: Progress) {
        self.target.report_to(progress.clone());
        self.context.progress = progress;
    }

    /// If not, the ledger is missing or old, and a loader that is kept would not see that change.
    pub fn is_up_to_date(&self) -> bool {
        self.context.ledger.is_up_to_date()
    }

    // Entries and their tables.

    pub fn entries(&mut self) -> Result<Entries> {
        entries::all_entries(&self.context.config, &mut *self.target)
    }

    /// The control table's entries, and those of existing tables.
    pub fn database_entries(&mut self) -> Result<ControlFile> {
        entries::database_entries(&self.context.config, &mut *self.target)
    }

    /// The versions that the control table has.
    pub fn versions(&mut self) -> Result<Vec<String>> {
        entries::versions(&self.context.config, &mut *self.target)
    }

    pub fn destination(&mut self, entry: &Entry) -> Result<Destination> {
        destination::destination(&self.context, &mut *self.target, entry)
    }

    pub fn diagnose(&mut self, tables: &[TableName]) -> Result<Vec<Finding>> {
        self.target.diagnose(tables)
    }

    // What has been loaded.

    pub fn load(&mut self, id: i64) -> Result<Load> {
        self.loads().get(id)
    }

    /// The load that a number, or `last`, names.
    pub fn find(&mut self, word: &str) -> Result<Load> {
        if word == "last" {
            let who = self.context.who.clone();
            let newest = self.loads().newest_by(&who)?;
            return newest.ok_or_else(|| Error::Refused(format!("{who} has no loads yet")));
        }
        match word.parse() {
            Ok(id) => self.load(id),
            Err(_) => Err(Error::Setup(format!(
                "`{word}` is not a load: give its number, or `last`"
            ))),
        }
    }

    /// The newest loads, oldest first.
    pub fn history(&mut self, most: u64) -> Result<Vec<Load>> {
        self.loads().newest(most)
    }

    /// Every load that may be about a file in the landing folder.
    pub fn loads_of_waiting_files(&mut self) -> Result<Vec<Load>> {
        let files_are_kept = self.context.config.keep_files;
        self.loads().of_waiting_files(files_are_kept)
    }

    /// Empty for a load that was never staged.
    pub fn detail(&mut self, id: i64) -> Result<Detail> {
        Ok(self.loads().detail(id)?.unwrap_or_default())
    }

    pub fn review(&mut self, id: i64) -> Result<Review> {
        commit::review(&self.context, &mut *self.target, id)
    }

    pub fn error_page(
        &mut self,
        id: i64,
        group: Option<usize>,
        page: Range<u64>,
    ) -> Result<Vec<CellError>> {
        self.context
            .ledger
            .errors(&mut *self.target)
            .page(id, group, page)
    }

    pub fn each_error(
        &mut self,
        id: i64,
        visit: impl FnMut(CellError) -> Result<()>,
    ) -> Result<()> {
        self.context
            .ledger
            .errors(&mut *self.target)
            .each(id, visit)
    }

    pub fn export_errors(
        &mut self,
        load: &Load,
        out: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        export::export_errors(&self.context, &mut *self.target, load, out)
    }

    pub fn corrections_of(&mut self, item: &Item) -> Result<Vec<Correction>> {
        stage::corrections_for(&self.context, &mut *self.target, item)
    }

    /// How `item` would be read by its entry, and where its rows would go.
    pub fn plan(&mut self, item: &Item) -> Result<(Plan, Destination)> {
        if let Status::Unreadable(problem) = &item.status {
            refuse!("{problem}");
        }
        let entry = item.matched.required()?;
        let destination = self.destination(entry)?;
        self.context
            .progress
            .start(&item.label(), "checking", item.file.stamp.size);
        let plan = stage::plan_item(
            &self.context,
            &mut *self.target,
            item,
            entry,
            &destination,
            false,
        )?;
        Ok((plan, destination))
    }

    /// As `load::assess`, with the ledger at hand to settle the order of names.
    pub fn assess(&mut self, items: &[Item], loads: &[Load]) -> Result<Vec<Assessment>> {
        let config = self.context.config.clone();
        let mut earlier_names = |entry: &Entry| self.loads().deliveries_of_entry(entry.name());
        inbox::assess_with(&config, items, loads, &mut earlier_names)
    }

    /// Gives mended rejects the entry of their load, where their name leads to none.
    pub fn trace_rejects(&mut self, items: &mut [Item], entries: &Entries) -> Result<()> {
        for item in items.iter_mut().filter(|item| item.entry().is_none()) {
            if let Some(id) = item.mends
                && let Some(load) = self.loads().find(id)?
            {
                inbox::trace_rejects(item, entries, &load);
            }
        }
        Ok(())
    }

    // Loading.

    /// Whether `finish_earlier_runs` has anything to do, an upgrade of the ledger included.
    pub fn has_unfinished_work(&mut self) -> Result<bool> {
        Ok(self.context.ledger.is_old() || !self.loads().in_progress()?.is_empty())
    }

    /// Does what crashed or interrupted runs left undone. Files are listed after this.
    pub fn finish_earlier_runs(&mut self, tell: Tell) -> Result<()> {
        Runner::new(&self.context, &mut *self.target, tell).finish_earlier_runs()
    }

    /// Drafts and saves entries for the `items` that have none, or one with neither columns nor a
    /// table. Returns why it could not, for each file that is left so.
    pub fn draft_unmatched(
        &mut self,
        entries: &Entries,
        items: &[Item],
    ) -> Result<HashMap<Source, String>> {
        drafts::draft_unmatched(&self.context, &mut *self.target, entries, items)
    }

    /// Loads `chosen`. `waiting` is the whole landing folder, where their other parts may be.
    pub fn run(
        &mut self,
        chosen: Vec<Item>,
        waiting: &[Item],
        goal: Goal,
        tell: Tell,
    ) -> Result<()> {
        let jobs = self.queue(chosen, waiting)?;
        Runner::new(&self.context, &mut *self.target, tell).run(&jobs, &goal)
    }

    /// Stages `item` afresh with its other parts, by `edited` where that is not its saved entry.
    pub fn restage(
        &mut self,
        item: Item,
        waiting: &[Item],
        edited: Option<Entry>,
        widens: bool,
        tell: Tell,
    ) -> Result<()> {
        let mut jobs = self.queue(vec![item], waiting)?;
        for job in &mut jobs {
            if let Job::Load(request) = job {
                request.edited = edited.clone();
                request.widens = widens;
                request.may_reuse = false;
            }
        }
        Runner::new(&self.context, &mut *self.target, tell).run(&jobs, &Goal::Stage)
    }

    /// Stages the archived files of a load, or `with` in their place, to take that load's place.
    pub fn reload(&mut self, id: i64, with: Option<Item>, goal: Goal, tell: Tell) -> Result<()> {
        let load = self.load(id)?;
        let entries = self.entries()?;
        let request =
            commit::reload_request(&self.context, &mut *self.target, &entries, &load, with)?;
        let job = Job::Load(Box::new(request));
        Runner::new(&self.context, &mut *self.target, tell).run(&[job], &goal)
    }

    pub fn commit(&mut self, id: i64, consent: Consent, tell: Tell) -> Result<()> {
        self.context.progress.check()?;
        let load = self.load(id)?;
        let entries = self.entries()?;
        Runner::new(&self.context, &mut *self.target, tell).commit(&load, consent, &entries)
    }

    /// Drops what a load staged. Its file stays where it is.
    pub fn discard(&mut self, id: i64) -> Result<Load> {
        commit::discard(&self.context, &mut *self.target, id)
    }

    /// Moves a file into a subfolder, and discards its loads. Returns its new path.
    pub fn set_aside(&mut self, item: &Item) -> Result<PathBuf> {
        for load in self.loads_of_waiting_files()? {
            let is_its = load.sources.iter().any(|source| {
                inbox::source_of(&self.context.config, source).path == item.file.path
            });
            if is_its && load.state.is_unfinished() {
                self.discard(load.id)?;
            }
        }
        landing::set_aside(&self.context.config, &item.file)
    }

    /// The correction holds from the next staging on. The file never changes.
    pub fn correct(&mut self, load: &Load, cell: CellCorrection) -> Result<()> {
        let Some(source) = load.sources.get(cell.part) else {
            refuse!("load {} has no such source", load.id);
        };
        let correction = Correction {
            line: cell.line,
            column: cell.column,
            old: cell.old,
            new: cell.new,
            by: self.context.who.clone(),
            at: ledger::now(),
        };
        ledger::corrections::add(&mut *self.target, &source.hash, &correction)
    }

    // Taking back.

    /// Returns the load, or why it cannot be undone.
    pub fn check_undo(&mut self, id: i64) -> Result<Load> {
        let entries = self.entries()?;
        commit::check_undo(&self.context, &mut *self.target, &entries, id)
    }

    pub fn undo(&mut self, id: i64) -> Result<Undone> {
        let entries = self.entries()?;
        commit::undo(&self.context, &mut *self.target, &entries, id)
    }

    pub fn prune(&mut self, age: Duration) -> Result<Pruned> {
        prune(&self.context, &mut *self.target, age)
    }

    fn loads(&mut self) -> Loads<'_> {
        self.context.ledger.loads(&mut *self.target)
    }

    fn queue(&mut self, chosen: Vec<Item>, waiting: &[Item]) -> Result<Vec<Job>> {
        let config = self.context.config.clone();
        let loads = self.loads_of_waiting_files()?;
        let known = KnownLoads::new(&config, &loads);
        let mut earlier_names = |entry: &Entry| self.loads().deliveries_of_entry(entry.name());
        inbox::queue(&config, chosen, waiting, &known, &mut earlier_names)
    }
}
