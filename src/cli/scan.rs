//! `scan`: the waiting files, each with its structure, its entry and its state.

use super::args::Files;
use super::invocation::Invocation;
use super::selection;
use crate::error::Result;
use crate::load::{self, Access};
use crate::words::size;
use serde_json::json;

pub(super) fn run(call: &mut Invocation) -> Result<()> {
    let mut loader = call.connect(Access::Read)?;
    let entries = loader.entries()?;
    let items = selection::items(&mut loader, &entries, &Files::default())?;
    let loads = loader.loads_of_waiting_files()?;
    let assessments = loader.assess(&items, &loads)?;
    let looks = load::look_at_all(&items);

    let mut rows = Vec::new();
    for ((item, assessment), look) in items.iter().zip(assessments).zip(looks) {
        let assessment = assessment.with_look(&look);
        let entry = item.entry().map(|entry| entry.label());
        if call.out.json {
            call.out.object(&json!({
                "file": item.label(),
                "size": item.file.stamp.size,
                "structure": look.structure,
                "entry": entry,
                "state": assessment.state.name(),
                "message": assessment.detail,
                "load": assessment.load.map(|index| loads[index].id),
            }))?;
        } else {
            rows.push(vec![
                item.label(),
                size(item.file.stamp.size),
                look.structure.unwrap_or("-".into()),
                entry.unwrap_or("none".into()),
                assessment.text(),
            ]);
        }
    }

    if !rows.is_empty() {
        call.out
            .table(&["File", "Size", "Structure", "Entry", "State"], &rows)?;
    } else if !call.out.json {
        call.out.line(&format!(
            "No files are waiting in {}.",
            call.config.landing.display()
        ))?;
    }
    load::refuse_slips(&entries)
}
