//! The two habits that differ between senders: the order of day and month, and the decimal mark.

use serde::{Deserialize, Serialize};

/// How one column is read. `None` means that nothing has decided it yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Conventions {
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

impl Conventions {
    /// Takes from `other` whatever is undecided here.
    pub fn or(self, other: Self) -> Self {
        Self {
            date_order: self.date_order.or(other.date_order),
            decimal_mark: self.decimal_mark.or(other.decimal_mark),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    #[default]
    Dmy,
    Mdy,
    /// For two-digit years that come first. Never inferred.
    Ymd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum DecimalMark {
    #[default]
    #[serde(rename = ".", alias = "dot", alias = "point")]
    Dot,
    #[serde(rename = ",", alias = "comma")]
    Comma,
}

impl DecimalMark {
    #[inline]
    pub fn byte(self) -> u8 {
        match self {
            Self::Dot => b'.',
            Self::Comma => b',',
        }
    }
}
