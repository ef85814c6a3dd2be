//! The fixes on offer for one group of errors, each with how many errors it clears in the whole file.

use crate::analysis::fixes::{self, Fix, Trouble};
use crate::console::context::Context;
use crate::console::dialog::{Decision, Dialog, FileDecision, Keep, Refusal};
use crate::console::jobs::{Job, Lane};
use crate::console::keys::Move;
use crate::console::request::Requests;
use crate::console::screens::files::subject::Subject;
use crate::console::widgets::{Canvas, Note};
use crate::load;
use crate::plan::ErrorGroup;
use crate::words::count;
use ratatui::prelude::*;

#[derive(Default)]
pub struct Fixes {
    /// What the offers were made for.
    made_for: Option<Occasion>,
    offers: Vec<Offer>,
    chosen: usize,
}

struct Occasion {
    group: ErrorGroup,
    /// Each offer holds a whole entry, so it is good for one view of the file only.
    view_revision: u64,
}

struct Offer {
    /// Its place among those that were suggested.
    number: usize,
    fix: Fix,
    /// `None` until it has been measured.
    cleared: Option<u64>,
}

impl Fixes {
    pub fn is_empty(&self) -> bool {
        self.offers.is_empty()
    }

    pub fn go(&mut self, step: Move) {
        if step == Move::Left {
            self.chosen = self.chosen.saturating_sub(1);
        } else if self.chosen + 1 < self.offers.len() {
            self.chosen += 1;
        }
    }

    /// `group` is `None` when no fixes are to be offered.
    pub fn follow(
        &mut self,
        group: Option<&ErrorGroup>,
        subject: &Subject,
        requests: &mut Requests,
    ) {
        let (Some(group), Some(whole_file)) = (group, subject.checked()) else {
            if self.made_for.is_some() {
                *self = Self::default();
                requests.cancel(Lane::Fixes);
            }
            return;
        };
        if let Some(occasion) = &self.made_for
            && occasion.group == *group
            && occasion.view_revision == subject.view_revision
        {
            return;
        }
        *self = Self::default();
        self.made_for = Some(Occasion {
            group: group.clone(),
            view_revision: subject.view_revision,
        });
        let mut readings = Vec::new();
        for (number, fix) in suggest(group, subject).into_iter().enumerate() {
            let mut reading = subject.reading(fix.entry.clone());
            reading.widens |= fix.widens;
            readings.push(reading);
            self.offers.push(Offer {
                number,
                fix,
                cleared: None,
            });
        }
        let before = whole_file.checked.groups.clone();
        requests.run(subject.about(), Job::MeasureFixes { readings, before });
    }

    /// A fix that clears nothing is withdrawn.
    pub fn measured(&mut self, number: usize, cleared: u64) {
        let Some(index) = self.offers.iter().position(|offer| offer.number == number) else {
            return;
        };
        if cleared > 0 {
            self.offers[index].cleared = Some(cleared);
            return;
        }
        self.offers.remove(index);
        if self.chosen > index || self.chosen == self.offers.len() {
            self.chosen = self.chosen.saturating_sub(1);
        }
    }

    /// A fix that needs the table altered shows the statement first.
    pub fn apply(
        &self,
        keep: Keep,
        subject: &mut Subject,
        context: &Context,
        requests: &mut Requests,
    ) -> Result<(), Refusal> {
        let Some(Offer { fix, .. }) = self.offers.get(self.chosen) else {
            return Ok(());
        };
        let entry = subject.without_needless_columns(fix.entry.clone());
        let Some(statement) = self.widening(fix, subject, context)? else {
            subject.editing.apply_fix(entry, keep, context, requests);
            return Ok(());
        };
        let widen = Decision::File(subject.source.clone(), FileDecision::Widen { entry, keep });
        let dialog = Dialog::confirm(&fix.label, "go ahead", widen)
            .saying(format!(
                "{} has to change too. The commit will run:",
                subject.destination.name
            ))
            .saying("")
            .noting(statement.lines().map(Note::plain));
        requests.open(dialog);
        Ok(())
    }

    /// A row for each offer and one above them, in at most a third of the room.
    pub fn height(&self, room: u16) -> u16 {
        if self.is_empty() {
            return 0;
        }
        (self.offers.len() as u16 + 1).min(room / 3)
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let theme = canvas.theme;
        let mut rows = area.rows();
        let mut room = usize::from(area.height);
        if room > 1
            && let Some(row) = rows.next()
        {
            let choosing = if self.offers.len() > 1 {
                "←→ choose, "
            } else {
                ""
            };
            let text =
                format!("  Fixes: {choosing}f applies to this load, F saves to the entry too");
            canvas.line(row, [Span::styled(text, theme.faint)]);
            room -= 1;
        }
        let first = (self.chosen + 1).saturating_sub(room);
        for ((index, offer), row) in self.offers.iter().enumerate().skip(first).zip(rows) {
            let label = if index == self.chosen {
                Span::styled(format!("  ● {}", offer.fix.label), theme.accent.bold())
            } else {
                Span::raw(format!("  ○ {}", offer.fix.label))
            };
            let effect = match offer.cleared {
                Some(cleared) => Span::styled(format!(": fixes {}", count(cleared)), theme.good),
                None => Span::styled(": counting…", theme.faint),
            };
            canvas.line(row, [label, effect]);
        }
    }

    /// The statement that the table needs for the fix, if it needs one.
    fn widening(
        &self,
        fix: &Fix,
        subject: &Subject,
        context: &Context,
    ) -> Result<Option<String>, Refusal> {
        let mut entry = fix.entry.clone();
        if fix.widens
            && let Some(occasion) = &self.made_for
            && let Some(name) = &occasion.group.column
            && let Some(column) = entry.column_mut(name)
        {
            let statement = load::widening(
                &context.config,
                &subject.destination,
                &fix.entry,
                name,
                column.sql_type,
            );
            return statement.transpose().map_err(|problem| problem.to_string());
        }
        Ok(None)
    }
}

fn suggest(group: &ErrorGroup, subject: &Subject) -> Vec<Fix> {
    let trouble = Trouble {
        column: group.column.as_deref(),
        cause: group.cause,
        cells: group.cells,
        expected: group.expected,
        examples: &group.examples,
        longest: group.longest,
        places: group.places,
    };
    fixes::suggest(&subject.entry_with_columns(), &trouble)
}
