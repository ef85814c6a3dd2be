//! How a column takes typed cells. Numbers and dates are values, whatever the entry says of text.

use super::column::{Failed, Planned};
use crate::control::{Entry, hints};
use crate::convert::{Cause, DecimalMark, Evidence, Value};
use crate::source::{CellKind, CsvForm, Spelling, TypedCell};

impl Planned {
    /// The value of a `cell` that is not text, and is spelled as `text`.
    #[inline(never)]
    pub(super) fn convert_typed<'a>(
        &self,
        text: &'a str,
        cell: &'a TypedCell,
        evidence: &mut Evidence,
        spelling: &'a mut String,
    ) -> Result<Value<'a>, Failed> {
        let read_as = self.converter.sql_type;
        let is_value = match cell.kind {
            CellKind::Number => read_as.is_number(),
            CellKind::Moment => read_as.is_moment(),
            CellKind::Error if !self.lists_as_null(text) => {
                return Err(self.failed(Cause::ErrorCell));
            }
            CellKind::Error | CellKind::Boolean | CellKind::Text => false,
        };

        let text = self.text_of(text, cell);
        let mut value = Value::Null;
        if is_value {
            // It says nothing about the way in which the column's text is written.
            let mut unwatched = Evidence::unwatched();
            self.convert_by(&self.of_values, text, &mut unwatched, spelling, &mut value)?;
        } else {
            self.convert_into(text, evidence, spelling, &mut value)?;
        }
        Ok(value)
    }

    /// The text that the column reads for a `cell` that is spelled as `text`.
    pub(super) fn text_of<'a>(&self, text: &'a str, cell: &'a TypedCell) -> &'a str {
        match &cell.shown {
            Some(shown) if self.takes_shown_zeros() => shown,
            _ => text,
        }
    }

    /// A number in a column of dates is read by its digits, such as `01022031`.
    fn takes_shown_zeros(&self) -> bool {
        let read_as = self.converter.sql_type;
        let entry_says_text = self.fit.as_ref().is_some_and(|fit| fit.as_text.is_some());
        read_as.is_text() || read_as.is_moment() || entry_says_text
    }

    fn lists_as_null(&self, text: &str) -> bool {
        let mut nulls = self.converter.rules.nulls.iter().flatten();
        nulls.any(|null| null.eq_ignore_ascii_case(text))
    }

    fn spelling(&self) -> Spelling {
        if let Some(pattern) = &self.converter.rules.format {
            Spelling::Pattern(pattern.clone())
        } else if self.conventions.decimal_mark == Some(DecimalMark::Comma) {
            Spelling::DecimalComma
        } else if self.takes_shown_zeros() {
            Spelling::Shown
        } else {
            Spelling::Plain
        }
    }
}

/// How rows of `width` typed cells are written, so that `columns` read the same values from them.
pub(super) fn csv_form(entry: &Entry, columns: &[Planned], width: usize) -> CsvForm {
    let mut spellings = vec![Spelling::Plain; width];
    for column in columns {
        if let Some(cell_source) = &column.cell_source
            && let Some(field) = cell_source.field(width)
            && let Some(spelling) = spellings.get_mut(field)
        {
            *spelling = column.spelling();
        }
    }

    let stated = hints(entry);
    let mut delimiter = stated.delimiter.filter(|delimiter| !delimiter.is_empty());
    // Between commas, `1.250` would be read with a decimal dot, unasked.
    if delimiter.is_none() && spellings.contains(&Spelling::DecimalComma) {
        delimiter = Some(";".to_owned());
    }
    CsvForm {
        delimiter,
        needs_byte_order_mark: stated.encoding.is_some(),
        spellings,
    }
}
