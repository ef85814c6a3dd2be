//! One operator's connection to the database, which every operation goes through.

use super::Destination;
use super::ahead::Ahead;
use crate::config::Config;
use crate::control::{self, Entries, Entry, Origin};
use crate::error::{Error, Result, refuse};
use crate::ledger::{Ledger, Load, LoadSource, Which};
use crate::progress::Progress;
use crate::source::Source;
use crate::target::{self, Access};
use crate::words::list;
use secrecy::SecretString;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub struct Session {
    pub config: Arc<Config>,
    pub ledger: Ledger,
    pub(super) progress: Progress,
    pub(super) who: String,
    /// The names of the files that this session has to itself.
    pub(super) claimed: HashSet<String>,
    pub(super) ahead: Ahead,
    /// The load that was staged last, and its rejects file.
    pub(super) gathered_rejects: Option<(i64, Vec<u8>)>,
}

impl Session {
    pub fn open(
        config: Arc<Config>,
        password: Option<SecretString>,
        access: Access,
        progress: Progress,
    ) -> Result<Self> {
        if config.read_only && access == Access::Write {
            return Err(Error::read_only());
        }
        let ledger = Ledger::open(
            target::open(&config.target, password, access, progress.clone())?,
            access,
        )?;
        let who = format!(
            "{}@{}",
            whoami::username().unwrap_or("someone".into()),
            whoami::hostname().unwrap_or("somewhere".into())
        );
        Ok(Self {
            config,
            ledger,
            progress,
            who,
            claimed: HashSet::new(),
            ahead: Ahead::default(),
            gathered_rejects: None,
        })
    }

    /// Returns the one that it reported to before.
    pub fn report_to(&mut self, progress: Progress) -> Progress {
        self.ledger.target.report_to(progress.clone());
        std::mem::replace(&mut self.progress, progress)
    }

    /// The control file's entries alone, for when there is no database.
    pub fn own_entries(config: &Config) -> Result<Entries> {
        Entries::new(
            control::file::read(&config.control)?,
            Vec::new(),
            Vec::new(),
        )
    }

    pub fn entries(&mut self) -> Result<Entries> {
        let own = control::file::read(&self.config.control)?;
        let found = self.database_entries_and_slips()?;
        Entries::new(own, found.entries, found.slips)
    }

    /// The control table's entries, and those of existing tables.
    pub fn database_entries(&mut self) -> Result<Vec<Entry>> {
        let found = self.database_entries_and_slips()?;
        match found.slips.into_iter().next() {
            Some(slip) => Err(Error::Setup(slip.problem)),
            None => Ok(found.entries),
        }
    }

    fn database_entries_and_slips(&mut self) -> Result<control::ControlFile> {
        let (config, mut found) = (self.config.clone(), control::ControlFile::default());
        if let Some(section) = &config.control_table {
            let (table, rows) = (
                &section.own,
                target::control_table::read(&mut *self.ledger.target, &section.own)?,
            );
            let (rows, others): (Vec<_>, Vec<_>) = rows
                .into_iter()
                .partition(|(version, _)| *version == table.version);
            if rows.is_empty() {
                let versions = list(versions_among(others));
                return Err(Error::Setup(format!(
                    "{} has no version {}, only {versions}",
                    table.name, table.version
                )));
            }
            let rows = rows.into_iter().map(|(_, row)| row).collect();
            found = control::table::entries(
                rows,
                &section.options,
                table.schema.as_deref(),
                &table.version,
                &table.types,
            );
        }
        if let Some(section) = &config.existing_tables {
            let schema = section.own.schema.as_deref();
            let control_table = config
                .control_table
                .as_ref()
                .and_then(|section| crate::plan::TableName::parts(&section.own.name).pop());
            let tables = self
                .ledger
                .target
                .tables(schema)?
                .into_iter()
                .filter(|name| {
                    !control_table
                        .as_ref()
                        .is_some_and(|own| own.eq_ignore_ascii_case(name))
                });
            let masks =
                control::names::masks(section.own.tables.as_deref().unwrap_or(&["*".into()]))?;
            found
                .entries
                .extend(tables.filter(|name| masks.is_match(name)).map(|name| {
                    let whole = if name.contains(['.', '[', '"']) {
                        format!("[{}]", name.replace(']', "]]"))
                    } else {
                        name.clone()
                    };
                    let table = schema.map_or(whole.clone(), |schema| format!("{schema}.{whole}"));
                    Entry {
                        name: Some(name),
                        table,
                        origin: Origin::ExistingTable,
                        ..section.options.clone()
                    }
                }));
        }
        Ok(found)
    }

