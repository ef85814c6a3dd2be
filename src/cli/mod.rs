//! The commands: the console's operations, without the console.

mod args;
mod files;
mod loads;
mod output;
mod setup;
mod watch;

pub use args::Cli;

use crate::config::{Config, Database};
use crate::error::{Error, Result};
use crate::load::{Consent, Goal, Session};
use crate::progress::Progress;
use crate::target::Access;
use crate::target::sql_server::{Address, PASSWORD_VARIABLE};
use args::{Command, ConsentFlags};
use clap::{CommandFactory, Parser};
use output::Output;
use secrecy::SecretString;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

/// What every command works with.
struct Context {
    config: Arc<Config>,
    out: Output,
    progress: Progress,
    password: Option<SecretString>,
    /// Some file or load needs the operator.
    needs_operator: bool,
}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(needs_operator) => ExitCode::from(u8::from(needs_operator)),
        Err(error) => {
            tracing::error!("{error}");
            output::complain(&error.to_string());
            ExitCode::from(if error.stops_the_run() && error != Error::Cancelled {
                2
            } else {
                1
            })
        }
    }
}

fn run(cli: Cli) -> Result<bool> {
    let progress = Progress::default();
    let password = std::env::var(PASSWORD_VARIABLE)
        .ok()
        .map(SecretString::from);
    let read = || {
        Ok(Config {
            read_only: cli.read_only,
            ..Config::read(cli.config.as_deref())?
        })
    };
    let (config, command) = match cli.command {
        None => return setup::console(read()?, cli.folder, password),
        Some(_) if cli.folder.is_some() => {
            return Err(Error::Setup(
                "a folder before the command is only for the console".into(),
            ));
        }
        Some(Command::Demo { dir, no_console }) => {
            return setup::demo(dir, no_console, cli.read_only);
        }
        Some(Command::Init { sql_server }) => {
            return setup::init(cli.config, sql_server, cli.read_only);
        }
        Some(command @ (Command::Completions { .. } | Command::Man)) => {
            (Config::default(), command)
        }
        Some(command) => (read()?, command),
    };
    let mut context = Context {
        config: Arc::new(config),
        out: Output::new(cli.json, &progress),
        progress,
        password,
        needs_operator: false,
    };
    let done = context.dispatch(command);
    context
        .out
        .finish()
        .and(done)
        .map(|()| context.needs_operator)
}

impl Context {
    fn dispatch(&mut self, command: Command) -> Result<()> {
        let consent = |flags: ConsentFlags, reviewed| Consent {
            reviewed,
            rejects: flags.accept_rejects,
            again: flags.again,
        };
        match command {
            Command::Doctor => self.doctor(),
            Command::Scan => self.scan(),
            Command::Inspect(file) => self.inspect(&file),
            Command::Preview {
                file,
                rows,
                all,
                csv,
            } => self.preview(&file, if all { u64::MAX } else { rows }, csv),
            Command::Draft { file, save } => self.draft(&file, save),
            Command::Check(files) => self.check(&files),
            Command::Load {
                files,
                consent: flags,
                draft,
                require_files,
            } => self.load(
                &files,
                Goal::Commit(consent(flags, false)),
                draft,
                require_files,
            ),
            Command::Stage(files) => self.load(&files, Goal::Stage, false, false),
            Command::Commit {
                load,
                consent: flags,
            } => self.commit(&load.load, consent(flags, true)),
            Command::Discard(load) => self.discard(&load.load),
            Command::Errors { load, csv } => self.errors(&load.load, csv),
            Command::History { last } => self.history(last),
            Command::Reload {
                load,
                with,
                part,
                consent: flags,
            } => self.reload(
                &load.load,
                with.map(|file| args::OneFile { file, part }),
                consent(flags, false),
            ),
            Command::Undo(load) => self.undo(&load.load),
            Command::Watch { every } => self.watch(every),
            Command::Prune { older_than } => self.prune(older_than),
            Command::Sql {
                file: Some(file),
                entry,
                ..
            } => self.sql(args::Files {
                files: vec![file],
                entry,
                part: None,
            }),
            Command::Sql { file: None, .. } => self.setup_sql(),
            Command::FormatFile { file, non_xml } => self.format_file(&file, non_xml),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "landfall", &mut script);
                self.out.exact(&script)
            }
            Command::Man => {
                let mut page = Vec::new();
                clap_mangen::Man::new(Cli::command())
                    .render(&mut page)
                    .map_err(|error| Error::Setup(error.to_string()))?;
                self.out.exact(&page)
            }
            Command::Demo { .. } | Command::Init { .. } => Ok(()),
        }
    }

    /// Connects, asking for the password if need be. Write access also starts the log and makes Ctrl-C a clean stop.
    fn session(&mut self, access: Access) -> Result<Session> {
        if let (Database::SqlServer(connection), None) = (&self.config.target, &self.password)
            && let Some(user) = Address::parse(connection)?
                .lacks_password_for()
                .filter(|_| std::io::stdin().is_terminal())
        {
            self.password = rpassword::prompt_password(format!("Password for {user}: "))
                .ok()
                .map(SecretString::from);
        }
        if access == Access::Write && !self.config.read_only {
            crate::log::start(&self.config.log);
            let progress = self.progress.clone();
            // A second signal does not wait: whatever is under way is as safe as after a crash.
            _ = ctrlc::set_handler(move || {
                if progress.is_cancelled() {
                    std::process::exit(1);
                }
                progress.cancel();
                tracing::info!("asked to stop");
            });
        }
        Session::open(
            self.config.clone(),
            self.password.clone(),
            access,
            self.progress.clone(),
        )
    }
}
