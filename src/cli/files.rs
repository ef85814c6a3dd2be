//! Commands that look at files and change no table.

use super::Context;
use super::args::{Files, OneFile};
use crate::analysis::{self, Depth, draft};
use crate::control::{self, Entries, Entry, Match, edit};
use crate::convert::Moment;
use crate::error::{Error, Result};
use crate::ledger::Which;
use crate::load::{self, Item, Plan, Session, Status};
use crate::source::format_file::{FormatColumn, FormatFile};
use crate::source::{Kind, Layout, Pass};
use crate::target::Access;
use crate::words::{count, list, plural, shorten, size};
use serde_json::json;
use std::io::IsTerminal;

impl Context {
    /// The named files, or all that are waiting.
    pub(super) fn items(
        &self,
        files: &Files,
        entries: &Entries,
        session: &mut Session,
    ) -> Result<Vec<Item>> {
        let named = files
            .files
            .iter()
            .map(|path| Item::named(&self.config, entries, path, files.part.as_deref()));
        let mut items = if files.files.is_empty() {
            Item::list(&self.config, entries)?
        } else {
            named.collect::<Result<Vec<_>>>()?.concat()
        };
        let entry = files
            .entry
            .as_deref()
            .map(|name| entries.named(name))
            .transpose()?;
        for item in &mut items {
            session.trace_rejects(entries, item)?;
            entry
                .iter()
                .for_each(|entry| item.matched = Match::One(entry.clone()));
        }
        Ok(items)
    }

    pub(super) fn one_item(&self, file: &OneFile, entries: &Entries) -> Result<Item> {
        let mut items = Item::named(&self.config, entries, &file.file, file.part.as_deref())?;
        items.retain(|item| item.status != Status::Spare);
        if items.len() > 1 {
            let parts = list(
                items
                    .iter()
                    .filter_map(|item| item.inside.as_ref())
                    .map(|inside| inside.name()),
            );
            return Err(Error::Setup(format!(
                "{} holds {parts}: name one with --part",
                file.file.display()
            )));
        }
        items
            .pop()
            .ok_or_else(|| Error::Refused(format!("{} holds nothing to load", file.file.display())))
    }

    /// A file and its structure, without a database.
    fn detected(&self, file: &OneFile) -> Result<(Item, crate::source::detect::Detected)> {
        let item = self.one_item(file, &Session::own_entries(&self.config)?)?;
        let detected = item
            .detect(item.entry().map(|entry| &**entry))
            .map_err(|error| error.about(&item.label()))?;
        self.progress
            .start(&item.label(), "reading", item.file.stamp.size);
        Ok((item, detected))
    }

    pub(super) fn scan(&mut self) -> Result<()> {
        let mut session = self.session(Access::Read)?;
        let entries = session.entries()?;
        let items = self.items(
            &Files {
                files: Vec::new(),
                entry: None,
                part: None,
            },
            &entries,
            &mut session,
        )?;
        let loads = session.loads_of_waiting_files()?;
        let mut rows = Vec::new();
        for (item, look) in items.iter().zip(Item::look_at_all(&items)) {
            let load = item.load_among(&self.config, loads.iter());
            let (state, detail) = item.state(load, Some(&look));
            let entry = item.entry().map(|entry| entry.label());
            if self.out.json {
                let (structure, load) = (&look.structure, load.map(|load| load.id));
                self.out.object(&json!({ "file": item.label(), "size": item.file.stamp.size, "structure": structure, "entry": entry, "state": state.name(), "message": detail, "load": load }))?;
            }
            rows.push(vec![
                item.label(),
                size(item.file.stamp.size),
                look.structure.unwrap_or("-".into()),
                entry.unwrap_or("none".into()),
                state.with(detail.as_deref()),
            ]);
        }
        match rows.len() {
            _ if self.out.json => Ok(()),
            0 => self.out.line(&format!(
                "No files are waiting in {}.",
                self.config.landing.display()
            )),
            _ => self
                .out
                .table(&["File", "Size", "Structure", "Entry", "State"], rows),
        }
    }

