//! Statements that are printed for others: for a DBA, and for Microsoft's parser.

use super::dialect::{SCHEMA, TSql, quote_parts};
use super::locks::{self, Owner};
use super::{catalogue, connect, doctor, link, site_sql, waits};
use crate::target::dialect::SqlDialect;

/// The least that `user` needs once a DBA has made the ledger.
pub fn grants(user: &str, tables: &[String]) -> Vec<String> {
    let user = TSql.quote(user);
    let mut grants = vec![
        format!("GRANT ALTER, SELECT, INSERT, UPDATE, DELETE ON SCHEMA::{SCHEMA} TO {user}"),
        format!("GRANT CREATE TABLE, CREATE VIEW, VIEW DEFINITION TO {user}"),
    ];
    for table in tables {
        let table = quote_parts(table);
        grants.push(format!(
            "GRANT SELECT, INSERT, UPDATE, DELETE ON {table} TO {user}"
        ));
    }
    grants
}

/// Every statement that does not depend on an entry, for a snapshot that can be parsed without a server.
pub fn fixed_statements() -> Vec<String> {
    let mut fixed = vec![
        connect::SETTINGS,
        link::FACTS,
        waits::BLOCKER,
        locks::UNLOCK,
    ];
    fixed.extend(catalogue::QUERIES);
    fixed.extend(doctor::QUERIES);
    let mut statements: Vec<String> = fixed.into_iter().map(String::from).collect();
    statements.push(locks::lock_statement(Owner::Session));
    statements.extend(site_sql::sample_statements());
    statements
}
