//! Numbers as people and programs write them.

mod currency;
mod decorated;
mod exact;
mod plain;

pub use currency::Currency;
pub use decorated::{has_exponent, read_decorated};
pub use exact::{Number, POWERS};
pub(super) use plain::read_plain;

use super::conventions::DecimalMark;

/// Reads a number in any spelling that has `mark` before its decimals.
#[inline(always)]
pub fn read(text: &str, mark: DecimalMark) -> Option<Number> {
    read_plain(text, mark).or_else(|| Some(read_decorated(text, mark)?.number))
}
