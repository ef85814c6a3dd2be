//! The commented example that a new configuration starts as.

use super::database::Database;
use super::settings::Config;
use crate::error::{Error, Result};
use crate::source::Encoding;
use std::path::Path;

pub const EXAMPLE: &str = include_str!("../../config.example.toml");

/// Writes a commented configuration to `path`, and makes the folders that it names.
pub fn write_new(path: &Path, landing: &Path, target: &Database) -> Result<Config> {
    let text = example_for(landing, target, system_code_page());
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

fn example_for(landing: &Path, target: &Database, code_page: Option<Encoding>) -> String {
    let landing = setting("landing", &landing.to_string_lossy());
    let target = match target {
        Database::Sqlite(path) => setting("sqlite", &path.to_string_lossy()),
        Database::SqlServer(connection) => setting("sql_server", connection),
    };
    let text = EXAMPLE
        .replacen("landing = \"landing\"", &landing, 1)
        .replacen("sqlite = \"landfall.db\"", &target, 1);
    match code_page {
        Some(code_page) => {
            let stated = setting("code_page", &code_page.label());
            text.replacen("# code_page = \"windows-1252\"", &stated, 1)
        }
        None => text,
    }
}

/// The page in which this system's programs save text that is not Unicode.
#[cfg(windows)]
fn system_code_page() -> Option<Encoding> {
    // SAFETY: this is the function's signature, and it only returns a number.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetACP() -> u32;
    }
    let code_page = Encoding::named(&GetACP().to_string()).ok()?;
    if code_page.is_unicode() {
        return None;
    }
    Some(code_page)
}

/// Other systems have none, and one that was made up would garble files unasked.
#[cfg(not(windows))]
fn system_code_page() -> Option<Encoding> {
    None
}

fn setting(key: &str, text: &str) -> String {
    format!("{key} = {}", toml::Value::from(text))
}
