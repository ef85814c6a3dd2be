//! Changing what was committed: reload, undo and prune.

use super::{Item, Request, Session, Status};
use crate::control::{Entries, Entry, Lineage, Match, Mode};
use crate::error::{Error, Result, refuse};
use crate::landing::{Landed, Stamp};
use crate::ledger::{Load, State, Which};
use crate::plan::Table;
use crate::target::change;
use crate::words::{list, plural};
use std::time::Duration;

impl Session {
    /// What stages a load's archived files, or `with` in their place, by today's entry.
    pub fn reload_request(
        &mut self,
        load: &Load,
        entries: &Entries,
        with: Option<Item>,
    ) -> Result<Request> {
        let items = match with {
            Some(item) => vec![item],
            None => self.items_of(load)?,
        };
        let by_name = entries.named(&load.entry).map_or(Match::None, Match::One);
        let matched = by_name
            .or_else(|| Item::entry_for(entries, &items[0].file.name, items[0].inside.as_ref()));
        let Some(entry) = matched.entry() else {
            refuse!("there is no entry {} any more", load.entry)
        };
        let destination = self.destination(entry)?;
        if destination.name.key() != load.table {
            refuse!(
                "load {} went to {}, and its entry now names {}; undo it and load the file again",
                load.id,
                load.table,
                destination.name
            );
        }
        let as_used = if load.mends.is_some() {
            entry.for_mended_rejects()
        } else {
            Entry::clone(entry)
        };
        if let Some(obstacle) =
            self.obstacle_to_reload(load, &as_used, destination.table.as_ref())?
        {
            refuse!("{obstacle}");
        }
        Ok(Request {
            supersedes: Some(load.id),
            ..Request::new(items, entry)
        })
    }

    /// The files that a load read, where they are now.
    pub fn items_of(&self, load: &Load) -> Result<Vec<Item>> {
        let item = |source: &crate::ledger::LoadSource| {
            let path = Self::source_of(&self.config, source).path;
            let Some(stamp) = self.unchanged(source) else {
                let what = if Stamp::of(&path).is_some() {
                    "no longer holds what was loaded"
                } else {
                    "is gone"
                };
                refuse!(
                    "{} {what}; `landfall reload {} --with FILE` takes another file",
                    path.display(),
                    load.id
                )
            };
            let file = Landed {
                path,
                name: source.name.clone(),
                stamp,
                problem: None,
            };
            Ok(Item {
                file,
                inside: source.inside.clone(),
                matched: Match::None,
                mends: load.mends,
                status: Status::Ready,
                is_named: true,
            })
        };
        load.loaded().map(item).collect()
    }

    /// The load that `load` reloads, and the mended rejects that were added to it.
    pub(super) fn superseded_by(&mut self, load: &Load) -> Result<Vec<i64>> {
        load.supersedes
            .map_or(Ok(Vec::new()), |old| self.with_mends(old))
    }

    fn with_mends(&mut self, id: i64) -> Result<Vec<i64>> {
        let mut ids = vec![id];
        let mut next = 0;
        while let Some(id) = ids.get(next).copied() {
            ids.extend(
                self.ledger
                    .loads(Which::Mending(id))?
                    .iter()
                    .filter(|mend| mend.state == State::Committed && mend.id > id)
                    .map(|mend| mend.id),
            );
            next += 1;
        }
        Ok(ids)
    }

    /// A committed load to the same table that came after `load` and does not mend it.
    fn later_load(&mut self, load: &Load, counts: impl Fn(&Load) -> bool) -> Result<Option<Load>> {
        let own = self.with_mends(load.id)?;
        let committed = self.ledger.loads(Which::CommittedTo {
            table: &load.table,
            most: 1000,
            entry: None,
        })?;
        Ok(committed
            .into_iter()
            .rfind(|other| other.id > load.id && !own.contains(&other.id) && counts(other)))
    }

    pub(super) fn obstacle_to_reload(
        &mut self,
        load: &Load,
        entry: &Entry,
        table: Option<&Table>,
    ) -> Result<Option<String>> {
        let (id, has_rows) = (load.id, load.state == State::Committed);
        let can_tell_rows =
            table.is_none_or(|table| table.column(Lineage::LoadId.column()).is_some());
        let later = self.later_load(load, |other| {
            entry.mode != Mode::Append || other.mode.replaces()
        })?;
        Ok(match (load.state, entry.mode, later) {
            (State::Superseded, ..) => Some(format!(
                "load {id} was already superseded {}; reload that one",
                load.note.as_deref().unwrap_or("")
            )),
            (state, ..) if !matches!(state, State::Committed | State::Undone) => Some(format!(
                "load {id} is {}, not committed; load its file instead",
                state.name()
            )),
            (.., Some(later)) => Some(format!(
                "load {} came after load {id}, and a reload would bring back older data; reload {0} instead",
                later.id
            )),
            (_, Mode::Merge, _) if has_rows => Some(format!(
                "a merge cannot be taken back, so load {id} cannot be swapped; `landfall load` on its archived file merges it again"
            )),
            (_, Mode::Append, _) if has_rows && !can_tell_rows && entry.replace_by.is_empty() => {
                Some(format!(
                    "the rows of load {id} cannot be told from the others: {} has no etl_load_id. Add that column for later loads, or set replace_by",
                    load.table
                ))
            }
            _ => None,
        })
    }

