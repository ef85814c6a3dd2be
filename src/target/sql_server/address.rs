//! Connection strings as ADO.NET and ODBC write them. A key that cannot be honoured is an error.

use crate::error::{Error, Result};
use crate::words::suggestion;
use secrecy::{ExposeSecret, SecretString};
use std::time::Duration;
use tiberius::{AuthMethod, Config, EncryptionLevel};

pub const PASSWORD_VARIABLE: &str = "LANDFALL_PASSWORD";
pub const TOKEN_VARIABLE: &str = "LANDFALL_ACCESS_TOKEN";

/// Each key under its first name. Spaces and case do not count.
const KEYS: [&[&str]; 19] = [
    &[
        "Server",
        "Data Source",
        "Address",
        "Addr",
        "Network Address",
    ],
    &["Database", "Initial Catalog"],
    &["User ID", "UID", "User"],
    &["Password", "PWD"],
    &["Integrated Security", "Trusted_Connection"],
    &["Authentication"],
    &["Encrypt"],
    &["TrustServerCertificate"],
    &["TrustServerCertificateCA", "ServerCertificate"],
    &["HostNameInCertificate"],
    &["Application Name", "App"],
    &["Workstation ID", "WSID"],
    &["ApplicationIntent"],
    &["MultiSubnetFailover"],
    &["Connect Timeout", "Connection Timeout", "Timeout"],
    &["Command Timeout"],
    &["Packet Size"],
    &["Column Encryption Setting"],
    // These choose a driver or tune its pool, and change nothing about what reaches the server.
    &[
        "Driver",
        "Provider",
        "Pooling",
        "Min Pool Size",
        "Max Pool Size",
        "Persist Security Info",
        "MultipleActiveResultSets",
        "ConnectRetryCount",
        "ConnectRetryInterval",
    ],
];

#[derive(Debug, Clone, PartialEq)]
pub enum Login {
    Sql {
        user: String,
    },
    /// With a user, NTLM and a password; without, the account that runs Landfall.
    Windows {
        user: Option<String>,
    },
    Token,
}

