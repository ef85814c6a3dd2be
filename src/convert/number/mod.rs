//! Numbers as people and programs write them.

mod decorated;
mod exact;
mod plain;

pub(super) use decorated::read_decorated;
pub use exact::{Number, POWERS};
pub(super) use plain::read_plain;

use super::conventions::DecimalMark;

/// Reads a number in any spelling that has `mark` before its decimals.
#[inline(always)]
pub fn read(text: &str, mark: DecimalMark) -> Option<Number> {
    read_plain(text, mark).or_else(|| read_decorated(text, mark))
}
