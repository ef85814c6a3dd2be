//! Works out a plan's columns from what the entry asks for and what the destination can hold.

use super::column::Planned;
use super::destination::Destination;
use super::fit::Fit;
use super::input::Input;
use super::table::{StagedColumn, Table, TableColumn};
use crate::control::{Binding, CellSource, Column, Entry, Lineage, Mode};
use crate::convert::{Charset, Conventions, Converter, Given, Moment, Rules, SqlType, Value};
use crate::error::{Error, Result};
use crate::words::{list, same_name};

/// A float keeps any decimal of up to this many digits.
const FLOAT_DIGITS: u8 = 15;

pub(super) struct ColumnPlanner<'a> {
    pub input: &'a Input,
    pub entry: &'a Entry,
    pub destination: &'a Destination,
    /// The destination's columns will be widened to the entry's, so that they are no limit.
    pub widens: bool,
}

impl ColumnPlanner<'_> {
    /// In the staging table's order, lineage last.
    pub fn columns(&self, binding: &Binding) -> Result<Vec<Planned>> {
        let mut columns = Vec::new();
        for column in &self.entry.columns {
            for name in column.names() {
                let cell_source = binding.source_of(&name).cloned();
                // A table that exists fills what the file lacks by itself. A new one still gets every column.
                if cell_source.is_some() || self.table().is_none() {
                    columns.push(self.entry_column(column, name, cell_source)?);
                }
            }
        }
        for lineage in Lineage::ALL {
            if self.fills(lineage) {
                columns.push(self.lineage_column(lineage));
            }
        }
        Ok(columns)
    }

    /// Why `columns` cannot go into the table that is there.
    pub fn objection_to(&self, columns: &[Planned]) -> Option<String> {
        let table = self.table()?;
        let table_name = &table.name;
        let names: Vec<&str> = columns.iter().map(|column| &*column.staged.name).collect();

        let is_lacking = |name: &&&str| table.column(name).is_none() && !self.may_add(name);
        let lacking = list(names.iter().filter(is_lacking));
        if !lacking.is_empty() {
            return Some(format!(
                "{table_name} has no column {lacking}; add_new_columns = true adds it"
            ));
        }

        let is_computed = |name: &&&str| table.column(name).is_some_and(|column| column.computed);
        let computed = list(names.iter().filter(is_computed));
        if !computed.is_empty() {
            return Some(format!(
                "{table_name} computes {computed} itself; list it under `ignore`"
            ));
        }

        let needed = list(left_without_value(table, &names));
        if !needed.is_empty() {
            return Some(format!(
                "{table_name} needs a value for {needed}, which this file does not give"
            ));
        }
        None
    }

    /// The table whose columns the rows must fit. One that is about to be recreated sets no limits.
    fn table(&self) -> Option<&Table> {
        if self.entry.mode == Mode::Recreate {
            return None;
        }
        self.destination.table.as_ref()
    }

    /// Whether a commit may add the column to the table.
    fn may_add(&self, name: &str) -> bool {
        let is_optional = |column: &Column| column.optional && column.name == name;
        self.entry.add_new_columns || self.entry.columns.iter().any(is_optional)
    }

    /// `name` is the column's own, or one of those that it repeats under.
    fn entry_column(
        &self,
        column: &Column,
        name: String,
        cell_source: Option<CellSource>,
    ) -> Result<Planned> {
        let existing = self.table().and_then(|table| table.column(&name));
        let limit = existing.and_then(|existing| self.limit(column, existing));
        let charset = self.charset(existing);
        let required = !column.nullable
            || self.entry.matches_rows_by(&name)
            || existing.is_some_and(|existing| !existing.nullable || existing.identity);

        // Text is not a reading of its own: bound for a typed column, it is read as that type.
        let read_as = match limit {
            Some(limit) if column.sql_type.is_text() && !limit.is_text() => limit,
            _ => column.sql_type,
        };
        let narrowed_to = limit.filter(|limit| is_narrower(*limit, read_as));
        let sql_type = narrowed_to.unwrap_or(read_as);

        let rules = Rules {
            required,
            years_from: column.years_from.or(self.entry.years_from),
            mixed_currencies: column.mixed_currencies || self.entry.mixed_currencies,
            ..column.rules(charset)
        };
        let without_format = Rules {
            format: None,
            ..rules.clone()
        };
        let of_values = Converter::new(read_as, without_format).map_err(Error::Setup)?;
        let given = self.given_conventions(&name, read_as);
        let mut converter = Converter::new(read_as, rules).map_err(Error::Setup)?;
        converter.follow(given.conventions());

        let fit = Fit {
            as_text: (read_as != column.sql_type).then(|| text_reader(column)),
            narrower: narrowed_to.map(|limit| narrower(column, limit, charset)),
            coerces: existing.is_some_and(|existing| existing.coerces) && may_lose_digits(sql_type),
        };
        Ok(Planned {
            staged: StagedColumn {
                name,
                sql_type,
                required,
                lineage: None,
            },
            cell_source,
            converter,
            of_values,
            conventions: given.conventions(),
            certain: given.stated,
            given,
            fit: Some(fit).filter(Fit::demands_anything),
            form: (self.destination.form)(sql_type),
        })
    }

    /// The existing column's type, unless the commit will widen that to the entry's.
    fn limit(&self, column: &Column, existing: &TableColumn) -> Option<SqlType> {
        let limit = existing.sql_type?;
        let entry_is_wider = column.sql_type.holds(limit) && !limit.holds(column.sql_type);
        if self.widens && entry_is_wider {
            return None;
        }
        Some(limit)
    }

    fn charset(&self, existing: Option<&TableColumn>) -> Charset {
        match existing {
            Some(existing) if existing.sql_type.is_some_and(has_code_page) => existing.charset,
            Some(_) => Charset::Any,
            None => self.destination.charset,
        }
    }

    /// What the entry states, and what the site or the entry's earlier loads have settled.
    fn given_conventions(&self, name: &str, read_as: SqlType) -> Given {
        Given {
            stated: self.entry.conventions().for_type(read_as),
            settled: self.destination.settled_for(name).for_type(read_as),
        }
    }

    /// A new table gets the lineage that the entry asks for, and an existing one what it has columns for.
    fn fills(&self, lineage: Lineage) -> bool {
        let takes_its_name = |column: &Column| same_name(&column.name, lineage.column());
        if self.entry.columns.iter().any(takes_its_name) {
            return false;
        }
        if self.table().is_some() {
            return self.existing_lineage(lineage).is_some();
        }
        match &self.entry.lineage {
            Some(wanted) => wanted.contains(&lineage),
            None => lineage == Lineage::LoadId,
        }
    }

    fn existing_lineage(&self, lineage: Lineage) -> Option<&TableColumn> {
        let existing = self.table()?.column(lineage.column());
        existing.filter(|column| !column.computed && !column.identity)
    }

    fn lineage_column(&self, lineage: Lineage) -> Planned {
        let existing = self.existing_lineage(lineage);
        let existing_type = existing.and_then(|existing| existing.sql_type);
        let sql_type = existing_type.unwrap_or(lineage.sql_type());
        let constant = match lineage {
            // The load gets its number after it is planned.
            Lineage::LoadId => Some("0".to_owned()),
            Lineage::Timestamp => Some(now_for(sql_type)),
            Lineage::File => Some(self.input.label.clone()),
            Lineage::Line => None,
        };
        let mut converter = Converter::plain(sql_type);
        if let Some(existing) = existing {
            converter.rules.charset = existing.charset;
        }
        Planned {
            staged: StagedColumn {
                sql_type,
                ..StagedColumn::from(lineage)
            },
            cell_source: constant.map(CellSource::Constant),
            of_values: converter.clone(),
            converter,
            conventions: Conventions::default(),
            certain: Conventions::default(),
            given: Given::default(),
            fit: None,
            form: (self.destination.form)(sql_type),
        }
    }
}

