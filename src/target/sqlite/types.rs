//! Column types as SQLite declares them.
//!
//! SQLite takes any words for a type, and goes by what they contain to decide how values are stored.

use crate::convert::{Length, SqlType};

const TEXT_WORDS: [&str; 3] = ["char", "clob", "text"];
const FLOAT_WORDS: [&str; 3] = ["real", "floa", "doub"];
/// How many digits always fit SQLite's integers, and its floats.
const INTEGER_DIGITS: u8 = 18;
const FLOAT_DIGITS: u8 = 15;

/// SQL Server's name for a type, with a second word where that alone would make SQLite convert values.
pub(super) fn declare(sql_type: SqlType) -> String {
    let spelled = sql_type.to_string();
    let (name, size) = spelled.split_at(spelled.find('(').unwrap_or(spelled.len()));
    let storage = storage_word(sql_type);
    match sql_type {
        // SQLite takes only numbers in the brackets.
        SqlType::Text { length, .. } | SqlType::Binary { length, .. } if length == Length::Max => {
            format!("{name}{storage}")
        }
        _ => format!("{name}{storage}{size}"),
    }
}

/// The type whose limits a declared type stands for, if it stands for any.
pub(super) fn limits_of(declared: &str) -> Option<SqlType> {
    let declared = declared.to_lowercase();
    match declared.replace(" text", "").replace(" blob", "").as_str() {
        "integer" => Some(SqlType::BigInt),
        "real" => Some(SqlType::Float),
        "boolean" | "bool" => Some(SqlType::Bit),
        "timestamp" => Some(SqlType::DateTime2(7)),
        "numeric" | "decimal" => None,
        "varbinary" => Some(SqlType::Binary {
            fixed: false,
            length: Length::Max,
        }),
        "varchar" => Some(SqlType::Text {
            unicode: false,
            fixed: false,
            length: Length::Max,
        }),
        name => name.parse().ok().or_else(|| limits_by_words(&declared)),
    }
}

/// Whether SQLite makes a number of whatever looks like one under a declared type.
pub(super) fn coerces(declared: &str) -> bool {
    let declared = declared.to_lowercase();
    let is_text = contains_any(&declared, &TEXT_WORDS);
    let is_blob = declared.is_empty() || declared.contains("blob");
    declared.contains("int") || !(is_text || is_blob)
}

fn storage_word(sql_type: SqlType) -> &'static str {
    match sql_type {
        SqlType::Decimal { precision, scale } if fits_a_number(precision, scale) => "",
        SqlType::Decimal { .. } | SqlType::Money | SqlType::Binary { .. } => " blob",
        SqlType::Guid => " text",
        _ if sql_type.is_moment() => " text",
        _ => "",
    }
}

fn fits_a_number(precision: u8, scale: u8) -> bool {
    precision <= FLOAT_DIGITS || (scale == 0 && precision <= INTEGER_DIGITS)
}

/// SQLite's own rules, in its order.
fn limits_by_words(declared: &str) -> Option<SqlType> {
    if declared.contains("int") {
        Some(SqlType::BigInt)
    } else if contains_any(declared, &TEXT_WORDS) {
        Some(SqlType::LONG_TEXT)
    } else if contains_any(declared, &FLOAT_WORDS) {
        Some(SqlType::Float)
    } else {
        None
    }
}

fn contains_any(declared: &str, words: &[&str]) -> bool {
    words.iter().any(|word| declared.contains(word))
}
