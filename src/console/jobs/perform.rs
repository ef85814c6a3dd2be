//! Which function does which job, and in which reply its result goes back.

use super::job::Job;
use super::reply::{FileReply, Reply, ReviewReply, SubjectReply, SurveyReply, ViewReply};
use super::worker::{Assignment, Worker};
use super::{database, folder, reading, work};
use crate::analysis::{self, Depth};
use crate::console::survey::Survey;
use crate::control;
use crate::error::Result;
use crate::landing;
use crate::load::{self, Drafted};
use std::time::Instant;

/// An `Err` reaches the operator as a complaint. `None` is for a job that has nothing more to say.
pub fn perform(job: Job, assignment: &Assignment, worker: &mut Worker) -> Result<Option<Reply>> {
    let Assignment {
        config, progress, ..
    } = assignment;
    let started = Instant::now();
    let reply = match job {
        Job::ListFolder {
            known,
            records,
            opened,
        } => {
            let changed = folder::list(config, &mut worker.folder, &known, &records, &opened);
            let took = started.elapsed();
            Reply::Survey(SurveyReply::Folder { changed, took })
        }
        Job::ReadLedger { known } => {
            let changed =
                worker.with_loader(assignment, |loader| database::read_records(loader, &known));
            let took = started.elapsed();
            Reply::Survey(SurveyReply::Ledger { changed, took })
        }
        Job::Assess { listing, records } => {
            Reply::Survey(SurveyReply::Assessed(Survey::new(config, listing, records)))
        }
        Job::Look(items) => {
            reading::look(&items, assignment);
            return Ok(None);
        }
        Job::AskDestination { item, entry } => {
            let answer = worker.with_loader(assignment, |loader| {
                database::destination(loader, &item, &entry)
            });
            // The preview does without, and the poll of the ledger says what is wrong.
            return Ok(answer.ok().map(Reply::from));
        }
        Job::Detect { item, entry } => reading::detect(&item, entry.as_ref()).into(),
        Job::Check(file) => reading::check(&file, assignment).into(),
        Job::ReadWindow {
            view,
            centre,
            reach,
        } => ViewReply::Window(view.window(centre, reach, progress)?).into(),
        Job::Search {
            view,
            wanted,
            after,
        } => ViewReply::Searched(reading::search(&view, &wanted, after, progress)?).into(),
        Job::Profile(view, stated) => {
            let profile =
                analysis::profile(&view.source, &view.layout, stated, Depth::Values, progress);
            // The check of the whole file runs into the same problem, and says it.
            return Ok(profile
                .ok()
                .map(|profile| SubjectReply::Profiled(profile).into()));
        }
        Job::Draft {
            item,
            start,
            listing,
        } => {
            let Drafted { entry, question } =
                load::draft(&item, &start, listing.entries.all(), progress)?;
            Reply::File(match question {
                Some(question) => FileReply::AskBeforeDrafting { start, question },
                None => FileReply::Drafted(entry),
            })
        }
        Job::MeasureFixes { readings, before } => {
            reading::measure_fixes(&readings, &before, assignment);
            return Ok(None);
        }
        Job::TryColumn {
            reading: file,
            column,
        } => {
            // Half-typed input need not make sense.
            let failing = reading::failing_cells(&file, &column, progress).ok();
            return Ok(failing.map(|failing_cells| Reply::Tried { failing_cells }));
        }
        Job::Review(load) => {
            let review = worker.with_loader(assignment, |loader| loader.review(load))?;
            Reply::Review(ReviewReply::Reviewed(review))
        }
        Job::ReadErrors {
            load,
            group,
            first,
            count,
        } => {
            let range = first as u64..(first + count) as u64;
            let errors =
                worker.with_loader(assignment, |loader| loader.error_page(load, group, range))?;
            Reply::Review(ReviewReply::Errors { first, errors })
        }
        Job::ReadSurroundings { view, line } => Reply::Review(ReviewReply::Surroundings(
            reading::surroundings(&view, line, progress),
        )),
        Job::ReviewForCommit(load) => {
            let review = worker.with_loader(assignment, |loader| loader.review(load))?;
            Reply::File(FileReply::ReviewForCommit(review))
        }
        Job::CheckUndo(load) => {
            Reply::UndoChecked(worker.with_loader(assignment, |loader| loader.check_undo(load))?)
        }
        Job::ListVersions => {
            Reply::Versions(worker.with_loader(assignment, |loader| loader.versions())?)
        }
        Job::SaveEntry(save) => {
            let saved = control::file::save(&config.control, save.old.as_deref(), &save.new);
            Reply::Saved(save, saved)
        }
        Job::FindFile(path) => Reply::File(FileReply::Exists(landing::named(config, &path)?.path)),
        Job::ExportErrors { load, path } => {
            worker.with_loader(assignment, |loader| {
                database::export_errors(loader, &load, &path)
            })?;
            Reply::Exported(path)
        }
        Job::SetUp(answers) => {
            let written = database::set_up(&answers, assignment);
            Reply::SetUp(answers, written)
        }
        Job::Work(piece) => work::perform(piece, assignment, worker),
    };
    Ok(Some(reply))
}
