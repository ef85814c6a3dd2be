//! The embedded target.
//!
//! It keeps a rollback journal, which writes new pages once where a write-ahead log writes them twice,
//! and which works on a network share. Long writes stop now and then to let others in.

mod batch_table;
mod catalogue;
mod claims;
mod dialect;
mod engine;
mod handle;
mod site_sql;
mod types;
mod writeback;

pub use dialect::SqliteSql;
pub use engine::Sqlite;
