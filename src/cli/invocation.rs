//! What every command works with.

use super::output::Output;
use crate::config::Config;
use crate::error::Result;
use crate::load::{Access, Loader, PASSWORD_VARIABLE, login_without_password};
use crate::progress::Progress;
use secrecy::SecretString;
use std::io::IsTerminal;
use std::sync::Arc;

pub(super) struct Invocation {
    pub config: Arc<Config>,
    pub out: Output,
    pub progress: Progress,
    /// Some file or load needs the operator.
    pub needs_operator: bool,
    password: Option<SecretString>,
}

impl Invocation {
    pub fn new(config: Config, json: bool) -> Self {
        let progress = Progress::default();
        Self {
            config: Arc::new(config),
            out: Output::new(json, &progress),
            progress,
            needs_operator: false,
            password: password_from_environment(),
        }
    }

    /// Asks for the password if need be. Write access also starts the log, and makes Ctrl-C a clean stop.
    pub fn connect(&mut self, access: Access) -> Result<Loader> {
        if self.password.is_none()
            && let Some(user) = login_without_password(&self.config.target)?
            && std::io::stdin().is_terminal()
        {
            let typed = rpassword::prompt_password(format!("Password for {user}: "));
            self.password = typed.ok().map(SecretString::from);
        }
        if access == Access::Write && !self.config.read_only {
            crate::log::start(&self.config.log);
            cancel_on_signal(self.progress.clone());
        }
        Loader::open(
            self.config.clone(),
            self.password.clone(),
            access,
            self.progress.clone(),
        )
    }
}

pub(super) fn password_from_environment() -> Option<SecretString> {
    std::env::var(PASSWORD_VARIABLE)
        .ok()
        .map(SecretString::from)
}

fn cancel_on_signal(progress: Progress) {
    let handler = move || {
        // A second signal does not wait. Whatever is under way is as safe as after a crash.
        if progress.is_cancelled() {
            std::process::exit(1);
        }
        progress.cancel();
        tracing::info!("asked to stop");
    };
    // When `watch` connects again, its handler is there already.
    ctrlc::set_handler(handler).ok();
}
