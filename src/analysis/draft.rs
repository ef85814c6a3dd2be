//! An entry inferred from a whole file.

use super::profile::{Depth, FileProfile, Profile, profile};
use crate::control::{Column, Entry, Origin, hints, names};
use crate::convert::SqlType;
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::source::detect::detect;
use crate::source::encoding::WINDOWS_1252;
use crate::source::{CodePage, Inside, Layout, Source};
use crate::words::same_name;
use std::sync::Arc;

/// Drafts an entry that loads `source`.
///
/// `start` holds whatever the operator has already said about the file, and all of that but its
/// columns is kept. `others` are the entries that exist.
pub fn draft(
    source: &Source,
    start: &Entry,
    others: &[Arc<Entry>],
    progress: &Progress,
) -> Result<Entry> {
    let mut entry = Entry {
        columns: Vec::new(),
        ..start.clone()
    };
    let layout = detect(source, &hints(&entry))?.layout;
    if layout.width() == 0 {
        refuse!("it is empty, so there is nothing to draft an entry from");
    }
    refuse_names_in_doubt(source, &entry, &layout)?;

    let (mut table, pattern) = names::infer(&file_name(source));
    if let Some(sheet) = sheet_among_several(source) {
        table = format!("{table}_{}", plain_name(&sheet));
        entry.sheet.get_or_insert(sheet);
    }
    if entry.table.is_empty() {
        entry.table = free_table(&table, &pattern, others);
    }
    if entry.pattern.is_empty() {
        entry.pattern = pattern;
    }
    if entry.header.is_none() && !layout.has_header {
        entry.header = Some(false);
    }
    entry.origin = Origin::Draft;

    let stated = entry.conventions();
    let columns_under = |layout: &Layout| {
        let profile = profile(source, layout, stated, Depth::Types, progress)?;
        Ok(columns(layout, &profile))
    };
    entry.columns = columns_under(&layout)?;

    // Names and types guide detection, so a load may not find the layout that they came from.
    let as_loaded = detect(source, &hints(&entry))?.layout;
    if as_loaded.names != layout.names || as_loaded.head_lines() != layout.head_lines() {
        state_layout(&mut entry, &layout);
    } else if as_loaded.dialect != layout.dialect {
        entry.columns = columns_under(&as_loaded)?;
    }
    Ok(entry)
}

/// Makes `entry` say where the table starts and how its rows are split.
fn state_layout(entry: &mut Entry, layout: &Layout) {
    entry.header = Some(layout.has_header);
    entry.skip_lines = layout.last_title_line().or(entry.skip_lines);
    if let Some(delimited) = layout.dialect.delimited() {
        entry.delimiter = Some(delimited.delimiter.clone());
    }
}

/// A column for each field of the file.
pub fn columns(layout: &Layout, profile: &FileProfile) -> Vec<Column> {
    let widths = layout.dialect.widths();
    let mut columns = Vec::new();
    for (index, (header, field)) in layout.names.iter().zip(&profile.fields).enumerate() {
        let mut column = column(header, field, &columns);
        column.width = widths.as_ref().map(|widths| widths[index]);
        columns.push(column);
    }
    columns
}

/// A column for the field under `header`, named unlike any of `others`.
pub fn column(header: &str, profile: &Profile, others: &[Column]) -> Column {
    let mut column = Column::for_field(header, profile.sql_type(), others);
    for word in profile.null_words() {
        column.add_null(word);
    }
    column
}

/// A load asks about the code page, but its answer would come too late for the columns' names.
pub fn refuse_names_in_doubt(source: &Source, entry: &Entry, layout: &Layout) -> Result<()> {
    let Some(detected) = layout.encoding else {
        return Ok(());
    };
    if layout.code_page != CodePage::Unstated || detected.is_unicode() || detected == WINDOWS_1252 {
        return Ok(());
    }
    let mut western = hints(entry);
    western.code_page = Some(WINDOWS_1252);
    let western_names = detect(source, &western)?.layout.names;
    let mut pairs = layout.names.iter().zip(&western_names);
    if let Some((name, western_name)) = pairs.find(|(one, other)| one != other) {
        refuse!(
            "it is not UTF-8, and its code page is not stated: \
             set code_page = \"{}\" ({name}) or \"{}\" ({western_name}) in landfall.toml",
            detected.label(),
            WINDOWS_1252.label()
        );
    }
    Ok(())
}

/// The name of the file, or of the member if it is inside a zip.
fn file_name(source: &Source) -> String {
    if let Some(Inside::Member(member)) = &source.inside {
        return names::base(member).to_owned();
    }
    let name = source.path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// The sheet's name, if the workbook has others that it must be told from.
fn sheet_among_several(source: &Source) -> Option<String> {
    let Some(Inside::Sheet(name)) = &source.inside else {
        return None;
    };
    let sheets = Source::parts(&source.path).ok()?;
    if sheets.len() > 1 {
        Some(name.clone())
    } else {
        None
    }
}

/// A sheet's name, made fit for SQL in the way that a header is.
fn plain_name(sheet: &str) -> String {
    Column::for_field(sheet, SqlType::LONG_TEXT, &[]).name
}

/// `wanted`, with a number after it if need be, so that another feed's table is never taken by
/// accident.
fn free_table(wanted: &str, pattern: &str, others: &[Arc<Entry>]) -> String {
    let is_taken = |table: &str| {
        others
            .iter()
            .any(|other| same_name(&other.table, table) && other.pattern != pattern)
    };
    let mut table = wanted.to_owned();
    let mut number = 1;
    while is_taken(&table) {
        number += 1;
        table = format!("{wanted}_{number}");
    }
    table
}
