//! The names of the views, in the border of the lower pane.

use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Canvas, Spot};
use crate::words::count;
use ratatui::prelude::*;

/// The room in the border for the remark on unsaved edits.
const REMARK_WIDTH: u16 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tab {
    #[default]
    Preview,
    Mapping,
    Errors,
    Raw,
    Entry,
    Sql,
}

/// `errors` and the entry's differences from the file are counted beside their tabs.
pub fn draw(canvas: &mut Canvas, pane: Rect, current: Tab, subject: Option<&Subject>, errors: u64) {
    let differences = subject.map_or(0, |subject| subject.differences().len() as u64);
    let border = Rect { height: 1, ..pane };
    let mut x = pane.x + 1;
    for (index, tab) in Tab::ALL.into_iter().enumerate() {
        let number = match tab {
            Tab::Errors => errors,
            Tab::Mapping => differences,
            Tab::Preview | Tab::Raw | Tab::Entry | Tab::Sql => 0,
        };
        let mut label = Span::styled(format!(" {} ", tab.name()), Style::reset());
        if tab == current {
            label = label.patch_style(canvas.theme.accent.bold().reversed());
        }
        if number > 0 {
            label = label.patch_style(canvas.theme.bad);
            label.content = format!(" {} {} ", tab.name(), count(number)).into();
        }
        let width = label.width() as u16;
        let place = Rect { x, width, ..border }.intersection(border);
        canvas.line(place, [label]);
        canvas.clickable(place, Spot::Tab(index));
        x += place.width;
    }
    let remark_x = pane.right() - 1 - REMARK_WIDTH;
    if let Some(subject) = subject
        && subject.editing.is_changed()
        && remark_x > x
    {
        let remark = if subject.editing.is_staged() {
            " this load only "
        } else {
            " unsaved entry "
        };
        let place = Rect {
            x: remark_x,
            width: REMARK_WIDTH,
            ..border
        };
        canvas.line(
            place,
            [Span::styled(
                remark,
                Style::reset().patch(canvas.theme.notable),
            )],
        );
    }
}

impl Tab {
    pub const ALL: [Self; 6] = [
        Self::Preview,
        Self::Mapping,
        Self::Errors,
        Self::Raw,
        Self::Entry,
        Self::Sql,
    ];

    pub fn next(self) -> Self {
        self.steps_on(1)
    }

    pub fn previous(self) -> Self {
        self.steps_on(Self::ALL.len() - 1)
    }

    fn steps_on(self, steps: usize) -> Self {
        let index = Self::ALL.iter().position(|tab| *tab == self).unwrap_or(0);
        Self::ALL[(index + steps) % Self::ALL.len()]
    }

    fn name(self) -> &'static str {
        match self {
            Self::Preview => "Preview",
            Self::Mapping => "Mapping",
            Self::Errors => "Errors",
            Self::Raw => "Raw",
            Self::Entry => "Entry",
            Self::Sql => "SQL",
        }
    }
}
