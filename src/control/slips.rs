//! Reports a slip in a TOML file with its file, its line and the nearest valid word.

use crate::error::Error;
use crate::words::suggestion;
use std::path::Path;

pub fn at(path: &Path, text: &str, offset: usize, problem: &str) -> Error {
    let line = 1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count();
    Error::Setup(format!("{}:{line}: {problem}", path.display()))
}

pub fn in_file(path: &Path, text: &str, error: &toml::de::Error, more_words: &[&str]) -> Error {
    at(
        path,
        text,
        error.span().map_or(0, |span| span.start),
        &explain(error, more_words),
    )
}

/// Turns serde's list of every valid word into the one that was meant.
pub fn explain(error: &toml::de::Error, more_words: &[&str]) -> String {
    let message = error.message().trim();
    let mut words = message.split('`').skip(1).step_by(2);
    let kind = [
        ("unknown field", "unknown setting"),
        ("unknown variant", "unknown value"),
    ]
    .into_iter()
    .find(|(start, _)| message.starts_with(start));
    let (Some((_, kind)), Some(slip)) = (kind, words.next()) else {
        return message.to_owned();
    };
    let words: Vec<&str> = words.chain(more_words.iter().copied()).collect();
    match suggestion(slip, words.iter().copied()) {
        nearest if nearest.is_empty() => {
            format!("{kind} `{slip}`; expected one of {}", words.join(", "))
        }
        nearest => format!("{kind} `{slip}`{nearest}"),
    }
}

/// The text of a file that a Windows editor may have saved. `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, Error> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::setup(path, error)),
        Ok(bytes) => match encoding_rs::UTF_8.decode(&bytes) {
            (_, _, true) => Err(Error::Setup(format!("{} is not UTF-8", path.display()))),
            (text, ..) => Ok(Some(text.into_owned())),
        },
    }
}
