//! Finds each column's field: by position, by format file, by header name, or else by order.

use super::column::{Column, FromField};
use super::entry::Entry;
use crate::source::format_file::FormatFile;
use crate::source::{Dialect, Layout};
use crate::words::{answers_to, name_key, name_signs, same_name};
use std::collections::HashMap;

/// For each of `entry.fields()`, the field that feeds it. None of them may repeat.
pub(super) fn find(entry: &Entry, layout: &Layout) -> Vec<Option<usize>> {
    let header = header_to_go_by(entry, layout);
    // Without a header, a file that is short by exactly the optional columns lacks just those.
    let needed = entry.fields().filter(|column| !column.optional).count();
    let lacks_optional = needed == layout.width();

    let mut fields = Vec::new();
    let mut in_order = 0..;
    for (index, column) in entry.fields().enumerate() {
        let field = if let Some(FromField::Position(position)) = column.from {
            // It still has its turn, so that the columns after it keep theirs.
            in_order.next();
            Some(position.get() - 1)
        } else if let Some(format) = &entry.format {
            field_in_format(format, column, index)
        } else if let Some(header) = &header {
            header.field_of(column)
        } else if column.optional && lacks_optional {
            None
        } else {
            in_order.next()
        };
        fields.push(field.filter(|field| *field < layout.width()));
    }
    fields
}

/// Fields of fixed widths go by their order, unless the widths were detected and the header has
/// every name.
fn header_to_go_by<'a>(entry: &'a Entry, layout: &'a Layout) -> Option<Header<'a>> {
    if !layout.has_header {
        return None;
    }
    let header = Header::new(entry, &layout.names);
    let is_named = |column: &Column| column.width.is_none() && header.field_of(column).is_some();
    let has_fixed_fields = matches!(layout.dialect, Dialect::Fields(_));
    let goes_by_name = !has_fixed_fields || entry.fields().all(is_named);
    goes_by_name.then_some(header)
}

/// The field of the format file's column of the same name, or else of the one at `index`.
fn field_in_format(format: &FormatFile, column: &Column, index: usize) -> Option<usize> {
    let named = format.columns.iter().find(|described| {
        let mut names = column.header_names().iter();
        names.any(|name| same_name(name, &described.name))
    });
    let described = named.or(format.columns.get(index))?;
    Some(described.field)
}

/// A file's header, whose names match regardless of case, spaces and punctuation, but not of signs.
struct Header<'a> {
    entry: &'a Entry,
    names: &'a [String],
    fields_by_key: HashMap<String, Vec<usize>>,
}

impl<'a> Header<'a> {
    fn new(entry: &'a Entry, names: &'a [String]) -> Self {
        let mut fields_by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (field, name) in names.iter().enumerate() {
            fields_by_key.entry(name_key(name)).or_default().push(field);
        }
        Self {
            entry,
            names,
            fields_by_key,
        }
    }

    fn field_of(&self, column: &Column) -> Option<usize> {
        let mut names = column.header_names().iter();
        names.find_map(|name| self.field_named(name))
    }

    /// `Amount` answers to `Amount %` too. So a column gets the field of exactly its name, or else
    /// the only one with its signs, or else the only one that is no other column's.
    fn field_named(&self, name: &str) -> Option<usize> {
        let alike = self.fields_by_key.get(&name_key(name))?;
        let is_exact = |field: &usize| same_name(&self.names[*field], name);
        if let Some(field) = alike.iter().copied().find(is_exact) {
            return Some(field);
        }
        let is_free =
            |field: &usize| answers_to(&self.names[*field], name) && !self.is_claimed(*field, name);
        let mut free: Vec<usize> = alike.iter().copied().filter(is_free).collect();
        if free.len() > 1 {
            free.retain(|field| name_signs(&self.names[*field]) == name_signs(name));
        }
        match free[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Whether a column has a better claim to this field than one that goes by `name`.
    fn is_claimed(&self, field: usize, name: &str) -> bool {
        let header = &self.names[field];
        let signs = name_signs(header);
        let lacks_its_signs = name_signs(name) != signs;
        let mut wanted = self.entry.fields().flat_map(Column::header_names);
        wanted.any(|other| {
            same_name(other, header)
                || (lacks_its_signs && name_signs(other) == signs && answers_to(header, other))
        })
    }
}
