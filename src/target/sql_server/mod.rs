//! SQL Server 2016 and later, and Azure SQL, through tiberius.

mod address;
mod bulk;
mod catalogue;
mod connect;
mod dialect;
mod doctor;
mod engine;
mod link;
mod locks;
mod rows;
mod site_sql;
mod statements;
mod totals;
mod waits;
mod words;

pub use address::{Address, Login, PASSWORD_VARIABLE, TOKEN_VARIABLE, check_for_saving};
pub use dialect::TSql;
pub use engine::SqlServer;
pub use statements::{fixed_statements, grants};
