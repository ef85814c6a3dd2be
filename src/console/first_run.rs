//! From nothing to a `landfall.toml` with a tested connection, and the password prompt.

use super::App;
use super::dialog::Prompt;
use super::lanes::{Lane, reply};
use crate::config::{self, Config, Database};
use crate::error::Error;
use crate::load::Session;
use crate::target::Access;
use crate::target::sql_server::{Address, PASSWORD_VARIABLE, check_for_saving};
use secrecy::SecretString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl App {
    pub(super) fn set_up(&mut self) {
        let lines = [
            "Three answers write a landfall.toml in this folder. (`landfall demo` shows Landfall on sample files.)",
            "",
            "Where do the files arrive? Loaded files are moved from there to an archive.",
        ];
        let prompt = Prompt::new(&self.config.landing.to_string_lossy(), |app, typed| {
            let landing = Some(PathBuf::from(typed.trim()))
                .filter(|_| !typed.trim().is_empty())
                .ok_or("Name a folder; it is made if need be.")?;
            app.ask_database(landing);
            Ok(())
        });
        self.ask(
            "Welcome to Landfall",
            lines.map(String::from).into(),
            prompt.offering([]),
        );
    }

    fn ask_database(&mut self, landing: PathBuf) {
        let choices = [
            ("SQL Server", "2016 or later, or Azure SQL"),
            ("SQLite", "landfall.db in this folder; no server needed"),
        ];
        let prompt = Prompt::picking(
            choices.map(|(name, meaning)| (name.into(), meaning.into())),
            move |app, choice| {
                match choice {
                    "SQLite" => app.finish_set_up(landing.clone(), Config::default().target, None),
                    _ => app.ask_connection(
                        landing.clone(),
                        "Server=localhost;Database=;User ID=".into(),
                        None,
                    ),
                }
                Ok(())
            },
        );
        self.ask("Database", vec!["Where do the rows go?".into()], prompt);
    }

    fn ask_connection(&mut self, landing: PathBuf, start: String, problem: Option<String>) {
        let prompt = Prompt::new(&start, move |app, typed| {
            check_for_saving(typed).map_err(|problem| problem.to_string())?;
            let (landing, target) = (landing.clone(), Database::SqlServer(typed.trim().into()));
            match Address::parse(typed)
                .ok()
                .and_then(|address| address.lacks_password_for().map(String::from))
            {
                Some(user) => app.prompt_for_password(&user, None, move |app, password| {
                    app.finish_set_up(landing.clone(), target.clone(), Some(password))
                }),
                None => app.finish_set_up(landing, target, None),
            }
            Ok(())
        });
        self.ask(
            "SQL Server",
            vec!["A connection string without the password. Integrated Security=true uses your Windows account.".into()],
            prompt,
        );
        self.dialog
            .iter_mut()
            .for_each(|dialog| dialog.feedback = problem.clone().map(Err));
    }

    fn finish_set_up(
        &mut self,
        landing: PathBuf,
        target: Database,
        password: Option<SecretString>,
    ) {
        self.say("Testing the connection…");
        let path = self.config.control.with_file_name(config::FILE_NAME);
        self.lanes.run(Lane::Errand, move |worker| {
            let trial = Config {
                target: target.clone(),
                ..Config::clone(&worker.config)
            };
            let tested = Session::open(
                Arc::new(trial),
                password.clone(),
                Access::Read,
                worker.progress.clone(),
            );
            let written =
                tested.and_then(|_| config::write_new(&path, Path::new(&landing), &target));
            reply(move |app| match (written, target) {
                (Ok(config), _) => {
                    app.say(format!(
                        "Wrote {} and connected to {}.",
                        config::FILE_NAME,
                        crate::target::label(&config.target)
                    ));
                    crate::log::start(&config.log);
                    app.lanes.change_settings(|settings| {
                        settings.password = password.or(settings.password.take())
                    });
                    app.use_config(config);
                }
                (Err(problem), Database::SqlServer(typed)) => {
                    app.notice = None;
                    app.ask_connection(landing, typed, Some(problem.to_string()));
                }
                (Err(problem), _) => app.complain(problem),
            })
        });
    }

    pub(super) fn ask_password(&mut self) {
        let Database::SqlServer(connection) = &self.config.target else {
            return;
        };
        let user = Address::parse(connection)
            .ok()
            .and_then(|address| address.lacks_password_for().map(String::from))
            .unwrap_or("the login".into());
        let refusal = match &self.survey.connection {
            Some(Err(Error::Login(problem))) if !problem.contains(PASSWORD_VARIABLE) => {
                Some(problem.clone())
            }
            _ => None,
        };
        self.prompt_for_password(&user, refusal, |app, password| {
            app.lanes
                .change_settings(|settings| settings.password = Some(password));
            app.survey.connection = None;
            app.use_config(Config::clone(&app.config));
        });
    }

    fn prompt_for_password(
        &mut self,
        user: &str,
        refusal: Option<String>,
        then: impl Fn(&mut App, SecretString) + 'static,
    ) {
        let prompt = Prompt::new("", move |app, typed| {
            then(app, typed.into());
            Ok(())
        });
        self.ask(
            format!("Password for {user}"),
            vec![format!(
                "It is not saved. Unattended runs take it from {PASSWORD_VARIABLE}."
            )],
            prompt.masked(),
        );
        self.dialog
            .iter_mut()
            .for_each(|dialog| dialog.feedback = refusal.clone().map(Err));
    }
}
