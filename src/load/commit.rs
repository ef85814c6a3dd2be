//! Commit and discard. The destination changes only here, with the ledger, in one transaction.

use super::session::now;
use super::{Consent, Hold, Session};
use crate::control::{self, Entry, Mode};
use crate::convert::Moment;
use crate::crash::crash_point;
use crate::error::{Error, Result, refuse};
use crate::ledger::{Correction, Detail, Load, State};
use crate::target::change::Change;
use crate::target::checks::drop_staging;
use std::time::Instant;

/// A load after an attempt to commit it: committed, or held for these reasons.
pub(super) struct Decision {
    pub load: Load,
    pub holds: Vec<Hold>,
    pub detail: Detail,
}

impl Session {
    /// Commits unless something holds the load that `consent` does not lift. Without `consent` it only finds the holds.
    /// The caller has claimed the files, and archives them afterwards.
    pub(super) fn decide(&mut self, load: &Load, consent: Option<Consent>) -> Result<Decision> {
        require_open(load)?;
        let (started, detail) = (Instant::now(), self.ledger.detail(load.id)?);
        let changed = self.changed_source(load);
        self.progress.start(
            &load.files(),
            if consent.is_some() {
                "committing"
            } else {
                "reviewing"
            },
            0,
        );
        let mut sent = false;
        // If the reply to a commit is lost, the next attempt waits for the table's lock and finds the outcome in the ledger.
        let decided = self.patiently(|session| {
            session.transaction(&load.table, |session| {
                let load = session.ledger.load(load.id)?;
                if sent && load.state == State::Committed {
                    return Ok((load, Vec::new()));
                }
                require_open(&load)?;
                let decided =
                    session.decide_in_transaction(load, &detail, changed.clone(), consent, started);
                sent = decided.is_ok();
                crash_point("before commit");
                decided
            })
        });
        match decided {
            Ok((load, holds)) => Ok(Decision {
                load,
                holds,
                detail,
            }),
            // The rows will not go in as they are, so the next run has to stage them afresh.
            Err(Error::Database(problem)) => {
                _ = self.transaction(&load.table, |session| {
                    session.close(load, State::Failed, &problem)
                });
                Err(Error::Database(format!(
                    "the commit failed and changed nothing: {problem}"
                )))
            }
            Err(other) => Err(other),
        }
    }

    fn decide_in_transaction(
        &mut self,
        mut load: Load,
        detail: &Detail,
        changed: Option<Hold>,
        consent: Option<Consent>,
        started: Instant,
    ) -> Result<(Load, Vec<Hold>)> {
        let standing = self.standing(&load, detail)?;
        let change = self.change(
            &load,
            detail,
            &standing.name,
            standing.table.as_ref(),
            &standing.supersedes,
        );
        let replaced = if load.mode.replaces() {
            change.preview_effect(&mut *self.ledger.target, 0)?.removed
        } else {
            0
        };
        let mut holds: Vec<Hold> = changed
            .into_iter()
            .chain(self.holds(&load, detail, &standing, replaced)?)
            .collect();
        holds.retain(|hold| !hold.is_lifted_by(consent.unwrap_or_default()));
        if !holds.is_empty() || consent.is_none() {
            let note = holds
                .iter()
                .map(Hold::to_string)
                .collect::<Vec<_>>()
                .join("; ");
            (load.state, load.note) = if holds.is_empty() {
                (State::Staged, None)
            } else {
                (State::Held, Some(note))
            };
            return self.ledger.save(&load, None).map(|()| (load, holds));
        }
        load.effect = change.apply(
            &mut crate::target::Transaction::unguarded(&mut *self.ledger.target),
            Moment::now(),
            load.counts.staged,
            replaced,
        )?;
        crash_point("rows moved");
        if detail.entry.keep_raw {
            self.keep_raw(&change)?;
        }
        detail
            .entry
            .after_sql
            .iter()
            .try_for_each(|sql| self.ledger.target.run_site_sql(sql, load.id))?;
        for id in &standing.supersedes {
            let old = self.ledger.load(*id)?;
            self.ledger.save(
                &Load {
                    state: State::Superseded,
                    note: Some(format!("by load {}", load.id)),
                    ..old
                },
                None,
            )?;
        }
        (load.state, load.note, load.committed_by, load.committed_at) =
            (State::Committed, None, Some(self.who.clone()), Some(now()));
        load.commit_ms = started.elapsed().as_millis() as u64;
        load.sources
            .iter_mut()
            .for_each(|source| source.is_pending = true);
        self.ledger.save_sources(&load)?;
        self.ledger.save(&load, None).map(|()| (load, Vec::new()))
    }

