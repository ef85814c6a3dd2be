//! The settings in `landfall.toml`.

mod sections;

pub use sections::{ControlTable, ExistingTables, Section};

use crate::control::slips;
use crate::convert::DateOrder;
use crate::error::{Error, Result};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FILE_NAME: &str = "landfall.toml";
pub const EXAMPLE: &str = include_str!("../../config.example.toml");

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub landing: PathBuf,
    pub archive: PathBuf,
    pub control: PathBuf,
    pub log: PathBuf,
    pub include: Vec<String>,
    #[serde(deserialize_with = "duration")]
    pub settle: Duration,
    pub date_order: Option<DateOrder>,
    /// A program and its arguments.
    pub on_commit: Vec<String>,
    pub on_hold: Vec<String>,
    pub target: Database,
    #[serde(skip)]
    pub control_table: Option<Section<ControlTable>>,
    #[serde(skip)]
    pub existing_tables: Option<Section<ExistingTables>>,
    /// The file that the settings are from, if there is one.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// Files are copied to the archive, not moved: nobody has said that this folder is Landfall's to empty.
    #[serde(skip)]
    pub keep_files: bool,
    #[serde(skip)]
    pub read_only: bool,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Database {
    Sqlite(PathBuf),
    SqlServer(String),
}

/// A connection string may hold a password.
impl std::fmt::Debug for Database {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Sqlite(path) => write!(out, "Sqlite({path:?})"),
            Self::SqlServer(_) => out.write_str("SqlServer"),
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

impl Config {
    /// Reads `path`, or `landfall.toml` in the current folder, or takes the defaults.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let file = path.unwrap_or(Path::new(FILE_NAME));
        match slips::read(file)? {
            Some(text) => Self::parse(file, &text),
            None if path.is_some() => {
                Err(Error::Setup(format!("{}: no such file", file.display())))
            }
            None => Ok(Self {
                keep_files: true,
                ..Self::default()
            }),
        }
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let slip = |error| {
            Error::Setup(
                slips::TomlFile::new(file, text)
                    .explain(&error, &["control_table", "existing_tables"]),
            )
        };
        let mut document = toml::de::DeTable::parse(text).map_err(slip)?;
        let control_table = Section::take(&mut document, file, text)?;
        let existing_tables = Section::take(&mut document, file, text)?;
        let config = Self::deserialize(toml::de::Deserializer::from(document)).map_err(slip)?;
        if let Some(error) = config
            .include
            .iter()
            .find_map(|mask| globset::Glob::new(mask).err())
        {
            return Err(Error::Setup(slips::TomlFile::new(file, text).at_word(
                "include",
                0..text.len(),
                &error.to_string(),
            )));
        }
        let folder = file.parent().unwrap_or(Path::new(""));
        let target = match &config.target {
            Database::Sqlite(path) => Database::Sqlite(folder.join(path)),
            server => server.clone(),
        };
        let [landing, archive, control, log] = [
            &config.landing,
            &config.archive,
            &config.control,
            &config.log,
        ]
        .map(|path| folder.join(path));
        Ok(Self {
            landing,
            archive,
            control,
            log,
            target,
            control_table,
            existing_tables,
            file: Some(file.to_owned()),
            ..config
        })
    }

    /// Looks at another folder than the configured one, and leaves its files in place.
    pub fn with_landing(self, folder: PathBuf) -> Self {
        let same = folder.canonicalize().ok() == self.landing.canonicalize().ok();
        Self {
            keep_files: self.keep_files || !same,
            landing: folder,
            ..self
        }
    }
}

/// Writes a commented configuration to `path`, and makes the folders that it names.
pub fn write_new(path: &Path, landing: &Path, target: &Database) -> Result<Config> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let target = match target {
        Database::Sqlite(path) => format!("sqlite = {}", quoted(&path.to_string_lossy())),
        Database::SqlServer(connection) => format!("sql_server = {}", quoted(connection)),
    };
    let landing = format!("landing = {}", quoted(&landing.to_string_lossy()));
    let text = EXAMPLE
        .replacen("landing = \"landing\"", &landing, 1)
        .replacen("sqlite = \"landfall.db\"", &target, 1);
    let config = Config::parse(path, &text)?;
    if path.exists() {
        return Err(Error::Setup(format!("{} is already there", path.display())));
    }
    for folder in [&config.landing, &config.archive] {
        std::fs::create_dir_all(folder).map_err(|error| Error::setup(folder, error))?;
    }
    std::fs::write(path, text).map_err(|error| Error::setup(path, error))?;
    Ok(config)
}

fn duration<'de, D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Duration, D::Error> {
    humantime::parse_duration(&String::deserialize(input)?)
        .map_err(|_| serde::de::Error::custom("expected a time such as \"5s\" or \"2min\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(text: &str) -> String {
        Config::parse(Path::new("landfall.toml"), text)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn the_example_shows_the_defaults() {
        assert_eq!(
            Config {
                file: None,
                ..Config::parse(Path::new(FILE_NAME), EXAMPLE).unwrap()
            },
            Config::default()
        );
    }

    #[test]
    fn every_commented_setting_of_the_example_is_valid() {
        let setting = regex::Regex::new(r"(?m)^# (\[[a-z_.]+\]$|[a-zA-Z_]+ = )").unwrap();
        let config = Config::parse(
            Path::new(FILE_NAME),
            &setting
                .replace_all(EXAMPLE, "$1")
                .replace("sqlite = ", "# "),
        )
        .unwrap();
        assert!(
            config.control_table.is_some()
                && config.existing_tables.is_some()
                && !config.on_commit.is_empty()
        );
    }

    #[test]
    fn a_slip_is_reported_with_its_line_and_the_nearest_word() {
        assert_eq!(
            problem("\nlandng = \"in\""),
            "landfall.toml:2: unknown setting `landng`; did you mean `landing`?"
        );
        assert_eq!(
            problem("[control_table]\nname = \"t\"\nverson = \"1\""),
            "landfall.toml:3: unknown setting `verson`; did you mean `version`?"
        );
        assert_eq!(
            problem("[existing_tables]\nmode = \"replce\""),
            "landfall.toml:2: unknown value `replce`; did you mean `replace`?"
        );
        assert_eq!(
            problem("[existing_tables]"),
            "landfall.toml:1: [existing_tables] needs a `mode`"
        );
    }

    #[test]
    fn a_slip_never_quotes_the_connection_string() {
        assert!(!problem("[target]\nsql_server = \"Server=a;Password=hunter2").contains("hunter2"));
        assert!(
            !problem("[target]\nsqlserver = \"Server=a;Password=hunter2\"").contains("hunter2")
        );
    }
}
