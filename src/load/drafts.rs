//! Drafts entries for all the files that have none, and saves them in one go.

use super::inbox::{Item, Status, entry_for};

use crate::analysis::draft::draft;
use crate::config::Config;
use crate::control::file::Editor;
use crate::control::{ControlFile, Entries, Entry, Match};
use crate::error::{Error, Result};
use crate::plan::refuse_guessed_columns;
use crate::progress::Progress;
use crate::source::Source;
use std::collections::HashMap;
use std::sync::Arc;

/// Returns the reason for each file that is left without an entry.
pub(super) fn draft_unmatched(
    config: &Config,
    entries: &Entries,
    items: &[Item],
    progress: &Progress,
) -> Result<HashMap<Source, String>> {
    let mut all_entries = entries.all().to_vec();
    let mut new_entries = GrowingEntries::default();
    let mut drafted_items = Vec::new();
    let mut undrafted = HashMap::new();
    for item in items {
        if item.status != Status::Ready || item.matched != Match::None || new_entries.matches(item)
        {
            continue;
        }
        progress.start(&item.label(), "drafting", item.file.stamp.size);
        match draft_unseen(item, &all_entries, progress) {
            Ok(entry) => {
                all_entries.push(Arc::new(entry.clone()));
                new_entries.push(entry)?;
                drafted_items.push(item);
            }
            Err(problem) => {
                undrafted.insert(item.source(), as_reason(problem)?);
            }
        }
    }

    let drafts = &all_entries[entries.all().len()..];
    if drafts.is_empty() {
        return Ok(undrafted);
    }
    let problems = match save_all(config, drafts) {
        Ok(problems) => problems,
        Err(problem) => vec![Some(problem); drafts.len()],
    };
    for (item, problem) in drafted_items.into_iter().zip(problems) {
        if let Some(problem) = problem {
            undrafted.insert(item.source(), as_reason(problem)?);
        }
    }
    Ok(undrafted)
}

fn draft_unseen(item: &Item, others: &[Arc<Entry>], progress: &Progress) -> Result<Entry> {
    refuse_guessed_columns(&item.input()?, progress)?;
    draft(&item.source(), &Entry::default(), others, progress)
}

/// Returns, for each draft, why it was not saved.
fn save_all(config: &Config, drafts: &[Arc<Entry>]) -> Result<Vec<Option<Error>>> {
    let mut editor = Editor::open(&config.control)?;
    let problems = drafts
        .iter()
        .map(|draft| editor.put(None, draft).err())
        .collect();
    editor.save()?;
    Ok(problems)
}

fn as_reason(problem: Error) -> Result<String> {
    if problem.stops_the_run() {
        return Err(problem);
    }
    Ok(problem.to_string())
}

/// Sets of doubling size, so that adding an entry does not compile every pattern again.
#[derive(Default)]
struct GrowingEntries {
    sets: Vec<Entries>,
}

impl GrowingEntries {
    fn push(&mut self, entry: Entry) -> Result<()> {
        let mut entries = vec![entry];
        while let Some(smaller) = self.sets.pop_if(|last| last.all().len() <= entries.len()) {
            entries.extend(smaller.all().iter().map(|entry| Entry::clone(entry)));
        }
        let file = ControlFile {
            entries,
            slips: Vec::new(),
        };
        self.sets.push(Entries::new(file, Vec::new(), Vec::new())?);
        Ok(())
    }

    fn matches(&self, item: &Item) -> bool {
        let mut sets = self.sets.iter();
        sets.any(|set| entry_for(set, &item.file.name, item.inside.as_ref()) != Match::None)
    }
}
