//! The dialogs that lead from nothing to a `landfall.toml` with a tested connection, and the one
//! that asks for the password.

use super::context::{Connection, Context};
use super::dialog::{Choice, Decision, Dialog, Field, Prompt, Refusal, SetUpField};
use super::jobs::{About, Job, SetUp};
use super::request::{Request, Requests};
use super::widgets::Note;
use crate::config::{self, Config, Database};
use crate::error::Error;
use crate::load::{PASSWORD_VARIABLE, check_for_saving, database_label, login_without_password};
use secrecy::SecretString;
use std::path::PathBuf;

const CONNECTION_TO_FILL_IN: &str = "Server=localhost;Database=;User ID=";

pub fn is_first_run(config: &Config) -> bool {
    config.file.is_none() && !config.read_only && !config.landing.exists()
}

pub fn welcome(config: &Config) -> Dialog {
    let prompt = Prompt::new(Field::SetUp(SetUpField::Landing));
    Dialog::ask("Welcome to Landfall", prompt.replacing(&config.landing.to_string_lossy()))
        .saying("Three answers write a landfall.toml in this folder. (`landfall demo` shows Landfall on sample files.)")
        .saying("")
        .saying("Where do the files arrive? Loaded files are moved from there to an archive.")
}

pub fn take_text(field: SetUpField, text: &str, requests: &mut Requests) -> Result<(), Refusal> {
    match field {
        SetUpField::Landing if text.trim().is_empty() => {
            return Err("Name a folder; it is made if need be.".into());
        }
        SetUpField::Landing => requests.open(database_dialog(PathBuf::from(text.trim()))),
        SetUpField::Connection { landing } => {
            check_for_saving(text).map_err(|problem| problem.to_string())?;
            let target = Database::SqlServer(text.trim().into());
            match login_without_password(&target).map_err(|problem| problem.to_string())? {
                Some(login) => {
                    let field = Field::SetUp(SetUpField::Password { landing, target });
                    requests.open(password_prompt(&login, field));
                }
                None => test_and_write(landing, target, None, requests),
            }
        }
        SetUpField::Password { landing, target } => {
            test_and_write(landing, target, Some(text.into()), requests);
        }
    }
    Ok(())
}

pub fn use_sqlite(landing: PathBuf, requests: &mut Requests) {
    test_and_write(landing, Config::default().target, None, requests);
}

pub fn use_sql_server(landing: PathBuf, requests: &mut Requests) {
    requests.open(connection_dialog(landing, CONNECTION_TO_FILL_IN));
}

/// A connection string that does not work is offered again, with what is wrong with it.
pub fn finish(answers: SetUp, written: Result<Config, Error>, requests: &mut Requests) {
    match (written, answers.target) {
        (Ok(config), _) => {
            let database = database_label(&config.target);
            requests.say(format!(
                "Wrote {} and connected to {database}.",
                config::FILE_NAME
            ));
            crate::log::start(&config.log);
            requests.push(Request::Reconnect(config, answers.password));
        }
        (Err(problem), Database::SqlServer(connection)) => {
            let mut dialog = connection_dialog(answers.landing, &connection);
            dialog.feedback = Some(Note::bad(problem));
            requests.push(Request::Unsay);
            requests.open(dialog);
        }
        (Err(problem), Database::Sqlite(_)) => requests.complain(problem),
    }
}

/// Shows why the server turned the last password down, if one was tried.
pub fn password_dialog(context: &Context, has_tried_one: bool) -> Dialog {
    let login = login_without_password(&context.config.target).unwrap_or_default();
    let mut dialog = password_prompt(login.as_deref().unwrap_or("the login"), Field::Password);
    if let Connection::Down(Error::Login(problem)) = &context.connection
        && (has_tried_one || login.is_none())
    {
        dialog.feedback = Some(Note::bad(problem));
    }
    dialog
}

fn database_dialog(landing: PathBuf) -> Dialog {
    let sql_server = Decision::UseSqlServer {
        landing: landing.clone(),
    };
    let sqlite = Decision::UseSqlite { landing };
    let choices = [
        Choice::new("SQL Server", "2016 or later, or Azure SQL").decides(sql_server),
        Choice::new("SQLite", "landfall.db in this folder; no server needed").decides(sqlite),
    ];
    Dialog::pick("Database", choices).saying("Where do the rows go?")
}

fn connection_dialog(landing: PathBuf, start: &str) -> Dialog {
    let prompt = Prompt::new(Field::SetUp(SetUpField::Connection { landing }));
    Dialog::ask("SQL Server", prompt.continuing(start))
        .saying("A connection string without the password. Integrated Security=true uses your Windows account.")
}

fn password_prompt(login: &str, field: Field) -> Dialog {
    Dialog::ask(format!("Password for {login}"), Prompt::new(field).masked()).saying(format!(
        "It is not saved. Unattended runs take it from {PASSWORD_VARIABLE}."
    ))
}

fn test_and_write(
    landing: PathBuf,
    target: Database,
    password: Option<SecretString>,
    requests: &mut Requests,
) {
    requests.say("Testing the connection…");
    let answers = SetUp {
        landing,
        target,
        password,
    };
    requests.run(About::Console, Job::SetUp(answers));
}
