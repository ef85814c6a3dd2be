//! The upper panes: files, loads and entries.

use super::Spot;
use super::paint::{Canvas, Rows, sparkline, widest};
use crate::console::App;
use crate::console::files::{FileRow, Order};
use crate::control::edit;
use crate::ledger::{Load, State};
use crate::load::FileState;
use crate::words::{count, list, plural, size};
use ratatui::prelude::*;

fn filter_note(filter: &str) -> String {
    if filter.is_empty() {
        String::new()
    } else {
        format!("filter: {filter}")
    }
}

impl App {
    pub(super) fn draw_files(&mut self, canvas: &mut Canvas, area: Rect) {
        let (files, theme, listing) = (&self.files, self.theme, &self.survey.listing);
        let order =
            (files.order != Order::Name).then(|| format!("by {:?}", files.order).to_lowercase());
        let notes = [
            Some(filter_note(&files.filter)),
            order,
            (!files.marked.is_empty()).then(|| format!("{} marked", files.marked.len())),
        ];
        let notes: Vec<String> = notes
            .into_iter()
            .flatten()
            .filter(|note| !note.is_empty())
            .collect();
        let inner = canvas.pane(
            area,
            !self.in_detail,
            &plural(files.rows.len() as u64, "file"),
            &notes.join(", "),
        );
        if files.rows.is_empty() {
            let text = match () {
                _ if !listing.is_known => "Looking…".into(),
                _ if !listing.items.is_empty() => {
                    "No file matches the filter. Esc clears it.".into()
                }
                _ => format!(
                    "Nothing is waiting. Files appear here as they land in {}; o opens one from elsewhere.",
                    self.config.landing.display()
                ),
            };
            return canvas.message(inner, &[(text, theme.faint)]);
        }
        let width = usize::from(inner.width);
        let near = files
            .rows
            .iter()
            .skip(files.cursor.index.saturating_sub(100))
            .take(200)
            .map(|row| self.item_of(*row));
        let name = widest(near.clone().map(|item| item.label()), 12, width * 29 / 100);
        let entry = widest(
            near.filter_map(|item| item.entry().map(|entry| entry.label())),
            5,
            width / 8,
        );
        let headings = [
            ("File", name),
            (">Size", 6),
            ("Structure", (width * 22 / 100).min(36)),
            ("Entry", entry),
            ("State", 0),
        ];
        let mut cursor = files.cursor;
        canvas.table(
            inner,
            &headings,
            Rows {
                length: files.rows.len(),
                cursor: &mut cursor,
                focused: !self.in_detail,
                spot: Spot::List,
            },
            |index| {
                let (row, item) = (files.rows[index], self.item_of(files.rows[index]));
                let name = match files.marked.contains(&item.source()) {
                    true => Span::styled(format!("* {}", item.label()), theme.notable),
                    false => Span::raw(item.label()),
                };
                let structure = self
                    .look_of(item)
                    .and_then(|look| look.structure.clone())
                    .unwrap_or_default();
                let structure = if width < 130 {
                    structure
                        .replace(" columns", " cols")
                        .replace(" column", " col")
                } else {
                    structure
                };
                let editing = self
                    .subject
                    .as_ref()
                    .filter(|_| index == files.cursor.index)
                    .and_then(|subject| subject.editing.entry.as_ref());
                let entry = editing
                    .or(item.entry().map(|entry| &**entry))
                    .map_or(Span::styled("none", theme.faint), |entry| {
                        Span::raw(entry.label())
                    });
                vec![
                    name,
                    Span::raw(size(item.file.stamp.size)),
                    Span::styled(structure, theme.faint),
                    entry,
                    self.file_state(row),
                ]
            },
        );
        self.files.cursor = cursor;
    }

