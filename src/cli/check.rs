//! `check`: converts and validates every cell, and writes nothing.

use super::args::Files;
use super::invocation::Invocation;
use super::reports::describe_groups;
use super::selection;
use crate::error::Result;
use crate::load::{self, Access, Hold, Item, Loader, Status};
use crate::plan;
use crate::words::count;
use serde_json::json;

pub(super) fn run(call: &mut Invocation, files: &Files) -> Result<()> {
    let mut loader = call.connect(Access::Read)?;
    let entries = loader.entries()?;
    for item in selection::items(&mut loader, &entries, files)? {
        let file = item.label();
        match &item.status {
            Status::Spare => {}
            Status::Arriving(wait) => {
                let value = json!({ "file": file, "ok": null, "message": wait.to_string() });
                call.out
                    .report(&value, &format!("skipped  {file}: {wait}"))?;
            }
            Status::Ready | Status::Unreadable(_) => match check(call, &mut loader, &item) {
                Err(problem) if !problem.stops_the_run() => {
                    call.needs_operator = true;
                    let value =
                        json!({ "file": file, "ok": false, "message": problem.to_string() });
                    call.out
                        .report(&value, &format!("held     {file}: {problem}"))?;
                }
                other => other?,
            },
        }
        call.out.flush()?;
    }
    load::refuse_slips(&entries)
}

fn check(call: &mut Invocation, loader: &mut Loader, item: &Item) -> Result<()> {
    let (mut plan, destination) = loader.plan(item)?;
    let checked = plan::check(&mut plan, &call.progress)?;
    let holds = load::content_holds(&plan.entry, &checked);
    let unchecked = load::checks_that_need_staging(&call.config, &plan, &destination);
    call.needs_operator |= !holds.is_empty();

    let file = item.label();
    let counts = checked.counts;
    let mut message = format!(
        "{} read, {} rejected",
        count(counts.read),
        count(counts.rejected)
    );
    for hold in holds
        .iter()
        .filter(|hold| !matches!(hold, Hold::Rejects(_)))
    {
        message += &format!("; {hold}");
    }
    if let Some(remark) = checked.skipped_lines.remark() {
        message += &format!("; {remark}");
    }
    if call.out.json {
        let mut object = json!({
            "file": file,
            "ok": holds.is_empty(),
            "message": message,
            "read": counts.read,
            "rejected": counts.rejected,
            "errors": checked.groups,
            "needs_staging": unchecked,
        });
        if !checked.skipped_lines.is_empty() {
            object["skipped_lines"] = json!(checked.skipped_lines);
        }
        return call.out.object(&object);
    }

    let verdict = if holds.is_empty() { "ok" } else { "held" };
    call.out.line(&format!("{verdict:<8} {file}: {message}"))?;
    describe_groups(&mut call.out, &checked.groups)?;
    if !unchecked.is_empty() {
        call.out.line(&format!(
            "  only staging can check {}",
            unchecked.join(", ")
        ))?;
    }
    Ok(())
}
