//! An entry: which files go to which table, and how.

use super::stored::changed_fields;
use super::{Column, FromField};
use crate::convert::{Conventions, DateOrder, DecimalMark, Length, SqlType};
use crate::source::detect::Hints;
use crate::source::format_file::{self, FormatFile};
use crate::source::{FieldEnd, encoding};
use crate::words::{name_key, same_name, suggestion};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub name: Option<String>,
    #[serde(rename = "match")]
    pub pattern: String,
    pub table: String,
    pub mode: Mode,
    pub key: Vec<String>,
    pub replace_by: Vec<String>,
    pub max_rejects: Option<Allowance>,
    pub allow_empty: bool,
    pub max_shrink: Option<Allowance>,
    pub when_several: Several,
    pub marker: Option<String>,
    pub delimiter: Option<String>,
    pub quote: Option<String>,
    pub escape: Option<String>,
    pub encoding: Option<String>,
    pub header: Option<bool>,
    pub skip_lines: Option<u64>,
    pub skip_footer: Option<usize>,
    pub trailing_delimiter: Option<bool>,
    pub sheet: Option<String>,
    pub format_file: Option<PathBuf>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    pub max_missing_columns: usize,
    pub max_new_columns: usize,
    pub add_new_columns: bool,
    pub ignore: Vec<String>,
    pub count_record: Option<CountRecord>,
    pub lineage: Option<Vec<Lineage>>,
    pub check_sql: Option<String>,
    pub before_sql: Option<String>,
    pub after_sql: Option<String>,
    /// Takes back what `before_sql` and `after_sql` did. Empty says that nothing is needed.
    pub undo_sql: Option<String>,
    pub keep_raw: bool,
    pub columns: Vec<Column>,
    #[serde(skip)]
    pub origin: Origin,
    /// What `format_file` holds.
    #[serde(skip)]
    pub format: Option<Arc<FormatFile>>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub enum Origin {
    #[default]
    ControlFile,
    ControlTable {
        version: String,
    },
    ExistingTable,
    /// Inferred from a file, and not saved.
    Draft,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Append,
    Replace,
    Merge,
    Recreate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Several {
    #[default]
    Hold,
    Last,
    Together,
}

/// A number of rows, or a share of them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub enum Allowance {
    Rows(u64),
    Percent(f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountRecord {
    pub at: End,
    pub field: std::num::NonZeroUsize,
    pub total: Option<Total>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Total {
    pub field: std::num::NonZeroUsize,
    pub of: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    First,
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lineage {
    LoadId,
    Timestamp,
    File,
    Line,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.table)
    }

    /// Its name, with its version if it has one.
    pub fn label(&self) -> String {
        match &self.origin {
            Origin::ControlTable { version } => format!("{} {version}", self.name()),
            _ => self.name().to_owned(),
        }
    }

    /// The options that differ from their defaults. A new option changes nothing in it.
    pub fn options(&self) -> serde_json::Value {
        let mut options = changed_fields(self, &Self::default(), &[]);
        if let Some(columns) = options.get_mut("columns") {
            *columns = self.columns.iter().map(Column::options).collect();
        }
        options
    }

    /// The reverse of [`Self::options`]. Options that are given with their defaults do no harm.
    pub fn from_options(options: &serde_json::Value) -> Result<Self, String> {
        Self::deserialize(options).map_err(|error| error.to_string())
    }

    /// What the format file says, in a spelling that later releases keep.
    pub fn format_text(&self) -> Option<String> {
        self.format.as_deref().map(super::stored::format_text)
    }

    /// Whether a commit runs statements of the site's own.
    pub fn has_site_sql(&self) -> bool {
        let mut statements = [&self.before_sql, &self.after_sql].into_iter().flatten();
        statements.any(|sql| !sql.trim().is_empty())
    }

    pub fn conventions(&self) -> Conventions {
        Conventions {
            date_order: self.date_order,
            decimal_mark: self.decimal_mark,
        }
    }

    pub fn column_mut(&mut self, name: &str) -> Option<&mut Column> {
        self.columns
            .iter_mut()
            .find(|column| column.names().iter().any(|own| same_name(own, name)))
    }

    /// Renames a column wherever the entry names it.
    pub fn rename_column(&mut self, old: &str, new: &str) {
        self.columns
            .iter_mut()
            .filter(|column| column.name == old)
            .for_each(|column| column.rename(new.to_owned()));
        let total = self
            .count_record
            .iter_mut()
            .filter_map(|record| record.total.as_mut())
            .map(|total| &mut total.of);
        self.key
            .iter_mut()
            .chain(&mut self.replace_by)
            .chain(total)
            .filter(|name| same_name(name, old))
            .for_each(|name| new.clone_into(name));
    }

    pub fn fields(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.is_field())
    }

    pub fn repeats(&self) -> bool {
        self.columns.iter().any(|column| column.repeat.is_some())
    }

    /// The entry for a mended rejects file, which has a header and records and only ever adds rows.
    pub fn for_mended_rejects(&self) -> Self {
        let mode = if self.mode == Mode::Merge {
            Mode::Merge
        } else {
            Mode::Append
        };
        let plain = Self {
            skip_lines: None,
            skip_footer: None,
            count_record: None,
            marker: None,
            sheet: None,
            ..self.clone()
        };
        Self {
            mode,
            replace_by: Vec::new(),
            when_several: Several::Hold,
            ..plain
        }
    }

    /// What detection may take as given.
    pub fn hints(&self) -> Hints {
        let widths: Option<Vec<_>> = self
            .fields()
            .map(|column| column.width.map(FieldEnd::Width))
            .collect();
        let fields = self
            .format
            .as_ref()
            .map(|format| format.ends.clone())
            .or(widths.filter(|widths| !widths.is_empty()));
        let in_order = !self.repeats()
            && !self
                .fields()
                .any(|column| matches!(column.from, Some(FromField::Position(_))));
        let at = self.count_record.as_ref().map(|record| record.at);
        let names = self.fields().flat_map(|column| {
            if column.header_names().is_empty() {
                std::slice::from_ref(&column.name)
            } else {
                column.header_names()
            }
        });
        Hints {
            encoding: self
                .encoding
                .as_deref()
                .and_then(encoding::named)
                .or(self.format.as_ref().and_then(|format| format.encoding)),
            delimiter: self.delimiter.as_deref().map(|delimiter| {
                if matches!(delimiter, "tab" | "\\t") {
                    "\t"
                } else {
                    delimiter
                }
                .to_owned()
            }),
            quote: self.quote.as_ref().map(|quote| quote.chars().next()),
            escape: self.escape.as_ref().map(|escape| escape.chars().next()),
            fields,
            header: self.header,
            skip_lines: self.skip_lines,
            skip_footer: self.skip_footer,
            leading_control_record: at == Some(End::First),
            trailing_control_record: at == Some(End::Last),
            names: names
                .chain(&self.ignore)
                .map(|name| name_key(name))
                .collect(),
            types: self
                .fields()
                .filter(|_| in_order)
                .map(|column| column.sql_type)
                .collect(),
        }
    }

    /// Reads the format file, whose columns serve where the entry lists none. `folder` is what paths are relative to.
    pub fn read_format_file(&mut self, folder: &Path) -> Result<(), String> {
        self.format = None;
        let Some(path) = &self.format_file else {
            return Ok(());
        };
        let format = std::fs::read(folder.join(path))
            .map_err(|error| error.to_string())
            .and_then(|bytes| format_file::parse(&bytes));
        let format =
            format.map_err(|problem| format!("format file {}: {problem}", path.display()))?;
        if self.columns.is_empty() {
            let column = |column: &format_file::FormatColumn| Column {
                nullable: column.nullable,
                ..Column::new(&column.name, column.sql_type)
            };
            self.columns = format.columns.iter().map(column).collect();
        }
        self.format = Some(Arc::new(format));
        Ok(())
    }

    /// Checks what the types cannot. The problem comes with a word to look for in the entry's text.
    pub fn validate(&self) -> Result<(), (String, String)> {
        let wrong = |word: &str, problem: String| Err((word.to_owned(), problem));
        if self.table.trim().is_empty() {
            return wrong("table", "an entry needs `table`, the table to load".into());
        }
        if self.pattern.is_empty() && matches!(self.origin, Origin::ControlFile | Origin::Draft) {
            return wrong(
                "match",
                "an entry needs `match`, a pattern such as \"orders_*.csv\"".into(),
            );
        }
        if let Err(error) = globset::Glob::new(&self.pattern) {
            return wrong("match", error.to_string());
        }
        if (self.mode == Mode::Merge) == self.key.is_empty() {
            return wrong(
                if self.key.is_empty() { "mode" } else { "key" },
                "mode = \"merge\" and `key` go together".into(),
            );
        }
        if !self.replace_by.is_empty() && self.mode != Mode::Append {
            return wrong("replace_by", "replace_by is for mode = \"append\"".into());
        }
        if self.when_several != Several::Hold && !self.mode.replaces() {
            return wrong(
                "when_several",
                "when_several is for mode = \"replace\" or \"recreate\"".into(),
            );
        }
        for (word, mark) in [("quote", &self.quote), ("escape", &self.escape)] {
            if mark.as_ref().is_some_and(|mark| {
                mark.len() > 1 || mark.starts_with(|c: char| !c.is_ascii_punctuation())
            }) {
                return wrong(
                    word,
                    format!("{word} is one ASCII punctuation mark, or \"\" for none"),
                );
            }
        }
        if self
            .delimiter
            .as_ref()
            .is_some_and(|delimiter| delimiter.contains(['\r', '\n']))
        {
            return wrong("delimiter", "a delimiter cannot hold a line break".into());
        }
        if let Some(label) = self
            .encoding
            .as_ref()
            .filter(|label| encoding::named(label).is_none())
        {
            let usual = [
                "utf-8",
                "utf-16le",
                "utf-16be",
                "windows-1250",
                "windows-1251",
                "windows-1252",
                "shift_jis",
                "gbk",
            ];
            return wrong(
                "encoding",
                format!("unknown encoding `{label}`{}", suggestion(label, usual)),
            );
        }
        self.validate_columns()
    }

    fn validate_columns(&self) -> Result<(), (String, String)> {
        let mut names = std::collections::HashSet::new();
        for column in &self.columns {
            let repeated = || {
                column
                    .names()
                    .iter()
                    .any(|name| !names.insert(name.to_lowercase()))
            };
            let checked = column
                .validate()
                .map(|()| repeated)
                .and_then(|mut repeated| {
                    if repeated() {
                        Err("the name is used twice".into())
                    } else {
                        Ok(())
                    }
                });
            checked.map_err(|problem| {
                (
                    format!("\"{}\"", column.name),
                    format!("column {}: {problem}", column.name),
                )
            })?;
        }
        let count = |has: fn(&Column) -> bool| self.fields().filter(|column| has(column)).count();
        let (widths, repeats) = (
            count(|column| column.width.is_some()),
            count(|column| column.repeat.is_some()),
        );
        if widths > 0 && (widths < count(|_| true) || repeats > 0) {
            return Err((
                "width".into(),
                "in a fixed-width entry every field has a width, and none repeats".into(),
            ));
        }
        if repeats > 1 || names.len() > crate::source::MAX_COLUMNS {
            return Err((
                "columns".into(),
                format!(
                    "an entry has at most {} columns, and only one repeats",
                    crate::source::MAX_COLUMNS
                ),
            ));
        }
        let total = self
            .count_record
            .as_ref()
            .and_then(|record| record.total.as_ref())
            .map(|total| &total.of);
        let named = self
            .key
            .iter()
            .map(|name| ("key", name))
            .chain(self.replace_by.iter().map(|name| ("replace_by", name)));
        match named
            .chain(total.map(|name| ("count_record", name)))
            .find(|(_, name)| !names.is_empty() && !names.contains(&name.to_lowercase()))
        {
            Some((word, name)) => Err((
                word.into(),
                format!(
                    "{word}: there is no column `{name}`{}",
                    suggestion(name, self.columns.iter().map(|column| &*column.name))
                ),
            )),
            None => Ok(()),
        }
    }
}

impl Column {
    /// The table columns that it stands for: itself, or `name1` to `nameN`.
    pub fn names(&self) -> Vec<String> {
        match self.repeat {
            None => vec![self.name.clone()],
            Some(repeat) => (1..=repeat)
                .map(|number| format!("{}{number}", self.name))
                .collect(),
        }
    }
}

impl Mode {
    pub fn replaces(self) -> bool {
        matches!(self, Self::Replace | Self::Recreate)
    }

    pub fn name(self) -> &'static str {
        ["append", "replace", "merge", "recreate"][self as usize]
    }
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Self::ControlFile => "control file".into(),
            Self::ControlTable { version } => format!("control table {version}"),
            Self::ExistingTable => "existing table".into(),
            Self::Draft => "draft".into(),
        }
    }
}

