//! Tables as the catalogue describes them, and as a load stages them.

use crate::control::Lineage;
use crate::convert::{Charset, SqlType};
use crate::words::same_name;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct TableName {
    pub schema: Option<String>,
    pub name: String,
}

impl TableName {
    /// The parts of a dotted name. Brackets or double quotes keep a part whole.
    pub fn parts(text: &str) -> Vec<String> {
        let (mut parts, mut part, mut closing) = (Vec::new(), String::new(), None);
        let mut characters = text.trim().chars().peekable();
        while let Some(character) = characters.next() {
            match (character, closing) {
                ('[', None) if part.is_empty() => closing = Some(']'),
                ('"', None) if part.is_empty() => closing = Some('"'),
                ('.', None) => parts.push(std::mem::take(&mut part)),
                (_, Some(end)) if character == end && characters.next_if_eq(&end).is_none() => {
                    closing = None
                }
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
            name: format!("{}_raw", self.name),
            ..self.clone()
        }
    }
}

impl std::fmt::Display for TableName {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.schema
            .iter()
            .try_for_each(|schema| write!(out, "{schema}."))?;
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
    /// Nothing depends on its rows leaving one by one, or on its staying the same object.
    pub is_plain: bool,
    /// Babelfish keeps a column's NOT NULL and collation through ALTER COLUMN, and refuses to be told them.
    pub alters_type_alone: bool,
    /// SQLite's CREATE TABLE statement.
    pub definition: String,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct TableColumn {
    pub name: String,
    /// `None` for a type that sets no limit Landfall knows of.
    pub sql_type: Option<SqlType>,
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

impl Table {
    pub fn column(&self, name: &str) -> Option<&TableColumn> {
        self.columns
            .iter()
            .find(|column| same_name(&column.name, name))
    }
}

impl TableColumn {
    /// Whether it takes whatever can be staged in `staged`.
    pub fn fits(&self, staged: &StagedColumn) -> bool {
        self.sql_type.is_none_or(|own| own.holds(staged.sql_type))
            && (self.nullable || staged.required)
    }
}

/// The table that a load's converted rows wait in. A row's place is its source and line.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Staging {
    pub name: String,
    pub columns: Vec<StagedColumn>,
    /// A check will look for rows by their places. Otherwise only the rows' order has to be kept.
    #[serde(skip)]
    pub is_checked: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StagedColumn {
    pub name: String,
    #[serde(rename = "type")]
    pub sql_type: SqlType,
    pub required: bool,
    pub lineage: Option<Lineage>,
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

    /// The staging table for `keep_raw`: the same columns as text, with the load and the line.
    pub fn raw(&self) -> Self {
        let text = |column: &StagedColumn| StagedColumn {
            sql_type: SqlType::LONG_TEXT,
            required: false,
            ..column.clone()
        };
        let columns = self
            .columns
            .iter()
            .filter(|column| column.lineage.is_none())
            .map(text);
        Self {
            name: format!("{}_raw", self.name),
            columns: columns
                .chain([Lineage::LoadId, Lineage::Line].map(StagedColumn::from))
                .collect(),
            is_checked: false,
        }
    }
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

/// Where batches go. Names are quoted.
#[derive(Debug, Clone, PartialEq)]
pub struct BulkTable {
    pub name: String,
    /// The column that takes each row's place.
    pub place: Option<String>,
    pub columns: Vec<(String, SqlType)>,
    /// A staging table: nobody else writes to it, and places only rise.
    pub private: bool,
}
