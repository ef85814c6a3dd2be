//! Tests from outside: the real binary in temporary folders, and the console driven by keys.
//!
//! A scenario under `on_both!` or `on_server!` has a test named `server`, which is ignored by default.
//! To run those too, set `LANDFALL_TEST_SQL_SERVER` and use `cargo test -- --include-ignored`.

mod ahead;
mod commands;
mod console;
mod contract;
mod crashes;
mod driver;
mod feeds;
mod files;
mod ledger_statements;
mod manual;
mod operations;
mod relay;
mod server;
mod site;
mod site_sql;
mod target;
#[cfg(unix)]
mod terminal;
mod tsql;
