//! Which checks a change needs, and the query of each.

use super::check::{Check, Query};
use super::staged::view_name;
use crate::control::{Lineage, Mode};
use crate::convert::Cause;
use crate::plan::ForeignKey;
use crate::target::change::Change;
use crate::target::spelling::value_names;
use crate::target::sql::joined;
use crate::words::same_name;

/// The checks in the order to run them: a row that an earlier one removes is no duplicate in a later one.
pub fn of(change: &Change) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Some(sql) = &change.entry.check_sql {
        checks.push(site_rule(change, sql));
    }
    if let Some(table) = change.kept_table() {
        for key in &table.foreign_keys {
            if can_check_parents(change, key) {
                checks.push(missing_parents(change, key));
            }
        }
    }
    let unique_keys = unique_keys_at_risk(change);
    if !change.entry.mode.replaces() {
        for key in &unique_keys {
            checks.push(existing_keys(change, key));
        }
    }
    for key in &unique_keys {
        checks.push(repeated_keys(change, key));
    }
    if !change.entry.key.is_empty() {
        checks.push(repeated_keys(change, &change.entry.key));
    }
    checks
}

/// The destination's unique keys that the staged rows could break.
fn unique_keys_at_risk<'a>(change: &Change<'a>) -> Vec<&'a [String]> {
    let Some(table) = change.kept_table() else {
        return Vec::new();
    };
    let keys = table.unique_keys.iter().map(Vec::as_slice);
    keys.filter(|key| are_staged(change, key) && !includes_merge_key(change, key))
        .collect()
}

/// Such a key is unique whenever the merge's own is.
fn includes_merge_key(change: &Change, key: &[String]) -> bool {
    let is_in_key = |own: &String| key.iter().any(|name| same_name(name, own));
    change.entry.mode == Mode::Merge && change.entry.key.iter().all(is_in_key)
}

fn are_staged(change: &Change, columns: &[String]) -> bool {
    columns
        .iter()
        .all(|name| change.staging.column(name).is_some())
}

fn refers_to_own_table(change: &Change, key: &ForeignKey) -> bool {
    key.parent.key() == change.name.key()
}

fn can_check_parents(change: &Change, key: &ForeignKey) -> bool {
    if key.parent_columns.is_empty() || !are_staged(change, &key.columns) {
        return false;
    }
    !refers_to_own_table(change, key) || are_staged(change, &key.parent_columns)
}

fn site_rule(change: &Change, rule: &str) -> Check {
    let sql = change.spelling();
    let dialect = change.dialect;
    let mut columns = vec![format!("{} AS etl_line", sql.place("s"))];
    for (index, column) in change.staging.columns.iter().enumerate() {
        if column.lineage != Some(Lineage::Line) {
            let value = dialect.staged("s", change.staging, index);
            columns.push(format!("{value} AS {}", dialect.quote(&column.name)));
        }
    }
    let columns = columns.join(", ");
    let select = format!("SELECT {columns} FROM {} s", sql.staging_table());
    let view = dialect.quote_own(&view_name(change.load));
    Check {
        cause: Cause::Rule,
        query: Query::Rule {
            create_view: dialect.create_view(&view, &select),
            sql: rule.replace("{staging}", &view),
            drop_view: format!("DROP VIEW {view}"),
        },
    }
}

