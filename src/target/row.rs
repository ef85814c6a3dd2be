//! The values that go into a statement, and the rows that come out of it.

use super::sql::joined;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub enum Datum {
    Null,
    Int(i64),
    Float(f64),
    Text(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// All the rows of a result share these.
    names: Arc<[String]>,
    values: Vec<Datum>,
}

/// Picks a column of a row: by its name in any case, or by its position from 0.
pub trait ColumnKey {
    fn position(self, names: &[String]) -> Option<usize>;
}

impl Row {
    pub fn new(names: Arc<[String]>, values: Vec<Datum>) -> Self {
        Self { names, values }
    }

    pub fn width(&self) -> usize {
        self.values.len()
    }

    /// NULL reads as 0.
    pub fn int(&self, column: impl ColumnKey) -> i64 {
        self.optional_int(column).unwrap_or(0)
    }

    /// NULL reads as empty.
    pub fn text(&self, column: impl ColumnKey) -> String {
        self.optional_text(column).unwrap_or_default()
    }

    /// Whether the value is a number other than 0.
    pub fn flag(&self, column: impl ColumnKey) -> bool {
        self.int(column) != 0
    }

    pub fn optional_int(&self, column: impl ColumnKey) -> Option<i64> {
        match self.datum(column) {
            Datum::Int(number) => Some(*number),
            Datum::Float(number) => Some(*number as i64),
            Datum::Text(text) => text.trim().parse().ok(),
            Datum::Null => None,
        }
    }

    pub fn optional_text(&self, column: impl ColumnKey) -> Option<String> {
        match self.datum(column) {
            Datum::Int(number) => Some(number.to_string()),
            Datum::Float(number) => Some(number.to_string()),
            Datum::Text(text) => Some(text.clone()),
            Datum::Null => None,
        }
    }

    /// A position past the end reads as NULL, because a site's query may leave out its last columns.
    pub fn datum(&self, column: impl ColumnKey) -> &Datum {
        column
            .position(&self.names)
            .and_then(|position| self.values.get(position))
            .unwrap_or(&Datum::Null)
    }
}

impl ColumnKey for usize {
    fn position(self, _names: &[String]) -> Option<usize> {
        Some(self)
    }
}

impl ColumnKey for &str {
    fn position(self, names: &[String]) -> Option<usize> {
        let position = names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(self));
        debug_assert!(position.is_some(), "no column {self} among {names:?}");
        position
    }
}

impl Datum {
    /// Bytes are read as their hexadecimal digits.
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        Self::Text(joined(bytes, "", |byte| format!("{byte:02X}")))
    }

    /// The parameter that `@P` and these digits stand for.
    pub(super) fn numbered<'a>(parameters: &'a [Self], digits: &str) -> Option<&'a Self> {
        let number: usize = digits.parse().ok()?;
        parameters.get(number.checked_sub(1)?)
    }
}

impl From<i64> for Datum {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<u64> for Datum {
    fn from(number: u64) -> Self {
        Self::Int(number as i64)
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Datum>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
