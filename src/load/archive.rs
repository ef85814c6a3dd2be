//! What follows a commit, and what a crash may leave undone: every step here can be repeated.

use super::{Item, Session, Status};
use crate::control::names;
use crate::crash::crash_point;
use crate::error::{Error, Result};
use crate::landing::{self, Stamp, archive};
use crate::ledger::{Load, LoadSource, State, Which};
use crate::source::Source;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Which unfinished loads to see to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whose {
    /// Those of the files that this session has claimed.
    Own,
    Anyones,
}

impl Session {
    /// Cleans up after loads whose process has gone, and archives what was committed. Returns what could not be archived.
    /// `note` is recorded for a load that never finished staging.
    pub(super) fn recover(&mut self, whose: Whose, note: &str) -> Result<Vec<(i64, Error)>> {
        let (mut pending, mut problems) = (Vec::new(), Vec::new());
        for load in self
            .ledger
            .loads(Which::Unfinished)?
            .into_iter()
            .filter(|load| !load.state.is_open())
        {
            let is_own = load
                .sources
                .iter()
                .any(|source| self.claimed.contains(&source.name));
            if self.ahead.has_load(load.id) || (whose == Whose::Own && !is_own) {
                continue;
            }
            match self.claim_sources(&load) {
                Err(Error::Later(_)) => continue,
                claimed => claimed?,
            }
            if load.state == State::Staging {
                // Its owner may have finished between the listing and the claim.
                self.transaction(&load.table, |session| {
                    match session.ledger.load(load.id)?.state {
                        State::Staging => session.close(&load, State::Failed, note),
                        _ => Ok(()),
                    }
                })?;
            } else {
                pending.push(load.id);
            }
        }
        if pending.is_empty() {
            return Ok(problems);
        }
        let mut loads = self.ledger.loads(Which::Unfinished)?;
        loads.retain(|load| pending.contains(&load.id));
        // A zip with members still to load is looked at once, not once for each that is loaded.
        let (mut folders, mut incomplete) = (BTreeSet::new(), HashSet::new());
        for index in 0..loads.len() {
            for part in 0..loads[index].sources.len() {
                if loads[index].sources[part].is_pending
                    && !incomplete.contains(&loads[index].sources[part].name)
                {
                    match self.archive(&mut loads, index, part) {
                        Ok(_) if loads[index].sources[part].is_pending => {
                            _ = incomplete.insert(loads[index].sources[part].name.clone())
                        }
                        Ok(touched) => folders.extend(touched),
                        Err(problem) => problems.push((loads[index].id, problem)),
                    }
                }
            }
        }
        crash_point("moved");
        for folder in &folders {
            archive::sync_folder(folder).map_err(|error| Error::file(folder, error))?;
        }
        self.transaction("loads", |session| {
            loads.iter().try_for_each(|load| {
                session
                    .ledger
                    .save_sources(load)
                    .and_then(|()| session.ledger.save_note(load))
            })
        })?;
        Ok(problems)
    }

