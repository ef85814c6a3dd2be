//! Waits for events, hands them to the app, and draws when something has changed.

use super::app::App;
use super::jobs::Event;
use super::terminal::Terminal;
use crate::config::Config;
use crate::error::{Error, Result};
use crossbeam_channel::{Receiver, Sender};
use secrecy::SecretString;
use std::io;
use std::time::Duration;

/// How often progress is sampled while work runs.
const WORKING_TICK: Duration = Duration::from_millis(80);
/// How often the app is asked whether a poll is due.
const IDLE_TICK: Duration = Duration::from_millis(500);

pub fn run(config: Config, password: Option<SecretString>) -> Result<()> {
    if !config.read_only && config.landing.is_dir() {
        crate::log::start(&config.log);
    }
    let (sender, events) = crossbeam_channel::unbounded();
    let monochrome = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let mut app = App::new(config, password, sender.clone(), monochrome);
    let shown = show(&mut app, sender, &events);
    app.quit();
    shown.map_err(|error| Error::Setup(format!("the terminal failed: {error}")))
}

fn show(app: &mut App, sender: Sender<Event>, events: &Receiver<Event>) -> io::Result<()> {
    let mut terminal = Terminal::open()?;
    forward_signals(sender.clone());
    forward_input(sender);
    let mut has_changed = true;
    while !app.has_quit() {
        if has_changed || app.is_working() {
            terminal.capture_mouse(app.wants_mouse())?;
            if let Some(text) = app.take_copied() {
                terminal.copy(&text)?;
            }
            terminal.draw(|frame| app.draw(frame))?;
        }
        has_changed = handle_events(app, events);
        app.tick();
    }
    Ok(())
}

/// Waits for an event, and handles all that have piled up before anything is drawn again.
fn handle_events(app: &mut App, events: &Receiver<Event>) -> bool {
    let patience = if app.is_working() {
        WORKING_TICK
    } else {
        IDLE_TICK
    };
    let Ok(first) = events.recv_timeout(patience) else {
        return false;
    };
    let mut has_changed = app.handle(first);
    for event in events.try_iter() {
        has_changed |= app.handle(event);
    }
    has_changed
}

fn forward_signals(sender: Sender<Event>) {
    let handler = move || {
        sender.send(Event::Stop).ok();
    };
    if let Err(problem) = ctrlc::set_handler(handler) {
        tracing::warn!("signals are not caught: {problem}");
    }
}

fn forward_input(sender: Sender<Event>) {
    std::thread::spawn(move || {
        while let Ok(input) = crossterm::event::read() {
            if sender.send(Event::Input(input)).is_err() {
                return;
            }
        }
        sender.send(Event::Stop).ok();
    });
}
