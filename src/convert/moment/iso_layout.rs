//! Where each part stands in an ISO date and time, for reading and writing it by position.

/// The length of the longest text, `2026-03-09 14:05:00.1234567+01:00`, and a byte to spare.
pub const ISO_LENGTH: usize = 34;
pub const TEMPLATE: [u8; ISO_LENGTH] = *b"0000-00-00 00:00:00.0000000       ";

pub const CENTURY: usize = 0;
pub const YEAR_OF_CENTURY: usize = 2;
pub const MONTH: usize = 5;
pub const DAY: usize = 8;
pub const DATE_END: usize = 10;

pub const HOUR: usize = 11;
pub const MINUTE: usize = 14;
pub const SECOND: usize = 17;
pub const TIME_END: usize = 19;

pub const FRACTION: usize = 20;
pub const FRACTION_END: usize = 27;
