//! What every screen may read. Only the app changes it.

use super::activity::Activity;
use super::dialog::Dialog;
use super::screen_id::ScreenId;
use super::survey::Survey;
use crate::config::Config;
use crate::error::Error;
use std::collections::VecDeque;
use std::sync::Arc;

pub struct Context {
    pub config: Arc<Config>,
    pub survey: Arc<Survey>,
    pub connection: Connection,
    pub activity: Activity,
    pub screen: ScreenId,
    /// The first is open, and the others wait their turn.
    pub dialogs: VecDeque<Dialog>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Connection {
    /// The database has yet to answer.
    Pending,
    Up,
    Down(Error),
}

impl Context {
    pub fn new(config: Arc<Config>) -> Self {
        Self {
            config,
            survey: Arc::default(),
            connection: Connection::Pending,
            activity: Activity::default(),
            screen: ScreenId::Files,
            dialogs: VecDeque::new(),
        }
    }

    /// Whether the operator is looking at `screen`, with no dialog over it.
    pub fn is_in_front(&self, screen: ScreenId) -> bool {
        self.screen == screen && self.dialogs.is_empty()
    }
}
