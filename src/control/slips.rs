//! Reports a slip in a TOML file with its file, its line and the nearest valid word.

use crate::error::{Error, Result};
use crate::words::suggestion;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

/// An entry that cannot be used. Its files wait, and the other entries' files load.
#[derive(Debug, Clone, PartialEq)]
pub struct Slip {
    /// The entry's name or table, or else its pattern.
    pub name: String,
    /// Empty for a Code of the control table, whose files go by its name.
    pub pattern: String,
    /// Says where the slip is, too.
    pub problem: String,
}

/// The text of a TOML file, or a part of it, that can say which line a problem is on.
pub struct TomlFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// Where `text` starts in the whole file.
    start: usize,
    /// The offsets of the whole file's line breaks.
    line_breaks: Rc<[usize]>,
}

impl<'a> TomlFile<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let line_breaks = text.match_indices('\n').map(|(offset, _)| offset);
        Self {
            path,
            text,
            start: 0,
            line_breaks: line_breaks.collect(),
        }
    }

    /// A part of the text, whose lines keep their numbers.
    pub fn part(&self, span: Range<usize>) -> Self {
        Self {
            path: self.path,
            start: self.start + span.start,
            text: &self.text[span],
            line_breaks: Rc::clone(&self.line_breaks),
        }
    }

    /// The line that an offset into `text` is on, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        let offset = self.start + offset;
        1 + self.line_breaks.partition_point(|at| *at < offset)
    }

    /// `problem`, with the file and the line of `offset` before it.
    pub fn at(&self, offset: usize, problem: &str) -> String {
        let line = self.line_at(offset);
        format!("{}:{line}: {problem}", self.path.display())
    }

    /// `problem`, placed where `word` first stands within `span`, or else at the span's start.
    pub fn at_word(&self, word: &str, span: Range<usize>, problem: &str) -> String {
        let within = self.text.get(span.clone()).unwrap_or("");
        self.at(span.start + within.find(word).unwrap_or(0), problem)
    }

    /// What [`explain`] says, with the file and the line before it.
    pub fn explain(&self, error: &toml::de::Error, more_words: &[&str]) -> String {
        self.at(offset_of(error), &explain(error, more_words))
    }
}

/// Where in its text the error is.
pub fn offset_of(error: &toml::de::Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// Turns serde's list of every valid word into the one that was meant.
/// `more_words` are valid too, though serde does not know them.
pub fn explain(error: &toml::de::Error, more_words: &[&str]) -> String {
    // Serde offers these two errors only as text: the slip in backticks, and then each valid word.
    let message = error.message().trim();
    let kind = if message.starts_with("unknown field") {
        "unknown setting"
    } else if message.starts_with("unknown variant") {
        "unknown value"
    } else {
        return message.to_owned();
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    let Some(slip) = quoted.next() else {
        return message.to_owned();
    };

    let valid: Vec<&str> = quoted.chain(more_words.iter().copied()).collect();
    let nearest = suggestion(slip, valid.iter().copied());
    if nearest.is_empty() {
        format!("{kind} `{slip}`; expected one of {}", valid.join(", "))
    } else {
        format!("{kind} `{slip}`{nearest}")
    }
}

/// The text of a file that a Windows editor may have saved. `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let bytes = match std::fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Error::setup(path, error)),
    };
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if has_bad_bytes {
        return Err(Error::Setup(format!("{} is not UTF-8", path.display())));
    }
    Ok(Some(text.into_owned()))
}

/// The folder that a file is in, which the paths that it names are relative to.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}