    /// Removes a load's rows, and those of its mended rejects. Returns the load and how many rows went.
    pub fn undo(&mut self, id: i64) -> Result<(Load, u64)> {
        let table = self.ledger.load(id)?.table;
        self.transaction(&table, |session| {
            let (load, table) = session.undoable(id)?;
            let ids = session.with_mends(id)?;
            let removed = change::remove_loads(
                &mut crate::target::Transaction::unguarded(&mut *session.ledger.target),
                &table,
                &ids,
            )?;
            for id in ids {
                let note = Some(format!("by {} at {}", session.who, super::session::now()));
                let undone = Load {
                    state: State::Undone,
                    note,
                    ..session.ledger.load(id)?
                };
                session.ledger.save(&undone, None)?;
            }
            tracing::info!(load = id, removed, "undone");
            Ok((
                Load {
                    state: State::Undone,
                    ..load
                },
                removed,
            ))
        })
    }

    /// The load and its table, or why it cannot be undone.
    pub fn undoable(&mut self, id: i64) -> Result<(Load, Table)> {
        let (load, detail) = (self.ledger.load(id)?, self.ledger.detail(id)?);
        if load.state != State::Committed {
            refuse!(
                "load {id} is {}, so it has no rows to remove",
                load.state.name()
            );
        }
        let Some(table) = self
            .standing(&load, &detail)?
            .table
            .filter(|table| table.column(Lineage::LoadId.column()).is_some())
        else {
            refuse!(
                "the rows of load {id} cannot be told from the others: {} has no etl_load_id. Add that column for later loads",
                load.table
            )
        };
        // What a reload of an append removed was the same file's earlier reading.
        let only_its_own = load.mode == Mode::Append && detail.entry.replace_by.is_empty();
        let lost = load.effect.updated + if only_its_own { 0 } else { load.effect.removed };
        if lost > 0 {
            refuse!(
                "load {id} overwrote {}, which an undo cannot bring back; load the earlier file from the archive instead",
                plural(lost, "row")
            );
        }
        if let Some(later) = self.later_load(&load, |other| other.mode != Mode::Append)? {
            refuse!(
                "load {} has since replaced or updated rows of {}, so those of load {id} are no longer as it left them",
                later.id,
                load.table
            );
        }
        if !table.cascades_to.is_empty() {
            refuse!(
                "removing rows of {} would cascade into {}",
                load.table,
                list(&table.cascades_to)
            );
        }
        Ok((load, table))
    }

    /// Removes the listed errors and the raw text of finished loads older than `age`. Returns how many rows of each.
    pub fn prune(&mut self, age: Duration) -> Result<(u64, u64)> {
        let age =
            chrono::TimeDelta::from_std(age).map_err(|error| Error::Setup(error.to_string()))?;
        let is_old = |at: &str| {
            chrono::DateTime::parse_from_str(at, "%Y-%m-%d %H:%M:%S%:z")
                .is_ok_and(|at| chrono::Utc::now() - at.to_utc() >= age)
        };
        let (mut errors, mut raw) = (0, 0);
        let mut by_table = std::collections::BTreeMap::<String, Vec<i64>>::new();
        for load in self.ledger.loads(Which::Newest(i64::MAX as u64))? {
            if !load.state.is_open()
                && load.state != State::Staging
                && is_old(load.committed_at.as_ref().unwrap_or(&load.started_at))
            {
                errors += if load.counts.rejected > 0 {
                    self.ledger.remove_errors(load.id)?
                } else {
                    0
                };
                let entry = self.ledger.detail(load.id)?.entry;
                if entry.keep_raw {
                    by_table.entry(entry.table).or_default().push(load.id);
                }
            }
        }
        for (name, ids) in by_table {
            let name = self.ledger.target.resolve(&name)?.raw();
            if let Some(table) = self.ledger.target.describe(&name)? {
                raw += ids
                    .chunks(1000)
                    .map(|ids| {
                        change::remove_loads(
                            &mut crate::target::Transaction::unguarded(&mut *self.ledger.target),
                            &table,
                            ids,
                        )
                    })
                    .sum::<Result<u64>>()?;
            }
        }
        Ok((errors, raw))
    }
}
