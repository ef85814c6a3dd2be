//! The rejects file: the header and the rejected records of a source, byte for byte as they were.
//! Those of a sheet are written as CSV.

use crate::control::names;
use crate::error::{Error, Result};
use crate::landing::archive::NewFile;
use crate::ledger::{Load, LoadSource};
use crate::load::context::Context;
use crate::plan::{part_and_line, place};
use crate::source::{Inside, Kind, Layout, Pass, Records, Skip, Source};
use crate::target::Target;
use roaring::RoaringTreemap;
use std::io::Write;
use std::path::Path;

/// The rejects file of a load with one source, as staging gathered it. It spares a second pass.
pub struct GatheredRejects {
    pub load: i64,
    pub content: Vec<u8>,
}

pub(super) struct RejectsWriter<'a> {
    context: &'a Context,
    gathered: Option<GatheredRejects>,
    /// A load of many parts is asked for once for each.
    last_read: Option<StoredRejects>,
}

/// What the ledger has of the rejects of one load.
struct StoredRejects {
    load: i64,
    places: RoaringTreemap,
    layouts: Vec<Layout>,
}

impl<'a> RejectsWriter<'a> {
    pub fn new(context: &'a Context, gathered: Option<GatheredRejects>) -> Self {
        Self {
            context,
            gathered,
            last_read: None,
        }
    }

    /// Writes the rejects of source `part` of `load` beside `archived`. Its bytes are at `file`.
    pub fn write(
        &mut self,
        target: &mut dyn Target,
        load: &Load,
        part: usize,
        file: &Path,
        archived: &Path,
    ) -> Result<()> {
        let source = &load.sources[part];
        if load.counts.rejected == 0 || !source.is_loaded {
            return Ok(());
        }
        let path = archived.with_file_name(file_name(load, part));
        if path.exists() {
            return Ok(());
        }
        let failed = |error| Error::file(&path, error);

        if let Some(gathered) = self.gathered.take_if(|gathered| gathered.load == load.id) {
            let mut new = NewFile::create(&path, file).map_err(failed)?;
            new.file.write_all(&gathered.content).map_err(failed)?;
            return new.finish().map_err(failed);
        }

        let stored = self.stored(target, load.id)?;
        let mut rejected = stored.places.clone();
        rejected.remove_range(..place(part, 0));
        rejected.remove_range(place(part + 1, 0)..);
        let layout = match stored.layouts.get(part) {
            Some(layout) if !rejected.is_empty() => layout,
            _ => return Ok(()),
        };
        let found = Source {
            inside: source.inside.clone(),
            ..Source::file(file)
        };
        let mut new = NewFile::create(&path, file).map_err(failed)?;
        copy_records(&found, layout, part, rejected, |text| {
            new.file.write_all(text).map_err(failed)
        })?;
        new.finish().map_err(failed)
    }

    fn stored(&mut self, target: &mut dyn Target, load: i64) -> Result<&StoredRejects> {
        let stored = match self.last_read.take() {
            Some(stored) if stored.load == load => stored,
            _ => {
                let ledger = &self.context.ledger;
                StoredRejects {
                    load,
                    places: ledger.errors(target).rejected_places(load)?,
                    layouts: ledger
                        .loads(target)
                        .detail(load)?
                        .unwrap_or_default()
                        .layouts,
                }
            }
        };
        Ok(self.last_read.insert(stored))
    }
}

/// Parts of one load may have the same name in different zips, and are then told apart by number.
fn file_name(load: &Load, part: usize) -> String {
    let name_of = |source: &LoadSource| {
        let (stem, _) = names::split_extension(source.own_name());
        match source.inside {
            Some(Inside::Sheet(_)) => names::rejects_name(&format!("{stem}.csv"), load.id),
            Some(Inside::Member(_)) | None => names::rejects_name(source.own_name(), load.id),
        }
    };
    let name = name_of(&load.sources[part]);
    let mut earlier = load.sources[..part].iter();
    if !earlier.any(|other| name_of(other).eq_ignore_ascii_case(&name)) {
        return name;
    }
    let (_, original) = names::rejects_of(&name).unwrap_or_default();
    let (stem, extension) = names::split_extension(&original);
    names::rejects_name(&format!("{stem}-{}{extension}", part + 1), load.id)
}

/// For rejects that staging did not gather: they are many, the database found some, or another
/// run staged them.
fn copy_records(
    source: &Source,
    layout: &Layout,
    part: usize,
    rejected: RoaringTreemap,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut pass = Pass::new(source, layout, move |records| {
        let mut places = rejected.iter();
        places.advance_to(place(part, records.line()));
        pick_records(records, places.map(|place| part_and_line(place).1))
    })?;
    let mut is_first = true;
    while let Some(text) = pass.read()? {
        write(&pass.as_stored(&text, is_first))?;
        is_first = false;
    }
    Ok(())
}

/// The block's part of the header, and its records that start on `lines`.
fn pick_records(records: &mut Records, lines: impl Iterator<Item = u64>) -> Vec<u8> {
    let mut text = Vec::new();
    while records.is_in_head() {
        let Some(record) = records.read() else {
            return text;
        };
        if record.kind == Kind::Skipped(Skip::Header) {
            record.copy_to(&mut text);
        }
    }
    for line in lines {
        records.skip_to(line);
        let Some(record) = records.read() else {
            return text;
        };
        record.copy_to(&mut text);
    }
    // The next block starts where this one's last record ends.
    records.skip_to(u64::MAX);
    text
}
