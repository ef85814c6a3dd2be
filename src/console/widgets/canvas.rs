//! What a frame is drawn on. It also remembers what a click at each place would hit.

use super::text::{fit, wrapped};
use super::theme::{Note, Theme};
use crate::console::keys::CommandId;
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType};

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    /// Later ones lie on top.
    pub spots: Vec<(Rect, Spot)>,
}

/// What a click at some place means.
#[derive(Debug, Clone, Copy)]
pub enum Spot {
    Command(CommandId),
    /// A tab of the lower pane, counted from the left.
    Tab(usize),
    /// A row of the upper pane.
    ListRow(usize),
    /// A row of the lower pane.
    DetailRow(usize),
    DetailCell {
        row: usize,
        column: usize,
    },
}

/// Divides a screen into its list of `rows` and the detail below. The pane with the keys gets the room.
pub fn split_panes(area: Rect, rows: usize, in_detail: bool) -> [Rect; 2] {
    const BORDER_AND_HEADING: u16 = 3;
    let share = if in_detail {
        area.height / 5
    } else {
        area.height / 2
    };
    let wanted = rows.clamp(3, 200) as u16 + BORDER_AND_HEADING;
    let height = wanted.min(share).max(BORDER_AND_HEADING + 1);
    area.layout(&Layout::vertical([
        Constraint::Length(height),
        Constraint::Fill(1),
    ]))
}

/// Lines up text with the first column of a table.
pub fn indented(area: Rect) -> Rect {
    area.inner(Margin::new(2, 0))
}

impl Spot {
    /// Whether it is in the lower pane or the upper one. `None` if it is in neither.
    pub fn is_in_detail(self) -> Option<bool> {
        match self {
            Self::Command(_) => None,
            Self::ListRow(_) => Some(false),
            Self::Tab(_) | Self::DetailRow(_) | Self::DetailCell { .. } => Some(true),
        }
    }
}

impl Canvas<'_> {
    /// Writes on the first row of `area`, and cuts what does not fit.
    pub fn line<'a>(&mut self, area: Rect, spans: impl IntoIterator<Item = Span<'a>>) {
        let area = area.intersection(self.buffer.area);
        if area.is_empty() {
            return;
        }
        let mut x = area.x;
        for span in spans {
            let room = usize::from(area.right().saturating_sub(x));
            let text = fit(&span.content, room);
            (x, _) = self.buffer.set_stringn(x, area.y, text, room, span.style);
        }
    }

    /// A border with a title on the left and a remark on the right. Returns the room inside.
    pub fn pane(&mut self, area: Rect, focused: bool, title: &str, remark: &str) -> Rect {
        let border = if focused {
            self.theme.accent
        } else {
            self.theme.faint
        };
        let title = Span::styled(in_border(title, area), Style::reset().bold());
        let remark = Line::styled(in_border(remark, area), Style::reset());
        let block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(border)
            .title(title)
            .title(remark.right_aligned());
        let inner = block.inner(area);
        block.render(area, self.buffer);
        inner
    }

    /// Wraps the notes into `area`. Returns how many rows they took.
    pub fn paragraph(&mut self, area: Rect, notes: &[Note]) -> u16 {
        let mut rows = area.rows();
        let mut used = 0;
        for note in notes {
            let style = self.theme.style(note.tone);
            for (text, row) in wrapped(&note.text, area.width.into())
                .into_iter()
                .zip(&mut rows)
            {
                self.line(row, [Span::styled(text, style)]);
                used += 1;
            }
        }
        used
    }

    /// Puts indented notes at the top of `area`. Returns the room below them.
    pub fn notes_above(&mut self, area: Rect, notes: &[Note]) -> Rect {
        let used = self.paragraph(indented(area), notes);
        Rect {
            y: area.y + used,
            height: area.height - used,
            ..area
        }
    }

    /// What a pane says when it has nothing else to show.
    pub fn message(&mut self, area: Rect, notes: &[Note]) {
        let above = if area.height > 4 { 1 } else { 0 };
        self.paragraph(area.inner(Margin::new(2, above)), notes);
    }

    /// Marks the selected row: one even bar where the keys are, and elsewhere only bold.
    pub fn select(&mut self, area: Rect, focused: bool) {
        let style = if focused {
            Style::new().fg(Color::Reset).not_dim().reversed()
        } else {
            Style::new().bold()
        };
        self.buffer.set_style(area, style);
    }

    pub fn clickable(&mut self, area: Rect, spot: Spot) {
        self.spots.push((area, spot));
    }
}

fn in_border(text: &str, pane: Rect) -> String {
    if text.is_empty() {
        return String::new();
    }
    let room = usize::from(pane.width).saturating_sub(4);
    format!(" {} ", fit(text, room))
}
