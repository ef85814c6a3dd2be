//! Reads a whole file and profiles each of its fields.

use super::field::Profile;
use super::ranges::Rulers;
use crate::analysis::inference::digits_may_be_dates;
use crate::convert::{Conventions, Evidence, SqlType, settle};
use crate::error::Result;
use crate::progress::Progress;
use crate::source::{Encoding, Kind, Layout, Pass, Record, Records, Source, Verdict};

/// How much a profile finds out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Enough for a draft.
    Types,
    /// Also ranges, commonest values and histograms.
    Values,
}

#[derive(Debug, Clone, Default)]
pub struct FileProfile {
    pub records: u64,
    /// Records of the wrong width, or with a bad quote. They are not profiled.
    pub malformed: u64,
    pub fields: Vec<Profile>,
    pub encoding: Option<Encoding>,
}

/// Reads all of `source`.
pub fn profile(
    source: &Source,
    layout: &Layout,
    depth: Depth,
    progress: &Progress,
) -> Result<FileProfile> {
    let width = layout.width();
    let mut pass = Pass::new(source, layout, move |records| {
        FileProfile::of_block(records, width, depth)
    })?;
    let mut whole = FileProfile::empty(width);
    while let Some(block) = pass.read()? {
        progress.check()?;
        whole.add(block);
        progress.update(|sample| {
            sample.bytes = pass.consumed;
            sample.rows = whole.records;
        });
    }
    if let Some(Verdict::Settled(encoding)) = pass.verdict()
        && pass.encoding() != Some(encoding)
    {
        let mut decoded_right = layout.clone();
        decoded_right.encoding = Some(encoding);
        return profile(source, &decoded_right, depth, progress);
    }
    whole.encoding = pass.encoding();
    whole.settle_conventions(layout);
    whole.choose_types(layout);
    Ok(whole)
}

impl FileProfile {
    fn empty(width: usize) -> Self {
        Self {
            fields: vec![Profile::default(); width],
            ..Self::default()
        }
    }

    fn of_block(records: &mut Records, width: usize, depth: Depth) -> Self {
        let mut block = Self::empty(width);
        let rulers = Rulers::default();
        while let Some(record) = records.read() {
            if let Kind::Skipped(_) = record.kind {
                continue;
            }
            block.records += 1;
            if record.kind == Kind::Data && record.width_from(width) == width {
                block.see_cells(&record, depth, &rulers);
            } else {
                block.malformed += 1;
            }
        }
        block
    }

    #[inline(always)]
    fn see_cells(&mut self, record: &Record, depth: Depth, rulers: &Rulers) {
        for (index, field) in self.fields.iter_mut().enumerate() {
            let Some(cell) = record.cell(index) else {
                continue;
            };
            if cell.is_empty() {
                field.empty += 1;
                continue;
            }
            field.see_type(cell);
            if depth == Depth::Values {
                field.see_value(record.line, cell, rulers);
            }
        }
    }

    fn add(&mut self, block: Self) {
        self.records += block.records;
        self.malformed += block.malformed;
        for (field, later) in self.fields.iter_mut().zip(block.fields) {
            field.add(later);
        }
    }

    /// Finds each field's decimal mark as a load would. What stays open is asked by the load.
    fn settle_conventions(&mut self, layout: &Layout) {
        let no_evidence = Evidence::default();
        let mut columns = Vec::new();
        for field in &self.fields {
            let evidence = field.candidates.number_evidence().unwrap_or(&no_evidence);
            columns.push(("", SqlType::Float, Conventions::default(), evidence));
        }
        let (settled, _question) = settle(&columns, layout.has_semicolons());
        for (field, conventions) in self.fields.iter_mut().zip(settled) {
            field.conventions = conventions;
        }
    }

    fn choose_types(&mut self, layout: &Layout) {
        for (field, header) in self.fields.iter_mut().zip(&layout.names) {
            let may_be_dates = digits_may_be_dates(header, self.records);
            field.drafted = field.candidates.sql_type(field.conventions, may_be_dates);
        }
    }
}
