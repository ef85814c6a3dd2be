//! What the tests start from.

use crate::control::{Entry, Origin, file};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const ORDERS: &str = r#"# Feeds
[[entry]]
match = "orders_*" # daily
table = "orders"
columns = [
  # the key
  { name = "id", type = "int" },
  { name = "qty", type = "int" }, # may be n/a
]
"#;

pub fn orders() -> Entry {
    first_entry(ORDERS)
}

pub fn first_entry(text: &str) -> Entry {
    let mut entries = file::parse(Path::new("control.toml"), text).unwrap();
    entries.remove(0)
}

pub fn existing_table(name: &str) -> Entry {
    Entry {
        table: name.into(),
        origin: Origin::ExistingTable,
        ..Entry::default()
    }
}

/// A control file in a folder of its own.
pub struct OnDisk {
    pub path: PathBuf,
    _folder: TempDir,
}

impl OnDisk {
    pub fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("control.toml");
        std::fs::write(&path, text).unwrap();
        Self {
            path,
            _folder: folder,
        }
    }

    pub fn text(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap()
    }
}
