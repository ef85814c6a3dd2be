//! A dialog, and what a key does to it.

use super::answer::{Answer, Decision, Field};
use super::prompt::{Choice, Prompt, text_area};
use crate::console::global::move_of;
use crate::console::keys::name_of;
use crate::console::widgets::{Cursor, Note};
use crossterm::event::KeyEvent;
use tui_textarea::TextArea;

pub struct Dialog {
    pub(super) title: String,
    /// Shown above the body.
    pub(super) lines: Vec<Note>,
    pub(super) body: Body,
    /// What is wrong with the input, or what it would do.
    pub feedback: Option<Note>,
}

pub(super) enum Body {
    Confirm {
        verb: &'static str,
        decision: Decision,
    },
    Prompt(Prompt),
    /// Each is taken by its number, and none by Enter: an answer is never given in passing.
    Alternatives(Vec<Alternative>),
    Page {
        rows: Vec<[Note; 3]>,
        cursor: Cursor,
    },
    Editor {
        text: TextArea<'static>,
        field: Field,
    },
}

pub struct Alternative {
    pub name: String,
    /// What comes of it.
    pub shows: String,
    pub decision: Decision,
}

/// What became of a key or a paste.
pub enum Response {
    Pending,
    /// The text that Enter would answer may have changed.
    Typing(Field, String),
    Answered(Answer),
    Dismissed,
}

impl Dialog {
    pub fn confirm(title: impl Into<String>, verb: &'static str, decision: Decision) -> Self {
        Self::new(title, Body::Confirm { verb, decision })
    }

    pub fn ask(title: impl Into<String>, prompt: Prompt) -> Self {
        Self::new(title, Body::Prompt(prompt))
    }

    pub fn pick(title: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::ask(title, Prompt::among(choices.into_iter().collect()))
    }

    pub fn either(title: impl Into<String>, alternatives: Vec<Alternative>) -> Self {
        Self::new(title, Body::Alternatives(alternatives))
    }

    pub fn page(title: impl Into<String>, rows: Vec<[Note; 3]>) -> Self {
        let cursor = Cursor::default();
        Self::new(title, Body::Page { rows, cursor })
    }

    pub fn editor(title: impl Into<String>, text: &str, field: Field) -> Self {
        let text = text_area(text);
        Self::new(title, Body::Editor { text, field })
    }

    /// Adds a line above the body.
    pub fn saying(self, text: impl ToString) -> Self {
        self.noting([Note::plain(text)])
    }

    pub fn noting(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.lines.extend(notes);
        self
    }

    pub fn asks_for_password(&self) -> bool {
        let Body::Prompt(prompt) = &self.body else {
            return false;
        };
        matches!(prompt.field(), Some(Field::Password))
    }

    pub fn press(&mut self, key: KeyEvent) -> Response {
        let name = name_of(key);
        match (&mut self.body, name.as_str()) {
            (_, "Esc" | "Ctrl-C") => Response::Dismissed,
            (Body::Confirm { decision, .. }, "y") => {
                Response::Answered(Answer::Decided(decision.clone()))
            }
            (Body::Confirm { .. }, "n") => Response::Dismissed,
            (Body::Confirm { .. }, _) => Response::Pending,
            (Body::Alternatives(alternatives), _) => {
                let mut numbered = alternatives.iter().zip(1..);
                match numbered.find(|(_, number)| name.parse() == Ok(*number)) {
                    Some((taken, _)) => Response::Answered(Answer::Decided(taken.decision.clone())),
                    None => Response::Pending,
                }
            }
            (Body::Page { .. }, "q" | "?" | "Enter") => Response::Dismissed,
            (Body::Page { rows, cursor }, _) => {
                if let Some(step) = move_of(&name) {
                    cursor.go(step, rows.len());
                }
                Response::Pending
            }
            (Body::Prompt(prompt), "Enter") => prompt
                .answer()
                .map_or(Response::Pending, Response::Answered),
            (Body::Prompt(prompt), _) => {
                self.feedback = None;
                prompt.press(key);
                typing_in(prompt)
            }
            (Body::Editor { text, field }, "Ctrl-S") => {
                Response::Answered(Answer::Typed(field.clone(), text.lines().join("\n")))
            }
            (Body::Editor { text, .. }, _) => {
                text.input(key);
                Response::Pending
            }
        }
    }

    pub fn paste(&mut self, pasted: &str) -> Response {
        match &mut self.body {
            Body::Prompt(prompt) => {
                self.feedback = None;
                prompt.paste(pasted);
                typing_in(prompt)
            }
            Body::Editor { text, .. } => {
                let lines = pasted.replace("\r\n", "\n").replace('\r', "\n");
                let is_unwanted = |character: char| character.is_control() && character != '\n';
                text.insert_str(lines.replace(is_unwanted, " "));
                Response::Pending
            }
            Body::Confirm { .. } | Body::Alternatives(_) | Body::Page { .. } => Response::Pending,
        }
    }

    fn new(title: impl Into<String>, body: Body) -> Self {
        Self {
            title: title.into(),
            lines: Vec::new(),
            body,
            feedback: None,
        }
    }
}

fn typing_in(prompt: &Prompt) -> Response {
    match prompt.answer() {
        Some(Answer::Typed(field, text)) => Response::Typing(field, text),
        Some(Answer::Decided(_)) | None => Response::Pending,
    }
}
