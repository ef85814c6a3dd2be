//! Reads `landfall.toml`.

use super::database::Database;
use super::sections::{ControlTable, ExistingTables, Section, SectionKeys};
use crate::control::slips::{self, TomlFile};
use crate::convert::DateOrder;
use crate::error::{Error, Result};
use crate::source::Encoding;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml::de::{DeTable, Deserializer};

pub const FILE_NAME: &str = "landfall.toml";

/// `config.example.toml` explains each setting.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub landing: PathBuf,
    pub archive: PathBuf,
    pub control: PathBuf,
    pub log: PathBuf,
    /// Patterns for the landing folder's files that are looked at.
    pub include: Vec<String>,
    /// How long a file must have been left alone to count as arrived.
    #[serde(deserialize_with = "duration")]
    pub settle: Duration,
    pub date_order: Option<DateOrder>,
    #[serde(deserialize_with = "code_page")]
    pub code_page: Option<Encoding>,
    /// A program and its arguments.
    pub on_commit: Vec<String>,
    pub on_hold: Vec<String>,
    pub target: Database,

    // These two mix their own keys with entry options, so they are read apart.
    #[serde(skip)]
    pub control_table: Option<Section<ControlTable>>,
    #[serde(skip)]
    pub existing_tables: Option<Section<ExistingTables>>,

    /// The file that the settings are from, if there is one.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// Files are copied to the archive, not moved: nobody has said that Landfall may empty the folder.
    #[serde(skip)]
    pub keep_files: bool,
    #[serde(skip)]
    pub read_only: bool,
}

impl Config {
    /// Reads `path`, or `landfall.toml` in the current folder, or takes the defaults.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let file = path.unwrap_or(Path::new(FILE_NAME));
        if let Some(text) = slips::read(file)? {
            return Self::parse(file, &text);
        }
        if path.is_some() {
            return Err(Error::Setup(format!("{}: no such file", file.display())));
        }
        Ok(Self {
            keep_files: true,
            ..Self::default()
        })
    }

    /// `text` is that of the file at `path`, whose folder the paths in it are relative to.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let file = TomlFile::new(path, text);
        let sections = [ControlTable::SECTION, ExistingTables::SECTION];
        let slip = |error| Error::Setup(file.explain(&error, &sections));

        let mut document = DeTable::parse(text).map_err(slip)?;
        let control_table = Section::take(document.get_mut(), &file)?;
        let existing_tables = Section::take(document.get_mut(), &file)?;
        let mut config = Self::deserialize(Deserializer::from(document)).map_err(slip)?;
        for pattern in &config.include {
            if let Err(error) = globset::Glob::new(pattern) {
                let problem = file.at_word("include", 0..text.len(), &error.to_string());
                return Err(Error::Setup(problem));
            }
        }

        config.control_table = control_table;
        config.existing_tables = existing_tables;
        config.file = Some(path.to_owned());
        if let Some(folder) = path.parent() {
            config.resolve_paths(folder);
        }
        Ok(config)
    }

    /// Looks at another folder than the configured one, and leaves its files in place.
    pub fn with_landing(mut self, folder: PathBuf) -> Self {
        let is_configured = folder.canonicalize().ok() == self.landing.canonicalize().ok();
        if !is_configured {
            self.keep_files = true;
        }
        self.landing = folder;
        self
    }

    fn resolve_paths(&mut self, folder: &Path) {
        self.landing = folder.join(&self.landing);
        self.archive = folder.join(&self.archive);
        self.control = folder.join(&self.control);
        self.log = folder.join(&self.log);
        if let Database::Sqlite(path) = &mut self.target {
            *path = folder.join(&*path);
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            landing: "landing".into(),
            archive: "archive".into(),
            control: "control.toml".into(),
            log: "landfall.log".into(),
            include: vec!["*".into()],
            settle: Duration::from_secs(5),
            date_order: None,
            code_page: None,
            on_commit: Vec::new(),
            on_hold: Vec::new(),
            target: Database::Sqlite("landfall.db".into()),
            control_table: None,
            existing_tables: None,
            file: None,
            keep_files: false,
            read_only: false,
        }
    }
}

fn code_page<'de, D: serde::Deserializer<'de>>(
    input: D,
) -> std::result::Result<Option<Encoding>, D::Error> {
    let label = String::deserialize(input)?;
    let code_page = Encoding::code_page_named(&label).map_err(serde::de::Error::custom)?;
    Ok(Some(code_page))
}

fn duration<'de, D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Duration, D::Error> {
    let text = String::deserialize(input)?;
    humantime::parse_duration(&text)
        .map_err(|_| serde::de::Error::custom("expected a time such as \"5s\" or \"2min\""))
}
