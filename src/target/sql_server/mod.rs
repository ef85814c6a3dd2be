//! SQL Server 2016 and later, and Azure SQL, through tiberius.

mod address;
mod bulk;
mod catalogue;
mod connect;
mod connection_string;
mod decode;
mod dialect;
mod doctor;
mod engine;
mod link;
mod locks;
mod login;
mod options;
mod rows;
mod segment;
mod site_sql;
mod statements;
mod totals;
mod types;
mod waits;
mod words;

pub use address::{Address, check_for_saving};
pub use dialect::TSql;
pub use engine::SqlServer;
pub use login::{Login, PASSWORD_VARIABLE, TOKEN_VARIABLE};
pub use statements::{fixed_statements, grants};
