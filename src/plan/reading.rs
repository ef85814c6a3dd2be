//! Exactly how one file is read into one table. Preview, check and load all go by it.

use super::Destination;
use super::corrections::Corrections;
use super::fit::Fit;
use super::{Correction, Form, Input, Problem, StagedColumn, Table, TableColumn};
use crate::analysis::{self, Depth};
use crate::control::{Binding, CellSource, Column, Entry, Lineage, Mode, Origin};
use crate::convert::{
    Cause, Charset, Conventions, Converter, DecimalMark, Evidence, Moment, Question, Rules, Sink,
    SqlType, Value, settle,
};
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use crate::source::detect::Finding;
use crate::source::{Layout, Source};
use crate::words::{list, same_name};

#[derive(Debug, Clone)]
pub struct Plan {
    pub source: Source,
    pub size: u64,
    pub entry: Entry,
    pub layout: Layout,
    pub findings: Vec<Finding>,
    pub binding: Binding,
    /// In the staging table's order, lineage last.
    pub columns: Vec<Planned>,
    pub(super) corrections: Corrections,
    /// Why the file cannot be staged as it is. It can still be previewed.
    pub objection: Option<String>,
    /// The columns that `add_new_columns` put into the entry.
    pub added: Vec<Column>,
    pub widens: bool,
    /// How often a pass has changed the date order or the decimal mark.
    pub(crate) rereads: u8,
}

#[derive(Debug, Clone)]
pub struct Planned {
    pub staged: StagedColumn,
    /// `None` for a column that the file lacks.
    pub cell_source: Option<CellSource>,
    pub converter: Converter,
    fit: Option<Fit>,
    pub(crate) form: Form,
    given: Conventions,
    pub conventions: Conventions,
}

/// Why a cell fails, and the type that it does not fit.
pub type Failed = (Cause, SqlType);

impl Plan {
    /// `widens` says that the destination's columns will be widened to the entry's, so that they are no limit.
    pub fn new(
        input: &Input,
        entry: &Entry,
        destination: &Destination,
        widens: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let mut entry = destination.complete(&if input.is_mended_rejects {
            entry.for_mended_rejects()
        } else {
            entry.clone()
        });
        if entry.columns.is_empty() {
            entry.origin = Origin::ExistingTable;
            entry = destination.complete(&entry);
        }
        if entry.columns.is_empty() {
            refuse!(
                "entry {} lists no columns, and there is no table {} to take them from",
                entry.name(),
                entry.table
            );
        }
        let (source, detected) = (input.source.clone(), input.detect(Some(&entry))?);
        let (layout, findings) = (detected.layout, detected.findings);
        let mut binding = Binding::new(&entry, &layout, &input.name)?;
        let mut objection = binding
            .check(&entry, &layout)
            .err()
            .map(|problem| problem.to_string());
        let mut added = Vec::new();
        if entry.add_new_columns && objection.is_none() && binding.unused().next().is_some() {
            let profile = analysis::profile(&source, &layout, Depth::Types, progress)?;
            for (field, name) in binding.unused() {
                let mut column = Column {
                    optional: true,
                    ..analysis::draft::column(name, &profile.fields[field], &entry.columns)
                };
                column.sql_type = destination
                    .table
                    .as_ref()
                    .and_then(|table| table.column(&column.name)?.sql_type)
                    .unwrap_or(column.sql_type);
                added.push(column.clone());
                entry.columns.push(column);
            }
            binding = Binding::new(&entry, &layout, &input.name)?;
        }
        let destination = &destination.for_layout(&layout);
        let table = destination
            .table
            .as_ref()
            .filter(|_| entry.mode != Mode::Recreate);
        let mut columns = Vec::new();
        for column in &entry.columns {
            for name in column.names() {
                let cell_source = binding
                    .columns
                    .iter()
                    .find(|bound| bound.name == name)
                    .map(|bound| bound.cell_source.clone());
                // A table that exists fills what the file lacks by itself; a new one still gets every column.
                if cell_source.is_some() || table.is_none() {
                    columns.push(Planned::new(
                        &entry,
                        column,
                        name,
                        cell_source,
                        table,
                        destination,
                        widens,
                    )?);
                }
            }
        }
        // A sheet's numbers are spelled by Landfall, with a dot, whatever the feed's text files use.
        for column in columns
            .iter_mut()
            .filter(|column| source.is_sheet() && column.converter.sql_type.is_number())
        {
            column.given.decimal_mark = Some(DecimalMark::Dot);
            column.converter.follow(column.given);
        }
        let wanted = entry.lineage.clone().unwrap_or(vec![Lineage::LoadId]);
        for lineage in Lineage::ALL.into_iter().filter(|lineage| {
            !entry
                .columns
                .iter()
                .any(|column| same_name(&column.name, lineage.column()))
        }) {
            let own = table
                .and_then(|table| table.column(lineage.column()))
                .filter(|column| !column.computed && !column.identity);
            if own.is_some() || (table.is_none() && wanted.contains(&lineage)) {
                columns.push(Planned::lineage(lineage, own, input, destination));
            }
        }
        objection = objection.or_else(|| table.and_then(|table| misfit(&entry, &columns, table)));
        let mut plan = Self {
            source,
            size: input.size,
            entry,
            layout,
            findings,
            binding,
            columns,
            corrections: Corrections::default(),
            objection,
            added,
            rereads: 0,
            widens,
        };
        plan.settle_from_first_block()?;
        Ok(plan)
    }

