//! Commands that set things up: the console, the demo, `init`, `doctor` and `sql --setup`.

use super::Context;
use crate::config::{self, Config, Database};
use crate::error::{Error, Result};
use crate::ledger;
use crate::load::{Session, doctor};
use crate::target::sql_server::{self, Address, Login};
use crate::target::{self, Access};
use secrecy::SecretString;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

pub(super) fn console(
    config: Config,
    folder: Option<PathBuf>,
    password: Option<SecretString>,
) -> Result<bool> {
    if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir()) {
        let command = <super::Cli as clap::CommandFactory>::command();
        let nearest = crate::words::suggestion(
            &folder.to_string_lossy(),
            command.get_subcommands().map(|command| command.get_name()),
        );
        return Err(Error::Setup(format!(
            "{} is neither a folder nor a command{nearest}",
            folder.display()
        )));
    }
    if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        return Err(Error::Setup(
            "the console needs a terminal; `landfall --help` lists the commands that do not".into(),
        ));
    }
    crate::console::run(
        folder.map_or(config.clone(), |folder| config.with_landing(folder)),
        password,
    )
    .map(|()| false)
}

pub(super) fn demo(dir: Option<PathBuf>, no_console: bool, read_only: bool) -> Result<bool> {
    let mut temporary = None;
    let dir = match dir {
        Some(dir) => dir,
        None => {
            let made = tempfile::Builder::new()
                .prefix("landfall-demo-")
                .disable_cleanup(no_console)
                .tempdir();
            temporary
                .insert(made.map_err(|error| Error::setup(&std::env::temp_dir(), error))?)
                .path()
                .to_owned()
        }
    };
    let config = crate::demo::write(&dir)?;
    if no_console {
        _ = writeln!(
            std::io::stdout(),
            "The demo is in {}. Run `landfall` there for the console, or `landfall load`.",
            dir.display()
        );
        return Ok(false);
    }
    console(
        Config {
            read_only,
            ..config
        },
        None,
        None,
    )
}

pub(super) fn init(
    path: Option<PathBuf>,
    sql_server: Option<String>,
    read_only: bool,
) -> Result<bool> {
    if read_only {
        return Err(Error::read_only());
    }
    sql_server
        .as_deref()
        .map(sql_server::check_for_saving)
        .transpose()?;
    let path = path.unwrap_or(config::FILE_NAME.into());
    let config = config::write_new(
        &path,
        Path::new("landing"),
        &sql_server.map_or(Config::default().target, Database::SqlServer),
    )?;
    let (path, landing) = (path.display(), config.landing.display());
    _ = writeln!(
        std::io::stdout(),
        "Wrote {path}. `landfall doctor` checks it. Put files in {landing} and run `landfall`."
    );
    Ok(false)
}

impl Context {
    pub(super) fn doctor(&mut self) -> Result<()> {
        let session = self.session(Access::Read);
        let findings = doctor::examine(&self.config, session);
        for finding in &findings {
            self.out.report(finding, || {
                format!(
                    "{}  {}",
                    if finding.ok { "ok     " } else { "PROBLEM" },
                    finding.message
                )
            })?;
        }
        match findings.iter().filter(|finding| !finding.ok).count() {
            0 => Ok(()),
            problems => Err(Error::Setup(crate::words::plural(
                problems as u64,
                "problem",
            ))),
        }
    }

    pub(super) fn setup_sql(&mut self) -> Result<()> {
        let mut statements = ledger::setup_statements(target::dialect(&self.config.target));
        if let Database::SqlServer(connection) = &self.config.target {
            let user = match Address::parse(connection)?.login {
                Login::Sql { user } | Login::Windows { user: Some(user) } => user,
                _ => "the user that runs Landfall".into(),
            };
            let tables = Session::own_entries(&self.config)?
                .all()
                .iter()
                .map(|entry| entry.table.clone())
                .collect::<std::collections::BTreeSet<_>>();
            statements.extend(sql_server::grants(&user, &Vec::from_iter(tables)));
        }
        statements.iter().try_for_each(|sql| {
            if self.out.json {
                self.out.object(&serde_json::json!({ "sql": sql }))
            } else {
                self.out.lines(&format!("{sql};"))
            }
        })
    }
}
