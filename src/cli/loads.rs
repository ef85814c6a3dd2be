//! Commands that run loads, and report on them.

use super::Context;
use super::args::{Files, OneFile};
use super::output::padded;
use crate::error::{Error, Result};
use crate::ledger::{ErrorGroup, MAX_ERROR_DETAIL, Which};
use crate::load::{self, Consent, Goal, Item, Outcome, Report, Session};
use crate::target::Access;
use crate::words::{count, plural, shorten, visible};
use serde_json::json;
use std::collections::HashSet;
use std::time::Duration;

impl Context {
    pub(super) fn load(
        &mut self,
        files: &Files,
        goal: Goal,
        draft: bool,
        require_files: bool,
    ) -> Result<()> {
        // A slip in the control file or a missing folder should be found before anything is created.
        let own_entries = Session::own_entries(&self.config)?;
        if files.files.is_empty() && !self.config.landing.is_dir() {
            crate::landing::list(&self.config)?;
        }
        let mut session = self.session(Access::Write)?;
        let mut reports = Vec::new();
        let mut run = |context: &mut Self, reports: &mut Vec<Report>| {
            session.finish_earlier_runs(&mut |report| context.tell(report, reports))?;
            let mut entries = session.entries()?;
            let mut items = context.items(files, &entries, &mut session)?;
            if draft {
                let held =
                    load::draft_unmatched(&context.config, &entries, &items, &context.progress)?;
                held.into_iter()
                    .for_each(|report| context.tell(report, reports));
                let told: HashSet<&str> =
                    reports.iter().map(|report| report.file.as_str()).collect();
                entries = session.entries()?;
                items = context.items(files, &entries, &mut session)?;
                items.retain(|item| !told.contains(&*item.label()));
            }
            let waiting = if files.files.is_empty() {
                items.clone()
            } else {
                Item::list(&context.config, &entries).unwrap_or_default()
            };
            session.run(items, &waiting, goal, &mut |report| {
                context.tell(report, reports)
            })
        };
        let ran = run(self, &mut reports);
        self.out.hide_progress();
        self.sum_up(&reports)?;
        if let Some(slip) = own_entries.slips().first() {
            return ran.and(Err(Error::Setup(slip.problem.clone())));
        }
        if require_files
            && ran.is_ok()
            && reports
                .iter()
                .all(|report| report.outcome == Outcome::Skipped)
        {
            return Err(Error::Refused(format!(
                "no file was ready in {}",
                self.config.landing.display()
            )));
        }
        ran
    }

    pub(super) fn tell(&mut self, report: Report, told: &mut Vec<Report>) {
        self.needs_operator |= report.outcome.needs_operator();
        let number = report.load.as_ref().map_or(String::new(), |load| {
            format!(
                " (load {}, {} ms)",
                load.id,
                count(load.stage_ms + load.commit_ms)
            )
        });
        // Loads go on when nobody reads their reports; the log has them too.
        _ = self.out.report(&report, || {
            format!(
                "{:<10} {}: {}{number}",
                report.outcome.name(),
                report.file,
                report.message
            )
        });
        if !self.out.json {
            _ = self.describe_groups(&report.groups);
            report
                .advice
                .iter()
                .for_each(|advice| _ = self.out.line(&format!("  {advice}")));
        }
        _ = self.out.flush();
        told.push(report);
    }

    pub(super) fn describe_groups(&mut self, groups: &[ErrorGroup]) -> Result<()> {
        for group in groups.iter().take(10) {
            let example = group
                .examples
                .first()
                .filter(|(value, _)| !value.is_empty())
                .map_or(String::new(), |(value, _)| {
                    format!(", such as \"{}\"", shorten(value, 40))
                });
            let what = group
                .column
                .as_ref()
                .map_or(plural(group.cells, "record"), |column| {
                    format!("{column}, {}", plural(group.cells, "cell"))
                });
            self.out.line(&format!(
                "  {what}: {}, from line {}{example}",
                group.reason,
                count(group.first_line)
            ))?;
        }
        (groups.len() > 10)
            .then(|| {
                self.out
                    .line(&format!("  and {} more kinds of error", groups.len() - 10))
            })
            .transpose()
            .map(drop)
    }

    fn sum_up(&mut self, reports: &[Report]) -> Result<()> {
        let with = |wanted: fn(Outcome) -> bool| {
            reports.iter().filter(move |report| wanted(report.outcome))
        };
        let committed =
            || with(|outcome| matches!(outcome, Outcome::Committed | Outcome::Unarchived));
        let rows: u64 = committed()
            .filter_map(|report| report.load.as_ref())
            .map(|load| load.counts.staged)
            .sum();
        match reports.len() {
            _ if self.out.json => Ok(()),
            0 => self.out.line("No files are waiting."),
            1 => Ok(()),
            _ => self.out.line(&format!(
                "{} committed with {}; {} for the operator.",
                committed().count(),
                plural(rows, "row"),
                with(Outcome::needs_operator).count()
            )),
        }
    }

