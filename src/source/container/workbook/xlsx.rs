//! Reads a sheet of an xlsx workbook cell by cell, without holding it in memory.

use super::parts::{Parts, attribute};
use super::rows::Rows;
use super::zeros::ZeroFormat;
use calamine::{Data, DataRef, Style, Xlsx};
use quick_xml::events::Event;
use std::io::{self, Read, Seek};
use std::path::Path;

/// The XML of one sheet.
struct SheetPart {
    parts: Parts,
    name: String,
}

pub fn stream_cells<R: Read + Seek>(
    path: &Path,
    book: &mut Xlsx<R>,
    sheet: &str,
    rows: &mut Rows,
) -> io::Result<()> {
    let mut part = SheetPart::find(path, sheet)?;
    // Merged cells are listed below all the rows, so finding them takes a pass of its own.
    if part.mentions("mergeCell")? {
        let merged = book.merge_cells_by_sheet_name(sheet);
        rows.merge(merged.map_err(io::Error::other)?);
    }

    let mut has_cells_without_value = false;
    let mut cells = book
        .worksheet_cells_reader(sheet)
        .map_err(io::Error::other)?;
    let formats: Vec<_> = cells.styles().iter().map(zero_format).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(io::Error::other)? {
        let value = Data::from(cell.get_value().clone());
        has_cells_without_value |= value == Data::Empty;
        rows.put(cell.get_position(), &value, |number| {
            formats.get(style)?.as_ref()?.show(number)
        })?;
    }
    drop(cells);

    if has_cells_without_value && part.mentions("f>")? {
        refuse_uncalculated_formulas(book, sheet)?;
    }
    Ok(())
}

pub fn hidden_rows(path: &Path, sheet: &str) -> io::Result<u64> {
    let mut part = SheetPart::find(path, sheet)?;
    if !part.mentions("hidden")? {
        return Ok(0);
    }
    let mut count = 0;
    let mut is_in_uncounted_hidden_row = false;
    part.parts.walk(&part.name, |event| {
        let Event::Start(element) = event else {
            return;
        };
        match element.local_name().as_ref() {
            "row" => {
                let hidden = attribute(element, "hidden");
                is_in_uncounted_hidden_row = matches!(hidden.as_deref(), Some("1" | "true"));
            }
            "v" | "is" if is_in_uncounted_hidden_row => {
                count += 1;
                is_in_uncounted_hidden_row = false;
            }
            _ => {}
        }
    })?;
    Ok(count)
}

fn zero_format(style: &Style) -> Option<ZeroFormat> {
    ZeroFormat::parse(&style.number_format.as_ref()?.format_code)
}

/// Calamine gives a cell's style or its formula, but not both in one pass.
fn refuse_uncalculated_formulas<R: Read + Seek>(book: &mut Xlsx<R>, sheet: &str) -> io::Result<()> {
    let mut cells = book
        .worksheet_cells_reader(sheet)
        .map_err(io::Error::other)?;
    while let Some(cell) = cells.next_cell_with_formula().map_err(io::Error::other)? {
        let has_formula = cell.formula.is_some_and(|formula| !formula.is_empty());
        if has_formula && cell.value == DataRef::Empty {
            return Err(io::Error::other(format!(
                "row {} has a formula that was never calculated; \
                 save the workbook from a spreadsheet",
                cell.pos.0 + 1
            )));
        }
    }
    Ok(())
}

impl SheetPart {
    /// The workbook gives a sheet an id, and its relationships give the id a part.
    fn find(path: &Path, sheet: &str) -> io::Result<Self> {
        let mut parts = Parts::open(path)?;
        let id = parts.look_up("workbook.xml", ("name", sheet), "id")?;
        let name = parts.target_of("workbook.xml.rels", &id)?;
        Ok(Self { parts, name })
    }

    fn mentions(&mut self, word: &str) -> io::Result<bool> {
        self.parts.mentions(&self.name, word)
    }
}
