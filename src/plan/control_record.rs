//! Compares a file with the row count and the total that its control record states.

use super::tally::Tally;
use crate::control::{CountRecord, Total};
use crate::convert::{Conventions, Converter, DecimalMark, Evidence, SqlType, Value};
use crate::source::{CellKind, TypedCell};
use crate::words::count;
use std::borrow::Cow;
use std::num::NonZeroUsize;

/// Totals are added up in this type, whatever the column's own.
const TOTAL_TYPE: SqlType = SqlType::Decimal {
    precision: 38,
    scale: TOTAL_SCALE,
};
const TOTAL_SCALE: u8 = 10;

/// Reads the cells of the column that a control record totals, and the total itself.
pub(super) struct Totaller {
    /// Among the plan's columns.
    pub column: usize,
    converter: Converter,
    has_decimal_comma: bool,
}

impl Totaller {
    pub fn new(column: usize, conventions: Conventions) -> Self {
        let mut converter = Converter::plain(TOTAL_TYPE);
        converter.follow(conventions);
        Self {
            column,
            converter,
            has_decimal_comma: conventions.decimal_mark == Some(DecimalMark::Comma),
        }
    }

    /// The `text` of a cell as `units` takes it. A number cell has a dot, whatever text cells have.
    #[inline]
    pub fn respelled<'a>(&self, text: Cow<'a, str>, cell: Option<&TypedCell>) -> Cow<'a, str> {
        if self.has_decimal_comma && cell.is_some_and(|cell| cell.kind == CellKind::Number) {
            return Cow::Owned(text.replace('.', ","));
        }
        text
    }

    /// In units of the last place that totals keep. `None` if the text is not a number.
    pub fn units(&self, text: &str) -> Option<i128> {
        match self.converter.convert(text, &mut Evidence::unwatched()) {
            Ok(Value::Decimal { units, .. }) => Some(units),
            _ => None,
        }
    }
}

/// Where a whole file and its control record disagree.
pub(super) fn mismatch(
    wanted: &CountRecord,
    totaller: Option<&Totaller>,
    tally: &Tally,
) -> Option<String> {
    let Some(record) = &tally.control_record else {
        return Some("it has no control record".into());
    };
    if let Some(mismatch) = count_mismatch(record, wanted.field, tally.counts.read) {
        return Some(mismatch);
    }
    let total = wanted.total.as_ref()?;
    let Some(totaller) = totaller else {
        let column = &total.of;
        return Some(format!(
            "it lacks {column}, which its control record totals"
        ));
    };
    total_mismatch(record, total, totaller, tally.total)
}

fn count_mismatch(record: &[String], field: NonZeroUsize, read: u64) -> Option<String> {
    let stated = text_of(record, field);
    match Converter::plain(SqlType::BigInt).convert(stated, &mut Evidence::unwatched()) {
        Ok(Value::Int(rows)) if u64::try_from(rows) == Ok(read) => None,
        Ok(Value::Int(rows)) => Some(format!(
            "its control record says {rows} rows, and it has {}",
            count(read)
        )),
        _ => Some(format!(
            "field {field} of its control record is \"{stated}\", not a row count"
        )),
    }
}

fn total_mismatch(
    record: &[String],
    total: &Total,
    totaller: &Totaller,
    units: i128,
) -> Option<String> {
    let stated = text_of(record, total.field);
    if totaller.units(stated) == Some(units) {
        return None;
    }
    let sum = Value::Decimal {
        units,
        scale: TOTAL_SCALE,
    };
    let padded = sum.spelled(TOTAL_TYPE);
    let sum = padded.trim_end_matches('0').trim_end_matches('.');
    Some(format!(
        "its control record totals {} as {stated}, and the rows add up to {sum}",
        total.of
    ))
}

/// `field` is counted from 1. One that the record lacks is empty.
fn text_of(record: &[String], field: NonZeroUsize) -> &str {
    record.get(field.get() - 1).map_or("", |text| text.trim())
}
