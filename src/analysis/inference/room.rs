//! Round sizes that leave room for larger values than a file has.

use crate::convert::{Length, SqlType};

/// Two more digits make room for numbers a hundred times as large.
const SPARE_DIGITS: u32 = 2;
/// Every number of this many digits fits an `int`.
const INT_DIGITS: u32 = 9;
/// Every number of this many digits fits a `bigint`.
pub const BIGINT_DIGITS: u32 = 18;
const MOST_PRECISION: u32 = SqlType::MOST_PRECISION as u32;

const ROUND_PRECISIONS: [u32; 4] = [12, 15, 18, 28];
const ROUND_LENGTHS: [u16; 8] = [20, 50, 100, 200, 500, 1000, 2000, 4000];

/// An exact type for numbers of this size and, where possible, a hundred times more.
pub fn number_with_room(whole_digits: u32, decimals: u32) -> Option<SqlType> {
    if decimals == 0 && whole_digits <= INT_DIGITS - SPARE_DIGITS {
        return Some(SqlType::Int);
    }
    if decimals == 0 && whole_digits <= BIGINT_DIGITS {
        return Some(SqlType::BigInt);
    }
    let most_decimals = MOST_PRECISION.checked_sub(whole_digits)?;
    if decimals > most_decimals {
        return None;
    }
    let scale = decimals.next_multiple_of(2).min(most_decimals);
    let wanted = whole_digits + SPARE_DIGITS + scale;
    let precision = ROUND_PRECISIONS
        .into_iter()
        .find(|&precision| precision >= wanted)
        .unwrap_or(MOST_PRECISION);
    Some(SqlType::Decimal {
        precision: precision as u8,
        scale: scale as u8,
    })
}

/// A round length at least half as long again as the longest value.
pub fn length_with_room(longest: usize) -> Length {
    let wanted = longest + longest / 2;
    ROUND_LENGTHS
        .into_iter()
        .find(|&length| usize::from(length) >= wanted)
        .map_or(Length::Max, Length::Of)
}
