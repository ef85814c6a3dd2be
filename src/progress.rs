//! What running work has done so far, sampled by whoever shows it, and the way to stop it.

use crate::error::{Error, Result};
use crate::words::count;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How soon a pause notices a cancel.
const WAKE_INTERVAL: Duration = Duration::from_millis(50);
/// Work counts as having taken at least this long, so that its speed is finite.
const LEAST_ELAPSED: Duration = Duration::from_millis(1);

/// A handle on one piece of work. Clones are shared by the worker and by whoever watches it.
#[derive(Clone, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    sample: Arc<Mutex<Sample>>,
    branches: Arc<Mutex<Vec<Progress>>>,
}

/// How far the work had come at one moment.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub file: String,
    pub step: &'static str,
    /// What the database says that it is waiting for.
    pub waiting: Option<String>,
    pub bytes: u64,
    pub total_bytes: u64,
    pub rows: u64,
    pub rejects: u64,
    pub started: Option<Instant>,
}

impl Progress {
    /// Begins work on `file`, with the counts and the clock at zero.
    pub fn start(&self, file: &str, step: &'static str, total_bytes: u64) {
        *lock(&self.sample) = Sample {
            file: file.to_owned(),
            step,
            total_bytes,
            started: Some(Instant::now()),
            ..Sample::default()
        };
    }

    /// Goes on to another step with the same file.
    pub fn step(&self, step: &'static str) {
        lock(&self.sample).step = step;
    }

    pub fn update(&self, change: impl FnOnce(&mut Sample)) {
        change(&mut lock(&self.sample));
    }

    pub fn sample(&self) -> Sample {
        lock(&self.sample).clone()
    }

    /// The sample of this work or of a branch, whichever is at `file`.
    pub fn sample_of(&self, file: &str) -> Option<Sample> {
        let sample = self.sample();
        if sample.file == file {
            return Some(sample);
        }
        self.live_branches()
            .iter()
            .map(Self::sample)
            .find(|sample| sample.file == file)
    }

    /// A handle for work on a further file at the same time. It shows until it is cancelled,
    /// alone or along with this one.
    pub fn branch(&self) -> Self {
        // The lock is taken first, so that a cancel is either seen here or finds the new branch.
        let mut branches = self.live_branches();
        let branch = Self::default();
        if self.is_cancelled() {
            branch.cancel();
        }
        branches.push(branch.clone());
        branch
    }

    /// A handle that shows in the same place, but that this one's cancel does not reach.
    pub fn uncancellable(&self) -> Self {
        Self {
            sample: Arc::clone(&self.sample),
            ..Self::default()
        }
    }

    /// Asks the work and its branches to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
        for branch in self.live_branches().iter() {
            branch.cancel();
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Fails with `Error::Cancelled` once the work has been asked to stop.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Sleeps, but wakes for a cancel.
    pub fn pause(&self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.check()?;
            std::thread::sleep(left.min(WAKE_INTERVAL));
        }
        self.check()
    }

    /// Locks the branches, and forgets those that have been cancelled.
    fn live_branches(&self) -> MutexGuard<'_, Vec<Progress>> {
        let mut branches = lock(&self.branches);
        branches.retain(|branch| !branch.is_cancelled());
        branches
    }
}

impl Sample {
    /// How much of the file has been read, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let fraction = self.bytes as f64 / self.total_bytes.max(1) as f64;
        fraction.min(1.0)
    }

    /// Rows, speed, rejects and time left, or what the work is waiting for.
    pub fn summary(&self) -> String {
        if let Some(waiting) = &self.waiting {
            return format!("{}: {waiting}", self.step);
        }
        if self.bytes == 0 || self.bytes >= self.total_bytes {
            return format!("{}…", self.step);
        }
        let elapsed = self.elapsed().as_secs_f64();
        let seconds_left = (elapsed / self.fraction() - elapsed).ceil() as u64;
        let left = format!("{}:{:02}", seconds_left / 60, seconds_left % 60);
        let rows = count(self.rows);
        let speed = count((self.rows as f64 / elapsed) as u64);
        let rejects = count(self.rejects);
        format!("{rows} rows, {speed}/s, {rejects} rejected, {left} left")
    }

    fn elapsed(&self) -> Duration {
        match self.started {
            Some(started) => started.elapsed().max(LEAST_ELAPSED),
            None => LEAST_ELAPSED,
        }
    }
}

/// Progress is still worth showing, and cancelling, after a thread has panicked with the lock.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn branch_at(work: &Progress, file: &str) -> Progress {
        let branch = work.branch();
        branch.start(file, "staging", 1);
        branch
    }

    #[test]
    fn a_branch_shows_beside_its_work_until_it_is_cancelled() {
        let work = Progress::default();
        work.start("first.csv", "staging", 1);
        branch_at(&work, "going.csv");
        branch_at(&work, "ended.csv").cancel();

        assert!(work.sample_of("first.csv").is_some());
        assert!(work.sample_of("going.csv").is_some());
        assert!(work.sample_of("ended.csv").is_none());
    }

    #[test]
    fn cancelling_a_branch_stops_nothing_else() {
        let work = Progress::default();
        let other = work.branch();
        work.branch().cancel();

        assert!(!work.is_cancelled());
        assert!(!other.is_cancelled());
    }

    #[test]
    fn cancelling_the_work_stops_earlier_and_later_branches() {
        let work = Progress::default();
        let earlier = work.branch();
        work.cancel();
        let later = work.branch();

        assert!(earlier.is_cancelled());
        assert!(later.is_cancelled());
    }
}
