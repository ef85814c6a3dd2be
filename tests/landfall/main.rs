//! Tests from outside: the real binary in temporary folders, and the console driven by keys.
//!
//! A scenario under `on_both!` or `on_server!` has a test named `server`, which is ignored by default.
//! To run those too, set `LANDFALL_TEST_SQL_SERVER` and use `cargo test -- --include-ignored`.

mod ahead;
mod code_pages;
mod commands;
mod consent;
mod console;
mod contract;
mod corrections;
mod crashes;
mod dialects;
mod differential;
mod drafts;
mod driver;
mod entry_sql;
mod feeds;
mod files;
#[cfg(unix)]
mod hooks;
mod ledger_statements;
mod lines;
mod lists;
mod manual;
mod mends;
mod model;
mod operations;
mod order;
mod parts;
mod privacy;
mod relay;
mod reloads;
mod repeats;
mod samples;
mod server;
mod site;
mod site_sql;
mod stored;
mod strays;
mod target;
#[cfg(unix)]
mod terminal;
mod tsql;
mod upgrade;
mod values;
mod workbooks;
