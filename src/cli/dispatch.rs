//! From the command line to a command, and from its outcome to the exit status.

use super::args::{Cli, Command, Files, OneFile};
use super::invocation::Invocation;
use super::load::LoadOptions;
use super::output::complain;
use super::{
    check, draft, errors, format_file, history, inspect, load, preview, scan, setup, sql, watch,
};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::load::Goal;
use clap::Parser;
use std::process::ExitCode;

const NEEDS_OPERATOR: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(status) => status,
        Err(error) => {
            complain(&error.to_string());
            // What stops one load may quote its cells, which the log must not.
            if error.stops_the_run() {
                tracing::error!("{error}");
            }
            if error.stops_the_run() && error != Error::Cancelled {
                ExitCode::from(COULD_NOT_RUN)
            } else {
                ExitCode::from(NEEDS_OPERATOR)
            }
        }
    }
}

fn run(cli: Cli) -> Result<ExitCode> {
    let Some(command) = &cli.command else {
        setup::console(read_config(&cli)?, cli.folder)?;
        return Ok(ExitCode::SUCCESS);
    };
    if cli.folder.is_some() {
        return Err(Error::Setup(
            "a folder before the command is only for the console".into(),
        ));
    }
    let config = if needs_settings(command) {
        read_config(&cli)?
    } else {
        Config {
            read_only: cli.read_only,
            ..Config::default()
        }
    };

    let mut invocation = Invocation::new(config, cli.json);
    let done = run_command(&mut invocation, &cli, command);
    invocation.out.finish()?;
    done?;
    if invocation.needs_operator {
        return Ok(ExitCode::from(NEEDS_OPERATOR));
    }
    Ok(ExitCode::SUCCESS)
}

fn read_config(cli: &Cli) -> Result<Config> {
    let config = Config::read(cli.config.as_deref())?;
    Ok(Config {
        read_only: cli.read_only,
        ..config
    })
}

/// The others must work where `landfall.toml` is missing or has a slip.
fn needs_settings(command: &Command) -> bool {
    !matches!(
        command,
        Command::Demo { .. } | Command::Init { .. } | Command::Completions { .. } | Command::Man
    )
}

fn run_command(call: &mut Invocation, cli: &Cli, command: &Command) -> Result<()> {
    match command {
        Command::Demo { dir, no_console } => setup::demo(call, dir.as_deref(), *no_console),
        Command::Init { sql_server } => {
            setup::init(call, cli.config.as_deref(), sql_server.as_deref())
        }
        Command::Doctor => setup::doctor(call),
        Command::Completions { shell } => setup::completions(call, *shell),
        Command::Man => setup::man(call),

        Command::Scan => scan::run(call),
        Command::Inspect(file) => inspect::run(call, file),
        Command::Preview {
            file,
            rows,
            all,
            csv,
        } => {
            let most = if *all { u64::MAX } else { *rows };
            preview::run(call, file, most, *csv)
        }
        Command::Draft { file, save } => draft::run(call, file, *save),
        Command::Check(files) => check::run(call, files),
        Command::FormatFile { file, non_xml } => format_file::run(call, file, *non_xml),
        Command::Sql { file: None, .. } => sql::setup(call),
        Command::Sql {
            file: Some(file),
            entry,
            ..
        } => {
            let files = Files {
                files: vec![file.clone()],
                entry: entry.clone(),
                part: None,
            };
            sql::of_load(call, &files)
        }

        Command::Load {
            files,
            consent,
            draft,
            require_files,
        } => {
            let options = LoadOptions {
                drafts: *draft,
                requires_files: *require_files,
            };
            load::load(call, files, Goal::Commit(consent.into()), options)
        }
        Command::Stage(files) => load::load(call, files, Goal::Stage, LoadOptions::default()),
        Command::Commit { load, consent } => load::commit(call, load, consent.into()),
        Command::Discard(load) => load::discard(call, load),
        Command::Reload {
            load,
            with,
            part,
            consent,
        } => {
            let with = with.clone().map(|file| OneFile {
                file,
                part: part.clone(),
            });
            load::reload(call, load, with.as_ref(), consent.into())
        }
        Command::Undo(load) => load::undo(call, load),
        Command::Watch { every } => watch::run(call, *every),

        Command::Errors { load, csv } => errors::run(call, load, *csv),
        Command::History { last } => history::list(call, *last),
        Command::Prune { older_than } => history::prune(call, *older_than),
    }
}