    /// Archives one file for all of `loads` that read it. Returns the folders that changed.
    fn archive(&mut self, loads: &mut [Load], index: usize, part: usize) -> Result<Vec<PathBuf>> {
        let (load, source) = (loads[index].clone(), loads[index].sources[part].clone());
        let file = Self::source_of(&self.config, &source).path;
        let refused = |error: Error| {
            Error::Refused(format!(
                "{} is committed but cannot be archived yet: {error}",
                source.name
            ))
        };
        let failed = |error: std::io::Error| refused(Error::Refused(error.to_string()));
        if source.archive_path.is_some() {
            self.write_rejects(&load, part, &file, &file)
                .map_err(refused)?;
            loads[index].sources[part].is_pending = false;
            return Ok(file.parent().map(Path::to_owned).into_iter().collect());
        }
        let day: PathBuf = load
            .committed_at
            .as_deref()
            .unwrap_or("")
            .split(['-', ' '])
            .take(3)
            .collect();
        let folder = self.config.archive.join(day);
        archive::finish_removal(&file, source.stamp).map_err(failed)?;
        let stamp = self.unchanged(&source);
        let mut readers = vec![(index, part)];
        if source.inside.is_some() {
            let same_file = |other: &LoadSource| {
                other.is_pending && other.name == source.name && other.archive_path.is_none()
            };
            let all = loads
                .iter()
                .enumerate()
                .flat_map(|(index, load)| (0..load.sources.len()).map(move |part| (index, part)));
            let still_holds = |other: &LoadSource| {
                if stamp.is_some() {
                    self.unchanged(other).is_some()
                } else {
                    other.stamp == source.stamp
                }
            };
            readers = all
                .filter(|(index, part)| {
                    same_file(&loads[*index].sources[*part])
                        && still_holds(&loads[*index].sources[*part])
                })
                .collect();
            let read: HashSet<_> = readers
                .iter()
                .map(|(index, part)| loads[*index].sources[*part].inside.clone())
                .collect();
            if stamp.is_some()
                && !Path::new(&source.name).is_absolute()
                && self.has_unloaded_parts(&file, &read)?
            {
                return Ok(Vec::new());
            }
        }
        let mut places = archive::places(&folder, names::base(&source.name), load.id);
        let place = match stamp {
            Some(stamp) => {
                std::fs::create_dir_all(&folder).map_err(failed)?;
                // A copy that an interrupted attempt made is taken over, unless it is an earlier load's.
                let mut place = None;
                for candidate in &mut places {
                    if !candidate.exists()
                        || (archive::same_content(&candidate, &file)
                            && !self.is_archived(&source, &candidate)?)
                    {
                        place = Some(candidate);
                        break;
                    }
                }
                let place =
                    place.ok_or_else(|| failed(std::io::ErrorKind::AlreadyExists.into()))?;
                readers
                    .iter()
                    .try_for_each(|(index, part)| {
                        self.write_rejects(&loads[*index], *part, &file, &place)
                    })
                    .map_err(refused)?;
                crash_point("rejects written");
                self.put_away(&load, &source, &file, stamp, &place)
                    .map_err(failed)?
                    .then_some(place)
            }
            // An interrupted attempt has moved it, or its sender has replaced it.
            None => places
                .take(3)
                .filter(|path| {
                    Source {
                        path: path.clone(),
                        inside: source.inside.clone(),
                    }
                    .hash()
                    .is_ok_and(|hash| hash == source.hash)
                })
                .last(),
        };
        let path = place
            .as_ref()
            .and_then(|place| place.strip_prefix(&self.config.archive).ok())
            .map(|path| path.to_string_lossy().replace('\\', "/"));
        for (index, part) in readers {
            (
                loads[index].sources[part].archive_path,
                loads[index].sources[part].is_pending,
            ) = (path.clone(), false);
            if path.is_none() {
                loads[index].note = Some(format!(
                    "{} was replaced or removed before it could be archived",
                    source.name
                ));
            }
        }
        let made = folder
            .ancestors()
            .take(4)
            .map(Path::to_owned)
            .filter(|_| path.is_some());
        Ok(made
            .chain((path.is_some() && !source.is_kept).then(|| self.config.landing.clone()))
            .collect())
    }

    /// Whether the file at `place` was still the one that was loaded.
    fn put_away(
        &mut self,
        load: &Load,
        source: &LoadSource,
        file: &Path,
        stamp: Stamp,
        place: &Path,
    ) -> std::io::Result<bool> {
        if source.is_kept {
            return Ok(place.exists() || archive::copy_to(file, stamp, place)?);
        }
        // The marker goes first: left behind, it would vouch for the next file of this name.
        if let Some(marker) = self
            .ledger
            .detail(load.id)
            .map_err(std::io::Error::other)?
            .entry
            .marker
        {
            landing::markers(file, &marker)
                .iter()
                .for_each(|marker| _ = std::fs::remove_file(marker));
        }
        if place.exists() {
            archive::remove(file, stamp, place)
        } else {
            archive::move_to(file, stamp, place)
        }
    }

    fn is_archived(&mut self, source: &LoadSource, place: &Path) -> Result<bool> {
        let earlier = self.ledger.loads(Which::Named(source.own_name()))?;
        let mut paths = earlier
            .iter()
            .flat_map(|load| &load.sources)
            .filter_map(|other| other.archive_path.as_ref());
        Ok(paths.any(|path| self.config.archive.join(path) == place))
    }

    fn has_unloaded_parts(
        &mut self,
        file: &Path,
        loaded: &HashSet<Option<crate::source::Inside>>,
    ) -> Result<bool> {
        let entries = self.entries()?;
        Ok(Item::named(&self.config, &entries, file, None)?
            .iter()
            .any(|item| item.status != Status::Spare && !loaded.contains(&item.inside)))
    }
}
