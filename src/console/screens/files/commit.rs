//! The dialogs that stand between a staged load and its commit.

use super::editing::Editing;
use super::question;
use crate::console::dialog::{Choice, Decision, Dialog};
use crate::console::jobs::Work;
use crate::console::request::Requests;
use crate::console::survey::{ListedFile, Survey};
use crate::console::widgets::{Note, Tone};
use crate::ledger::Load;
use crate::load::{Consent, FileState, Hold, Item, Review};
use crate::words::plural;
use std::collections::HashSet;

pub const EDITED_AFTER_STAGING: &str =
    "The entry was edited after staging: s stages the file as it is shown now.";
/// How many loads the confirmation of several lists.
const LOADS_LISTED: usize = 12;

/// Opens whichever dialog the review of `editing`'s file calls for, or says why there can be no commit.
pub fn offer(review: Review, editing: &Editing, requests: &mut Requests) {
    if editing.would_be_lost() {
        requests.complain(EDITED_AFTER_STAGING);
        return;
    }
    if let Some(hold) = review.holds.iter().find(|hold| !hold.can_be_accepted()) {
        if let Hold::Question(question) = hold {
            requests.open(question::dialog(editing.item(), question));
        } else {
            requests.complain(format!("It cannot be committed: {hold}"));
        }
        return;
    }
    match resent_load(&review) {
        Some(earlier) => requests.open(resend_dialog(review, earlier, editing.item())),
        None => requests.open(confirmation(&review)),
    }
}

/// A `y` accepts the holds that are shown here. One that appears later still stops the commit.
pub fn confirmation(review: &Review) -> Dialog {
    let load = &review.load;
    let mut lines = vec![Note::plain(format!(
        "Table {}: {}.",
        review.entry.table,
        review.summary()
    ))];
    if load.counts.rejected > 0 {
        lines.push(Note::plain(
            "What is rejected goes beside the file in the archive.",
        ));
    }
    if let Some(old) = load.supersedes {
        lines.push(Note::plain(format!(
            "It takes the place of load {old}, and of any mended rejects of that load."
        )));
    }
    if !review.corrections.is_empty() {
        let corrections = plural(review.corrections.len() as u64, "correction");
        lines.push(Note::plain(format!("With {corrections}.")));
    }
    for hold in &review.holds {
        // The summary has counted the rejects.
        if !matches!(hold, Hold::Rejects(_)) {
            lines.push(Note::warning(hold, Tone::Notable));
        }
    }
    for oddity in &review.oddities {
        lines.push(Note::warning(oddity, Tone::Notable));
    }
    for line in review.alterations.iter().flat_map(|sql| sql.lines()) {
        lines.push(Note::warning(line, Tone::Notable));
    }
    let commit = Work::Commit {
        load: load.clone(),
        consent: Consent::to(&review.holds),
    };
    Dialog::confirm(
        format!("Commit {}", load.files()),
        "commit",
        Decision::Start(commit),
    )
    .noting(lines)
}

/// Offers to commit those of the files' loads that nothing holds, in the files' order.
pub fn offer_all<'a>(
    files: impl Iterator<Item = &'a ListedFile>,
    survey: &Survey,
    requests: &mut Requests,
) {
    let mut seen = HashSet::new();
    let mut loads = Vec::new();
    let staged = files.filter(|file| file.assessment(None).state == FileState::Staged);
    for load in staged.filter_map(|file| survey.load_of(file)) {
        // Several files can make one load.
        if seen.insert(load.id) {
            loads.push(load.clone());
        }
    }
    if loads.is_empty() {
        requests.complain(
            "No load is staged without a hold. A held one is committed by itself, with c.",
        );
        return;
    }
    let mut lines: Vec<Note> = loads.iter().take(LOADS_LISTED).map(describe).collect();
    if loads.len() > LOADS_LISTED {
        lines.push(Note::plain(format!(
            "and {} more",
            loads.len() - LOADS_LISTED
        )));
    }
    let title = format!("Commit {}", plural(loads.len() as u64, "load"));
    requests.open(Dialog::confirm(title, "commit", Decision::CommitAll(loads)).noting(lines));
}

fn resent_load(review: &Review) -> Option<i64> {
    for hold in &review.holds {
        if let Hold::Resend { load, .. } = hold {
            return Some(*load);
        }
    }
    None
}

fn resend_dialog(review: Review, earlier: i64, item: &Item) -> Dialog {
    let files = review.load.files();
    let replace = Decision::ReplaceLoad {
        load: earlier,
        with: item.clone(),
    };
    let choices = [
        Choice::new(
            format!("Take the place of load {earlier}"),
            "a corrected resend",
        )
        .decides(replace),
        Choice::new("Add its rows as well", "another delivery of the same name")
            .decides(Decision::AddResend(review)),
    ];
    Dialog::pick("A resend", choices).saying(format!(
        "{files} was committed before, with other content, as load {earlier}."
    ))
}

fn describe(load: &Load) -> Note {
    let rows = plural(load.counts.staged, "row");
    Note::plain(format!(
        "{}: {} {} with {rows}",
        load.files(),
        load.mode.name(),
        load.table
    ))
}
