//! Starts a reload. It is staged, and then reviewed and committed among the files like any other load.

use crate::console::context::Context;
use crate::console::jobs::Work;
use crate::console::request::{Request, Requests};
use crate::load::{self, Item};
use std::path::PathBuf;

/// `with` is a file to load instead of the archived one.
pub fn start(load: i64, with: Option<Item>, context: &Context, requests: &mut Requests) {
    let path = match &with {
        Some(item) => Some(item.file.path.clone()),
        None => archived_file(load, context),
    };
    requests.push(Request::ShowReload(path));
    requests.start(Work::Reload { load, with });
}

fn archived_file(load: i64, context: &Context) -> Option<PathBuf> {
    let source = context.survey.load(load)?.loaded_sources().next()?;
    Some(load::source_of(&context.config, source).path)
}
