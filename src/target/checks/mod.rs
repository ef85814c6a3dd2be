//! What only the database can find in staged rows: key clashes, missing parents, the site's own rules.

mod check;
mod queries;
mod staged;

pub use check::{Check, Failure};
pub use queries::of;
pub use staged::{drop_staging, unstage};
