//! Picks the engine for the configured database, so that no caller has to name one.

use super::dialect::SqlDialect;
use super::sql_server::{self, Address, SqlServer, TSql};
use super::sqlite::{Sqlite, SqliteSql};
use super::traits::{Access, Target};
use crate::config::Database;
use crate::convert::SqlType;
use crate::error::Result;
use crate::plan::Form;
use crate::progress::Progress;
use secrecy::SecretString;

/// Makes one attempt to connect. A server that answers "not now" gives `Error::Busy`.
pub fn open(
    database: &Database,
    password: Option<SecretString>,
    access: Access,
    progress: Progress,
) -> Result<Box<dyn Target>> {
    Ok(match database {
        Database::Sqlite(path) => Box::new(Sqlite::open(path, access, progress)?),
        Database::SqlServer(connection) => {
            Box::new(SqlServer::open(connection, password, progress)?)
        }
    })
}

/// What the operator calls the database. It holds no secret.
pub fn label(database: &Database) -> String {
    match database {
        Database::Sqlite(path) => path.file_name().unwrap_or_default().display().to_string(),
        Database::SqlServer(connection) => match Address::parse(connection) {
            Ok(address) => address.label(),
            Err(_) => "SQL Server".into(),
        },
    }
}

pub fn dialect(database: &Database) -> &'static dyn SqlDialect {
    match database {
        Database::Sqlite(_) => &SqliteSql,
        Database::SqlServer(_) => &TSql,
    }
}

/// How the values of each type travel to the database.
pub fn form_of(database: &Database) -> fn(SqlType) -> Form {
    match database {
        Database::Sqlite(_) => |sql_type| SqliteSql.form(sql_type),
        Database::SqlServer(_) => |sql_type| TSql.form(sql_type),
    }
}

/// The user to ask for a password, if the login needs one that the configuration does not hold.
pub fn login_without_password(database: &Database) -> Result<Option<String>> {
    let Database::SqlServer(connection) = database else {
        return Ok(None);
    };
    let address = Address::parse(connection)?;
    Ok(address.lacks_password_for().map(String::from))
}

/// The statements by which a DBA lets the configured login load `tables`.
pub fn grants(database: &Database, tables: &[String]) -> Result<Vec<String>> {
    let Database::SqlServer(connection) = database else {
        return Ok(Vec::new());
    };
    let login = Address::parse(connection)?.login;
    let user = login.user().unwrap_or("the user that runs Landfall");
    Ok(sql_server::grants(user, tables))
}
