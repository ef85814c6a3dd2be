//! The settings in `landfall.toml`.

mod database;
mod example;
mod sections;
mod settings;

pub use database::Database;
pub use example::{EXAMPLE, write_new};
pub use sections::{ControlColumns, ControlTable, ExistingTables, Section};
pub use settings::{Config, FILE_NAME};

#[cfg(test)]
mod tests;
