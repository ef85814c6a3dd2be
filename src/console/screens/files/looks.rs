//! What the start of each file showed. Only files on or near the screen are opened.

use crate::console::jobs::{About, Job, LookedAt};
use crate::console::request::Requests;
use crate::console::survey::{ListedFile, Survey};
use crate::load::Look;
use crate::source::Source;
use std::collections::HashMap;

/// How many rows are looked at.
const NEAR: usize = 160;
/// They start at least this far above the cursor.
const ABOVE: usize = 60;
/// And at a multiple of this, so that most steps ask for nothing.
const STEP: usize = 20;

#[derive(Default)]
pub struct Looks {
    by_source: HashMap<Source, LookedAt>,
    /// The first of the rows that were last asked for.
    asked_from: Option<usize>,
}

impl Looks {
    /// `None` if the file or its entry has changed since.
    pub fn of(&self, file: &ListedFile) -> Option<&Look> {
        let LookedAt { item, look } = self.by_source.get(&file.source)?;
        if item.file.stamp == file.item.file.stamp && item.matched == file.item.matched {
            Some(look)
        } else {
            None
        }
    }

    pub fn add(&mut self, looks: Vec<LookedAt>) {
        for looked_at in looks {
            self.by_source.insert(looked_at.item.source(), looked_at);
        }
    }

    /// The rows have changed, so those near the cursor may be others.
    pub fn start_over(&mut self, survey: &Survey) {
        self.asked_from = None;
        // Only now and then, because it goes through all of them.
        if self.by_source.len() > 2 * survey.files.len() {
            self.by_source
                .retain(|source, _| survey.file(source).is_some());
        }
    }

    /// `rows` are places in the survey's files.
    pub fn follow(
        &mut self,
        cursor: usize,
        rows: &[usize],
        survey: &Survey,
        requests: &mut Requests,
    ) {
        let first = cursor.saturating_sub(ABOVE) / STEP * STEP;
        if self.asked_from == Some(first) {
            return;
        }
        self.asked_from = Some(first);
        let mut unseen = Vec::new();
        for row in rows.iter().skip(first).take(NEAR) {
            let file = &survey.files[*row];
            if self.of(file).is_none() {
                unseen.push(file.item.clone());
            }
        }
        if !unseen.is_empty() {
            requests.run(About::Console, Job::Look(unseen));
        }
    }
}
