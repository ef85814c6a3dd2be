//! The rules for an entry that its types cannot express.

use super::column::Column;
use super::entry::{Entry, Origin};
use super::hints::{delimiter_meant_by, terminator_meant_by};
use super::mode::{Mode, Several};
use crate::convert::{Charset, Converter};
use crate::source::{Encoding, MAX_COLUMNS, MAX_RECORD};
use crate::words::suggestion;
use std::collections::HashSet;

/// SQL Server's limit, in UTF-16 units.
const LONGEST_NAME: usize = 128;

/// What is wrong with an entry.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{problem}")]
pub struct Flaw {
    /// What to look for in the entry's text, to find the line.
    pub word: String,
    pub problem: String,
}

/// Finds the entry's first flaw.
pub fn validate(entry: &Entry) -> Result<(), Flaw> {
    check_table_and_pattern(entry)?;
    check_mode(entry)?;
    check_reading(entry)?;
    check_terminator(entry)?;
    let names = check_each_column(entry)?;
    check_columns_together(entry, &names)?;
    check_references(entry, &names)
}

fn flaw<T>(word: impl Into<String>, problem: impl Into<String>) -> Result<T, Flaw> {
    Err(Flaw {
        word: word.into(),
        problem: problem.into(),
    })
}

fn check_table_and_pattern(entry: &Entry) -> Result<(), Flaw> {
    if entry.table.trim().is_empty() {
        return flaw("table", "an entry needs `table`, the table to load");
    }
    let needs_pattern = match entry.origin {
        Origin::ControlFile | Origin::Draft => true,
        Origin::ControlTable { .. } | Origin::ExistingTable => false,
    };
    if needs_pattern && entry.pattern.is_empty() {
        let problem = "an entry needs `match`, a pattern such as \"orders_*.csv\"";
        return flaw("match", problem);
    }
    if let Err(error) = globset::Glob::new(&entry.pattern) {
        return flaw("match", error.to_string());
    }
    Ok(())
}

fn check_mode(entry: &Entry) -> Result<(), Flaw> {
    let is_merge = entry.mode == Mode::Merge;
    let has_key = !entry.key.is_empty();
    if is_merge != has_key {
        let word = if has_key { "key" } else { "mode" };
        return flaw(word, "mode = \"merge\" and `key` go together");
    }
    if !entry.replace_by.is_empty() && entry.mode != Mode::Append {
        return flaw("replace_by", "replace_by is for mode = \"append\"");
    }
    if entry.when_several != Several::Hold && !entry.mode.replaces() {
        let problem = "when_several is for mode = \"replace\" or \"recreate\"";
        return flaw("when_several", problem);
    }
    Ok(())
}

fn check_reading(entry: &Entry) -> Result<(), Flaw> {
    for (option, mark) in [("quote", &entry.quote), ("escape", &entry.escape)] {
        if let Some(mark) = mark
            && !is_mark_or_empty(mark)
        {
            let problem = format!("{option} is one ASCII punctuation mark, or \"\" for none");
            return flaw(option, problem);
        }
    }
    if let Some(delimiter) = &entry.delimiter
        && delimiter.contains(['\r', '\n'])
    {
        return flaw("delimiter", "a delimiter cannot hold a line break");
    }
    if let Some(mark) = &entry.comment
        && (mark.trim().is_empty() || mark.contains(['\r', '\n']))
    {
        return flaw(
            "comment",
            "comment is what starts a line to skip, such as \"#\"",
        );
    }
    if entry.pad_short_rows && entry.repeats() {
        let problem = "pad_short_rows cannot go with `repeat`, which already allows short rows";
        return flaw("pad_short_rows", problem);
    }
    if let Some(label) = &entry.encoding
        && let Err(problem) = Encoding::named(label)
    {
        return flaw("encoding", problem);
    }
    if let Some(label) = &entry.code_page
        && let Err(problem) = Encoding::code_page_named(label)
    {
        return flaw("code_page", problem);
    }
    let of_columns = entry.columns.iter().filter_map(|column| column.years_from);
    for year in of_columns.chain(entry.years_from) {
        if !(1000..=9900).contains(&year) {
            return flaw("years_from", "years_from is a year from 1000 to 9900");
        }
    }
    Ok(())
}

