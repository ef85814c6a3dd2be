//! SQL Server's column types, which Landfall uses on either database.

use serde::{Deserialize, Serialize};

/// In files it is spelled as in SQL, such as `decimal(9,2)`.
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
    /// With this many digits of a second, like `DateTime2` and `DateTimeOffset`.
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

/// The size of a text or binary type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Length {
    Of(u16),
    Max,
}

const MONEY_SCALE: u8 = 4;
/// `datetime` shows milliseconds.
const DATETIME_DIGITS: u8 = 3;

impl SqlType {
    /// The name of each type, the more usual first within each family.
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
    /// The most digits of a `decimal`.
    pub const MOST_PRECISION: u8 = 38;
    /// The most digits of a second that any type keeps.
    pub const MOST_SECOND_DIGITS: u8 = 7;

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

    /// Whether it is a date, a time or both.
    pub fn is_moment(self) -> bool {
        self.second_digits().is_some()
    }

    /// The least and the greatest value of an exact number type, in units of its last place, and
    /// its scale.
    pub fn exact_range(self) -> Option<(i128, i128, u8)> {
        match self {
            Self::TinyInt => Some((u8::MIN.into(), u8::MAX.into(), 0)),
            Self::SmallInt => Some((i16::MIN.into(), i16::MAX.into(), 0)),
            Self::Int => Some((i32::MIN.into(), i32::MAX.into(), 0)),
            Self::BigInt => Some((i64::MIN.into(), i64::MAX.into(), 0)),
            Self::SmallMoney => Some((i32::MIN.into(), i32::MAX.into(), MONEY_SCALE)),
            Self::Money => Some((i64::MIN.into(), i64::MAX.into(), MONEY_SCALE)),
            Self::Decimal { precision, scale } => {
                let most = 10i128.pow(precision.into()) - 1;
                Some((-most, most, scale))
            }
            _ => None,
        }
    }

    /// How many decimals an exact number type keeps.
    pub fn scale(self) -> Option<u8> {
        ExactRange::of(self).map(|range| range.scale)
    }

    /// How many digits of a second a date or time type keeps.
    pub fn second_digits(self) -> Option<u8> {
        match self {
            Self::Date | Self::SmallDateTime => Some(0),
            Self::DateTime => Some(DATETIME_DIGITS),
            Self::Time(digits) | Self::DateTime2(digits) | Self::DateTimeOffset(digits) => {
                Some(digits)
            }
            _ => None,
        }
    }

    /// Whether every value of `other` fits this type unchanged, code pages aside.
    pub fn holds(self, other: Self) -> bool {
        use SqlType::*;
        if let Some(wide) = ExactRange::of(self)
            && let Some(narrow) = ExactRange::of(other)
        {
            return wide.holds(narrow);
        }
        match (self, other) {
            (
                Text {
                    unicode, length, ..
                },
                Text {
                    unicode: needs_unicode,
                    length: needed,
                    ..
                },
            ) => length >= needed && (unicode || !needs_unicode),
            // A fixed binary pads shorter values, which changes them.
            (
                Binary {
                    fixed: false,
                    length,
                },
                Binary { length: needed, .. },
            ) => length >= needed,
            (Time(digits), Time(needed))
            | (DateTime2(digits), DateTime2(needed))
            | (DateTimeOffset(digits), DateTimeOffset(needed)) => digits >= needed,
            (DateTime2(digits), DateTime) => digits >= DATETIME_DIGITS,
            (DateTime2(_), Date | SmallDateTime) | (Float, Real) => true,
            _ => self == other,
        }
    }
}

impl Length {
    pub fn limit(self) -> usize {
        match self {
            Self::Of(length) => length.into(),
            Self::Max => usize::MAX,
        }
    }
}

/// The values of an exact number type, in units of its last place.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ExactRange {
    pub least: i128,
    pub most: i128,
    pub scale: u8,
}

impl ExactRange {
    pub fn of(sql_type: SqlType) -> Option<Self> {
        let (least, most, scale) = sql_type.exact_range()?;
        Some(Self { least, most, scale })
    }

    fn holds(self, other: Self) -> bool {
        match other.at_scale(self.scale) {
            Some(other) => other.least >= self.least && other.most <= self.most,
            None => false,
        }
    }

    /// The same range in smaller units. `None` if that loses decimals or overflows.
    fn at_scale(self, scale: u8) -> Option<Self> {
        let more_decimals = scale.checked_sub(self.scale)?;
        let factor = 10i128.checked_pow(more_decimals.into())?;
        Some(Self {
            least: self.least.checked_mul(factor)?,
            most: self.most.checked_mul(factor)?,
            scale,
        })
    }
}
