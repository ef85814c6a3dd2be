//! Splits a connection string, as ADO.NET and ODBC write them, into its settings.
//!
//! No message repeats the text after a password, because a stray `;` may have split that.

use crate::error::{Error, Result};
use crate::target::sql::split_quoted;
use crate::words::suggestion;

/// The keys that Landfall honours, each with its other names. Spaces and case do not count.
const KEYS: [(&str, &[&str]); 18] = [
    (
        "Server",
        &["Data Source", "Address", "Addr", "Network Address"],
    ),
    ("Database", &["Initial Catalog"]),
    ("User ID", &["UID", "User"]),
    ("Password", &["PWD"]),
    ("Integrated Security", &["Trusted_Connection"]),
    ("Authentication", &[]),
    ("Encrypt", &[]),
    ("TrustServerCertificate", &[]),
    ("TrustServerCertificateCA", &["ServerCertificate"]),
    ("HostNameInCertificate", &[]),
    ("Application Name", &["App"]),
    ("Workstation ID", &["WSID"]),
    ("ApplicationIntent", &[]),
    ("MultiSubnetFailover", &[]),
    ("Connect Timeout", &["Connection Timeout", "Timeout"]),
    ("Command Timeout", &[]),
    ("Packet Size", &[]),
    ("Column Encryption Setting", &[]),
];

/// These choose a driver or tune its pool, and change nothing about what reaches the server.
const HARMLESS_KEYS: [&str; 9] = [
    "Driver",
    "Provider",
    "Pooling",
    "Min Pool Size",
    "Max Pool Size",
    "Persist Security Info",
    "MultipleActiveResultSets",
    "ConnectRetryCount",
    "ConnectRetryInterval",
];

pub(super) struct ConnectionString {
    settings: Vec<Setting>,
}

struct Setting {
    /// The key's first name in `KEYS`.
    key: &'static str,
    value: String,
}

impl ConnectionString {
    /// A key that cannot be honoured is an error.
    pub fn parse(text: &str) -> Result<Self> {
        let mut settings = Vec::new();
        let mut rest = skip_separators(text);
        while !rest.is_empty() {
            let Some((written_key, after_key)) = rest.split_once('=') else {
                return Err(invalid(
                    "it is a list of Key=Value; put a value with `;` in quotes",
                ));
            };
            let Some(key) = known_key(written_key) else {
                return Err(unknown_key(written_key.trim(), settings.last()));
            };
            let Some((value, after_value)) = split_value(after_key.trim_start()) else {
                return Err(invalid(&format!("the value of {key} is never closed")));
            };
            settings.push(Setting { key, value });
            rest = skip_separators(after_value);
        }
        Ok(Self { settings })
    }

    /// Of a key that is given twice, the last value counts.
    pub fn text(&self, key: &str) -> Option<&str> {
        debug_assert_eq!(known_key(key), Some(key));
        let setting = self.settings.iter().rfind(|setting| setting.key == key)?;
        Some(&setting.value)
    }

    /// The value in lower case and without spaces.
    pub fn word(&self, key: &str) -> Option<String> {
        Some(self.text(key)?.to_lowercase().replace(' ', ""))
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        match self.word(key).as_deref() {
            None | Some("false" | "no" | "0") => Ok(false),
            Some("true" | "yes" | "1" | "sspi") => Ok(true),
            Some(_) => Err(invalid(&format!("{key} is true or false"))),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<u32>> {
        let Some(text) = self.text(key) else {
            return Ok(None);
        };
        match text.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(invalid(&format!("{key} is a number"))),
        }
    }
}

/// An error in the connection string.
pub(super) fn invalid(problem: &str) -> Error {
    Error::Setup(format!("sql_server: {problem}"))
}

fn skip_separators(text: &str) -> &str {
    text.trim_start_matches([';', ' '])
}

fn known_key(written: &str) -> Option<&'static str> {
    let squeeze = |name: &str| name.to_lowercase().replace([' ', '_'], "");
    let written = squeeze(written);
    let is_written = |name: &&str| squeeze(name) == written;
    for (key, other_names) in KEYS {
        if is_written(&key) || other_names.iter().any(is_written) {
            return Some(key);
        }
    }
    HARMLESS_KEYS.into_iter().find(is_written)
}

fn unknown_key(written: &str, previous: Option<&Setting>) -> Error {
    if previous.is_some_and(|setting| setting.key == "Password") {
        return invalid("the key after the password is unknown; put a password with `;` in quotes");
    }
    let suggestion = suggestion(written, KEYS.map(|(key, _)| key));
    invalid(&format!(
        "the key `{written}` cannot be honoured{suggestion}"
    ))
}

/// The value at the start of `text`, and what follows it. `None` if its quotes are never closed.
fn split_value(text: &str) -> Option<(String, &str)> {
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => split_quoted(&text[1..], quote),
        Some('{') => split_quoted(&text[1..], '}'),
        _ => {
            let (value, rest) = text.split_once(';').unwrap_or((text, ""));
            Some((value.trim_end().to_owned(), rest))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(text: &str) -> String {
        ConnectionString::parse(text).err().unwrap().to_string()
    }

    #[test]
    fn a_misspelt_key_gets_a_suggestion() {
        assert_eq!(
            problem("Server=a;UID=b;Databse=c"),
            "sql_server: the key `Databse` cannot be honoured; did you mean `Database`?"
        );
    }

    #[test]
    fn a_key_that_cannot_be_honoured_is_named() {
        assert!(problem("Server=a;UID=b;Failover Partner=c").contains("Failover Partner"));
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
