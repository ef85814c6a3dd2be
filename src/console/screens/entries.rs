//! The Entries screen: every entry, those with a slip first, and the control table's versions.

use super::filter::Filter;
use super::screen::Screen;
use crate::config::Config;
use crate::console::context::Context;
use crate::console::dialog::{Choice, Decision, Dialog, Field, Refusal};
use crate::console::jobs::{About, Job, Save};
use crate::console::keys::{Commands, Keys, Move, Place, Priority, bind, unless};
use crate::console::request::{Request, Requests};
use crate::console::screen_id::ScreenId;
use crate::console::survey::Survey;
use crate::console::widgets::text::{sparkline, widest};
use crate::console::widgets::{
    Canvas, Column, Cursor, Note, Spot, Table, Tone, indented, split_panes,
};
use crate::control::file::folder_of;
use crate::control::{Entry, Slip, edit};
use crate::error::Error;
use crate::words::count;
use ratatui::prelude::{Rect, Span};
use std::sync::Arc;

/// How many of an entry's waiting files are named.
const FILES_NAMED: usize = 5;

#[derive(Default)]
pub struct Entries {
    survey: Arc<Survey>,
    rows: Vec<Row>,
    name_width: usize,
    cursor: Cursor,
    filter: Filter,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Filter,
    Edit,
    SwitchVersion,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Entries,
    bindings: &[
        bind("/", Action::Filter, "Filter the list").hint("filter", Priority::Low),
        bind("Enter E", Action::Edit, "Edit the entry as TOML")
            .hint("edit", Priority::Low)
            .writes(),
        bind(
            "v",
            Action::SwitchVersion,
            "Switch the control table's version",
        )
        .hint("version", Priority::Low),
    ],
};

enum Row {
    Entry(Arc<Entry>),
    Slip(Arc<Slip>),
}

/// An entry from the database is saved as a new one of the control file, which then comes first.
pub fn save_text(
    old: Arc<Entry>,
    text: &str,
    context: &Context,
    requests: &mut Requests,
) -> Result<(), Refusal> {
    let save = Save {
        new: edit::with_text(&old, text, folder_of(&context.config.control))?,
        old: Some(old),
        then_stage: false,
    };
    requests.run(About::Console, Job::SaveEntry(save));
    Ok(())
}

pub fn announce_saved(saved: Result<Entry, Error>, requests: &mut Requests) {
    match saved {
        Ok(entry) => requests.say(format!("Saved {}.", entry.name())),
        Err(problem) => requests.complain(problem),
    }
}

pub fn version_dialog(versions: Vec<String>, context: &Context) -> Dialog {
    let control_table = context.config.control_table.as_ref();
    let current = control_table.map(|section| &section.own.version);
    let mut choices = Vec::new();
    for version in versions.into_iter().rev() {
        let meaning = if Some(&version) == current {
            "in use"
        } else {
            ""
        };
        choices.push(Choice::new(&version, meaning).decides(Decision::UseVersion(version)));
    }
    Dialog::pick("Control table version", choices)
        .saying("Until the console closes. Unattended runs go by landfall.toml.")
}

pub fn use_version(version: String, context: &Context, requests: &mut Requests) {
    let mut config = Config::clone(&context.config);
    if let Some(section) = &mut config.control_table {
        section.own.version = version;
    }
    requests.push(Request::Reconnect(config, None));
}

impl Entries {
    pub fn commands(&self, context: &Context) -> Commands<Action> {
        let obstacle = |action| match (action, self.selected()) {
            (Action::Filter, _) | (Action::Edit, Some(Row::Entry(_))) => None,
            (Action::Edit, Some(Row::Slip(_))) => Some("A slip is mended where the entry is kept."),
            (Action::Edit, None) => Some("No entry is selected."),
            (Action::SwitchVersion, _) => unless(
                context.config.control_table.is_some(),
                "landfall.toml has no [control_table].",
            ),
        };
        let mut commands = Commands::new();
        commands.add(&KEYS, |action| action, obstacle);
        commands
    }

    pub fn act(&mut self, action: Action, requests: &mut Requests) {
        match action {
            Action::Filter => requests.open(self.filter.dialog(ScreenId::Entries)),
            Action::SwitchVersion => requests.run(About::Console, Job::ListVersions),
            Action::Edit => {
                if let Some(Row::Entry(entry)) = self.selected() {
                    let title = format!("Entry {}", entry.name());
                    let field = Field::SavedEntry(entry.clone());
                    requests.open(Dialog::editor(title, &edit::text_of(entry), field));
                }
            }
        }
    }

    fn selected(&self) -> Option<&Row> {
        self.rows.get(self.cursor.index)
    }

    fn rebuild(&mut self) {
        let entries = &self.survey.listing.entries;
        let slips = entries.slips().iter().cloned().map(Row::Slip);
        let usable = entries.all().iter().cloned().map(Row::Entry);
        self.rows = slips.chain(usable).collect();
        if self.filter.is_set() {
            self.rows.retain(|row| self.filter.matches(&[&row.words()]));
        }
        self.name_width = widest(self.rows.iter().map(Row::name), 5, 20);
        self.cursor.go_to(self.cursor.index, self.rows.len());
    }