impl Login {
    /// The user that the connection string names.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::Sql { user } => Some(user),
            Self::Windows { user } => user.as_deref(),
            Self::Token => None,
        }
    }
}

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
    config: Config,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_pairs(pairs(text)?)
            .map_err(|problem| Error::Setup(format!("sql_server: {problem}")))
    }

    fn from_pairs(pairs: Vec<(&'static str, String)>) -> std::result::Result<Self, String> {
        let get = |key: &str| {
            pairs
                .iter()
                .rev()
                .find(|(own, _)| *own == key)
                .map(|(_, value)| value.as_str())
        };
        let word = |key: &str| get(key).map(|value| value.to_lowercase().replace(' ', ""));
        let flag = |key: &str| match word(key).as_deref() {
            None | Some("false" | "no" | "0") => Ok(false),
            Some("true" | "yes" | "1" | "sspi") => Ok(true),
            Some(_) => Err(format!("{key} is true or false")),
        };
        let number = |key: &str| {
            get(key)
                .map(|value| {
                    value
                        .parse::<u32>()
                        .map_err(|_| format!("{key} is a number"))
                })
                .transpose()
        };

        let server = get("Server").ok_or("it needs Server=…")?;
        if ["np:", "lpc:", "admin:", "(localdb)"]
            .iter()
            .any(|start| server.to_lowercase().starts_with(start))
        {
            return Err(
                "Server must be reached over TCP: host, host,port or host\\instance".into(),
            );
        }
        let server = server
            .get(..4)
            .filter(|start| start.eq_ignore_ascii_case("tcp:"))
            .map_or(server, |_| &server[4..]);
        let (server, port) = match server.split_once(',') {
            Some((server, port)) => (
                server,
                Some(
                    port.trim()
                        .parse()
                        .map_err(|_| "the port after the comma in Server is not a number")?,
                ),
            ),
            None => (server, None),
        };
        let (host, instance) = server
            .split_once('\\')
            .map_or((server, None), |(host, instance)| {
                (host, Some(instance.trim().to_owned()))
            });
        let host = if matches!(host.trim(), "." | "(local)") {
            "localhost"
        } else {
            host.trim()
        }
        .to_owned();

        let user = get("User ID").map(String::from);
        let login = match (word("Authentication").as_deref(), user) {
            (Some(method), _) if method.starts_with("activedirectory") => Login::Token,
            (Some(method), _) if method != "sqlpassword" => {
                return Err("Authentication is Sql Password or one of Active Directory's".into());
            }
            (_, user)
                if flag("Integrated Security")?
                    || user.as_ref().is_some_and(|user| user.contains('\\')) =>
            {
                Login::Windows { user }
            }
            (_, Some(user)) => Login::Sql { user },
            (_, None) => {
                return Err("it needs User ID=…, Integrated Security=true or Authentication=Active Directory Default".into());
            }
        };
        let encryption = match word("Encrypt").as_deref() {
            None | Some("true" | "yes" | "1" | "mandatory") => EncryptionLevel::Required,
            Some("false" | "no" | "0" | "optional") => EncryptionLevel::Off,
            Some("strict") => EncryptionLevel::Strict,
            Some(_) => return Err("Encrypt is Mandatory, Optional or Strict".into()),
        };
        if word("ApplicationIntent").is_some_and(|intent| intent != "readwrite") {
            return Err("ApplicationIntent must be ReadWrite to load".into());
        }
        if word("Column Encryption Setting").is_some_and(|setting| setting != "disabled") {
            return Err("Always Encrypted (Column Encryption Setting) is not supported".into());
        }

        let mut config = Config::new();
        config.encryption(encryption);
        config.application_name(get("Application Name").unwrap_or("Landfall"));
        config.multi_subnet_failover(flag("MultiSubnetFailover")?);
        // The most that an encrypted connection allows.
        config.packet_size(number("Packet Size")?.unwrap_or(16_383).clamp(512, 32_767));
        config.command_timeout(
            number("Command Timeout")?
                .filter(|seconds| *seconds > 0)
                .map(|seconds| Duration::from_secs(seconds.into())),
        );
        get("Database").inspect(|database| config.database(database));
        get("Workstation ID").inspect(|name| config.client_name(name));
        get("HostNameInCertificate").inspect(|name| config.hostname_in_certificate(name));
        match (
            flag("TrustServerCertificate")?,
            get("TrustServerCertificateCA"),
        ) {
            (true, Some(_)) => {
                return Err("give TrustServerCertificate or a certificate file, not both".into());
            }
            (true, None) => config.trust_cert(),
            (false, Some(path)) => config.trust_cert_ca(path),
            (false, None) => {}
        }
        let seconds = number("Connect Timeout")?
            .map_or(15, |seconds| if seconds == 0 { 3600 } else { seconds });
        let (database, password) = (
            get("Database").map(String::from),
            get("Password").map(SecretString::from),
        );
        Ok(Self {
            host,
            port,
            instance,
            database,
            login,
            encryption,
            connect_timeout: Duration::from_secs(seconds.into()),
            password,
            config,
        })
    }

    pub fn label(&self) -> String {
        let instance = self
            .instance
            .as_ref()
            .map_or(String::new(), |instance| format!("\\{instance}"));
        format!(
            "{} on {}{instance}",
            self.database.as_deref().unwrap_or("SQL Server"),
            self.host
        )
    }

    /// The login that needs a password which the connection string does not hold.
    pub fn lacks_password_for(&self) -> Option<&str> {
        match &self.login {
            Login::Sql { user } | Login::Windows { user: Some(user) }
                if self.password.is_none() =>
            {
                Some(user)
            }
            _ => None,
        }
    }

    pub(super) fn config(&self, password: Option<&SecretString>) -> Result<Config> {
        let password = |user: &str| {
            let missing =
                || Error::Login(format!("{user} needs a password: set {PASSWORD_VARIABLE}"));
            password
                .or(self.password.as_ref())
                .map(ExposeSecret::expose_secret)
                .ok_or_else(missing)
        };
        let mut config = self.config.clone();
        config.host(&self.host);
        match (self.port, &self.instance) {
            (Some(port), _) => config.port(port),
            (None, Some(instance)) => config.instance_name(instance),
            (None, None) => {}
        }
        config.authentication(match &self.login {
            Login::Sql { user } => AuthMethod::sql_server(user, password(user)?),
            Login::Windows { user: Some(user) } => AuthMethod::windows(user, password(user)?),
            #[cfg(windows)]
            Login::Windows { user: None } => AuthMethod::Integrated,
            #[cfg(not(windows))]
            Login::Windows { user: None } => {
                return Err(Error::Setup("sql_server: off Windows, Integrated Security needs User ID=DOMAIN\\user".into()));
            }
            Login::Token => AuthMethod::aad_token(std::env::var(TOKEN_VARIABLE).map_err(|_| {
                Error::Setup(format!(
                    "set {TOKEN_VARIABLE} to an Entra token: az account get-access-token --resource https://database.windows.net/"
                ))
            })?),
        });
        Ok(config)
    }
}

