//! Dates and times as people and programs spell them.
//!
//! A reader turns text into `MomentParts`, which is what the cell says. Fitting those to a
//! column's type gives a `Moment`, which is what the column stores.

mod calendar;
mod iso;
mod iso_layout;
mod names;
mod parts;
mod pattern;
mod scanner;
mod spelled;
mod stored;
mod time;

pub use calendar::{TICKS_PER_DAY, TICKS_PER_MILLISECOND, TICKS_PER_SECOND, USUAL_YEARS_FROM};
pub(super) use iso::read_iso;
pub use iso_layout::ISO_LENGTH;
pub use names::is_month;
pub use parts::MomentParts;
pub use pattern::read_by_pattern;
pub(super) use spelled::read_spelled;
pub use stored::Moment;

use super::conventions::DateOrder;

/// Reads a date, a time or both, in any usual spelling.
#[inline(always)]
pub fn read(text: &str, order: DateOrder) -> Option<MomentParts> {
    read_iso(text).or_else(|| read_spelled(text, order))
}
