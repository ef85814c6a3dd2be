//! A converted cell, and its one canonical spelling.

use super::literals::spell_guid;
use super::moment::{ISO_LENGTH, Moment};
use super::types::SqlType;
use std::fmt::Write;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Null,
    Int(i64),
    /// In units of the last place: 1.25 is 125 units at a scale of 2.
    Decimal {
        units: i128,
        scale: u8,
    },
    Float(f64),
    Moment(Moment),
    Text(&'a str),
    Guid(u128),
    /// Pairs of hex digits.
    Hex(&'a str),
}

impl Value<'_> {
    /// Writes the value as `sql_type` spells it: ISO dates, a dot, no thousands marks.
    pub fn write(&self, sql_type: SqlType, out: &mut String) {
        match *self {
            Self::Null => {}
            Self::Int(number) => out.push_str(itoa::Buffer::new().format(number)),
            Self::Decimal { units, scale } => write_decimal(units, scale.into(), out),
            Self::Float(number) => write_float(number, sql_type, out),
            Self::Moment(moment) => {
                let mut text = [0; ISO_LENGTH];
                let used = moment.iso(sql_type, &mut text);
                write_ascii(&text[used], out);
            }
            Self::Text(text) | Self::Hex(text) => out.push_str(text),
            Self::Guid(id) => write_ascii(&spell_guid(id), out),
        }
    }

    /// What `write` writes, as a string of its own.
    pub fn spelled(&self, sql_type: SqlType) -> String {
        let mut text = String::new();
        self.write(sql_type, &mut text);
        text
    }
}

fn write_decimal(units: i128, scale: usize, out: &mut String) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(units.unsigned_abs());
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
    if units < 0 {
        out.push('-');
    }
    out.push_str(if whole.is_empty() { "0" } else { whole });
    if scale > 0 {
        let leading_zeros = scale - fraction.len();
        out.push('.');
        out.extend(std::iter::repeat_n('0', leading_zeros));
        out.push_str(fraction);
    }
}

/// Writes the fewest digits that read back as the same `real` or `float`.
fn write_float(number: f64, sql_type: SqlType, out: &mut String) {
    let written = if sql_type == SqlType::Real {
        write!(out, "{:?}", number as f32)
    } else {
        write!(out, "{number:?}")
    };
    written.expect("writing to a String cannot fail");
}

fn write_ascii(bytes: &[u8], out: &mut String) {
    out.extend(bytes.iter().map(|&byte| char::from(byte)));
}
