//! Drafts entries for the files that need one, and saves them in one go.
//!
//! An entry's names and types count as proof of a file's layout. So a draft is not saved while
//! that layout rests on a guess, or nobody would ever be asked about it.

use super::context::Context;
use super::inbox::{Item, Status, entry_for};
use crate::analysis;
use crate::config::Config;
use crate::control::file::Editor;
use crate::control::{ControlFile, Entries, Entry, Match, Origin};
use crate::error::{Error, Result, refuse};
use crate::plan::first_question;
use crate::progress::Progress;
use crate::question::Question;
use crate::source::Source;
use crate::target::Target;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Drafted {
    pub entry: Entry,
    /// What is open about the layout that the entry was drafted from.
    pub question: Option<Question>,
}

/// A draft that is about to be saved.
struct Unsaved<'a> {
    item: &'a Item,
    /// The entry without columns that it completes.
    start: Option<&'a Entry>,
    entry: Arc<Entry>,
}

/// Drafts an entry for `item` that keeps what `start` says. `others` are the entries that exist.
pub fn draft(
    item: &Item,
    start: &Entry,
    others: &[Arc<Entry>],
    progress: &Progress,
) -> Result<Drafted> {
    let input = item.input()?;
    let entry = analysis::draft::draft(&input.source, start, others, progress)?;
    let findings = input.detect(Some(start))?.findings;
    let guesses = findings.iter().filter_map(|finding| finding.guess.as_ref());
    let question = first_question(&input, start, guesses, progress)?;
    Ok(Drafted { entry, question })
}

/// The file's entry, if a draft can start from it: it is the control file's, and lists no columns.
pub fn start_of_draft(item: &Item) -> Option<&Entry> {
    let entry = item.entry()?;
    let can_be_completed = entry.origin == Origin::ControlFile && entry.columns.is_empty();
    can_be_completed.then_some(entry)
}

impl Drafted {
    /// The question, and how to answer it without the console.
    pub fn advice(&self) -> Option<String> {
        let question = self.question.as_ref()?;
        let Entry { pattern, table, .. } = &self.entry;
        Some(format!(
            "{question}. Put the answer in an entry with match = {pattern:?}, table = {table:?} \
             and no columns, and `load --draft` completes it"
        ))
    }

    /// The entry, if it may be saved.
    pub fn into_certain(self) -> Result<Entry> {
        match self.advice() {
            Some(advice) => refuse!("{advice}"),
            None => Ok(self.entry),
        }
    }
}

/// Returns the reason for each file that is left without an entry.
pub(super) fn draft_unmatched(
    context: &Context,
    target: &mut dyn Target,
    entries: &Entries,
    items: &[Item],
) -> Result<HashMap<Source, String>> {
    let progress = &context.progress;
    let nothing_said = Entry::default();
    let mut all_entries = entries.all().to_vec();
    let mut new_entries = GrowingEntries::default();
    let mut drafts = Vec::new();
    let mut undrafted = HashMap::new();
    for item in items {
        if item.status != Status::Ready || new_entries.matches(item) {
            continue;
        }
        let start = start_of_draft(item);
        let needs_draft = match start {
            Some(start) => lacks_table(target, start)?,
            None => item.matched == Match::None,
        };
        if !needs_draft {
            continue;
        }
        progress.start(&item.label(), "drafting", item.file.stamp.size);
        match draft_unseen(item, start.unwrap_or(&nothing_said), &all_entries, progress) {
            Ok(entry) => {
                new_entries.push(entry.clone())?;
                let entry = Arc::new(entry);
                all_entries.push(entry.clone());
                drafts.push(Unsaved { item, start, entry });
            }
            Err(problem) => {
                undrafted.insert(item.source(), as_reason(problem)?);
            }
        }
    }

    if drafts.is_empty() {
        return Ok(undrafted);
    }
    let problems = match save_all(&context.config, &drafts) {
        Ok(problems) => problems,
        Err(problem) => vec![Some(problem); drafts.len()],
    };
    for (draft, problem) in drafts.iter().zip(problems) {
        if let Some(problem) = problem {
            undrafted.insert(draft.item.source(), as_reason(problem)?);
        }
    }
    Ok(undrafted)
}

/// Nobody looks at this draft, so it cannot rest on columns that have no other reading to offer.
fn draft_unseen(
    item: &Item,
    start: &Entry,
    others: &[Arc<Entry>],
    progress: &Progress,
) -> Result<Entry> {
    if let Some(finding) = item.detect(Some(start))?.guessed_columns()
        && finding.guess.is_none()
    {
        refuse!(
            "{}: save its draft in the console, or give each column of an entry its width",
            finding.why
        );
    }
    draft(item, start, others, progress)?.into_certain()
}

/// An entry without columns takes those of its table, if that exists.
fn lacks_table(target: &mut dyn Target, entry: &Entry) -> Result<bool> {
    match target
        .resolve(&entry.table)
        .and_then(|name| target.describe(&name))
    {
        Ok(table) => Ok(table.is_none()),
        Err(problem) if problem.stops_the_run() => Err(problem),
        // The file's load runs into the same problem, and says it.
        Err(_) => Ok(false),
    }
}

/// Returns, for each draft, why it was not saved.
fn save_all(config: &Config, drafts: &[Unsaved]) -> Result<Vec<Option<Error>>> {
    let mut editor = Editor::open(&config.control)?;
    let problems = drafts
        .iter()
        .map(|draft| editor.put(draft.start, &draft.entry).err())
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
