//! The keys that work in both panes of the Files screen: they take a file from draft to commit.

use super::commit;
use super::detail::Detail;
use super::editing::Editing;
use super::list::FileList;
use super::selection::Selection;
use crate::console::context::Context;
use crate::console::dialog::{Dialog, Field, FileField};
use crate::console::jobs::{About, Job, Work};
use crate::console::keys::{Keys, Obstacle, Place, Priority, bind, unless};
use crate::console::request::Requests;
use crate::console::screens::review::discard_dialog;
use crate::console::survey::ListedFile;
use crate::control::edit;
use crate::ledger::Load;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Draft,
    Stage,
    Commit,
    Save,
    Discard,
    StageAll,
    CommitAll,
    EditText,
    Undo,
    Redo,
    NextView,
    PreviousView,
}

pub const KEYS: Keys<Action> = Keys {
    place: Place::Files,
    bindings: &[
        bind("d", Action::Draft, "Draft an entry from the whole file")
            .hint("draft", Priority::High),
        bind("s", Action::Stage, "Stage the file, or all marked files")
            .hint("stage", Priority::Low)
            .writes(),
        bind(
            "c",
            Action::Commit,
            "Commit the staged load, or all marked ones",
        )
        .hint("commit", Priority::High)
        .writes(),
        bind("w", Action::Save, "Save the entry to the control file")
            .hint("save", Priority::High)
            .writes(),
        bind("x", Action::Discard, "Discard the staged load")
            .hint("discard", Priority::Low)
            .writes(),
        bind("S", Action::StageAll, "Stage all files that are ready").writes(),
        bind(
            "C",
            Action::CommitAll,
            "Commit all staged loads that nothing holds",
        )
        .writes(),
        bind("E", Action::EditText, "Edit the entry as TOML"),
        bind("u", Action::Undo, "Undo the last edit of the entry").hint("undo", Priority::Low),
        bind("U", Action::Redo, "Redo it"),
        bind("Tab", Action::NextView, "Next view of the file").hint("view", Priority::Medium),
        bind(
            "Shift-Tab",
            Action::PreviousView,
            "Previous view of the file",
        ),
    ],
};

pub fn obstacle(action: Action, list: &FileList, selection: &Selection) -> Obstacle {
    let Some(subject) = &selection.subject else {
        return Some("No file is selected.");
    };
    let editing = &subject.editing;
    let is_staged = list
        .selected_load()
        .is_some_and(|load| load.state.is_open());
    match action {
        Action::Stage | Action::Commit if list.has_marks() => None,
        Action::Draft => unless(
            !editing.has_entry(),
            "The file has an entry; Mapping changes it.",
        ),
        Action::Stage => subject.needs_entry(),
        Action::Commit | Action::Discard => {
            unless(is_staged, "Nothing is staged: s stages the file.")
        }
        Action::Save => subject.needs_entry().or(unless(
            editing.is_changed(),
            "The entry has no changes to save.",
        )),
        Action::Undo => unless(editing.can_undo(), "There is no edit to undo."),
        Action::Redo => unless(editing.can_redo(), "There is no edit to redo."),
        Action::StageAll
        | Action::CommitAll
        | Action::EditText
        | Action::NextView
        | Action::PreviousView => None,
    }
}

pub fn act(
    action: Action,
    list: &mut FileList,
    selection: &mut Selection,
    detail: &mut Detail,
    context: &Context,
    requests: &mut Requests,
) {
    let Some(subject) = &mut selection.subject else {
        return;
    };
    let editing = &mut subject.editing;
    match action {
        Action::Stage if list.has_marks() => {
            stage_all(FileList::is_marked, list, selection, context, requests)
        }
        Action::Stage => editing.stage(context, requests),
        Action::StageAll => stage_all(FileList::is_ready, list, selection, context, requests),
        Action::Commit if list.has_marks() => {
            let marked = list
                .files_in_load_order()
                .filter(|file| list.is_marked(file));
            commit::offer_all(marked, &context.survey, requests);
        }
        Action::Commit => {
            if let Some(load) = list.selected_load() {
                review_for_commit(load, editing, context, requests);
            }
        }
        Action::CommitAll => {
            commit::offer_all(list.files_in_load_order(), &context.survey, requests)
        }
        Action::Discard => {
            if let Some(load) = list.selected_load() {
                requests.open(discard_dialog(load));
            }
        }
        Action::Draft => {
            let start = editing.entry().cloned().unwrap_or_default();
            editing.draft(start, context, requests);
        }
        Action::Save => editing.save(requests),
        Action::EditText => {
            let entry = editing.entry_to_edit();
            let field = Field::File(subject.source.clone(), FileField::EntryText);
            requests.open(Dialog::editor(
                format!("Entry {}", entry.name()),
                &edit::text_of(&entry),
                field,
            ));
        }
        Action::Undo => editing.undo(),
        Action::Redo => editing.redo(),
        Action::NextView => detail.tab = detail.tab.next(),
        Action::PreviousView => detail.tab = detail.tab.previous(),
    }
}

/// Several files are staged by their saved entries, so none of them may have edits to lose.
fn stage_all(
    is_chosen: fn(&FileList, &ListedFile) -> bool,
    list: &mut FileList,
    selection: &Selection,
    context: &Context,
    requests: &mut Requests,
) {
    let mut items = Vec::new();
    for file in list
        .files_in_load_order()
        .filter(|file| is_chosen(list, file))
    {
        let mut item = file.item.clone();
        if let Some(editing) = selection.editing(&file.source) {
            if editing.would_be_lost() {
                let label = &file.label;
                requests.complain(format!(
                    "{label} has unsaved edits: save them with w, or stage it alone."
                ));
                return;
            }
            item.matched = editing.item_to_stage().matched;
        }
        items.push(item);
    }
    if items.is_empty() {
        requests.complain("No file is ready to be staged.");
        return;
    }
    list.clear_marks();
    let listing = context.survey.listing.clone();
    requests.start(Work::StageAll { items, listing });
}

/// The confirmation is made from a fresh look at the destination.
fn review_for_commit(load: &Load, editing: &Editing, context: &Context, requests: &mut Requests) {
    let is_worked_on = |about: About| context.activity.pieces_about(&about) > 0;
    if is_worked_on(editing.about()) || is_worked_on(About::Load(load.id)) {
        requests.complain("The file is being worked on.");
    } else if editing.would_be_lost() {
        requests.complain(commit::EDITED_AFTER_STAGING);
    } else {
        requests.run(editing.about(), Job::ReviewForCommit(load.id));
    }
}
