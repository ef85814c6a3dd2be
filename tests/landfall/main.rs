//! Tests from outside: the real binary in temporary folders, and the console driven by keys.
//!
//! Those that go through `site::on_both` also run on SQL Server when `LANDFALL_TEST_SQL_SERVER` is set.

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
#[cfg(unix)]
mod terminal;
