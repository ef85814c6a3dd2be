//! The ledger's tables. `docs/ledger.md` describes them; a change to one is a new format version.

use crate::convert::{Length, SqlType};
use crate::target::{SqlDialect, joined};

pub const FORMAT_VERSION: i64 = 1;

const NUMBER: SqlType = SqlType::BigInt;
const WORD: SqlType = SqlType::nvarchar(Length::Of(64));
const NAME: SqlType = SqlType::nvarchar(Length::Of(400));
/// The longest that a bulk load can carry safely.
const LINE: SqlType = SqlType::nvarchar(Length::Of(2000));
const LONG: SqlType = SqlType::LONG_TEXT;

const LOADS: [(&str, SqlType); 21] = [
    ("entry", NAME),
    ("table_name", NAME),
    ("mode", WORD),
    ("state", WORD),
    ("note", LONG),
    ("started_by", NAME),
    ("started_at", WORD),
    ("committed_by", NAME),
    ("committed_at", WORD),
    ("rows_read", NUMBER),
    ("rows_staged", NUMBER),
    ("rows_rejected", NUMBER),
    ("records_skipped", NUMBER),
    ("rows_inserted", NUMBER),
    ("rows_updated", NUMBER),
    ("rows_removed", NUMBER),
    ("stage_ms", NUMBER),
    ("commit_ms", NUMBER),
    ("supersedes", NUMBER),
    ("mends", NUMBER),
    ("detail", LONG),
];
const SOURCES: [(&str, SqlType); 13] = [
    ("load_id", NUMBER),
    ("part", NUMBER),
    ("name", LONG),
    ("inside", LONG),
    ("name_key", WORD),
    ("size", NUMBER),
    ("hash", WORD),
    ("stamp", NAME),
    ("is_loaded", NUMBER),
    ("is_kept", NUMBER),
    ("archive_path", LONG),
    ("is_pending", NUMBER),
    ("rejected_lines", LONG),
];
/// `number` comes last because a bulk load fills it from each row's place.
pub(super) const ERRORS: [(&str, SqlType); 12] = [
    ("load_id", NUMBER),
    ("part", NUMBER),
    ("line", NUMBER),
    ("field", NUMBER),
    ("column_name", LINE),
    ("value", LINE),
    ("expected", WORD),
    ("cause", WORD),
    ("reason", LINE),
    ("group_number", NUMBER),
    ("number_in_group", NUMBER),
    ("number", NUMBER),
];
const CORRECTIONS: [(&str, SqlType); 7] = [
    ("hash", WORD),
    ("line", NUMBER),
    ("column_name", NAME),
    ("old_value", LONG),
    ("new_value", LONG),
    ("corrected_by", NAME),
    ("corrected_at", WORD),
];

const INDEXES: [(&str, &str); 7] = [
    ("loads", "state, table_name"),
    ("loads", "mends"),
    ("sources", "name_key"),
    ("sources", "hash"),
    ("sources", "is_pending"),
    ("errors", "load_id, group_number, number_in_group"),
    ("corrections", "hash"),
];

pub(super) fn load_columns() -> impl Iterator<Item = &'static str> {
    LOADS
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| *name != "detail")
}

pub(super) fn source_columns() -> impl Iterator<Item = &'static str> {
    SOURCES
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| *name != "rejected_lines")
}

pub fn setup_statements(dialect: &dyn SqlDialect) -> Vec<String> {
    let own = |name: &str| dialect.table(&dialect.own(name));
    let column = |(name, sql_type): &(&str, SqlType), key: &[&str]| {
        format!(
            "{name} {} {}NULL",
            dialect.type_name(*sql_type),
            if key.contains(name) { "NOT " } else { "" }
        )
    };
    // A table has a key of its own, or a counter.
    let create = |name: &str, key: &[&str], columns: &[(&str, SqlType)]| {
        let columns = joined(columns, ",\n  ", |own| column(own, key));
        match key {
            [] => format!(
                "CREATE TABLE {} (\n  id {},\n  {columns}\n)",
                own(name),
                dialect.counter()
            ),
            _ => format!(
                "CREATE TABLE {} (\n  {columns},\n  PRIMARY KEY ({})\n){}",
                own(name),
                key.join(", "),
                dialect.stored_by_key()
            ),
        }
    };
    let index = |(number, (table, columns)): (usize, &(&str, &str))| {
        format!(
            "CREATE INDEX landfall_index_{} ON {} ({columns})",
            number + 1,
            own(table)
        )
    };
    let mut statements: Vec<String> = dialect.prepare_ledger().into_iter().collect();
    statements.extend([
        create("loads", &[], &LOADS),
        create("sources", &["load_id", "part"], &SOURCES),
        create("errors", &["load_id", "number"], &ERRORS),
    ]);
    statements.extend([
        create("corrections", &[], &CORRECTIONS),
        create("format", &["version"], &[("version", NUMBER)]),
    ]);
    statements.extend(INDEXES.iter().enumerate().map(index));
    statements.push(format!(
        "INSERT INTO {} (version) VALUES ({FORMAT_VERSION})",
        own("format")
    ));
    statements
}
