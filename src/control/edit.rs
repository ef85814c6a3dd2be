//! An entry as the operator reads and types it: as a whole, or one option at a time.

use super::entry::Entry;
use super::mode::Mode;
use super::rewrite::{options_of, table_of};
use super::slips::{self, TomlFile};
use super::validation::validate;
use std::path::Path;
use toml_edit::{Item, Table, Value};

const HEADER: &str = "[[entry]]";

/// The entry as it would stand in the control file.
pub fn text_of(entry: &Entry) -> String {
    format!("{HEADER}\n{}", table_of(entry))
}

/// `entry` as `text` describes it. `folder` is what the path of a format file is relative to.
pub fn with_text(entry: &Entry, text: &str, folder: &Path) -> Result<Entry, String> {
    let text = text.replacen(HEADER, "", 1);
    match toml::from_str(&text) {
        Ok(edited) => finish(entry, edited, folder),
        Err(error) => {
            let line = TomlFile::new(folder, &text).line_at(slips::offset_of(&error));
            Err(format!("line {line}: {}", slips::explain(&error, &[])))
        }
    }
}

/// One option as the operator would type it; empty when it has its default.
pub fn option(entry: &Entry, key: &str) -> String {
    match options_of(entry).get(key) {
        Some(Value::String(text)) => as_typed(text.value()),
        Some(value) => value.to_string().trim().to_owned(),
        None => String::new(),
    }
}

/// `entry` with one option set from what was typed: TOML, a bare word, or a list of bare words.
/// Typing nothing gives the option its default.
pub fn with_option(entry: &Entry, key: &str, typed: &str, folder: &Path) -> Result<Entry, String> {
    let mut edited = read_option(table_of(entry), key, typed)?;
    keep_merge_and_key_together(&mut edited, key)?;
    finish(entry, edited, folder)
}

/// Text goes without quotes, unless it could not be seen or would not fit on a line.
fn as_typed(text: &str) -> String {
    if text.trim().is_empty() || text.contains(char::is_control) {
        // JSON's escapes are TOML's too, and unlike TOML it always keeps to one line.
        serde_json::Value::from(text).to_string()
    } else {
        text.to_owned()
    }
}

/// Takes the first reading of `typed` that the option accepts.
fn read_option(mut table: Table, key: &str, typed: &str) -> Result<Entry, String> {
    if typed.is_empty() {
        table.remove(key);
        return entry_of(&table);
    }
    let mut readings = Vec::new();
    if let Ok(value) = typed.parse::<Value>() {
        readings.push(value);
    }
    readings.push(Value::from(typed));
    readings.push(Value::Array(typed.split(',').map(str::trim).collect()));

    let mut first_problem = None;
    for reading in readings {
        table.insert(key, Item::Value(reading));
        match entry_of(&table) {
            Ok(entry) => return Ok(entry),
            Err(problem) => first_problem = first_problem.or(Some(problem)),
        }
    }
    Err(first_problem.unwrap_or_default())
}

fn entry_of(table: &Table) -> Result<Entry, String> {
    toml::from_str(&table.to_string()).map_err(|error| slips::explain(&error, &[]))
}

/// Neither is valid without the other, and only one is typed at a time.
fn keep_merge_and_key_together(entry: &mut Entry, typed_option: &str) -> Result<(), String> {
    match typed_option {
        "key" if entry.key.is_empty() => entry.mode = Mode::Append,
        "key" => entry.mode = Mode::Merge,
        "mode" if entry.mode != Mode::Merge => entry.key.clear(),
        "mode" if entry.key.is_empty() => return Err("set `key` to make this a merge".into()),
        _ => {}
    }
    Ok(())
}

/// Gives `edited` what its text does not say, and checks it.
fn finish(before: &Entry, mut edited: Entry, folder: &Path) -> Result<Entry, String> {
    edited.origin = before.origin.clone();
    edited.read_format_file(folder)?;
    validate(&edited).map_err(|flaw| flaw.problem)?;
    Ok(edited)
}