    fn draw_list(&mut self, canvas: &mut Canvas, area: Rect) {
        let title = match self.rows.len() {
            1 => "1 entry".into(),
            number => format!("{} entries", count(number as u64)),
        };
        let inner = canvas.pane(area, true, &title, &self.filter.remark());
        if self.rows.is_empty() {
            let text = "No entries. On the Files screen (1), d drafts one from a file.";
            canvas.message(inner, &[Note::faint(text)]);
            return;
        }
        let table = Table {
            columns: &[
                Column::left("Entry", self.name_width),
                Column::left("Source", 17),
                Column::rest("Matches"),
                Column::left("Mode", 8),
                Column::right("Files", 5),
                Column::left("Trend", if inner.width < 100 { 6 } else { 12 }),
            ],
            length: self.rows.len(),
            cursor: &mut self.cursor,
            focused: true,
            spot: Spot::ListRow,
        };
        table.draw(canvas, inner, |index| self.rows[index].cells(&self.survey));
    }

    fn draw_detail(&self, canvas: &mut Canvas, area: Rect) {
        let inner = canvas.pane(area, false, self.selected().map_or("", Row::name), "");
        match self.selected() {
            Some(Row::Entry(entry)) => {
                let waiting = Note::new(self.describe_waiting(entry), Tone::Accent);
                let rest = indented(canvas.notes_above(inner, &[waiting]));
                // The first line is only `[[entry]]`.
                for (row, line) in rest.rows().zip(edit::text_of(entry).lines().skip(1)) {
                    canvas.line(row, [Span::raw(line)]);
                }
            }
            Some(Row::Slip(slip)) => {
                let notes = [
                    Note::bad(&slip.problem),
                    Note::faint("Its files wait until this is mended. The other feeds load."),
                ];
                canvas.notes_above(inner, &notes);
            }
            None => {}
        }
    }

    fn describe_waiting(&self, entry: &Entry) -> String {
        let files = self.survey.files_of(entry.name());
        let unnamed = files.len().saturating_sub(FILES_NAMED);
        let labels: Vec<&str> = files
            .take(FILES_NAMED)
            .map(|file| file.label.as_str())
            .collect();
        if labels.is_empty() {
            "No waiting file matches it.".into()
        } else if unnamed == 0 {
            format!("Matches {}", labels.join(", "))
        } else {
            format!("Matches {} and {unnamed} more", labels.join(", "))
        }
    }
}

impl Screen for Entries {
    fn show_survey(&mut self, survey: Arc<Survey>) {
        self.survey = survey;
        self.rebuild();
    }

    fn set_filter(&mut self, text: &str) {
        self.filter = Filter::new(text);
        self.rebuild();
    }

    fn go(&mut self, step: Move) {
        self.cursor.go(step, self.rows.len());
    }

    fn can_go_back(&self) -> bool {
        self.filter.is_set()
    }

    fn go_back(&mut self) {
        self.set_filter("");
    }

    fn click(&mut self, spot: Spot) {
        if let Spot::ListRow(index) = spot {
            self.cursor.go_to(index, self.rows.len());
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _context: &Context) {
        let [list, detail] = split_panes(area, self.rows.len(), false);
        self.draw_list(canvas, list);
        self.draw_detail(canvas, detail);
    }
}

impl Row {
    fn name(&self) -> &str {
        match self {
            Self::Entry(entry) => entry.name(),
            Self::Slip(slip) => &slip.name,
        }
    }

    /// What the filter looks at.
    fn words(&self) -> String {
        let words = match self {
            Self::Entry(entry) => {
                let Entry {
                    pattern,
                    table,
                    origin,
                    ..
                } = &**entry;
                format!("{} {pattern} {table} {}", entry.name(), origin.name())
            }
            Self::Slip(slip) => format!("{} {} slip", slip.name, slip.pattern),
        };
        words.to_lowercase()
    }

    fn cells(&self, survey: &Survey) -> Vec<Note> {
        match self {
            Self::Entry(entry) => vec![
                Note::plain(entry.name()),
                Note::faint(entry.origin.name()),
                pattern_cell(&entry.pattern),
                Note::plain(entry.mode.name()),
                Note::plain(survey.files_of(entry.name()).len()),
                Note::new(
                    sparkline(&survey.trend(entry.name(), i64::MAX)),
                    Tone::Accent,
                ),
            ],
            Self::Slip(slip) => vec![
                Note::bad(&slip.name),
                Note::bad("has a slip"),
                pattern_cell(&slip.pattern),
            ],
        }
    }
}

fn pattern_cell(pattern: &str) -> Note {
    if pattern.is_empty() {
        Note::faint("its name")
    } else {
        Note::plain(pattern)
    }
}
