//! How statements name and compare the columns of a staging table and its destination.
//!
//! Statements call the staging table `s` and the destination `d`.

use super::dialect::SqlDialect;
use super::sql::joined;
use crate::plan::{Staging, Table, TableColumn, TableName};

#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub dialect: &'a dyn SqlDialect,
    pub staging: &'a Staging,
    pub destination: &'a TableName,
    /// The destination, unless the commit makes it anew.
    pub kept_table: Option<&'a Table>,
}

impl Spelling<'_> {
    pub fn destination(&self) -> String {
        self.dialect.table(self.destination)
    }

    pub fn staging_table(&self) -> String {
        self.dialect.quote_own(&self.staging.name)
    }

    /// The place of a row in the staging table called `alias`.
    pub fn place(&self, alias: &str) -> String {
        format!("{alias}.{}", self.dialect.place(self.staging))
    }

    /// A column of the destination, quoted, in the case that the catalogue has.
    pub fn column(&self, name: &str) -> String {
        if let Some(column) = self.kept_column(name) {
            self.dialect.quote(&column.name)
        } else if let Some(column) = self.staging.column(name) {
            self.dialect.quote(&column.name)
        } else {
            self.dialect.quote(name)
        }
    }

    /// A column of the staging table called `alias`, under the destination's collation.
    pub fn comparable(&self, alias: &str, name: &str) -> String {
        let staged = match self.staging.index_of(name) {
            Some(index) => self.dialect.staged(alias, self.staging, index),
            None => "NULL".into(),
        };
        let column = self.kept_column(name);
        match column.and_then(|column| column.collation.as_ref()) {
            Some(collation) => format!("{staged} COLLATE {collation}"),
            None => staged,
        }
    }

    /// Staged columns as a list for GROUP BY.
    pub fn comparables(&self, alias: &str, names: &[String]) -> String {
        joined(names, ", ", |name| self.comparable(alias, name))
    }

    /// Staged columns as a list for SELECT, named `v0`, `v1` and so on.
    pub fn values(&self, alias: &str, names: &[String]) -> String {
        joined(names.iter().enumerate(), ", ", |(index, name)| {
            format!("{} AS v{index}", self.comparable(alias, name))
        })
    }

    /// The condition that none of these columns of `s` is NULL.
    pub fn all_filled(&self, names: &[String]) -> String {
        joined(names, " AND ", |name| {
            format!("{} IS NOT NULL", self.comparable("s", name))
        })
    }

    /// The condition that `d` and `s` agree in `key`.
    pub fn same_key(&self, key: &[String]) -> String {
        joined(key, " AND ", |name| {
            format!("d.{} = {}", self.column(name), self.comparable("s", name))
        })
    }

    /// What follows FROM to give the staged rows whose `key` the destination lacks.
    pub fn rows_with_new_keys(&self, key: &[String]) -> String {
        let staging = self.staging_table();
        let destination = self.destination();
        let same_key = self.same_key(key);
        let first = key.first().map_or(String::new(), |name| self.column(name));
        format!("{staging} s LEFT JOIN {destination} d ON {same_key} WHERE d.{first} IS NULL")
    }

    /// The condition that a row of the destination, called `alias`, agrees in `by` with a staged row.
    pub fn has_staged_values(&self, alias: &str, by: &[String]) -> String {
        let columns = joined(by, ", ", |name| format!("{alias}.{}", self.column(name)));
        let values = self.values("r", by);
        let select = format!("SELECT DISTINCT {values} FROM {} r", self.staging_table());
        let same = joined(by.iter().enumerate(), " AND ", |(index, name)| {
            format!("{alias}.{} = v.v{index}", self.column(name))
        });
        self.dialect.among(&columns, &select, &same)
    }

    fn kept_column(&self, name: &str) -> Option<&TableColumn> {
        self.kept_table?.column(name)
    }
}

/// The names that `Spelling::values` gives to `count` columns.
pub(super) fn value_names(count: usize) -> String {
    joined(0..count, ", ", |index| format!("v{index}"))
}
