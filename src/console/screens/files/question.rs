//! Asks how a file is meant, once, and saves the answer to that file's entry.

use super::editing::Editing;
use crate::console::context::Context;
use crate::console::dialog::{Alternative, Decision, Dialog, FileDecision, Keep};
use crate::console::request::Requests;
use crate::load::Item;
use crate::question::{Answer, Question, Setting};

/// It names the file, which need not be the selected one by the time it opens.
pub fn dialog(item: &Item, question: &Question) -> Dialog {
    let mut alternatives = Vec::new();
    for Answer { reading, shows } in &question.answers {
        let answer = FileDecision::Settle(reading.setting.clone());
        alternatives.push(Alternative {
            name: reading.meaning.clone(),
            shows: shows.clone(),
            decision: Decision::File(item.source(), answer),
        });
    }
    Dialog::either(format!("Which is meant in {}?", item.label()), alternatives)
        .saying(&question.doubt)
        .saying("The answer is saved to the entry.")
}

pub fn settle(editing: &mut Editing, answer: &Setting, context: &Context, requests: &mut Requests) {
    match editing.entry_to_edit().with_setting(answer) {
        Ok(entry) => editing.apply_fix(entry, Keep::InTheEntry, context, requests),
        Err(problem) => requests.complain(problem),
    }
}
