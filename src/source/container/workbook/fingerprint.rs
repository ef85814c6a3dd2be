//! What the ledger knows a sheet by: the hash of its stored values, written as CSV.
//!
//! Duplicates, corrections and reloads are recognised by it, so not a byte of that CSV may change.

use std::io;

pub struct Fingerprint {
    csv: csv::Writer<blake3::Hasher>,
}

impl Fingerprint {
    pub fn new() -> Self {
        let mut builder = csv::WriterBuilder::new();
        Self {
            csv: builder.flexible(true).from_writer(blake3::Hasher::new()),
        }
    }

    /// Takes the next row, filled up to `width` cells.
    pub fn add_row(&mut self, texts: &[String], width: usize) -> io::Result<()> {
        let cells = (0..width).map(|column| texts.get(column).map_or("", String::as_str));
        Ok(self.csv.write_record(cells)?)
    }

    pub fn finish(mut self) -> io::Result<String> {
        self.csv.flush()?;
        Ok(self.csv.get_ref().finalize().to_string())
    }
}
