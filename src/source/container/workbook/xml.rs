//! Walks through the XML parts of a zipped workbook, for what calamine does not tell.

use crate::source::container::file::open_file;
use crate::source::container::zip_file;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use zip::ZipArchive;

const CHUNK_SIZE: u64 = 128 << 10;

pub struct Parts {
    archive: ZipArchive<File>,
}

impl Parts {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = open_file(path).map_err(io::Error::other)?;
        let archive = zip_file::open(path, file).map_err(io::Error::other)?;
        Ok(Self { archive })
    }

    /// The first part whose name has this ending, in any case.
    pub fn ending_in(&self, ending: &str) -> Option<String> {
        let ending = ending.to_lowercase();
        let mut names = self.archive.file_names().flatten();
        let name = names.find(|name| name.to_lowercase().replace('\\', "/").ends_with(&ending))?;
        Some(name.into_owned())
    }

    /// Shows `see` all of a part. An empty element has a start and an end.
    pub fn walk(&mut self, part: &str, mut see: impl FnMut(&Event)) -> io::Result<()> {
        let content = BufReader::new(self.archive.by_name(part)?);
        let mut reader = quick_xml::Reader::from_reader(content);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().check_end_names = false;
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer) {
                Ok(Event::Eof) => return Ok(()),
                Ok(event) => see(&event),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    /// Whether a part has `word` anywhere. This is many times quicker than a walk.
    pub fn mentions(&mut self, part: &str, word: &str) -> io::Result<bool> {
        let mut content = self.archive.by_name(part)?;
        let mut chunk = Vec::new();
        while content.by_ref().take(CHUNK_SIZE).read_to_end(&mut chunk)? > 0 {
            if memchr::memmem::find(&chunk, word.as_bytes()).is_some() {
                return Ok(true);
            }
            chunk.drain(..chunk.len().saturating_sub(word.len()));
        }
        Ok(false)
    }
}

/// The value of an element's attribute, whatever its prefix is.
pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let mut attributes = attributes.with_checks(false).flatten();
    let found = attributes.find(|attribute| attribute.key.local_name().as_ref() == name)?;
    let value = found.normalized_value(XmlVersion::Implicit1_0).ok()?;
    Some(value.into_owned())
}
