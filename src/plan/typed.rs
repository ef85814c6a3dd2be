//! How a column takes typed cells. Numbers and dates are values, whatever the entry says of text.

use super::column::{Failed, Planned};
use crate::control::{Entry, hints};
use crate::convert::{Cause, DecimalMark, Evidence, Value};
use crate::source::{CellKind, CsvForm, Spelling, TypedCell};

/// The value of a `cell` that is not text, and is spelled as `text`.
#[inline(never)]
pub(super) fn convert_typed<'a>(
    column: &Planned,
    text: &'a str,
    cell: &'a TypedCell,
    evidence: &mut Evidence,
    spelling: &'a mut String,
) -> Result<Value<'a>, Failed> {
    let read_as = column.converter.sql_type;
    let is_value = match cell.kind {
        CellKind::Number => read_as.is_number(),
        CellKind::Moment => read_as.is_moment(),
        CellKind::Error if !lists_as_null(column, text) => {
            return Err(column.failed(Cause::ErrorCell));
        }
        CellKind::Error | CellKind::Boolean | CellKind::Text => false,
    };

    let text = text_of(column, text, cell);
    let mut value = Value::Null;
    if is_value {
        // It says nothing about the way in which the column's text is written.
        let mut unwatched = Evidence::unwatched();
        column.convert_by(
            &column.of_values,
            text,
            &mut unwatched,
            spelling,
            &mut value,
        )?;
    } else {
        column.convert_into(text, evidence, spelling, &mut value)?;
    }
    Ok(value)
}

/// The text that the column reads for a `cell` that is spelled as `text`.
pub(super) fn text_of<'a>(column: &Planned, text: &'a str, cell: &'a TypedCell) -> &'a str {
    match &cell.shown {
        Some(shown) if takes_shown_zeros(column) => shown,
        _ => text,
    }
}

/// A number in a column of dates is read by its digits, such as `01022031`.
fn takes_shown_zeros(column: &Planned) -> bool {
    let read_as = column.converter.sql_type;
    let entry_says_text = column.fit.as_ref().is_some_and(|fit| fit.as_text.is_some());
    read_as.is_text() || read_as.is_moment() || entry_says_text
}

fn lists_as_null(column: &Planned, text: &str) -> bool {
    let mut nulls = column.converter.rules.nulls.iter().flatten();
    nulls.any(|null| null.eq_ignore_ascii_case(text))
}

fn spelling_for(column: &Planned) -> Spelling {
    if let Some(pattern) = &column.converter.rules.format {
        Spelling::Pattern(pattern.clone())
    } else if column.conventions.decimal_mark == Some(DecimalMark::Comma) {
        Spelling::DecimalComma
    } else if takes_shown_zeros(column) {
        Spelling::Shown
    } else {
        Spelling::Plain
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
            *spelling = spelling_for(column);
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
