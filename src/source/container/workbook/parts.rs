//! Reads the parts of a zipped workbook, for what calamine does not tell.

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

    /// All of the part whose name has this ending, or nothing if there is none.
    pub fn content(&mut self, ending: &str) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        if let Ok(part) = self.ending_in(ending) {
            self.archive.by_name(&part)?.read_to_end(&mut content)?;
        }
        Ok(content)
    }

    /// The name of the part to which a list of relationships gives this `id`.
    pub fn target_of(&mut self, list_ending: &str, id: &str) -> io::Result<String> {
        let target = self.look_up(list_ending, ("Id", id), "Target")?;
        self.ending_in(target.trim_start_matches(['.', '/']))
    }

    /// The attribute `wanted` of the first element whose attribute `key` has `value`.
    pub fn look_up(
        &mut self,
        part_ending: &str,
        (key, value): (&str, &str),
        wanted: &str,
    ) -> io::Result<String> {
        let mut found = None;
        self.walk(&self.ending_in(part_ending)?, |event| {
            if let Event::Start(element) = event
                && found.is_none()
                && attribute(element, key).as_deref() == Some(value)
            {
                found = attribute(element, wanted);
            }
        })?;
        found.ok_or_else(|| lacks(value))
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

    /// The first part whose name has this ending, in any case and with either slash.
    fn ending_in(&self, ending: &str) -> io::Result<String> {
        let plain = |name: &str| name.to_lowercase().replace('\\', "/");
        let mut names = self.archive.file_names().flatten();
        match names.find(|name| plain(name).ends_with(&plain(ending))) {
            Some(name) => Ok(name.into_owned()),
            None => Err(lacks(ending)),
        }
    }
}

fn lacks(what: &str) -> io::Error {
    io::Error::other(format!("the workbook lacks {what}"))
}

/// The value of an element's attribute, whatever its prefix is.
pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let mut attributes = attributes.with_checks(false).flatten();
    let found = attributes.find(|attribute| attribute.key.local_name().as_ref() == name)?;
    let value = found.normalized_value(XmlVersion::Implicit1_0).ok()?;
    Some(value.into_owned())
}
