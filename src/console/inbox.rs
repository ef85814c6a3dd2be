//! Takes a reply that is still wanted to whoever it is for.

use super::activity::describe_report;
use super::context::{Connection, Context};
use super::jobs::{About, Reply, SurveyReply, Ticket, Work};
use super::request::{Request, Requests};
use super::screens::{Screens, entries, files, loads};
use super::setup;
use super::surveyor::Surveyor;
use crate::error::Error;
use std::sync::Arc;

/// All that a reply can change.
pub struct Inbox<'a> {
    pub context: &'a mut Context,
    pub screens: &'a mut Screens,
    pub surveyor: &'a mut Surveyor,
    pub requests: &'a mut Requests,
}

impl Inbox<'_> {
    /// Returns whether what is shown may have changed.
    pub fn take(&mut self, ticket: &Ticket, reply: Reply) -> bool {
        let Self {
            context,
            screens,
            surveyor,
            requests,
        } = self;
        match reply {
            Reply::Survey(reply) => return self.take_survey(reply),
            Reply::File(reply) => screens.files.take_reply(reply, context, requests),
            Reply::Review(reply) => screens.get_mut(context.screen).take_review(reply),
            Reply::Tried { failing_cells } => {
                requests.push(Request::Feedback(files::columns::verdict(failing_cells)))
            }
            Reply::UndoChecked(load) => requests.open(loads::undo_dialog(load)),
            Reply::Versions(versions) => requests.open(entries::version_dialog(versions, context)),
            Reply::Exported(path) => requests.say(format!("Wrote {}.", path.display())),
            Reply::SetUp(answers, written) => setup::finish(answers, written, requests),
            Reply::Saved(save, saved) => {
                surveyor.poll_folder(requests);
                match &ticket.about {
                    About::File(file) => screens
                        .files
                        .take_saved(file, save, saved, context, requests),
                    About::Console | About::Load(_) => entries::announce_saved(saved, requests),
                }
            }
            Reply::Report(report) => {
                surveyor.fall_behind();
                requests.push(Request::Say(describe_report(&report)));
                screens
                    .files
                    .take_report(&ticket.about, report, context, requests);
            }
            Reply::WorkEnded(tally, result) => {
                if let Some(note) = context.activity.end(ticket, tally, result) {
                    requests.push(Request::Say(note));
                }
                surveyor.refresh(requests);
                screens.files.ask_database_again();
            }
            Reply::Failed(problem) => requests.complain(problem),
            Reply::Panicked => {
                context.activity.remove(ticket);
                let log = context.config.log.display();
                requests.complain(format!(
                    "Something failed inside Landfall; {log} has the details."
                ));
            }
        }
        true
    }

    fn take_survey(&mut self, reply: SurveyReply) -> bool {
        match reply {
            SurveyReply::Folder { changed, took } => {
                self.surveyor.folder_polled(changed, took, self.requests);
                false
            }
            SurveyReply::Ledger {
                changed: Ok(changed),
                took,
            } => {
                if changed.is_some() {
                    self.screens.files.ask_database_again();
                }
                self.surveyor.ledger_polled(changed, took, self.requests);
                self.take_connection(Connection::Up)
            }
            SurveyReply::Ledger {
                changed: Err(problem),
                took,
            } => {
                self.surveyor.ledger_polled(None, took, self.requests);
                self.take_connection(Connection::Down(problem))
            }
            SurveyReply::Assessed(survey) => {
                self.context.survey = Arc::new(survey);
                self.screens.show_survey(&self.context.survey);
                true
            }
        }
    }

    fn take_connection(&mut self, connection: Connection) -> bool {
        if connection == self.context.connection {
            return false;
        }
        let is_first_answer = self.context.connection == Connection::Pending;
        self.context.connection = connection;
        self.screens.files.ask_database_again();
        if let Connection::Down(Error::Login(_)) = self.context.connection {
            self.requests.push(Request::AskForPassword);
        }
        // The database is only opened for writing if there is something to finish.
        let may_write = self.context.connection == Connection::Up && !self.context.config.read_only;
        if is_first_answer && may_write && self.surveyor.has_unfinished_work() {
            self.requests.start(Work::FinishEarlierRuns);
        }
        true
    }
}
