//! Why a cell or a record is rejected.

use super::types::SqlType;
use serde::{Deserialize, Serialize};

/// The ledger stores these by name, so a variant cannot be renamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The cell is NULL, and the column does not allow that.
    Required,
    NotNumber,
    /// The number has more decimals than the type keeps.
    Decimals,
    /// The number or date is too large or too small for the type.
    Range,
    /// SQLite would store the number as a float and lose digits.
    Inexact,
    /// The entry says text, and the table's column is of a type that would change it.
    Altered,
    NotDate,
    /// The column is a `date`, and the cell has a time other than midnight.
    TimeOfDay,
    /// The time is more precise than the type keeps.
    Fraction,
    /// The time has an offset from UTC, and the type keeps none.
    Offset,
    TooLong,
    /// The column's code page lacks a character of the text.
    CodePage,
    NotBit,
    NotGuid,
    NotHex,
    /// The cell's bytes are not valid in the file's encoding.
    Encoding,
    /// The cell holds what a failed formula leaves, such as `#N/A`.
    ErrorCell,
    /// The record has too many fields, or too few.
    Width,
    /// The record opens a quote and never closes it.
    Quote,
    /// The record may be a total or a note instead of data.
    Footer,
    /// An earlier line of the file has the same key.
    RepeatedKey,
    /// A row of the table has the same key.
    ExistingKey,
    /// A foreign key finds no row.
    NoParent,
    /// The entry's `check_sql` turns the row down.
    Rule,
}

impl Cause {
    /// What to tell the operator. `expected` is the type that the cell did not fit.
    pub fn reason(self, expected: Option<SqlType>) -> String {
        let column = match expected {
            Some(sql_type) => sql_type.to_string(),
            None => "the column".to_owned(),
        };
        let is_whole = expected.and_then(SqlType::scale) == Some(0);
        let is_time = matches!(expected, Some(SqlType::Time(_)));
        match self {
            Self::Required => "empty, but a value is required".into(),
            Self::NotNumber if is_whole => "not a whole number".into(),
            Self::NotNumber => "not a number".into(),
            Self::Decimals if is_whole => "has decimals; a whole number is expected".into(),
            Self::Decimals => format!("more decimals than {column} keeps"),
            Self::Range => format!("outside the range of {column}"),
            Self::Inexact => "more than the 15 digits that this SQLite column keeps".into(),
            Self::Altered => format!("the entry's text would not stay as written in {column}"),
            Self::NotDate if is_time => "not a time".into(),
            Self::NotDate => "not a date".into(),
            Self::TimeOfDay => "has a time of day, which date would drop".into(),
            Self::Fraction => format!("more precise than {column} keeps"),
            Self::Offset => format!("has a UTC offset, which {column} would drop"),
            Self::TooLong => format!("longer than {column}"),
            Self::CodePage => format!("has a character that the code page of {column} lacks"),
            Self::NotBit => "not 0, 1 or a yes/no word".into(),
            Self::NotGuid => "not a unique identifier".into(),
            Self::NotHex => "not pairs of hex digits".into(),
            Self::Encoding => "has bytes that are not valid in the file's encoding".into(),
            Self::ErrorCell => "an error of the spreadsheet; listed under nulls, it is NULL".into(),
            Self::Width => "wrong number of fields".into(),
            Self::Quote => "a quote is never closed".into(),
            Self::Footer => {
                "looks like a total or a note: skip_footer = 1 skips it, 0 loads it".into()
            }
            Self::RepeatedKey => "repeats the key of an earlier line".into(),
            Self::ExistingKey => "the table already has a row with this key".into(),
            Self::NoParent => "no such row in the table that it refers to".into(),
            Self::Rule => "breaks a rule of check_sql".into(),
        }
    }

    /// The word stored in the error table.
    pub fn code(self) -> String {
        match serde_json::to_value(self) {
            Ok(serde_json::Value::String(word)) => word,
            _ => unreachable!("a variant without fields is serialised as its name"),
        }
    }

    /// Whether only the database can find it. Such an error may go away without a change to the
    /// file or the entry.
    pub fn is_found_by_database(self) -> bool {
        matches!(
            self,
            Self::RepeatedKey | Self::ExistingKey | Self::NoParent | Self::Rule
        )
    }
}
