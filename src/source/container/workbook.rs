//! Opens a workbook, lists its sheets and reads their cells.

use super::file::open_file;
use super::sheet_writer::SheetWriter;
use super::zip_file;
use crate::error::{Error, Result, refuse};
use crate::words::size;
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

/// What the parts of a workbook that are held in memory may expand to.
const MAX_IN_MEMORY: u64 = 128 << 20;

pub fn has_workbook_extension(path: &Path) -> bool {
    Format::of(path).is_some()
}

/// The names of the visible sheets that hold cells.
pub fn sheet_names(path: &Path) -> Result<Vec<String>> {
    check_size(path)?;
    let file = BufReader::new(open_file(path)?);
    let book = match open(path, file) {
        Ok(book) => book,
        Err(error) => refuse!("is not a readable workbook: {error}"),
    };
    let mut names = Vec::new();
    for sheet in book.sheets_metadata() {
        if sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet {
            names.push(sheet.name.clone());
        }
    }
    Ok(names)
}

/// Writes a sheet of the workbook in `file` to `out`, as comma-separated UTF-8.
pub fn write_sheet(
    path: &Path,
    file: impl Read + Seek,
    sheet: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    check_size(path).map_err(io::Error::other)?;
    let mut writer = SheetWriter::new(out);
    match open(path, file).map_err(io::Error::other)? {
        Sheets::Xlsx(book) => stream_cells(book, sheet, &mut writer)?,
        book => copy_cells(book, sheet, &mut writer)?,
    }
    writer.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_string_lossy().to_lowercase();
        match extension.as_str() {
            "xlsx" | "xlsm" => Some(Self::Xlsx),
            "xlsb" => Some(Self::Xlsb),
            "xls" => Some(Self::Xls),
            "ods" => Some(Self::Ods),
            _ => None,
        }
    }
}

fn open<R: Read + Seek>(path: &Path, file: R) -> std::result::Result<Sheets<R>, calamine::Error> {
    let book = match Format::of(path) {
        Some(Format::Xlsx) | None => Sheets::Xlsx(Reader::new(file)?),
        Some(Format::Xlsb) => Sheets::Xlsb(Reader::new(file)?),
        Some(Format::Xls) => Sheets::Xls(Reader::new(file)?),
        Some(Format::Ods) => Sheets::Ods(Reader::new(file)?),
    };
    Ok(book)
}

/// Reads a sheet cell by cell, without holding it in memory.
fn stream_cells<R: Read + Seek>(
    mut book: Xlsx<R>,
    sheet: &str,
    writer: &mut SheetWriter,
) -> io::Result<()> {
    let mut cells = book
        .worksheet_cells_reader(sheet)
        .map_err(io::Error::other)?;
    while let Some(cell) = cells.next_cell_with_formula().map_err(io::Error::other)? {
        let (row, column) = cell.pos;
        let value = Data::from(cell.value);
        let has_formula = cell.formula.is_some_and(|formula| !formula.is_empty());
        if has_formula && value == Data::Empty {
            return Err(io::Error::other(format!(
                "row {} has a formula that was never calculated; \
                 save the workbook from a spreadsheet",
                row + 1
            )));
        }
        writer.put(row, column, &value)?;
    }
    Ok(())
}

/// Reads a whole sheet at once, for the formats that cannot be streamed.
fn copy_cells<R: Read + Seek>(
    mut book: Sheets<R>,
    sheet: &str,
    writer: &mut SheetWriter,
) -> io::Result<()> {
    let range = book.worksheet_range(sheet).map_err(io::Error::other)?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        writer.put(top + row as u32, left + column as u32, value)?;
    }
    Ok(())
}

/// Refuses a workbook that would take too much memory.
fn check_size(path: &Path) -> Result<()> {
    let file = open_file(path)?;
    let in_memory = if Format::of(path) == Some(Format::Xls) {
        let metadata = file.metadata().map_err(|error| Error::file(path, error))?;
        metadata.len()
    } else {
        expanded_size(path, file)?
    };
    if in_memory > MAX_IN_MEMORY {
        refuse!(
            "the workbook expands past the limit of {}; save the sheet as CSV",
            size(MAX_IN_MEMORY)
        );
    }
    Ok(())
}

/// The size of the parts of a zipped workbook that are held in memory, counted up to the limit.
///
/// It measures by expanding, since the sizes that a zip declares can lie.
fn expanded_size(path: &Path, file: File) -> Result<u64> {
    let streams_sheets = Format::of(path) == Some(Format::Xlsx);
    let mut archive = zip_file::open(path, file)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let Ok(member) = archive.by_index(index) else {
            continue;
        };
        let is_picture = member.name_raw().starts_with(b"xl/media/");
        let is_sheet = member.name_raw().starts_with(b"xl/worksheets/sheet");
        if is_picture || (is_sheet && streams_sheets) {
            continue;
        }
        total += io::copy(&mut member.take(MAX_IN_MEMORY + 1), &mut io::sink()).unwrap_or(0);
        if total > MAX_IN_MEMORY {
            break;
        }
    }
    Ok(total)
}
