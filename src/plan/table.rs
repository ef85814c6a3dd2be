//! Tables as the catalogue describes them, and as a load stages them.

use crate::control::Lineage;
use crate::convert::{Charset, SqlType};
use crate::words::same_name;
use std::fmt;
use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct TableName {
    pub schema: Option<String>,
    pub name: String,
}

impl TableName {
    /// The parts of a dotted name. Brackets or double quotes keep a part whole.
    pub fn parts(text: &str) -> Vec<String> {
        let mut parts = Vec::new();
        let mut part = String::new();
        let mut characters = text.trim().chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '[' if part.is_empty() => part = read_quoted(&mut characters, ']'),
                '"' if part.is_empty() => part = read_quoted(&mut characters, '"'),
                '.' => parts.push(std::mem::take(&mut part)),
                _ => part.push(character),
            }
        }
        parts.push(part);
        parts
    }

    /// How the ledger tells tables apart.
    pub fn key(&self) -> String {
        self.to_string().to_lowercase()
    }

    /// The table that `keep_raw` fills.
    pub fn raw(&self) -> Self {
        Self {
            schema: self.schema.clone(),
            name: format!("{}_raw", self.name),
        }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(schema) = &self.schema {
            write!(out, "{schema}.")?;
        }
        out.write_str(&self.name)
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Table {
    pub name: TableName,
    pub columns: Vec<TableColumn>,
    pub unique_keys: Vec<Vec<String>>,
    pub foreign_keys: Vec<ForeignKey>,
    /// The tables whose rows a delete here would remove or change.
    pub cascades_to: Vec<String>,
    /// It can be truncated, or swapped for a new table, and no trigger, key or index would suffer.
    pub is_plain: bool,
    /// Babelfish keeps a column's NOT NULL and collation through ALTER COLUMN, and refuses to be told them.
    pub alters_type_alone: bool,
    /// SQLite's CREATE TABLE statement.
    pub definition: String,
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&TableColumn> {
        self.columns
            .iter()
            .find(|column| same_name(&column.name, name))
    }

    /// The column that numbers the rows by itself.
    pub fn identity(&self) -> Option<&TableColumn> {
        self.columns.iter().find(|column| column.identity)
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct TableColumn {
    pub name: String,
    /// `None` for a type that sets no limit Landfall knows of.
    pub sql_type: Option<SqlType>,
    /// The type in the catalogue's own words.
    pub declared: String,
    pub nullable: bool,
    pub has_default: bool,
    pub identity: bool,
    pub computed: bool,
    pub charset: Charset,
    pub collation: Option<String>,
    /// SQLite turns whatever looks like a number into an integer or a float here.
    pub coerces: bool,
}

impl TableColumn {
    /// Whether it takes whatever can be staged in `staged`.
    pub fn fits(&self, staged: &StagedColumn) -> bool {
        let takes_values = self.sql_type.is_none_or(|own| own.holds(staged.sql_type));
        let takes_nulls = self.nullable || staged.required;
        takes_values && takes_nulls
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ForeignKey {
    pub columns: Vec<String>,
    pub parent: TableName,
    pub parent_columns: Vec<String>,
}

impl ForeignKey {
    /// Each column, with the parent's column that it refers to.
    pub fn pairs(&self) -> impl Iterator<Item = (&String, &String)> {
        self.columns.iter().zip(&self.parent_columns)
    }
}

/// The table that a load's converted rows wait in. Each row has a place: its source and line.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Staging {
    pub name: String,
    pub columns: Vec<StagedColumn>,
    /// A check will look for rows by their places. Otherwise only the rows' order has to be kept.
    pub is_checked: bool,
}

impl Staging {
    pub fn name_for(load: i64) -> String {
        format!("stage_{load}")
    }

    /// The name of the table that holds the raw text of the staging table called `name`.
    pub fn raw_name(name: &str) -> String {
        format!("{name}_raw")
    }

    pub fn column(&self, name: &str) -> Option<&StagedColumn> {
        self.index_of(name).map(|index| &self.columns[index])
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| same_name(&column.name, name))
    }

    /// The staging table for `keep_raw`: the file's columns as text, with the load and the line.
    pub fn raw(&self) -> Self {
        let mut columns = Vec::new();
        for column in &self.columns {
            if column.lineage.is_none() {
                columns.push(StagedColumn {
                    name: column.name.clone(),
                    sql_type: SqlType::LONG_TEXT,
                    required: false,
                    lineage: None,
                });
            }
        }
        columns.push(Lineage::LoadId.into());
        columns.push(Lineage::Line.into());
        Self {
            name: Self::raw_name(&self.name),
            columns,
            is_checked: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct StagedColumn {
    pub name: String,
    pub sql_type: SqlType,
    pub required: bool,
    pub lineage: Option<Lineage>,
}

impl From<Lineage> for StagedColumn {
    fn from(lineage: Lineage) -> Self {
        Self {
            name: lineage.column().into(),
            sql_type: lineage.sql_type(),
            required: false,
            lineage: Some(lineage),
        }
    }
}

/// Where batches go. Its names are already quoted.
#[derive(Debug, Clone, PartialEq)]
pub struct BulkTable {
    pub name: String,
    /// The column that takes each row's place.
    pub place: Option<String>,
    pub columns: Vec<(String, SqlType)>,
    /// It is a staging table: nobody else writes to it, and places only rise.
    pub private: bool,
}

/// Reads up to the `closing` mark, or to the end. A doubled mark stands for itself.
fn read_quoted(characters: &mut Peekable<Chars>, closing: char) -> String {
    let mut text = String::new();
    while let Some(character) = characters.next() {
        if character == closing && characters.next_if_eq(&closing).is_none() {
            break;
        }
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_quotes_keep_a_part_whole() {
        let parts = TableName::parts(r#"[a.b]]]."c.""d"..e[f"#);
        assert_eq!(parts, ["a.b]", "c.\"d", "", "e[f"]);
    }
}
