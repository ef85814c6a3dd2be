//! The words that narrow a list.

use crate::console::dialog::{Dialog, Field, Prompt};
use crate::console::screen_id::ScreenId;

#[derive(Default, PartialEq)]
pub struct Filter {
    typed: String,
    /// In lower case.
    words: Vec<String>,
}

impl Filter {
    pub fn new(typed: &str) -> Self {
        Self {
            typed: typed.to_owned(),
            words: typed.split_whitespace().map(str::to_lowercase).collect(),
        }
    }

    pub fn is_set(&self) -> bool {
        !self.typed.is_empty()
    }

    /// Whether each word is in one of the texts, which are in lower case.
    pub fn matches(&self, texts: &[&str]) -> bool {
        let is_there = |word: &String| texts.iter().any(|text| text.contains(word.as_str()));
        self.words.iter().all(is_there)
    }

    /// For the list's border.
    pub fn remark(&self) -> String {
        if self.is_set() {
            format!("filter: {}", self.typed)
        } else {
            String::new()
        }
    }

    pub fn dialog(&self, screen: ScreenId) -> Dialog {
        let prompt = Prompt::new(Field::Filter(screen)).continuing(&self.typed);
        Dialog::ask("Filter", prompt).saying("Words of a name, an entry or a state.")
    }
}
