//! Exactly how one file is read into one table. Preview, check and load all go by it.

use super::block::{BlockConverter, Purpose};
use super::column::{Planned, without_lineage};
use super::control_record::Totaller;
use super::corrections::{Correction, Corrections};
use super::destination::Destination;
use super::guesses::first_question;
use super::input::Input;
use super::planner::ColumnPlanner;
use super::problem::Problem;
use super::record::RecordReader;
use super::strays::StrayFinder;
use super::table::StagedColumn;
use super::tally::Tally;
use super::typed::csv_form;
use crate::analysis::{self, Depth};
use crate::control::{Binding, CellSource, Column, Entry, Lineage, Origin};
use crate::convert::{self, Ambiguity, Delimiter, Evidence, Observed};
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::question::{Guess, Question};
use crate::source::detect::{Finding, Tail, find_footer};
use crate::source::{Dialect, Layout, Source};
use crate::words::same_name;
use chrono::Local;

#[derive(Debug, Clone)]
pub struct Plan {
    pub source: Source,
    /// Of the file, in bytes.
    pub size: u64,
    /// As it applies to this file, with all its columns.
    pub entry: Entry,
    pub layout: Layout,
    /// How each part of the layout was arrived at.
    pub findings: Vec<Finding>,
    pub binding: Binding,
    /// In the staging table's order, lineage last.
    pub columns: Vec<Planned>,
    /// Why the file cannot be staged as it is. It can still be previewed.
    pub objection: Option<String>,
    /// The columns that `add_new_columns` put into the entry.
    pub added: Vec<Column>,
    /// The destination's columns will be widened to the entry's, so that they are no limit.
    pub widens: bool,
    input: Input,
    /// Detection has seen whether there is a footer.
    end_is_judged: bool,
    corrections: Corrections,
    /// How often a pass has changed the date order or the decimal mark.
    pub(super) rereads: u8,
}

/// What came of weighing a file's values.
pub(super) struct Settled {
    /// Cells that were read before may read differently.
    pub has_changed: bool,
    /// What the values leave open.
    pub ambiguity: Option<Ambiguity>,
}

impl Plan {
    pub fn new(
        input: &Input,
        entry: &Entry,
        destination: &Destination,
        widens: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let mut entry = entry_for(input, entry, destination)?;
        let detected = input.detect(Some(&entry))?;
        let layout = detected.layout;
        let mut binding = Binding::new(&entry, &layout, &input.name)?;
        let mut mismatch = binding.check(&entry, &layout).err();
        // A name that seems new may only have been read in the wrong code page.
        if !binding.differences.is_empty() {
            mismatch = analysis::draft::refuse_names_in_doubt(&input.source, &entry, &layout)
                .err()
                .or(mismatch);
        }

        let known_columns = entry.columns.len();
        if entry.add_new_columns && mismatch.is_none() && binding.unused().next().is_some() {
            let profile = analysis::profile(
                &input.source,
                &layout,
                entry.conventions(),
                Depth::Types,
                progress,
            )?;
            add_new_columns(&mut entry, &binding, &profile, destination);
            binding = Binding::new(&entry, &layout, &input.name)?;
        }
        let added = entry.columns[known_columns..].to_vec();

        let planner = ColumnPlanner {
            input,
            entry: &entry,
            destination: &destination.for_layout(&layout),
            widens,
        };
        let columns = planner.columns(&binding)?;
        let objection = match mismatch {
            Some(mismatch) => Some(mismatch.to_string()),
            None => planner.objection_to(&columns),
        };

        // Detection took the entry's types in their order, so its verdict holds only for that order.
        let is_in_order = columns
            .iter()
            .zip(0..layout.width())
            .all(|(column, field)| column.cell_source == Some(CellSource::Field(field)));

        let mut plan = Self {
            source: input.source.clone(),
            size: input.size,
            entry,
            layout,
            findings: detected.findings,
            binding,
            columns,
            objection,
            added,
            widens,
            input: input.clone(),
            end_is_judged: detected.end_is_judged && is_in_order,
            corrections: Corrections::default(),
            rereads: 0,
        };
        plan.settle_from_first_block()?;
        Ok(plan)
    }

    pub fn refuse_if_objected(&self) -> Result<()> {
        match &self.objection {
            Some(objection) => refuse!("{objection}"),
            None => Ok(()),
        }
    }

    /// Takes in the operator's corrections, oldest first.
    pub fn correct(&mut self, corrections: &[Correction]) {
        for correction in corrections {
            let column = self.index_of(&correction.column);
            self.corrections.add(correction, column);
        }
    }

    /// How many cells have a correction, whether or not it still applies.
    pub fn corrected_cells(&self) -> u64 {
        self.corrections.cells()
    }

    /// Gives `etl_load_id` the load's number.
    pub fn set_load(&mut self, load: i64) {
        for column in &mut self.columns {
            if column.staged.lineage == Some(Lineage::LoadId) {
                column.cell_source = Some(CellSource::Constant(load.to_string()));
            }
        }
    }

    /// `None` if the problem is with a whole record.
    pub fn column_name(&self, problem: &Problem) -> Option<&str> {
        let column = self.columns.get(problem.column?)?;
        Some(&column.staged.name)
    }

