//! Reads a whole file and profiles each of its fields.

use super::field::Profile;
use super::ranges::Rulers;
use super::zeros::{self, Suspect};
use crate::analysis::inference::Heading;
use crate::convert::{
    Conventions, DecimalMark, Delimiter, Evidence, Given, Observed, SqlType, settle,
};
use crate::error::Result;
use crate::progress::Progress;
use crate::source::detect::{Tail, find_footer};
use crate::source::{
    Encoding, Kind, Layout, Pass, Record, Records, Source, Verdict, with_proven_backslashes,
};
use chrono::Local;
use std::ops::RangeInclusive;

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
    /// The last records, while the footer is still to be found among them.
    tail: Option<Tail>,
    /// Some record would be whole if a backslash escaped its quotes.
    suggests_backslashes: bool,
}

/// Reads all of `source`, and once more if its quotes prove to be escaped by backslashes.
/// `stated` is what the entry says of its dates and numbers.
pub fn profile(
    source: &Source,
    layout: &Layout,
    stated: Conventions,
    depth: Depth,
    progress: &Progress,
) -> Result<FileProfile> {
    let width = layout.width();
    let widths = layout.widths();
    let mut pass = Pass::new(source, layout, move |records| {
        FileProfile::of_block(records, &widths, depth)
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
        return profile(source, &decoded_right, stated, depth, progress);
    }
    if whole.suggests_backslashes
        && let Some(escaped) = with_proven_backslashes(source, layout, progress)?
    {
        return profile(source, &escaped, stated, depth, progress);
    }
    if let Some(tail) = &whole.tail {
        // A total or a note must not make a column text.
        let mut shorter = layout.clone();
        if find_footer(tail, source, &mut shorter, |_| true, progress)?.is_some() {
            return profile(source, &shorter, stated, depth, progress);
        }
    }
    whole.encoding = pass.encoding();
    whole.settle_conventions(layout, stated);
    whole.choose_types(source, layout, progress)?;
    Ok(whole)
}

impl FileProfile {
    fn empty(width: usize) -> Self {
        Self {
            fields: vec![Profile::default(); width],
            ..Self::default()
        }
    }

    fn of_block(records: &mut Records, widths: &RangeInclusive<usize>, depth: Depth) -> Self {
        let width = *widths.end();
        let mut block = Self::empty(width);
        let rulers = Rulers::default();
        while let Some(record) = records.read() {
            if let Kind::Skipped(_) = record.kind {
                continue;
            }
            block.records += 1;
            block.suggests_backslashes |= record.suggests_backslashes();
            if record.kind == Kind::Data && widths.contains(&record.width_from(width)) {
                block.see_cells(&record, depth, &rulers);
            } else {
                block.malformed += 1;
            }
        }
        block.tail = Tail::of(records);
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
            if record.is_typed() {
                field.see_typed(cell, record.typed_cell(index));
            } else {
                field.see_type(cell);
            }
            if depth == Depth::Values {
                field.see_value(record.line, cell, rulers);
            }
        }
    }

    fn add(&mut self, block: Self) {
        self.records += block.records;
        self.malformed += block.malformed;
        self.tail = block.tail;
        self.suggests_backslashes |= block.suggests_backslashes;
        for (field, later) in self.fields.iter_mut().zip(block.fields) {
            field.add(later);
        }
    }

    /// Finds each field's conventions as a load would. What stays open is asked by the load.
    fn settle_conventions(&mut self, layout: &Layout, stated: Conventions) {
        let delimiter = Delimiter::of(layout.dialect.delimiter());
        let no_evidence = Evidence::default();
        let mut columns = Vec::new();
        for field in &self.fields {
            columns.push(Observed {
                name: "",
                sql_type: SqlType::Float,
                given: Given {
                    stated,
                    ..Given::default()
                },
                evidence: field.candidates.number_evidence().unwrap_or(&no_evidence),
            });
        }
        let (verdicts, _question) = settle(&columns, delimiter, Local::now().date_naive());

        for (field, verdict) in self.fields.iter_mut().zip(verdicts) {
            let mut shown = Conventions {
                date_order: field.candidates.date_order(),
                decimal_mark: None,
            };
            let evidence = field.candidates.number_evidence();
            if delimiter == Delimiter::Comma
                && evidence.is_some_and(Evidence::has_commas_from_a_thousand)
            {
                shown.decimal_mark = Some(DecimalMark::Dot);
            }
            field.conventions = verdict.read_by.or(shown);
        }
    }

    fn choose_types(
        &mut self,
        source: &Source,
        layout: &Layout,
        progress: &Progress,
    ) -> Result<()> {
        let mut suspects = Vec::new();
        for (index, (field, header)) in self.fields.iter_mut().zip(&layout.names).enumerate() {
            let heading = Heading::of(header, self.records);
            field.drafted = field.candidates.sql_type(field.conventions, heading);
            let mark = field.conventions.decimal_mark;
            if field.drafted.is_some() && field.candidates.may_differ_in_zeros(mark, heading) {
                suspects.push(Suspect {
                    field: index,
                    mark: mark.unwrap_or_default(),
                });
            }
        }
        for index in zeros::fields_with_codes(source, layout, &suspects, progress)? {
            self.fields[index].drafted = None;
        }
        Ok(())
    }
}