    /// Raw text is only ever added, whatever the entry's mode: `prune` removes it.
    fn keep_raw(&mut self, change: &Change) -> Result<()> {
        let (name, staging, entry) = (
            change.name.raw(),
            change.staging.raw(),
            Entry {
                mode: Mode::Append,
                ..Entry::default()
            },
        );
        let table = self.ledger.target.describe(&name)?;
        let raw = Change {
            entry: &entry,
            name: &name,
            table: table.as_ref(),
            staging: &staging,
            supersedes: &[],
            widens: false,
            ..*change
        };
        raw.apply(
            &mut crate::target::Transaction::unguarded(&mut *self.ledger.target),
            Moment::now(),
            0,
            0,
        )
        .map(drop)
    }

    /// Writes the columns that `add_new_columns` gave the table into the control file too.
    pub(super) fn save_added_columns(&self, detail: &Detail) -> Result<()> {
        if detail.added.is_empty() {
            return Ok(());
        }
        let saved = control::file::read(&self.config.control)?.entries;
        let Some(old) = saved.iter().find(|entry| {
            entry.name() == detail.entry.name() && entry.pattern == detail.entry.pattern
        }) else {
            return Ok(());
        };
        let mut new = old.clone();
        new.columns.extend(
            detail
                .added
                .iter()
                .filter(|added| {
                    !old.columns.is_empty()
                        && old.columns.iter().all(|column| column.name != added.name)
                })
                .cloned(),
        );
        control::file::save(&self.config.control, Some(old), &new).map(drop)
    }

    /// Drops what a load staged. Its file stays where it is.
    pub fn discard(&mut self, id: i64) -> Result<Load> {
        let load = self.ledger.load(id)?;
        let discarded = self.claim_sources(&load).and_then(|()| {
            self.transaction(&load.table, |session| {
                require_open(&session.ledger.load(id)?)?;
                session.close(&load, State::Discarded, &format!("by {}", session.who))
            })
        });
        self.release();
        discarded.and_then(|()| self.ledger.load(id))
    }

    /// Ends a load that is not committed. Call it in a transaction.
    pub(super) fn close(&mut self, load: &Load, state: State, note: &str) -> Result<()> {
        let load = self.ledger.load(load.id)?;
        if load.state != State::Staging && !load.state.is_open() {
            return Ok(());
        }
        drop_staging(
            &mut crate::target::Transaction::unguarded(&mut *self.ledger.target),
            load.id,
        )?;
        // Each restaging would otherwise leave up to a million rows behind.
        if state != State::Failed || load.state == State::Staging {
            self.ledger.remove_errors(load.id)?;
        }
        self.ledger.save(
            &Load {
                state,
                note: Some(note.into()),
                ..load
            },
            None,
        )
    }

    /// Records that a cell of a load's source reads `new`. It holds from the next staging on; the file never changes.
    pub fn correct(
        &mut self,
        load: &Load,
        part: usize,
        line: u64,
        column: &str,
        old: &str,
        new: &str,
    ) -> Result<()> {
        let Some(source) = load.sources.get(part) else {
            refuse!("load {} has no such source", load.id)
        };
        let correction = Correction {
            line,
            column: column.into(),
            old: old.into(),
            new: new.into(),
            by: self.who.clone(),
            at: now(),
        };
        self.ledger.add_correction(&source.hash, &correction)
    }
}

fn require_open(load: &Load) -> Result<()> {
    match load.state {
        State::Staged | State::Held => Ok(()),
        State::Staging => refuse!(
            "load {} is still being staged by {}",
            load.id,
            load.started_by
        ),
        State::Failed => refuse!("load {} has already failed; load its file again", load.id),
        state => refuse!("load {} is already {}", load.id, state.name()),
    }
}
