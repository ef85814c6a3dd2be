//! Moves the files of committed loads to the archive, each with its rejects beside it.

use super::rejects::{GatheredRejects, RejectsWriter};
use crate::control::names;
use crate::crash::crash_point;
use crate::error::{Error, Result, refuse};
use crate::landing::archive::{self, Moved};
use crate::landing::{self, Landed, Stamp};
use crate::ledger::{Load, LoadSource};
use crate::load::context::Context;
use crate::load::entries::{all_entries, entry_of};
use crate::load::inbox::{Status, archive_path_of, items_of_file, source_of, unchanged_stamp};
use crate::source::Source;
use crate::target::Target;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The day's folder, the month's, the year's and the archive itself may all be new.
const NEW_FOLDERS: usize = 4;
/// How many of a file's places are searched for what an interrupted attempt has moved.
const PLACES_SEARCHED: usize = 3;

pub(super) struct Archiver<'a> {
    context: &'a Context,
    target: &'a mut dyn Target,
    rejects: RejectsWriter<'a>,
    changed_folders: BTreeSet<PathBuf>,
    /// By load: the ending of its marker files.
    markers: HashMap<i64, Option<String>>,
}

/// One source of one load, by their indexes.
#[derive(Debug, Clone, Copy)]
struct Part {
    load: usize,
    source: usize,
}

impl<'a> Archiver<'a> {
    pub fn new(
        context: &'a Context,
        target: &'a mut dyn Target,
        rejects: Option<GatheredRejects>,
    ) -> Self {
        Self {
            context,
            target,
            rejects: RejectsWriter::new(context, rejects),
            changed_folders: BTreeSet::new(),
            markers: HashMap::new(),
        }
    }

    /// Archives every pending source, and notes in `loads` where it went. Returns, by load, what
    /// could not be archived.
    pub fn archive_all(&mut self, loads: &mut [Load]) -> HashMap<i64, String> {
        let mut problems = HashMap::new();
        for parts in pending_by_file(loads) {
            if let Err(error) = self.archive_file(loads, &parts) {
                let name = &source_at(loads, parts[0]).name;
                let problem = format!("{name} is committed but cannot be archived yet: {error}");
                for part in parts {
                    problems.insert(loads[part.load].id, problem.clone());
                }
            }
        }
        problems
    }

    pub fn changed_folders(self) -> BTreeSet<PathBuf> {
        self.changed_folders
    }

    /// `parts` were all read from one path: several members of a zip, or one file.
    fn archive_file(&mut self, loads: &mut [Load], parts: &[Part]) -> Result<()> {
        let config = &self.context.config;
        let first = source_at(loads, parts[0]).clone();
        let file = source_of(config, &first).path;
        if first.archive_path.is_some() {
            return self.finish_reloaded(loads, parts, &file);
        }

        let mut present = Vec::new();
        let mut stamp_now = None;
        for &part in parts {
            let source = source_at(loads, part);
            archive::finish_removal(&file, source.stamp).map_err(refusal)?;
            if let Some(stamp) = unchanged_stamp(config, source) {
                present.push(part);
                stamp_now = Some(stamp);
            } else {
                // An interrupted attempt has moved it, or its sender has replaced it.
                let place = self.find_moved(loads, parts, part);
                self.mark_archived(loads, part, place.as_deref());
            }
        }
        let Some(stamp) = stamp_now else {
            return Ok(());
        };
        let landed = Landed {
            path: file,
            name: first.name,
            stamp,
            problem: None,
        };
        if first.inside.is_some() && self.has_unloaded_parts(&landed, loads, &present)? {
            return Ok(());
        }

        let place = self.put_away(&landed, loads, &present)?;
        for part in present {
            self.mark_archived(loads, part, place.as_deref());
        }
        Ok(())
    }

    /// A file that was read from the archive stays, and only gets the new load's rejects.
    fn finish_reloaded(&mut self, loads: &mut [Load], parts: &[Part], file: &Path) -> Result<()> {
        for part in parts {
            self.rejects
                .write(self.target, &loads[part.load], part.source, file, file)?;
            loads[part.load].sources[part.source].is_pending = false;
        }
        self.changed_folders
            .extend(file.parent().map(Path::to_owned));
        Ok(())
    }

    /// Returns where the file went, unless it was replaced at the last moment.
    fn put_away(
        &mut self,
        file: &Landed,
        loads: &[Load],
        parts: &[Part],
    ) -> Result<Option<PathBuf>> {
        let load = &loads[parts[0].load];
        let source = source_at(loads, parts[0]);
        let place = self.free_place(load, source, &file.path)?;
        for part in parts {
            self.rejects.write(
                self.target,
                &loads[part.load],
                part.source,
                &file.path,
                &place,
            )?;
        }
        crash_point("rejects written");

        // The marker goes first. Left behind, it would vouch for the next file of this name.
        if !source.is_kept {
            self.remove_markers(load, &file.path)?;
        }
        let moved =
            move_or_copy(&file.path, file.stamp, &place, source.is_kept).map_err(refusal)?;
        Ok((moved == Moved::Yes).then_some(place))
    }

