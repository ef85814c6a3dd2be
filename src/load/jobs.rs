//! Sorts waiting files into loads: most go alone, and those that replace one table go by `when_several`.

use super::{Item, Outcome, Report, Request, Session, Status};
use crate::control::{Match, Mode, Several};
use crate::error::Result;
use crate::ledger::{State, Which};
use crate::words::list;

pub(super) enum Job {
    Load(Box<Request>),
    Report(Box<Report>),
}

impl Job {
    pub fn request(&self) -> Option<&Request> {
        if let Self::Load(request) = self {
            Some(request)
        } else {
            None
        }
    }
}

impl Session {
    pub(super) fn jobs(&mut self, chosen: Vec<Item>, waiting: &[Item]) -> Result<Vec<Job>> {
        let (mut jobs, mut grouped) = (Vec::new(), Vec::new());
        for item in chosen.iter().filter(|item| item.status != Status::Spare) {
            let report = |outcome, message: &str| {
                Job::Report(Box::new(Report::new(
                    item.label(),
                    outcome,
                    message.to_owned(),
                )))
            };
            let entry = match (&item.status, item.matched.required()) {
                (Status::Arriving(why), found)
                    if !found.as_ref().is_ok_and(|entry| entry.mode != Mode::Append) =>
                {
                    jobs.push(report(Outcome::Skipped, why));
                    continue;
                }
                (Status::Unreadable(problem), _) => {
                    jobs.push(report(Outcome::Held, problem));
                    continue;
                }
                (_, Err(problem)) => {
                    jobs.push(report(
                        if item.matched == Match::None {
                            Outcome::Unmatched
                        } else {
                            Outcome::Held
                        },
                        &problem.to_string(),
                    ));
                    continue;
                }
                (_, Ok(entry)) => entry,
            };
            let mut request = Request::new(vec![item.clone()], entry);
            if entry.mode.replaces() && item.mends.is_none() && !self.is_loaded(item)? {
                if grouped.contains(&entry) {
                    continue;
                }
                // One file by name is the operator's choice, unless the entry says that its files belong together.
                let takes_all = entry.when_several == Several::Together
                    && waiting.iter().any(|other| other.label() == item.label());
                let mut siblings = Vec::new();
                for other in if takes_all { waiting } else { &chosen }
                    .iter()
                    .filter(|other| {
                        other.entry().is_some_and(|own| {
                            own.name() == entry.name() && own.pattern == entry.pattern
                        }) && other.mends.is_none()
                            && other.status != Status::Spare
                    })
                {
                    let other = chosen
                        .iter()
                        .find(|own| own.label() == other.label())
                        .unwrap_or(other);
                    siblings.extend(
                        (other.label() == item.label() || !self.is_loaded(other)?)
                            .then(|| other.clone()),
                    );
                }
                if siblings.len() > 1 {
                    grouped.push(entry);
                    match entry.when_several {
                        Several::Together => request.items = siblings,
                        Several::Last => {
                            (request.items, request.obsolete) =
                                (siblings.split_off(siblings.len() - 1), siblings)
                        }
                        Several::Hold => {
                            let names = list(siblings.iter().map(Item::label));
                            let problem = format!(
                                "{names} would replace {} in turn; load one by name, or set when_several = \"last\" or \"together\"",
                                entry.table
                            );
                            jobs.extend(siblings.iter().map(|other| {
                                Job::Report(Box::new(Report::new(
                                    other.label(),
                                    Outcome::Held,
                                    problem.clone(),
                                )))
                            }));
                            continue;
                        }
                    }
                }
            }
            jobs.push(Job::Load(Box::new(request)));
        }
        Ok(jobs)
    }

    /// Whether a file that stays in the folder has had its commit.
    pub(super) fn is_loaded(&mut self, item: &Item) -> Result<bool> {
        let loads = self.ledger.loads(Which::Named(item.own_name()))?;
        Ok(!item.is_named
            && item
                .load_among(&self.config, loads.iter())
                .is_some_and(|load| load.state == State::Committed))
    }
}
