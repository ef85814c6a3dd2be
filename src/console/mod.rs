//! The console: a key becomes an action, the action updates a screen, and the screen draws itself.
//!
//! Whatever may wait runs as a job on another thread. The console knows no SQL and no parsing.

#![allow(
    clippy::large_enum_variant,
    reason = "jobs, replies and requests are few and short-lived, so boxes would only add noise"
)]

mod activity;
mod answers;
mod app;
mod context;
mod dialog;
mod event_loop;
mod frame;
mod global;
mod help;
mod inbox;
mod jobs;
mod keys;
mod request;
mod screen_id;
mod screens;
mod setup;
mod survey;
mod surveyor;
mod terminal;
mod widgets;

pub use app::App;
pub use event_loop::run;
pub use help::{every_key, key_table};
pub use jobs::{Envelope, Event, Lane};
