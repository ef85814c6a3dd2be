//! A sample set-up with one feed of each kind. Every name and figure in it is made up.

mod generated;

use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::target::{self, Access};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

macro_rules! assets {
    ($($name:literal),* $(,)?) => { [$(($name, include_bytes!(concat!("../../assets/demo/", $name)) as &[u8])),*] };
}

const SETTINGS: [(&str, &[u8]); 3] = assets!["landfall.toml", "control.toml", "carriers.xml"];
const LANDED: [(&str, &[u8]); 12] = assets![
    "carriers.dat",
    "customers_20260309.csv",
    "LLD01_20260309.txt",
    "parts_20260309.txt",
    "payments_20260309.txt",
    "prices_20260309.csv",
    "returns_20260309.csv",
    "stock.xlsx",
    "stores.csv",
    "suppliers.csv",
    "survey_spring.csv",
    "visits_20260309.csv",
];

/// Writes the demo into `folder`, which must be new or empty.
pub fn write(folder: &Path) -> Result<Config> {
    if folder
        .read_dir()
        .is_ok_and(|mut files| files.next().is_some())
    {
        return Err(Error::Setup(format!(
            "{} is not empty; the demo needs a new folder",
            folder.display()
        )));
    }
    let landing = folder.join("landing");
    let put = |folder: &Path, name: &str, bytes: &[u8]| {
        let mut file = std::fs::File::create(folder.join(name))?;
        file.write_all(bytes)?;
        file.set_modified(SystemTime::now() - Duration::from_secs(3600))
    };
    let write_all = || {
        std::fs::create_dir_all(&landing)?;
        SETTINGS
            .iter()
            .try_for_each(|(name, bytes)| put(folder, name, bytes))?;
        LANDED
            .iter()
            .try_for_each(|(name, bytes)| put(&landing, name, bytes))?;
        generated::files()?
            .iter()
            .try_for_each(|(name, bytes)| put(&landing, name, bytes))
    };
    write_all().map_err(|error| Error::setup(folder, error))?;
    let config = Config::read(Some(&folder.join(config::FILE_NAME)))?;
    target::open(&config.target, None, Access::Write, Progress::default())?
        .execute(include_str!("../../assets/demo/database.sql"), &[])?;
    Ok(config)
}
