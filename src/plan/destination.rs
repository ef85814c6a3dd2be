//! Where an entry's rows go, and what its earlier loads have settled.

use crate::config::Config;
use crate::control::{Column, Entry, Lineage, Mode, Origin};
use crate::convert::{Charset, Conventions, DateOrder, SqlType};
use crate::error::Result;
use crate::ledger::Detail;
use crate::source::Layout;
use crate::target::{self, Dialect, Table, TableColumn, TableName};
use crate::words::same_name;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Destination {
    pub name: TableName,
    pub table: Option<Table>,
    /// The table for `keep_raw`.
    pub raw_table: Option<Table>,
    /// Of a new `varchar` column.
    pub charset: Charset,
    /// By column, from the entry's earlier commits.
    pub settled: BTreeMap<String, Conventions>,
    /// The delimiter of the file that settled them.
    pub(crate) settled_under: Option<String>,
    pub dialect: &'static dyn Dialect,
    pub(crate) date_order: Option<DateOrder>,
}

impl PartialEq for Destination {
    fn eq(&self, other: &Self) -> bool {
        (
            &self.name,
            &self.table,
            &self.raw_table,
            self.charset,
            &self.settled,
            &self.settled_under,
        ) == (
            &other.name,
            &other.table,
            &other.raw_table,
            other.charset,
            &other.settled,
            &other.settled_under,
        )
    }
}

impl Destination {
    /// For when there is no database to ask.
    pub fn unknown(config: &Config) -> Self {
        let (name, charset, settled) = Default::default();
        Self {
            name,
            table: None,
            raw_table: None,
            charset,
            settled,
            settled_under: None,
            dialect: target::dialect(&config.target),
            date_order: config.date_order,
        }
    }

    /// `entry`, with its columns from the catalogue if that is where it has them from.
    pub fn complete(&self, entry: &Entry) -> Entry {
        let mut entry = entry.clone();
        if let Some(table) = self
            .table
            .as_ref()
            .filter(|_| entry.origin == Origin::ExistingTable && entry.columns.is_empty())
        {
            let loadable = table.columns.iter().filter(|column| {
                !column.computed
                    && !Lineage::ALL
                        .iter()
                        .any(|lineage| same_name(lineage.column(), &column.name))
            });
            let column = |own: &TableColumn| {
                let sql_type = own.sql_type.unwrap_or(if own.coerces {
                    SqlType::Decimal {
                        precision: 38,
                        scale: 15,
                    }
                } else {
                    SqlType::LONG_TEXT
                });
                Column {
                    nullable: own.nullable,
                    optional: own.identity || own.has_default,
                    ..Column::new(&own.name, sql_type)
                }
            };
            entry.columns = loadable.map(column).collect();
        }
        entry
    }

    /// A file with another delimiter was saved under other regional settings, so its decimal mark is open again.
    pub(crate) fn for_layout(&self, layout: &Layout) -> Self {
        let mut destination = self.clone();
        if self.settled_under.as_deref() != layout.dialect.delimiter() {
            destination
                .settled
                .values_mut()
                .for_each(|settled| settled.decimal_mark = None);
        }
        destination
    }

    /// The statement that it takes for `column` to hold `to`, if it does not already.
    pub fn widening(&self, entry: &Entry, column: &str, to: SqlType) -> Option<Result<String>> {
        let table = self
            .table
            .as_ref()
            .filter(|_| entry.mode != Mode::Recreate)?;
        let own = table.column(column)?;
        own.sql_type
            .filter(|old| to.holds(*old) && !old.holds(to))
            .map(|_| self.dialect.widen(table, own, to))
    }

    /// Whether what a load checked its cells against still holds. A table made since may be just the one it would have made.
    pub(crate) fn still_fits(table: Option<&Table>, detail: &Detail) -> bool {
        let takes_all = |table: &Table| {
            detail.staging.columns.iter().all(|own| {
                table
                    .column(&own.name)
                    .is_some_and(|column| column.fits(own))
            })
        };
        Self::shape(table, &detail.entry) == detail.table_shape
            || (detail.table_shape.is_empty() && table.is_some_and(takes_all))
    }

    /// Changes whenever a column does.
    pub(crate) fn shape(table: Option<&Table>, entry: &Entry) -> String {
        let columns = table
            .filter(|_| entry.mode != Mode::Recreate)
            .into_iter()
            .flat_map(|table| &table.columns);
        columns
            .map(|column| {
                format!(
                    "{} {} {};",
                    column.name.to_lowercase(),
                    column.sql_type.map_or("any".into(), String::from),
                    column.nullable
                )
            })
            .collect()
    }
}
