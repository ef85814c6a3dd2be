//! Writes typed cells as CSV that their entry reads back to the same values, for the rejects file.

use super::row::{CellKind, TypedCell};
use crate::convert::{Converter, Evidence, Rules, SqlType};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use std::borrow::Cow;
use std::fmt::Write;

/// How an entry expects a CSV file to be written.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct CsvForm {
    /// A comma, unless there is one here.
    pub delimiter: Option<String>,
    /// The entry states an encoding, which only a byte order mark overrules.
    pub needs_byte_order_mark: bool,
    /// One for each field. Any others are plain.
    pub spellings: Vec<Spelling>,
}

/// How a column reads text, as far as that differs from the spelling of typed cells.
#[derive(Debug, Clone, PartialEq, Default)]
pub enum Spelling {
    #[default]
    Plain,
    /// Numbers have the zeros that their sender sees.
    Shown,
    DecimalComma,
    /// Dates and times follow this strftime pattern.
    Pattern(String),
}

impl CsvForm {
    /// Writes one line. Each of `cells` is a text, and its cell unless that is plain text.
    pub(in crate::source) fn write_row<'a>(
        &self,
        cells: impl Iterator<Item = (Cow<'a, str>, Option<&'a TypedCell>)>,
        out: &mut Vec<u8>,
    ) {
        let delimiter = self.delimiter.as_deref().unwrap_or(",");
        for (field, (text, cell)) in cells.enumerate() {
            if field > 0 {
                out.extend_from_slice(delimiter.as_bytes());
            }
            let text = match (self.spellings.get(field), cell) {
                (Some(spelling), Some(cell)) => spelling.of(&text, cell),
                _ => Cow::Borrowed(&*text),
            };
            if text.contains(delimiter) || text.contains(['"', '\r', '\n']) {
                let quoted = format!("\"{}\"", text.replace('"', "\"\""));
                out.extend_from_slice(quoted.as_bytes());
            } else {
                out.extend_from_slice(text.as_bytes());
            }
        }
        out.push(b'\n');
    }
}

impl Spelling {
    fn of<'a>(&self, text: &'a str, cell: &'a TypedCell) -> Cow<'a, str> {
        match (self, cell.kind) {
            (Self::DecimalComma, CellKind::Number) => text.replace('.', ",").into(),
            (Self::Shown | Self::Pattern(_), CellKind::Number) => {
                cell.shown.as_deref().unwrap_or(text).into()
            }
            (Self::Pattern(pattern), CellKind::Moment) => match by_pattern(text, pattern) {
                Some(written) => written.into(),
                None => text.into(),
            },
            _ => text.into(),
        }
    }
}

/// `None` if the pattern would lose a part of the value. The cell is then left for a person to mend.
fn by_pattern(iso: &str, pattern: &str) -> Option<String> {
    let mut written = String::new();
    let sql_type = if let Ok(time) = iso.parse::<NaiveTime>() {
        write!(written, "{}", time.format(pattern)).ok()?;
        SqlType::Time(SqlType::MOST_SECOND_DIGITS)
    } else {
        let moment = match iso.parse::<NaiveDate>() {
            Ok(date) => date.and_time(NaiveTime::MIN),
            Err(_) => NaiveDateTime::parse_from_str(iso, "%Y-%m-%d %H:%M:%S%.f").ok()?,
        };
        write!(written, "{}", moment.format(pattern)).ok()?;
        SqlType::DateTime2(SqlType::MOST_SECOND_DIGITS)
    };

    let rules = Rules {
        format: Some(pattern.to_owned()),
        ..Rules::default()
    };
    let mut evidence = Evidence::unwatched();
    let value = Converter::plain(sql_type).convert(iso, &mut evidence);
    let converter = Converter::new(sql_type, rules).ok()?;
    let is_same = value.is_ok() && converter.convert(&written, &mut evidence) == value;
    is_same.then_some(written)
}
