//! Writes test files, and reads them back as plain values.

use crate::source::{Delimited, Dialect, FieldEnd, Kind, Layout, Pass, Records, Source};
use tempfile::TempDir;

/// A block size that takes any test file whole.
pub const ONE_BLOCK: usize = 1 << 20;

/// A file that is removed when this is dropped.
pub struct TestFile {
    pub source: Source,
    _folder: TempDir,
}

/// A record that has outlived its block.
#[derive(Debug, PartialEq)]
pub struct OwnedRecord {
    pub line: u64,
    pub kind: Kind,
    pub cells: Vec<String>,
    pub raw: Vec<u8>,
}

impl TestFile {
    pub fn new(content: impl AsRef<[u8]>) -> Self {
        Self::named("data.csv", content)
    }

    pub fn named(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        Self {
            source: Source::file(path),
            _folder: folder,
        }
    }

    /// Everything that `work` finds in a pass over the file.
    pub fn pass<T: Send + 'static>(
        &self,
        layout: &Layout,
        block_size: usize,
        work: impl Fn(&mut Records) -> Vec<T> + Send + Sync + 'static,
    ) -> Vec<T> {
        let pass = Pass::new(&self.source, layout, work).unwrap();
        let mut pass = pass.with_block_size(block_size);
        let mut all = Vec::new();
        while let Some(found) = pass.read().unwrap() {
            all.extend(found);
        }
        all
    }

    pub fn records(&self, layout: &Layout) -> Vec<OwnedRecord> {
        self.pass(layout, ONE_BLOCK, owned_records)
    }

    /// Each record that is not skipped as `line: cell/cell`, or `line: !` if it is not plain data.
    pub fn rows(&self, layout: &Layout) -> Vec<String> {
        let mut rows = Vec::new();
        for record in self.records(layout) {
            let text = match record.kind {
                Kind::Data => record.cells.join("/"),
                Kind::Unclosed => "!".to_owned(),
                Kind::Skipped(_) => continue,
            };
            rows.push(format!("{}: {text}", record.line));
        }
        rows
    }
}

pub fn owned_records(records: &mut Records) -> Vec<OwnedRecord> {
    let mut owned = Vec::new();
    while let Some(record) = records.read() {
        owned.push(OwnedRecord {
            line: record.line,
            kind: record.kind,
            cells: record.cells().map(String::from).collect(),
            raw: record.raw.to_vec(),
        });
    }
    owned
}

pub fn delimited(delimiter: &str) -> Layout {
    let dialect = Dialect::Delimited(Delimited {
        delimiter: delimiter.into(),
        quote: Some('"'),
        ..Delimited::default()
    });
    Layout {
        dialect,
        ..Layout::default()
    }
}

pub fn with_field_ends(ends: Vec<FieldEnd>) -> Layout {
    Layout {
        dialect: Dialect::Fields(ends),
        ..Layout::default()
    }
}
