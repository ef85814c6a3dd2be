//! An entry inferred from a whole file.

use super::{Depth, FileProfile, Profile, profile};
use crate::control::{Column, Entry, Origin, names};
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::source::detect::detect;
use crate::source::{Inside, Layout, Source};
use crate::words::same_name;
use std::sync::Arc;

/// `start` holds whatever the operator has already said about the file's structure.
pub fn draft(
    source: &Source,
    start: &Entry,
    others: &[Arc<Entry>],
    progress: &Progress,
) -> Result<Entry> {
    let layout = detect(
        source,
        &Entry {
            columns: Vec::new(),
            ..start.clone()
        }
        .hints(),
    )?
    .layout;
    if layout.width() == 0 {
        refuse!("it is empty, so there is nothing to draft an entry from");
    }
    let profile = profile(source, &layout, Depth::Types, progress)?;
    let file_name = source
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let (mut table, pattern) = names::infer(match &source.inside {
        Some(Inside::Member(member)) => names::base(member),
        _ => &file_name,
    });
    let mut sheet = None;
    if let Some(Inside::Sheet(name)) = source
        .inside
        .as_ref()
        .filter(|_| Source::parts(&source.path).is_ok_and(|parts| parts.len() > 1))
    {
        (table, sheet) = (
            format!(
                "{table}_{}",
                Column::for_field(name, crate::convert::SqlType::Bit, &[]).name
            ),
            Some(name.clone()),
        );
    }
    // Another feed's table is never taken by accident.
    let is_free = |table: &String| {
        !others
            .iter()
            .any(|other| same_name(&other.table, table) && other.pattern != pattern)
    };
    let table = [table.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{table}_{number}")))
        .find(is_free)
        .unwrap_or(table);
    let header = start.header.or((!layout.has_header).then_some(false));
    let keep = |own: &String, inferred: String| {
        if own.is_empty() {
            inferred
        } else {
            own.clone()
        }
    };
    let (pattern, table) = (keep(&start.pattern, pattern), keep(&start.table, table));
    Ok(Entry {
        pattern,
        table,
        sheet,
        header,
        columns: columns(&layout, &profile),
        origin: Origin::Draft,
        ..start.clone()
    })
}

pub fn columns(layout: &Layout, profile: &FileProfile) -> Vec<Column> {
    let widths = layout.dialect.widths();
    let mut columns = Vec::new();
    for (index, (name, field)) in layout.names.iter().zip(&profile.fields).enumerate() {
        let column = column(name, field, &columns);
        columns.push(Column {
            width: widths.as_ref().map(|widths| widths[index]),
            ..column
        });
    }
    columns
}

pub fn column(header: &str, profile: &Profile, others: &[Column]) -> Column {
    let mut column = Column::for_field(header, profile.sql_type(), others);
    profile
        .kinds
        .null_words()
        .filter(|_| profile.drafted.is_some())
        .for_each(|word| column.add_null(word));
    column
}