impl Lineage {
    pub const ALL: [Self; 4] = [Self::LoadId, Self::Timestamp, Self::File, Self::Line];

    pub fn column(self) -> &'static str {
        ["etl_load_id", "etl_timestamp", "etl_file", "etl_line"][self as usize]
    }

    pub fn sql_type(self) -> SqlType {
        [
            SqlType::Int,
            SqlType::DateTime2(0),
            SqlType::nvarchar(Length::Of(520)),
            SqlType::BigInt,
        ][self as usize]
    }
}

impl Allowance {
    pub fn allows(self, rows: u64, of: u64) -> bool {
        match self {
            Self::Rows(most) => rows <= most,
            Self::Percent(most) => rows as f64 * 100.0 <= most * of as f64,
        }
    }
}

impl TryFrom<toml::Value> for Allowance {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let rows = value
            .as_integer()
            .and_then(|rows| rows.try_into().ok())
            .map(Self::Rows);
        let percent = value
            .as_str()
            .and_then(|text| text.strip_suffix('%')?.trim().parse().ok())
            .filter(|share| (0.0..=100.0).contains(share));
        rows.or(percent.map(Self::Percent))
            .ok_or("expected a number of rows, or a share such as \"2%\"")
    }
}

impl From<Allowance> for toml::Value {
    fn from(allowance: Allowance) -> Self {
        match allowance {
            Allowance::Rows(rows) => Self::Integer(rows as i64),
            Allowance::Percent(share) => Self::String(format!("{share}%")),
        }
    }
}
