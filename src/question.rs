//! A guess about how a file is meant, and what the operator is asked if the guess matters.

use serde_json::Value;
use std::fmt;

/// A part of a reading that nothing states, proves or settles. `plan::guesses` reads the file in
/// each of these ways, and asks only if they give other rows or values.
#[derive(Debug, Clone, PartialEq)]
pub struct Guess {
    /// `line 1 could be a header or a row`
    pub doubt: String,
    /// The one in use comes first.
    pub readings: Vec<Reading>,
}

/// One way to read a file, and the setting that states it.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    /// `Day first`
    pub meaning: String,
    pub setting: Setting,
}

/// An option of an entry or of one of its columns, as the control file has it.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub column: Option<String>,
    pub option: String,
    pub value: Value,
}

/// Something that only the operator can know. No consent lifts it: an answer changes the entry.
#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub doubt: String,
    pub answers: Vec<Answer>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub reading: Reading,
    /// What the file's own text is under this reading.
    pub shows: String,
}

impl Reading {
    pub fn new(meaning: impl Into<String>, option: &str, value: impl Into<Value>) -> Self {
        let setting = Setting {
            column: None,
            option: option.to_owned(),
            value: value.into(),
        };
        Self {
            meaning: meaning.into(),
            setting,
        }
    }

    /// The same reading, stated for one column only.
    pub fn of_column(mut self, column: &str) -> Self {
        self.setting.column = Some(column.to_owned());
        self
    }
}

impl fmt::Display for Question {
    /// `04/07/2031 in day could be …: set date_order = "dmy" (4 Jul 2031) or "mdy" (7 Apr 2031)`
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: set", self.doubt)?;
        let mut last_option = None;
        for Answer { reading, shows } in &self.answers {
            let Setting { option, value, .. } = &reading.setting;
            if last_option.is_some() {
                out.write_str(" or")?;
            }
            if last_option != Some(option) {
                write!(out, " {option} =")?;
            }
            write!(out, " {value} ({shows})")?;
            last_option = Some(option);
        }
        Ok(())
    }
}
