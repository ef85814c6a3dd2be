//! The steps of detection, in their order.

use super::finding::{Certainty, Finding};
use super::footer::{Tail, find_footer};
use super::hints::Hints;
use super::margin::margin;
use super::row::Row;
use super::sample::{RowLimit, Sample};
use super::{dialect, explain, header};
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::source::container::Source;
use crate::source::layout::{Dialect, FieldEnd, Layout, Skip};
use crate::source::limits::MAX_COLUMNS;
use crate::words::count;
use std::borrow::Cow;

/// Enough to find a header that the entry names.
const FEW_ROWS: RowLimit = RowLimit {
    rows: 24,
    cells: 20_000,
};
/// Enough to tell a header from the rows by their looks.
const MANY_ROWS: RowLimit = RowLimit {
    rows: 400,
    cells: 20_000,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Detected {
    pub layout: Layout,
    pub findings: Vec<Finding>,
    /// The sample reached the end of the file, so no pass has to look for a footer.
    pub end_is_judged: bool,
}

impl Detected {
    /// The finding that leaves open which columns the file has.
    pub fn guessed_columns(&self) -> Option<&Finding> {
        let mut guessed = self
            .findings
            .iter()
            .filter(|finding| finding.certainty == Certainty::Guessed);
        guessed.find(|finding| finding.part == "delimiter")
    }

    /// Whether the part that this entry option would state is a guess with other readings.
    pub fn leaves_open(&self, option: &str) -> bool {
        let mut findings = self.findings.iter();
        findings.any(|finding| finding.part == option && finding.guess.is_some())
    }
}

pub fn detect(source: &Source, hints: &Hints) -> Result<Detected> {
    let mut sample = Sample::read(source, hints)?;
    let mut layout = Layout {
        encoding: sample.encoding(),
        code_page: sample.code_page(),
        width_unit: hints.width_unit.unwrap_or_default(),
        width_unit_is_stated: hints.width_unit.is_some(),
        escape_is_stated: hints.escape.is_some(),
        skip_footer: hints.skip_footer.unwrap_or(0),
        notes: hints.skip_footer.is_none(),
        comment: hints.comment.clone(),
        subtotals: hints.subtotals,
        pads_short_rows: hints.pads_short_rows,
        trailer: hints.trailing_control_record,
        by_record: source.is_sheet() || states_records_without_line_break(hints),
        ..Layout::default()
    };

    let mut terminator_finding = None;
    let mut hints = Cow::Borrowed(hints);
    if let Some(found) = dialect::find_terminator(&sample, &hints)? {
        if !found.terminator.ends_with(['\r', '\n']) {
            layout.by_record = true;
            sample.count_records_ending_in(&found.terminator);
        }
        let value = format!("{:?}", found.terminator);
        terminator_finding = Some(Finding::new("terminator", value, found.reason));
        hints.to_mut().terminator = Some(found.terminator);
    }
    let hints = &*hints;

    let announced = dialect::announced_delimiter(&sample);
    skip_known_titles(&mut sample, hints, announced.is_some(), &mut layout)?;
    if hints.leading_control_record {
        skip_control_record(&mut sample, &mut layout)?;
    }

    let choice = dialect::choose(&sample, hints, announced);
    layout.dialect = choice.dialect;
    if let Some(unit) = sample.width_unit(&layout) {
        layout.width_unit = unit;
    }

    let mut rows = rows_to_judge(&sample, hints, &layout);
    if let Dialect::Typed(typed) = &mut layout.dialect {
        typed.margin = margin(&rows, hints);
        rows = rows_to_judge(&sample, hints, &layout);
    }
    let start = header::find_table(&rows, hints, &mut layout)?;
    let is_spaced = hints.delimiter.is_none() && space_follows_every_delimiter(&rows, &layout);
    if let Dialect::Delimited(dialect) = &mut layout.dialect {
        dialect.spaced = is_spaced;
    }
    if layout.width() > MAX_COLUMNS {
        let limit = count(MAX_COLUMNS as u64);
        refuse!("has more than the limit of {limit} columns");
    }

    let mut findings = vec![
        explain::encoding(&layout, hints, &sample),
        explain::delimiter(&layout, choice.reason),
    ];
    findings.extend(terminator_finding);
    findings.extend(explain::quoting(&layout, hints, &rows, choice.doubts));
    findings.push(explain::header(&layout, start.header));
    findings.extend(explain::titles(&layout, hints, start.other_start));
    // The end of a longer file is judged by the first pass that gets there.
    let tail = Tail::of(&sample.records(&layout));
    let end_is_judged = tail.is_some();
    if let Some(tail) = tail {
        let is_text = |field: usize| hints.types.get(field).is_none_or(|stated| stated.is_text());
        let progress = Progress::default();
        findings.extend(find_footer(&tail, source, &mut layout, is_text, &progress)?);
    }
    Ok(Detected {
        layout,
        findings,
        end_is_judged,
    })
}

/// Whether the entry's last field ends in a terminator that is no line break.
fn states_records_without_line_break(hints: &Hints) -> bool {
    match hints.fields.as_deref() {
        Some([.., FieldEnd::Terminator(terminator)]) => !terminator.ends_with(['\r', '\n']),
        _ => false,
    }
}

/// Skips the lines that the entry says to skip, and a first line that only names the delimiter.
fn skip_known_titles(
    sample: &mut Sample,
    hints: &Hints,
    announces_delimiter: bool,
    layout: &mut Layout,
) -> Result<()> {
    let mut last_line = hints.skip_lines.unwrap_or(0);
    if announces_delimiter {
        last_line = last_line.max(1);
    }
    if last_line > 0 {
        layout.skip_through(last_line, Skip::Title);
        sample.drop_lines_through(last_line)?;
    }
    Ok(())
}

/// A leading control record is the first line that holds anything.
fn skip_control_record(sample: &mut Sample, layout: &mut Layout) -> Result<()> {
    let line = sample.first_filled_line();
    layout.skip_through(line - 1, Skip::Blank);
    layout.skip_through(line, Skip::Control);
    sample.drop_lines_through(line)
}

/// Where the first row holds the entry's names, nothing has to be told from the rows far below.
fn rows_to_judge(sample: &Sample, hints: &Hints, layout: &Layout) -> Vec<Row> {
    let few = sample.rows(layout, FEW_ROWS);
    let starts_with_names = few
        .first()
        .is_some_and(|row| hints.count_names(&row.cells) == row.width());
    if starts_with_names || few.len() < FEW_ROWS.rows {
        return few;
    }
    sample.rows(layout, MANY_ROWS)
}

/// Whether the table is written as `a, b, c`. Rows with quotes do not show it.
fn space_follows_every_delimiter(rows: &[Row], layout: &Layout) -> bool {
    let last_title_line = layout.last_title_line().unwrap_or(0);
    let mut after_delimiters = rows
        .iter()
        .filter(|row| row.line > last_title_line && !row.has_quoted_cells())
        .flat_map(|row| row.cells.iter().skip(1))
        .filter(|cell| !cell.is_empty())
        .peekable();
    after_delimiters.peek().is_some() && after_delimiters.all(|cell| cell.starts_with(' '))
}
