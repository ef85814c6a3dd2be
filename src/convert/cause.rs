//! Why a cell or a record is rejected.

use super::SqlType;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Required,
    NotNumber,
    Decimals,
    Range,
    /// SQLite would store the number as a float and lose digits.
    Inexact,
    /// The entry says text, and the table's column is of a type that would change it.
    Altered,
    NotDate,
    TimeOfDay,
    Fraction,
    Offset,
    TooLong,
    CodePage,
    NotBit,
    NotGuid,
    NotHex,
    Encoding,
    Width,
    Quote,
    Footer,
    RepeatedKey,
    ExistingKey,
    NoParent,
    Rule,
}

impl Cause {
    pub fn reason(self, expected: Option<SqlType>) -> String {
        let name = || expected.map_or("the column".to_owned(), |sql_type| sql_type.to_string());
        let whole = expected
            .and_then(SqlType::exact_range)
            .is_some_and(|(_, _, scale)| scale == 0);
        match self {
            Self::Required => "empty, but a value is required".into(),
            Self::NotNumber if whole => "not a whole number".into(),
            Self::NotNumber => "not a number".into(),
            Self::Decimals if whole => "has decimals; a whole number is expected".into(),
            Self::Decimals => format!("more decimals than {} keeps", name()),
            Self::Range => format!("outside the range of {}", name()),
            Self::Inexact => "more than the 15 digits that this SQLite column keeps".into(),
            Self::Altered => format!("the entry's text would not stay as written in {}", name()),
            Self::NotDate if matches!(expected, Some(SqlType::Time(_))) => "not a time".into(),
            Self::NotDate => "not a date".into(),
            Self::TimeOfDay => "has a time of day, which date would drop".into(),
            Self::Fraction => format!("more precise than {} keeps", name()),
            Self::Offset => format!("has a UTC offset, which {} would drop", name()),
            Self::TooLong => format!("longer than {}", name()),
            Self::CodePage => format!("has a character that the code page of {} lacks", name()),
            Self::NotBit => "not 0, 1 or a yes/no word".into(),
            Self::NotGuid => "not a unique identifier".into(),
            Self::NotHex => "not pairs of hex digits".into(),
            Self::Encoding => "has bytes that are not valid in the file's encoding".into(),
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
        serde_json::to_value(self)
            .ok()
            .and_then(|word| word.as_str().map(str::to_owned))
            .unwrap_or_default()
    }

    /// Whether only the database can find it, so that it may go away without a change to file or entry.
    pub fn is_found_by_database(self) -> bool {
        matches!(
            self,
            Self::RepeatedKey | Self::ExistingKey | Self::NoParent | Self::Rule
        )
    }
}
