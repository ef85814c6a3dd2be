//! SQL Server 2016 and later, and Azure SQL, through tiberius.

mod address;
mod bulk;
mod catalogue;
mod connect;
mod dialect;
mod doctor;
mod rows;
mod totals;
mod waits;

pub use address::{Address, Login, PASSWORD_VARIABLE, TOKEN_VARIABLE, check_for_saving};
pub use dialect::{TSql, grants};

use super::{Batch, BulkTable, Datum, Dialect, Row, Table, TableName, Target};
use crate::convert::Charset;
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use connect::{Client, connect};
use secrecy::SecretString;
use std::collections::{HashMap, HashSet};
use std::time::Duration;
use waits::{cancelled, report_waits};

pub struct SqlServer {
    runtime: tokio::runtime::Runtime,
    address: Address,
    config: tiberius::Config,
    /// `None` after a lost or abandoned connection; the next statement outside a transaction opens another.
    client: Option<Client>,
    /// More connections for large bulk loads.
    lanes: bulk::Lanes,
    facts: Facts,
    progress: Progress,
    in_transaction: bool,
    claims: HashSet<String>,
    /// What `bulk` has sent to each staging table.
    sent: HashMap<String, totals::Totals>,
}

#[derive(Default)]
struct Facts {
    session: i64,
    default_schema: String,
    charset: Charset,
    database: String,
    /// Its DATALENGTH counts UTF-8, not UTF-16, which is also how it is recognised.
    is_babelfish: bool,
    /// A lock has been refused on this connection.
    was_refused: bool,
}

const FACTS: &str = "SELECT @@SPID, SCHEMA_NAME(), DATALENGTH(CAST(N'a' AS nvarchar(9))), \
    CAST(COLLATIONPROPERTY(CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), 'CodePage') AS int), DB_NAME()";

impl SqlServer {
    pub fn open(
        connection: &str,
        password: Option<SecretString>,
        progress: Progress,
    ) -> Result<Self> {
        let address = Address::parse(connection)?;
        let config = address.config(password.as_ref())?;
        let mut server = Self::unconnected(address, config, progress)?;
        server.reconnect().map(|()| server)
    }

    fn unconnected(address: Address, config: tiberius::Config, progress: Progress) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| Error::Setup(error.to_string()))?;
        let (lanes, facts, claims, sent) = Default::default();
        Ok(Self {
            runtime,
            address,
            config,
            client: None,
            lanes,
            facts,
            progress,
            in_transaction: false,
            claims,
            sent,
        })
    }

    fn reconnect(&mut self) -> Result<()> {
        if self.client.is_some() {
            return Ok(());
        }
        if self.in_transaction {
            return Err(Error::Unavailable("the connection was lost".into()));
        }
        let opening = async {
            tokio::select! {
                client = connect(&self.address, &self.config) => client,
                () = cancelled(&self.progress) => Err(Error::Cancelled),
            }
        };
        self.client = Some(self.runtime.block_on(opening)?);
        // The locks went with the old connection.
        self.claims.clear();
        let facts = (self as &mut dyn Target)
            .rows(FACTS, &[])?
            .pop()
            .unwrap_or(Row(Vec::new()));
        let (default_schema, charset) = (
            facts.optional_text(1).unwrap_or("dbo".into()),
            Charset::of_code_page(facts.int(3)),
        );
        self.facts = Facts {
            session: facts.int(0),
            default_schema,
            charset,
            database: facts.text(4),
            is_babelfish: facts.int(2) == 1,
            was_refused: false,
        };
        Ok(())
    }

    /// Runs `work` on the connection, telling the operator what it waits for and passing a cancel on to the server.
    fn run<T>(&mut self, work: impl AsyncFnOnce(&mut Client) -> Result<T>) -> Result<T> {
        self.reconnect()?;
        let mut client = self.client.take().ok_or(Error::Cancelled)?;
        let result = self.runtime.block_on(async {
            let result = tokio::select! {
                biased;
                result = work(&mut client) => result,
                () = cancelled(&self.progress) => Err(Error::Cancelled),
                never = report_waits(&self.address, &self.config, self.facts.session, &self.progress) => never,
            };
            if matches!(result, Err(Error::Cancelled)) {
                _ = tokio::time::timeout(Duration::from_secs(3), client.cancel_query()).await;
            }
            result
        });
        self.progress.update(|sample| sample.waiting = None);
        // Only a reply that was read to its end leaves the connection fit for another statement.
        if matches!(result, Ok(_) | Err(Error::Database(_))) {
            self.client = Some(client);
        } else {
            self.lanes = Default::default();
        }
        result
    }

    fn lock(&mut self, name: &str, owner: &str, timeout: i64) -> Result<i64> {
        let resource = self.resource(name);
        (self as &mut dyn Target).number(&dialect::lock(owner, timeout), &[resource])
    }

    /// Babelfish shares locks between databases.
    fn resource(&self, name: &str) -> Datum {
        Datum::Text(format!(
            "landfall {}",
            &blake3::hash(format!("{} {name}", self.facts.database).as_bytes()).to_hex()[..32]
        ))
    }
}

