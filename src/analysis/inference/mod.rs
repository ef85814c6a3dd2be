//! Finds a column's type: one that loses nothing of today's values and has room for tomorrow's.

mod bits;
mod candidates;
mod header;
mod moments;
mod numbers;
mod room;

pub use candidates::Candidates;
pub use header::Heading;
pub use room::{length_with_room, number_with_room};
