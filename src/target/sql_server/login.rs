//! Who logs in, and where the secret for that comes from.

use super::connection_string::{ConnectionString, invalid};
use crate::error::{Error, Result};
use secrecy::{ExposeSecret, SecretString};
use tiberius::AuthMethod;

pub const PASSWORD_VARIABLE: &str = "LANDFALL_PASSWORD";
pub const TOKEN_VARIABLE: &str = "LANDFALL_ACCESS_TOKEN";

#[derive(Debug, Clone, PartialEq)]
pub enum Login {
    Sql {
        user: String,
    },
    /// With a user, NTLM and a password. Without one, the account that runs Landfall.
    Windows {
        user: Option<String>,
    },
    /// A Microsoft Entra token from the environment.
    Token,
}

impl Login {
    /// The user that the connection string names. Such a login needs a password.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::Sql { user } => Some(user),
            Self::Windows { user } => user.as_deref(),
            Self::Token => None,
        }
    }

    pub(super) fn read(settings: &ConnectionString) -> Result<Self> {
        match settings.word("Authentication").as_deref() {
            None | Some("sqlpassword") => {}
            Some(method) if method.starts_with("activedirectory") => return Ok(Self::Token),
            Some(_) => {
                return Err(invalid(
                    "Authentication is Sql Password or one of Active Directory's",
                ));
            }
        }
        let user = settings.text("User ID").map(String::from);
        let has_domain = user.as_ref().is_some_and(|user| user.contains('\\'));
        if settings.flag("Integrated Security")? || has_domain {
            return Ok(Self::Windows { user });
        }
        match user {
            Some(user) => Ok(Self::Sql { user }),
            None => Err(invalid(
                "it needs User ID=…, Integrated Security=true \
                 or Authentication=Active Directory Default",
            )),
        }
    }

    pub(super) fn method(&self, password: Option<&SecretString>) -> Result<AuthMethod> {
        match self {
            Self::Sql { user } => Ok(AuthMethod::sql_server(user, reveal(password, user)?)),
            Self::Windows { user: Some(user) } => {
                Ok(AuthMethod::windows(user, reveal(password, user)?))
            }
            Self::Windows { user: None } => current_account(),
            Self::Token => Ok(AuthMethod::aad_token(token()?)),
        }
    }
}

fn reveal<'a>(password: Option<&'a SecretString>, user: &str) -> Result<&'a str> {
    match password {
        Some(password) => Ok(password.expose_secret()),
        None => Err(Error::Login(format!(
            "{user} needs a password: set {PASSWORD_VARIABLE}"
        ))),
    }
}

#[cfg(windows)]
fn current_account() -> Result<AuthMethod> {
    Ok(AuthMethod::Integrated)
}

#[cfg(not(windows))]
fn current_account() -> Result<AuthMethod> {
    Err(invalid(
        r"off Windows, Integrated Security needs User ID=DOMAIN\user",
    ))
}

fn token() -> Result<String> {
    std::env::var(TOKEN_VARIABLE).map_err(|_| {
        Error::Setup(format!(
            "set {TOKEN_VARIABLE} to an Entra token: \
             az account get-access-token --resource https://database.windows.net/"
        ))
    })
}
