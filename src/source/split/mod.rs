//! Splits one record into fields.
//!
//! Every byte of a load passes through here, so nothing is allocated for a record or a field, and
//! the small functions are inlined by force.

mod delimited;
mod field_ends;
mod fields;
mod framed;
mod record_end;
mod terminated;
mod typed;

pub use delimited::DelimitedSplitter;
pub use field_ends::split_by_field_ends;
pub use fields::{Fields, Split};
pub use framed::{inside_bars, is_rule, split_framed};
pub use record_end::{LineBreak, Terminator};
pub use terminated::TerminatedSplitter;
pub use typed::fields_of_row;
