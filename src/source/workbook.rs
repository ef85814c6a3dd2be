//! A sheet as comma-separated UTF-8, a record for each row, so that one reader serves every file.

use super::container::{open_file, open_zip};
use crate::error::{Error, Result, refuse};
use crate::words::size;
use calamine::{Data, Reader, SheetVisible, Sheets};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

/// What the parts of a workbook that are held in memory may expand to. The sheets of an .xlsx are streamed.
const MAX_IN_MEMORY: u64 = 128 << 20;

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub(super) fn is_named_as_one(path: &Path) -> bool {
    matches!(
        extension(path).as_str(),
        "xlsx" | "xlsm" | "xlsb" | "xls" | "ods"
    )
}

pub(super) fn sheets(path: &Path) -> Result<Vec<String>> {
    check_size(path)?;
    let book = open(path, BufReader::new(open_file(path)?))
        .map_err(|error| Error::Refused(format!("is not a readable workbook: {error}")))?;
    let is_table = |sheet: &&calamine::Sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    };
    Ok(book
        .sheets_metadata()
        .iter()
        .filter(is_table)
        .map(|sheet| sheet.name.clone())
        .collect())
}

pub(super) fn write_sheet(
    path: &Path,
    file: impl Read + Seek,
    sheet: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    check_size(path).map_err(io::Error::other)?;
    let mut rows = Rows {
        out: csv::WriterBuilder::new().flexible(true).from_writer(out),
        row: 0,
        cells: Vec::new(),
        width: 1,
    };
    match open(path, file).map_err(io::Error::other)? {
        Sheets::Xlsx(mut book) => {
            let mut cells = book
                .worksheet_cells_reader(sheet)
                .map_err(io::Error::other)?;
            while let Some(cell) = cells.next_cell_with_formula().map_err(io::Error::other)? {
                let value: Data = cell.value.into();
                if value == Data::Empty && cell.formula.is_some_and(|formula| !formula.is_empty()) {
                    let problem = format!(
                        "row {} has a formula that was never calculated; save the workbook from a spreadsheet",
                        cell.pos.0 + 1
                    );
                    return Err(io::Error::other(problem));
                }
                rows.put(cell.pos, &value)?;
            }
        }
        mut book => {
            let range = book.worksheet_range(sheet).map_err(io::Error::other)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().try_for_each(|(row, column, cell)| {
                rows.put((top + row as u32, left + column as u32), cell)
            })?;
        }
    }
    rows.end_row()?;
    rows.out.flush()
}

fn open<R: Read + Seek>(path: &Path, file: R) -> std::result::Result<Sheets<R>, calamine::Error> {
    Ok(match extension(path).as_str() {
        "xls" => Sheets::Xls(Reader::new(file)?),
        "xlsb" => Sheets::Xlsb(Reader::new(file)?),
        "ods" => Sheets::Ods(Reader::new(file)?),
        _ => Sheets::Xlsx(Reader::new(file)?),
    })
}

/// Measures by expanding, since the sizes that a zip declares can lie.
fn check_size(path: &Path) -> Result<()> {
    let file = open_file(path)?;
    let mut total = file
        .metadata()
        .map_err(|error| Error::file(path, error))?
        .len();
    if extension(path) != "xls" {
        let (mut archive, streamed) = (
            open_zip(path, file)?,
            matches!(extension(path).as_str(), "xlsx" | "xlsm"),
        );
        total = 0;
        for index in 0..archive.len() {
            let Ok(member) = archive.by_index(index) else {
                continue;
            };
            let name = member.name_raw();
            if !(name.starts_with(b"xl/media/")
                || (streamed && name.starts_with(b"xl/worksheets/sheet")))
                && total <= MAX_IN_MEMORY
            {
                total +=
                    io::copy(&mut member.take(MAX_IN_MEMORY + 1), &mut io::sink()).unwrap_or(0);
            }
        }
    }
    if total > MAX_IN_MEMORY {
        refuse!(
            "the workbook expands past the limit of {}; save the sheet as CSV",
            size(MAX_IN_MEMORY)
        );
    }
    Ok(())
}

struct Rows<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    row: u32,
    cells: Vec<String>,
    /// The widest row so far. A sheet stores no empty cells, so shorter rows are filled up to it.
    width: usize,
}

impl Rows<'_> {
    fn put(&mut self, (row, column): (u32, u32), cell: &Data) -> io::Result<()> {
        if *cell == Data::Empty {
            return Ok(());
        }
        if row < self.row || row >= 1 << 20 || column >= 1 << 14 {
            return Err(io::Error::other(
                "the sheet's cells are out of order or out of range",
            ));
        }
        while self.row < row {
            self.end_row()?;
        }
        self.cells
            .resize(self.cells.len().max(column as usize + 1), String::new());
        self.cells[column as usize] = text(cell);
        Ok(())
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.width = self.width.max(self.cells.len());
        self.cells.resize(self.width, String::new());
        self.row += 1;
        Ok(self.out.write_record(self.cells.drain(..))?)
    }
}

fn text(cell: &Data) -> String {
    match cell {
        // A spreadsheet shows 15 digits; the rest of a computed double is noise. Whole numbers stay whole.
        Data::Float(number) if number.fract() != 0.0 => format!("{number:.14e}")
            .parse()
            .unwrap_or(*number)
            .to_string(),
        Data::DateTime(moment)
            if moment.is_duration() && !(0.0..1.0).contains(&moment.as_f64()) =>
        {
            let seconds = (moment.as_f64() * 86_400.0).round() as i64;
            format!(
                "{}{}:{:02}:{:02}",
                if seconds < 0 { "-" } else { "" },
                seconds.abs() / 3600,
                seconds.abs() / 60 % 60,
                seconds.abs() % 60
            )
        }
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let time = format!(
                "{hour:02}:{minute:02}:{second:02}{}",
                if milli > 0 {
                    format!(".{milli:03}")
                } else {
                    String::new()
                }
            );
            match moment.as_f64() {
                ..1.0 => time,
                _ if time == "00:00:00" => date,
                _ => format!("{date} {time}"),
            }
        }
        other => other.to_string(),
    }
}
