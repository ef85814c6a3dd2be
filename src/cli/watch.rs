//! `watch`: loads files as they arrive. It polls, because network shares send no events.

use super::Context;
use crate::error::{Error, Result};
use crate::load::{Consent, Goal, Outcome, Session, Watcher};
use crate::target::Access;
use std::time::Duration;

const LONGEST_WAIT: Duration = Duration::from_secs(60);

impl Context {
    pub(super) fn watch(&mut self, every: Duration) -> Result<()> {
        // What is wrong at the start is the set-up, and whoever starts it should hear at once. Later it is an outage.
        Session::own_entries(&self.config)?;
        crate::landing::list(&self.config)?;
        let mut session = match self.session(Access::Write) {
            Err(Error::Unavailable(_) | Error::Busy(_)) => None,
            other => Some(other?),
        };
        let (mut watcher, mut outage, mut wait) = (Watcher::default(), None, every);
        loop {
            match self.poll(&mut session, &mut watcher) {
                Ok(()) => (outage, wait) = (None, every),
                Err(Error::Cancelled) => break,
                Err(problem) => {
                    if outage.as_ref() != Some(&problem) {
                        tracing::warn!("{problem}");
                        super::output::complain(&format!("{problem}; still watching"));
                    }
                    (session, outage, wait) =
                        (None, Some(problem), (wait * 2).min(LONGEST_WAIT.max(every)));
                }
            }
            self.progress.start("", "", 0);
            if self.progress.pause(wait).is_err() {
                break;
            }
        }
        self.needs_operator = false;
        Ok(())
    }

    fn poll(&mut self, session: &mut Option<Session>, watcher: &mut Watcher) -> Result<()> {
        let session = match session {
            Some(session) => session,
            None => session.insert(self.session(Access::Write)?),
        };
        watcher.poll(session, Goal::Commit(Consent::default()), &mut |report| {
            if report.outcome != Outcome::Skipped {
                self.tell(report, &mut Vec::new());
            }
        })
    }
}
