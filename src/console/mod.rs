//! The console: key to action to update to draw. Whatever may wait runs on a lane. Knows no SQL and no parsing.

mod app;
mod cursor;
mod dialog;
mod draw;
mod entries;
mod errors;
mod files;
mod first_run;
mod grid;
mod input;
pub mod keys;
mod lanes;
mod loads;
mod mapping;
mod subject;
mod survey;
mod terminal;
mod work;

pub use app::App;
pub use lanes::Event;

use crate::config::Config;
use crate::error::{Error, Result};
use secrecy::SecretString;
use std::time::Duration;

/// How often progress is sampled while work runs.
const FRAME: Duration = Duration::from_millis(80);

pub fn run(config: Config, password: Option<SecretString>) -> Result<()> {
    if !config.read_only && config.landing.is_dir() {
        crate::log::start(&config.log);
    }
    let failed = |error: std::io::Error| Error::Setup(format!("the terminal failed: {error}"));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(failed)?;
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    let mut app = App::new(
        config,
        password,
        sender.clone(),
        std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()),
    );
    let mut screen = terminal::Screen::open().map_err(failed)?;
    let signals = sender.clone();
    _ = ctrlc::set_handler(move || _ = signals.send(Event::Stop));
    std::thread::spawn(move || {
        while sender
            .send(crossterm::event::read().map_or(Event::Stop, Event::Input))
            .is_ok()
        {}
    });
    let shown = runtime.block_on(async {
        let mut changed = true;
        while !app.has_quit() {
            if changed || app.is_working() {
                screen.show(&mut app)?;
            }
            let wait = if app.is_working() {
                FRAME
            } else {
                Duration::from_millis(500)
            };
            changed = false;
            let mut next = tokio::time::timeout(wait, events.recv())
                .await
                .ok()
                .flatten();
            while let Some(event) = next {
                changed |= app.handle(event);
                next = events.try_recv().ok();
            }
            app.tick();
        }
        Ok(())
    });
    drop(screen);
    app.shut_down();
    shown.map_err(failed)
}
