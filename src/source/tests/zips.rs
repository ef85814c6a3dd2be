//! Every member of a zip is listed, or the zip is refused.

use super::support::TestFile;
use crate::error::{Error, Result};
use crate::source::Source;
use std::io::Cursor;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A zip of empty members.
///
/// The writer refuses a name twice, so each member gets a stand-in that is then overwritten.
fn zip_with(names: &[&[u8]]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut stand_ins = Vec::new();
    for (letter, name) in ('A'..).zip(names) {
        let stand_in = letter.to_string().repeat(name.len());
        let options = SimpleFileOptions::default();
        writer.start_file(&stand_in, options).unwrap();
        stand_ins.push(stand_in);
    }
    let mut zip = writer.finish().unwrap().into_inner();
    for (stand_in, name) in stand_ins.iter().zip(names) {
        while let Some(at) = memchr::memmem::find(&zip, stand_in.as_bytes()) {
            zip[at..at + name.len()].copy_from_slice(name);
        }
    }
    zip
}

fn members(names: &[&[u8]]) -> Result<Vec<String>> {
    let file = TestFile::named("data.zip", zip_with(names));
    let parts = Source::parts(&file.source.path)?;
    Ok(parts.iter().map(|part| part.name().to_owned()).collect())
}

#[track_caller]
fn check_refused(names: &[&[u8]], repeated: &str) {
    let message = format!("two members have the same name: {repeated}");
    assert_eq!(members(names), Err(Error::Refused(message)));
}

#[test]
fn two_members_of_the_same_name_are_refused() {
    let names: [&[u8]; 4] = [b"stock.csv", b"sales.csv", b"staff.csv", b"sales.csv"];
    check_refused(&names, "sales.csv");
}

#[test]
fn one_name_in_two_encodings_is_refused() {
    let in_utf8 = "café.csv".as_bytes();
    let in_cp437 = b"caf\x82.csv";
    check_refused(&[in_utf8, in_cp437], "café.csv");
}

#[test]
fn names_that_differ_in_case_are_two_members() {
    let found = members(&[b"sales.csv", b"SALES.csv"]).unwrap();
    assert_eq!(found, ["sales.csv", "SALES.csv"]);
}

#[test]
fn one_name_in_two_folders_is_two_members() {
    let found = members(&[b"east/sales.csv", b"west/sales.csv"]).unwrap();
    assert_eq!(found, ["east/sales.csv", "west/sales.csv"]);
}

#[test]
fn folders_and_hidden_files_may_be_listed_twice() {
    let names: [&[u8]; 5] = [b"east/", b"east/", b".DS_Store", b".DS_Store", b"sales.csv"];
    assert_eq!(members(&names).unwrap(), ["sales.csv"]);
}
