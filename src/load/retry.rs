//! Tries again while the database is unavailable.

use crate::error::{Error, Result};
use crate::progress::Progress;
use std::time::Duration;

const SECONDS_BEFORE_EACH_RETRY: [u64; 5] = [1, 2, 5, 10, 20];

/// The tries that one piece of work has left. Its steps share them, so that they never multiply.
#[derive(Default)]
pub(super) struct Retries {
    used: usize,
}

impl Retries {
    /// Waits for the next try. Gives `error` back if waiting cannot help, or no try is left.
    pub fn wait(&mut self, error: Error, progress: &Progress) -> Result<()> {
        let Some(seconds) = self.next_wait(&error) else {
            return Err(error);
        };
        let message = format!("{error}; trying again in {seconds} s");
        tracing::warn!("{message}");
        progress.update(|sample| sample.waiting = Some(message));
        progress.pause(Duration::from_secs(seconds))?;
        progress.update(|sample| sample.waiting = None);
        Ok(())
    }

    pub fn run<T>(
        &mut self,
        progress: &Progress,
        mut work: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        loop {
            match work() {
                Ok(done) => return Ok(done),
                Err(error) => self.wait(error, progress)?,
            }
        }
    }

    fn next_wait(&mut self, error: &Error) -> Option<u64> {
        if !matches!(error, Error::Unavailable(_) | Error::Busy(_)) {
            return None;
        }
        let seconds = SECONDS_BEFORE_EACH_RETRY.get(self.used)?;
        self.used += 1;
        Some(*seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outer_loop_gets_no_tries_after_an_inner_one_has_used_them() {
        let outage = Error::Unavailable("down".into());
        let mut retries = Retries::default();
        let waits: Vec<u64> = std::iter::from_fn(|| retries.next_wait(&outage)).collect();
        assert_eq!(waits, SECONDS_BEFORE_EACH_RETRY);

        let mut tries = 0;
        let ended: Result<()> = retries.run(&Progress::default(), || {
            tries += 1;
            Err(outage.clone())
        });
        assert_eq!(ended, Err(outage));
        assert_eq!(tries, 1);
    }

    #[test]
    fn a_refusal_is_not_tried_again() {
        let refusal = Error::Database("no such table".into());
        assert_eq!(Retries::default().next_wait(&refusal), None);
    }
}
