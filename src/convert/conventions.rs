//! The two habits that differ between senders: the order of day and month, and the decimal mark.

use super::types::SqlType;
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

    /// As much as has a bearing on values of this type.
    pub fn for_type(mut self, sql_type: SqlType) -> Self {
        if !sql_type.is_moment() {
            self.date_order = None;
        }
        if !sql_type.is_number() {
            self.decimal_mark = None;
        }
        self
    }

    /// Leaves undecided whatever `other` decides in the same way.
    pub(super) fn without(mut self, other: Self) -> Self {
        if self.date_order == other.date_order {
            self.date_order = None;
        }
        if self.decimal_mark == other.decimal_mark {
            self.decimal_mark = None;
        }
        self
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