impl Target for SqlServer {
    fn dialect(&self) -> &'static dyn Dialect {
        &TSql
    }

    fn report_to(&mut self, progress: Progress) {
        self.progress = progress;
    }

    fn another(&self) -> Option<Box<dyn Target>> {
        Some(Box::new(
            Self::unconnected(
                self.address.clone(),
                self.config.clone(),
                Progress::default(),
            )
            .ok()?,
        ))
    }

    fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        self.run(async |client| rows::query(client, sql, parameters, each).await)
    }

    fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Result<u64> {
        let counted = ["INSERT", "UPDATE", "DELETE"]
            .iter()
            .any(|word| sql.starts_with(word));
        let sql = if counted {
            format!("{sql};\nSELECT ROWCOUNT_BIG()")
        } else {
            sql.to_owned()
        };
        Ok((self as &mut dyn Target)
            .rows(&sql, parameters)?
            .last()
            .map_or(0, |row| row.int(0) as u64))
    }

    fn run_site_sql(&mut self, sql: &str, load: i64) -> Result<()> {
        self.query(
            &format!("DECLARE @load_id bigint = @P1;\n{sql}"),
            &[load.into()],
            &mut |_| Ok(()),
        )?;
        if (self as &mut dyn Target).number("SELECT @@TRANCOUNT", &[])? != 1 {
            refuse!(
                "before_sql and after_sql run inside the commit's transaction, and cannot start or end one"
            );
        }
        Ok(())
    }

    fn begin(&mut self, subject: &str) -> Result<()> {
        self.execute("BEGIN TRANSACTION", &[])?;
        self.in_transaction = true;
        let locked = self.lock(&format!("transaction {subject}"), "Transaction", -1);
        let locked = locked.and_then(|code| {
            if code < 0 {
                Err(Error::Unavailable(format!(
                    "no lock on {subject} (code {code})"
                )))
            } else {
                Ok(())
            }
        });
        locked.inspect_err(|_| self.rollback())
    }

    fn commit(&mut self) -> Result<()> {
        // Once COMMIT is sent its outcome has to be heard, so it cannot be cancelled.
        let progress = std::mem::take(&mut self.progress);
        let committed = self.execute("COMMIT TRANSACTION", &[]);
        self.progress = progress;
        committed.map(|_| self.in_transaction = false)
    }

    fn rollback(&mut self) {
        if self.in_transaction
            && self
                .execute("IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION", &[])
                .is_err()
        {
            self.client = None;
        }
        self.in_transaction = false;
    }

    fn begin_writes(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn end_writes(&mut self) -> Result<()> {
        self.lanes = Default::default();
        Ok(())
    }

    fn claim(&mut self, name: &str) -> Result<()> {
        // Babelfish 4.3 crashes at the sixth refused lock of a connection.
        if self.facts.is_babelfish && self.facts.was_refused && self.claims.is_empty() {
            self.client = None;
        }
        self.reconnect()?;
        if !self.claims.contains(name) && self.lock(name, "Session", 0)? < 0 {
            self.facts.was_refused = true;
            return Err(Error::Later("a colleague has it".into()));
        }
        self.claims.insert(name.to_owned());
        Ok(())
    }

    fn release(&mut self, name: &str) {
        if self.claims.remove(name)
            && self.client.is_some()
            && self
                .query(dialect::UNLOCK, &[self.resource(name)], &mut |_| Ok(()))
                .is_err()
        {
            self.client = None;
        }
    }

    fn resolve(&mut self, name: &str) -> Result<TableName> {
        let (schema, table) = match &TableName::parts(name)[..] {
            [table] if self.facts.default_schema == "dbo" => ("dbo".to_owned(), table.clone()),
            [table] => {
                let found = (self as &mut dyn Target).rows(
                    "SELECT OBJECT_SCHEMA_NAME(OBJECT_ID(@P1))",
                    &[Datum::Text(TSql.quote(table))],
                )?;
                (
                    found
                        .first()
                        .and_then(|row| row.optional_text(0))
                        .unwrap_or_else(|| self.facts.default_schema.clone()),
                    table.clone(),
                )
            }
            [schema, table] => (schema.clone(), table.clone()),
            _ => refuse!(
                "{name}: a destination is a table or schema.table of the configured database"
            ),
        };
        if schema.eq_ignore_ascii_case(dialect::SCHEMA) || table.starts_with('#') {
            refuse!(
                "{name} is not a table for files: it is temporary, or in Landfall's own schema"
            );
        }
        Ok(TableName {
            schema: Some(schema),
            name: table,
        })
    }

    fn describe(&mut self, name: &TableName) -> Result<Option<Table>> {
        Ok(catalogue::describe(self, name)?.map(|table| Table {
            alters_type_alone: self.facts.is_babelfish,
            ..table
        }))
    }

    fn tables(&mut self, schema: Option<&str>) -> Result<Vec<String>> {
        let schema = schema.unwrap_or(&self.facts.default_schema).to_owned();
        let rows = (self as &mut dyn Target).rows(catalogue::TABLES, &[schema.as_str().into()])?;
        Ok(rows
            .iter()
            .filter(|_| !schema.eq_ignore_ascii_case(dialect::SCHEMA))
            .map(|row| row.text(0))
            .collect())
    }

    fn reach(&mut self, name: &str) -> Result<String> {
        Ok(super::joined(TableName::parts(name), ".", |part| {
            if part.is_empty() {
                part
            } else {
                TSql.quote(&part)
            }
        }))
    }

    fn charset(&self) -> Charset {
        self.facts.charset
    }

    fn bulk(&mut self, table: &BulkTable, batches: &mut dyn Iterator<Item = Batch>) -> Result<()> {
        self.reconnect()?;
        let mut totals = self
            .sent
            .remove(&table.name)
            .unwrap_or_else(|| totals::Totals::new(table, !self.facts.is_babelfish));
        let mut counted = batches.inspect(|batch| totals.add(batch));
        let (mut lanes, address, config) = (
            std::mem::take(&mut self.lanes),
            self.address.clone(),
            self.config.clone(),
        );
        let sent = self.run(async |client| {
            bulk::send(client, &mut lanes, (&address, &config), table, &mut counted).await
        });
        if sent.is_err() {
            // A bulk load that stopped halfway leaves its connection waiting for the rest.
            self.client = None;
            return sent;
        }
        self.lanes = lanes;
        if table.private {
            self.sent.insert(table.name.clone(), totals);
        }
        Ok(())
    }

    /// An interruption leaves every lane idle.
    fn side_buffer(&self) -> usize {
        8 << 20
    }

    fn verify(&mut self, table: &BulkTable, rows: Option<u64>) -> Result<()> {
        let totals = self
            .sent
            .remove(&table.name)
            .unwrap_or_else(|| totals::Totals::new(table, !self.facts.is_babelfish));
        self.lanes.sent = 0;
        let found = (self as &mut dyn Target).rows(&totals::query(table), &[])?;
        totals.compare(rows.unwrap_or(totals.rows), found.first())
    }

    fn forget(&mut self, table: &BulkTable) {
        self.sent.remove(&table.name);
    }

    fn diagnose(&mut self, tables: &[TableName]) -> Result<Vec<(bool, String)>> {
        doctor::diagnose(self, tables)
    }
}

/// Every statement that does not depend on an entry, for the snapshot that Microsoft's parser is run on.
pub fn fixed_statements() -> Vec<String> {
    let fixed = [connect::SESSION, FACTS, dialect::BLOCKER, dialect::UNLOCK]
        .into_iter()
        .chain(catalogue::QUERIES)
        .chain(doctor::QUERIES);
    fixed
        .map(String::from)
        .chain([dialect::lock("Session", 0)])
        .collect()
}
