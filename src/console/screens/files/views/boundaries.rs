//! Splits and joins the columns of a fixed-width entry.

use crate::control::{Column, Entry};
use crate::convert::{Length, SqlType};
use crate::source::Layout;

/// Gives an entry that has no widths those that were detected, or else one column for the whole line.
pub fn make_fixed_width(entry: &mut Entry, layout: &Layout, longest_line: usize) {
    if entry
        .fields()
        .next()
        .is_some_and(|first| first.width.is_some())
    {
        return;
    }
    let detected = layout.dialect.widths();
    if entry.header.is_none() {
        entry.header = Some(layout.has_header && detected.is_some());
    }
    entry.columns.clear();
    for width in detected.unwrap_or(vec![longest_line.max(1)]) {
        let name = format!("column{}", entry.columns.len() + 1);
        entry.columns.push(Column {
            width: Some(width),
            ..Column::new(name, text_type())
        });
    }
}

/// Splits the column that character `mark` is in, or joins the two that meet there.
pub fn toggle(columns: &mut Vec<Column>, mark: usize) {
    let mut start = 0;
    let mut previous: Option<usize> = None;
    for index in 0..columns.len() {
        let Some(width) = columns[index].width else {
            continue;
        };
        let end = start + width;
        if let Some(previous) = previous
            && mark == start
        {
            columns.remove(index);
            columns[previous].width = columns[previous].width.map(|own| own + width);
            return;
        }
        if start < mark && mark < end {
            let second_half = Column {
                width: Some(end - mark),
                from: None,
                ..Column::for_field(&format!("column{}", index + 2), text_type(), columns)
            };
            columns[index].width = Some(mark - start);
            columns.insert(index + 1, second_half);
            return;
        }
        start = end;
        previous = Some(index);
    }
}

fn text_type() -> SqlType {
    SqlType::nvarchar(Length::Of(200))
}
