//! Staging: takes the files, records their reading in the ledger, and has their rows written and checked.

use super::session::now;
use super::write::{Recorded, Written};
use super::{Destination, Item, Plan, Session};
use crate::control::Entry;
use crate::crash::crash_point;
use crate::error::{Error, Result, refuse};
use crate::landing::Stamp;
use crate::ledger::{Correction, Detail, Load, LoadSource, State, Which};
use crate::plan::Staging;
use crate::target::change::Change;
use std::time::Instant;

#[derive(Debug, Clone)]
pub struct Request {
    /// The load's sources, in order.
    pub items: Vec<Item>,
    /// Files that the last of them makes obsolete. They are archived with it, unread.
    pub obsolete: Vec<Item>,
    /// As it is saved.
    pub entry: Entry,
    /// In its place, for this load alone.
    pub edited: Option<Entry>,
    pub widens: bool,
    pub supersedes: Option<i64>,
    /// Do not reuse an open load of the same file and entry.
    pub afresh: bool,
}

impl Request {
    pub fn new(items: Vec<Item>, entry: &Entry) -> Self {
        Self {
            items,
            obsolete: Vec::new(),
            entry: entry.clone(),
            edited: None,
            widens: false,
            supersedes: None,
            afresh: false,
        }
    }

    pub fn label(&self) -> String {
        crate::words::list(self.items.iter().map(Item::label))
    }

    pub(super) fn entry_to_use(&self) -> &Entry {
        self.edited.as_ref().unwrap_or(&self.entry)
    }

    fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().chain(&self.obsolete)
    }
}

/// A load that waits for its commit.
pub(super) struct Staged {
    pub load: Load,
    pub is_new: bool,
}

impl Session {
    /// The caller releases the files afterwards, and cleans up after an error with `recover`.
    pub(super) fn stage(&mut self, request: &Request) -> Result<Staged> {
        if let Some(written) = self.written_ahead(request)? {
            return self.finish_staging(request, written);
        }
        let earlier = self.take_files(request)?;
        let destination = self.destination(request.entry_to_use())?;
        if let [load] = unfinished(&earlier)[..]
            && self.can_reuse(load, request, &destination)?
        {
            return Ok(Staged {
                load: load.clone(),
                is_new: false,
            });
        }
        // Loads are numbered in the order of their commits.
        self.give_up_ahead("an earlier file was staged again");
        let recorded = self.record(request, &earlier, destination)?;
        let written = recorded.write(&mut self.ledger, &self.progress)?;
        self.finish_staging(request, written)
    }

    /// Plans the load and enters it in the ledger, in place of the files' open loads.
    pub(super) fn record(
        &mut self,
        request: &Request,
        earlier: &[Load],
        destination: Destination,
    ) -> Result<Recorded> {
        let (started, entry, open) = (Instant::now(), request.entry_to_use(), unfinished(earlier));
        self.progress.start(
            &request.label(),
            "reading",
            request.items[0].file.stamp.size,
        );
        let mut plans = Vec::new();
        for item in &request.items {
            let mut plan = Plan::new(
                &item.input()?,
                entry,
                &destination,
                request.widens,
                &self.progress,
            )?;
            plan.refuse_if_objected()?;
            plan.correct(&self.corrections_for(item, earlier)?);
            if plans
                .first()
                .is_some_and(|first: &Plan| first.staged_columns() != plan.staged_columns())
            {
                refuse!(
                    "{} has other columns than {}, so they cannot be loaded together",
                    item.label(),
                    request.items[0].label()
                );
            }
            plans.push(plan);
        }
        // A reload that is restaged stays a reload.
        let supersedes = request
            .supersedes
            .or(open.iter().find_map(|load| load.supersedes));
        let mut load = Load {
            entry: entry.name().to_owned(),
            table: destination.name.key(),
            mode: plans[0].entry.mode,
            started_by: self.who.clone(),
            started_at: now(),
            supersedes,
            mends: request.items[0].mends,
            sources: request
                .all_items()
                .enumerate()
                .map(|(index, item)| self.source_for(item, index < request.items.len()))
                .collect(),
            ..Load::default()
        };
        let mut detail = Detail {
            entry: plans[0].entry.clone(),
            saved_entry: fingerprint(&request.entry),
            staging: plans[0].staging(&destination, 0),
            table_shape: super::destination::shape(destination.table.as_ref(), entry),
            widens: request.widens,
            is_edited: request.edited.is_some(),
            conventions: destination.for_layout(&plans[0].layout).settled,
            remarks: plans[0]
                .binding
                .differences
                .iter()
                .map(ToString::to_string)
                .collect(),
            added: plans[0].added.clone(),
            ..Detail::default()
        };
        let superseded = self.superseded_by(&load)?;
        self.change(
            &load,
            &detail,
            &destination.name,
            destination.table.as_ref(),
            &superseded,
        )
        .check_cascade()?;
        self.transaction("loads", |session| {
            open.iter()
                .try_for_each(|old| session.close(old, State::Discarded, "staged again"))?;
            session.ledger.add(&mut load)
        })?;
        crash_point("recorded");
        detail.staging.name = Staging::name_for(load.id);
        plans.iter_mut().for_each(|plan| plan.set_load(load.id));

        load.stage_ms = started.elapsed().as_millis() as u64;
        Ok(Recorded {
            load,
            detail,
            plans,
            destination,
            superseded,
        })
    }