    /// The field that feeds a column, in a record as wide as the header.
    pub fn field_named(&self, column: &str) -> Option<usize> {
        let column = &self.columns[self.index_of(column)?];
        column.cell_source.as_ref()?.field(self.layout.width())
    }

    pub fn staged_columns(&self) -> Vec<StagedColumn> {
        let staged = self.columns.iter().map(|column| &column.staged);
        staged.cloned().collect()
    }

    /// The entry's columns, without the lineage that Landfall adds.
    pub fn own_columns(&self) -> &[Planned] {
        without_lineage(&self.columns)
    }

    pub(super) fn reader(&self) -> RecordReader<'_> {
        RecordReader {
            columns: &self.columns,
            widths: &self.binding.widths,
            corrections: &self.corrections,
        }
    }

    pub(super) fn block_converter(&self, purpose: Purpose) -> BlockConverter {
        BlockConverter {
            columns: self.columns.clone(),
            widths: self.binding.widths.clone(),
            corrections: self.corrections.clone(),
            totaller: self.totaller(),
            stray_finder: StrayFinder::new(&self.layout),
            head_lines: self.layout.head_lines(),
            keeps_raw: self.entry.keep_raw,
            keeps_tail: !self.end_is_judged,
            purpose,
        }
    }

    /// `None` if no control record states a total, or the file lacks the column.
    pub(super) fn totaller(&self) -> Option<Totaller> {
        let total = self.entry.count_record.as_ref()?.total.as_ref()?;
        let index = self.index_of(&total.of)?;
        Some(Totaller::new(index, self.columns[index].conventions))
    }

    /// Reads by what `evidence`, one for each column, settles about dates and numbers.
    pub(super) fn settle(&mut self, evidence: &[Evidence]) -> Settled {
        let mut columns = Vec::new();
        for (column, evidence) in self.own_columns().iter().zip(evidence) {
            columns.push(Observed {
                name: &column.staged.name,
                sql_type: column.converter.sql_type,
                given: column.given,
                evidence,
            });
        }
        let delimiter = Delimiter::of(self.layout.dialect.delimiter());
        let (verdicts, ambiguity) = convert::settle(&columns, delimiter, Local::now().date_naive());

        let mut has_changed = false;
        for (column, verdict) in self.columns.iter_mut().zip(verdicts) {
            has_changed |= column.follow(verdict);
        }
        let width = self.layout.width();
        if let Dialect::Typed(typed) = &mut self.layout.dialect {
            typed.copied_as = csv_form(&self.entry, &self.columns, width);
        }
        Settled {
            has_changed,
            ambiguity,
        }
    }

    /// Skips the footer among the file's last records from now on. Says whether there is one.
    pub(super) fn find_footer(&mut self, tail: &Tail, progress: &Progress) -> Result<bool> {
        let width = self.layout.width();
        let is_loaded_as_text = |field: usize| {
            !self.columns.iter().any(|column| {
                let source = column.cell_source.as_ref();
                source.is_some_and(|source| source.field(width) == Some(field))
                    && !column.converter.sql_type.is_text()
            })
        };
        let layout = &mut self.layout;
        let found = find_footer(tail, &self.source, layout, is_loaded_as_text, progress)?;
        let has_footer = found.is_some();
        self.findings.extend(found);
        Ok(has_footer)
    }

    /// The question about the layout, if a guess in it matters. `met` are those that a pass met.
    pub(super) fn layout_question(
        &self,
        met: &[Guess],
        progress: &Progress,
    ) -> Result<Option<Question>> {
        let detected = self
            .findings
            .iter()
            .filter_map(|finding| finding.guess.as_ref());
        first_question(&self.input, &self.entry, detected.chain(met), progress)
    }

    /// Most files show their date order and decimal mark at once, which spares a second pass.
    fn settle_from_first_block(&mut self) -> Result<()> {
        let converter = self.block_converter(Purpose::Check);
        let mut pass = converter.into_pass(&self.source, &self.layout)?;
        let tally = match pass.read()? {
            Some(block) => block.tally,
            None => Tally::new(self.columns.len()),
        };
        self.settle(&tally.evidence);
        Ok(())
    }

    fn index_of(&self, column: &str) -> Option<usize> {
        let has_name = |planned: &Planned| same_name(&planned.staged.name, column);
        self.columns.iter().position(has_name)
    }
}

/// The entry as it applies to `input`. One that lists no columns takes its table's.
fn entry_for(input: &Input, entry: &Entry, destination: &Destination) -> Result<Entry> {
    let mut entry = if input.is_mended_rejects {
        entry.for_mended_rejects()
    } else {
        entry.clone()
    };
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
    Ok(entry)
}

/// Gives `entry` an optional column for each field that none takes. Its type is the table's if the
/// table has the column already, and otherwise what the field's values suggest.
fn add_new_columns(
    entry: &mut Entry,
    binding: &Binding,
    profile: &analysis::FileProfile,
    destination: &Destination,
) {
    for (field, header) in binding.unused() {
        let mut column = analysis::draft::column(header, &profile.fields[field], &entry.columns);
        column.optional = true;
        if let Some(table) = &destination.table
            && let Some(existing) = table.column(&column.name)
            && let Some(sql_type) = existing.sql_type
        {
            column.sql_type = sql_type;
        }
        entry.columns.push(column);
    }
}
