//! Opens a connection, and sorts the driver's errors by what the operator can do about them.

use super::address::Address;
use crate::error::{Error, Result};
use secrecy::SecretString;
use socket2::{SockRef, TcpKeepalive};
use std::time::Duration;
use tiberius::error::{Error as DriverError, TokenError};
use tiberius::{Config, SqlBrowser};
use tokio::net::TcpStream;
use tokio_util::compat::{Compat, TokioAsyncWriteCompatExt};

pub(super) type Client = tiberius::Client<Compat<TcpStream>>;

/// Errors roll the whole transaction back, and text that is too long is never cut.
pub(super) const SETTINGS: &str = "SET XACT_ABORT ON; SET ANSI_WARNINGS ON; SET ARITHABORT ON; \
    SET QUOTED_IDENTIFIER ON; SET NOCOUNT ON";

/// Deadlock, lock timeout, shutdown, and Azure's errors of a database that is moving or busy.
const TRANSIENT: [u32; 15] = [
    596, 615, 926, 1205, 1222, 4221, 6005, 10928, 10929, 40197, 40501, 40613, 49918, 49919, 49920,
];
const LOGIN_FAILED: u32 = 18456;
/// From this class of error on, the server closes the connection.
const FATAL_CLASS: u8 = 20;
/// Babelfish gives most errors one number, so only their words tell them apart.
const BABELFISH_RESTARTING: [&str; 2] = ["terminating connection", "the database system is"];
const BABELFISH_LOGIN_FAILED: &str = "password authentication";

/// Statements have no time limit, so only the network can tell that a server has gone.
const KEEPALIVE: Duration = Duration::from_secs(30);

/// A server, and all that it takes to log in.
#[derive(Clone)]
pub(super) struct Endpoint {
    address: Address,
    config: Config,
}

impl Endpoint {
    pub fn new(address: Address, password: Option<&SecretString>) -> Result<Self> {
        let config = address.config(password)?;
        Ok(Self { address, config })
    }

    /// Makes one attempt. A server that answers "not now" gives `Error::Busy`.
    pub async fn connect(&self) -> Result<Client> {
        let place = self.address.label();
        let timeout = self.address.connect_timeout;
        let Ok(outcome) = tokio::time::timeout(timeout, self.start_session()).await else {
            let problem = format!("{place} did not answer within {} s", timeout.as_secs());
            return Err(Error::Unavailable(problem));
        };
        outcome.map_err(|error| explain_failed_login(&place, error))
    }

    async fn start_session(&self) -> tiberius::Result<Client> {
        let needs_browser = self.address.port.is_none() && self.address.instance.is_some();
        let mut client = match log_in(self.config.clone(), needs_browser).await {
            // Azure's gateway answers with the address of the server itself.
            Err(DriverError::Routing { host, port }) => {
                let mut config = self.config.clone();
                config.host(host.split('\\').next().unwrap_or(&host));
                config.port(port);
                log_in(config, false).await?
            }
            other => other?,
        };
        client.simple_query(SETTINGS).await?.into_results().await?;
        Ok(client)
    }
}

pub(super) fn explain(error: DriverError) -> Error {
    match error {
        DriverError::Server(error) if may_pass(&error) => Error::Unavailable(numbered(&error)),
        DriverError::Server(error) => Error::Database(numbered(&error)),
        DriverError::Io { message, .. } => Error::Unavailable(message),
        DriverError::Protocol(_) | DriverError::Tls(_) => Error::Unavailable(error.to_string()),
        other => Error::Database(other.to_string()),
    }
}

async fn log_in(config: Config, needs_browser: bool) -> tiberius::Result<Client> {
    let stream = if needs_browser || config.get_multi_subnet_failover() {
        TcpStream::connect_named(&config).await?
    } else {
        TcpStream::connect(config.get_addr()).await?
    };
    stream.set_nodelay(true)?;
    SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
    Client::connect(config, stream.compat_write()).await
}

fn explain_failed_login(place: &str, error: DriverError) -> Error {
    if let Some(fault) = certificate_fault(&error) {
        return Error::Setup(format!(
            "the certificate of {place} is not trusted ({fault}). If it is self-signed, \
             add TrustServerCertificateCA=<its file> to sql_server, \
             or TrustServerCertificate=true to skip the check"
        ));
    }
    let cannot_connect = |problem: String| format!("cannot connect to {place}: {problem}");
    match error {
        DriverError::Server(error) if is_refused_login(&error) => {
            Error::Login(format!("{place}: {}", error.message()))
        }
        DriverError::Server(error) if TRANSIENT.contains(&error.code()) => {
            Error::Busy(cannot_connect(numbered(&error)))
        }
        other => match explain(other) {
            Error::Unavailable(problem) => Error::Unavailable(cannot_connect(problem)),
            lasting => Error::Setup(cannot_connect(lasting.to_string())),
        },
    }
}

/// What is wrong with the server's certificate. The driver gives that only as text.
fn certificate_fault(error: &DriverError) -> Option<String> {
    let message = error.to_string();
    let is_from_handshake = matches!(error, DriverError::Tls(_) | DriverError::Io { .. });
    if !is_from_handshake || !message.to_lowercase().contains("certificate") {
        return None;
    }
    // The rest of the driver's message is advice for programmers.
    let without_advice = message.split(". To connect anyway").next()?;
    without_advice.rsplit(": ").next().map(String::from)
}

fn is_refused_login(error: &TokenError) -> bool {
    error.code() == LOGIN_FAILED || error.message().contains(BABELFISH_LOGIN_FAILED)
}

/// Whether the same statement could succeed a little later.
fn may_pass(error: &TokenError) -> bool {
    let is_restarting = BABELFISH_RESTARTING
        .iter()
        .any(|start| error.message().starts_with(start));
    TRANSIENT.contains(&error.code()) || error.class() >= FATAL_CLASS || is_restarting
}

fn numbered(error: &TokenError) -> String {
    format!("{} (error {})", error.message(), error.code())
}
