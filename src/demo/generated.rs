//! The demo's files that are too large, or too binary, to keep. They are the same on every run.

use super::file::DemoFile;
use super::orders::{Quality, orders};
use super::readings::readings;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::{self, Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Enough rows to watch a progress bar. A debug build is too slow for so many.
const MANY_READINGS: u32 = if cfg!(debug_assertions) {
    20_000
} else {
    3_000_000
};

pub fn files() -> io::Result<Vec<DemoFile>> {
    Ok(vec![
        DemoFile::generated("orders_20260308.csv", orders(8, 11_900, Quality::Clean)?),
        DemoFile::generated("orders_20260309.csv", orders(9, 12_480, Quality::Flawed)?),
        DemoFile::generated("readings_20260308.csv.gz", gzip(&readings(8, 2_000))?),
        DemoFile::generated("readings_20260309.csv", readings(9, MANY_READINGS)),
        DemoFile::generated("late_readings.zip", late_readings()?),
    ])
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// A zip with the readings of two earlier days.
fn late_readings() -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for day in [6, 7] {
        let name = format!("readings_202603{day:02}.csv");
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&readings(day, 500))?;
    }
    Ok(zip.finish()?.into_inner())
}
