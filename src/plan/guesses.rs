//! The one place that decides whether a guess is asked about: it is if it changes a value or a row.

use super::input::Input;
use crate::control::Entry;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::question::{Answer, Guess, Question, Reading};
use crate::source::{Kind, Layout, Pass, Records};
use std::vec;

/// How many characters of a row an answer shows.
const SHOWN_LENGTH: usize = 48;

/// The question about the first of `guesses` whose readings differ anywhere in the file.
pub fn first_question<'a>(
    input: &Input,
    entry: &Entry,
    guesses: impl IntoIterator<Item = &'a Guess>,
    progress: &Progress,
) -> Result<Option<Question>> {
    for guess in guesses {
        if let Some(question) = question_about(input, entry, guess, progress)? {
            return Ok(Some(question));
        }
    }
    Ok(None)
}

/// A record that is not skipped.
#[derive(Debug, PartialEq)]
struct Row {
    line: u64,
    cells: Vec<String>,
}

/// The rows of the file under one reading.
struct Rows<'a> {
    reading: &'a Reading,
    pass: Pass<Vec<Row>>,
    block: vec::IntoIter<Row>,
}

fn question_about(
    input: &Input,
    entry: &Entry,
    guess: &Guess,
    progress: &Progress,
) -> Result<Option<Question>> {
    let mut readers = Vec::new();
    for reading in &guess.readings {
        let stated = entry.with_setting(&reading.setting).map_err(Error::Setup)?;
        match input.detect(Some(&stated)) {
            Ok(detected) => readers.push(Rows::new(input, &detected.layout, reading)?),
            // The file cannot be read that way at all.
            Err(Error::Refused(_)) => {}
            Err(error) => return Err(error),
        }
    }
    if readers.len() < 2 {
        return Ok(None);
    }

    loop {
        progress.check()?;
        let rows: Vec<Option<Row>> = readers.iter_mut().map(Rows::read).collect::<Result<_>>()?;
        if rows.iter().any(|row| *row != rows[0]) {
            return Ok(Some(Question {
                doubt: guess.doubt.clone(),
                answers: answers(&readers, &rows),
            }));
        }
        if rows[0].is_none() {
            return Ok(None);
        }
    }
}

/// Shows what each reading makes of the first line on which they differ.
fn answers(readers: &[Rows], rows: &[Option<Row>]) -> Vec<Answer> {
    let lines = rows.iter().flatten().map(|row| row.line);
    let line = lines.min().unwrap_or_default();
    let mut answers = Vec::new();
    for (reader, row) in readers.iter().zip(rows) {
        let shows = match row {
            Some(row) if row.line == line => {
                let others = rows.iter().flatten().filter(|other| other.line == line);
                format!("line {line}: {}", excerpt(row, others))
            }
            Some(_) | None => format!("line {line} is no row"),
        };
        answers.push(Answer {
            reading: reader.reading.clone(),
            shows,
        });
    }
    answers
}

/// The row's cells, from shortly before the place where another reading of its line differs.
fn excerpt<'a>(row: &Row, others: impl Iterator<Item = &'a Row>) -> String {
    let text = row.cells.join(" | ");
    let mut first_difference = None;
    for other in others.filter(|other| *other != row) {
        let other = other.cells.join(" | ");
        let same = text
            .chars()
            .zip(other.chars())
            .take_while(|(a, b)| a == b)
            .count();
        first_difference = Some(same.min(first_difference.unwrap_or(usize::MAX)));
    }
    let start = first_difference
        .unwrap_or(0)
        .saturating_sub(SHOWN_LENGTH / 3);

    let mut shown = String::new();
    if start > 0 {
        shown.push('…');
    }
    shown.extend(text.chars().skip(start).take(SHOWN_LENGTH));
    if text.chars().nth(start + SHOWN_LENGTH).is_some() {
        shown.push('…');
    }
    shown
}

impl<'a> Rows<'a> {
    fn new(input: &Input, layout: &Layout, reading: &'a Reading) -> Result<Self> {
        Ok(Self {
            reading,
            pass: Pass::new(&input.source, layout, rows_of_block)?,
            block: Vec::new().into_iter(),
        })
    }

    fn read(&mut self) -> Result<Option<Row>> {
        loop {
            if let Some(row) = self.block.next() {
                return Ok(Some(row));
            }
            match self.pass.read()? {
                Some(rows) => self.block = rows.into_iter(),
                None => return Ok(None),
            }
        }
    }
}

fn rows_of_block(records: &mut Records) -> Vec<Row> {
    let mut rows = Vec::new();
    while let Some(record) = records.read() {
        if !matches!(record.kind, Kind::Skipped(_)) {
            rows.push(Row {
                line: record.line,
                cells: record.cells().map(String::from).collect(),
            });
        }
    }
    rows
}
