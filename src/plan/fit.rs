//! What a destination's column demands of a value, beyond what the entry does.

use super::batch::Cell;
use crate::convert::{Cause, Converter, Evidence, SqlType, Value};

/// Most columns have none of these demands, and never come here.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    /// Reads the cell as the entry says, where that is text and the destination's type is not.
    pub as_text: Option<Converter>,
    /// Reads the destination's type, where that does not hold all that the entry's does.
    pub narrower: Option<Converter>,
    /// SQLite turns whatever looks like a number into an integer or a float here.
    pub coerces: bool,
}

impl Fit {
    pub fn demands_anything(&self) -> bool {
        self.as_text.is_some() || self.narrower.is_some() || self.coerces
    }

    /// The value to store for `cell`, which was read as `value` of type `read_as`.
    /// `spelling` is room for that value as text.
    pub fn apply<'a>(
        &self,
        cell: &str,
        value: Value<'a>,
        read_as: SqlType,
        spelling: &'a mut String,
    ) -> Result<Value<'a>, Cause> {
        if let Some(as_text) = &self.as_text
            && !stays_as_written(cell, as_text, value, read_as, spelling)
        {
            return Err(Cause::Altered);
        }
        let value = match &self.narrower {
            Some(narrower) => narrow(narrower, value, read_as, spelling)?,
            None => value,
        };
        if self.coerces && !survives_coercion(value) {
            return Err(Cause::Inexact);
        }
        Ok(value)
    }
}

/// Whether a typed column gives back the text that the entry asks to keep.
fn stays_as_written(
    cell: &str,
    as_text: &Converter,
    value: Value,
    read_as: SqlType,
    spelling: &mut String,
) -> bool {
    match value {
        Value::Null => as_text.convert(cell, &mut Evidence::unwatched()) == Ok(Value::Null),
        Value::Int(_) | Value::Decimal { .. } | Value::Float(_) => {
            spelling.clear();
            value.write(read_as, spelling);
            is_same_but_for_padding(cell.trim(), spelling)
        }
        Value::Moment(_) | Value::Guid(_) | Value::Hex(_) | Value::Text(_) => true,
    }
}

/// Whether `stored` is `written` with nothing added but zeros after the decimal dot.
fn is_same_but_for_padding(written: &str, stored: &str) -> bool {
    let Some(padding) = stored.strip_prefix(written) else {
        return false;
    };
    if padding.is_empty() {
        return true;
    }
    let zeros = match written.split_once('.') {
        Some((_, "")) => None,
        Some(_) => Some(padding),
        None => padding.strip_prefix('.'),
    };
    zeros.is_some_and(|zeros| zeros.bytes().all(|digit| digit == b'0'))
}

/// Reads the value's canonical spelling again, as the destination's type.
fn narrow<'a>(
    narrower: &Converter,
    value: Value<'a>,
    read_as: SqlType,
    spelling: &'a mut String,
) -> Result<Value<'a>, Cause> {
    let text = match value {
        Value::Null => return Ok(Value::Null),
        Value::Text(text) => text,
        _ => {
            spelling.clear();
            value.write(read_as, spelling);
            spelling
        }
    };
    narrower.convert(text, &mut Evidence::unwatched())
}

/// Whether the value reads the same after SQLite has made an integer or a float of it.
fn survives_coercion(value: Value) -> bool {
    match value {
        Value::Decimal { units, scale } => Cell::exact_number(units, scale).is_some(),
        Value::Text(text) => match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => number.to_string() == text,
            _ => true,
        },
        _ => true,
    }
}
