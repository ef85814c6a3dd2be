//! Reads one sheet, in whichever format its workbook is.

use super::book::{self, Format};
use super::cell::SheetCell;
use super::rows::{RowSink, Rows};
use super::{ods, xls, xlsb, xlsx};
use crate::error::Result;
use crate::source::container::expansion::Allowance;
use crate::source::container::file::{CountedFile, open_file, unreadable};
use calamine::{Reader, Sheets};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

/// A sheet whose workbook's file is open.
pub struct Sheet {
    path: PathBuf,
    name: String,
    file: CountedFile,
    allowance: Allowance,
    consumed: Arc<AtomicU64>,
}

/// For when only the fingerprint is wanted.
struct Discard;

impl Sheet {
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let file = open_file(path)?;
        let stored_size = file.metadata().map_err(unreadable)?.len();
        let consumed = Arc::new(AtomicU64::new(0));
        Ok(Self {
            path: path.to_owned(),
            name: name.to_owned(),
            file: CountedFile::new(file, Arc::clone(&consumed)),
            allowance: Allowance::for_stored(stored_size),
            consumed,
        })
    }

    /// How many bytes of the file have been read, for another thread to watch.
    pub fn consumed(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.consumed)
    }

    pub fn fingerprint(self) -> io::Result<String> {
        self.read(&mut Discard)
    }

    /// Hands every row to `sink`, and returns the fingerprint.
    pub fn read(self, sink: &mut dyn RowSink) -> io::Result<String> {
        let path = &self.path;
        let name = &self.name;
        book::check_size(path).map_err(io::Error::other)?;
        let mut rows = Rows::new(sink, self.allowance);
        let mut book = book::open(path, BufReader::new(self.file)).map_err(io::Error::other)?;
        match &mut book {
            Sheets::Xlsx(xlsx) => xlsx::stream_cells(path, xlsx, name, &mut rows)?,
            Sheets::Xlsb(binary) => {
                let merged = binary.merge_cells_by_sheet_name(name);
                rows.merge(merged.map_err(io::Error::other)?);
                let looks = xlsb::looks(path, name)?;
                copy_cells(&mut book, name, &mut rows, |place, number| {
                    looks.shown(place, number)
                })?;
            }
            Sheets::Xls(binary) => {
                let merged = binary.merge_cells_by_sheet_name(name);
                rows.merge(merged.map_err(io::Error::other)?);
                let looks = xls::looks(path, name)?;
                copy_cells(&mut book, name, &mut rows, |place, number| {
                    looks.shown(place, number)
                })?;
            }
            Sheets::Ods(_) => {
                let looks = ods::Looks::read(path, name)?;
                rows.merge(looks.merged.clone());
                copy_cells(&mut book, name, &mut rows, |place, number| {
                    looks.shown(place, number)
                })?;
            }
        }
        rows.finish()
    }
}

impl RowSink for Discard {
    fn take(&mut self, _: &[SheetCell], _: usize) -> io::Result<()> {
        Ok(())
    }
}

/// How many rows with values a sheet hides, by hand or by a filter.
pub fn hidden_rows(path: &Path, name: &str) -> io::Result<u64> {
    match Format::of(path) {
        Some(Format::Xlsx) | None => xlsx::hidden_rows(path, name),
        Some(Format::Ods) => Ok(ods::Looks::read(path, name)?.hidden_rows),
        Some(Format::Xlsb) => Ok(xlsb::looks(path, name)?.hidden_rows()),
        Some(Format::Xls) => Ok(xls::looks(path, name)?.hidden_rows()),
    }
}

/// Reads a whole sheet at once, for the formats that cannot be streamed.
fn copy_cells<R: Read + Seek>(
    book: &mut Sheets<R>,
    name: &str,
    rows: &mut Rows,
    show: impl Fn((u32, u32), &str) -> Option<String>,
) -> io::Result<()> {
    let range = book.worksheet_range(name).map_err(io::Error::other)?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        let place = (top + row as u32, left + column as u32);
        rows.put(place, value, |number| show(place, number))?;
    }
    Ok(())
}
