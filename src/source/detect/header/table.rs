//! Divides the rows of the sample into titles, header and data, and writes that into the layout.

use super::body::Body;
use super::names::{joined_names, make_distinct};
use super::row_kinds::{is_underline, is_unit_signs};
use super::titles::count_titles;
use super::verdict::Verdict;
use super::width::{spare_fields, table_width};
use super::{by_looks, by_names, doubts};
use crate::error::Result;
use crate::question::Guess;
use crate::source::detect::finding::Reason;
use crate::source::detect::hints::Hints;
use crate::source::detect::row::Row;
use crate::source::layout::{Layout, Skip};

/// How the start of the table is known.
pub struct Start {
    /// Why it has a header, or has none.
    pub header: Reason,
    /// It could start on another line.
    pub other_start: Option<Guess>,
}

/// Fills in the head and the names of `layout`.
pub fn find_table(rows: &[Row], hints: &Hints, layout: &mut Layout) -> Result<Start> {
    let body = Body::of(rows);
    let verdict = find_header(rows, &body, hints)?;
    let (titles, table) = rows.split_at(verdict.title_rows);
    let (header, mut data) = table.split_at(verdict.header_rows);

    if let Some(last_title) = titles.last() {
        layout.skip_through(last_title.last_line, Skip::Title);
    }
    layout.has_header = !header.is_empty();
    if layout.has_header {
        layout.names = joined_names(header);
        data = skip_header(header, data, layout);
        data = skip_unit_signs(data, &body, layout);
        data = skip_underline(data, layout);
    }

    let width = table_width(layout, data, hints);
    layout.names.resize(width, String::new());
    make_distinct(&mut layout.names);
    layout.trailing_delimiter = every_row_ends_empty(table);
    layout.spare_fields = spare_fields(layout, header, data, hints);

    // An entry that needs the header's names has said which table it means.
    let is_open = hints.skip_lines.is_none() && (hints.by_position || hints.names.is_empty());
    let other_start = if is_open && hints.header != Some(false) {
        doubts::about_titles(rows, &body, &verdict)
    } else {
        None
    };
    let header = match hints.header {
        Some(_) => Reason::stated(),
        None => verdict.reason,
    };
    Ok(Start {
        header,
        other_start,
    })
}

fn find_header(rows: &[Row], body: &Body, hints: &Hints) -> Result<Verdict> {
    if hints.header == Some(false) {
        let titles = count_titles(rows, body, hints);
        return Ok(Verdict::no_header(titles, Reason::stated()));
    }
    if let Some(verdict) = by_names::find_header(rows, body, hints)? {
        return Ok(verdict);
    }
    Ok(by_looks::find_header(rows, body, hints))
}

/// Adds the header, and copies of it directly below, to the head. Returns the rows that are left.
fn skip_header<'a>(header: &[Row], below: &'a [Row], layout: &mut Layout) -> &'a [Row] {
    let first = &header[0];
    let is_copy = |row: &&Row| row.cells == first.cells;
    let (copies, rest) = below.split_at(below.iter().take_while(is_copy).count());
    let last = copies.last().unwrap_or(&header[header.len() - 1]);
    layout.skip_through(first.line - 1, Skip::Blank);
    layout.skip_through(last.last_line, Skip::Header);
    rest
}

/// Adds a first row of signs such as `(kg)` to the head. Returns the rows that are left.
fn skip_unit_signs<'a>(rows: &'a [Row], body: &Body, layout: &mut Layout) -> &'a [Row] {
    match rows {
        [first, rest @ ..] if is_unit_signs(first, body) => {
            layout.skip_through(first.last_line, Skip::Title);
            rest
        }
        _ => rows,
    }
}

/// Adds a first row of dashes to the head. Returns the rows that are left.
fn skip_underline<'a>(rows: &'a [Row], layout: &mut Layout) -> &'a [Row] {
    match rows {
        [first, rest @ ..] if is_underline(first) => {
            layout.skip_through(first.last_line, Skip::Title);
            rest
        }
        _ => rows,
    }
}

fn every_row_ends_empty(table: &[Row]) -> bool {
    !table.is_empty() && table.iter().all(|row| row.reach() < row.width())
}