    /// Has the database check the written rows, and marks the load as staged.
    fn finish_staging(&mut self, request: &Request, written: Written) -> Result<Staged> {
        let Written {
            recorded,
            mut log,
            rejects,
        } = written;
        let (
            started,
            Recorded {
                mut load,
                mut detail,
                plans,
                destination,
                superseded,
            },
        ) = (Instant::now(), recorded);
        crash_point("rows written");
        for (source, item) in load.sources.iter_mut().zip(request.all_items()) {
            if !source.is_loaded {
                source.hash = item.source().hash()?;
            }
            if Stamp::of(&item.file.path) != Some(item.file.stamp) {
                return Err(Error::Later("it changed while it was being read".into()));
            }
        }
        self.progress.step("checking");
        let rejected_in_reading = load.counts.rejected;
        let checks = crate::target::checks::of(&self.change(
            &load,
            &detail,
            &destination.name,
            destination.table.as_ref(),
            &superseded,
        ));
        checks
            .iter()
            .try_for_each(|check| self.run_check(check, &mut load, &detail.staging, &mut log))?;
        (detail.groups, detail.layouts) = (
            log.groups(),
            plans.into_iter().map(|plan| plan.layout).collect(),
        );
        (load.state, load.stage_ms) = (
            State::Staged,
            load.stage_ms + started.elapsed().as_millis() as u64,
        );
        self.transaction("loads", |session| {
            session.ledger.save_sources(&load)?;
            if !log.rejected.is_empty() {
                session.ledger.save_rejected(load.id, &log.rejected)?;
            }
            session.ledger.save(&load, Some(&detail))
        })?;
        self.gathered_rejects = rejects
            .filter(|_| load.counts.rejected == rejected_in_reading)
            .map(|rejects| (load.id, rejects));
        crash_point("staged");
        Ok(Staged { load, is_new: true })
    }

    /// Claims the files, and returns their earlier loads.
    pub(super) fn take_files(&mut self, request: &Request) -> Result<Vec<Load>> {
        let mut earlier: Vec<Load> = Vec::new();
        for item in request.all_items() {
            let claimed = self.claim(&item.file.name);
            let mut loads = self.ledger.loads(Which::Named(item.own_name()))?;
            loads.retain(|load| {
                load.sources
                    .iter()
                    .any(|source| item.is(&self.config, source))
                    && earlier.iter().all(|known| known.id != load.id)
            });
            match (
                claimed,
                loads
                    .iter()
                    .rfind(|load| load.state == State::Staging || load.state.is_open()),
            ) {
                (Err(Error::Later(_)), Some(load)) => {
                    return Err(Error::Later(format!(
                        "{} has it, as load {}",
                        load.started_by, load.id
                    )));
                }
                (claimed, _) => claimed?,
            }
            match Stamp::of(&item.file.path) {
                None => {
                    return Err(Error::Later(
                        "it has gone, most likely loaded by a colleague".into(),
                    ));
                }
                Some(stamp) if stamp != item.file.stamp => {
                    return Err(Error::Later("still arriving".into()));
                }
                Some(_) => {}
            }
            let is_done = |source: &LoadSource| {
                source.is_pending
                    || (source.is_kept && !item.is_named && source.stamp == item.file.stamp)
            };
            let mut committed = loads
                .iter()
                .filter(|load| load.state == State::Committed && request.supersedes.is_none());
            if let Some(load) = committed.find(|load| {
                load.sources.iter().any(|source| {
                    item.is(&self.config, source)
                        && is_done(source)
                        && self.unchanged(source).is_some()
                })
            }) {
                return Err(Error::Later(format!(
                    "already committed as load {}",
                    load.id
                )));
            }
            earlier.extend(loads);
        }
        Ok(earlier)
    }

