//! The SQL view: the statements that the load runs.

use crate::console::context::Context;
use crate::console::keys::Move;
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::text::wrapped;
use crate::console::widgets::{Canvas, Column, Cursor, Note, Spot, Table, Tone};
use crate::convert::Moment;
use crate::ledger::Load;
use crate::load;
use ratatui::prelude::Rect;

/// The cursor's marker, and a cell at the right edge.
const MARGINS: usize = 3;

#[derive(Default)]
pub struct Sql {
    pub cursor: Cursor,
    /// How many lines the statements took when they were last drawn.
    length: usize,
}

impl Sql {
    pub fn go(&mut self, step: Move) {
        self.cursor.go(step, self.length);
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        focused: bool,
        subject: &Subject,
        load: Option<&Load>,
        context: &Context,
    ) {
        let has_destination = !subject.destination.name.name.is_empty();
        let (Some(plan), true) = (subject.plan(), has_destination) else {
            let text = "The statements are shown once the file has an entry and the database has answered.";
            canvas.message(area, &[Note::faint(text)]);
            return;
        };
        let id = load.map_or(context.survey.next_load_id(), |load| load.id);
        let parts = match load::statements(
            &context.config,
            plan,
            &subject.destination,
            id,
            Moment::now(),
        ) {
            Ok(parts) => parts,
            Err(problem) => {
                canvas.message(area, &[Note::bad(problem)]);
                return;
            }
        };
        let width = usize::from(area.width) - MARGINS;
        let mut lines = Vec::new();
        for part in parts {
            if !lines.is_empty() {
                lines.push(Note::plain(""));
            }
            add_lines(
                &mut lines,
                &format!("-- {}", part.purpose),
                Tone::Accent,
                width,
            );
            add_lines(
                &mut lines,
                &(part.statements.join(";\n") + ";"),
                Tone::Plain,
                width,
            );
        }
        self.length = lines.len();
        let table = Table {
            columns: &[Column::rest("")],
            length: lines.len(),
            cursor: &mut self.cursor,
            focused,
            spot: Spot::DetailRow,
        };
        table.draw(canvas, area, |index| vec![lines[index].clone()]);
    }
}

fn add_lines(lines: &mut Vec<Note>, text: &str, tone: Tone, width: usize) {
    for line in text.lines().flat_map(|line| wrapped(line, width)) {
        lines.push(Note::new(line, tone));
    }
}
