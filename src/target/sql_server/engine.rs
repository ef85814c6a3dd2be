//! SQL Server as a `Target`.

use super::address::Address;
use super::bulk::{self, ExtraConnections};
use super::connect::Endpoint;
use super::dialect::{TSql, quote_parts};
use super::link::Link;
use super::totals::{self, Totals};
use super::{catalogue, doctor, locks, site_sql};
use crate::convert::Charset;
use crate::error::Result;
use crate::plan::{Batch, BulkTable, Table, TableName};
use crate::progress::Progress;
use crate::target::dialect::SqlDialect;
use crate::target::row::{Datum, Row};
use crate::target::traits::{
    Bulk, Catalogue, Connection, Finding, Locks, Reference, Target, Transactions,
};
use secrecy::SecretString;
use std::collections::HashMap;

/// The statements that change rows. With NOCOUNT on, the server has to be asked how many.
const COUNTED: [&str; 3] = ["INSERT", "UPDATE", "DELETE"];

pub struct SqlServer {
    link: Link,
    extra_connections: ExtraConnections,
    /// What `bulk` has sent to each staging table.
    sent: HashMap<String, Totals>,
}

impl SqlServer {
    pub fn open(
        connection: &str,
        password: Option<SecretString>,
        progress: Progress,
    ) -> Result<Self> {
        let endpoint = Endpoint::new(Address::parse(connection)?, password.as_ref())?;
        let mut server = Self::unconnected(endpoint, progress)?;
        server.link.connect()?;
        Ok(server)
    }

    fn unconnected(endpoint: Endpoint, progress: Progress) -> Result<Self> {
        Ok(Self {
            link: Link::new(endpoint, progress)?,
            extra_connections: ExtraConnections::default(),
            sent: HashMap::new(),
        })
    }

    /// Whatever cut the first connection has probably cut the others too.
    fn take_extra_connections(&mut self) -> ExtraConnections {
        let extra = std::mem::take(&mut self.extra_connections);
        if std::mem::take(&mut self.link.was_cut) {
            return ExtraConnections::default();
        }
        extra
    }

    fn take_totals(&mut self, table: &BulkTable) -> Totals {
        let stores_utf16 = !self.link.facts.is_babelfish;
        let sent = self.sent.remove(&table.name);
        sent.unwrap_or_else(|| Totals::new(table, stores_utf16))
    }
}

impl Connection for SqlServer {
    fn dialect(&self) -> &'static dyn SqlDialect {
        &TSql
    }

    fn connect(&mut self) -> Result<()> {
        self.link.reconnect()
    }

    fn report_to(&mut self, progress: Progress) -> Progress {
        std::mem::replace(&mut self.link.progress, progress)
    }

    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        self.link.query(sql, parameters, each)
    }

    fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Result<u64> {
        let rows = if COUNTED.iter().any(|word| sql.starts_with(word)) {
            self.rows(&format!("{sql};\nSELECT ROWCOUNT_BIG()"), parameters)?
        } else {
            self.rows(sql, parameters)?
        };
        // A trigger may have sent rows of its own before the count.
        Ok(rows.last().map_or(0, |row| row.int(0) as u64))
    }

    fn run_site_sql(&mut self, sql: &str, load: i64) -> Result<()> {
        site_sql::run(&mut self.link, sql, load)
    }

    fn query_site_sql(&mut self, sql: &str, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        site_sql::query(&mut self.link, sql, each)
    }
}

impl Transactions for SqlServer {
    fn begin(&mut self, subject: &str) -> Result<()> {
        self.link.send("BEGIN TRANSACTION", &[])?;
        self.link.in_transaction = true;
        let locked = locks::lock_transaction(&mut self.link, subject);
        if locked.is_err() {
            self.rollback();
        }
        locked
    }

    fn commit(&mut self) -> Result<()> {
        // Once COMMIT is sent, its outcome has to be heard.
        self.link.send_despite_cancel("COMMIT TRANSACTION", &[])?;
        self.link.in_transaction = false;
        Ok(())
    }

    fn rollback(&mut self) {
        if self.link.in_transaction {
            self.link.rollback();
        }
    }

    fn begin_group(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn end_group(&mut self) -> Result<()> {
        self.extra_connections = ExtraConnections::default();
        Ok(())
    }
}

impl Locks for SqlServer {
    fn claim(&mut self, name: &str) -> Result<()> {
        locks::claim(&mut self.link, name)
    }

    fn release(&mut self, name: &str) {
        locks::release(&mut self.link, name);
    }
}

impl Catalogue for SqlServer {
    fn resolve(&mut self, name: &str) -> Result<TableName> {
        catalogue::resolve(&mut self.link, name)
    }

    fn describe(&mut self, name: &TableName) -> Result<Option<Table>> {
        catalogue::describe(&mut self.link, name)
    }

    fn references_to(&mut self, name: &TableName) -> Result<Vec<Reference>> {
        catalogue::references_to(&mut self.link, name)
    }

    fn tables(&mut self, schema: Option<&str>) -> Result<Vec<String>> {
        catalogue::tables(&mut self.link, schema)
    }

    fn reach(&mut self, name: &str) -> Result<String> {
        Ok(quote_parts(name))
    }

    fn charset(&self) -> Charset {
        self.link.facts.charset
    }

    fn diagnose(&mut self, tables: &[TableName]) -> Result<Vec<Finding>> {
        doctor::diagnose(&mut self.link, tables)
    }
}

impl Bulk for SqlServer {
    fn another(&self) -> Option<Box<dyn Target>> {
        let another = Self::unconnected(self.link.endpoint.clone(), Progress::default()).ok()?;
        Some(Box::new(another))
    }

    fn bulk(&mut self, table: &BulkTable, batches: &mut dyn Iterator<Item = Batch>) -> Result<()> {
        self.link.reconnect()?;
        let mut totals = self.take_totals(table);
        let mut counted = batches.inspect(|batch| totals.add(batch));
        let endpoint = self.link.endpoint.clone();
        let mut extra = self.take_extra_connections();
        let sent = self.link.run(async |client| {
            bulk::send(client, &mut extra, &endpoint, table, &mut counted).await
        });
        if sent.is_err() {
            // A bulk load that stopped halfway leaves its connection waiting for the rest.
            self.link.disconnect();
            return sent;
        }
        self.extra_connections = extra;
        if table.private {
            self.sent.insert(table.name.clone(), totals);
        }
        Ok(())
    }

    /// Large, because an interruption leaves every connection idle.
    fn side_buffer(&self) -> usize {
        8 << 20
    }

    fn verify(&mut self, table: &BulkTable, rows: Option<u64>) -> Result<()> {
        let totals = self.take_totals(table);
        self.extra_connections.end_load();
        let held = self.link.row(&totals::query(table), &[])?;
        totals.compare(rows.unwrap_or(totals.rows), &held)
    }

    fn forget(&mut self, table: &BulkTable) {
        self.sent.remove(&table.name);
    }
}
