//! The statements that change a destination: a commit's, and an undo's.

mod commit;
mod step;
mod stored;

pub use commit::Change;
pub use step::{Effect, Step};
pub use stored::{Referrers, count_rows, referring_rows, referring_rows_query, remove_loads};