    pub(super) fn inspect(&mut self, file: &OneFile) -> Result<()> {
        let (item, detected) = self.detected(file)?;
        let (layout, findings) = (&detected.layout, &detected.findings);
        let profile = analysis::profile(&item.source(), layout, Depth::Values, &self.progress)
            .map_err(|error| error.about(&item.label()))?;
        self.out.hide_progress();
        let fields = || {
            layout
                .names
                .iter()
                .zip(&profile.fields)
                .map(|(name, field)| {
                    (
                        name,
                        field,
                        field.range(field.sql_type(), field.conventions),
                    )
                })
        };
        if self.out.json {
            let column = |(name, field, range): (_, &analysis::Profile, Option<(&str, &str)>)| {
                json!({ "name": name, "type": field.sql_type(), "empty": field.empty, "longest": field.longest, "least": range.map(|range| range.0),
                    "greatest": range.map(|range| range.1), "distinct": field.distinct(), "commonest": field.commonest(3) })
            };
            let dialect = layout.dialect.delimited();
            return self.out.object(&json!({
                "file": item.label(), "delimiter": layout.dialect.delimiter(), "quote": dialect.and_then(|dialect| dialect.quote),
                "escape": dialect.and_then(|dialect| dialect.escape), "widths": layout.dialect.widths(),
                "encoding": profile.encoding.map_or("UTF-8", |encoding| encoding.name()), "header": layout.has_header, "rows": profile.records,
                "malformed": profile.malformed, "entry": item.entry().map(|entry| entry.name()), "evidence": findings,
                "columns": fields().map(column).collect::<Vec<_>>(),
            }));
        }
        let malformed = if profile.malformed > 0 {
            format!(", {} of them malformed", count(profile.malformed))
        } else {
            String::new()
        };
        let summary = Layout {
            encoding: profile.encoding,
            ..layout.clone()
        }
        .summary();
        self.out.lines(&format!(
            "{}: {summary}; {}{malformed}\n\n",
            crate::words::visible(&item.label()),
            plural(profile.records, "row")
        ))?;
        let evidence = findings.iter().map(|finding| {
            vec![
                finding.part.into(),
                finding.value.clone(),
                finding.certainty.name().into(),
                finding.why.clone(),
            ]
        });
        self.out
            .table(&["Part", "Reading", "How sure", "Why"], evidence.collect())?;
        self.out.line("")?;
        let rows = fields().map(|(name, field, range)| {
            let commonest =
                || {
                    list(field.commonest(3).iter().map(|(value, times)| {
                        format!("{} ({})", shorten(value, 20), count(*times))
                    }))
                };
            let values = range.map_or_else(commonest, |(least, most)| format!("{least} to {most}"));
            vec![
                name.clone(),
                field.sql_type().to_string(),
                count(field.empty),
                field.longest.to_string(),
                values,
            ]
        });
        self.out.table(
            &["Column", "Drafted type", "Empty", "Longest", "Values"],
            rows.collect(),
        )
    }

