//! An entry as TOML: shown, edited as text, and written over its older self key by key.

use super::{Column, Entry, slips};
use serde::Serialize;
use std::path::Path;
use toml_edit::{Array, InlineTable, Item, Table, TableLike, Value};

/// The entry as it would stand in the control file.
pub fn text_of(entry: &Entry) -> String {
    format!("[[entry]]\n{}", table_of(entry))
}

/// `entry` as `text` now describes it.
pub fn with_text(entry: &Entry, text: &str, folder: &Path) -> Result<Entry, String> {
    let text = text.replacen("[[entry]]", "", 1);
    let line = |error: &toml::de::Error| {
        1 + text
            .bytes()
            .take(error.span().map_or(0, |span| span.start))
            .filter(|byte| *byte == b'\n')
            .count()
    };
    let edited = toml::from_str(&text)
        .map_err(|error| format!("line {}: {}", line(&error), slips::explain(&error, &[])))?;
    checked(entry, edited, folder)
}

/// One option as the operator would type it; empty when it has its default.
pub fn option(entry: &Entry, key: &str) -> String {
    match settings(entry, &Entry::default()).get(key) {
        Some(Value::String(text))
            if !text.value().trim().is_empty() && !text.value().contains(char::is_control) =>
        {
            text.value().clone()
        }
        Some(Value::String(text)) => serde_json::Value::from(text.value().as_str()).to_string(),
        Some(value) => value.to_string().trim().to_owned(),
        None => String::new(),
    }
}

/// `entry` with one option set from what was typed: TOML, a bare word, or a list of bare words. Nothing is the default.
pub fn with_option(entry: &Entry, key: &str, typed: &str, folder: &Path) -> Result<Entry, String> {
    let words = Value::Array(typed.split(',').map(str::trim).collect());
    let readings = [
        typed.parse::<Value>().ok(),
        Some(Value::from(typed)),
        Some(words),
    ];
    let mut problem = None;
    for reading in readings.into_iter().flatten() {
        let mut table = table_of(entry);
        if typed.is_empty() {
            table.remove(key);
        } else {
            table.insert(key, Item::Value(reading));
        }
        match toml::from_str::<Entry>(&table.to_string()) {
            Ok(mut edited) => {
                // A merge and its key can only be set together, so each implies the other.
                match key {
                    "key" if edited.key.is_empty() => edited.mode = super::Mode::Append,
                    "key" => edited.mode = super::Mode::Merge,
                    "mode" if edited.mode != super::Mode::Merge => edited.key.clear(),
                    "mode" if edited.key.is_empty() => {
                        return Err("set `key` to make this a merge".into());
                    }
                    _ => {}
                }
                return checked(entry, edited, folder);
            }
            Err(error) => _ = problem.get_or_insert(slips::explain(&error, &[])),
        }
    }
    Err(problem.unwrap_or_default())
}

fn checked(before: &Entry, mut edited: Entry, folder: &Path) -> Result<Entry, String> {
    edited.origin = before.origin.clone();
    edited.read_format_file(folder)?;
    edited
        .validate()
        .map(|()| edited)
        .map_err(|(_, problem)| problem)
}

pub(super) fn table_of(entry: &Entry) -> Table {
    let mut table = Table::new();
    update(&mut table, &Entry::default(), entry);
    table
}

/// Changes in `table` only what differs between `old` and `new`.
pub(super) fn update(table: &mut Table, old: &Entry, new: &Entry) {
    let options = |entry: &Entry| {
        let mut options = settings(entry, &Entry::default());
        options.remove("columns");
        options
    };
    update_keys(table, &options(old), &options(new));
    if old.columns == new.columns {
        return;
    }
    // Columns keep their place where their number is the same, so that a renamed one keeps its comment.
    let former = |index: usize| match old.columns.len() == new.columns.len() {
        true => Some(index),
        false => old
            .columns
            .iter()
            .position(|column| column.name == new.columns[index].name),
    };
    let changed = |target: &mut dyn TableLike, index: usize| {
        let before = former(index)
            .map(|former| column_settings(&old.columns[former]))
            .unwrap_or_default();
        update_keys(target, &before, &column_settings(&new.columns[index]));
    };
    if let Some(tables) = table
        .get_mut("columns")
        .and_then(Item::as_array_of_tables_mut)
    {
        let place = tables.iter().next().and_then(Table::position);
        let written = std::mem::take(tables);
        for index in 0..new.columns.len() {
            let mut column = former(index)
                .and_then(|former| written.get(former))
                .cloned()
                .unwrap_or_default();
            changed(&mut column, index);
            column.set_position(place);
            tables.push(column);
        }
        return;
    }
    let written = table
        .get("columns")
        .and_then(Item::as_array)
        .cloned()
        .unwrap_or_default();
    let one_a_line = written.is_empty() || written.to_string().contains('\n');
    let mut array = written.clone();
    array.clear();
    for index in 0..new.columns.len() {
        let kept = former(index)
            .and_then(|former| written.get(former))
            .and_then(Value::as_inline_table)
            .cloned();
        let column = match kept {
            Some(mut column) => {
                if former(index).map(|former| &old.columns[former]) != Some(&new.columns[index]) {
                    changed(&mut column, index);
                    column.fmt();
                }
                Value::from(column)
            }
            None => Value::from(column_settings(&new.columns[index]))
                .decorated(if one_a_line { "\n  " } else { " " }, ""),
        };
        array.push_formatted(column);
    }
    if written.is_empty() {
        array.set_trailing_comma(true);
        array.set_trailing("\n");
    }
    keep_comment_on_its_line(&mut array, written.len());
    match table.get_mut("columns") {
        Some(item) => *item = Item::Value(array.into()),
        None => _ = table.insert("columns", Item::Value(array.into())),
    }
}

/// A comment after the last column belongs to the array's end, and would move down with it.
fn keep_comment_on_its_line(array: &mut Array, old_length: usize) {
    let trailing = array.trailing().as_str().unwrap_or("").to_owned();
    if trailing.contains('#')
        && let Some(first_new) = array.get_mut(old_length)
    {
        first_new
            .decor_mut()
            .set_prefix(format!("{}\n  ", trailing.trim_end()));
        array.set_trailing("\n");
    }
}

fn update_keys(target: &mut dyn TableLike, old: &InlineTable, new: &InlineTable) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        target.remove(key);
    }
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(key).map(Value::to_string) != Some(value.to_string()))
    {
        let mut value = value.clone();
        value.decor_mut().clear();
        match target.get_mut(key).and_then(Item::as_value_mut) {
            Some(written) => {
                *value.decor_mut() = written.decor().clone();
                *written = value;
            }
            None => _ = target.insert(key, Item::Value(value)),
        }
    }
}

fn column_settings(column: &Column) -> InlineTable {
    let other_type = if column.sql_type.is_text() {
        crate::convert::SqlType::Bit
    } else {
        crate::convert::SqlType::LONG_TEXT
    };
    settings(column, &Column::new("", other_type))
}

/// The keys of `value` that differ from those of `default`.
fn settings<T: Serialize>(value: &T, default: &T) -> InlineTable {
    let keys = |value: &T| {
        value
            .serialize(toml_edit::ser::ValueSerializer::new())
            .ok()
            .and_then(|value| value.as_inline_table().cloned())
    };
    let (mut keys, default) = (
        keys(value).unwrap_or_default(),
        keys(default).unwrap_or_default(),
    );
    keys.retain(|key, value| default.get(key).map(Value::to_string) != Some(value.to_string()));
    keys
}
