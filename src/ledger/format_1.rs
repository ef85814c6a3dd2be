//! The migration from format 1. It adds columns to `loads`, and fills them from what was stored.

use super::format::Format;
use super::queries::Loads;
use super::records::{EntryOptions, Load, ShownHold, State, short_hash, time_of};
use super::stored;
use super::tables::{INDEXES_SINCE_FORMAT_2, LOADS_SINCE_FORMAT_2, spelled};
use super::updates::{save_sources, set_columns};
use crate::control::names;
use crate::crash::crash_point;
use crate::error::Result;
use crate::target::{Datum, Transaction};
use serde_json::{Value, json};
use std::collections::HashMap;

pub(super) fn migrate(transaction: &mut Transaction) -> Result<()> {
    let loads = Loads::new(transaction.target(), Format::One).all()?;
    add_columns(transaction)?;

    let commit_numbers = number_commits(&loads);
    let deliveries = name_deliveries(&loads);
    for load in &loads {
        let detail = raw_detail(transaction, load.id)?;
        let replace_by = detail["entry"]["replace_by"].as_array();
        let is_by_values = replace_by.is_some_and(|columns| !columns.is_empty());
        let entry_hash = saved_entry_fingerprint(&detail);
        let assignments = vec![
            ("delivery", deliveries[&load.id].as_str().into()),
            ("is_by_values", Datum::Int(is_by_values.into())),
            ("entry_hash", entry_hash.as_deref().into()),
            ("shown_holds", stored::write_holds(&shown_holds(load))?),
            (
                "commit_number",
                commit_numbers.get(&load.id).copied().into(),
            ),
            ("is_hook_due", Datum::Int(is_owed_its_hook(load).into())),
        ];
        set_columns(transaction, load.id, assignments)?;
        // Saving keys `orders (1).csv` under the name of which it is a copy.
        let mut source_names = load.sources.iter().map(|source| source.own_name());
        if source_names.any(|name| names::copy_number(name).is_some()) {
            save_sources(transaction, load)?;
        }
    }

    crash_point("migrating");
    let target = transaction.target();
    for index in INDEXES_SINCE_FORMAT_2 {
        target.execute(&index.create(target.dialect()), &[])?;
    }
    let format = target.own("format");
    target.execute(&format!("UPDATE {format} SET version = 2"), &[])?;
    Ok(())
}

fn add_columns(transaction: &mut Transaction) -> Result<()> {
    let target = transaction.target();
    let dialect = target.dialect();
    let table = target.own("loads");
    for column in LOADS_SINCE_FORMAT_2 {
        let definition = spelled(dialect, column, &[]);
        target.execute(&dialect.add_column(&table, &definition), &[])?;
    }
    Ok(())
}

/// Null for a load that was never staged.
fn raw_detail(transaction: &mut Transaction, load: i64) -> Result<Value> {
    let target = transaction.target();
    let sql = format!("SELECT detail FROM {} WHERE id = @P1", target.own("loads"));
    let rows = target.rows(&sql, &[load.into()])?;
    let text = rows.first().map(|row| row.text("detail"));
    Ok(serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default())
}

/// By load. Within one second, only the loads' own numbers tell the order.
fn number_commits(loads: &[Load]) -> HashMap<i64, i64> {
    let mut commits = Vec::new();
    for load in loads {
        if let Some(time) = &load.committed_at {
            commits.push((time_of(time), load.id));
        }
    }
    commits.sort();
    commits.into_iter().map(|(_, id)| id).zip(1..).collect()
}

/// By load. `loads` are in order, so each comes after the one whose name it takes.
fn name_deliveries(loads: &[Load]) -> HashMap<i64, String> {
    let mut deliveries: HashMap<i64, String> = HashMap::new();
    for load in loads {
        let origin = load.mends.or(load.supersedes);
        let inherited = origin.and_then(|origin| deliveries.get(&origin)).cloned();
        let own = load.loaded_sources().last().map(|source| source.delivery());
        deliveries.insert(load.id, inherited.or(own).unwrap_or_default());
    }
    deliveries
}

/// A file that could not be archived had no hook yet. A member of a zip had its hook at once.
fn is_owed_its_hook(load: &Load) -> bool {
    let mut sources = load.sources.iter();
    load.state == State::Committed
        && sources.any(|source| source.is_pending && source.inside.is_none())
}

/// Format 1 kept the holds of a load only as the sentences of its note.
fn shown_holds(load: &Load) -> Vec<ShownHold> {
    const SENTENCES: [(&str, &str, &str); 5] = [
        ("shrinks", "it would replace ", ""),
        ("behind", "", " comes first and is still open"),
        ("stale", "the later file ", " is already committed"),
        ("orphaned", "these are rejects of load ", ""),
        (
            "removes_mends",
            "it has rejects, and would remove the mended rejects of load ",
            "",
        ),
    ];
    let (State::Held, Some(note)) = (load.state, &load.note) else {
        return Vec::new();
    };
    let mut holds = Vec::new();
    for sentence in note.split("; ") {
        for (kind, start, end) in SENTENCES {
            let Some(middle) = sentence
                .strip_prefix(start)
                .and_then(|rest| rest.strip_suffix(end))
            else {
                continue;
            };
            let about = match kind {
                "behind" | "stale" => middle.to_owned(),
                _ => numbers_in(middle),
            };
            holds.push(ShownHold {
                kind: kind.into(),
                about,
            });
        }
    }
    holds
}

/// `1,500 rows with 7` gives `1500 7`.
fn numbers_in(text: &str) -> String {
    let ungrouped = text.replace(',', "");
    let numbers = ungrouped
        .split(' ')
        .filter(|word| word.parse::<u64>().is_ok());
    Vec::from_iter(numbers).join(" ")
}

/// Format 1 kept the entry as used, and a hash of the entry as saved. The saved one can be told
/// where the two are the same, or differ only in columns that were taken from the table.
fn saved_entry_fingerprint(detail: &Value) -> Option<String> {
    let as_used = detail["entry"].clone();
    let mut without_columns = as_used.clone();
    *without_columns.get_mut("columns")? = json!([]);
    let is_saved = |entry: &Value| detail["saved_entry"] == short_hash(&format!("{entry}None"));
    let mut entry = [as_used, without_columns].into_iter().find(is_saved)?;

    let entry_defaults = json!({
        "match": "", "mode": "append", "key": [], "replace_by": [], "allow_empty": false,
        "when_several": "hold", "max_missing_columns": 0, "max_new_columns": 0,
        "add_new_columns": false, "ignore": [], "keep_raw": false, "columns": [],
    });
    let column_defaults =
        json!({ "nullable": true, "optional": false, "round": false, "trim": false });
    for column in entry["columns"].as_array_mut()? {
        remove_defaults(column, &column_defaults);
    }
    remove_defaults(&mut entry, &entry_defaults);
    Some(EntryOptions(entry).fingerprint(None))
}

fn remove_defaults(options: &mut Value, defaults: &Value) {
    if let Some(options) = options.as_object_mut() {
        options.retain(|key, value| defaults.get(key) != Some(value));
    }
}