    pub(super) fn preview(&mut self, file: &OneFile, most: u64, as_csv: bool) -> Result<()> {
        let (item, detected) = self.detected(file)?;
        let (layout, width) = (detected.layout.clone(), detected.layout.width());
        self.out.hide_progress();
        let mut pass = Pass::new(&item.source(), &layout, move |records| {
            let mut rows = Vec::new();
            while let Some(record) = records.read() {
                match record.kind {
                    Kind::Data | Kind::Doubtful => rows.push((
                        record.line,
                        record
                            .cells()
                            .take(record.width_from(width))
                            .map(String::from)
                            .collect(),
                    )),
                    Kind::Unclosed => rows.push((record.line, vec![record.shown_raw()])),
                    Kind::Skipped(_) => {}
                }
            }
            rows
        })?;
        let (mut left, mut headings) =
            (most, Some((0, layout.names.clone())).filter(|_| width > 0));
        while let Some(mut rows) = pass.read().map_err(|error| error.about(&item.label()))? {
            rows.truncate(left.try_into().unwrap_or(usize::MAX));
            left -= rows.len() as u64;
            if as_csv {
                self.write_csv(
                    headings
                        .take()
                        .into_iter()
                        .chain(rows)
                        .map(|(_, cells)| cells),
                )?;
            } else if self.out.json {
                rows.iter().try_for_each(|(line, cells)| {
                    self.out.object(&json!({ "line": line, "cells": cells }))
                })?;
            } else {
                let headings: Vec<&str> = ["Line"]
                    .into_iter()
                    .chain(layout.names.iter().map(String::as_str))
                    .collect();
                let shown = |(line, cells): (u64, Vec<String>)| {
                    [line.to_string()]
                        .into_iter()
                        .chain(cells.iter().map(|cell| shorten(cell, 40).into_owned()))
                        .collect()
                };
                self.out
                    .table(&headings, rows.into_iter().map(shown).collect())?;
            }
            if left == 0 || self.out.is_closed {
                break;
            }
        }
        Ok(())
    }

    /// Exact for a pipe; made visible for a terminal.
    pub(super) fn write_csv(&mut self, rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .from_writer(Vec::new());
        let text = rows
            .into_iter()
            .try_for_each(|row| writer.write_record(row))
            .ok()
            .and_then(|()| writer.into_inner().ok())
            .unwrap_or_default();
        if std::io::stdout().is_terminal() {
            self.out.lines(&String::from_utf8_lossy(&text))
        } else {
            self.out.exact(&text)
        }
    }

    pub(super) fn draft(&mut self, file: &OneFile, save: bool) -> Result<()> {
        let entries = Session::own_entries(&self.config)?;
        let item = self.one_item(file, &entries)?;
        let entry = self
            .draft_for(&item, &entries, save)
            .map_err(|error| error.about(&item.label()))?;
        self.out.hide_progress();
        if self.out.json {
            self.out.object(&entry)
        } else {
            self.out.lines(&edit::text_of(&entry))
        }
    }

    fn draft_for(&self, item: &Item, entries: &Entries, save: bool) -> Result<Entry> {
        if save && self.config.read_only {
            return Err(Error::read_only());
        }
        if let Some(entry) = item.entry().filter(|_| save) {
            return Err(Error::Refused(format!(
                "entry {} already matches it; nothing was saved",
                entry.name()
            )));
        }
        self.progress
            .start(&item.label(), "drafting", item.file.stamp.size);
        let entry = draft::draft(
            &item.source(),
            &Entry::default(),
            entries.all(),
            &self.progress,
        )?;
        if save {
            control::file::save(&self.config.control, None, &entry)
        } else {
            Ok(entry)
        }
    }

    fn plan(&self, item: &Item, session: &mut Session) -> Result<(Plan, load::Destination)> {
        if let Status::Unreadable(problem) = &item.status {
            return Err(Error::Refused(problem.clone()));
        }
        let entry = item.matched.required()?;
        let destination = session.destination(entry)?;
        self.progress
            .start(&item.label(), "checking", item.file.stamp.size);
        let mut plan = Plan::new(&item.input()?, entry, &destination, false, &self.progress)?;
        plan.refuse_if_objected()?;
        plan.correct(&session.corrections_of(item)?);
        Ok((plan, destination))
    }

