//! What a connection string says: which server, which database, and who logs in.

use super::connection_string::{ConnectionString, invalid};
use super::login::{Login, PASSWORD_VARIABLE};
use super::options;
use crate::error::{Error, Result};
use secrecy::SecretString;
use std::time::Duration;
use tiberius::{Config, EncryptionLevel};

/// How a server's name starts that is not reached over TCP.
const OTHER_PROTOCOLS: [&str; 4] = ["np:", "lpc:", "admin:", "(localdb)"];

#[derive(Clone)]
pub struct Address {
    pub host: String,
    pub port: Option<u16>,
    pub instance: Option<String>,
    pub database: Option<String>,
    pub login: Login,
    pub encryption: EncryptionLevel,
    pub connect_timeout: Duration,
    password: Option<SecretString>,
    options: Config,
}

/// Refuses a connection string that would not work, or would put a password into a file.
pub fn check_for_saving(connection: &str) -> Result<()> {
    if Address::parse(connection)?.password.is_some() {
        return Err(Error::Setup(format!(
            "leave the password out: it comes from {PASSWORD_VARIABLE} or a prompt"
        )));
    }
    Ok(())
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let settings = ConnectionString::parse(text)?;
        let Some(server) = settings.text("Server") else {
            return Err(invalid("it needs Server=…"));
        };
        let (server, port) = split_port(without_protocol(server)?)?;
        let (host, instance) = match server.split_once('\\') {
            Some((host, instance)) => (host, Some(instance.trim().to_owned())),
            None => (server, None),
        };
        let host = match host.trim() {
            "." | "(local)" => "localhost",
            other => other,
        };
        Ok(Self {
            host: host.to_owned(),
            port,
            instance,
            database: settings.text("Database").map(String::from),
            login: Login::read(&settings)?,
            encryption: options::encryption(&settings)?,
            connect_timeout: options::connect_timeout(&settings)?,
            password: settings.text("Password").map(SecretString::from),
            options: options::driver_config(&settings)?,
        })
    }

    /// What the operator calls the database. It holds no secret.
    pub fn label(&self) -> String {
        let database = self.database.as_deref().unwrap_or("SQL Server");
        match &self.instance {
            Some(instance) => format!(r"{database} on {}\{instance}", self.host),
            None => format!("{database} on {}", self.host),
        }
    }

    /// The user who needs a password that the connection string does not hold.
    pub fn lacks_password_for(&self) -> Option<&str> {
        if self.password.is_some() {
            return None;
        }
        self.login.user()
    }

    /// `password` goes before the one in the connection string.
    pub(super) fn config(&self, password: Option<&SecretString>) -> Result<Config> {
        let mut config = self.options.clone();
        config.host(&self.host);
        if let Some(port) = self.port {
            config.port(port);
        } else if let Some(instance) = &self.instance {
            config.instance_name(instance);
        }
        config.authentication(self.login.method(password.or(self.password.as_ref()))?);
        Ok(config)
    }
}

fn without_protocol(server: &str) -> Result<&str> {
    let lower = server.to_lowercase();
    if OTHER_PROTOCOLS.iter().any(|start| lower.starts_with(start)) {
        return Err(invalid(
            r"Server must be reached over TCP: host, host,port or host\instance",
        ));
    }
    match server.split_once(':') {
        Some((protocol, rest)) if protocol.eq_ignore_ascii_case("tcp") => Ok(rest),
        _ => Ok(server),
    }
}

fn split_port(server: &str) -> Result<(&str, Option<u16>)> {
    let Some((server, port)) = server.split_once(',') else {
        return Ok((server, None));
    };
    match port.trim().parse() {
        Ok(port) => Ok((server, Some(port))),
        Err(_) => Err(invalid(
            "the port after the comma in Server is not a number",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use secrecy::ExposeSecret;

    fn problem(text: &str) -> String {
        Address::parse(text).err().unwrap().to_string()
    }

    #[test]
    fn the_string_from_azures_portal_is_read() {
        let address = Address::parse(
            "Server=tcp:a.example,1444;Initial Catalog=Sales;Persist Security Info=False;\
             User ID=ann;Password={p;}}é};Encrypt=Mandatory;Connection Timeout=30;",
        )
        .unwrap();
        assert_eq!(address.label(), "Sales on a.example");
        assert_eq!(address.port, Some(1444));
        assert_eq!(address.connect_timeout, Duration::from_secs(30));
        assert_eq!(address.encryption, EncryptionLevel::Required);
        assert_eq!(address.password.unwrap().expose_secret(), "p;}é");
    }

    #[test]
    fn a_named_instance_on_this_machine_is_read() {
        let text = r"Data Source=.\EXPRESS; Trusted_Connection=yes; Encrypt=Optional";
        let address = Address::parse(text).unwrap();
        assert_eq!(address.label(), r"SQL Server on localhost\EXPRESS");
        assert_eq!(address.login, Login::Windows { user: None });
        assert_eq!(address.encryption, EncryptionLevel::Off);
    }

    #[test]
    fn active_directory_logs_in_by_token() {
        let address = Address::parse("Server=a;Authentication=Active Directory Default").unwrap();
        assert_eq!(address.login, Login::Token);
    }

    #[test]
    fn a_server_without_tcp_is_refused() {
        assert!(problem(r"Server=(localdb)\x;UID=b").contains("TCP"));
    }

    #[test]
    fn an_unknown_kind_of_encryption_gets_the_choices() {
        assert!(problem("Server=a;UID=b;Encrypt=maybe").contains("Mandatory"));
    }
}
