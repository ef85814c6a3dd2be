//! The commented example that a new configuration starts as.

use super::database::Database;
use super::settings::Config;
use crate::error::{Error, Result};
use std::path::Path;

pub const EXAMPLE: &str = include_str!("../../config.example.toml");

/// Writes a commented configuration to `path`, and makes the folders that it names.
pub fn write_new(path: &Path, landing: &Path, target: &Database) -> Result<Config> {
    let text = example_for(landing, target);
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

fn example_for(landing: &Path, target: &Database) -> String {
    let landing = setting("landing", &landing.to_string_lossy());
    let target = match target {
        Database::Sqlite(path) => setting("sqlite", &path.to_string_lossy()),
        Database::SqlServer(connection) => setting("sql_server", connection),
    };
    EXAMPLE
        .replacen("landing = \"landing\"", &landing, 1)
        .replacen("sqlite = \"landfall.db\"", &target, 1)
}

fn setting(key: &str, text: &str) -> String {
    format!("{key} = {}", toml::Value::from(text))
}
