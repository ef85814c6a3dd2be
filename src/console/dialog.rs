//! What opens over the panes: a question, a line to type with choices, a page to read, an entry to edit.

use super::App;
use super::cursor::Cursor;
use super::input::name_of;
use super::keys::{self, Action, Place};
use crossterm::event::KeyEvent;
use ratatui::style::Style;
use std::rc::Rc;
use tui_textarea::{CursorMove, TextArea};

/// An `Err` keeps the dialog open and is shown in it.
type Submit = Rc<dyn Fn(&mut App, &str) -> Result<(), String>>;

type OnChange = Rc<dyn Fn(&mut App, &str)>;

pub(super) struct Dialog {
    pub title: String,
    /// Shown first.
    pub lines: Vec<String>,
    pub kind: Kind,
    /// What is wrong with the input, or what it would do.
    pub feedback: Option<Result<String, String>>,
}

pub(super) enum Kind {
    Confirm {
        verb: &'static str,
        then: Box<dyn FnOnce(&mut App)>,
    },
    Prompt(Box<Prompt>),
    /// Rows of cells to read.
    Page {
        rows: Vec<Vec<String>>,
        cursor: Cursor,
    },
    Editor {
        text: Box<TextArea<'static>>,
        submit: Submit,
    },
}

pub(super) struct Prompt {
    pub input: TextArea<'static>,
    /// Each with a word on what it is.
    choices: Vec<(String, String)>,
    /// Only a choice can be the answer.
    only_choices: bool,
    /// Among the choices that match the input. `None` while the input itself is the answer.
    pub chosen: Option<usize>,
    /// The input narrows the choices once it has been typed in.
    is_typed: bool,
    submit: Submit,
    on_change: Option<OnChange>,
}

impl Prompt {
    pub fn new(
        start: &str,
        submit: impl Fn(&mut App, &str) -> Result<(), String> + 'static,
    ) -> Self {
        let input = text_area(&crate::words::visible(start));
        Self {
            input,
            choices: Vec::new(),
            only_choices: false,
            chosen: None,
            is_typed: false,
            submit: Rc::new(submit),
            on_change: None,
        }
    }

    /// Completions. What was there at the start is selected, so that typing replaces it.
    pub fn offering(mut self, choices: impl IntoIterator<Item = (String, String)>) -> Self {
        self.input.select_all();
        Self {
            choices: choices.into_iter().collect(),
            ..self
        }
    }

    pub fn picking(
        choices: impl IntoIterator<Item = (String, String)>,
        submit: impl Fn(&mut App, &str) -> Result<(), String> + 'static,
    ) -> Self {
        Self {
            only_choices: true,
            chosen: Some(0),
            ..Self::new("", submit).offering(choices)
        }
    }

    pub fn on_change(self, changed: impl Fn(&mut App, &str) + 'static) -> Self {
        Self {
            on_change: Some(Rc::new(changed)),
            ..self
        }
    }

    pub fn masked(mut self) -> Self {
        self.input.set_mask_char('•');
        self
    }

    pub fn matching(&self) -> Vec<&(String, String)> {
        let typed = if self.is_typed {
            self.input.lines().concat().to_lowercase()
        } else {
            String::new()
        };
        let mut found: Vec<_> = self
            .choices
            .iter()
            .filter(|(choice, _)| {
                typed
                    .split(' ')
                    .all(|word| choice.to_lowercase().contains(word))
            })
            .collect();
        found.sort_by_key(|(choice, _)| !choice.to_lowercase().starts_with(&typed));
        found
    }

    fn answer(&self) -> Option<String> {
        match self.chosen {
            Some(index) => self.matching().get(index).map(|(choice, _)| choice.clone()),
            None => Some(self.input.lines().concat()),
        }
    }

    fn key(&mut self, key: KeyEvent) {
        let last = self.matching().len().checked_sub(1);
        match name_of(key).as_str() {
            "Down" => {
                self.chosen = last
                    .map(|last| self.chosen.map_or(0, |index| (index + 1).min(last)))
                    .or(self.chosen)
            }
            "Up" => {
                self.chosen = self
                    .chosen
                    .and_then(|index| index.checked_sub(1))
                    .or(self.only_choices.then_some(0))
            }
            "Tab" => {
                if let Some((choice, _)) = self.matching().get(self.chosen.unwrap_or(0)) {
                    self.input = text_area(choice);
                    self.typed();
                }
            }
            "Ctrl-U" => {
                self.input.clear();
                self.typed();
            }
            // The text area takes these for line breaks.
            "Ctrl-M" | "Ctrl-J" => {}
            _ if self.input.input(key) => self.typed(),
            _ => {}
        }
    }

    fn typed(&mut self) {
        (self.is_typed, self.chosen) = (true, self.only_choices.then_some(0));
    }
}

fn text_area(text: &str) -> TextArea<'static> {
    let mut area = TextArea::new(text.lines().map(String::from).collect());
    area.set_cursor_line_style(Style::new());
    area.set_selection_style(Style::new().reversed());
    area.move_cursor(CursorMove::End);
    area
}

