//! One column of an entry.

use super::stored;
use crate::convert::{Charset, Rules, SqlType};
use crate::source::format_file::FormatColumn;
use crate::words::{name_key, name_signs, same_name};
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;

/// The most characters of a header that go into a column's name.
const LONGEST_PLAIN_NAME: usize = 60;

/// Each field is a column option of `docs/configuration.md`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub sql_type: SqlType,
    #[serde(default = "nullable_by_default")]
    pub nullable: bool,
    /// Its field. Without this, `value` or `from_name`, that is the field of its own name.
    pub from: Option<FromField>,
    /// The same for every row.
    pub value: Option<toml::Value>,
    /// A regular expression whose first group is taken from the file's name.
    pub from_name: Option<String>,
    /// A file may lack it.
    #[serde(default)]
    pub optional: bool,
    /// Replaces the usual spellings of NULL.
    pub nulls: Option<Vec<String>>,
    pub format: Option<String>,
    pub years_from: Option<u16>,
    #[serde(default)]
    pub mixed_currencies: bool,
    #[serde(default)]
    pub round: bool,
    #[serde(default)]
    pub trim: bool,
    /// Of its field, in a fixed-width file.
    pub width: Option<usize>,
    /// It stands for up to this many fields in a row.
    pub repeat: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "`from` takes a header name, a list of names, or a position counted from 1"
)]
pub enum FromField {
    Position(NonZeroUsize),
    Name(String),
    /// The first that the header has.
    Names(Vec<String>),
}

impl Column {
    /// The options that have no default.
    pub(super) const REQUIRED_KEYS: &[&str] = &["name", "type"];

    pub fn new(name: impl Into<String>, sql_type: SqlType) -> Self {
        Self {
            name: name.into(),
            sql_type,
            nullable: nullable_by_default(),
            from: None,
            value: None,
            from_name: None,
            optional: false,
            nulls: None,
            format: None,
            years_from: None,
            mixed_currencies: false,
            round: false,
            trim: false,
            width: None,
            repeat: None,
        }
    }

    /// A column for a header name, under a plain name that none of `others` has.
    pub fn for_field(header: &str, sql_type: SqlType, others: &[Column]) -> Self {
        let plain = plain_name(header, others.len() + 1);
        let mut name = plain.clone();
        let mut number = 1;
        while others.iter().any(|other| same_name(&other.name, &name)) {
            number += 1;
            name = format!("{plain}_{number}");
        }
        let mut column = Self::new(header, sql_type);
        column.rename(name);
        column
    }

    /// The table columns that it stands for: itself, or `name1` to `nameN`.
    pub fn names(&self) -> Vec<String> {
        let Some(repeat) = self.repeat else {
            return vec![self.name.clone()];
        };
        let numbered = |number| format!("{}{number}", self.name);
        (1..=repeat).map(numbered).collect()
    }

    /// Whether it stands for the table column `name`.
    pub fn fills(&self, name: &str) -> bool {
        self.names().iter().any(|filled| same_name(filled, name))
    }

    /// Whether its cells are in the file's records.
    pub fn is_field(&self) -> bool {
        self.value.is_none() && self.from_name.is_none()
    }

    /// The header names that it goes by.
    pub fn header_names(&self) -> &[String] {
        if !self.is_field() {
            return &[];
        }
        match &self.from {
            None => std::slice::from_ref(&self.name),
            Some(FromField::Name(name)) => std::slice::from_ref(name),
            Some(FromField::Names(names)) => names,
            Some(FromField::Position(_)) => &[],
        }
    }

    /// Its `value`, as a cell would have it.
    pub fn constant(&self) -> Option<String> {
        match self.value.as_ref()? {
            toml::Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }

    pub fn rules(&self, charset: Charset) -> Rules {
        Rules {
            required: !self.nullable,
            nulls: self.nulls.clone(),
            format: self.format.clone(),
            round: self.round,
            trim: self.trim,
            charset,
            years_from: self.years_from,
            mixed_currencies: self.mixed_currencies,
        }
    }

    /// Gives it another name and keeps it on the same field.
    pub fn rename(&mut self, name: String) {
        let goes_by_its_name = self.from.is_none() && self.is_field();
        let is_alike =
            name_key(&name) == name_key(&self.name) && name_signs(&name) == name_signs(&self.name);
        if goes_by_its_name && !is_alike {
            self.from = Some(FromField::Name(self.name.clone()));
        }
        self.name = name;
    }

    /// Drops a `format` that the new type has no use for.
    pub fn set_type(&mut self, sql_type: SqlType) {
        self.sql_type = sql_type;
        if !sql_type.is_moment() {
            self.format = None;
        }
    }

    /// Adds a spelling of NULL to those that hold already.
    pub fn add_null(&mut self, spelling: &str) {
        let usual: &[&str] = if self.sql_type.is_text() {
            &[""]
        } else {
            &["", "NULL"]
        };
        let usual = usual.iter().copied().map(String::from).collect();
        self.nulls.get_or_insert(usual).push(spelling.to_owned());
    }

    /// Its name, its type, and the options that differ from their defaults.
    pub(super) fn options(&self) -> serde_json::Value {
        let plain = Self::new(&self.name, self.sql_type);
        stored::changed_fields(self, &plain, Self::REQUIRED_KEYS)
    }
}

impl From<&FormatColumn> for Column {
    fn from(described: &FormatColumn) -> Self {
        Self {
            nullable: described.nullable,
            ..Self::new(&described.name, described.sql_type)
        }
    }
}

fn nullable_by_default() -> bool {
    true
}

/// The header's words joined by underscores. `number` names a column whose header has none.
fn plain_name(header: &str, number: usize) -> String {
    let words: Vec<&str> = header
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let name: String = words.join("_").chars().take(LONGEST_PLAIN_NAME).collect();
    if name.is_empty() {
        return format!("column{number}");
    }
    // Such names are kept for lineage.
    if name.to_lowercase().starts_with("etl_") {
        return format!("source_{name}");
    }
    name
}
