//! One file of the demo.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The files are dated back by this much, so that none seems to be still arriving.
const AGE: Duration = Duration::from_secs(60 * 60);

pub struct DemoFile {
    name: &'static str,
    bytes: Cow<'static, [u8]>,
}

impl DemoFile {
    pub const fn embedded(name: &'static str, bytes: &'static [u8]) -> Self {
        Self {
            name,
            bytes: Cow::Borrowed(bytes),
        }
    }

    pub fn generated(name: &'static str, bytes: Vec<u8>) -> Self {
        Self {
            name,
            bytes: Cow::Owned(bytes),
        }
    }

    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        let mut file = File::create(folder.join(self.name))?;
        file.write_all(&self.bytes)?;
        file.set_modified(SystemTime::now() - AGE)
    }
}
