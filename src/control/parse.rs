//! Reads the text of a control file entry by entry, so that a slip in one leaves the others usable.

use super::entry::Entry;
use super::slips::{self, Slip, TomlFile};
use super::validation::validate;
use crate::error::{Error, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue, ValueDeserializer};

/// One `[[entry]]`: what it says, or what is wrong with it.
pub(super) type Listed = std::result::Result<Entry, Slip>;

/// Every entry, in the file's order.
///
/// A slip fails the whole file if it is outside any entry, or if its entry's `match` cannot be
/// read: then nobody can tell which files have to wait for it.
pub(super) fn entries(file: &TomlFile) -> Result<Vec<Listed>> {
    if let Ok(document) = DeTable::parse(file.text) {
        return entries_of(file, document);
    }
    let mut listed = Vec::new();
    for (index, section) in sections(file.text).into_iter().enumerate() {
        let section = file.part(section);
        match DeTable::parse(section.text) {
            Ok(document) => listed.extend(entries_of(&section, document)?),
            Err(error) => {
                let problem = section.explain(&error, &[]);
                let is_before_any_entry = index == 0;
                if is_before_any_entry {
                    return Err(Error::Setup(problem));
                }
                listed.push(Err(Identity::of_lines(section.text).slip(problem)?));
            }
        }
    }
    Ok(listed)
}

/// All that a control file may have outside its entries.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopLevel {
    #[serde(default, rename = "entry")]
    _entries: Vec<IgnoredAny>,
}

fn entries_of(file: &TomlFile, mut document: Spanned<DeTable>) -> Result<Vec<Listed>> {
    let mut values = Vec::new();
    if let Some(entries) = document.get_mut().get_mut("entry")
        && let DeValue::Array(entries) = entries.get_mut()
    {
        values.extend(std::mem::replace(entries, DeArray::new()));
    }
    if let Err(error) = TopLevel::deserialize(toml::de::Deserializer::from(document)) {
        return Err(Error::Setup(file.explain(&error, &[])));
    }

    let mut listed = Vec::new();
    let mut values = values.into_iter().peekable();
    while let Some(value) = values.next() {
        let end = values
            .peek()
            .map_or(file.text.len(), |next| next.span().start);
        let identity = Identity::of_value(value.get_ref());
        match read_entry(file, value, end) {
            Ok(entry) => listed.push(Ok(entry)),
            Err(problem) => listed.push(Err(identity.slip(problem)?)),
        }
    }
    Ok(listed)
}

/// `end` is where the entry's text ends.
fn read_entry(
    file: &TomlFile,
    value: Spanned<DeValue>,
    end: usize,
) -> std::result::Result<Entry, String> {
    let span = value.span().start..end;
    let mut entry = Entry::deserialize(ValueDeserializer::from(value))
        .map_err(|error| file.explain(&error, &[]))?;
    if let Err(problem) = entry.read_format_file(slips::folder_of(file.path)) {
        return Err(file.at_word("format_file", span, &problem));
    }
    if let Err(flaw) = validate(&entry) {
        return Err(file.at_word(&flaw.word, span, &flaw.problem));
    }
    Ok(entry)
}

/// What stands before the first `[[entry]]` line, and then each entry.
fn sections(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let mut start = 0;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if header_of(line).starts_with("[[entry]]") {
            sections.push(start..offset);
            start = offset;
        }
        offset += line.len();
    }
    sections.push(start..text.len());
    sections
}

/// A line without the spaces and quotes that a table's header may be written with.
fn header_of(line: &str) -> String {
    if !line.trim_start().starts_with('[') {
        return String::new();
    }
    line.replace([' ', '\t', '"', '\''], "")
}

/// What can still be read of an entry that has a slip.
#[derive(Default)]
struct Identity {
    pattern: Option<String>,
    name: Option<String>,
    table: Option<String>,
}

impl Identity {
    fn of_value(entry: &DeValue) -> Self {
        let text_of = |key: &str| Some(entry.get(key)?.get_ref().as_str()?.to_owned());
        Self {
            pattern: text_of("match"),
            name: text_of("name"),
            table: text_of("table"),
        }
    }

    /// For an entry that is not valid TOML as a whole.
    fn of_lines(text: &str) -> Self {
        // A second `match` is that of another entry, whose own header is broken or missing.
        let patterns = text.lines().filter(|line| sets(line, "match")).count();
        if patterns != 1 {
            return Self::default();
        }
        // Below a header such as [[entry.columns]], `name` is not the entry's.
        let own_lines: Vec<&str> = text
            .lines()
            .take_while(|line| !header_of(line).contains("[entry."))
            .collect();
        let text_of = |key: &str| {
            let line = own_lines.iter().find(|line| sets(line, key))?;
            let setting: toml::Table = line.parse().ok()?;
            Some(setting.get(key)?.as_str()?.to_owned())
        };
        Self {
            pattern: text_of("match"),
            name: text_of("name"),
            table: text_of("table"),
        }
    }

    /// Fails with `problem` if there is no telling which files the entry is for.
    fn slip(self, problem: String) -> Result<Slip> {
        let Some(pattern) = self.pattern else {
            return Err(Error::Setup(problem));
        };
        if pattern.is_empty() || globset::Glob::new(&pattern).is_err() {
            return Err(Error::Setup(problem));
        }
        let mut names = [self.name, self.table].into_iter().flatten();
        let name = names.find(|name| !name.trim().is_empty());
        Ok(Slip {
            name: name.unwrap_or_else(|| pattern.clone()),
            pattern,
            problem,
        })
    }
}

/// Whether the line gives `key` a value, readable or not.
fn sets(line: &str, key: &str) -> bool {
    line.split_once('=')
        .is_some_and(|(written, _)| written.trim().trim_matches(['"', '\'']) == key)
}
