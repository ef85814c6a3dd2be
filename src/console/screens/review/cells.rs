//! The errors of an opened group, line by line. There may be a million, so they come a page at a time.

use super::groups::{WHOLE_RECORD, name_width};
use crate::config::Config;
use crate::console::jobs::{About, Job};
use crate::console::request::Requests;
use crate::console::widgets::{Canvas, Column, Cursor, Note, Spot, Table};
use crate::load::{self, Review};
use crate::plan::CellError;
use crate::plan::view::{Row, View};
use crate::words::count;
use ratatui::prelude::*;

/// How many errors are fetched at a time.
const PAGE: usize = 400;
/// A page starts at a multiple of this, so that a new one is not needed for every step.
const PAGE_STEP: usize = PAGE / 4;
/// A page starts at least this far above the cursor.
const PAGE_MARGIN: usize = PAGE / 3;

pub struct Cells {
    /// `None` for the errors of all groups.
    pub group: Option<usize>,
    pub length: usize,
    pub cursor: Cursor,
    page: Page,
    asked_page: Option<usize>,
    /// The records around the selected error.
    surroundings: Vec<Row>,
    asked_around: Option<Around>,
}

#[derive(Default)]
struct Page {
    first: usize,
    errors: Vec<CellError>,
}

struct Around {
    part: usize,
    line: u64,
    /// Kept for the next line of the same part, because it has learned where lines start.
    view: View,
}

impl Cells {
    pub fn new(group: Option<usize>, length: usize) -> Self {
        Self {
            group,
            length,
            cursor: Cursor::default(),
            page: Page::default(),
            asked_page: None,
            surroundings: Vec::new(),
            asked_around: None,
        }
    }

    pub fn selected(&self) -> Option<&CellError> {
        self.page.error(self.cursor.index)
    }

    /// The selected error's record, as written.
    pub fn selected_record(&self) -> Option<&str> {
        let line = self.selected()?.line;
        let row = self.surroundings.iter().find(|row| row.line == line)?;
        Some(&row.raw)
    }

    pub fn follow(&mut self, review: &Review, config: &Config, requests: &mut Requests) {
        let load = review.load.id;
        let first = self.cursor.index.saturating_sub(PAGE_MARGIN) / PAGE_STEP * PAGE_STEP;
        if self.asked_page != Some(first) {
            self.asked_page = Some(first);
            let job = Job::ReadErrors {
                load,
                group: self.group,
                first,
                count: PAGE,
            };
            requests.run(About::Load(load), job);
        }
        self.follow_surroundings(review, config, requests);
    }

    pub fn show_page(&mut self, first: usize, errors: Vec<CellError>) {
        self.page = Page { first, errors };
    }

    pub fn show_surroundings(&mut self, rows: Vec<Row>) {
        self.surroundings = rows;
    }

    pub fn draw_table(&mut self, canvas: &mut Canvas, area: Rect, review: &Review, focused: bool) {
        if self.length == 0 {
            let text = "These errors are counted, but come after the million that are listed.";
            canvas.message(area, &[Note::faint(text)]);
            return;
        }
        let width = usize::from(area.width);
        let table = Table {
            columns: &[
                Column::right("Line", 9),
                Column::left("Column", name_width(&review.detail.groups, width / 7)),
                Column::left("Value", width / 5),
                Column::left("Expected", 13),
                Column::rest("Reason"),
            ],
            length: self.length,
            cursor: &mut self.cursor,
            focused,
            spot: Spot::DetailRow,
        };
        table.draw(canvas, area, |index| match self.page.error(index) {
            Some(error) => cells_of(error),
            None => vec![Note::faint("…")],
        });
    }

    pub fn draw_surroundings(&self, canvas: &mut Canvas, area: Rect, review: &Review) {
        if self.length == 0 {
            return;
        }
        let faint = canvas.theme.faint;
        let selected = self.selected();
        let source = selected.and_then(|error| review.load.sources.get(error.part));
        let heading = format!(
            "─ {} of {} in {} ",
            count(self.cursor.index as u64 + 1),
            count(self.length as u64),
            source.map(|source| source.label()).unwrap_or_default()
        );
        let rule = heading.chars().chain(std::iter::repeat('─'));
        let rule: String = rule.take(area.width.into()).collect();
        canvas.line(area, [Span::styled(rule, faint)]);
        for (record, row) in self.surroundings.iter().zip(area.rows().skip(1)) {
            let is_selected = selected.is_some_and(|error| error.line == record.line);
            let style = if is_selected {
                Style::new().bold()
            } else {
                faint
            };
            let text = format!("{:>11}  {}", count(record.line), record.raw);
            canvas.line(row, [Span::styled(text, style)]);
        }
    }

    fn follow_surroundings(&mut self, review: &Review, config: &Config, requests: &mut Requests) {
        let Some(&CellError { part, line, .. }) = self.selected() else {
            return;
        };
        let view = match &self.asked_around {
            Some(asked) if asked.part == part && asked.line == line => return,
            Some(asked) if asked.part == part => Some(asked.view.clone()),
            Some(_) | None => view_of(review, part, config),
        };
        let Some(view) = view else { return };
        self.asked_around = Some(Around {
            part,
            line,
            view: view.clone(),
        });
        requests.run(
            About::Load(review.load.id),
            Job::ReadSurroundings { view, line },
        );
    }
}

impl Page {
    fn error(&self, index: usize) -> Option<&CellError> {
        self.errors.get(index.checked_sub(self.first)?)
    }
}

fn view_of(review: &Review, part: usize, config: &Config) -> Option<View> {
    let source = load::source_of(config, review.load.sources.get(part)?);
    let layout = review.detail.layouts.get(part)?;
    Some(View::new(source, layout.clone(), None))
}

fn cells_of(error: &CellError) -> Vec<Note> {
    vec![
        Note::plain(count(error.line)),
        Note::plain(error.column.as_deref().unwrap_or(WHOLE_RECORD)),
        Note::bad(&error.value),
        Note::faint(error.expected.as_deref().unwrap_or_default()),
        Note::plain(&error.reason),
    ]
}
