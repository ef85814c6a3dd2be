//! What every step may read. What a step changes, it takes as a parameter of its own.

use crate::config::Config;
use crate::ledger::Ledger;
use crate::progress::Progress;
use crate::target::Target;
use std::sync::Arc;

/// The lock that a transaction takes when it changes only the ledger and staging tables.
pub(super) const LEDGER_LOCK: &str = "loads";

pub(super) struct Context {
    pub config: Arc<Config>,
    pub ledger: Ledger,
    pub progress: Progress,
    /// `user@host`
    pub who: String,
}

impl Context {
    /// Runs `work` to its end even after a cancel, as cleaning up and archiving must.
    pub fn despite_cancel<T>(
        &self,
        target: &mut dyn Target,
        work: impl FnOnce(&mut dyn Target) -> T,
    ) -> T {
        let cancellable = target.report_to(self.progress.uncancellable());
        let done = work(target);
        target.report_to(cancellable);
        done
    }
}

pub(super) fn current_user() -> String {
    let user = whoami::username().unwrap_or("someone".into());
    let host = whoami::hostname().unwrap_or("somewhere".into());
    format!("{user}@{host}")
}