    pub fn refuse_if_objected(&self) -> Result<()> {
        self.objection
            .clone()
            .map_or(Ok(()), |objection| Err(Error::Refused(objection)))
    }

    pub fn correct(&mut self, corrections: &[Correction]) {
        for correction in corrections {
            let column = self
                .columns
                .iter()
                .position(|column| same_name(&column.staged.name, &correction.column));
            self.corrections.add(correction, column);
        }
    }

    /// How many cells have a correction, whether or not it still applies.
    pub fn corrected_cells(&self) -> u64 {
        self.corrections.cells()
    }

    /// `None` if the problem is with a whole record.
    pub fn column_name(&self, problem: &Problem) -> Option<&str> {
        let column = self.columns.get(problem.column?)?;
        Some(&column.staged.name)
    }

    pub fn set_load(&mut self, load: i64) {
        for column in self
            .columns
            .iter_mut()
            .filter(|column| column.staged.lineage == Some(Lineage::LoadId))
        {
            column.cell_source = Some(CellSource::Constant(load.to_string()));
        }
    }

    /// The field that feeds a column, in a record as wide as the header.
    pub fn field_named(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .find(|own| own.staged.name == column)?
            .cell_source
            .as_ref()?
            .field(self.layout.width())
    }

    pub fn staged_columns(&self) -> Vec<StagedColumn> {
        self.columns
            .iter()
            .map(|column| column.staged.clone())
            .collect()
    }

    /// The columns that are not Landfall's own.
    pub fn own_columns(&self) -> &[Planned] {
        &self.columns[..self
            .columns
            .iter()
            .take_while(|column| column.staged.lineage.is_none())
            .count()]
    }

    /// Reads by what `evidence` settles from now on. Says whether that is a change, and what stays open.
    pub(crate) fn settle(&mut self, evidence: &[Evidence]) -> (bool, Option<Question>) {
        let columns = self
            .own_columns()
            .iter()
            .zip(evidence)
            .map(|(column, evidence)| {
                (
                    column.staged.name.as_str(),
                    column.converter.sql_type,
                    column.given,
                    evidence,
                )
            });
        let (settled, question) =
            settle(&columns.collect::<Vec<_>>(), self.layout.has_semicolons());
        let mut changed = false;
        for (column, conventions) in self.columns.iter_mut().zip(settled) {
            changed |= column.converter.follow(conventions);
            column.conventions = conventions;
        }
        (changed, question)
    }
}

/// Why the planned columns cannot go into `table`.
fn misfit(entry: &Entry, columns: &[Planned], table: &Table) -> Option<String> {
    let may_add = |name: &str| {
        entry.add_new_columns
            || entry
                .columns
                .iter()
                .any(|column| column.optional && column.name == name)
    };
    let names = || columns.iter().map(|column| column.staged.name.as_str());
    let lacking = list(names().filter(|name| table.column(name).is_none() && !may_add(name)));
    let computed =
        list(names().filter(|name| table.column(name).is_some_and(|column| column.computed)));
    let needs = |own: &&TableColumn| {
        !(own.nullable
            || own.has_default
            || own.identity
            || own.computed
            || names().any(|name| same_name(name, &own.name)))
    };
    let needed = list(
        table
            .columns
            .iter()
            .filter(needs)
            .map(|column| &column.name),
    );
    match () {
        _ if !lacking.is_empty() => Some(format!(
            "{} has no column {lacking}; add_new_columns = true adds it",
            table.name
        )),
        _ if !computed.is_empty() => Some(format!(
            "{} computes {computed} itself; list it under `ignore`",
            table.name
        )),
        _ if !needed.is_empty() => Some(format!(
            "{} needs a value for {needed}, which this file does not give",
            table.name
        )),
        _ => None,
    }
}

