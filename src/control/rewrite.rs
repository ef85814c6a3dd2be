//! Writes an entry over its older self key by key, so that comments and layout survive.

use super::column::Column;
use super::entry::Entry;
use serde::Serialize;
use toml_edit::ser::ValueSerializer;
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Table, TableLike, Value};

const COLUMNS: &str = "columns";
/// What comes before each column in a list that has one on a line.
const NEW_LINE: &str = "\n  ";

/// The entry written afresh.
pub(super) fn table_of(entry: &Entry) -> Table {
    let mut table = Table::new();
    update(&mut table, &Entry::default(), entry);
    table
}

/// Changes in `table` only what differs between `old` and `new`.
pub(super) fn update(table: &mut Table, old: &Entry, new: &Entry) {
    update_keys(table, &options_of(old), &options_of(new));
    if old.columns == new.columns {
        return;
    }
    let changes = column_changes(&old.columns, &new.columns);
    match table.get_mut(COLUMNS) {
        Some(Item::ArrayOfTables(tables)) => update_column_tables(tables, &changes),
        Some(item) => {
            let written = item.as_array().cloned().unwrap_or_default();
            *item = Item::Value(column_list(&written, &changes).into());
        }
        None => {
            let list = column_list(&Array::new(), &changes);
            table.insert(COLUMNS, Item::Value(list.into()));
        }
    }
}

/// The options that differ from their defaults, without the columns.
pub(super) fn options_of(entry: &Entry) -> InlineTable {
    let mut options = changed_keys(entry, &Entry::default(), &[]);
    options.remove(COLUMNS);
    options
}

/// One of the new entry's columns, and which of the old entry's it was.
struct ColumnChange<'a> {
    new: &'a Column,
    old: Option<&'a Column>,
    old_index: Option<usize>,
}

impl ColumnChange<'_> {
    fn apply(&self, written: &mut dyn TableLike) {
        let old = self.old.map(column_options).unwrap_or_default();
        update_keys(written, &old, &column_options(self.new));
    }
}

/// Columns go by place where their number is the same, so that a renamed one keeps its comment.
fn column_changes<'a>(old: &'a [Column], new: &'a [Column]) -> Vec<ColumnChange<'a>> {
    let mut changes = Vec::new();
    for (index, column) in new.iter().enumerate() {
        let old_index = if old.len() == new.len() {
            Some(index)
        } else {
            old.iter().position(|former| former.name == column.name)
        };
        changes.push(ColumnChange {
            new: column,
            old: old_index.map(|index| &old[index]),
            old_index,
        });
    }
    changes
}

/// For columns that are written as `[[entry.columns]]`.
fn update_column_tables(tables: &mut ArrayOfTables, changes: &[ColumnChange]) {
    let written = std::mem::take(tables);
    // Tables with one position are written in the order that they are pushed.
    let position = written.get(0).and_then(Table::position);
    for change in changes {
        let kept = change.old_index.and_then(|index| written.get(index));
        let mut table = kept.cloned().unwrap_or_default();
        change.apply(&mut table);
        table.set_position(position);
        tables.push(table);
    }
}

/// For columns that are written as `columns = [...]`, or not yet at all.
fn column_list(written: &Array, changes: &[ColumnChange]) -> Array {
    let has_one_a_line = written.is_empty() || written.to_string().contains('\n');
    let space_before = if has_one_a_line { NEW_LINE } else { " " };
    let mut list = written.clone();
    list.clear();
    for change in changes {
        let kept = change.old_index.and_then(|index| written.get(index));
        let value = match kept {
            Some(Value::InlineTable(kept)) => {
                let mut column = kept.clone();
                if change.old != Some(change.new) {
                    change.apply(&mut column);
                    column.fmt();
                }
                Value::from(column)
            }
            _ => Value::from(column_options(change.new)).decorated(space_before, ""),
        };
        list.push_formatted(value);
    }
    if written.is_empty() {
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    keep_last_comment_on_its_line(&mut list, written.len());
    list
}

/// A comment after the last column belongs to the list's end, and would move down with it.
fn keep_last_comment_on_its_line(list: &mut Array, old_length: usize) {
    let trailing = list.trailing().as_str().unwrap_or("").trim_end().to_owned();
    if trailing.contains('#')
        && let Some(first_new) = list.get_mut(old_length)
    {
        first_new.decor_mut().set_prefix(trailing + NEW_LINE);
        list.set_trailing("\n");
    }
}

fn update_keys(written: &mut dyn TableLike, old: &InlineTable, new: &InlineTable) {
    for (key, _) in old {
        if !new.contains_key(key) {
            written.remove(key);
        }
    }
    for (key, value) in new {
        if !has_same(old, key, value) {
            set_keeping_comment(written, key, value.clone());
        }
    }
}

fn set_keeping_comment(written: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(Item::Value(old)) = written.get_mut(key) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        value.decor_mut().clear();
        written.insert(key, Item::Value(value));
    }
}

fn column_options(column: &Column) -> InlineTable {
    let plain = Column::new(&column.name, column.sql_type);
    changed_keys(column, &plain, Column::REQUIRED_KEYS)
}

/// The keys of `value` that differ from those of `default`, and those named in `always`.
fn changed_keys<T: Serialize>(value: &T, default: &T, always: &[&str]) -> InlineTable {
    let default = keys_of(default);
    let mut keys = keys_of(value);
    keys.retain(|key, value| always.contains(&key) || !has_same(&default, key, value));
    keys
}

fn keys_of(value: &impl Serialize) -> InlineTable {
    match value.serialize(ValueSerializer::new()) {
        Ok(Value::InlineTable(keys)) => keys,
        _ => InlineTable::new(),
    }
}

/// TOML values can be compared only by their spelling.
fn has_same(table: &InlineTable, key: &str, value: &Value) -> bool {
    let known = table.get(key);
    known.is_some_and(|known| known.to_string() == value.to_string())
}