    pub(super) fn commit(&mut self, word: &str, consent: Consent) -> Result<()> {
        let mut session = self.session(Access::Write)?;
        let id = session.find(word)?.id;
        session.commit(id, consent, &mut |report| {
            self.tell(report, &mut Vec::new())
        })
    }

    pub(super) fn reload(
        &mut self,
        word: &str,
        with: Option<OneFile>,
        consent: Consent,
    ) -> Result<()> {
        let mut session = self.session(Access::Write)?;
        session.finish_earlier_runs(&mut |_| {})?;
        let (load, entries) = (session.find(word)?, session.entries()?);
        let with = with
            .map(|file| self.one_item(&file, &entries))
            .transpose()?;
        let request = session.reload_request(&load, &entries, with)?;
        session.run_request(request, Goal::Commit(consent), &mut |report| {
            self.tell(report, &mut Vec::new())
        })
    }

    pub(super) fn discard(&mut self, word: &str) -> Result<()> {
        let mut session = self.session(Access::Write)?;
        let id = session.find(word)?.id;
        let load = session.discard(id)?;
        self.out.report(&load, || {
            format!("discarded load {id}; {} stays where it is", load.files())
        })
    }

    pub(super) fn undo(&mut self, word: &str) -> Result<()> {
        let mut session = self.session(Access::Write)?;
        let id = session.find(word)?.id;
        let (load, removed) = session.undo(id)?;
        let value =
            json!({ "load": id, "state": load.state, "table": load.table, "removed": removed });
        self.out.report(&value, || {
            format!(
                "undid load {id}: removed {} from {}; `landfall reload {id}` loads its file again",
                plural(removed, "row"),
                load.table
            )
        })
    }

    pub(super) fn prune(&mut self, age: Duration) -> Result<()> {
        let (errors, raw) = self.session(Access::Write)?.prune(age)?;
        self.out
            .report(&json!({ "errors": errors, "raw_rows": raw }), || {
                format!(
                    "removed {} and {} of raw text",
                    plural(errors, "listed error"),
                    plural(raw, "row")
                )
            })
    }

    pub(super) fn errors(&mut self, word: &str, as_csv: bool) -> Result<()> {
        let mut session = self.session(Access::Read)?;
        let load = session.find(word)?;
        self.out.hide_progress();
        if as_csv {
            return load::export_errors(&mut session, &load, &mut |bytes| self.out.exact(bytes));
        }
        let groups = session.ledger.detail(load.id)?.groups;
        let (cells, mut listed) = (groups.iter().map(|group| group.cells).sum::<u64>(), 0);
        let width = groups
            .iter()
            .filter_map(|group| group.column.as_ref())
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0)
            .clamp(8, 30)
            + 2;
        let row = |cells: [&str; 5]| {
            cells
                .iter()
                .zip([12, width, 28, 18, 0])
                .map(|(cell, width)| padded(&visible(cell), width))
                .collect::<String>()
        };
        session.ledger.each_error(load.id, |error| {
            let file = load.sources.get(error.part).map(|source| source.label());
            if listed == 0 && !self.out.json {
                self.out
                    .line(&row(["Line", "Column", "Value", "Expected", "Reason"]))?;
            }
            listed += 1;
            let mut value = serde_json::to_value(&error).unwrap_or_default();
            value["file"] = json!(file);
            self.out.report(&value, || {
                let reason = file
                    .filter(|_| load.sources.len() > 1)
                    .map_or(error.reason.clone(), |file| {
                        format!("{} ({file})", error.reason)
                    });
                row([
                    &count(error.line),
                    error.column.as_deref().unwrap_or("(record)"),
                    &shorten(&error.value, 26),
                    error.expected.as_deref().unwrap_or(""),
                    &reason,
                ])
            })
        })?;
        match cells {
            _ if self.out.json => Ok(()),
            0 => self.out.line(&format!("Load {} has no errors.", load.id)),
            _ if listed == cells => Ok(()),
            _ => {
                let why = if listed == MAX_ERROR_DETAIL {
                    "the list stops there"
                } else {
                    "the list was pruned or discarded"
                };
                self.out.line(&format!(
                    "{} of {} listed; {why}. In all:",
                    count(listed),
                    plural(cells, "error")
                ))?;
                self.describe_groups(&groups)
            }
        }
    }

    pub(super) fn history(&mut self, last: u32) -> Result<()> {
        let loads = self
            .session(Access::Read)?
            .ledger
            .loads(Which::Newest(last.max(1).into()))?;
        if self.out.json {
            return loads.iter().try_for_each(|load| self.out.object(load));
        }
        if loads.is_empty() {
            return self.out.line("No loads yet.");
        }
        let rows = loads.iter().map(|load| {
            let (when, figures) = (
                load.when().to_owned(),
                [load.counts.staged, load.counts.rejected].map(count),
            );
            let start = [
                load.id.to_string(),
                when,
                load.files(),
                load.table.clone(),
                load.state.name().to_owned(),
            ];
            start
                .into_iter()
                .chain(figures)
                .chain([load.note.clone().unwrap_or_default()])
                .collect()
        });
        self.out.table(
            &[
                "Load", "When", "File", "Table", "State", "Rows", "Rejected", "Note",
            ],
            rows.collect(),
        )
    }
}
