//! The database: a few small traits, a folder for each engine, and the statements that all engines share.
//! It knows no files, and nothing of what the ledger means.

pub mod change;
pub mod checks;
pub mod control_table;
pub mod sql_server;
pub mod sqlite;
pub mod values;

mod dialect;
mod engines;
mod row;
mod site_sql;
mod spelling;
mod sql;
mod traits;
mod transaction;

pub use dialect::{SqlDialect, Transfer};
pub use engines::{dialect, form_of, grants, label, login_without_password, open};
pub use row::{ColumnKey, Datum, Row};
pub(crate) use sql::joined;
pub use sql_server::{PASSWORD_VARIABLE, TOKEN_VARIABLE, check_for_saving};
pub use traits::{
    Access, Bulk, Catalogue, Connection, Finding, Locks, Reference, Target, Transactions,
};
pub use transaction::Transaction;
