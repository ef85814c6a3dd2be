//! A position in a list that is taller than its pane.

use crate::console::keys::Move;
use std::ops::Range;

#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    pub index: usize,
    /// The first row that is shown.
    pub top: usize,
    /// How many rows were last shown.
    pub page: usize,
}

impl Cursor {
    pub fn go(&mut self, step: Move, length: usize) {
        let page = self.page.max(1);
        let wanted = match step {
            Move::Up => self.index.saturating_sub(1),
            Move::Down => self.index + 1,
            Move::PageUp => self.index.saturating_sub(page),
            Move::PageDown => self.index + page,
            Move::First => 0,
            Move::Last => length,
            Move::Left | Move::Right => self.index,
        };
        self.go_to(wanted, length);
    }

    pub fn go_to(&mut self, index: usize, length: usize) {
        self.index = index.min(length.saturating_sub(1));
    }

    /// The rows to show in `height` lines, scrolled no further than it takes.
    pub fn scroll(&mut self, height: usize, length: usize) -> Range<usize> {
        self.page = height;
        self.go_to(self.index, length);
        let least_top = (self.index + 1).saturating_sub(height.max(1));
        let last_page = length.saturating_sub(height);
        self.top = self.top.clamp(least_top, self.index).min(last_page);
        self.shown(length)
    }

    /// The rows that were last shown.
    pub fn shown(&self, length: usize) -> Range<usize> {
        self.top..length.min(self.top + self.page)
    }
}
