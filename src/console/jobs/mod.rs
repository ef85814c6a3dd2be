//! Whatever may wait, done on other threads. A job and its replies are plain data, and only this
//! module talks to the loader.

mod database;
mod folder;
mod job;
mod lanes;
mod perform;
mod reading;
mod reply;
mod ticket;
mod work;
mod worker;

pub use job::{Job, Reading, Save, SetUp, Work};
pub use lanes::Lanes;
pub use reply::{
    Done, Envelope, Event, FileReply, Found, LookedAt, Reply, ReviewReply, SubjectReply,
    SurveyReply, Tally, ViewReply, WholeFile,
};
pub use ticket::{About, Lane, Ticket};
