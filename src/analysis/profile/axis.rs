//! Puts numbers and dates on a line, so that they can be compared and counted into bins.

use crate::convert::moment::TICKS_PER_DAY;
use crate::convert::{Conventions, Converter, DateOrder, DecimalMark, Evidence, SqlType, Value};

/// A way to read cells that gives them an order.
#[derive(Clone, Copy)]
pub enum Axis {
    DecimalDot,
    DecimalComma,
    DayFirst,
    MonthFirst,
    YearFirst,
}

impl Axis {
    /// `None` for a type that is neither a number nor a date.
    pub fn of(sql_type: SqlType, conventions: Conventions) -> Option<Self> {
        if sql_type.is_number() {
            match conventions.decimal_mark.unwrap_or_default() {
                DecimalMark::Dot => Some(Self::DecimalDot),
                DecimalMark::Comma => Some(Self::DecimalComma),
            }
        } else if sql_type.is_moment() {
            match conventions.date_order.unwrap_or_default() {
                DateOrder::Dmy => Some(Self::DayFirst),
                DateOrder::Mdy => Some(Self::MonthFirst),
                DateOrder::Ymd => Some(Self::YearFirst),
            }
        } else {
            None
        }
    }
}

/// Finds where cells lie on one axis.
pub struct Ruler(Converter);

impl Ruler {
    pub fn along(axis: Axis) -> Self {
        match axis {
            Axis::DecimalDot => Self::for_numbers(DecimalMark::Dot),
            Axis::DecimalComma => Self::for_numbers(DecimalMark::Comma),
            Axis::DayFirst => Self::for_dates(DateOrder::Dmy),
            Axis::MonthFirst => Self::for_dates(DateOrder::Mdy),
            Axis::YearFirst => Self::for_dates(DateOrder::Ymd),
        }
    }

    /// A number's value, or a date's days since the year 1. `None` if `cell` is not on this axis.
    pub fn position(&self, cell: &str) -> Option<f64> {
        match self.0.convert(cell, &mut Evidence::unwatched()) {
            Ok(Value::Float(number)) => Some(number),
            Ok(Value::Moment(moment)) => {
                let part_of_day = moment.ticks as f64 / TICKS_PER_DAY as f64;
                Some(f64::from(moment.day()) + part_of_day)
            }
            _ => None,
        }
    }

    fn for_numbers(mark: DecimalMark) -> Self {
        let mut converter = Converter::plain(SqlType::Float);
        converter.follow(Conventions {
            decimal_mark: Some(mark),
            date_order: None,
        });
        Self(converter)
    }

    fn for_dates(order: DateOrder) -> Self {
        let widest = SqlType::DateTimeOffset(SqlType::MOST_SECOND_DIGITS);
        let mut converter = Converter::plain(widest);
        converter.follow(Conventions {
            date_order: Some(order),
            decimal_mark: None,
        });
        Self(converter)
    }
}
