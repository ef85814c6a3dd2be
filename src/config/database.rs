//! The database that is loaded.

use serde::Deserialize;
use std::fmt;
use std::path::PathBuf;

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Database {
    Sqlite(PathBuf),
    /// A connection string.
    SqlServer(String),
}

/// Leaves out the connection string, which may hold a password.
impl fmt::Debug for Database {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(out, "Sqlite({path:?})"),
            Self::SqlServer(_) => out.write_str("SqlServer"),
        }
    }
}
