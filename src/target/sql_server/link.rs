//! One connection to the server, which is opened again when it is lost outside a transaction.

use super::connect::{Client, Endpoint};
use super::rows;
use super::waits::{cancelled, report_waits};
use crate::convert::Charset;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::target::row::{Datum, Row};
use std::collections::HashSet;
use std::time::Duration;
use tokio::runtime::Runtime;

pub(super) const FACTS: &str = "\
SELECT @@SPID AS session_id, SCHEMA_NAME() AS default_schema, DB_NAME() AS database_name,
  DATALENGTH(CAST(N'a' AS nvarchar(9))) AS bytes_in_a_letter,
  CAST(COLLATIONPROPERTY(CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), 'CodePage') AS int) AS code_page";

/// How long the server gets to confirm a cancel.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Link {
    runtime: Runtime,
    pub endpoint: Endpoint,
    /// `None` before the first statement, and after a lost or abandoned connection.
    client: Option<Client>,
    pub progress: Progress,
    pub facts: Facts,
    pub claims: Claims,
    pub in_transaction: bool,
    /// Set whenever a statement costs the connection.
    pub was_cut: bool,
}

/// What the server says of a new connection.
#[derive(Default)]
pub(super) struct Facts {
    pub session: i64,
    pub default_schema: String,
    pub database: String,
    pub charset: Charset,
    pub is_babelfish: bool,
}

/// The locks that end with the connection.
#[derive(Default)]
pub(super) struct Claims {
    pub held: HashSet<String>,
    pub was_refused: bool,
}

impl Link {
    /// It connects at its first use.
    pub fn new(endpoint: Endpoint, progress: Progress) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| Error::Setup(error.to_string()))?;
        Ok(Self {
            runtime,
            endpoint,
            client: None,
            progress,
            facts: Facts::default(),
            claims: Claims::default(),
            in_transaction: false,
            was_cut: false,
        })
    }

    /// Makes one attempt.
    pub fn connect(&mut self) -> Result<()> {
        let client = self.runtime.block_on(async {
            tokio::select! {
                client = self.endpoint.connect() => client,
                () = cancelled(&self.progress) => Err(Error::Cancelled),
            }
        })?;
        self.client = Some(client);
        self.claims = Claims::default();
        self.facts = Facts::from(self.row(FACTS, &[])?);
        Ok(())
    }

    /// Connects if there is no connection, unless a transaction was lost with it.
    pub fn reconnect(&mut self) -> Result<()> {
        if self.is_connected() {
            return Ok(());
        }
        if self.in_transaction {
            return Err(connection_lost());
        }
        match self.connect() {
            // Once work has begun, a busy server is an outage like any other.
            Err(Error::Busy(problem)) => Err(Error::Unavailable(problem)),
            other => other,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.client.is_some()
    }

    /// The server rolls back and lets go of every lock when its client leaves.
    pub fn disconnect(&mut self) {
        self.client = None;
    }

    /// Runs `work`, telling the operator what it waits for and passing a cancel on to the server.
    pub fn run<T>(&mut self, work: impl AsyncFnOnce(&mut Client) -> Result<T>) -> Result<T> {
        self.reconnect()?;
        let mut client = self.client.take().ok_or_else(connection_lost)?;
        let outcome = self.runtime.block_on(async {
            let outcome = tokio::select! {
                biased;
                outcome = work(&mut client) => outcome,
                () = cancelled(&self.progress) => Err(Error::Cancelled),
                never = report_waits(&self.endpoint, self.facts.session, &self.progress) => match never {},
            };
            if matches!(outcome, Err(Error::Cancelled)) {
                stop_statement(&mut client).await;
            }
            outcome
        });
        self.progress.update(|sample| sample.waiting = None);
        // Only a reply that was read to its end leaves the connection fit for another statement.
        if matches!(outcome, Ok(_) | Err(Error::Database(_))) {
            self.client = Some(client);
        } else {
            self.was_cut = true;
        }
        outcome
    }

    pub fn query(
        &mut self,
        sql: &str,
        parameters: &[Datum],
        each: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        self.run(async |client| rows::query(client, sql, parameters, each).await)
    }

    pub fn rows(&mut self, sql: &str, parameters: &[Datum]) -> Result<Vec<Row>> {
        self.run(async |client| rows::all(client, sql, parameters).await)
    }

    /// The row of a query that always gives one.
    pub fn row(&mut self, sql: &str, parameters: &[Datum]) -> Result<Row> {
        let row = self.rows(sql, parameters)?.pop();
        row.ok_or_else(|| Error::Database("the server's answer has no row".into()))
    }

    pub fn number(&mut self, sql: &str, parameters: &[Datum]) -> Result<i64> {
        Ok(self.row(sql, parameters)?.int(0))
    }

    /// Runs statements whose rows do not matter.
    pub fn send(&mut self, sql: &str, parameters: &[Datum]) -> Result<()> {
        self.query(sql, parameters, &mut |_| Ok(()))
    }

    pub fn send_despite_cancel(&mut self, sql: &str, parameters: &[Datum]) -> Result<()> {
        let uncancellable = self.progress.uncancellable();
        let cancellable = std::mem::replace(&mut self.progress, uncancellable);
        let outcome = self.send(sql, parameters);
        self.progress = cancellable;
        outcome
    }

    /// Sends a statement that gives something back. If it fails, leaving has the same effect.
    pub fn clean_up(&mut self, sql: &str, parameters: &[Datum]) {
        if self.is_connected() && self.send_despite_cancel(sql, parameters).is_err() {
            self.disconnect();
        }
    }

    /// Ends whatever transaction the connection has, at every level.
    pub fn rollback(&mut self) {
        self.clean_up("IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION", &[]);
        self.in_transaction = false;
    }
}

impl From<Row> for Facts {
    fn from(row: Row) -> Self {
        Self {
            session: row.int("session_id"),
            default_schema: row.optional_text("default_schema").unwrap_or("dbo".into()),
            database: row.text("database_name"),
            charset: Charset::of_code_page(row.int("code_page")),
            // Its DATALENGTH counts UTF-8, not UTF-16.
            is_babelfish: row.int("bytes_in_a_letter") == 1,
        }
    }
}

async fn stop_statement(client: &mut Client) {
    let confirmed = tokio::time::timeout(CANCEL_TIMEOUT, client.cancel_query()).await;
    if !matches!(confirmed, Ok(Ok(_))) {
        tracing::debug!("the server did not confirm the cancel");
    }
}

fn connection_lost() -> Error {
    Error::Unavailable("the connection was lost".into())
}