/// Refuses a connection string that would not work, or would put a password into a file.
pub fn check_for_saving(connection: &str) -> Result<()> {
    match Address::parse(connection)?.password {
        Some(_) => Err(Error::Setup(format!(
            "leave the password out: it comes from {PASSWORD_VARIABLE} or a prompt"
        ))),
        None => Ok(()),
    }
}

/// Keys under their first names. No message repeats anything after a password, which a stray `;` may have split.
fn pairs(text: &str) -> Result<Vec<(&'static str, String)>> {
    let wrong = |problem: String| Error::Setup(format!("sql_server: {problem}"));
    let squeezed = |key: &str| key.to_lowercase().replace([' ', '_'], "");
    let (mut pairs, mut rest) = (Vec::new(), text.trim_start_matches([';', ' ']));
    while !rest.is_empty() {
        let (key, after) = rest.split_once('=').ok_or_else(|| {
            wrong("it is a list of Key=Value; put a value with `;` in quotes".into())
        })?;
        let Some(names) = KEYS
            .iter()
            .find(|names| names.iter().any(|name| squeezed(name) == squeezed(key)))
        else {
            return Err(wrong(match pairs.last() {
                Some(("Password", _)) => {
                    "the key after the password is unknown; put a password with `;` in quotes"
                        .into()
                }
                _ => format!(
                    "the key `{}` cannot be honoured{}",
                    key.trim(),
                    suggestion(key.trim(), KEYS.iter().map(|names| names[0]))
                ),
            }));
        };
        let (after, mut value) = (after.trim_start(), String::new());
        rest = match [('"', '"'), ('\'', '\''), ('{', '}')]
            .into_iter()
            .find(|(open, _)| after.starts_with(*open))
        {
            Some((_, close)) => {
                let mut inside = &after[1..];
                loop {
                    let (part, behind) = inside.split_once(close).ok_or_else(|| {
                        wrong(format!("the value of {} is never closed", names[0]))
                    })?;
                    value += part;
                    let Some(more) = behind.strip_prefix(close) else {
                        break behind;
                    };
                    value.push(close);
                    inside = more;
                }
            }
            None => {
                let (plain, behind) = after.split_once(';').unwrap_or((after, ""));
                value += plain.trim_end();
                behind
            }
        }
        .trim_start_matches([';', ' ']);
        pairs.push((names[0], value));
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(text: &str) -> String {
        Address::parse(text).err().unwrap().to_string()
    }

    #[test]
    fn the_strings_that_people_have_are_read() {
        let azure = Address::parse("Server=tcp:a.example,1444;Initial Catalog=Sales;Persist Security Info=False;User ID=ann;Password={p;}}é};Encrypt=Mandatory;Connection Timeout=30;").unwrap();
        assert_eq!(
            (
                azure.label().as_str(),
                azure.port,
                azure.connect_timeout.as_secs()
            ),
            ("Sales on a.example", Some(1444), 30)
        );
        assert_eq!(
            (
                azure.password.as_ref().unwrap().expose_secret(),
                azure.encryption
            ),
            ("p;}é", EncryptionLevel::Required)
        );
        let named =
            Address::parse(r"Data Source=.\EXPRESS; Trusted_Connection=yes; Encrypt=Optional")
                .unwrap();
        assert_eq!(
            (named.label().as_str(), named.login, named.encryption),
            (
                r"SQL Server on localhost\EXPRESS",
                Login::Windows { user: None },
                EncryptionLevel::Off
            )
        );
        assert_eq!(
            Address::parse("Server=a;Authentication=Active Directory Default")
                .unwrap()
                .login,
            Login::Token
        );
    }

    #[test]
    fn a_key_that_cannot_be_honoured_is_an_error() {
        assert_eq!(
            problem("Server=a;UID=b;Databse=c"),
            "sql_server: the key `Databse` cannot be honoured; did you mean `Database`?"
        );
        assert!(problem("Server=a;UID=b;Failover Partner=c").contains("Failover Partner"));
        assert!(problem("Server=(localdb)\\x;UID=b").contains("TCP"));
        assert!(problem("Server=a;UID=b;Encrypt=maybe").contains("Mandatory"));
    }

    #[test]
    fn no_part_of_a_password_reaches_a_message() {
        for text in [
            "Server=a;UID=b;Password=hun;ter2=x",
            "Server=a;UID=b;Password=hun;ter2",
            "Server=a;UID=b;Password='hunter2",
        ] {
            assert!(!problem(text).contains("ter2"), "{text}");
        }
    }
}
