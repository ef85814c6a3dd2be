//! Corrects one cell of a staged load. The ledger keeps the change, and the file stays as it is.

use super::editing::Editing;
use super::subject::Subject;
use crate::console::context::Context;
use crate::console::dialog::{CellToCorrect, Dialog, FileField, Prompt, Refusal};
use crate::console::jobs::Work;
use crate::console::keys::{Obstacle, unless};
use crate::console::request::Requests;
use crate::ledger::Load;
use crate::load::CellCorrection;
use crate::words::{count, visible};

pub fn obstacle(load: Option<&Load>) -> Obstacle {
    unless(
        load.is_some_and(|load| load.state.is_open()),
        "A cell is corrected in a staged load: s stages the file.",
    )
}

pub fn dialog(subject: &Subject, cell: CellToCorrect) -> Dialog {
    let column = &cell.column.staged;
    let title = format!("{} on line {}", column.name, count(cell.line));
    let explanation = format!(
        "A value for {}. The file stays as it is; the ledger keeps the change.",
        column.sql_type
    );
    // What the prompt cannot show as it is must not be written back changed.
    let is_shown_whole = visible(&cell.old) == cell.old && !cell.old.ends_with('…');
    let start = if is_shown_whole {
        cell.old.clone()
    } else {
        String::new()
    };
    let prompt = Prompt::new(subject.field(FileField::Correction(cell))).replacing(&start);
    Dialog::ask(title, prompt).saying(explanation)
}

/// Records the correction and stages the file again.
pub fn apply(
    editing: &mut Editing,
    cell: CellToCorrect,
    new: &str,
    context: &Context,
    requests: &mut Requests,
) -> Result<(), Refusal> {
    if let Err((cause, expected)) = cell.column.accepts(new) {
        return Err(cause.reason(Some(expected)));
    }
    let correction = CellCorrection {
        part: cell.part,
        line: cell.line,
        column: cell.column.staged.name,
        old: cell.old,
        new: new.to_owned(),
    };
    requests.start(Work::Correct {
        load: cell.load,
        cell: correction,
    });
    editing.stage(context, requests);
    Ok(())
}