/// The table's columns that must have a value, and get none from the database or from `given`.
fn left_without_value<'a>(table: &'a Table, given: &[&str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for column in &table.columns {
        let fills_itself =
            column.nullable || column.has_default || column.identity || column.computed;
        if !fills_itself && !given.iter().any(|name| same_name(name, &column.name)) {
            names.push(column.name.as_str());
        }
    }
    names
}

/// Whether it is `char` or `varchar`.
fn has_code_page(sql_type: SqlType) -> bool {
    matches!(sql_type, SqlType::Text { unicode: false, .. })
}

/// Whether a value of type `read_as` may not fit `limit`.
fn is_narrower(limit: SqlType, read_as: SqlType) -> bool {
    !limit.holds(read_as) || (has_code_page(limit) && !has_code_page(read_as))
}

/// Whether a value of this type may change when SQLite makes a float of it.
fn may_lose_digits(sql_type: SqlType) -> bool {
    match sql_type {
        SqlType::Text { .. } | SqlType::Money => true,
        SqlType::Decimal { precision, .. } => precision > FLOAT_DIGITS,
        _ => false,
    }
}

/// Tells what a text column would take for NULL.
fn text_reader(column: &Column) -> Converter {
    let mut converter = Converter::plain(SqlType::LONG_TEXT);
    converter.rules.nulls.clone_from(&column.nulls);
    converter.rules.trim = column.trim;
    converter
}

/// Reads a value that is known not to be NULL again, as `limit`.
fn narrower(column: &Column, limit: SqlType, charset: Charset) -> Converter {
    let mut converter = Converter::plain(limit);
    converter.rules.nulls = Some(Vec::new());
    converter.rules.round = column.round;
    converter.rules.charset = charset;
    converter
}

/// The present time, spelled so that a column of this type takes it.
fn now_for(sql_type: SqlType) -> String {
    let spelled_as = if sql_type.is_moment() {
        sql_type
    } else {
        Lineage::Timestamp.sql_type()
    };
    Value::Moment(Moment::now().within(spelled_as)).spelled(spelled_as)
}