    /// A copy that an interrupted attempt made counts as free, unless it is an earlier load's.
    fn free_place(&mut self, load: &Load, source: &LoadSource, file: &Path) -> Result<PathBuf> {
        let folder = self.folder_for(load);
        std::fs::create_dir_all(&folder).map_err(refusal)?;
        for place in archive::places(&folder, names::base(&source.name), load.id) {
            if !place.exists() {
                return Ok(place);
            }
            if archive::same_content(&place, file) {
                let path = archive_path_of(&self.context.config, &place).unwrap_or_default();
                let loads = self.context.ledger.loads(self.target);
                if !loads.has_archived(source.own_name(), &path)? {
                    return Ok(place);
                }
            }
        }
        refuse!("every name for it in {} is taken", folder.display())
    }

    /// A zip goes by the day and the number of its first load, so all of `parts` are tried.
    fn find_moved(&self, loads: &[Load], parts: &[Part], wanted: Part) -> Option<PathBuf> {
        let source = source_at(loads, wanted);
        let holds_it = |path: &PathBuf| {
            let found = Source {
                inside: source.inside.clone(),
                ..Source::file(path)
            };
            path.exists() && found.hash().is_ok_and(|hash| hash == source.hash)
        };
        parts.iter().find_map(|part| {
            let load = &loads[part.load];
            let folder = self.folder_for(load);
            let places = archive::places(&folder, names::base(&source.name), load.id);
            places.take(PLACES_SEARCHED).filter(holds_it).last()
        })
    }

    /// Without a `place`, the file was lost to the archive.
    fn mark_archived(&mut self, loads: &mut [Load], part: Part, place: Option<&Path>) {
        let config = &self.context.config;
        let load = &mut loads[part.load];
        let source = &mut load.sources[part.source];
        source.is_pending = false;
        let Some(place) = place else {
            let name = &source.name;
            load.note = Some(format!(
                "{name} was replaced or removed before it could be archived"
            ));
            return;
        };
        source.archive_path = archive_path_of(config, place);
        let folders = place.ancestors().skip(1).take(NEW_FOLDERS);
        self.changed_folders.extend(folders.map(Path::to_owned));
        if !source.is_kept {
            self.changed_folders.insert(config.landing.clone());
        }
    }

    /// A zip or workbook stays in the landing folder until all of it is loaded.
    fn has_unloaded_parts(
        &mut self,
        file: &Landed,
        loads: &[Load],
        loaded: &[Part],
    ) -> Result<bool> {
        if Path::new(&file.name).is_absolute() {
            return Ok(false);
        }
        let loaded: HashSet<_> = loaded
            .iter()
            .map(|part| &source_at(loads, *part).inside)
            .collect();
        let entries = all_entries(&self.context.config, self.target)?;
        let items = items_of_file(&self.context.config, &entries, file);
        Ok(items
            .iter()
            .any(|item| item.status != Status::Spare && !loaded.contains(&item.inside)))
    }

    fn remove_markers(&mut self, load: &Load, file: &Path) -> Result<()> {
        if !self.markers.contains_key(&load.id) {
            let ending = match self.context.ledger.loads(self.target).detail(load.id)? {
                Some(detail) => entry_of(&detail)?.marker,
                None => None,
            };
            self.markers.insert(load.id, ending);
        }
        if let Some(ending) = &self.markers[&load.id] {
            for marker in landing::markers(file, ending) {
                // Usually only one of them is there.
                std::fs::remove_file(marker).ok();
            }
        }
        Ok(())
    }

    /// `archive/2026/03/09`, by the day of the commit.
    fn folder_for(&self, load: &Load) -> PathBuf {
        let day: PathBuf = load.time().split(['-', ' ']).take(3).collect();
        self.context.config.archive.join(day)
    }
}

/// The pending sources, gathered by the file that they were read from.
fn pending_by_file(loads: &[Load]) -> Vec<Vec<Part>> {
    let mut files: Vec<Vec<Part>> = Vec::new();
    let mut indexes = HashMap::new();
    for (load_index, load) in loads.iter().enumerate() {
        for (source_index, source) in load.sources.iter().enumerate() {
            if !source.is_pending {
                continue;
            }
            let file = (&source.name, &source.archive_path);
            let index = *indexes.entry(file).or_insert(files.len());
            if index == files.len() {
                files.push(Vec::new());
            }
            files[index].push(Part {
                load: load_index,
                source: source_index,
            });
        }
    }
    files
}

fn source_at(loads: &[Load], part: Part) -> &LoadSource {
    &loads[part.load].sources[part.source]
}

/// If `place` is taken, that is by this file's own copy from an interrupted attempt.
fn move_or_copy(file: &Path, stamp: Stamp, place: &Path, is_kept: bool) -> std::io::Result<Moved> {
    if !place.exists() {
        let put = if is_kept {
            archive::copy_to
        } else {
            archive::move_to
        };
        return put(file, stamp, place);
    }
    if !is_kept {
        archive::remove(file, stamp, place)?;
    }
    Ok(Moved::Yes)
}

fn refusal(error: std::io::Error) -> Error {
    Error::Refused(error.to_string())
}
