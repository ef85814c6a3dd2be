//! A bad cell or a bad record, with what it takes to suggest a fix.

use super::column::{Failed, Planned};
use super::excerpt;
use crate::convert::{Cause, Charset, SqlType, number};
use crate::words::shorten;

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub line: u64,
    /// Among the plan's columns.
    pub column: Option<usize>,
    /// Counted from 0.
    pub field: Option<usize>,
    pub cause: Cause,
    pub expected: Option<SqlType>,
    /// Cut short if it is very long.
    pub value: String,
    /// Of the whole value, as its column measures it.
    pub length: usize,
    /// The digits before and after the mark, if it is a number.
    pub places: (u32, u32),
    /// More exact than the cause's own.
    pub reason: Option<String>,
}

impl Problem {
    pub fn new(line: u64, cause: Cause, text: &str) -> Self {
        Self {
            line,
            column: None,
            field: None,
            cause,
            expected: None,
            value: shorten(text, excerpt::IN_AN_ERROR).into_owned(),
            length: Charset::utf16_length(text.as_bytes()),
            places: (0, 0),
            reason: None,
        }
    }

    /// Also measures a value that is too large, so that a type can be suggested which holds it.
    pub(super) fn in_cell(line: u64, text: &str, column: &Planned, failed: Failed) -> Self {
        let (cause, expected) = failed;
        let mut problem = Self::new(line, cause, text);
        problem.expected = Some(expected);

        if matches!(cause, Cause::Decimals | Cause::Range) {
            let mark = column.conventions.decimal_mark.unwrap_or_default();
            if let Some(number) = number::read(text.trim(), mark) {
                problem.places = number.places();
            }
        }
        if cause == Cause::TooLong
            && let SqlType::Text { unicode, .. } = expected
        {
            if !unicode {
                let charset = column.converter.rules.charset;
                problem.length = charset.measure(text).unwrap_or(text.len());
            }
            let reason = cause.reason(Some(expected));
            problem.reason = Some(format!("{reason} (it is {})", problem.length));
        }
        problem
    }
}
