//! `format-file`: a bcp format file for a file.

use super::args::OneFile;
use super::invocation::Invocation;
use super::selection;
use crate::analysis::{self, Depth, draft};
use crate::control::{Binding, Entry};
use crate::error::Result;
use crate::load::Item;
use crate::source::Layout;
use crate::source::format_file::{FormatColumn, FormatFile};

pub(super) fn run(call: &mut Invocation, file: &OneFile, non_xml: bool) -> Result<()> {
    let (item, detected) = selection::detected(call, file)?;
    let layout = &detected.layout;
    let entry = entry_for(call, &item, layout)?;

    let mut columns = Vec::new();
    for bound in Binding::new(&entry, layout, &item.original_name())?.columns {
        // A format file has no way to give a column a constant.
        if let Some(field) = bound.cell_source.field(layout.width()) {
            let column = &entry.columns[bound.column];
            columns.push(FormatColumn {
                name: bound.name,
                field,
                sql_type: column.sql_type,
                nullable: column.nullable,
            });
        }
    }
    let format = FormatFile::describe(&item.source(), layout, columns);
    let format = format.map_err(|error| error.about(&item.label()))?;
    let text = if non_xml {
        format.to_plain()
    } else {
        format.to_xml()
    };
    call.out.hide_progress();
    call.out.lines(&text)
}

/// The file's own entry if that lists a fixed set of columns, and otherwise a draft.
fn entry_for(call: &Invocation, item: &Item, layout: &Layout) -> Result<Entry> {
    if let Some(entry) = item.entry()
        && !entry.columns.is_empty()
        && !entry.repeats()
    {
        return Ok(Entry::clone(entry));
    }
    let profile = analysis::profile(
        &item.source(),
        layout,
        item.stated_conventions(),
        Depth::Types,
        &call.progress,
    )?;
    Ok(Entry {
        columns: draft::columns(layout, &profile),
        ..Entry::default()
    })
}
