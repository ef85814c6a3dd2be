//! Takes the answer of a dialog to whoever it is for.

use super::context::Context;
use super::dialog::{Answer, Decision, Field, Refusal};
use super::request::{Request, Requests};
use super::screens::{Screens, entries, files, reload, review};
use super::setup;
use crate::config::Config;

pub fn take(
    answer: Answer,
    screens: &mut Screens,
    context: &Context,
    requests: &mut Requests,
) -> Result<(), Refusal> {
    match answer {
        Answer::Decided(decision) => take_decision(decision, screens, context, requests),
        Answer::Typed(field, text) => take_text(field, &text, screens, context, requests),
    }
}

/// For the fields that show their effect while they are being typed.
pub fn take_typing(field: Field, text: &str, screens: &mut Screens, requests: &mut Requests) {
    match field {
        Field::Filter(screen) => screens.get_mut(screen).set_filter(text),
        Field::File(file, field) => screens
            .files
            .answers_for(&file)
            .try_text(&field, text, requests),
        Field::PathToOpen
        | Field::PathForErrors(_)
        | Field::SavedEntry(_)
        | Field::Password
        | Field::SetUp(_) => {}
    }
}

fn take_decision(
    decision: Decision,
    screens: &mut Screens,
    context: &Context,
    requests: &mut Requests,
) -> Result<(), Refusal> {
    match decision {
        Decision::Quit => requests.push(Request::Quit),
        Decision::Run(command) => requests.push(Request::Command(command)),
        Decision::Start(work) => requests.start(work),
        Decision::CommitAll(loads) => screens.files.commit_all(loads, requests),
        Decision::AddResend(review) => requests.open(files::commit::confirmation(&review)),
        Decision::ReplaceLoad { load, with } => reload::start(load, Some(with), context, requests),
        Decision::UseVersion(version) => entries::use_version(version, context, requests),
        Decision::UseSqlite { landing } => setup::use_sqlite(landing, requests),
        Decision::UseSqlServer { landing } => setup::use_sql_server(landing, requests),
        Decision::File(file, decision) => {
            let mut answers = screens.files.answers_for(&file);
            answers.take_decision(decision, context, requests)?;
        }
    }
    Ok(())
}

fn take_text(
    field: Field,
    text: &str,
    screens: &mut Screens,
    context: &Context,
    requests: &mut Requests,
) -> Result<(), Refusal> {
    match field {
        Field::Filter(screen) => screens.get_mut(screen).set_filter(text),
        Field::PathToOpen => files::list::open_file(text, requests),
        Field::PathForErrors(load) => review::export(load, text, requests),
        Field::SavedEntry(entry) => entries::save_text(entry, text, context, requests)?,
        Field::SetUp(field) => setup::take_text(field, text, requests)?,
        Field::Password => {
            let config = Config::clone(&context.config);
            requests.push(Request::Reconnect(config, Some(text.into())));
        }
        Field::File(file, field) => {
            let mut answers = screens.files.answers_for(&file);
            answers.take_text(field, text, context, requests)?;
        }
    }
    Ok(())
}
