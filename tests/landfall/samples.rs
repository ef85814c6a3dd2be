//! The bytes of files that are not plain UTF-8 text.

use std::io::{Cursor, Write};

/// The demo's workbook.
pub const STOCK_WORKBOOK: &[u8] = include_bytes!("../../assets/demo/stock.xlsx");

/// A zip of these names and texts.
pub fn zip<T: AsRef<str>>(members: &[(T, T)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, text) in members {
        zip.start_file(name.as_ref(), options).unwrap();
        zip.write_all(text.as_ref().as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(text.as_bytes()).unwrap();
    gzip.finish().unwrap()
}

pub fn utf16_be(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

pub fn utf16_le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn windows_1252(text: &str) -> Vec<u8> {
    let (bytes, _, _) = encoding_rs::WINDOWS_1252.encode(text);
    bytes.into_owned()
}

/// The demo's workbook with one row in its sheet: a 1, and then `cells`, which are XML.
pub fn workbook(cells: &str) -> Vec<u8> {
    let row = format!(r#"<row r="1"><c r="A1"><v>1</v></c>{cells}</row>"#);
    let mut book = zip::ZipArchive::new(Cursor::new(STOCK_WORKBOOK)).unwrap();
    let mut parts = Vec::new();
    for index in 0..book.len() {
        let mut part = book.by_index(index).unwrap();
        let name = part.name().unwrap().to_string();
        let text = if name.ends_with("sheet1.xml") {
            format!("<worksheet><sheetData>{row}</sheetData></worksheet>")
        } else {
            std::io::read_to_string(&mut part).unwrap()
        };
        parts.push((name, text));
    }
    zip(&parts)
}
