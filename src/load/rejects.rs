//! The rejects file: the header and the rejected records of a source, byte for byte as they were.

use super::Session;
use crate::control::names;
use crate::error::{Error, Result};
use crate::landing::archive;
use crate::ledger::{Load, part_and_line, place};
use crate::source::{Kind, Layout, Pass, Records, Skip, Source};
use roaring::RoaringTreemap;
use std::io::Write;
use std::path::Path;

impl Session {
    /// Writes the rejects of one source of `load`, read from `file`, beside `archived`.
    pub(super) fn write_rejects(
        &mut self,
        load: &Load,
        part: usize,
        file: &Path,
        archived: &Path,
    ) -> Result<()> {
        let source = &load.sources[part];
        if load.counts.rejected == 0 || !source.is_loaded {
            return Ok(());
        }
        let found = Source {
            path: file.to_owned(),
            inside: source.inside.clone(),
        };
        let own_name = source.own_name();
        let name = if found.is_sheet() {
            format!("{}.csv", names::split_extension(own_name).0)
        } else {
            own_name.to_owned()
        };
        let path = archived.with_file_name(names::rejects_name(&name, load.id));
        let failed = |error| Error::file(&path, error);
        if path.exists() {
            return Ok(());
        }
        if let Some((_, gathered)) = self.gathered_rejects.take_if(|(id, _)| *id == load.id) {
            return archive::write_whole(&path, |out, _| out.write_all(&gathered)).map_err(failed);
        }
        let mut rejected = self.ledger.rejected(load.id)?;
        rejected.remove_range(..place(part, 0));
        rejected.remove_range(place(part + 1, 0)..);
        let layout = self.ledger.detail(load.id)?.layouts.into_iter().nth(part);
        let Some(layout) = layout.filter(|_| !rejected.is_empty()) else {
            return Ok(());
        };
        archive::write_whole(&path, |out, _| {
            copy(&found, &layout, part, rejected, out).map_err(std::io::Error::other)
        })
        .map_err(failed)
    }
}

/// For rejects that staging did not gather: the database found some, they are many, or another run staged them.
fn copy(
    source: &Source,
    layout: &Layout,
    part: usize,
    rejected: RoaringTreemap,
    out: &mut dyn Write,
) -> Result<()> {
    let mut pass = Pass::new(source, layout, move |records| {
        let mut places = rejected.iter();
        places.advance_to(place(part, records.line()));
        pick(records, places.map(|place| part_and_line(place).1))
    })?;
    let mut first = true;
    while let Some(text) = pass.read()? {
        out.write_all(&pass.as_stored(&text, std::mem::take(&mut first)))
            .map_err(|error| Error::Refused(error.to_string()))?;
    }
    Ok(())
}

/// The block's part of the header, and its records that start on `lines`.
fn pick(records: &mut Records, lines: impl Iterator<Item = u64>) -> Vec<u8> {
    let mut text = Vec::new();
    while records.is_in_head() {
        let Some(record) = records.read() else {
            return text;
        };
        text.extend_from_slice(if record.kind == Kind::Skipped(Skip::Header) {
            record.raw
        } else {
            &[]
        });
    }
    for line in lines {
        records.skip_to(line);
        let Some(record) = records.read() else {
            return text;
        };
        text.extend_from_slice(record.raw);
    }
    records.skip_to(u64::MAX);
    text
}
