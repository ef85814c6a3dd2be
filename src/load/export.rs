//! A load's errors as CSV that is safe to open in a spreadsheet.

use super::context::Context;
use crate::error::{Error, Result};
use crate::ledger::{Load, LoadSource};
use crate::target::Target;
use crate::words::spreadsheet_safe;

const HEADINGS: [&str; 6] = ["file", "line", "column", "value", "expected", "reason"];

/// `out` gets one line at a time.
pub(super) fn export_errors(
    context: &Context,
    target: &mut dyn Target,
    load: &Load,
    out: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    out(&csv_line(HEADINGS)?)?;
    let files: Vec<String> = load.sources.iter().map(LoadSource::label).collect();
    context.ledger.errors(target).each(load.id, |error| {
        out(&csv_line([
            files.get(error.part).map_or("", String::as_str),
            &error.line.to_string(),
            error.column.as_deref().unwrap_or(""),
            &error.value,
            error.expected.as_deref().unwrap_or(""),
            &error.reason,
        ])?)
    })
}

fn csv_line(cells: [&str; 6]) -> Result<Vec<u8>> {
    // Unquoted, a value would fall apart in a spreadsheet that splits on semicolons.
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    let failed = || Error::Refused("an error could not be written as CSV".into());
    writer
        .write_record(cells.map(spreadsheet_safe))
        .map_err(|_| failed())?;
    writer.into_inner().map_err(|_| failed())
}
