//! How a sheet of an xls or xlsb workbook looks: its number formats and its hidden rows.

use super::zeros::ZeroFormat;
use roaring::RoaringBitmap;
use std::collections::HashMap;

/// The formats that every workbook has without listing them, and that show two decimals.
const WITH_TWO_DECIMALS: [u16; 4] = [2, 4, 39, 40];

/// Is told the formats, then the styles, and then the rows and cells of the sheet.
pub struct Looks {
    /// By their ids. Those that add no zeros are left out.
    formats: HashMap<u16, ZeroFormat>,
    /// The format of each style.
    styles: Vec<u16>,
    /// The format of each cell that has one of `formats`, by row and column.
    cells: HashMap<(u32, u32), u16>,
    hidden: RoaringBitmap,
    filled: RoaringBitmap,
}

impl Looks {
    pub fn new() -> Self {
        let mut looks = Self {
            formats: HashMap::new(),
            styles: Vec::new(),
            cells: HashMap::new(),
            hidden: RoaringBitmap::new(),
            filled: RoaringBitmap::new(),
        };
        for id in WITH_TWO_DECIMALS {
            looks.add_format(id, "0.00");
        }
        looks
    }

    pub fn add_format(&mut self, id: u16, code: &str) {
        match ZeroFormat::parse(code) {
            Some(format) => self.formats.insert(id, format),
            None => self.formats.remove(&id),
        };
    }

    pub fn add_style(&mut self, format: u16) {
        self.styles.push(format);
    }

    /// For a cell that has a value.
    pub fn add_cell(&mut self, row: u32, column: u32, style: usize) {
        self.filled.insert(row);
        if let Some(format) = self.styles.get(style)
            && self.formats.contains_key(format)
        {
            self.cells.insert((row, column), *format);
        }
    }

    pub fn hide(&mut self, row: u32) {
        self.hidden.insert(row);
    }

    /// Only those with values count.
    pub fn hidden_rows(&self) -> u64 {
        self.hidden.intersection_len(&self.filled)
    }

    /// The `number` in a cell with the zeros that its format adds.
    pub fn shown(&self, place: (u32, u32), number: &str) -> Option<String> {
        self.formats.get(self.cells.get(&place)?)?.show(number)
    }
}

/// Reads the parts of a record in turn. Each is `None` if the bytes end too soon.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes(self.take(2)?.try_into().ok()?))
    }

    pub fn u32(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    pub fn utf16(&mut self, units: usize) -> Option<String> {
        let bytes = self.take(units.checked_mul(2)?)?;
        let (text, _) = encoding_rs::UTF_16LE.decode_without_bom_handling(bytes);
        Some(text.into_owned())
    }
}