fn check_terminator(entry: &Entry) -> Result<(), Flaw> {
    let terminator = terminator_meant_by(entry.terminator.as_deref().unwrap_or_default());
    if terminator.is_empty() {
        return Ok(());
    }
    let delimiter = delimiter_meant_by(entry.delimiter.as_deref().unwrap_or_default());
    let quote = entry.quote.as_deref().unwrap_or("\"");
    let has_widths = entry.fields().any(|column| column.width.is_some());
    let problem = if !terminator.is_ascii() {
        "a terminator is made of ASCII characters"
    } else if delimiter.contains(&terminator) {
        "a terminator cannot be the delimiter, or a part of it"
    } else if !quote.is_empty() && terminator.contains(quote) {
        "a terminator cannot hold the quote"
    } else if has_widths || entry.format_file.is_some() {
        "terminator is for delimited files; widths or a format file say where a record ends"
    } else {
        return Ok(());
    };
    flaw("terminator", problem)
}

fn is_mark_or_empty(text: &str) -> bool {
    match text.as_bytes() {
        [] => true,
        [mark] => mark.is_ascii_punctuation(),
        _ => false,
    }
}

/// Returns the lower-case names of the table columns that they stand for.
fn check_each_column(entry: &Entry) -> Result<HashSet<String>, Flaw> {
    let mut names = HashSet::new();
    for column in &entry.columns {
        if let Err(problem) = check_column(column) {
            return column_flaw(column, &problem);
        }
        for name in column.names() {
            if !names.insert(name.to_lowercase()) {
                return column_flaw(column, "the name is used twice");
            }
        }
    }
    Ok(names)
}

fn column_flaw<T>(column: &Column, problem: &str) -> Result<T, Flaw> {
    let name = &column.name;
    flaw(format!("\"{name}\""), format!("column {name}: {problem}"))
}

fn check_column(column: &Column) -> Result<(), String> {
    if !is_valid_name(&column.name) {
        return Err(format!(
            "a name has 1 to {LONGEST_NAME} characters, none of them a control character"
        ));
    }
    let sources = [
        column.from.is_some(),
        column.value.is_some(),
        column.from_name.is_some(),
    ];
    if sources.into_iter().filter(|is_given| *is_given).count() > 1 {
        return Err("it takes only one of from, value and from_name".into());
    }
    if let Some(width) = column.width
        && !(1..=MAX_RECORD).contains(&width)
    {
        return Err("width is at least 1 and at most the size of a record".into());
    }
    if let Some(repeat) = column.repeat
        && !((1..=MAX_COLUMNS).contains(&repeat) && column.is_field())
    {
        let problem = "repeat is at least 1, within the column limit, and for fields of the file";
        return Err(problem.into());
    }
    if let Some(pattern) = &column.from_name {
        check_name_pattern(pattern)?;
    }
    Converter::new(column.sql_type, column.rules(Charset::Any))?;
    Ok(())
}

fn is_valid_name(name: &str) -> bool {
    !name.trim().is_empty()
        && name.encode_utf16().count() <= LONGEST_NAME
        && !name.contains(char::is_control)
}

fn check_name_pattern(pattern: &str) -> Result<(), String> {
    let regex = regex::Regex::new(pattern).map_err(|error| format!("from_name: {error}"))?;
    // The whole match counts as a group too.
    if regex.captures_len() == 1 {
        return Err("from_name needs a group in brackets".into());
    }
    Ok(())
}

fn check_columns_together(entry: &Entry, names: &HashSet<String>) -> Result<(), Flaw> {
    let has_width = |column: &Column| column.width.is_some();
    let is_fixed_width = entry.fields().any(has_width);
    if is_fixed_width && (!entry.fields().all(has_width) || entry.repeats()) {
        let problem = "in a fixed-width entry every field has a width, and none repeats";
        return flaw("width", problem);
    }
    let repeating = entry.fields().filter(|column| column.repeat.is_some());
    if repeating.count() > 1 || names.len() > MAX_COLUMNS {
        let problem = format!("an entry has at most {MAX_COLUMNS} columns, and only one repeats");
        return flaw("columns", problem);
    }
    Ok(())
}

/// The options that name columns must name some of `names`.
fn check_references(entry: &Entry, names: &HashSet<String>) -> Result<(), Flaw> {
    // An entry without columns takes its table's, which are not known here.
    if names.is_empty() {
        return Ok(());
    }
    let check = |option: &str, name: &str| {
        if names.contains(&name.to_lowercase()) {
            return Ok(());
        }
        let nearest = suggestion(name, entry.columns.iter().map(|column| &*column.name));
        let problem = format!("{option}: there is no column `{name}`{nearest}");
        flaw(option, problem)
    };
    for name in &entry.key {
        check("key", name)?;
    }
    for name in &entry.replace_by {
        check("replace_by", name)?;
    }
    if let Some(record) = &entry.count_record
        && let Some(total) = &record.total
    {
        check("count_record", &total.of)?;
    }
    Ok(())
}
