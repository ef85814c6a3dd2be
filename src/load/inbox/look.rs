//! What the start of a file shows, before anything has read all of it.

use super::item::Item;
use crate::control::{Binding, Entry};
use crate::error::Result;
use crate::source::Layout;
use crate::words::plural;
use std::thread;

#[derive(Debug, Clone, PartialEq)]
pub struct Look {
    pub structure: Option<String>,
    /// Why it would be held.
    pub problem: Option<String>,
}

impl Look {
    pub fn at(item: &Item) -> Self {
        let entry = item.entry().map(|entry| &**entry);
        match item.detect_columns(entry) {
            Ok(detected) => Self {
                structure: Some(structure_of(item, &detected.layout)),
                problem: check_columns(item, entry, &detected.layout)
                    .err()
                    .map(|problem| problem.to_string()),
            },
            Err(problem) => Self {
                structure: None,
                problem: Some(problem.to_string()),
            },
        }
    }
}

/// Looks at many files on all cores.
pub fn look_at_all(items: &[Item]) -> Vec<Look> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share = items.len().div_ceil(cores).max(1);
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for items in items.chunks(share) {
            workers.push(scope.spawn(|| Vec::from_iter(items.iter().map(Look::at))));
        }
        let mut looks = Vec::with_capacity(items.len());
        for worker in workers {
            match worker.join() {
                Ok(some) => looks.extend(some),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        looks
    })
}

fn structure_of(item: &Item, layout: &Layout) -> String {
    if item.source().is_sheet() {
        format!("sheet, {}", plural(layout.width() as u64, "column"))
    } else if layout.width() == 0 {
        "empty".into()
    } else {
        layout.summary()
    }
}

/// An entry without columns takes them from its table, which is not known here.
fn check_columns(item: &Item, entry: Option<&Entry>, layout: &Layout) -> Result<()> {
    match entry {
        Some(entry) if !entry.columns.is_empty() => {
            Binding::new(entry, layout, &item.original_name())?.check(entry, layout)
        }
        _ => Ok(()),
    }
}