impl Planned {
    fn new(
        entry: &Entry,
        column: &Column,
        name: String,
        cell_source: Option<CellSource>,
        table: Option<&Table>,
        destination: &Destination,
        widens: bool,
    ) -> Result<Self> {
        let own = table.and_then(|table| table.column(&name));
        let limit = own.and_then(|own| own.sql_type).filter(|limit| {
            !(widens && column.sql_type.holds(*limit) && !limit.holds(column.sql_type))
        });
        let is_key = entry
            .key
            .iter()
            .chain(&entry.replace_by)
            .any(|key| same_name(key, &name));
        let required =
            !column.nullable || is_key || own.is_some_and(|own| !own.nullable || own.identity);
        let is_narrow_text =
            |sql_type| matches!(sql_type, Some(SqlType::Text { unicode: false, .. }));
        let charset = match own {
            Some(own) if is_narrow_text(own.sql_type) => own.charset,
            Some(_) => Charset::Any,
            None => destination.charset,
        };
        let rules = Rules {
            required,
            ..column.rules(charset)
        };
        // Text is not a reading of its own: bound for a typed column, it is read as that type.
        let read_as = limit
            .filter(|limit| column.sql_type.is_text() && !limit.is_text())
            .unwrap_or(column.sql_type);
        let converter = Converter::new(read_as, rules).map_err(Error::Setup)?;
        let must_narrow = |limit: &SqlType| {
            !limit.holds(read_as)
                || (is_narrow_text(Some(*limit)) && !is_narrow_text(Some(read_as)))
        };
        let narrower = limit.filter(must_narrow).map(|limit| {
            let mut narrower = Converter::plain(limit);
            narrower.rules = Rules {
                nulls: Some(Vec::new()),
                round: column.round,
                charset,
                ..Rules::default()
            };
            narrower
        });
        let sql_type = narrower
            .as_ref()
            .map_or(read_as, |narrower| narrower.sql_type);
        let stated = entry.conventions().or(Conventions {
            date_order: destination.date_order,
            decimal_mark: None,
        });
        let given = stated.or(destination
            .settled
            .get(&name.to_lowercase())
            .copied()
            .unwrap_or_default());
        let given = Conventions {
            date_order: given.date_order.filter(|_| read_as.is_moment()),
            decimal_mark: given.decimal_mark.filter(|_| read_as.is_number()),
        };
        let coerces = own.is_some_and(|own| own.coerces)
            && (sql_type.is_text()
                || matches!(
                    sql_type,
                    SqlType::Decimal {
                        precision: 16..,
                        ..
                    } | SqlType::Money
                ));
        let staged = StagedColumn {
            name,
            sql_type,
            required,
            lineage: None,
        };
        let mut as_text = None;
        if read_as != column.sql_type {
            let rules = Rules {
                required: false,
                ..column.rules(Charset::Any)
            };
            as_text = Some(Converter::new(SqlType::LONG_TEXT, rules).map_err(Error::Setup)?);
        }
        let fit = Fit {
            as_text,
            narrower,
            coerces,
        };
        let mut planned = Self {
            staged,
            cell_source,
            converter,
            fit: Some(fit).filter(Fit::demands_anything),
            form: (destination.form)(sql_type),
            given,
            conventions: given,
        };
        planned.converter.follow(given);
        Ok(planned)
    }

    fn lineage(
        lineage: Lineage,
        own: Option<&TableColumn>,
        input: &Input,
        destination: &Destination,
    ) -> Self {
        let sql_type = own
            .and_then(|own| own.sql_type)
            .unwrap_or(lineage.sql_type());
        let spelled_as = if sql_type.is_moment() {
            sql_type
        } else {
            lineage.sql_type()
        };
        let cell_source = match lineage {
            Lineage::LoadId => Some("0".to_owned()),
            Lineage::Timestamp => {
                Some(Value::Moment(Moment::now().within(spelled_as)).spelled(spelled_as))
            }
            Lineage::File => Some(input.label.clone()),
            Lineage::Line => None,
        };
        let mut converter = Converter::plain(sql_type);
        converter.rules.charset = own.map_or(Charset::Any, |own| own.charset);
        let (staged, form, given) = (
            StagedColumn {
                sql_type,
                ..lineage.into()
            },
            (destination.form)(sql_type),
            Conventions::default(),
        );
        Self {
            staged,
            cell_source: cell_source.map(CellSource::Constant),
            converter,
            fit: None,
            form,
            given,
            conventions: given,
        }
    }

    /// Hands `sink` a cell's value in the staged type. `spelling` is room for a second conversion.
    #[inline(always)]
    pub(crate) fn convert_into<'a>(
        &self,
        cell: &'a str,
        evidence: &mut Evidence,
        spelling: &'a mut String,
        sink: &mut impl Sink<'a>,
    ) -> std::result::Result<(), Failed> {
        let Some(fit) = &self.fit else {
            return self
                .converter
                .convert_into(cell, evidence, sink)
                .map_err(|cause| (cause, self.converter.sql_type));
        };
        let value = self
            .converter
            .convert(cell, evidence)
            .map_err(|cause| (cause, self.converter.sql_type))?;
        fit.apply(cell, value, self.converter.sql_type, spelling)
            .map(|value| sink.take(value))
            .map_err(|cause| (cause, self.staged.sql_type))
    }

    pub fn accepts(&self, cell: &str) -> std::result::Result<(), Failed> {
        self.convert_into(
            cell,
            &mut Evidence::unwatched(),
            &mut String::new(),
            &mut Value::Null,
        )
    }
}
