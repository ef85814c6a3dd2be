//! Finds the looks of a sheet among the records of an xlsb workbook, as [MS-XLSB] describes them.

use super::binary::{Bytes, Looks};
use super::parts::Parts;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

const ROW: u32 = 0;
const CELLS: RangeInclusive<u32> = 2..=11;
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const SHEET: u32 = 156;
/// The styles before this are named ones, which no cell refers to.
const BEGIN_CELL_STYLES: u32 = 617;

const ROW_IS_HIDDEN: u8 = 0x10;
const STYLE_BITS: u32 = 0x00FF_FFFF;

pub fn looks(path: &Path, sheet: &str) -> io::Result<Looks> {
    let mut parts = Parts::open(path)?;
    let mut looks = Looks::new();

    let mut is_among_cell_styles = false;
    for (kind, body) in records(&parts.content("styles.bin")?) {
        is_among_cell_styles |= kind == BEGIN_CELL_STYLES;
        if kind == FORMAT || is_among_cell_styles {
            see_style(kind, body, &mut looks);
        }
    }

    let book = parts.content("workbook.bin")?;
    let sheets = records(&book).filter(|(kind, _)| *kind == SHEET);
    let mut ids_and_names = sheets.filter_map(|(_, body)| id_and_name(body));
    let Some((id, _)) = ids_and_names.find(|(_, name)| name == sheet) else {
        return Ok(looks);
    };
    let part = parts.target_of("workbook.bin.rels", &id)?;
    let mut row = 0;
    for (kind, body) in records(&parts.content(&part)?) {
        see_row_or_cell(kind, body, &mut row, &mut looks);
    }
    Ok(looks)
}

/// The kind and the body of each record.
fn records(content: &[u8]) -> impl Iterator<Item = (u32, Bytes<'_>)> {
    let mut rest = Bytes(content);
    std::iter::from_fn(move || {
        let kind = short_number(&mut rest)?;
        let length = short_number(&mut rest)?;
        Some((kind, Bytes(rest.take(length as usize)?)))
    })
}

/// Up to four bytes of seven bits each. The eighth says that another follows.
fn short_number(bytes: &mut Bytes) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let byte = bytes.u8()?;
        number |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Some(number)
}

fn id_and_name(mut body: Bytes) -> Option<(String, String)> {
    let _visibility_and_number = body.take(8)?;
    Some((text(&mut body)?, text(&mut body)?))
}

fn see_style(kind: u32, mut body: Bytes, looks: &mut Looks) -> Option<()> {
    if kind == FORMAT {
        let id = body.u16()?;
        looks.add_format(id, &text(&mut body)?);
    } else if kind == STYLE {
        let _parent = body.u16()?;
        looks.add_style(body.u16()?);
    }
    Some(())
}

/// A cell is in the `row` that was begun last.
fn see_row_or_cell(kind: u32, mut body: Bytes, row: &mut u32, looks: &mut Looks) -> Option<()> {
    if kind == ROW {
        *row = body.u32()?;
        let _style_and_sizes = body.take(7)?;
        if body.u8()? & ROW_IS_HIDDEN != 0 {
            looks.hide(*row);
        }
    } else if CELLS.contains(&kind) {
        let column = body.u32()?;
        let style = body.u32()? & STYLE_BITS;
        looks.add_cell(*row, column, style as usize);
    }
    Some(())
}

fn text(body: &mut Bytes) -> Option<String> {
    let length = body.u32()?;
    body.utf16(length as usize)
}
