//! The columns and cells of the mapping's table.

use crate::console::widgets::text::widest;
use crate::console::widgets::{Column, Note, Tone};
use crate::control::{CellSource, Difference};
use crate::plan::{Checked, Plan, Planned};
use crate::words::{count, list};

pub fn columns(plan: &Plan, width: usize) -> [Column; 6] {
    let columns = plan.own_columns();
    let names = columns.iter().map(|column| column.staged.name.as_str());
    let differing = plan.binding.differences.iter().map(Difference::name);
    let types = columns
        .iter()
        .map(|column| column.staged.sql_type.to_string());
    let sources = columns.iter().map(|column| source_of(plan, column));
    let unused = plan.binding.unused().map(|(_, name)| name.to_owned());
    [
        Column::left("Column", widest(names.chain(differing), 6, width / 5)),
        Column::left("Type", widest(types, "- missing".len(), 18)),
        Column::left("From", widest(sources.chain(unused), 4, width / 5)),
        Column::right("NULLs", 7),
        Column::right("Failing", 7),
        Column::rest("Rules"),
    ]
}

/// The differences come first, and then the columns.
pub fn cells(plan: &Plan, checked: Option<&Checked>, row: usize) -> Vec<Note> {
    let differences = &plan.binding.differences;
    match differences.get(row) {
        Some(difference) => difference_cells(difference),
        None => column_cells(plan, checked, row - differences.len()),
    }
}

fn difference_cells(difference: &Difference) -> Vec<Note> {
    let cells = match difference {
        Difference::New { name, .. } => ["", "+ new", name, "", "", "a adds, - ignores"],
        Difference::Missing { column } => [column, "- missing", "", "", "", "a makes it optional"],
        Difference::Renamed { column, name, .. } => {
            [column, "renamed?", name, "", "", "a takes both names"]
        }
    };
    cells.map(|cell| Note::new(cell, Tone::Notable)).into()
}

fn column_cells(plan: &Plan, checked: Option<&Checked>, index: usize) -> Vec<Note> {
    let column = &plan.own_columns()[index];
    let name = &column.staged.name;
    let nulls = checked.and_then(|checked| checked.nulls.get(index).copied());
    let failing = checked.map(|checked| {
        let groups = checked
            .groups
            .iter()
            .filter(|group| group.column.as_ref() == Some(name));
        groups.map(|group| group.cells).sum()
    });
    vec![
        Note::plain(name),
        Note::new(column.staged.sql_type, Tone::Accent),
        Note::plain(source_of(plan, column)),
        figure(nulls, Tone::Plain),
        figure(failing, Tone::Bad),
        Note::plain(rules_of(column).join(", ")),
    ]
}

/// `None` is a number that is still being counted.
fn figure(number: Option<u64>, tone: Tone) -> Note {
    match number {
        None => Note::faint("…"),
        Some(0) => Note::faint("0"),
        Some(number) => Note::new(count(number), tone),
    }
}

fn source_of(plan: &Plan, column: &Planned) -> String {
    match &column.cell_source {
        Some(CellSource::Field(field)) if plan.layout.has_header => {
            plan.layout.names[*field].clone()
        }
        Some(CellSource::Field(field) | CellSource::Middle { field, .. }) => {
            format!("field {}", field + 1)
        }
        Some(CellSource::FromEnd(back)) => format!("field {back} from the end"),
        Some(CellSource::Constant(text)) => format!("= {text}"),
        None => "not in the file".into(),
    }
}

fn rules_of(column: &Planned) -> Vec<String> {
    let rules = &column.converter.rules;
    let mut words = Vec::new();
    if rules.required {
        words.push("required".into());
    }
    if let Some(format) = &rules.format {
        words.push(format.clone());
    }
    if rules.round {
        words.push("round".into());
    }
    if rules.trim {
        words.push("trim".into());
    }
    if let Some(nulls) = &rules.nulls {
        let unusual = nulls
            .iter()
            .filter(|null| !matches!(null.as_str(), "" | "NULL"));
        words.push(format!("NULL: {}", list(unusual)));
    }
    words
}
