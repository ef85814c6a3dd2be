//! A sample set-up with one feed of each kind. Every name and figure in it is made up.

mod assets;
mod file;
mod generated;
mod orders;
mod readings;

use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::target::{self, Access};
use std::path::Path;
use std::{fs, io};

/// Writes the demo into `folder`, which must be new or empty, and returns its settings.
pub fn write(folder: &Path) -> Result<Config> {
    if has_files(folder) {
        let folder = folder.display();
        return Err(Error::Setup(format!(
            "{folder} is not empty; the demo needs a new folder"
        )));
    }
    write_files(folder).map_err(|error| Error::setup(folder, error))?;
    let config = Config::read(Some(&folder.join(config::FILE_NAME)))?;
    let mut database = target::open(&config.target, None, Access::Write, Progress::default())?;
    database.execute(assets::DATABASE_SCRIPT, &[])?;
    Ok(config)
}

fn has_files(folder: &Path) -> bool {
    folder
        .read_dir()
        .is_ok_and(|mut files| files.next().is_some())
}

fn write_files(folder: &Path) -> io::Result<()> {
    let landing = folder.join("landing");
    fs::create_dir_all(&landing)?;
    for file in assets::SETTINGS {
        file.write_into(folder)?;
    }
    for file in assets::LANDED {
        file.write_into(&landing)?;
    }
    for file in generated::files()? {
        file.write_into(&landing)?;
    }
    Ok(())
}
