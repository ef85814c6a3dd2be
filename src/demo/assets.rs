//! The demo's files that are kept in `assets/demo/` and built into the program.

use super::file::DemoFile;

macro_rules! asset {
    ($name:literal) => {
        DemoFile::embedded($name, include_bytes!(concat!("../../assets/demo/", $name)))
    };
}

/// What goes into the demo's own folder.
pub const SETTINGS: &[DemoFile] = &[
    asset!("landfall.toml"),
    asset!("control.toml"),
    asset!("carriers.xml"),
];

/// What goes into the landing folder.
pub const LANDED: &[DemoFile] = &[
    asset!("carriers.dat"),
    asset!("customers_20260309.csv"),
    asset!("LLD01_20260309.txt"),
    asset!("parts_20260309.txt"),
    asset!("payments_20260309.txt"),
    asset!("prices_20260309.csv"),
    asset!("returns_20260309.csv"),
    asset!("stock.xlsx"),
    asset!("stores.csv"),
    asset!("suppliers.csv"),
    asset!("survey_spring.csv"),
    asset!("visits_20260309.csv"),
];

/// Makes the tables that are there before the first load.
pub const DATABASE_SCRIPT: &str = include_str!("../../assets/demo/database.sql");
