//! SQL Server's column types, which Landfall uses on either database.

use crate::words::suggestion;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SqlType {
    Bit,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Decimal {
        precision: u8,
        scale: u8,
    },
    Money,
    SmallMoney,
    Real,
    Float,
    Date,
    Time(u8),
    SmallDateTime,
    DateTime,
    DateTime2(u8),
    DateTimeOffset(u8),
    Text {
        unicode: bool,
        fixed: bool,
        length: Length,
    },
    Guid,
    Binary {
        fixed: bool,
        length: Length,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Length {
    Of(u16),
    Max,
}

impl Length {
    pub fn limit(self) -> usize {
        match self {
            Self::Of(length) => length.into(),
            Self::Max => usize::MAX,
        }
    }
}

impl SqlType {
    pub const NAMES: [&str; 24] = [
        "int",
        "bigint",
        "smallint",
        "tinyint",
        "bit",
        "decimal",
        "numeric",
        "money",
        "smallmoney",
        "float",
        "real",
        "date",
        "time",
        "datetime2",
        "datetime",
        "smalldatetime",
        "datetimeoffset",
        "nvarchar",
        "varchar",
        "nchar",
        "char",
        "uniqueidentifier",
        "varbinary",
        "binary",
    ];
    pub const LONG_TEXT: Self = Self::nvarchar(Length::Max);

    pub const fn nvarchar(length: Length) -> Self {
        Self::Text {
            unicode: true,
            fixed: false,
            length,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text { .. })
    }

    pub fn is_integer(self) -> bool {
        matches!(
            self,
            Self::TinyInt | Self::SmallInt | Self::Int | Self::BigInt
        )
    }

    pub fn is_number(self) -> bool {
        self.exact_range().is_some() || matches!(self, Self::Real | Self::Float)
    }

    pub fn is_moment(self) -> bool {
        self.second_digits().is_some()
    }

    /// The least and greatest value of an exact number type in units of its last place, and its scale.
    pub fn exact_range(self) -> Option<(i128, i128, u8)> {
        Some(match self {
            Self::TinyInt => (0, 255, 0),
            Self::SmallInt => (i16::MIN.into(), i16::MAX.into(), 0),
            Self::Int => (i32::MIN.into(), i32::MAX.into(), 0),
            Self::BigInt => (i64::MIN.into(), i64::MAX.into(), 0),
            Self::SmallMoney => (i32::MIN.into(), i32::MAX.into(), 4),
            Self::Money => (i64::MIN.into(), i64::MAX.into(), 4),
            Self::Decimal { precision, scale } => {
                let most = 10i128.pow(precision.into()) - 1;
                (-most, most, scale)
            }
            _ => return None,
        })
    }

    /// How many digits of a second a date or time type keeps.
    pub fn second_digits(self) -> Option<u8> {
        match self {
            Self::Date | Self::SmallDateTime => Some(0),
            Self::DateTime => Some(3),
            Self::Time(scale) | Self::DateTime2(scale) | Self::DateTimeOffset(scale) => Some(scale),
            _ => None,
        }
    }

    /// Whether every value of `other` fits this type unchanged, code pages aside.
    pub fn holds(self, other: Self) -> bool {
        use SqlType::*;
        if let (Some(wide), Some(narrow)) = (self.exact_range(), other.exact_range()) {
            let shift = |units: i128| {
                units.checked_mul(10i128.checked_pow(wide.2.checked_sub(narrow.2)?.into())?)
            };
            return shift(narrow.0).is_some_and(|least| least >= wide.0)
                && shift(narrow.1).is_some_and(|most| most <= wide.1);
        }
        match (self, other) {
            (
                Text {
                    unicode, length, ..
                },
                Text {
                    unicode: was,
                    length: old,
                    ..
                },
            ) => length >= old && (unicode || !was),
            (
                Binary {
                    fixed: false,
                    length,
                },
                Binary { length: old, .. },
            ) => length >= old,
            (Time(wide), Time(narrow))
            | (DateTime2(wide), DateTime2(narrow))
            | (DateTimeOffset(wide), DateTimeOffset(narrow)) => wide >= narrow,
            (DateTime2(_), Date | SmallDateTime) | (DateTime2(3..), DateTime) | (Float, Real) => {
                true
            }
            _ => self == other,
        }
    }
}

impl FromStr for SqlType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let (name, sizes): (&str, Vec<&str>) = match lower.split_once('(') {
            Some((name, rest)) => {
                let inside = rest
                    .trim_end()
                    .strip_suffix(')')
                    .ok_or_else(|| format!("`{text}` lacks its closing bracket"))?;
                (name.trim(), inside.split(',').map(str::trim).collect())
            }
            None => (lower.trim(), Vec::new()),
        };
        let size = |index: usize, default: Option<u16>, least: u16, most: u16| {
            let found = sizes.get(index).map_or(default, |size| size.parse().ok());
            found
                .filter(|size| (least..=most).contains(size))
                .ok_or_else(|| format!("`{text}` needs a size from {least} to {most}"))
        };
        // SQL Server reads a missing length as 1, which nobody means.
        let length = |most: u16| match sizes[..] {
            ["max"] if name.contains("var") => Ok(Length::Max),
            _ => size(0, None, 1, most).map(Length::Of),
        };
        let scale = || size(0, Some(7), 0, 7).map(|scale| scale as u8);
        let fixed = !name.contains("var");
        let (found, takes) = match name {
            "bit" => (Self::Bit, 0),
            "tinyint" => (Self::TinyInt, 0),
            "smallint" => (Self::SmallInt, 0),
            "int" | "integer" => (Self::Int, 0),
            "bigint" => (Self::BigInt, 0),
            "decimal" | "numeric" => {
                let precision = size(0, Some(18), 1, 38)?;
                (
                    Self::Decimal {
                        precision: precision as u8,
                        scale: size(1, Some(0), 0, precision)? as u8,
                    },
                    2,
                )
            }
            "money" => (Self::Money, 0),
            "smallmoney" => (Self::SmallMoney, 0),
            "real" => (Self::Real, 0),
            "float" => (
                if size(0, Some(53), 1, 53)? <= 24 {
                    Self::Real
                } else {
                    Self::Float
                },
                1,
            ),
            "date" => (Self::Date, 0),
            "time" => (Self::Time(scale()?), 1),
            "smalldatetime" => (Self::SmallDateTime, 0),
            "datetime" => (Self::DateTime, 0),
            "datetime2" => (Self::DateTime2(scale()?), 1),
            "datetimeoffset" => (Self::DateTimeOffset(scale()?), 1),
            "char" | "varchar" => (
                Self::Text {
                    unicode: false,
                    fixed,
                    length: length(8000)?,
                },
                1,
            ),
            "nchar" | "nvarchar" => (
                Self::Text {
                    unicode: true,
                    fixed,
                    length: length(4000)?,
                },
                1,
            ),
            "uniqueidentifier" => (Self::Guid, 0),
            "binary" | "varbinary" => (
                Self::Binary {
                    fixed,
                    length: length(8000)?,
                },
                1,
            ),
            _ => {
                return Err(format!(
                    "unknown type `{name}`{}",
                    suggestion(name, Self::NAMES)
                ));
            }
        };
        if sizes.len() > takes {
            Err(format!("`{text}` has more sizes than {name} takes"))
        } else {
            Ok(found)
        }
    }
}

