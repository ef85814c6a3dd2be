//! Asks how a file is meant, once, and saves the answer to that file's entry.

use super::editing::Editing;
use crate::console::context::Context;
use crate::console::dialog::{Alternative, Decision, Dialog, FileDecision, Keep};
use crate::console::request::Requests;
use crate::control::Entry;
use crate::load::Item;
use crate::question::{Answer, Question, Setting};

pub fn dialog(item: &Item, question: &Question) -> Dialog {
    asking(item, question, FileDecision::Settle).saying("The answer is saved to the entry.")
}

/// The answer joins `start`, and the file is drafted from that.
pub fn before_drafting(item: &Item, start: &Entry, question: &Question) -> Dialog {
    let decide = |answer| FileDecision::DraftWith {
        start: start.clone(),
        answer,
    };
    asking(item, question, decide).saying("The answer goes into the draft.")
}

/// It names the file, which need not be the selected one by the time it opens.
fn asking(item: &Item, question: &Question, decide: impl Fn(Setting) -> FileDecision) -> Dialog {
    let mut alternatives = Vec::new();
    for Answer { reading, shows } in &question.answers {
        let answer = decide(reading.setting.clone());
        alternatives.push(Alternative {
            name: reading.meaning.clone(),
            shows: shows.clone(),
            decision: Decision::File(item.source(), answer),
        });
    }
    Dialog::either(format!("Which is meant in {}?", item.label()), alternatives)
        .saying(&question.doubt)
}

pub fn settle(editing: &mut Editing, answer: &Setting, context: &Context, requests: &mut Requests) {
    match editing.entry_to_edit().with_setting(answer) {
        Ok(entry) => editing.apply_fix(entry, Keep::InTheEntry, context, requests),
        Err(problem) => requests.complain(problem),
    }
}
