//! A column type as SQL declares it, such as `decimal(9,2)`: reading it and writing it.

use super::types::{Length, SqlType};
use crate::words::suggestion;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

const DEFAULT_PRECISION: u16 = 18;
/// `float(n)` is a `real` up to this many bits of precision.
const REAL_BITS: u16 = 24;
const FLOAT_BITS: u16 = 53;
/// The most bytes of a text or binary type other than `max`.
const MOST_BYTES: u16 = 8000;
/// A Unicode character takes two of those bytes.
const MOST_UNICODE_CHARACTERS: u16 = MOST_BYTES / 2;

impl FromStr for SqlType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let mut declaration = Declaration::split(text, &lower)?;
        let sql_type = declaration.read_type()?;
        if declaration.sizes.next().is_some() {
            let name = declaration.name;
            return Err(format!("`{text}` has more sizes than {name} takes"));
        }
        Ok(sql_type)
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
            Self::Time(digits) => write!(out, "time({digits})"),
            Self::SmallDateTime => out.write_str("smalldatetime"),
            Self::DateTime => out.write_str("datetime"),
            Self::DateTime2(digits) => write!(out, "datetime2({digits})"),
            Self::DateTimeOffset(digits) => write!(out, "datetimeoffset({digits})"),
            Self::Text {
                unicode,
                fixed,
                length,
            } => {
                let national = if unicode { "n" } else { "" };
                write!(out, "{national}{}char({length})", varying(fixed))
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

/// A declaration that is being read.
struct Declaration<'a> {
    /// As the user wrote it, for messages.
    text: &'a str,
    name: &'a str,
    /// The sizes in brackets that are still to be read.
    sizes: std::vec::IntoIter<&'a str>,
}

impl<'a> Declaration<'a> {
    /// `lower` is `text` in lower case.
    fn split(text: &'a str, lower: &'a str) -> Result<Self, String> {
        let mut name = lower;
        let mut sizes = Vec::new();
        if let Some((before, rest)) = lower.split_once('(') {
            let Some(inside) = rest.trim_end().strip_suffix(')') else {
                return Err(format!("`{text}` lacks its closing bracket"));
            };
            name = before;
            sizes = inside.split(',').map(str::trim).collect();
        }
        Ok(Self {
            text,
            name: name.trim(),
            sizes: sizes.into_iter(),
        })
    }

    fn read_type(&mut self) -> Result<SqlType, String> {
        let sql_type = match self.name {
            "bit" => SqlType::Bit,
            "tinyint" => SqlType::TinyInt,
            "smallint" => SqlType::SmallInt,
            "int" | "integer" => SqlType::Int,
            "bigint" => SqlType::BigInt,
            "decimal" | "numeric" => self.read_decimal()?,
            "money" => SqlType::Money,
            "smallmoney" => SqlType::SmallMoney,
            "real" => SqlType::Real,
            "float" => self.read_float()?,
            "date" => SqlType::Date,
            "time" => SqlType::Time(self.read_second_digits()?),
            "smalldatetime" => SqlType::SmallDateTime,
            "datetime" => SqlType::DateTime,
            "datetime2" => SqlType::DateTime2(self.read_second_digits()?),
            "datetimeoffset" => SqlType::DateTimeOffset(self.read_second_digits()?),
            "char" | "varchar" => SqlType::Text {
                unicode: false,
                fixed: self.is_fixed(),
                length: self.read_length(MOST_BYTES)?,
            },
            "nchar" | "nvarchar" => SqlType::Text {
                unicode: true,
                fixed: self.is_fixed(),
                length: self.read_length(MOST_UNICODE_CHARACTERS)?,
            },
            "uniqueidentifier" => SqlType::Guid,
            "binary" | "varbinary" => SqlType::Binary {
                fixed: self.is_fixed(),
                length: self.read_length(MOST_BYTES)?,
            },
            unknown => {
                let hint = suggestion(unknown, SqlType::NAMES);
                return Err(format!("unknown type `{unknown}`{hint}"));
            }
        };
        Ok(sql_type)
    }

    fn is_fixed(&self) -> bool {
        !self.name.contains("var")
    }

    fn read_decimal(&mut self) -> Result<SqlType, String> {
        let most = SqlType::MOST_PRECISION.into();
        let precision = self.read_size(1..=most, Some(DEFAULT_PRECISION))?;
        let scale = self.read_size(0..=precision, Some(0))?;
        Ok(SqlType::Decimal {
            precision: precision as u8,
            scale: scale as u8,
        })
    }

    fn read_float(&mut self) -> Result<SqlType, String> {
        let bits = self.read_size(1..=FLOAT_BITS, Some(FLOAT_BITS))?;
        if bits <= REAL_BITS {
            Ok(SqlType::Real)
        } else {
            Ok(SqlType::Float)
        }
    }

    fn read_second_digits(&mut self) -> Result<u8, String> {
        let most = SqlType::MOST_SECOND_DIGITS.into();
        let digits = self.read_size(0..=most, Some(most))?;
        Ok(digits as u8)
    }

    fn read_length(&mut self, most: u16) -> Result<Length, String> {
        if !self.is_fixed() && self.sizes.as_slice() == ["max"] {
            self.sizes.next();
            return Ok(Length::Max);
        }
        // There is no default: SQL Server reads a missing length as 1, which nobody means.
        self.read_size(1..=most, None).map(Length::Of)
    }

    fn read_size(
        &mut self,
        allowed: RangeInclusive<u16>,
        default: Option<u16>,
    ) -> Result<u16, String> {
        let size = match self.sizes.next() {
            Some(size) => size.parse().ok(),
            None => default,
        };
        match size {
            Some(size) if allowed.contains(&size) => Ok(size),
            _ => Err(format!(
                "`{}` needs a size from {} to {}",
                self.text,
                allowed.start(),
                allowed.end()
            )),
        }
    }
}
