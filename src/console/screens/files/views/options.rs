//! The Entry view: every option, and for each detected part how sure Landfall is and why.

use crate::console::dialog::{Choice, Dialog, FileField, Prompt};
use crate::console::keys::{Keys, Move, Place, Priority, bind};
use crate::console::request::Requests;
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Canvas, Column, Cursor, Note, Spot, Table, Tone};
use crate::control::{Entry, edit};
use crate::source::detect::{Certainty, Finding};
use ratatui::prelude::Rect;

#[derive(Default)]
pub struct Options {
    pub cursor: Cursor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Change,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Entry,
    bindings: &[bind(
        "Enter",
        Action::Change,
        "Change the option; the preview follows",
    )
    .hint("change", Priority::Medium)],
};

impl Options {
    pub fn go(&mut self, step: Move) {
        self.cursor.go(step, Entry::OPTIONS.len());
    }

    pub fn act(&self, action: Action, subject: &Subject, requests: &mut Requests) {
        match action {
            Action::Change => {
                let (key, meaning, usual) = Entry::OPTIONS[self.cursor.index];
                let prompt = Prompt::new(subject.field(FileField::Option(key)))
                    .replacing(&edit::option(&subject.editing.entry_to_edit(), key))
                    .offering(usual.iter().map(|value| Choice::new(value, "")));
                requests.open(
                    Dialog::ask(key, prompt)
                        .saying(format!("{meaning}. Leave it empty for the default.")),
                );
            }
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, focused: bool, subject: &Subject) {
        // Each row spells the whole entry out to find its value, and there may be a thousand columns.
        let mut entry = subject.editing.entry().cloned().unwrap_or_default();
        entry.columns.clear();
        let table = Table {
            columns: &[
                Column::left("Option", 19),
                Column::left("Value", usize::from(area.width) / 5),
                Column::left("", 7),
                Column::rest("Why, or what for"),
            ],
            length: Entry::OPTIONS.len(),
            cursor: &mut self.cursor,
            focused,
            spot: Spot::DetailRow,
        };
        table.draw(canvas, area, |index| {
            cells(index, &entry, &subject.findings)
        });
    }
}

fn cells(index: usize, entry: &Entry, findings: &[Finding]) -> Vec<Note> {
    let (key, meaning, _) = Entry::OPTIONS[index];
    let stated = edit::option(entry, key);
    if stated.is_empty()
        && let Some(finding) = findings.iter().find(|finding| finding.part == key)
    {
        let tone = if finding.certainty == Certainty::Guessed {
            Tone::Notable
        } else {
            Tone::Faint
        };
        return vec![
            Note::plain(key),
            Note::plain(&finding.value),
            Note::new(finding.certainty.name(), tone),
            Note::plain(&finding.why),
        ];
    }
    let certainty = if stated.is_empty() { "" } else { "stated" };
    vec![
        Note::plain(key),
        Note::new(stated, Tone::Accent),
        Note::faint(certainty),
        Note::faint(meaning),
    ]
}
