//! Draws the state: the frame here, and one function for each pane.

mod dialog;
mod errors;
mod grid;
mod lists;
mod mapping;
mod paint;

pub(super) use grid::column_width;
pub(super) use paint::Theme;

use super::App;
use super::app::{Screen, Tab};
use super::keys::{self, Action};
use crate::error::Error;
use crate::words::{count, plural};
use paint::{Canvas, fit};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

/// What a click at some place means.
#[derive(Debug, Clone, Copy)]
pub(super) enum Spot {
    Action(Action),
    Tab(Tab),
    List(usize),
    /// A row of the lower pane, and a column of the preview.
    Detail(usize, Option<usize>),
}

impl App {
    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        let mut canvas = Canvas {
            buffer: frame.buffer_mut(),
            theme: self.theme,
            spots: Vec::new(),
        };
        if area.width < 40 || area.height < 12 {
            return canvas
                .paragraph(
                    area,
                    &[(
                        "Landfall needs a window of at least 40 by 12.".into(),
                        Style::new(),
                    )],
                )
                .map_or((), drop);
        }
        let [header, body, status, footer] = area.layout(&Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(self.status_height(area.width)),
            Constraint::Length(1),
        ]));
        let rows = [
            self.files.rows.len(),
            self.loads.rows.len(),
            self.entries.rows.len(),
        ][self.screen as usize];
        // The pane that has the keys gets the room.
        let share = if self.in_detail {
            body.height / 5
        } else {
            body.height / 2
        };
        let height = (rows.clamp(3, 200) as u16 + 3).min(share).max(4);
        let [list, detail] = body.layout(&Layout::vertical([
            Constraint::Length(height),
            Constraint::Fill(1),
        ]));
        self.draw_header(&mut canvas, header);
        match self.screen {
            Screen::Files => {
                self.draw_files(&mut canvas, list);
                self.draw_subject(&mut canvas, detail);
            }
            Screen::Loads => self.draw_loads(&mut canvas, list, detail),
            Screen::Entries => self.draw_entries(&mut canvas, list, detail),
        }
        self.draw_status(&mut canvas, status);
        self.draw_footer(&mut canvas, footer);
        self.draw_dialog(&mut canvas, area);
        self.spots = canvas.spots;
    }

    fn draw_header(&self, canvas: &mut Canvas, area: Rect) {
        let theme = self.theme;
        let mut x = area.right().saturating_sub(30);
        let folder = self
            .config
            .landing
            .file_name()
            .unwrap_or(self.config.landing.as_os_str());
        let state = match &self.survey.connection {
            None => Span::styled(" connecting…", theme.faint),
            Some(Err(_)) => Span::styled(" offline", theme.bad),
            Some(Ok(())) if self.config.read_only => Span::styled(" read-only", theme.notable),
            Some(Ok(())) => Span::raw(""),
        };
        let route = format!(
            " {}/ → {}",
            folder.display(),
            crate::target::label(&self.config.target)
        );
        let route = fit(&route, usize::from(x).saturating_sub(11 + state.width()));
        canvas.line(
            Rect { width: x, ..area },
            [
                Span::styled(" Landfall ", theme.accent.bold().reversed()),
                Span::raw(route),
                state,
            ],
        );
        for (screen, name) in [
            (Screen::Files, "Files"),
            (Screen::Loads, "Loads"),
            (Screen::Entries, "Entries"),
        ] {
            let place = Rect {
                x,
                width: name.len() as u16 + 4,
                ..area
            }
            .intersection(area);
            let style = if screen == self.screen {
                theme.accent.bold().underlined()
            } else {
                Style::new()
            };
            canvas.line(
                place,
                [
                    Span::styled(format!(" {} ", screen as usize + 1), theme.faint),
                    Span::styled(name, style),
                ],
            );
            canvas
                .spots
                .push((place, Spot::Action(Action::Screen(screen))));
            x += place.width;
        }
    }

    fn draw_subject(&mut self, canvas: &mut Canvas, area: Rect) {
        let inner = canvas.pane(area, self.in_detail, "", "");
        let (errors, theme) = (
            self.groups().iter().map(|group| group.cells).sum::<u64>(),
            self.theme,
        );
        let differences = self
            .subject
            .as_ref()
            .map_or(0, |subject| subject.differences().len() as u64);
        let mut x = area.x + 1;
        for tab in Tab::ALL {
            let number = Some(if tab == Tab::Errors {
                errors
            } else if tab == Tab::Mapping {
                differences
            } else {
                0
            })
            .filter(|number| *number > 0);
            let name = format!(
                " {}{} ",
                tab.name(),
                number.map_or(String::new(), |number| format!(" {}", count(number)))
            );
            let colour = if number.is_some() {
                theme.bad
            } else if tab == self.tab {
                theme.accent
            } else {
                Style::new()
            };
            let place = Rect {
                x,
                y: area.y,
                width: name.width() as u16,
                height: 1,
            }
            .intersection(area);
            canvas.line(
                place,
                [Span::styled(
                    name,
                    Style::reset().patch(if tab == self.tab {
                        colour.bold().reversed()
                    } else {
                        colour
                    }),
                )],
            );
            canvas.spots.push((place, Spot::Tab(tab)));
            x += place.width;
        }
        let Some(subject) = &self.subject else { return };
        if subject.editing.is_changed() && area.right() > x + 17 {
            let note = if subject.editing.is_staged {
                " this load only "
            } else {
                " unsaved entry "
            };
            canvas.line(
                Rect {
                    x: area.right() - 17,
                    width: 16,
                    height: 1,
                    ..area
                },
                [Span::styled(note, Style::reset().patch(theme.notable))],
            );
        }
        match (&subject.view, self.tab) {
            (_, Tab::Entry) => self.draw_options(canvas, inner),
            (Some(Err(problem)), _) => canvas.message(
                inner,
                &[
                    (format!("{} {problem}", subject.item.label()), theme.bad),
                    (
                        "Entry has the options that change how a file is read.".into(),
                        theme.faint,
                    ),
                ],
            ),
            (None, _) => canvas.message(inner, &[("Reading…".into(), theme.faint)]),
            (_, Tab::Preview) if inner.width >= 150 => {
                let [left, gap, right] = inner.layout(&Layout::horizontal([
                    Constraint::Fill(2),
                    Constraint::Length(2),
                    Constraint::Fill(1),
                ]));
                gap.rows()
                    .for_each(|row| canvas.line(row, [Span::styled("│", theme.faint)]));
                self.draw_preview(canvas, left);
                self.draw_raw(canvas, right, false);
            }
            (_, Tab::Preview) => self.draw_preview(canvas, inner),
            (_, Tab::Raw) => self.draw_raw(canvas, inner, true),
            (_, Tab::Mapping) => self.draw_mapping(canvas, inner),
            (_, Tab::Errors) => self.draw_errors(canvas, inner),
            (_, Tab::Sql) => self.draw_sql(canvas, inner),
        }
    }

    /// What matters most now.
    fn status(&self) -> (String, Style) {
        let theme = self.theme;
        if let Some(work) = self.work.front() {
            let sample = work.progress.sample();
            let file = if sample.file.is_empty() {
                &work.label
            } else {
                &sample.file
            };
            let bytes = if sample.bytes > 0 {
                format!(
                    "{} of {}, ",
                    crate::words::size(sample.bytes),
                    crate::words::size(sample.total_bytes)
                )
            } else {
                String::new()
            };
            let summary = if work.progress.is_cancelled() {
                "cancelling…".into()
            } else {
                sample.summary()
            };
            return (
                if sample.bytes > 0 && self.screen == Screen::Files {
                    format!("{bytes}{summary}")
                } else {
                    format!("{file}: {summary}")
                },
                theme.accent,
            );
        }
        match (
            &self.notice,
            &self.survey.listing.problem,
            &self.survey.connection,
        ) {
            (Some(notice), ..) => (
                notice.text.clone(),
                if notice.is_problem {
                    theme.bad
                } else {
                    theme.good
                },
            ),
            (_, Some(problem), _) => (problem.clone(), theme.bad),
            (.., Some(Err(Error::Login(problem)))) => {
                (format!("{problem} (P enters one)"), theme.bad)
            }
            (.., Some(Err(problem))) => (format!("{problem}; trying again"), theme.bad),
            _ => (self.counts_line(), Style::new()),
        }
    }

    fn counts_line(&self) -> String {
        let subject = self
            .subject
            .as_ref()
            .filter(|_| self.screen == Screen::Files);
        match (
            self.errors
                .review
                .as_ref()
                .filter(|_| self.screen != Screen::Entries),
            subject.and_then(|subject| subject.checked.as_ref()),
        ) {
            (Some(review), _)
                if review.load.state.is_open() && review.load.counts.rejected == 0 =>
            {
                format!("{}; a commit {}", review.load.counts, review.summary())
            }
            (Some(review), _) => review.load.counts.to_string(),
            (_, Some(Ok(checked))) if checked.counts.rejected == 0 => {
                format!(
                    "{} read, and every cell fits",
                    plural(checked.counts.read, "row")
                )
            }
            (_, Some(Ok(checked))) => {
                format!(
                    "{} read; {} would be rejected",
                    plural(checked.counts.read, "row"),
                    count(checked.counts.rejected)
                )
            }
            (_, Some(Err(problem))) => problem.to_string(),
            _ if subject.is_some_and(|subject| subject.plan().is_some()) => {
                "Checking every cell…".into()
            }
            _ => subject
                .and_then(|_| self.selected_row())
                .and_then(|row| self.state_of(row).1)
                .unwrap_or_default(),
        }
    }

    fn status_height(&self, width: u16) -> u16 {
        if self.is_working() {
            1
        } else {
            paint::wrapped(&self.status().0, usize::from(width) - 2)
                .len()
                .clamp(1, 3) as u16
        }
    }

    fn draw_status(&self, canvas: &mut Canvas, area: Rect) {
        canvas.paragraph(area.inner(Margin::new(1, 0)), &[self.status()]);
    }

    /// As many of the keys that apply as there is room for; the way to help and the way out always.
    fn draw_footer(&self, canvas: &mut Canvas, area: Rect) {
        let applies = |binding: &&keys::Binding| {
            !binding.short.is_empty()
                && self.why_not(binding.action).is_none()
                && (binding.action != Action::Cancel || self.is_working())
        };
        let mut shown: Vec<_> = keys::active(self.places()).filter(applies).collect();
        let rank = |binding: &keys::Binding| match binding.action {
            Action::Help | Action::Quit | Action::Cancel => 0,
            Action::Fix | Action::Accept | Action::Draft | Action::Commit | Action::Save => 1,
            Action::Stage
                if self.current_load().is_none()
                    || self
                        .subject
                        .as_ref()
                        .is_some_and(|subject| subject.editing.would_be_lost()) =>
            {
                1
            }
            Action::Back
            | Action::Open
            | Action::NextTab
            | Action::FixAndSave
            | Action::Correct
            | Action::PickType => 2,
            _ => 3,
        };
        let width =
            |binding: &keys::Binding| (binding.key().len() + binding.short.len() + 3) as u16;
        while shown.iter().map(|binding| width(binding)).sum::<u16>() > area.width
            && let Some(least) = (0..shown.len()).max_by_key(|index| rank(shown[*index]))
        {
            shown.remove(least);
        }
        let mut x = area.x;
        for binding in shown {
            let place = Rect {
                x,
                width: width(binding),
                ..area
            };
            canvas.line(
                place,
                [
                    Span::styled(format!(" {} ", binding.key()), self.theme.accent.bold()),
                    Span::raw(binding.short),
                ],
            );
            canvas.spots.push((place, Spot::Action(binding.action)));
            x += place.width;
        }
    }
}
