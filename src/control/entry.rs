//! An entry: which files go to which table, and how.

use super::allowance::Allowance;
use super::column::{Column, FromField};
use super::count_record::CountRecord;
use super::lineage::Lineage;
use super::mode::{Mode, Several};
use super::options::{self, Described};
use super::stored;
use crate::convert::{Conventions, DateOrder, DecimalMark};
use crate::question::Setting;
use crate::source::format_file::{self, FormatFile};
use crate::source::{Subtotals, WidthUnit};
use crate::words::same_name;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each field but the last two is an option of `docs/configuration.md`. New entries are written
/// in the fields' order.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    // Which files go where.
    pub name: Option<String>,
    #[serde(rename = "match")]
    pub pattern: String,
    pub table: String,
    pub mode: Mode,
    pub key: Vec<String>,
    pub replace_by: Vec<String>,

    // When a file waits.
    pub max_rejects: Option<Allowance>,
    pub allow_empty: bool,
    pub max_shrink: Option<Allowance>,
    pub when_several: Several,
    pub marker: Option<String>,

    // How a file is read. What is `None` is detected.
    pub delimiter: Option<String>,
    pub terminator: Option<String>,
    pub quote: Option<String>,
    pub escape: Option<String>,
    pub encoding: Option<String>,
    pub code_page: Option<String>,
    pub width_unit: Option<WidthUnit>,
    pub header: Option<bool>,
    pub skip_lines: Option<u64>,
    pub skip_footer: Option<usize>,
    pub comment: Option<String>,
    pub subtotals: Option<Subtotals>,
    pub pad_short_rows: bool,
    pub trailing_delimiter: Option<bool>,
    pub sheet: Option<String>,
    pub format_file: Option<PathBuf>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    pub years_from: Option<u16>,
    pub mixed_currencies: bool,

    // How far a file may differ from the entry, and from its own control record.
    pub max_missing_columns: usize,
    pub max_new_columns: usize,
    pub add_new_columns: bool,
    pub ignore: Vec<String>,
    pub count_record: Option<CountRecord>,

    // What else happens in the database.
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

/// Where an entry is from.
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

impl Entry {
    /// Every option but `columns`, in the order that the console lists them.
    pub const OPTIONS: [Described; options::ALL.len()] = options::ALL;

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.table)
    }

    /// Its name, with its version if it has one.
    pub fn label(&self) -> String {
        match &self.origin {
            Origin::ControlTable { version } => format!("{} {version}", self.name()),
            Origin::ControlFile | Origin::ExistingTable | Origin::Draft => self.name().to_owned(),
        }
    }

    /// The options that differ from their defaults. A new option changes nothing in it.
    pub fn options(&self) -> serde_json::Value {
        let mut options = stored::changed_fields(self, &Self::default(), &[]);
        if let Some(columns) = options.get_mut("columns") {
            *columns = self.columns.iter().map(Column::options).collect();
        }
        options
    }

    /// The reverse of [`Self::options`]. Options that are given with their defaults do no harm.
    pub fn from_options(options: &serde_json::Value) -> Result<Self, String> {
        Self::deserialize(options).map_err(|error| error.to_string())
    }

    /// The entry with an operator's answer in it. Where it lists no such column, the answer is for
    /// all of them.
    pub fn with_setting(&self, setting: &Setting) -> Result<Self, String> {
        let is_its = |column: &Column| Some(&column.name) == setting.column.as_ref();
        let mut options = self.options();
        let place = match self.columns.iter().position(is_its) {
            Some(index) => &mut options["columns"][index],
            None => &mut options,
        };
        place[&setting.option] = setting.value.clone();
        Ok(Self {
            origin: self.origin.clone(),
            format: self.format.clone(),
            ..Self::from_options(&options)?
        })
    }

    /// What the format file says, in a spelling that later releases keep.
    pub fn format_text(&self) -> Option<String> {
        self.format.as_deref().map(stored::format_text)
    }

    /// Whether a commit runs statements of the site's own.
    pub fn has_site_sql(&self) -> bool {
        let mut statements = [&self.before_sql, &self.after_sql].into_iter().flatten();
        statements.any(|sql| !sql.trim().is_empty())
    }

    /// The date order and the decimal mark, as far as it states them.
    pub fn conventions(&self) -> Conventions {
        Conventions {
            date_order: self.date_order,
            decimal_mark: self.decimal_mark,
        }
    }

    /// The columns whose cells are in the file's records.
    pub fn fields(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.is_field())
    }

    /// Whether one column stands for a varying number of fields.
    pub fn repeats(&self) -> bool {
        self.columns.iter().any(|column| column.repeat.is_some())
    }

    /// Whether any column names its field by number.
    pub fn picks_by_position(&self) -> bool {
        let has_position = |column: &Column| matches!(column.from, Some(FromField::Position(_)));
        self.fields().any(has_position)
    }

    /// Whether a commit finds the table's rows by this column.
    pub fn matches_rows_by(&self, column: &str) -> bool {
        self.matching_columns().any(|name| same_name(name, column))
    }

    /// The columns that a commit finds the table's rows by.
    pub fn matching_columns(&self) -> impl Iterator<Item = &String> {
        self.key.iter().chain(&self.replace_by)
    }

    /// The column that fills the table column `name`.
    pub fn column_mut(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| column.fills(name))
    }

    /// Renames a column wherever the entry names it.
    pub fn rename_column(&mut self, old: &str, new: &str) {
        for column in &mut self.columns {
            if column.name == old {
                column.rename(new.to_owned());
            }
        }
        let mut references: Vec<_> = self.key.iter_mut().chain(&mut self.replace_by).collect();
        if let Some(record) = &mut self.count_record
            && let Some(total) = &mut record.total
        {
            references.push(&mut total.of);
        }
        for name in references {
            if same_name(name, old) {
                new.clone_into(name);
            }
        }
    }

    /// The entry for a mended rejects file, which has a header and records and never removes rows.
    pub fn for_mended_rejects(&self) -> Self {
        let mode = match self.mode {
            Mode::Merge => Mode::Merge,
            Mode::Append | Mode::Replace | Mode::Recreate => Mode::Append,
        };
        Self {
            mode,
            replace_by: Vec::new(),
            when_several: Several::Hold,
            marker: None,
            skip_lines: None,
            skip_footer: None,
            sheet: None,
            count_record: None,
            ..self.clone()
        }
    }

    /// Reads the format file, whose columns serve where the entry lists none.
    /// `folder` is what its path is relative to.
    pub fn read_format_file(&mut self, folder: &Path) -> Result<(), String> {
        self.format = None;
        let Some(path) = &self.format_file else {
            return Ok(());
        };
        let format = read_format(&folder.join(path))
            .map_err(|problem| format!("format file {}: {problem}", path.display()))?;
        if self.columns.is_empty() {
            self.columns = format.columns.iter().map(Column::from).collect();
        }
        self.format = Some(Arc::new(format));
        Ok(())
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

fn read_format(path: &Path) -> Result<FormatFile, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    format_file::parse(&bytes)
}
