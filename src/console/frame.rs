//! What stands around every screen: the header, the status line and the footer.

use super::activity::Running;
use super::context::{Connection, Context};
use super::global;
use super::keys::{CommandId, Commands, Hint};
use super::screen_id::ScreenId;
use super::widgets::text::{fit, wrapped};
use super::widgets::{Canvas, Note, Spot, Tone};
use crate::error::Error;
use crate::load::database_label;
use crate::words::size;
use ratatui::prelude::*;

const LEAST_WIDTH: u16 = 40;
const LEAST_HEIGHT: u16 = 12;
const MOST_STATUS_ROWS: usize = 3;
/// The room for the screens' names at the right of the header.
const SCREEN_NAMES_WIDTH: u16 = 30;

/// Draws the frame, and returns the room for the screen. There is none if the window is too small.
pub fn draw<A: Copy + PartialEq>(
    canvas: &mut Canvas,
    area: Rect,
    context: &Context,
    status: &[Note],
    commands: &Commands<A>,
) -> Option<Rect> {
    if area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT {
        let text = format!("Landfall needs a window of at least {LEAST_WIDTH} by {LEAST_HEIGHT}.");
        canvas.paragraph(area, &[Note::plain(text)]);
        return None;
    }
    let [header, body, status_area, footer] = area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(status_height(status, area.width, context)),
        Constraint::Length(1),
    ]));
    let [title, screen_names] = header.layout(&Layout::horizontal([
        Constraint::Fill(1),
        Constraint::Length(SCREEN_NAMES_WIDTH),
    ]));
    draw_title(canvas, title, context);
    draw_screen_names(canvas, screen_names, context.screen);
    canvas.paragraph(status_area.inner(Margin::new(1, 0)), status);
    draw_footer(canvas, footer, commands);
    Some(body)
}

/// What matters most now. `summary` is what the screen has to say of its selection.
pub fn status(context: &Context, notice: Option<&Note>, summary: String) -> Vec<Note> {
    if let Some(work) = context.activity.running() {
        return vec![Note::new(
            describe_progress(work, context.screen),
            Tone::Accent,
        )];
    }
    if let Some(notice) = notice {
        return vec![notice.clone()];
    }
    let listing = &context.survey.listing;
    if let Some(problem) = &listing.problem {
        return vec![Note::bad(problem)];
    }
    match &context.connection {
        Connection::Down(Error::Login(problem)) => {
            vec![Note::bad(format!("{problem} (P enters one)"))]
        }
        Connection::Down(problem) => vec![Note::bad(format!("{problem}; trying again"))],
        Connection::Pending | Connection::Up => {
            let mut notes = Vec::new();
            if !summary.is_empty() {
                notes.push(Note::plain(summary));
            }
            // The other feeds go on loading, so a slip does not take the summary's place.
            if let Some(slip) = listing.entries.slips().first() {
                notes.push(Note::bad(&slip.problem));
            }
            notes
        }
    }
}

fn describe_progress(work: &Running, screen: ScreenId) -> String {
    let sample = work.progress.sample();
    let summary = if work.progress.is_cancelled() {
        "cancelling…".into()
    } else {
        sample.summary()
    };
    // The list of files shows a bar beside the file's name.
    if sample.bytes > 0 && screen == ScreenId::Files {
        return format!(
            "{} of {}, {summary}",
            size(sample.bytes),
            size(sample.total_bytes)
        );
    }
    if sample.file.is_empty() {
        format!("{}: {summary}", work.label)
    } else {
        format!("{}: {summary}", sample.file)
    }
}

/// Progress keeps to one row, so that the panes do not jump as its text changes.
fn status_height(status: &[Note], width: u16, context: &Context) -> u16 {
    if context.activity.is_working() {
        return 1;
    }
    let room = usize::from(width) - 2;
    let heights = status.iter().map(|note| wrapped(&note.text, room).len());
    heights.sum::<usize>().clamp(1, MOST_STATUS_ROWS) as u16
}

fn draw_title(canvas: &mut Canvas, area: Rect, context: &Context) {
    let theme = canvas.theme;
    let config = &context.config;
    let name = Span::styled(" Landfall ", theme.accent.bold().reversed());
    let state = match context.connection {
        Connection::Pending => Span::styled(" connecting…", theme.faint),
        Connection::Down(_) => Span::styled(" offline", theme.bad),
        Connection::Up if config.read_only => Span::styled(" read-only", theme.notable),
        Connection::Up => Span::raw(""),
    };
    let folder = config
        .landing
        .file_name()
        .unwrap_or(config.landing.as_os_str());
    let route = format!(
        " {}/ → {}",
        folder.display(),
        database_label(&config.target)
    );
    let room = usize::from(area.width).saturating_sub(name.width() + state.width() + 1);
    canvas.line(area, [name, Span::raw(fit(&route, room)), state]);
}

fn draw_screen_names(canvas: &mut Canvas, area: Rect, current: ScreenId) {
    let theme = canvas.theme;
    let mut x = area.x;
    for binding in global::KEYS.bindings {
        let global::Action::Show(screen) = binding.action else {
            continue;
        };
        let style = if screen == current {
            theme.accent.bold().underlined()
        } else {
            Style::new()
        };
        let id = CommandId {
            place: global::KEYS.place,
            key: binding.first_key(),
        };
        let key = Span::styled(format!(" {} ", id.key), theme.faint);
        let name = Span::styled(screen.name(), style);
        let width = (key.width() + name.width() + 1) as u16;
        let place = Rect { x, width, ..area }.intersection(area);
        canvas.line(place, [key, name]);
        canvas.clickable(place, Spot::Command(id));
        x += place.width;
    }
}

struct FooterKey {
    id: CommandId,
    hint: Hint,
}

impl FooterKey {
    fn width(&self) -> u16 {
        const SPACES: usize = 3;
        (self.id.key.len() + self.hint.word.len() + SPACES) as u16
    }
}

/// As many of the keys that work now as there is room for.
fn draw_footer<A: Copy + PartialEq>(canvas: &mut Canvas, area: Rect, commands: &Commands<A>) {
    let mut keys = Vec::new();
    for command in commands.all() {
        if let Some(hint) = command.binding.hint
            && command.obstacle.is_none()
        {
            let id = command.id();
            keys.push(FooterKey { id, hint });
        }
    }
    while keys.iter().map(FooterKey::width).sum::<u16>() > area.width {
        let from_the_right = (0..keys.len()).rev();
        let least_needed = from_the_right.min_by_key(|index| keys[*index].hint.priority);
        keys.remove(least_needed.unwrap_or(0));
    }
    let mut x = area.x;
    for key in keys {
        let width = key.width();
        let place = Rect { x, width, ..area };
        let name = Span::styled(format!(" {} ", key.id.key), canvas.theme.accent.bold());
        canvas.line(place, [name, Span::raw(key.hint.word)]);
        canvas.clickable(place, Spot::Command(key.id));
        x += width;
    }
}
