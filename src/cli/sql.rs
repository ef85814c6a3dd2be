//! `sql`: the statements of a load, or those that set a database up.

use super::args::Files;
use super::invocation::Invocation;
use super::selection;
use crate::convert::Moment;
use crate::error::Result;
use crate::load::{self, Access, StatementGroup, Status};
use serde_json::json;

pub(super) fn of_load(call: &mut Invocation, files: &Files) -> Result<()> {
    let mut loader = call.connect(Access::Read)?;
    let entries = loader.entries()?;
    let next_load = loader.history(1)?.last().map_or(1, |load| load.id + 1);
    for item in selection::items(&mut loader, &entries, files)? {
        if item.status == Status::Spare {
            continue;
        }
        let file = item.label();
        let (plan, destination) = loader.plan(&item).map_err(|error| error.about(&file))?;
        call.out.hide_progress();
        for group in load::statements(&call.config, &plan, &destination, next_load, Moment::now())?
        {
            print_group(call, &file, &group)?;
        }
    }
    Ok(())
}

pub(super) fn setup(call: &mut Invocation) -> Result<()> {
    for sql in load::setup_statements(&call.config)? {
        if call.out.json {
            call.out.object(&json!({ "sql": sql }))?;
        } else {
            call.out.lines(&format!("{sql};"))?;
        }
    }
    Ok(())
}

fn print_group(call: &mut Invocation, file: &str, group: &StatementGroup) -> Result<()> {
    let StatementGroup {
        purpose,
        statements,
    } = group;
    if !call.out.json {
        return call
            .out
            .lines(&format!("-- {purpose}\n{};\n\n", statements.join(";\n")));
    }
    for sql in statements {
        call.out
            .object(&json!({ "file": file, "purpose": purpose, "sql": sql }))?;
    }
    Ok(())
}
