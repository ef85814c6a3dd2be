//! Finds where the table starts and what its columns are called.
//!
//! A row that could be data stays data.
//!
//! The header is found `by_names` that the entry looks for, or else `by_looks` that set a row apart
//! from the `body` of the table. What stays open is one of the `doubts`. `table` then writes the
//! result into the layout.

mod among_text;
mod body;
mod by_looks;
mod by_names;
mod doubts;
mod name_like;
mod names;
mod row_kinds;
mod stacked;
mod table;
mod titles;
mod verdict;
mod width;

pub use name_like::has_name_word;
pub use table::find_table;
