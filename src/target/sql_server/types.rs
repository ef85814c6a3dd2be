//! The types that columns are staged as, and the way back to their real ones.
//!
//! tiberius declares and encodes only some types correctly in a bulk load.

use crate::convert::{Length, SqlType};

/// The decimals of a second that every staged time has.
pub(super) const STAGED_SCALE: u8 = 7;

/// A decimal of more digits does not fit a `bigint`.
const BIGINT_DIGITS: u8 = 18;
/// 38 digits, a sign, a point and a leading zero.
const LONGEST_DECIMAL: u16 = 41;
const GUID_LENGTH: u16 = 36;
/// Longer text is staged as `nvarchar(max)`.
const LONGEST_SIZED_TEXT: u16 = 2000;

pub(super) fn staged_type(sql_type: SqlType) -> SqlType {
    match sql_type {
        SqlType::Bit | SqlType::Date | SqlType::BigInt => sql_type,
        SqlType::TinyInt | SqlType::SmallInt | SqlType::Int => SqlType::Int,
        SqlType::Decimal { precision, .. } if precision <= BIGINT_DIGITS => SqlType::BigInt,
        SqlType::SmallMoney => SqlType::BigInt,
        SqlType::Decimal { .. } | SqlType::Money => SqlType::nvarchar(Length::Of(LONGEST_DECIMAL)),
        SqlType::Real | SqlType::Float => SqlType::Float,
        SqlType::Time(_) => SqlType::Time(STAGED_SCALE),
        SqlType::SmallDateTime | SqlType::DateTime | SqlType::DateTime2(_) => {
            SqlType::DateTime2(STAGED_SCALE)
        }
        SqlType::DateTimeOffset(_) => SqlType::DateTimeOffset(STAGED_SCALE),
        SqlType::Guid => SqlType::nvarchar(Length::Of(GUID_LENGTH)),
        SqlType::Text { length, .. } if length <= Length::Of(LONGEST_SIZED_TEXT) => {
            SqlType::nvarchar(length)
        }
        SqlType::Text { .. } => SqlType::LONG_TEXT,
        SqlType::Binary { length, .. } => SqlType::Binary {
            fixed: false,
            length,
        },
    }
}

/// The expression that gives a staged `column` its real type.
pub(super) fn cast_back(column: &str, sql_type: SqlType) -> String {
    let staged = staged_type(sql_type);
    match sql_type {
        // A sized CAST would cut a value without a word, where the INSERT refuses it.
        SqlType::Text { .. } | SqlType::Binary { .. } => column.to_owned(),
        SqlType::Money => format!("CAST(CAST({column} AS decimal(19,4)) AS money)"),
        SqlType::SmallMoney => from_units(column, 4, sql_type),
        SqlType::Decimal { scale, .. } if scale > 0 && staged == SqlType::BigInt => {
            from_units(column, scale, sql_type)
        }
        _ if staged == sql_type => column.to_owned(),
        _ => format!("CAST({column} AS {sql_type})"),
    }
}

/// A small decimal is staged as a count of its last place: 12.34 as 1234.
fn from_units(column: &str, scale: u8, sql_type: SqlType) -> String {
    let zeros = "0".repeat(usize::from(scale) - 1);
    format!("CAST(CAST({column} AS decimal(19,0)) * 0.{zeros}1 AS {sql_type})")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every_type() -> Vec<SqlType> {
        let sizes = [
            "", "(0)", "(3)", "(7)", "(18,2)", "(19,2)", "(38,38)", "(2000)", "(2001)", "(4000)",
            "(8000)", "(max)",
        ];
        let mut types = Vec::new();
        for name in SqlType::NAMES {
            for size in sizes {
                if let Ok(sql_type) = format!("{name}{size}").parse() {
                    types.push(sql_type);
                }
            }
        }
        types
    }

    fn driver_gets_right(sql_type: SqlType) -> bool {
        use SqlType::*;
        match sql_type {
            Bit | Int | BigInt | Float | Date => true,
            Time(scale) | DateTime2(scale) | DateTimeOffset(scale) => scale == 7,
            Binary { fixed, .. } => !fixed,
            Text {
                unicode,
                fixed,
                length,
            } => unicode && !fixed && matches!(length, Length::Of(..=2000) | Length::Max),
            _ => false,
        }
    }

    #[test]
    fn no_column_is_staged_as_a_type_that_the_driver_gets_wrong() {
        let types = every_type();
        assert!(types.len() > 60);
        for sql_type in types {
            assert!(driver_gets_right(staged_type(sql_type)), "{sql_type}");
        }
    }
}