impl App {
    fn open(&mut self, title: impl Into<String>, lines: Vec<String>, kind: Kind) {
        self.dialog = Some(Dialog {
            title: title.into(),
            lines,
            kind,
            feedback: None,
        });
    }

    pub(super) fn confirm(
        &mut self,
        title: impl Into<String>,
        lines: Vec<String>,
        verb: &'static str,
        then: impl FnOnce(&mut App) + 'static,
    ) {
        self.open(
            title,
            lines,
            Kind::Confirm {
                verb,
                then: Box::new(then),
            },
        );
    }

    pub(super) fn ask(&mut self, title: impl Into<String>, lines: Vec<String>, prompt: Prompt) {
        self.open(title, lines, Kind::Prompt(Box::new(prompt)));
    }

    pub(super) fn show_page(
        &mut self,
        title: impl Into<String>,
        lines: Vec<String>,
        rows: Vec<Vec<String>>,
    ) {
        self.open(
            title,
            lines,
            Kind::Page {
                rows,
                cursor: Cursor::default(),
            },
        );
    }

    pub(super) fn show_editor(
        &mut self,
        title: impl Into<String>,
        text: &str,
        submit: impl Fn(&mut App, &str) -> Result<(), String> + 'static,
    ) {
        let mut text = Box::new(text_area(text));
        text.set_line_number_style(self.theme.faint);
        self.open(
            title,
            Vec::new(),
            Kind::Editor {
                text,
                submit: Rc::new(submit),
            },
        );
    }

    pub(super) fn dialog_key(&mut self, key: KeyEvent) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let name = name_of(key);
        match (&mut dialog.kind, name.as_str()) {
            (_, "Esc" | "Ctrl-C")
            | (Kind::Confirm { .. }, "n")
            | (Kind::Page { .. }, "q" | "?" | "Enter") => return,
            (Kind::Confirm { .. }, "y") => {
                return if let Kind::Confirm { then, .. } = dialog.kind {
                    then(self)
                };
            }
            (Kind::Confirm { .. }, _) => {}
            (Kind::Page { rows, cursor }, _) => {
                if let Some(Action::Move(step)) =
                    keys::find(&[Place::Anywhere], &name).map(|binding| binding.action)
                {
                    cursor.go(step, rows.len());
                }
            }
            (Kind::Prompt(prompt), "Enter") => {
                match prompt.answer().map(|answer| (prompt.submit)(self, &answer)) {
                    Some(Ok(())) => return,
                    failed => dialog.feedback = failed.and_then(Result::err).map(Err),
                }
            }
            (Kind::Prompt(prompt), _) => prompt.key(key),
            (Kind::Editor { text, submit }, "Ctrl-S") => {
                match submit(self, &text.lines().join("\n")) {
                    Ok(()) => return,
                    Err(problem) => dialog.feedback = Some(Err(problem)),
                }
            }
            (Kind::Editor { text, .. }, _) => _ = text.input(key),
        }
        self.dialog = Some(dialog);
        if name != "Enter" {
            self.prompt_changed();
        }
    }

    pub(super) fn dialog_paste(&mut self, pasted: &str) {
        match self.dialog.as_mut().map(|dialog| &mut dialog.kind) {
            Some(Kind::Prompt(prompt)) => {
                prompt
                    .input
                    .insert_str(pasted.replace(char::is_control, ""));
                prompt.typed();
            }
            Some(Kind::Editor { text, .. }) => {
                _ = text.insert_str(
                    pasted
                        .replace("\r\n", "\n")
                        .replace('\r', "\n")
                        .replace(|c: char| c.is_control() && c != '\n', " "),
                )
            }
            _ => {}
        }
        self.prompt_changed();
    }

    fn prompt_changed(&mut self) {
        if let Some(Dialog {
            kind: Kind::Prompt(prompt),
            feedback,
            ..
        }) = &mut self.dialog
        {
            *feedback = None;
            if let Some((changed, answer)) = prompt.on_change.clone().zip(prompt.answer()) {
                changed(self, &answer);
            }
        }
    }

    /// The keys that apply now come first.
    pub(super) fn show_help(&mut self) {
        let others = Place::ALL
            .into_iter()
            .filter(|place| !self.places().contains(place));
        let rows = self
            .places()
            .iter()
            .copied()
            .chain(others)
            .flat_map(|place| {
                let row = move |(index, binding): (usize, &keys::Binding)| {
                    vec![
                        if index == 0 { place.name() } else { "" }.into(),
                        binding.keys.into(),
                        binding.help.into(),
                    ]
                };
                place.bindings().enumerate().map(row)
            });
        self.show_page("Keys", Vec::new(), rows.collect());
    }

    pub(super) fn show_palette(&mut self) {
        let commands = keys::active(self.places())
            .filter(|binding| !matches!(binding.action, Action::Move(_) | Action::Palette));
        let prompt = Prompt::picking(
            commands.map(|binding| (binding.help.into(), binding.key().into())),
            |app, help| {
                keys::active(app.places())
                    .find(|binding| binding.help == help)
                    .into_iter()
                    .for_each(|binding| app.act(binding.action));
                Ok(())
            },
        );
        self.ask("Command", Vec::new(), prompt);
    }
}
