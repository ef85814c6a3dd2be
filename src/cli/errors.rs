//! `errors`: the bad cells of a load.

use super::args::OneLoad;
use super::invocation::Invocation;
use super::output::Output;
use super::reports::describe_groups;
use crate::error::Result;
use crate::ledger::{Load, LoadSource};
use crate::load::{Access, Loader};
use crate::plan::{CellError, ErrorGroup, MAX_ERROR_DETAIL};
use crate::words::{count, plural, shorten};
use serde::Serialize;

const HEADINGS: [&str; 5] = ["Line", "Column", "Value", "Expected", "Reason"];
const VALUE_WIDTH: usize = 26;

#[derive(Serialize)]
struct ErrorInFile {
    #[serde(flatten)]
    error: CellError,
    file: Option<String>,
}

pub(super) fn run(call: &mut Invocation, which: &OneLoad, as_csv: bool) -> Result<()> {
    let mut loader = call.connect(Access::Read)?;
    let load = loader.find(&which.load)?;
    let out = &mut call.out;
    out.hide_progress();
    if as_csv {
        loader.export_errors(&load, &mut |line| out.exact(line))
    } else if out.json {
        loader.each_error(load.id, |error| {
            let file = load.sources.get(error.part).map(LoadSource::label);
            out.object(&ErrorInFile { error, file })
        })
    } else {
        print_table(out, &mut loader, &load)
    }
}

/// There may be a million rows, so the widths are fixed before the first is read.
fn print_table(out: &mut Output, loader: &mut Loader, load: &Load) -> Result<()> {
    let groups = loader.detail(load.id)?.groups;
    let names = groups.iter().filter_map(|group| group.column.as_ref());
    let longest_name = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let widths = [10, longest_name.clamp(8, 30), VALUE_WIDTH, 16, 0];

    let mut listed = 0;
    loader.each_error(load.id, |error| {
        if listed == 0 {
            out.row(&HEADINGS, &widths)?;
        }
        listed += 1;
        let mut reason = error.reason;
        if load.sources.len() > 1
            && let Some(source) = load.sources.get(error.part)
        {
            reason += &format!(" ({})", source.label());
        }
        let cells = [
            &count(error.line),
            error.column.as_deref().unwrap_or("(record)"),
            &shorten(&error.value, VALUE_WIDTH),
            error.expected.as_deref().unwrap_or(""),
            &reason,
        ];
        out.row(&cells, &widths)
    })?;
    account_for_the_rest(out, load, &groups, listed)
}

fn account_for_the_rest(
    out: &mut Output,
    load: &Load,
    groups: &[ErrorGroup],
    listed: u64,
) -> Result<()> {
    let all: u64 = groups.iter().map(|group| group.cells).sum();
    if all == 0 {
        return out.line(&format!("Load {} has no errors.", load.id));
    }
    if listed == all {
        return Ok(());
    }
    let why = match listed {
        MAX_ERROR_DETAIL => "the list stops there",
        _ => "the list was pruned or discarded",
    };
    out.line(&format!(
        "{} of {} listed; {why}. In all:",
        count(listed),
        plural(all, "error")
    ))?;
    describe_groups(out, groups)
}
