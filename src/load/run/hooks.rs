//! The site's own programs, run after a commit or a hold. Facts go by environment, never through a shell.

use super::report::Report;
use crate::config::Config;
use crate::control::file::folder_of;
use crate::ledger::Load;
use crate::progress::Progress;
use crate::target::{PASSWORD_VARIABLE, TOKEN_VARIABLE};
use crate::words::visible;
use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(600);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Debug, Clone, Copy)]
pub(super) enum Hook {
    OnCommit,
    OnHold,
}

impl Hook {
    pub fn is_set(self, config: &Config) -> bool {
        !self.words(config).is_empty()
    }

    /// Returns what went wrong, if anything. That changes nothing about the load.
    pub fn run(self, config: &Config, report: &Report, progress: &Progress) -> Option<String> {
        let (program, arguments) = self.words(config).split_first()?;
        let mut command = Command::new(program);
        command.args(arguments);
        command
            .env_remove(PASSWORD_VARIABLE)
            .env_remove(TOKEN_VARIABLE);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        for (name, value) in self.variables(config, report) {
            command.env(format!("LANDFALL_{name}"), visible(&value).as_ref());
        }
        if let Some(settings) = &config.file {
            command.current_dir(folder_of(settings));
        }

        let setting = self.setting();
        match command.spawn().and_then(|child| wait_for(child, progress)) {
            Ok(None) => None,
            Ok(Some(problem)) => Some(format!("{setting} {problem}")),
            Err(error) => Some(format!("{setting} could not run {program}: {error}")),
        }
    }

    fn setting(self) -> &'static str {
        match self {
            Self::OnCommit => "on_commit",
            Self::OnHold => "on_hold",
        }
    }

    fn words(self, config: &Config) -> &[String] {
        match self {
            Self::OnCommit => &config.on_commit,
            Self::OnHold => &config.on_hold,
        }
    }

    fn variables(self, config: &Config, report: &Report) -> Vec<(&'static str, String)> {
        let outcome = match self {
            Self::OnCommit => "committed",
            Self::OnHold => report.outcome.name(),
        };
        let mut variables = vec![
            ("OUTCOME", outcome.to_owned()),
            ("FILE", report.file.clone()),
            ("MESSAGE", report.message.clone()),
        ];
        if let Some(load) = &report.load {
            variables.extend([
                ("LOAD", load.id.to_string()),
                ("ENTRY", load.entry.clone()),
                ("TABLE", load.table.clone()),
                ("ROWS", load.counts.staged.to_string()),
                ("REJECTED", load.counts.rejected.to_string()),
            ]);
            if let Some(path) = archive_path(config, load) {
                variables.push(("ARCHIVE_PATH", path));
            }
        }
        variables
    }
}

/// Returns how it failed, if it did.
fn wait_for(mut child: Child, progress: &Progress) -> io::Result<Option<String>> {
    let started = Instant::now();
    let why_stopped = loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(None),
            Some(status) => return Ok(Some(format!("ended with {status}"))),
            None if progress.is_cancelled() => break "was cancelled",
            None if started.elapsed() > TIME_LIMIT => break "was stopped after ten minutes",
            None => std::thread::sleep(POLL_INTERVAL),
        }
    };
    child.kill()?;
    child.wait()?;
    Ok(Some(why_stopped.into()))
}

fn archive_path(config: &Config, load: &Load) -> Option<String> {
    let relative = load
        .loaded_sources()
        .find_map(|source| source.archive_path.as_ref())?;
    let path = std::path::absolute(config.archive.join(relative)).ok()?;
    Some(path.to_string_lossy().into_owned())
}
