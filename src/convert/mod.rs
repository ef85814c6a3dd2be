//! Column types, and text to a value or the reason why not. No I/O.

mod ambiguity;
mod cause;
mod charset;
mod conventions;
mod converter;
mod declaration;
mod evidence;
mod examples;
mod literals;
pub mod moment;
pub mod number;

mod settle;
mod types;
mod value;
mod year_place;

pub use ambiguity::{Ambiguity, Topic};
pub use cause::Cause;
pub use charset::Charset;
pub use conventions::{Conventions, DateOrder, DecimalMark};
pub use converter::{Converter, Rules, Sink};
pub use evidence::Evidence;
pub use literals::read_guid;
pub use moment::Moment;

pub use settle::{Delimiter, Given, Observed, Verdict, settle};
pub use types::{Length, SqlType};
pub use value::Value;

#[cfg(test)]
mod tests;
