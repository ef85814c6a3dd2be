//! A position in a list that is taller than its pane.

use super::keys::Move;
use std::ops::Range;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cursor {
    pub index: usize,
    pub top: usize,
    /// How many rows were last shown.
    pub page: usize,
}

impl Cursor {
    pub fn go(&mut self, step: Move, length: usize) {
        self.index = match step {
            Move::Up => self.index.saturating_sub(1),
            Move::Down => self.index + 1,
            Move::PageUp => self.index.saturating_sub(self.page.max(1)),
            Move::PageDown => self.index + self.page.max(1),
            Move::First => 0,
            Move::Last => usize::MAX,
            Move::Left | Move::Right => self.index,
        }
        .min(length.saturating_sub(1));
    }

    /// The rows to show in `height` lines, scrolled no further than it takes.
    pub fn window(&mut self, height: usize, length: usize) -> Range<usize> {
        (self.page, self.index) = (height, self.index.min(length.saturating_sub(1)));
        self.top = self
            .top
            .min(self.index)
            .max((self.index + 1).saturating_sub(height.max(1)))
            .min(length.saturating_sub(height));
        self.top..length.min(self.top + height)
    }
}