fn missing_parents(change: &Change, key: &ForeignKey) -> Check {
    let sql = change.spelling();
    let dialect = change.dialect;
    let mut rows = format!("{} s", sql.staging_table());
    let mut conditions = vec![sql.all_filled(&key.columns)];

    // Where a table refers to itself, a parent may come in the same load. In a replacement it must.
    let parent_may_be_staged = refers_to_own_table(change, key);
    let parent_must_be_staged = parent_may_be_staged && change.entry.mode.replaces();
    if !parent_must_be_staged {
        let same = joined(key.pairs(), " AND ", |(own, parent)| {
            format!("p.{} = {}", dialect.quote(parent), sql.comparable("s", own))
        });
        rows += &format!(" LEFT JOIN {} p ON {same}", dialect.table(&key.parent));
        let first = dialect.quote(&key.parent_columns[0]);
        conditions.push(format!("p.{first} IS NULL"));
    }
    if parent_may_be_staged {
        let same = joined(key.pairs(), " AND ", |(own, parent)| {
            let parent = sql.comparable("o", parent);
            format!("{parent} = {}", sql.comparable("s", own))
        });
        rows += &format!(" LEFT JOIN {} o ON {same}", sql.staging_table());
        conditions.push(format!("{} IS NULL", sql.place("o")));
    }
    rows += &format!(" WHERE {}", conditions.join(" AND "));
    key_check(change, Cause::NoParent, &key.columns, &rows)
}

fn existing_keys(change: &Change, key: &[String]) -> Check {
    let sql = change.spelling();
    let mut clashes = joined(key, " AND ", |name| column_clashes(change, name));

    // A row that the commit overwrites or removes is in nobody's way.
    let is_leaving = if change.entry.mode == Mode::Merge {
        Some(sql.same_key(&change.entry.key))
    } else {
        change.rows_to_remove("d")
    };
    if let Some(is_leaving) = is_leaving {
        // NOT would lose the rows for which the condition is NULL.
        clashes += &format!(" AND CASE WHEN {is_leaving} THEN 0 ELSE 1 END = 1");
    }
    let staging = sql.staging_table();
    let destination = sql.destination();
    let rows = format!("{staging} s WHERE EXISTS (SELECT 1 FROM {destination} d WHERE {clashes})");
    key_check(change, Cause::ExistingKey, key, &rows)
}

/// The condition that a unique index takes a column of `d` and of `s` for the same.
fn column_clashes(change: &Change, name: &str) -> String {
    let sql = change.spelling();
    let old = format!("d.{}", sql.column(name));
    let new = sql.comparable("s", name);
    let staged = change.staging.column(name);
    let may_be_null = staged.is_some_and(|column| !column.required);
    if may_be_null && change.dialect.nulls_clash() {
        format!("({old} = {new} OR ({old} IS NULL AND {new} IS NULL))")
    } else {
        format!("{old} = {new}")
    }
}

/// A check that every staged row of `FROM {rows}` fails.
fn key_check(change: &Change, cause: Cause, key: &[String], rows: &str) -> Check {
    let sql = change.spelling();
    let place = sql.place("s");
    let values = sql.values("s", key);
    Check {
        cause,
        query: Query::Key {
            columns: key.to_vec(),
            sql: format!("SELECT {place}, {values} FROM {rows} ORDER BY 1"),
            probe: None,
        },
    }
}

/// The first row with a key passes, and the later ones fail.
fn repeated_keys(change: &Change, key: &[String]) -> Check {
    let sql = change.spelling();
    let place = sql.place("s");
    let columns = sql.comparables("s", key);
    let mut rows = format!("{} s", sql.staging_table());
    if !change.dialect.nulls_clash() {
        rows += &format!(" WHERE {}", sql.all_filled(key));
    }

    let values = sql.values("s", key);
    let turn = format!("ROW_NUMBER() OVER (PARTITION BY {columns} ORDER BY {place})");
    let numbered = format!("SELECT {place} AS place, {values}, {turn} AS turn FROM {rows}");
    let names = value_names(key.len());

    let count = change.dialect.count();
    let repeats = format!("SELECT 1 AS one FROM {rows} GROUP BY {columns} HAVING {count} > 1");
    Check {
        cause: Cause::RepeatedKey,
        query: Query::Key {
            columns: key.to_vec(),
            sql: format!("SELECT place, {names} FROM ({numbered}) n WHERE turn > 1 ORDER BY 1"),
            probe: Some(format!("SELECT {count} FROM ({repeats}) n")),
        },
    }
}
