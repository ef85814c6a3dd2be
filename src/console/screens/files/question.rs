//! Asks how a file's dates or numbers are meant, once, and saves the answer to that file's entry.

use super::editing::Editing;
use crate::console::context::Context;
use crate::console::dialog::{Choice, Decision, Dialog, FileDecision, Keep};
use crate::console::request::Requests;
use crate::convert::{Conventions, DateOrder, DecimalMark, Question, Topic};
use crate::load::Item;

struct Meaning {
    name: &'static str,
    conventions: Conventions,
}

const YEAR_FIRST: Meaning = Meaning::of_dates("Year first", DateOrder::Ymd);
const DAY_FIRST: Meaning = Meaning::of_dates("Day first", DateOrder::Dmy);
const MONTH_FIRST: Meaning = Meaning::of_dates("Month first", DateOrder::Mdy);
const DECIMAL_DOT: Meaning = Meaning::of_numbers("Decimal dot", DecimalMark::Dot);
const DECIMAL_COMMA: Meaning = Meaning::of_numbers("Decimal comma", DecimalMark::Comma);

/// It names the file, which need not be the selected one by the time it opens.
pub fn dialog(item: &Item, question: &Question) -> Dialog {
    let meanings: &[Meaning] = match question.topic {
        Topic::DateOrder => &[DAY_FIRST, MONTH_FIRST],
        Topic::YearPlace => &[YEAR_FIRST, DAY_FIRST, MONTH_FIRST],
        Topic::DecimalMark => &[DECIMAL_DOT, DECIMAL_COMMA],
    };
    let mut choices = Vec::new();
    for meaning in meanings {
        let spell = |example: &String| question.topic.spell(example, meaning.conventions);
        let values: Vec<String> = question.examples.iter().filter_map(spell).collect();
        let settle = Decision::File(item.source(), FileDecision::Settle(meaning.conventions));
        choices.push(Choice::new(meaning.name, values.join(", ")).decides(settle));
    }
    Dialog::pick(format!("Which is meant in {}?", item.label()), choices)
        .saying(format!(
            "{} can be read two ways: {}",
            question.column,
            question.examples.join(", ")
        ))
        .saying("The answer is saved to the entry.")
}

pub fn settle(
    editing: &mut Editing,
    answer: Conventions,
    context: &Context,
    requests: &mut Requests,
) {
    let mut entry = editing.entry_to_edit();
    entry.date_order = answer.date_order.or(entry.date_order);
    entry.decimal_mark = answer.decimal_mark.or(entry.decimal_mark);
    editing.apply_fix(entry, Keep::InTheEntry, context, requests);
}

impl Meaning {
    const fn of_dates(name: &'static str, order: DateOrder) -> Self {
        let conventions = Conventions {
            date_order: Some(order),
            decimal_mark: None,
        };
        Self { name, conventions }
    }

    const fn of_numbers(name: &'static str, mark: DecimalMark) -> Self {
        let conventions = Conventions {
            date_order: None,
            decimal_mark: Some(mark),
        };
        Self { name, conventions }
    }
}