    fn can_reuse(
        &mut self,
        load: &Load,
        request: &Request,
        destination: &Destination,
    ) -> Result<bool> {
        let same_files = load.sources.len() == request.all_items().count()
            && load
                .sources
                .iter()
                .zip(request.all_items())
                .all(|(source, item)| {
                    item.is(&self.config, source) && self.unchanged(source).is_some()
                });
        if request.afresh
            || request.edited.is_some()
            || request.supersedes.is_some()
            || !load.state.is_open()
            || !same_files
        {
            return Ok(false);
        }
        let detail = self.ledger.detail(load.id)?;
        // What the database found, and what was open, may be settled by now.
        let may_have_changed = detail
            .groups
            .iter()
            .any(|group| group.cause.is_found_by_database())
            || (detail.question.is_some()
                && (destination.settled != detail.conventions || self.config.date_order.is_some()));
        Ok(detail.saved_entry == fingerprint(&request.entry)
            && super::destination::still_fits(destination.table.as_ref(), &detail)
            && !may_have_changed)
    }

    /// The operator's corrections to what this file holds, under whatever load they were made.
    pub fn corrections_of(&mut self, item: &Item) -> Result<Vec<Correction>> {
        let earlier = self.ledger.loads(Which::Named(item.own_name()))?;
        self.corrections_for(item, &earlier)
    }

    fn corrections_for(&mut self, item: &Item, earlier: &[Load]) -> Result<Vec<Correction>> {
        let sources = earlier
            .iter()
            .rev()
            .flat_map(|load| &load.sources)
            .filter(|source| source.inside == item.inside && !source.hash.is_empty());
        for source in sources
            .filter(|source| source.stamp.size == item.file.stamp.size || item.inside.is_some())
            .take(3)
        {
            let corrections = self.ledger.corrections(&source.hash)?;
            if !corrections.is_empty()
                && (source.stamp == item.file.stamp || item.source().hash()? == source.hash)
            {
                return Ok(corrections);
            }
        }
        Ok(Vec::new())
    }

    fn source_for(&self, item: &Item, is_loaded: bool) -> LoadSource {
        let landed = item.file.path == self.config.landing.join(&item.file.name);
        let archive_path = item
            .file
            .path
            .strip_prefix(&self.config.archive)
            .ok()
            .filter(|_| !landed)
            .map(|path| path.to_string_lossy().replace('\\', "/"));
        let is_kept = archive_path.is_none()
            && (self.config.keep_files || std::path::Path::new(&item.file.name).is_absolute());
        LoadSource {
            name: item.file.name.clone(),
            inside: item.inside.clone(),
            stamp: item.file.stamp,
            is_loaded,
            is_kept,
            archive_path,
            ..LoadSource::default()
        }
    }

    pub(super) fn change<'a>(
        &self,
        load: &Load,
        detail: &'a Detail,
        name: &'a crate::plan::TableName,
        table: Option<&'a crate::plan::Table>,
        supersedes: &'a [i64],
    ) -> Change<'a> {
        Change {
            dialect: self.ledger.target.dialect(),
            load: load.id,
            entry: &detail.entry,
            name,
            table,
            staging: &detail.staging,
            supersedes,
            widens: detail.widens,
        }
    }
}

/// Those that are being staged or wait for the operator.
pub(super) fn unfinished(loads: &[Load]) -> Vec<&Load> {
    loads
        .iter()
        .filter(|load| load.state.is_open() || load.state == State::Staging)
        .collect()
}

/// Changes whenever the entry, or its format file, does.
pub fn fingerprint(entry: &Entry) -> String {
    let text = entry.options().to_string() + &entry.format_text().unwrap_or_default();
    blake3::hash(text.as_bytes()).to_hex()[..24].to_owned()
}
