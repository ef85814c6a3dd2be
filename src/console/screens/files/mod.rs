//! The Files screen: the waiting files above, and the views of the selected one below.

pub mod actions;
mod answers;
pub mod columns;
pub mod commit;
mod correction;
mod detail;
mod editing;
pub mod list;
mod list_row;
mod looks;
mod question;
mod screen;
mod selection;
mod subject;
pub mod views;

pub use screen::{Action, Files};
