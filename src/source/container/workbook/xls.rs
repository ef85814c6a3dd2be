//! Finds the looks of a sheet among the records of an xls workbook, as [MS-XLS] describes them.

use super::binary::{Bytes, Looks};
use crate::source::container::file::open_file;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041E;
const STYLE: u16 = 0x00E0;
const ROW: u16 = 0x0208;
const RUN_OF_NUMBERS: u16 = 0x00BD;
/// A formula, a shared text, a number, a text, a boolean or an error, and a short number.
const CELLS: [u16; 6] = [0x0006, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E];

const ROW_IS_HIDDEN: u8 = 0x20;
const TEXT_IS_WIDE: u8 = 0x01;

pub fn looks(path: &Path, sheet: &str) -> io::Result<Looks> {
    let mut looks = Looks::new();
    let file = open_file(path).map_err(io::Error::other)?;
    // Workbooks from before 1997 have another stream, and some programs write a container that only
    // calamine puts up with. Their values are read all the same.
    let content = workbook_stream(file).unwrap_or_default();

    let mut sheet_start = None;
    for (kind, body) in records(&content) {
        if kind != SHEET {
            see_style(kind, body, &mut looks);
        } else if let Some((start, name)) = start_and_name(body)
            && name == sheet
        {
            sheet_start = content.get(start..);
        }
    }
    for (kind, body) in records(sheet_start.unwrap_or_default()) {
        see_row_or_cell(kind, body, &mut looks);
    }
    Ok(looks)
}

fn workbook_stream(file: File) -> io::Result<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(file)?;
    let mut content = Vec::new();
    container
        .open_stream("Workbook")?
        .read_to_end(&mut content)?;
    Ok(content)
}

/// The kind and the body of each record, up to the end of the section that `content` begins with.
fn records(content: &[u8]) -> impl Iterator<Item = (u16, Bytes<'_>)> {
    let mut rest = Bytes(content);
    let mut depth = 0;
    std::iter::from_fn(move || {
        let kind = rest.u16()?;
        let length = rest.u16()?;
        let body = Bytes(rest.take(length.into())?);
        match kind {
            BEGIN => depth += 1,
            END => depth -= 1,
            _ => {}
        }
        (depth > 0).then_some((kind, body))
    })
}

fn start_and_name(mut body: Bytes) -> Option<(usize, String)> {
    let start = body.u32()?;
    let _visibility_and_type = body.u16()?;
    let length = body.u8()?;
    Some((start as usize, text(&mut body, length.into())?))
}

fn see_style(kind: u16, mut body: Bytes, looks: &mut Looks) -> Option<()> {
    if kind == FORMAT {
        let id = body.u16()?;
        let length = body.u16()?;
        looks.add_format(id, &text(&mut body, length.into())?);
    } else if kind == STYLE {
        let _font = body.u16()?;
        looks.add_style(body.u16()?);
    }
    Some(())
}

fn see_row_or_cell(kind: u16, mut body: Bytes, looks: &mut Looks) -> Option<()> {
    let row = body.u16()?.into();
    let first_column = body.u16()?.into();
    if kind == ROW {
        let _sizes = body.take(8)?;
        if body.u8()? & ROW_IS_HIDDEN != 0 {
            looks.hide(row);
        }
    } else if kind == RUN_OF_NUMBERS {
        for column in first_column.. {
            let style = body.u16()?;
            let _number = body.u32()?;
            looks.add_cell(row, column, style.into());
        }
    } else if CELLS.contains(&kind) {
        looks.add_cell(row, first_column, body.u16()?.into());
    }
    Some(())
}

fn text(body: &mut Bytes, length: usize) -> Option<String> {
    if body.u8()? & TEXT_IS_WIDE != 0 {
        return body.utf16(length);
    }
    Some(body.take(length)?.iter().copied().map(char::from).collect())
}
