//! `watch`: loads files as they arrive. It polls, because network shares send no events.

use super::invocation::Invocation;
use super::load::check_setup;
use super::output::complain;
use super::reports::tell;
use crate::error::{Error, Result};
use crate::load::{self, Access, Loader, Outcome, Watcher};
use std::time::Duration;

/// During an outage the wait between polls doubles, up to this.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(super) fn run(call: &mut Invocation, every: Duration) -> Result<()> {
    // What is wrong at the start is the set-up, and whoever starts it should hear at once.
    // Later it is an outage.
    check_setup(&call.config, true)?;
    let mut loader = match call.connect(Access::Write) {
        Ok(loader) => Some(loader),
        Err(Error::Unavailable(_) | Error::Busy(_)) => None,
        Err(error) => return Err(error),
    };
    if let Err(slip) = load::refuse_slips(&load::file_entries(&call.config)?) {
        warn(&slip);
    }

    let mut watcher = Watcher::default();
    let mut outage = None;
    let mut wait = every;
    loop {
        match poll(call, &mut loader, &mut watcher) {
            Ok(()) => {
                outage = None;
                wait = every;
            }
            Err(Error::Cancelled) => break,
            Err(problem) => {
                if outage.as_ref() != Some(&problem) {
                    warn(&problem);
                }
                loader = None;
                outage = Some(problem);
                wait = (wait * 2).min(LONGEST_WAIT.max(every));
            }
        }
        call.progress.start("", "", 0);
        if call.progress.pause(wait).is_err() {
            break;
        }
    }
    // It was asked to stop and did, whatever it held on the way.
    call.needs_operator = false;
    Ok(())
}

fn poll(call: &mut Invocation, loader: &mut Option<Loader>, watcher: &mut Watcher) -> Result<()> {
    let loader = match loader {
        Some(loader) => loader,
        None => loader.insert(call.connect(Access::Write)?),
    };
    watcher.poll(loader, &mut |report| {
        if report.outcome != Outcome::Skipped {
            tell(call, &report);
        }
    })
}

fn warn(problem: &Error) {
    tracing::warn!("{problem}");
    complain(&format!("{problem}; still watching"));
}
