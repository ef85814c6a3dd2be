//! What running work has done so far, sampled by whoever shows it, and the way to stop it.

use crate::error::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    sample: Arc<Mutex<Sample>>,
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
        self.update(|sample| *sample = Sample { file: file.to_owned(), step, total_bytes, started, ..Sample::default() });
    }

    pub fn step(&self, step: &'static str) {
        self.update(|sample| sample.step = step);
    }

    pub fn update(&self, change: impl FnOnce(&mut Sample)) {
        change(&mut self.sample.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn sample(&self) -> Sample {
        self.sample.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Shows in the same place, but is deaf to this one's cancel.
    pub fn uncancellable(&self) -> Self {
        Self { cancelled: Arc::default(), sample: self.sample.clone() }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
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
        self.started.map_or(0.0, |at| at.elapsed().as_secs_f64()).max(1e-3)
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
        format!("{rows} rows, {speed}/s, {rejects} rejected, {}:{:02} left", left / 60, left % 60)
    }
}
