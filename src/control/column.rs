//! One column of an entry.

use crate::convert::{Charset, Converter, Rules, SqlType};
use crate::words::name_key;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub sql_type: SqlType,
    #[serde(default = "yes")]
    pub nullable: bool,
    pub from: Option<FromField>,
    pub value: Option<toml::Value>,
    pub from_name: Option<String>,
    /// A file may lack it.
    #[serde(default)]
    pub optional: bool,
    pub nulls: Option<Vec<String>>,
    pub format: Option<String>,
    #[serde(default)]
    pub round: bool,
    #[serde(default)]
    pub trim: bool,
    pub width: Option<usize>,
    pub repeat: Option<usize>,
}

fn yes() -> bool {
    true
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "`from` takes a header name, a list of names, or a position counted from 1"
)]
pub enum FromField {
    Position(std::num::NonZeroUsize),
    Name(String),
    Names(Vec<String>),
}

impl Column {
    pub fn new(name: impl Into<String>, sql_type: SqlType) -> Self {
        Self {
            name: name.into(),
            sql_type,
            nullable: true,
            from: None,
            value: None,
            from_name: None,
            optional: false,
            nulls: None,
            format: None,
            round: false,
            trim: false,
            width: None,
            repeat: None,
        }
    }

    /// Its name, its type, and the options that differ from their defaults.
    pub(super) fn options(&self) -> serde_json::Value {
        let plain = Self::new(&self.name, self.sql_type);
        super::stored::changed_fields(self, &plain, &["name", "type"])
    }

    /// Whether its cells are in the file's records.
    pub fn is_field(&self) -> bool {
        self.value.is_none() && self.from_name.is_none()
    }

    /// The header names that it goes by.
    pub fn header_names(&self) -> &[String] {
        match &self.from {
            _ if !self.is_field() => &[],
            None => std::slice::from_ref(&self.name),
            Some(FromField::Name(name)) => std::slice::from_ref(name),
            Some(FromField::Names(names)) => names,
            Some(FromField::Position(_)) => &[],
        }
    }

    pub fn constant(&self) -> Option<String> {
        self.value.as_ref().map(|value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        })
    }

    pub fn rules(&self, charset: Charset) -> Rules {
        Rules {
            required: !self.nullable,
            nulls: self.nulls.clone(),
            format: self.format.clone(),
            round: self.round,
            trim: self.trim,
            charset,
        }
    }

    /// Gives it another name and keeps it on the same field.
    pub fn rename(&mut self, name: String) {
        if self.from.is_none() && self.is_field() && name_key(&name) != name_key(&self.name) {
            self.from = Some(FromField::Name(self.name.clone()));
        }
        self.name = name;
    }

    pub fn set_type(&mut self, sql_type: SqlType) {
        self.sql_type = sql_type;
        self.format = self.format.take().filter(|_| sql_type.is_moment());
    }

    /// Adds a spelling of NULL to those that hold now.
    pub fn add_null(&mut self, spelling: &str) {
        let usual = || {
            if self.sql_type.is_text() {
                vec![String::new()]
            } else {
                vec![String::new(), "NULL".into()]
            }
        };
        let mut nulls = self.nulls.take().unwrap_or_else(usual);
        nulls.push(spelling.to_owned());
        self.nulls = Some(nulls);
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        if self.name.trim().is_empty()
            || self.name.encode_utf16().count() > 128
            || self.name.contains(char::is_control)
        {
            return Err("a name has 1 to 128 characters, none of them a control character".into());
        }
        if [
            self.from.is_some(),
            self.value.is_some(),
            self.from_name.is_some(),
        ]
        .iter()
        .filter(|given| **given)
        .count()
            > 1
        {
            return Err("it takes only one of from, value and from_name".into());
        }
        if self
            .width
            .is_some_and(|width| !(1..=crate::source::MAX_RECORD).contains(&width))
        {
            return Err("width is at least 1 and at most the size of a record".into());
        }
        if self.repeat.is_some_and(|repeat| {
            !(1..=crate::source::MAX_COLUMNS).contains(&repeat) || !self.is_field()
        }) {
            return Err(
                "repeat is at least 1, within the column limit, and for fields of the file".into(),
            );
        }
        if let Some(pattern) = &self.from_name {
            let groups = regex::Regex::new(pattern)
                .map_err(|error| format!("from_name: {error}"))?
                .captures_len();
            if groups < 2 {
                return Err("from_name needs a group in brackets".into());
            }
        }
        Converter::new(self.sql_type, self.rules(Charset::Any)).map(drop)
    }
}
