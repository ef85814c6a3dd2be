//! The sections that make entries out of the database, each of which takes any entry option too.

use crate::control::{Entry, Origin, slips};
use crate::convert::SqlType;
use crate::error::{Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

#[derive(Debug, Clone, PartialEq)]
pub struct Section<Own> {
    pub own: Own,
    pub options: Entry,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ControlTable {
    pub name: String,
    pub version: String,
    pub schema: Option<String>,
    #[serde(default)]
    pub columns: ControlColumns,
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

impl Default for ControlColumns {
    fn default() -> Self {
        let [code, version, field, data_item, data_type, length] = [
            "Code",
            "Version",
            "Field",
            "Data_Item",
            "Data_Type",
            "LENGTH",
        ]
        .map(String::from);
        Self {
            code,
            version,
            field,
            data_item,
            data_type,
            length,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ExistingTables {
    pub schema: Option<String>,
    pub tables: Option<Vec<String>>,
}

pub trait Keys: DeserializeOwned {
    const SECTION: &str;
    const OWN: &[&str];
    const REQUIRED: &[&str];
}

impl Keys for ControlTable {
    const SECTION: &str = "control_table";
    const OWN: &[&str] = &["name", "version", "schema", "columns", "types"];
    const REQUIRED: &[&str] = &[];
}

impl Keys for ExistingTables {
    const SECTION: &str = "existing_tables";
    const OWN: &[&str] = &["schema", "tables"];
    const REQUIRED: &[&str] = &["mode"];
}

impl<Own: Keys> Section<Own> {
    /// Takes the section out of `document`.
    pub(super) fn take(
        document: &mut Spanned<DeTable>,
        file: &Path,
        text: &str,
    ) -> Result<Option<Self>> {
        let Some(section) = document.get_mut().remove(Own::SECTION) else {
            return Ok(None);
        };
        let span = section.span();
        let wrong = |problem: &str| {
            Error::Setup(
                slips::TomlFile::new(file, text)
                    .at(span.start, &format!("[{}] {problem}", Own::SECTION)),
            )
        };
        let DeValue::Table(table) = section.into_inner() else {
            return Err(wrong("is a section"));
        };
        if let Some(key) = Own::REQUIRED.iter().find(|key| !table.contains_key(**key)) {
            return Err(wrong(&format!("needs a `{key}`")));
        }
        let (own, options): (DeTable, DeTable) = table
            .into_iter()
            .partition(|(key, _)| Own::OWN.contains(&key.get_ref().as_ref()));
        if let Some(key) = ["name", "match", "table", "columns"]
            .into_iter()
            .find(|key| options.contains_key(*key))
        {
            return Err(wrong(&format!("takes no `{key}`")));
        }
        let slip = |error| Error::Setup(slips::TomlFile::new(file, text).explain(&error, Own::OWN));
        let mut options =
            Entry::deserialize(Deserializer::from(Spanned::new(span.clone(), options)))
                .map_err(slip)?;
        let own =
            Own::deserialize(Deserializer::from(Spanned::new(span.clone(), own))).map_err(slip)?;
        options
            .read_format_file(crate::control::file::folder_of(file))
            .map_err(|problem| wrong(&problem))?;
        Entry {
            table: Own::SECTION.into(),
            origin: Origin::ExistingTable,
            ..options.clone()
        }
        .validate()
        .map_err(|(_, problem)| wrong(&problem))?;
        Ok(Some(Self { own, options }))
    }
}
