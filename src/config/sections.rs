//! The sections that make entries out of the database, each of which takes any entry option too.

use crate::control::slips::{TomlFile, folder_of};
use crate::control::{Entry, Origin, validate};
use crate::convert::SqlType;
use crate::error::{Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// The entry options that the database supplies, and a section therefore cannot.
const FROM_THE_DATABASE: [&str; 4] = ["name", "match", "table", "columns"];

#[derive(Debug, Clone, PartialEq)]
pub struct Section<Own> {
    /// The settings that only this section has.
    pub own: Own,
    /// What holds for each of its entries.
    pub options: Entry,
}

/// A table that lists each feed's columns.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ControlTable {
    pub name: String,
    pub version: String,
    /// Of the tables that are loaded.
    pub schema: Option<String>,
    #[serde(default)]
    pub columns: ControlColumns,
    /// What the site's own type words mean.
    #[serde(default)]
    pub types: BTreeMap<String, SqlType>,
}

/// What the control table's columns are called.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ControlColumns {
    pub code: String,
    pub version: String,
    pub field: String,
    pub data_item: String,
    pub data_type: String,
    pub length: String,
}

/// Lets a file that is named as a table load into it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ExistingTables {
    pub schema: Option<String>,
    /// Patterns for the tables' names. `None` is all.
    pub tables: Option<Vec<String>>,
}

/// What it takes to tell a section's own settings from its entry options.
pub trait SectionKeys: DeserializeOwned {
    const SECTION: &str;
    const OWN: &[&str];
    /// The entry options whose defaults it would be unsafe to assume.
    const REQUIRED_OPTIONS: &[&str];
}

impl SectionKeys for ControlTable {
    const SECTION: &str = "control_table";
    const OWN: &[&str] = &["name", "version", "schema", "columns", "types"];
    const REQUIRED_OPTIONS: &[&str] = &[];
}

impl SectionKeys for ExistingTables {
    const SECTION: &str = "existing_tables";
    const OWN: &[&str] = &["schema", "tables"];
    const REQUIRED_OPTIONS: &[&str] = &["mode"];
}

impl Default for ControlColumns {
    fn default() -> Self {
        Self {
            code: "Code".into(),
            version: "Version".into(),
            field: "Field".into(),
            data_item: "Data_Item".into(),
            data_type: "Data_Type".into(),
            length: "LENGTH".into(),
        }
    }
}

impl<Own: SectionKeys> Section<Own> {
    /// Takes the section out of `document`, which is that of `file`.
    pub(super) fn take(document: &mut DeTable, file: &TomlFile) -> Result<Option<Self>> {
        let Some(section) = document.remove(Own::SECTION) else {
            return Ok(None);
        };
        let span = section.span();
        let wrong = |problem: String| {
            let problem = format!("[{}] {problem}", Own::SECTION);
            Error::Setup(file.at(span.start, &problem))
        };
        let DeValue::Table(table) = section.into_inner() else {
            return Err(wrong("is a section".into()));
        };
        let (own, options): (DeTable, DeTable) = table
            .into_iter()
            .partition(|(key, _)| Own::OWN.contains(&key.get_ref().as_ref()));
        Self::check_keys(&options).map_err(wrong)?;

        let mut section = Self {
            options: Self::deserialize(options, span.clone(), file)?,
            own: Self::deserialize(own, span.clone(), file)?,
        };
        section.complete_options(file).map_err(wrong)?;
        Ok(Some(section))
    }

    fn check_keys(options: &DeTable) -> std::result::Result<(), String> {
        for key in Own::REQUIRED_OPTIONS {
            if !options.contains_key(*key) {
                return Err(format!("needs a `{key}`"));
            }
        }
        for key in FROM_THE_DATABASE {
            if options.contains_key(key) {
                return Err(format!("takes no `{key}`"));
            }
        }
        Ok(())
    }

    fn deserialize<T: DeserializeOwned>(
        keys: DeTable,
        span: Range<usize>,
        file: &TomlFile,
    ) -> Result<T> {
        T::deserialize(Deserializer::from(Spanned::new(span, keys)))
            .map_err(|error| Error::Setup(file.explain(&error, Own::OWN)))
    }

    /// Reads the format file, and checks that the options make a valid entry for some table.
    fn complete_options(&mut self, file: &TomlFile) -> std::result::Result<(), String> {
        self.options.read_format_file(folder_of(file.path))?;
        let sample = Entry {
            table: Own::SECTION.into(),
            origin: Origin::ExistingTable,
            ..self.options.clone()
        };
        validate(&sample).map_err(|flaw| flaw.problem)
    }
}
