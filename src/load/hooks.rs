//! The site's own programs, run after a commit or a hold. Facts go by environment, never through a shell.

use super::{Outcome, Report};
use crate::config::Config;
use crate::target::sql_server::{PASSWORD_VARIABLE, TOKEN_VARIABLE};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Returns what went wrong, if anything. It changes nothing about the load.
pub(super) fn run(config: &Config, report: &Report) -> Option<String> {
    let (setting, words) = match report.outcome {
        Outcome::Committed => ("on_commit", &config.on_commit),
        Outcome::Held | Outcome::Unmatched | Outcome::Failed => ("on_hold", &config.on_hold),
        _ => return None,
    };
    let (program, arguments) = words.split_first()?;
    let mut facts = vec![
        ("OUTCOME", report.outcome.name().to_owned()),
        ("FILE", report.file.clone()),
        ("MESSAGE", report.message.clone()),
    ];
    if let Some(load) = &report.load {
        facts.extend([
            ("LOAD", load.id.to_string()),
            ("ENTRY", load.entry.clone()),
            ("TABLE", load.table.clone()),
        ]);
        facts.extend([
            ("ROWS", load.counts.staged.to_string()),
            ("REJECTED", load.counts.rejected.to_string()),
        ]);
        let archived = load.loaded().find_map(|source| {
            std::path::absolute(config.archive.join(source.archive_path.as_ref()?)).ok()
        });
        facts.extend(archived.map(|path| ("ARCHIVE_PATH", path.to_string_lossy().into_owned())));
    }
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env_remove(PASSWORD_VARIABLE)
        .env_remove(TOKEN_VARIABLE)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.envs(facts.into_iter().map(|(name, value)| {
        (
            format!("LANDFALL_{name}"),
            crate::words::visible(&value).into_owned(),
        )
    }));
    config
        .file
        .as_deref()
        .map(crate::control::file::folder_of)
        .inspect(|folder| _ = command.current_dir(folder));
    let ended = command.spawn().and_then(|mut child| {
        let started = Instant::now();
        while child.try_wait()?.is_none() && started.elapsed() < TIME_LIMIT {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().and_then(|()| child.wait())
    });
    match ended {
        Ok(status) if status.success() => None,
        Ok(status) => Some(format!("{setting} ended with {status}")),
        Err(error) => Some(format!("{setting} could not run {program}: {error}")),
    }
}
