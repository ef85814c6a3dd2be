//! The ledger's tables. A change to them needs a new `FORMAT_VERSION` and a migration.

use crate::convert::{Length, SqlType};
use crate::target::{SqlDialect, joined};

pub const FORMAT_VERSION: i64 = 2;

/// A column's name and type.
pub(super) type Definition = (&'static str, SqlType);

pub(super) struct Index {
    number: u8,
    table: &'static str,
    columns: &'static str,
}

const NUMBER: SqlType = SqlType::BigInt;
const WORD: SqlType = SqlType::nvarchar(Length::Of(64));
const NAME: SqlType = SqlType::nvarchar(Length::Of(400));
/// The longest text that a bulk load carries safely.
const LINE: SqlType = SqlType::nvarchar(Length::Of(2000));
const LONG: SqlType = SqlType::LONG_TEXT;

pub(super) const LOADS: &[Definition] = &[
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

pub(super) const LOADS_SINCE_FORMAT_2: &[Definition] = &[
    ("delivery", LONG),
    ("is_by_values", NUMBER),
    ("is_unstaged", NUMBER),
    ("entry_hash", WORD),
    ("edited_hash", WORD),
    ("shown_holds", LONG),
    ("commit_number", NUMBER),
    ("is_in_order", NUMBER),
    ("is_hook_due", NUMBER),
];

pub(super) const SOURCES: &[Definition] = &[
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
pub(super) const ERRORS: &[Definition] = &[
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

const CORRECTIONS: &[Definition] = &[
    ("hash", WORD),
    ("line", NUMBER),
    ("column_name", NAME),
    ("old_value", LONG),
    ("new_value", LONG),
    ("corrected_by", NAME),
    ("corrected_at", WORD),
];

const INDEXES: &[Index] = &[
    Index::new(1, "loads", "state, table_name"),
    Index::new(2, "loads", "mends"),
    Index::new(3, "sources", "name_key"),
    Index::new(4, "sources", "hash"),
    Index::new(5, "sources", "is_pending"),
    Index::new(6, "errors", "load_id, group_number, number_in_group"),
    Index::new(7, "corrections", "hash"),
];

pub(super) const INDEXES_SINCE_FORMAT_2: &[Index] = &[
    Index::new(8, "loads", "table_name, commit_number"),
    Index::new(9, "loads", "table_name, state, commit_number"),
    Index::new(10, "loads", "is_hook_due"),
];

/// The statements that make an empty ledger.
pub fn setup_statements(dialect: &dyn SqlDialect) -> Vec<String> {
    let loads = [LOADS, LOADS_SINCE_FORMAT_2].concat();
    let mut statements = Vec::from_iter(dialect.prepare_ledger());
    statements.extend([
        create_numbered(dialect, "loads", &loads),
        create_keyed(dialect, "sources", SOURCES, &["load_id", "part"]),
        create_keyed(dialect, "errors", ERRORS, &["load_id", "number"]),
        create_numbered(dialect, "corrections", CORRECTIONS),
        create_keyed(dialect, "format", &[("version", NUMBER)], &["version"]),
    ]);
    for index in INDEXES.iter().chain(INDEXES_SINCE_FORMAT_2) {
        statements.push(index.create(dialect));
    }
    let format = quoted(dialect, "format");
    statements.push(format!(
        "INSERT INTO {format} (version) VALUES ({FORMAT_VERSION})"
    ));
    statements
}

impl Index {
    const fn new(number: u8, table: &'static str, columns: &'static str) -> Self {
        Self {
            number,
            table,
            columns,
        }
    }

    pub fn create(&self, dialect: &dyn SqlDialect) -> String {
        let table = quoted(dialect, self.table);
        format!(
            "CREATE INDEX landfall_index_{} ON {table} ({})",
            self.number, self.columns
        )
    }
}

/// A column as CREATE TABLE has it. Only those of the primary `key` are NOT NULL.
pub(super) fn spelled(dialect: &dyn SqlDialect, column: &Definition, key: &[&str]) -> String {
    let (name, sql_type) = column;
    let null = if key.contains(name) {
        "NOT NULL"
    } else {
        "NULL"
    };
    format!("{name} {} {null}", dialect.type_name(*sql_type))
}

fn quoted(dialect: &dyn SqlDialect, table: &str) -> String {
    dialect.table(&dialect.own(table))
}

/// A table whose key is an `id` that counts up by itself.
fn create_numbered(dialect: &dyn SqlDialect, table: &str, columns: &[Definition]) -> String {
    let table = quoted(dialect, table);
    let counter = dialect.counter();
    let columns = joined(columns, ",\n  ", |column| spelled(dialect, column, &[]));
    format!("CREATE TABLE {table} (\n  id {counter},\n  {columns}\n)")
}

fn create_keyed(
    dialect: &dyn SqlDialect,
    table: &str,
    columns: &[Definition],
    key: &[&str],
) -> String {
    let table = quoted(dialect, table);
    let columns = joined(columns, ",\n  ", |column| spelled(dialect, column, key));
    let key = key.join(", ");
    let storage = dialect.stored_by_key();
    format!("CREATE TABLE {table} (\n  {columns},\n  PRIMARY KEY ({key})\n){storage}")
}
