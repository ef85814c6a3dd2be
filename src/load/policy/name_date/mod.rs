//! The date and time in a file's name, in each way that they can be read.

mod clock;
mod day;
mod find;
mod spellings;
mod words;

pub(super) use day::{Day, Days, Precision};
pub(super) use find::{NameDate, lone_year};
pub(super) use spellings::Spelling;
pub(super) use words::without_random_ids;