    fn file_state(&self, row: FileRow) -> Span<'static> {
        let (theme, label) = (self.theme, self.item_of(row).label());
        if let Some(sample) = self
            .work
            .front()
            .and_then(|work| work.progress.sample_of(&label))
        {
            let filled = (sample.fraction() * 10.0) as usize;
            let bar = format!(
                "{}{} {:.0}%",
                "█".repeat(filled),
                "░".repeat(10 - filled),
                sample.fraction() * 100.0
            );
            return Span::styled(
                if sample.step == "staging" {
                    bar
                } else {
                    format!("{}…", sample.step)
                },
                theme.accent,
            );
        }
        match self.state_of(row) {
            (FileState::Unmatched, _) => Span::styled("d drafts an entry", theme.notable),
            (state @ FileState::Held, why) => Span::styled(state.with(why.as_deref()), theme.bad),
            (state @ (FileState::Staged | FileState::Committed), why) => {
                Span::styled(state.with(why.as_deref()), theme.good)
            }
            (FileState::Ready, _) => Span::raw("ready"),
            (state, why) => Span::styled(state.with(why.as_deref()), theme.faint),
        }
    }

    /// The sizes of an entry's last commits, up to load `until`.
    fn trend(&self, entry: &str, until: i64) -> String {
        let own = self.survey.records.loads.iter().rev().filter(|load| {
            load.id <= until && load.entry == entry && load.state == State::Committed
        });
        let mut sizes: Vec<u64> = own.take(12).map(|load| load.counts.staged).collect();
        sizes.reverse();
        if sizes.len() > 1 {
            sparkline(&sizes)
        } else {
            String::new()
        }
    }

    pub(super) fn draw_loads(&mut self, canvas: &mut Canvas, area: Rect, detail: Rect) {
        let (theme, loads) = (self.theme, &self.survey.records.loads);
        let inner = canvas.pane(
            area,
            !self.in_detail,
            &plural(self.loads.rows.len() as u64, "load"),
            &filter_note(&self.loads.filter),
        );
        let Some(selected) = self.current_load().cloned() else {
            canvas.pane(detail, false, "", "");
            let text = if loads.is_empty() {
                "No loads yet. On the Files screen (1), s stages a file and c commits it."
            } else {
                "No load matches the filter. Esc clears it."
            };
            return canvas.message(inner, &[(text.into(), theme.faint)]);
        };
        let is_wide = inner.width >= 110;
        let mut headings = vec![
            (">Load", 5),
            ("When", if is_wide { 16 } else { 11 }),
            ("File", 0),
            ("State", 10),
            (">Rows", 9),
            (">Rejected", 8),
        ];
        headings.extend(
            [("Entry", 16), ("Trend", 12)]
                .into_iter()
                .filter(|_| is_wide),
        );
        let mut cursor = self.loads.cursor;
        canvas.table(
            inner,
            &headings,
            Rows {
                length: self.loads.rows.len(),
                cursor: &mut cursor,
                focused: !self.in_detail,
                spot: Spot::List,
            },
            |index| {
                let load: &Load = &loads[self.loads.rows[index]];
                let style = match load.state {
                    State::Committed | State::Staged => theme.good,
                    State::Held | State::Failed => theme.bad,
                    _ => theme.faint,
                };
                let when = load
                    .when()
                    .get(if is_wide { 0 } else { 5 }..)
                    .unwrap_or("")
                    .to_owned();
                let rejected = Span::styled(
                    count(load.counts.rejected),
                    if load.counts.rejected > 0 {
                        theme.bad
                    } else {
                        theme.faint
                    },
                );
                let (state, trend) = (
                    Span::styled(load.state.name(), style),
                    Span::styled(self.trend(&load.entry, load.id), theme.accent),
                );
                vec![
                    load.id.to_string().into(),
                    when.into(),
                    load.files().into(),
                    state,
                    count(load.counts.staged).into(),
                    rejected,
                    load.entry.clone().into(),
                    trend,
                ]
            },
        );
        self.loads.cursor = cursor;

        let inner = canvas.pane(
            detail,
            self.in_detail,
            &format!("Load {}", selected.id),
            format!(
                "{} {}",
                selected.entry,
                self.trend(&selected.entry, selected.id)
            )
            .trim(),
        );
        let effect = selected.effect;
        let mut facts = vec![(
            format!(
                "{} {}: {} inserted, {} updated, {} removed",
                selected.mode.name(),
                selected.table,
                count(effect.inserted),
                count(effect.updated),
                count(effect.removed)
            ),
            Style::new(),
        )];
        let committed = selected.committed_by.as_ref().map_or(String::new(), |who| {
            format!("; committed by {who} in {} ms", count(selected.commit_ms))
        });
        facts.push((
            format!(
                "staged by {} in {} ms{committed}",
                selected.started_by,
                count(selected.stage_ms)
            ),
            theme.faint,
        ));
        let archived = list(selected.sources.iter().filter_map(|source| {
            Some(format!(
                "{}/{}",
                self.config.archive.file_name()?.display(),
                source.archive_path.as_ref()?
            ))
        }));
        facts.extend((!archived.is_empty()).then_some((archived, theme.faint)));
        facts.extend(
            selected
                .note
                .iter()
                .filter(|_| !selected.state.is_open())
                .map(|note| (format!("{}: {note}", selected.state.name()), theme.notable)),
        );
        let corrections = self
            .errors
            .review
            .iter()
            .flat_map(|review| &review.corrections)
            .take(3);
        facts.extend(corrections.map(|own| {
            (
                format!(
                    "line {}, {}: \"{}\" corrected to \"{}\" by {}",
                    count(own.line),
                    own.column,
                    own.old,
                    own.new,
                    own.by
                ),
                theme.notable,
            )
        }));
        let rest = if self.in_detail {
            Some(inner)
        } else {
            canvas
                .paragraph(inner.inner(Margin::new(2, 0)), &facts)
                .map(|rest| Rect {
                    x: inner.x,
                    width: inner.width,
                    ..rest
                })
        };
        rest.filter(|_| selected.counts.rejected > 0)
            .into_iter()
            .for_each(|rest| self.draw_errors(canvas, rest));
    }

    pub(super) fn draw_entries(&mut self, canvas: &mut Canvas, area: Rect, detail: Rect) {
        let (theme, entries) = (self.theme, &self.entries);
        let title = if entries.rows.len() == 1 {
            "1 entry".into()
        } else {
            format!("{} entries", count(entries.rows.len() as u64))
        };
        let inner = canvas.pane(area, true, &title, &filter_note(&entries.filter));
        let files = |name: &str| entries.files.get(name).map_or(&[][..], Vec::as_slice);
        let mut cursor = entries.cursor;
        let headings = [
            (
                "Entry",
                widest(entries.rows.iter().map(|entry| entry.name()), 5, 20),
            ),
            ("Source", 17),
            ("Matches", 0),
            ("Mode", 8),
            (">Files", 5),
            ("Trend", if inner.width < 100 { 6 } else { 12 }),
        ];
        canvas.table(
            inner,
            &headings,
            Rows {
                length: entries.rows.len(),
                cursor: &mut cursor,
                focused: true,
                spot: Spot::List,
            },
            |index| {
                let entry = &entries.rows[index];
                let pattern = if entry.pattern.is_empty() {
                    Span::styled("its name", theme.faint)
                } else {
                    entry.pattern.clone().into()
                };
                let (source, trend) = (
                    Span::styled(entry.origin.name(), theme.faint),
                    Span::styled(self.trend(entry.name(), i64::MAX), theme.accent),
                );
                vec![
                    entry.name().to_owned().into(),
                    source,
                    pattern,
                    entry.mode.name().into(),
                    files(entry.name()).len().to_string().into(),
                    trend,
                ]
            },
        );
        let Some(entry) = entries.rows.get(cursor.index) else {
            canvas.pane(detail, false, "", "");
            return canvas.message(
                inner,
                &[(
                    "No entries. On the Files screen (1), d drafts one from a file.".into(),
                    theme.faint,
                )],
            );
        };
        let inner = canvas
            .pane(detail, false, entry.name(), "")
            .inner(Margin::new(2, 0));
        let waiting = list(
            files(entry.name())
                .iter()
                .map(|index| self.survey.listing.items[*index].label()),
        );
        let rest = canvas.paragraph(
            inner,
            &[(
                if waiting.is_empty() {
                    "No waiting file matches it.".into()
                } else {
                    format!("Matches {waiting}")
                },
                theme.accent,
            )],
        );
        rest.iter()
            .flat_map(|rest| rest.rows())
            .zip(edit::text_of(entry).lines().skip(1))
            .for_each(|(row, line)| canvas.line(row, [Span::raw(line)]));
        self.entries.cursor = cursor;
    }
}
