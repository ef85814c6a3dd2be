//! The views of the selected file. Each has its own state, keys and drawing.

mod boundaries;
pub mod errors;
mod fixes;
mod grid;
pub mod lines;
pub mod mapping;
mod mapping_rows;
pub mod options;
pub mod preview;
mod profile;
pub mod raw;
pub mod sql;
pub mod tabs;
pub mod types;
