//! Where an entry's rows go, and what its earlier loads have settled.

use super::batch::Form;
use super::table::{Table, TableColumn, TableName};
use crate::control::{Column, Entry, Lineage, Origin};
use crate::convert::{Charset, Conventions, DateOrder, SqlType};
use crate::source::Layout;
use crate::words::same_name;
use std::collections::BTreeMap;

/// The type that a column is read as when it takes numbers and declares no limit for them.
const ANY_NUMBER: SqlType = SqlType::Decimal {
    precision: 38,
    scale: 15,
};

#[derive(Debug, Clone)]
pub struct Destination {
    pub name: TableName,
    /// `None` if it is not there yet, or there is no database to ask.
    pub table: Option<Table>,
    /// The table for `keep_raw`.
    pub raw_table: Option<Table>,
    /// Of a new `varchar` column.
    pub charset: Charset,
    /// By lower-case column name, from the entry's earlier commits.
    pub settled: BTreeMap<String, Conventions>,
    /// The delimiter of the file that settled them.
    pub settled_under: Option<String>,
    /// The site's, for entries that state none.
    pub date_order: Option<DateOrder>,
    /// How the database wants the values of a type.
    pub form: fn(SqlType) -> Form,
}

impl Destination {
    /// `entry`, with its columns from the catalogue if that is where it has them from.
    pub fn complete(&self, entry: &Entry) -> Entry {
        let mut entry = entry.clone();
        if entry.origin == Origin::ExistingTable
            && entry.columns.is_empty()
            && let Some(table) = &self.table
        {
            let loadable = table.columns.iter().filter(|column| is_loadable(column));
            entry.columns = loadable.map(entry_column).collect();
        }
        entry
    }

    /// What the site and the entry's earlier loads have settled for a column. Where they disagree,
    /// neither counts.
    pub(super) fn settled_for(&self, column: &str) -> Conventions {
        let settled = self.settled.get(&column.to_lowercase());
        let mut settled = settled.copied().unwrap_or_default();
        settled.date_order = match (settled.date_order, self.date_order) {
            (Some(of_loads), Some(of_site)) if of_loads != of_site => None,
            (of_loads, of_site) => of_loads.or(of_site),
        };
        settled
    }

    /// A file with another delimiter was saved under other regional settings, so its decimal mark
    /// is open again.
    pub fn for_layout(&self, layout: &Layout) -> Self {
        let mut destination = self.clone();
        if self.settled_under.as_deref() != layout.dialect.delimiter() {
            for settled in destination.settled.values_mut() {
                settled.decimal_mark = None;
            }
        }
        destination
    }
}

/// Leaves out `form`: functions cannot be compared reliably, and one database has only one.
impl PartialEq for Destination {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.table == other.table
            && self.raw_table == other.raw_table
            && self.charset == other.charset
            && self.settled == other.settled
            && self.settled_under == other.settled_under
            && self.date_order == other.date_order
    }
}

/// Whether a file gives the column its values, and not the database or Landfall.
fn is_loadable(column: &TableColumn) -> bool {
    let is_lineage = Lineage::ALL
        .iter()
        .any(|lineage| same_name(lineage.column(), &column.name));
    !column.computed && !is_lineage
}

fn entry_column(column: &TableColumn) -> Column {
    let sql_type = match column.sql_type {
        Some(sql_type) => sql_type,
        None if column.coerces => ANY_NUMBER,
        None => SqlType::LONG_TEXT,
    };
    Column {
        nullable: column.nullable,
        optional: column.identity || column.has_default,
        ..Column::new(&column.name, sql_type)
    }
}
