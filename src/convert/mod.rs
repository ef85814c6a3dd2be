//! Column types, and text to a value or the reason why not. No I/O.

mod cause;
mod converter;
mod evidence;
pub mod moment;
pub mod number;
mod text;
mod types;
mod value;

pub use cause::Cause;
pub use converter::{Converter, Rules, Sink, read_guid};
pub use evidence::{Conventions, DateOrder, DecimalMark, Evidence, Question, Topic, settle};
pub use text::Charset;
pub use types::{Length, SqlType};
pub use value::{Moment, Value};

#[cfg(test)]
mod tests;
