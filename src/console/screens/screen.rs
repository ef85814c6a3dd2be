//! What the app can ask of any screen. Its own keys are in its `commands` and `act`.

use crate::console::context::Context;
use crate::console::jobs::ReviewReply;
use crate::console::keys::Move;
use crate::console::request::Requests;
use crate::console::survey::Survey;
use crate::console::widgets::{Canvas, Spot};
use ratatui::prelude::Rect;
use std::sync::Arc;

pub trait Screen {
    /// Lists what a new survey found, and keeps the selection.
    fn show_survey(&mut self, survey: Arc<Survey>);

    fn set_filter(&mut self, text: &str);

    fn go(&mut self, step: Move);

    fn can_go_back(&self) -> bool;

    fn go_back(&mut self);

    /// Selects what was clicked.
    fn click(&mut self, spot: Spot);

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context);

    /// Asks for whatever the selection needs and does not have. It runs after every event.
    fn follow(&mut self, _context: &Context, _requests: &mut Requests) {}

    /// Another screen is about to be shown.
    fn leave(&mut self, _requests: &mut Requests) {}

    /// Whether the keys go to the lower pane.
    fn is_in_detail(&self) -> bool {
        false
    }

    /// Gives the keys to the pane under the mouse.
    fn focus(&mut self, _spot: Spot) {}

    fn take_review(&mut self, _reply: ReviewReply) {}

    /// What the status line says of the selection when nothing matters more.
    fn summary(&self) -> String {
        String::new()
    }
}
