//! Which sheets of a workbook are to be loaded.

use super::item::{Item, Status};
use crate::control::Binding;
use crate::source::Inside;
use crate::words::{list, same_name};

/// A sheet that an entry without `sheet` may mean.
struct Candidate {
    index: usize,
    has_exactly_its_columns: bool,
}

/// An entry that names no sheet is for the only sheet with rows, or the only one with its columns.
pub(super) fn choose_sheets(sheets: &mut [Item]) {
    if sheets.len() < 2 {
        return;
    }
    let candidates = find_candidates(sheets);
    if candidates.len() > 1 {
        choose_among(&candidates, sheets);
    }
    if sheets.iter().all(|sheet| sheet.status == Status::Spare) {
        sheets[0].status = Status::Ready;
    }

    let is_left_behind = |sheet: &&Item| sheet.status == Status::Spare && !is_empty(sheet);
    let left_behind = sheets.iter().filter(is_left_behind);
    let names: Vec<String> = left_behind.map(sheet_name).map(String::from).collect();
    for sheet in sheets {
        if sheet.status != Status::Spare {
            sheet.spare_sheets.clone_from(&names);
        }
    }
}

/// The `expected` sheets that the workbook lacks, each with a message.
pub(super) fn missing_sheets(sheets: &[Item], expected: &[&str]) -> Vec<(Inside, String)> {
    let present: Vec<&str> = sheets.iter().map(sheet_name).collect();
    let mut missing = Vec::new();
    for name in expected {
        if !present.iter().any(|sheet| same_name(sheet, name)) {
            let present = list(&present);
            let problem = format!("an entry names this sheet, and the workbook has only {present}");
            missing.push((Inside::Sheet((*name).to_owned()), problem));
        }
    }
    missing
}

/// Marks the sheets that are empty, or that nobody wants, as spare on the way.
fn find_candidates(sheets: &mut [Item]) -> Vec<Candidate> {
    let is_named = |sheet: &Item| sheet.entry().is_some_and(|entry| entry.sheet.is_some());
    let some_are_named = sheets.iter().any(is_named);
    let mut candidates = Vec::new();
    for (index, sheet) in sheets.iter_mut().enumerate() {
        if is_named(sheet) {
            continue;
        }
        let entry = sheet.entry().cloned();
        if is_empty(sheet) || (some_are_named && entry.is_none()) {
            sheet.status = Status::Spare;
        } else if let Some(entry) = entry {
            let layout = sheet.detect(Some(&entry)).map(|detected| detected.layout);
            let binding =
                layout.and_then(|layout| Binding::new(&entry, &layout, &sheet.original_name()));
            candidates.push(Candidate {
                index,
                has_exactly_its_columns: binding
                    .is_ok_and(|binding| binding.differences.is_empty()),
            });
        }
    }
    candidates
}

fn choose_among(candidates: &[Candidate], sheets: &mut [Item]) {
    let exact = candidates
        .iter()
        .filter(|candidate| candidate.has_exactly_its_columns);
    let is_decided = exact.count() == 1;
    let names = list(
        candidates
            .iter()
            .map(|candidate| sheet_name(&sheets[candidate.index])),
    );
    for candidate in candidates {
        let status = &mut sheets[candidate.index].status;
        if !is_decided {
            let problem = format!("the entry could mean any of the sheets {names}: set `sheet`");
            *status = Status::Unreadable(problem);
        } else if !candidate.has_exactly_its_columns {
            *status = Status::Spare;
        }
    }
}

fn is_empty(sheet: &Item) -> bool {
    let detected = sheet.detect(None);
    detected.is_ok_and(|detected| detected.layout.width() == 0)
}

fn sheet_name(sheet: &Item) -> &str {
    sheet.inside.as_ref().map_or("", Inside::name)
}
