//! One column of a plan: where its cells come from, and how they become values.

use super::batch::Form;
use super::fit::Fit;
use super::table::StagedColumn;
use crate::control::CellSource;
use crate::convert::{
    Cause, Conventions, Converter, Evidence, Given, Sink, SqlType, Value, Verdict,
};

#[derive(Debug, Clone)]
pub struct Planned {
    pub staged: StagedColumn,
    /// `None` for a column that the file lacks, and for `etl_line`.
    pub cell_source: Option<CellSource>,
    pub converter: Converter,
    /// For cells that are numbers or dates already. It follows no format and no conventions.
    pub(super) of_values: Converter,
    /// The date order and decimal mark that it is read by.
    pub conventions: Conventions,
    /// Those of them that are stated, or proven by this file. Later files may rely on these.
    pub certain: Conventions,
    /// Those that were stated or settled before this file, and which its values cannot change.
    pub(super) given: Given,
    /// `None` where the destination takes whatever the converter gives.
    pub(super) fit: Option<Fit>,
    pub(super) form: Form,
}

/// Why a cell fails, and the type that it does not fit.
pub type Failed = (Cause, SqlType);

impl Planned {
    /// Whether a cell with this text would load.
    pub fn accepts(&self, cell: &str) -> Result<(), Failed> {
        let mut value = Value::Null;
        let mut spelling = String::new();
        self.convert_into(cell, &mut Evidence::unwatched(), &mut spelling, &mut value)
    }

    /// Hands `sink` a cell's value in the staged type. `spelling` is room for a second conversion.
    #[inline(always)]
    pub(super) fn convert_into<'a>(
        &self,
        cell: &'a str,
        evidence: &mut Evidence,
        spelling: &'a mut String,
        sink: &mut impl Sink<'a>,
    ) -> Result<(), Failed> {
        self.convert_by(&self.converter, cell, evidence, spelling, sink)
    }

    #[inline(always)]
    pub(super) fn convert_by<'a>(
        &self,
        converter: &Converter,
        cell: &'a str,
        evidence: &mut Evidence,
        spelling: &'a mut String,
        sink: &mut impl Sink<'a>,
    ) -> Result<(), Failed> {
        let read_as = converter.sql_type;
        let Some(fit) = &self.fit else {
            return converter
                .convert_into(cell, evidence, sink)
                .map_err(|cause| (cause, read_as));
        };
        let value = converter
            .convert(cell, evidence)
            .map_err(|cause| (cause, read_as))?;
        let value = fit
            .apply(cell, value, read_as, spelling)
            .map_err(|cause| self.failed(cause))?;
        sink.take(value);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn failed(&self, cause: Cause) -> Failed {
        (cause, self.staged.sql_type)
    }

    /// Reads by `verdict` from here on. Says whether any cell may read differently for it.
    pub(super) fn follow(&mut self, verdict: Verdict) -> bool {
        self.conventions = verdict.read_by;
        self.certain = verdict.certain;
        self.converter.follow(verdict.read_by)
    }
}

/// The columns before those that Landfall adds.
pub(super) fn without_lineage(columns: &[Planned]) -> &[Planned] {
    let end = columns.partition_point(|column| column.staged.lineage.is_none());
    &columns[..end]
}
