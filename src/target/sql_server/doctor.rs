//! The server's version and this login's permissions.

use super::dialect::{self, TSql};
use super::link::Link;
use crate::error::Result;
use crate::plan::TableName;
use crate::target::dialect::SqlDialect;
use crate::target::row::{Datum, Row};
use crate::target::traits::Finding;

pub(super) const QUERIES: [&str; 3] = [SERVER, SCHEMA, TABLE];

const SERVER: &str = "\
SELECT @@VERSION AS banner, CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(40)) AS product_version,
  CAST(SERVERPROPERTY('EngineEdition') AS int) AS engine_edition,
  SUSER_SNAME() AS login_name, DB_NAME() AS database_name,
  HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'CREATE TABLE') AS can_create_tables";

const SCHEMA: &str = "\
SELECT SCHEMA_ID(@P1) AS id, HAS_PERMS_BY_NAME(@P1, 'SCHEMA', 'ALTER') AS can_alter,
  HAS_PERMS_BY_NAME(DB_NAME(), 'DATABASE', 'CREATE SCHEMA') AS can_create";

const TABLE: &str = "\
SELECT OBJECT_ID(@P1) AS id, HAS_PERMS_BY_NAME(@P1, 'OBJECT', 'SELECT') AS can_select,
  HAS_PERMS_BY_NAME(@P1, 'OBJECT', 'INSERT') AS can_insert";

const SQL_SERVER_2016: u32 = 13;
/// The engine editions of Azure SQL Database and Managed Instance.
const AZURE_EDITIONS: [i64; 2] = [5, 8];

pub(super) fn diagnose(link: &mut Link, tables: &[TableName]) -> Result<Vec<Finding>> {
    let server = link.row(SERVER, &[])?;
    let login = server.text("login_name");
    let database = server.text("database_name");
    let mut findings = vec![
        version(&server),
        Finding::fact(format!("logged in as {login} to {database}")),
        Finding::permission(server.flag("can_create_tables"), "create staging tables"),
        own_schema(link)?,
    ];
    for table in tables {
        findings.push(destination(link, table)?);
    }
    Ok(findings)
}

fn version(server: &Row) -> Finding {
    let banner = server.text("banner");
    let name = banner.lines().next().unwrap_or_default().trim();
    let version = server.text("product_version");
    let major = version.split('.').next().unwrap_or_default();

    // Azure and Babelfish call themselves version 12 whatever they can do.
    let is_recent = major.parse().unwrap_or(0) >= SQL_SERVER_2016
        || AZURE_EDITIONS.contains(&server.int("engine_edition"))
        || banner.contains("Babelfish");
    if is_recent {
        return Finding::fact(name.to_owned());
    }
    Finding {
        ok: false,
        message: format!("{name} is older than SQL Server 2016"),
    }
}

fn own_schema(link: &mut Link) -> Result<Finding> {
    let schema = link.row(SCHEMA, &[dialect::SCHEMA.into()])?;
    if schema.optional_int("id").is_some() {
        let action = "change the schema landfall";
        return Ok(Finding::permission(schema.flag("can_alter"), action));
    }
    let action = "create the schema landfall (or a DBA runs `landfall sql --setup`)";
    Ok(Finding::permission(schema.flag("can_create"), action))
}

fn destination(link: &mut Link, name: &TableName) -> Result<Finding> {
    let table = link.row(TABLE, &[Datum::Text(TSql.table(name))])?;
    if table.optional_int("id").is_some() {
        let is_granted = table.flag("can_select") && table.flag("can_insert");
        let action = format!("read and insert into {name}");
        return Ok(Finding::permission(is_granted, &action));
    }
    let schema = link.row(SCHEMA, &[name.schema.as_deref().into()])?;
    let action = format!("create {name}");
    Ok(Finding::permission(schema.flag("can_alter"), &action))
}
