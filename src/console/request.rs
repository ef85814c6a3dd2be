//! What a screen asks the app to do. A screen changes nothing outside itself in any other way.

use super::dialog::Dialog;
use super::jobs::{About, Job, Lane, Work};
use super::keys::CommandId;
use super::widgets::Note;
use crate::config::Config;
use secrecy::SecretString;
use std::collections::VecDeque;
use std::path::PathBuf;

pub enum Request {
    Run(About, Job),
    /// Queues something that changes the database.
    Start(Work),
    /// Stops a lane's job and drops its replies.
    Cancel(Lane),
    /// The same for every job that only finds something out about this.
    Forget(About),
    Open(Dialog),
    /// Shows in the open dialog what is wrong with its input, or what that would do.
    Feedback(Note),
    Say(Note),
    /// Takes back what was last said.
    Unsay,
    Copy(String),
    /// Goes to the Files screen, where this file of a reload is about to be listed.
    ShowReload(Option<PathBuf>),
    /// Lists a file from outside the landing folder.
    ListFile(PathBuf),
    /// Goes on under another configuration, and with another password if there is one.
    Reconnect(Config, Option<SecretString>),
    AskForPassword,
    /// Does what a key would, if it still applies.
    Command(CommandId),
    Quit,
}

/// The requests that one event gave rise to, in order.
#[derive(Default)]
pub struct Requests {
    all: VecDeque<Request>,
}

impl Requests {
    pub fn push(&mut self, request: Request) {
        self.all.push_back(request);
    }

    pub fn run(&mut self, about: About, job: Job) {
        self.push(Request::Run(about, job));
    }

    pub fn start(&mut self, work: Work) {
        self.push(Request::Start(work));
    }

    pub fn cancel(&mut self, lane: Lane) {
        self.push(Request::Cancel(lane));
    }

    pub fn forget(&mut self, about: About) {
        self.push(Request::Forget(about));
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.push(Request::Open(dialog));
    }

    pub fn say(&mut self, text: impl ToString) {
        self.push(Request::Say(Note::good(text)));
    }

    pub fn complain(&mut self, problem: impl ToString) {
        self.push(Request::Say(Note::bad(problem)));
    }

    pub fn copy(&mut self, text: &str) {
        self.push(Request::Copy(text.to_owned()));
    }

    pub fn take_first(&mut self) -> Option<Request> {
        self.all.pop_front()
    }
}
