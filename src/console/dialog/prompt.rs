//! A line to type, with choices below it that the typing narrows.

use super::answer::{Answer, Decision, Field};
use crate::console::keys::name_of;
use crate::words::visible;
use crossterm::event::KeyEvent;
use ratatui::style::Style;
use tui_textarea::{CursorMove, TextArea};

pub struct Prompt {
    pub(super) input: TextArea<'static>,
    /// `None` if only a choice can be the answer.
    field: Option<Field>,
    choices: Vec<Choice>,
    /// Among the choices that match the input. `None` while the input itself is the answer.
    pub(super) chosen: Option<usize>,
    /// The input narrows the choices once it has been typed in.
    is_typed: bool,
}

pub struct Choice {
    pub(super) name: String,
    pub(super) meaning: String,
    /// Without one, choosing it is the same as typing its name.
    decision: Option<Decision>,
}

impl Choice {
    pub fn new(name: impl ToString, meaning: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            meaning: meaning.to_string(),
            decision: None,
        }
    }

    pub fn decides(mut self, decision: Decision) -> Self {
        self.decision = Some(decision);
        self
    }
}

impl Prompt {
    pub fn new(field: Field) -> Self {
        Self {
            input: text_area(""),
            field: Some(field),
            choices: Vec::new(),
            chosen: None,
            is_typed: false,
        }
    }

    pub(super) fn among(choices: Vec<Choice>) -> Self {
        Self {
            input: text_area(""),
            field: None,
            choices,
            chosen: Some(0),
            is_typed: false,
        }
    }

    /// Starts with a text that typing adds to.
    pub fn continuing(mut self, text: &str) -> Self {
        self.input = text_area(&visible(text));
        self
    }

    /// Starts with a text that typing replaces.
    pub fn replacing(self, text: &str) -> Self {
        let mut prompt = self.continuing(text);
        prompt.input.select_all();
        prompt
    }

    pub fn offering(mut self, completions: impl IntoIterator<Item = Choice>) -> Self {
        self.choices.extend(completions);
        self
    }

    pub fn masked(mut self) -> Self {
        self.input.set_mask_char('•');
        self
    }

    pub(super) fn field(&self) -> Option<&Field> {
        self.field.as_ref()
    }

    /// The choices that have every typed word, and first those that start with the input.
    pub(super) fn matching(&self) -> Vec<&Choice> {
        if !self.is_typed {
            return self.choices.iter().collect();
        }
        let typed = self.text().to_lowercase();
        let has_every_word = |choice: &&Choice| {
            let name = choice.name.to_lowercase();
            typed.split(' ').all(|word| name.contains(word))
        };
        let mut found: Vec<_> = self.choices.iter().filter(has_every_word).collect();
        found.sort_by_key(|choice| !choice.name.to_lowercase().starts_with(&typed));
        found
    }

    /// What Enter would answer now.
    pub(super) fn answer(&self) -> Option<Answer> {
        let Some(index) = self.chosen else {
            return Some(Answer::Typed(self.field.clone()?, self.text()));
        };
        let choice = *self.matching().get(index)?;
        match &choice.decision {
            Some(decision) => Some(Answer::Decided(decision.clone())),
            None => Some(Answer::Typed(self.field.clone()?, choice.name.clone())),
        }
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        match name_of(key).as_str() {
            "Down" => self.choose_next(),
            "Up" => self.choose_previous(),
            "Tab" => self.complete(),
            "Ctrl-U" => {
                self.input.clear();
                self.after_typing();
            }
            // The text area takes these for line breaks.
            "Ctrl-M" | "Ctrl-J" => {}
            _ => {
                let has_changed = self.input.input(key);
                if has_changed {
                    self.after_typing();
                }
            }
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.input.insert_str(text.replace(char::is_control, ""));
        self.after_typing();
    }

    fn text(&self) -> String {
        self.input.lines().concat()
    }

    fn choose_next(&mut self) {
        let next = self.chosen.map_or(0, |index| index + 1);
        if next < self.matching().len() {
            self.chosen = Some(next);
        }
    }

    fn choose_previous(&mut self) {
        self.chosen = match self.chosen {
            None | Some(0) => self.topmost(),
            Some(index) => Some(index - 1),
        };
    }

    fn complete(&mut self) {
        if let Some(choice) = self.matching().get(self.chosen.unwrap_or(0)) {
            self.input = text_area(&choice.name);
            self.after_typing();
        }
    }

    fn after_typing(&mut self) {
        self.is_typed = true;
        self.chosen = self.topmost();
    }

    /// The input itself where that can be the answer, and otherwise the first choice.
    fn topmost(&self) -> Option<usize> {
        if self.field.is_some() { None } else { Some(0) }
    }
}

pub(super) fn text_area(text: &str) -> TextArea<'static> {
    let mut area = TextArea::new(text.lines().map(String::from).collect());
    area.set_cursor_line_style(Style::new());
    area.set_selection_style(Style::new().reversed());
    area.move_cursor(CursorMove::End);
    area
}