impl fmt::Display for SqlType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let varying = |fixed: bool| if fixed { "" } else { "var" };
        match *self {
            Self::Bit => out.write_str("bit"),
            Self::TinyInt => out.write_str("tinyint"),
            Self::SmallInt => out.write_str("smallint"),
            Self::Int => out.write_str("int"),
            Self::BigInt => out.write_str("bigint"),
            Self::Decimal { precision, scale } => write!(out, "decimal({precision},{scale})"),
            Self::Money => out.write_str("money"),
            Self::SmallMoney => out.write_str("smallmoney"),
            Self::Real => out.write_str("real"),
            Self::Float => out.write_str("float"),
            Self::Date => out.write_str("date"),
            Self::Time(scale) => write!(out, "time({scale})"),
            Self::SmallDateTime => out.write_str("smalldatetime"),
            Self::DateTime => out.write_str("datetime"),
            Self::DateTime2(scale) => write!(out, "datetime2({scale})"),
            Self::DateTimeOffset(scale) => write!(out, "datetimeoffset({scale})"),
            Self::Text {
                unicode,
                fixed,
                length,
            } => {
                write!(
                    out,
                    "{}{}char({length})",
                    if unicode { "n" } else { "" },
                    varying(fixed)
                )
            }
            Self::Guid => out.write_str("uniqueidentifier"),
            Self::Binary { fixed, length } => write!(out, "{}binary({length})", varying(fixed)),
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Of(length) => write!(out, "{length}"),
            Self::Max => out.write_str("max"),
        }
    }
}

impl TryFrom<String> for SqlType {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<SqlType> for String {
    fn from(sql_type: SqlType) -> Self {
        sql_type.to_string()
    }
}
