//! Opens a workbook and lists its sheets.

use crate::error::{Error, Result, refuse};
use crate::source::container::file::open_file;
use crate::source::container::zip_file;
use crate::words::size;
use calamine::{Reader, SheetType, SheetVisible, Sheets};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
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

pub(super) fn open<R: Read + Seek>(
    path: &Path,
    file: R,
) -> std::result::Result<Sheets<R>, calamine::Error> {
    let book = match Format::of(path) {
        Some(Format::Xlsx) | None => Sheets::Xlsx(Reader::new(file)?),
        Some(Format::Xlsb) => Sheets::Xlsb(Reader::new(file)?),
        Some(Format::Xls) => Sheets::Xls(Reader::new(file)?),
        Some(Format::Ods) => Sheets::Ods(Reader::new(file)?),
    };
    Ok(book)
}

/// Refuses a workbook that would take too much memory.
pub(super) fn check_size(path: &Path) -> Result<()> {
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