    pub(super) fn check(&mut self, files: &Files) -> Result<()> {
        let mut session = self.session(Access::Read)?;
        let entries = session.entries()?;
        for item in self
            .items(files, &entries, &mut session)?
            .iter()
            .filter(|item| item.status != Status::Spare)
        {
            let file = item.label();
            if let Status::Arriving(why) = &item.status {
                self.out
                    .report(&json!({ "file": file, "ok": null, "message": why }), || {
                        format!("skipped  {file}: {why}")
                    })?;
                continue;
            }
            let checked = self
                .plan(item, &mut session)
                .and_then(|(mut plan, destination)| {
                    Ok((
                        load::check(&mut plan, &self.progress)?,
                        plan.unchecked(&destination),
                        plan.entry,
                    ))
                });
            let (checked, unchecked, entry) = match checked {
                Err(error) if error.stops_the_run() => return Err(error),
                Err(problem) => {
                    self.needs_operator = true;
                    self.out.report(
                        &json!({ "file": file, "ok": false, "message": problem.to_string() }),
                        || format!("held     {file}: {problem}"),
                    )?;
                    continue;
                }
                Ok(checked) => checked,
            };
            let holds = load::content_holds(&entry, &checked);
            let (ok, counts) = (holds.is_empty(), checked.counts);
            self.needs_operator |= !ok;
            let others = holds
                .iter()
                .filter(|hold| !matches!(hold, load::Hold::Rejects(_)))
                .map(|hold| format!("; {hold}"));
            let message = format!(
                "{} read, {} rejected{}",
                count(counts.read),
                count(counts.rejected),
                others.collect::<String>()
            );
            let value = json!({ "file": file, "ok": ok, "message": message, "read": counts.read, "rejected": counts.rejected, "errors": checked.groups, "needs_staging": unchecked });
            self.out.report(&value, || {
                format!("{:<8} {file}: {message}", if ok { "ok" } else { "held" })
            })?;
            if !self.out.json {
                self.describe_groups(&checked.groups)?;
                (!unchecked.is_empty())
                    .then(|| {
                        self.out.line(&format!(
                            "  only staging can check {}",
                            unchecked.join(", ")
                        ))
                    })
                    .transpose()?;
            }
            self.out.flush()?;
        }
        Ok(())
    }

    pub(super) fn sql(&mut self, files: Files) -> Result<()> {
        let mut session = self.session(Access::Read)?;
        let entries = session.entries()?;
        let next = session
            .ledger
            .loads(Which::Newest(1))?
            .last()
            .map_or(1, |load| load.id + 1);
        for item in self
            .items(&files, &entries, &mut session)?
            .iter()
            .filter(|item| item.status != Status::Spare)
        {
            let (plan, destination) = self
                .plan(item, &mut session)
                .map_err(|error| error.about(&item.label()))?;
            self.out.hide_progress();
            for (purpose, statements) in load::statements(&plan, &destination, next, Moment::now())?
            {
                match self.out.json {
                    true => statements.iter().try_for_each(|sql| {
                        self.out.object(
                            &json!({ "file": item.label(), "purpose": purpose, "sql": sql }),
                        )
                    })?,
                    false => self
                        .out
                        .lines(&format!("-- {purpose}\n{};\n\n", statements.join(";\n")))?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn format_file(&mut self, file: &OneFile, non_xml: bool) -> Result<()> {
        let (item, detected) = self.detected(file)?;
        let layout = &detected.layout;
        let drafted = || {
            let columns = draft::columns(
                layout,
                &analysis::profile(&item.source(), layout, Depth::Types, &self.progress)?,
            );
            Ok(Entry {
                columns,
                ..Entry::default()
            })
        };
        let entry = item
            .entry()
            .filter(|entry| !entry.columns.is_empty() && !entry.repeats())
            .map_or_else(drafted, |entry| Ok(Entry::clone(entry)))?;
        let column = |bound: control::Bound| {
            let column = &entry.columns[bound.column];
            Some(FormatColumn {
                name: bound.name,
                field: bound.cell_source.field(layout.width())?,
                sql_type: column.sql_type,
                nullable: column.nullable,
            })
        };
        let columns = control::Binding::new(&entry, layout, &item.original_name())?
            .columns
            .into_iter()
            .filter_map(column)
            .collect();
        let format = FormatFile::describe(&item.source(), layout, columns)
            .map_err(|error| error.about(&item.label()))?;
        self.out.hide_progress();
        self.out.lines(&if non_xml {
            format.to_plain()
        } else {
            format.to_xml()
        })
    }
}