    /// The versions that the control table has.
    pub fn versions(&mut self) -> Result<Vec<String>> {
        let Some(section) = &self.config.control_table else {
            return Ok(Vec::new());
        };
        target::control_table::read(&mut *self.ledger.target, &section.own).map(versions_among)
    }

    /// What the database and the entry's earlier loads have to say about its next file.
    pub fn destination(&mut self, entry: &Entry) -> Result<Destination> {
        let target = &mut *self.ledger.target;
        let name = target.resolve(&entry.table)?;
        let mut destination = Destination {
            table: target.describe(&name)?,
            name,
            charset: target.charset(),
            ..super::unknown_destination(&self.config)
        };
        if entry.keep_raw {
            destination.raw_table = target.describe(&destination.name.raw())?;
        }
        let earlier = self.ledger.loads(Which::CommittedTo {
            table: &destination.name.key(),
            most: 1,
            entry: Some(entry.name()),
        })?;
        if let Some(last) = earlier.last() {
            let detail = self.ledger.detail(last.id)?;
            destination.settled_under = detail
                .layouts
                .first()
                .and_then(|layout| layout.dialect.delimiter())
                .map(String::from);
            destination.settled = detail.conventions;
        }
        Ok(destination)
    }

    /// The load that a number, or `last`, names.
    pub fn find(&mut self, word: &str) -> Result<Load> {
        match word.parse() {
            Ok(id) => self.ledger.load(id),
            Err(_) if word == "last" => {
                let who = self.who.clone();
                self.ledger
                    .loads(Which::NewestBy(&who))?
                    .pop()
                    .map_or_else(|| refuse!("{who} has no loads yet"), Ok)
            }
            Err(_) => Err(Error::Setup(format!(
                "`{word}` is not a load: give its number, or `last`"
            ))),
        }
    }

    /// Where a load's source is now.
    pub fn source_of(config: &Config, source: &LoadSource) -> Source {
        let path: PathBuf = source.archive_path.as_ref().map_or_else(
            || config.landing.join(&source.name),
            |path| config.archive.join(path),
        );
        Source {
            path,
            inside: source.inside.clone(),
        }
    }

    /// Keeps colleagues off a file until `release`.
    pub(super) fn claim(&mut self, name: &str) -> Result<()> {
        self.ledger.target.claim(&format!("file {name}"))?;
        self.claimed.insert(name.to_owned());
        Ok(())
    }

    pub(super) fn claim_sources(&mut self, load: &Load) -> Result<()> {
        load.sources
            .iter()
            .try_for_each(|source| self.claim(&source.name))
    }

    /// Lets go of every file that is not being written ahead.
    pub(super) fn release(&mut self) {
        self.despite_cancel(|session| {
            for name in session
                .claimed
                .extract_if(|name| !session.ahead.has_file(name))
            {
                session.ledger.target.release(&format!("file {name}"));
            }
        });
    }

    pub(super) fn transaction<T>(
        &mut self,
        subject: &str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.ledger.target.begin(subject)?;
        let done = work(self).and_then(|value| self.ledger.target.commit().map(|()| value));
        if done.is_err() {
            self.despite_cancel(|session| session.ledger.target.rollback());
        }
        done
    }

    /// For cleaning up, and for what must follow a commit.
    pub(super) fn despite_cancel<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let progress = self.report_to(self.progress.uncancellable());
        let done = work(self);
        self.report_to(progress);
        done
    }

    /// Tries `work` again, with back-off, while the database is unavailable.
    pub(super) fn patiently<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        for seconds in [1, 2, 5, 10, 20] {
            match work(self) {
                Err(Error::Unavailable(problem)) => {
                    tracing::warn!("{problem}; trying again in {seconds} s");
                    self.progress.update(|sample| {
                        sample.waiting = Some(format!("{problem}; trying again in {seconds} s"))
                    });
                    self.progress.pause(Duration::from_secs(seconds))?;
                    self.progress.update(|sample| sample.waiting = None);
                }
                done => return done,
            }
        }
        work(self)
    }
}

fn versions_among<T>(rows: Vec<(String, T)>) -> Vec<String> {
    let mut versions: Vec<_> = rows.into_iter().map(|(version, _)| version).collect();
    versions.sort_by(|a, b| control::names::natural_order(a, b));
    versions.dedup();
    versions
}

/// Local time with its offset, as the ledger keeps it.
pub(super) fn now() -> String {
    chrono::Local::now()
        .format("%Y-%m-%d %H:%M:%S%:z")
        .to_string()
}
