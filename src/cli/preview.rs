//! `preview`: a file's records, split into cells and otherwise as written.

use super::args::OneFile;
use super::invocation::Invocation;
use super::output::Output;
use super::selection;
use crate::error::{Error, Result};
use crate::source::{Kind, Pass, Records};
use crate::words::shorten;
use serde::Serialize;
use std::io::IsTerminal;

const CELL_WIDTH: usize = 40;

#[derive(Serialize)]
struct Row {
    line: u64,
    cells: Vec<String>,
}

pub(super) fn run(call: &mut Invocation, file: &OneFile, most: u64, as_csv: bool) -> Result<()> {
    let (item, detected) = selection::detected(call, file)?;
    let may_end_in_rows = detected.leaves_open("skip_footer");
    let mut layout = detected.layout;
    if may_end_in_rows {
        layout.skip_footer = 0;
    }
    let width = layout.width();
    let out = &mut call.out;
    out.hide_progress();

    let mut pass = Pass::new(&item.source(), &layout, move |records| {
        rows_of(records, width)
    })?;
    if as_csv && width > 0 {
        write_csv(out, [&layout.names])?;
    }
    let mut left = usize::try_from(most).unwrap_or(usize::MAX);
    while let Some(mut rows) = pass.read().map_err(|error| error.about(&item.label()))? {
        rows.truncate(left);
        left -= rows.len();
        if as_csv {
            write_csv(out, rows.iter().map(|row| &row.cells))?;
        } else if out.json {
            rows.iter().try_for_each(|row| out.object(row))?;
        } else {
            write_table(out, &layout.names, &rows)?;
        }
        if left == 0 || out.is_closed {
            break;
        }
    }
    Ok(())
}

fn rows_of(records: &mut Records, width: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    while let Some(record) = records.read() {
        let cells = match record.kind {
            Kind::Data => {
                let cells = record.cells().take(record.width_from(width));
                cells.map(String::from).collect()
            }
            Kind::Unclosed => vec![record.shown_raw()],
            Kind::Skipped(_) => continue,
        };
        rows.push(Row {
            line: record.line,
            cells,
        });
    }
    rows
}

/// Exact for a pipe, and made visible for a terminal.
fn write_csv<'a>(out: &mut Output, rows: impl IntoIterator<Item = &'a Vec<String>>) -> Result<()> {
    let failed = || Error::Refused("a record could not be written as CSV".into());
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|_| failed())?;
    }
    let text = writer.into_inner().map_err(|_| failed())?;
    if std::io::stdout().is_terminal() {
        out.lines(&String::from_utf8_lossy(&text))
    } else {
        out.exact(&text)
    }
}

fn write_table(out: &mut Output, names: &[String], rows: &[Row]) -> Result<()> {
    let mut headings = vec!["Line"];
    headings.extend(names.iter().map(String::as_str));
    let mut table = Vec::new();
    for row in rows {
        let mut shown = vec![row.line.to_string()];
        shown.extend(
            row.cells
                .iter()
                .map(|cell| shorten(cell, CELL_WIDTH).into_owned()),
        );
        table.push(shown);
    }
    out.table(&headings, &table)
}
