//! Opens a connection, and sorts the driver's errors by what the operator can do about them.

use super::Address;
use crate::error::{Error, Result};
use tiberius::error::Error as Driver;
use tiberius::{Config, SqlBrowser};
use tokio::net::TcpStream;
use tokio_util::compat::{Compat, TokioAsyncWriteCompatExt};

pub(super) type Client = tiberius::Client<Compat<TcpStream>>;

/// Deadlock, lock timeout, shutdown, and Azure's errors of a database that is moving or busy.
const TRANSIENT: [u32; 15] = [
    615, 926, 1205, 1222, 4221, 6005, 10928, 10929, 40197, 40501, 40613, 49918, 49919, 49920, 596,
];
/// Babelfish gives most errors one number.
const BABELFISH_RESTARTING: [&str; 2] = ["terminating connection", "the database system is"];
const LOGIN_FAILED: u32 = 18456;

/// Errors roll the whole transaction back, and text that is too long is never cut.
pub(super) const SESSION: &str = "SET XACT_ABORT ON; SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET QUOTED_IDENTIFIER ON; SET NOCOUNT ON";

/// A server that answers "not now" is asked again; one that does not answer is reported at once.
pub(super) async fn connect(address: &Address, config: &Config) -> Result<Client> {
    for seconds in crate::target::BACK_OFF {
        match connect_once(address, config).await {
            Err(Error::Unavailable(problem))
                if TRANSIENT
                    .iter()
                    .any(|code| problem.ends_with(&format!("(error {code})"))) =>
            {
                tracing::warn!("{problem}; trying again in {seconds} s");
                tokio::time::sleep(std::time::Duration::from_secs(seconds)).await;
            }
            other => return other,
        }
    }
    connect_once(address, config).await
}

async fn connect_once(address: &Address, config: &Config) -> Result<Client> {
    let attempt = async {
        let mut client = match log_in(
            config.clone(),
            address.port.is_none() && address.instance.is_some(),
        )
        .await
        {
            // Azure's gateway answers with the address of the server itself.
            Err(Driver::Routing { host, port }) => {
                let mut config = config.clone();
                config.host(host.split('\\').next().unwrap_or(&host));
                config.port(port);
                log_in(config, false).await
            }
            other => other,
        }?;
        client.simple_query(SESSION).await?.into_results().await?;
        Ok(client)
    };
    let place = address.label();
    match tokio::time::timeout(address.connect_timeout, attempt).await {
        Err(_) => Err(Error::Unavailable(format!(
            "{place} did not answer within {} s",
            address.connect_timeout.as_secs()
        ))),
        Ok(Ok(client)) => Ok(client),
        Ok(Err(error @ (Driver::Tls(_) | Driver::Io { .. })))
            if error.to_string().to_lowercase().contains("certificate") =>
        {
            // The rest of the driver's message is advice for programmers.
            let error = error.to_string();
            let error = error
                .split(". To connect anyway")
                .next()
                .and_then(|start| start.rsplit(": ").next())
                .unwrap_or(&error);
            Err(Error::Setup(format!(
                "the certificate of {place} is not trusted ({error}). If it is self-signed, add TrustServerCertificateCA=<its file> to sql_server, \
             or TrustServerCertificate=true to skip the check"
            )))
        }
        Ok(Err(Driver::Server(error)))
            if error.code() == LOGIN_FAILED
                || error.message().contains("password authentication") =>
        {
            Err(Error::Login(format!("{place}: {}", error.message())))
        }
        Ok(Err(error)) => Err(match explain(error) {
            Error::Unavailable(problem) => {
                Error::Unavailable(format!("cannot connect to {place}: {problem}"))
            }
            other => Error::Setup(format!("cannot connect to {place}: {other}")),
        }),
    }
}

async fn log_in(config: Config, ask_browser: bool) -> tiberius::Result<Client> {
    let stream = match ask_browser || config.get_multi_subnet_failover() {
        true => TcpStream::connect_named(&config).await?,
        false => TcpStream::connect(config.get_addr()).await?,
    };
    stream.set_nodelay(true)?;
    // Statements have no time limit, so only the network can tell that a server has gone.
    socket2::SockRef::from(&stream).set_tcp_keepalive(
        &socket2::TcpKeepalive::new().with_time(std::time::Duration::from_secs(30)),
    )?;
    Client::connect(config, stream.compat_write()).await
}

pub(super) fn explain(error: Driver) -> Error {
    match error {
        // From class 20 on, the server closes the connection.
        Driver::Server(error)
            if TRANSIENT.contains(&error.code())
                || error.class() >= 20
                || BABELFISH_RESTARTING
                    .iter()
                    .any(|start| error.message().starts_with(start)) =>
        {
            Error::Unavailable(format!("{} (error {})", error.message(), error.code()))
        }
        Driver::Server(error) => {
            Error::Database(format!("{} (error {})", error.message(), error.code()))
        }
        Driver::Io { message, .. } => Error::Unavailable(message),
        Driver::Protocol(_) | Driver::Tls(_) => Error::Unavailable(error.to_string()),
        other => Error::Database(other.to_string()),
    }
}
