//! What running work has done so far, sampled by whoever shows it, and the way to stop it.

use crate::error::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    sample: Arc<Mutex<Sample>>,
    branches: Arc<Mutex<Vec<Progress>>>,
}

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
    pub fn start(&self, file: &str, step: &'static str, total_bytes: u64) {
        let started = Some(Instant::now());
        self.update(|sample| {
            *sample = Sample {
                file: file.to_owned(),
                step,
                total_bytes,
                started,
                ..Sample::default()
            }
        });
    }

    pub fn step(&self, step: &'static str) {
        self.update(|sample| sample.step = step);
    }

    pub fn update(&self, change: impl FnOnce(&mut Sample)) {
        change(&mut self.sample.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn sample(&self) -> Sample {
        self.sample
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// The sample of this work or of a branch, whichever is at `file`.
    pub fn sample_of(&self, file: &str) -> Option<Sample> {
        std::iter::once(self)
            .chain(self.branches().iter())
            .map(Self::sample)
            .find(|sample| sample.file == file)
    }

    /// For work on a further file at the same time. It shows until it is cancelled, alone or along with this one.
    pub fn branch(&self) -> Self {
        let (branch, mut branches) = (Self::default(), self.branches());
        branch.cancelled.store(self.is_cancelled(), Relaxed);
        branches.push(branch.clone());
        branch
    }

    fn branches(&self) -> MutexGuard<'_, Vec<Progress>> {
        let mut branches = self.branches.lock().unwrap_or_else(PoisonError::into_inner);
        branches.retain(|branch| !branch.is_cancelled());
        branches
    }

    /// Shows in the same place, but is deaf to this one's cancel.
    pub fn uncancellable(&self) -> Self {
        Self {
            sample: self.sample.clone(),
            ..Self::default()
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
        self.branches().iter().for_each(Self::cancel);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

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
            std::thread::sleep(left.min(Duration::from_millis(50)));
        }
        self.check()
    }
}

impl Sample {
    pub fn fraction(&self) -> f64 {
        (self.bytes as f64 / self.total_bytes.max(1) as f64).min(1.0)
    }

    fn seconds(&self) -> f64 {
        self.started
            .map_or(0.0, |at| at.elapsed().as_secs_f64())
            .max(1e-3)
    }

    /// Rows, speed, rejects and time left, or what the work is waiting for.
    pub fn summary(&self) -> String {
        use crate::words::count;
        if let Some(waiting) = &self.waiting {
            return format!("{}: {waiting}", self.step);
        }
        if self.bytes == 0 || self.bytes >= self.total_bytes {
            return format!("{}…", self.step);
        }
        let left = (self.seconds() / self.fraction() - self.seconds()).ceil() as u64;
        let speed = count((self.rows as f64 / self.seconds()) as u64);
        let (rows, rejects) = (count(self.rows), count(self.rejects));
        format!(
            "{rows} rows, {speed}/s, {rejects} rejected, {}:{:02} left",
            left / 60,
            left % 60
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_shows_beside_its_work_and_is_cancelled_with_it() {
        let work = Progress::default();
        let (ended, going) = (work.branch(), work.branch());
        [(&work, "a"), (&ended, "b"), (&going, "c")]
            .iter()
            .for_each(|(progress, file)| progress.start(file, "staging", 1));
        ended.cancel();
        assert_eq!(
            ["a", "b", "c"].map(|file| work.sample_of(file).is_some()),
            [true, false, true]
        );
        assert_eq!([&work, &going].map(Progress::is_cancelled), [false; 2]);
        work.cancel();
        assert_eq!(
            [going, work.branch()]
                .each_ref()
                .map(Progress::is_cancelled),
            [true; 2]
        );
    }
}
