//! The server's version and this login's permissions.

use super::TSql;
use crate::error::Result;
use crate::target::{Datum, Dialect, Row, TableName, Target};

pub(super) const QUERIES: [&str; 3] = [SERVER, SCHEMA, TABLE];

const SERVER: &str = "SELECT @@VERSION, CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(40)), CAST(SERVERPROPERTY('EngineEdition') AS int), \
    SUSER_SNAME(), DB_NAME(), HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'CREATE TABLE')";
const SCHEMA: &str = "SELECT SCHEMA_ID(@P1), HAS_PERMS_BY_NAME(@P1, 'SCHEMA', 'ALTER'), HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'CREATE SCHEMA')";
const TABLE: &str = "SELECT OBJECT_ID(@P1), HAS_PERMS_BY_NAME(@P1, 'OBJECT', 'SELECT'), HAS_PERMS_BY_NAME(@P1, 'OBJECT', 'INSERT')";

pub(super) fn diagnose(
    target: &mut dyn Target,
    tables: &[TableName],
) -> Result<Vec<(bool, String)>> {
    let mut ask = |sql: &str, parameters: &[Datum]| {
        target
            .rows(sql, parameters)
            .map(|mut rows| rows.pop().unwrap_or(Row(Vec::new())))
    };
    let server = ask(SERVER, &[])?;
    let (version, major) = (
        server.text(0),
        server
            .text(1)
            .split('.')
            .next()
            .and_then(|major| major.parse().ok())
            .unwrap_or(0),
    );
    // Azure and Babelfish call themselves version 12 whatever they can do.
    let recent = major >= 13 || matches!(server.int(2), 5 | 8) || version.contains("Babelfish");
    let mut findings = vec![
        (
            recent,
            format!(
                "{}{}",
                version.lines().next().unwrap_or("").trim(),
                if recent {
                    ""
                } else {
                    " is older than SQL Server 2016"
                }
            ),
        ),
        (
            true,
            format!("logged in as {} to {}", server.text(3), server.text(4)),
        ),
        (server.int(5) == 1, "can create staging tables".into()),
    ];
    let own = ask(SCHEMA, &[super::dialect::SCHEMA.into()])?;
    findings.push(match own.optional_int(0) {
        Some(_) => (own.int(1) == 1, "can change the schema landfall".into()),
        None => (
            own.int(2) == 1,
            "can create the schema landfall (or a DBA runs `landfall sql --setup`)".into(),
        ),
    });
    for table in tables {
        let rights = ask(TABLE, &[Datum::Text(TSql.table(table))])?;
        findings.push(match rights.optional_int(0) {
            Some(_) => (
                rights.int(1) == 1 && rights.int(2) == 1,
                format!("can read and insert into {table}"),
            ),
            None => (
                ask(SCHEMA, &[table.schema.as_deref().into()])?.int(1) == 1,
                format!("can create {table}"),
            ),
        });
    }
    Ok(findings)
}
