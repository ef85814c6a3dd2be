//! Drafts entries for all the files that have none, and saves them in one go.

use super::{Item, Outcome, Report, Status};
use crate::analysis::draft::draft;
use crate::config::Config;
use crate::control::file::Editor;
use crate::control::{Entries, Entry, Match};
use crate::error::{Error, Result};
use crate::progress::Progress;
use std::sync::Arc;

/// Returns a report on each file that is left without an entry.
pub fn draft_unmatched(
    config: &Config,
    entries: &Entries,
    items: &[Item],
    progress: &Progress,
) -> Result<Vec<Report>> {
    let (mut all, mut matcher) = (entries.all().to_vec(), GrowingEntries::default());
    let (mut drafted, mut held) = (Vec::new(), Vec::new());
    let mut hold = |item: &Item, problem: Error| {
        if problem.stops_the_run() {
            return Err(problem);
        }
        held.push(Report::new(
            item.label(),
            Outcome::Held,
            problem.to_string(),
        ));
        Ok(())
    };
    for item in items
        .iter()
        .filter(|item| item.status == Status::Ready && item.matched == Match::None)
    {
        if matcher.matches(item) {
            continue;
        }
        progress.start(&item.label(), "drafting", item.file.stamp.size);
        match draft(&item.source(), &Entry::default(), &all, progress) {
            Ok(entry) => {
                all.push(Arc::new(entry.clone()));
                matcher.push(entry.clone())?;
                drafted.push((item, entry));
            }
            Err(problem) => hold(item, problem)?,
        }
    }
    let save = || {
        let mut editor = Editor::open(&config.control)?;
        let outcomes: Vec<_> = drafted
            .iter()
            .map(|(_, entry)| editor.put(None, entry).err())
            .collect();
        editor.save().map(|()| outcomes)
    };
    if !drafted.is_empty() {
        let problems = save().unwrap_or_else(|problem| vec![Some(problem); drafted.len()]);
        for ((item, _), problem) in drafted.iter().zip(problems) {
            problem.map_or(Ok(()), |problem| hold(item, problem))?;
        }
    }
    Ok(held)
}

/// Sets of doubling size, so that adding an entry does not compile every pattern again.
#[derive(Default)]
struct GrowingEntries(Vec<Entries>);

impl GrowingEntries {
    fn push(&mut self, entry: Entry) -> Result<()> {
        let mut merged = vec![entry];
        while let Some(smaller) = self.0.pop_if(|last| last.all().len() <= merged.len()) {
            merged.extend(smaller.all().iter().map(|entry| Entry::clone(entry)));
        }
        Entries::new(merged.into_iter().map(Ok).collect(), Vec::new(), Vec::new())
            .map(|entries| self.0.push(entries))
    }

    fn matches(&self, item: &Item) -> bool {
        self.0
            .iter()
            .any(|entries| item.matched_by(entries) != Match::None)
    }
}
