//! What an entry tells the detector about its files.

use super::column::Column;
use super::count_record::End;
use super::entry::Entry;
use crate::convert::SqlType;
use crate::source::detect::Hints;
use crate::source::{Encoding, FieldEnd};
use crate::words::name_key;

/// What detection may take as given.
pub fn hints(entry: &Entry) -> Hints {
    let control_record = entry.count_record.as_ref().map(|record| record.at);
    Hints {
        encoding: stated_encoding(entry),
        code_page: stated_code_page(entry),
        width_unit: entry.width_unit,
        needs_content: expects_header(entry) && !entry.allow_empty,
        delimiter: entry.delimiter.as_deref().map(delimiter_meant_by),
        terminator: entry.terminator.as_deref().map(terminator_meant_by),
        quote: entry.quote.as_deref().map(mark_meant_by),
        escape: entry.escape.as_deref().map(mark_meant_by),
        fields: field_ends(entry),
        header: entry.header,
        skip_lines: entry.skip_lines,
        skip_footer: entry.skip_footer,
        comment: entry.comment.clone(),
        subtotals: entry.subtotals,
        pads_short_rows: entry.pad_short_rows,
        trailing_delimiter: entry.trailing_delimiter,
        by_position: entry.picks_by_position() || entry.repeats() || field_ends(entry).is_some(),
        leading_control_record: control_record == Some(End::First),
        trailing_control_record: control_record == Some(End::Last),
        names: header_names(entry).map(|name| name_key(name)).collect(),
        types: types_in_order(entry),
        picks_by_position: entry.picks_by_position(),
    }
}

fn stated_encoding(entry: &Entry) -> Option<Encoding> {
    match &entry.encoding {
        Some(label) => Encoding::named(label).ok(),
        None => entry.format.as_ref()?.encoding,
    }
}

fn stated_code_page(entry: &Entry) -> Option<Encoding> {
    Encoding::named(entry.code_page.as_deref()?).ok()
}

/// An entry that does not say expects one if it finds its fields by their names.
fn expects_header(entry: &Entry) -> bool {
    let is_being_drafted = entry.table.is_empty();
    let goes_by_place = entry.picks_by_position() || field_ends(entry).is_some();
    entry.header.unwrap_or(!is_being_drafted && !goes_by_place)
}

pub(super) fn delimiter_meant_by(written: &str) -> String {
    match written {
        "tab" | "\\t" => "\t".to_owned(),
        other => other.to_owned(),
    }
}

/// Line breaks and tabs may be spelled out, as they are for bcp.
pub(super) fn terminator_meant_by(written: &str) -> String {
    written
        .replace("\\r", "\r")
        .replace("\\n", "\n")
        .replace("\\t", "\t")
}

/// An empty text says that there is no such mark.
fn mark_meant_by(written: &str) -> Option<char> {
    written.chars().next()
}

/// Where each field ends, if a format file or the columns' widths say so.
fn field_ends(entry: &Entry) -> Option<Vec<FieldEnd>> {
    if let Some(format) = &entry.format {
        return Some(format.ends.clone());
    }
    let mut ends = Vec::new();
    for column in entry.fields() {
        ends.push(FieldEnd::Width(column.width?));
    }
    if ends.is_empty() { None } else { Some(ends) }
}

/// Every name that a header is expected to have.
fn header_names(entry: &Entry) -> impl Iterator<Item = &String> {
    let of_columns = entry.fields().flat_map(likely_header_names);
    of_columns.chain(&entry.ignore)
}

/// A column that is picked by position may still have its own name above it.
fn likely_header_names(column: &Column) -> &[String] {
    match column.header_names() {
        [] => std::slice::from_ref(&column.name),
        names => names,
    }
}

/// The type of each field. Empty where the columns do not simply follow the fields.
fn types_in_order(entry: &Entry) -> Vec<SqlType> {
    if entry.repeats() || entry.picks_by_position() {
        return Vec::new();
    }
    entry.fields().map(|column| column.sql_type).collect()
}
