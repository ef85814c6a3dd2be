//! A load's errors as CSV that is safe to open in a spreadsheet.

use super::Session;
use crate::error::{Error, Result};
use crate::ledger::Load;
use crate::words::spreadsheet_safe;

pub fn export_errors(
    session: &mut Session,
    load: &Load,
    out: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut write = |cells: [&str; 6]| {
        // A spreadsheet that splits on semicolons would otherwise find new cells inside a value.
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(256)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(Vec::new());
        let line = writer
            .write_record(cells.map(spreadsheet_safe))
            .ok()
            .and_then(|()| writer.into_inner().ok());
        out(&line.ok_or_else(|| Error::Refused("an error could not be written as CSV".into()))?)
    };
    write(["file", "line", "column", "value", "expected", "reason"])?;
    let files: Vec<String> = load.sources.iter().map(|source| source.label()).collect();
    session.ledger.each_error(load.id, |error| {
        let (file, column) = (
            files.get(error.part).map_or("", String::as_str),
            error.column.as_deref().unwrap_or(""),
        );
        write([
            file,
            &error.line.to_string(),
            column,
            &error.value,
            error.expected.as_deref().unwrap_or(""),
            &error.reason,
        ])
    })
}
