//! The commands. Each parses its arguments, calls the loader and prints.

mod args;
mod check;
mod dispatch;
mod draft;
mod errors;
mod format_file;
mod history;
mod inspect;
mod invocation;
mod load;
mod output;
mod preview;
mod reports;
mod scan;
mod selection;
mod setup;
mod sql;
mod watch;

pub use args::Cli;
pub use dispatch::main;
