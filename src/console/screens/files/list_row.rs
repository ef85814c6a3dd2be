//! The columns of the list of files, and the cells that take some thought.

use crate::console::survey::ListedFile;
use crate::console::widgets::text::widest;
use crate::console::widgets::{Column, Note, Tone};
use crate::load::{Assessment, FileState, Look};
use crate::progress::Sample;

/// From this width the structure is spelled out.
const WIDE: usize = 130;
const BAR_CELLS: usize = 10;

/// The widths go by the files `near` the cursor, so that a long list costs no more than a short one.
pub fn columns(near: &[&ListedFile], width: usize) -> [Column; 5] {
    let labels = near.iter().map(|file| &file.label);
    let entries = near.iter().filter_map(|file| file.item.entry());
    [
        Column::left("File", widest(labels, 12, width * 29 / 100)),
        Column::right("Size", 6),
        Column::left("Structure", (width * 22 / 100).min(36)),
        Column::left(
            "Entry",
            widest(entries.map(|entry| entry.label()), 5, width / 8),
        ),
        Column::rest("State"),
    ]
}

pub fn structure(look: Option<&Look>, width: usize) -> Note {
    let structure = look
        .and_then(|look| look.structure.as_deref())
        .unwrap_or_default();
    if width < WIDE {
        Note::faint(structure.replace(" column", " col"))
    } else {
        Note::faint(structure)
    }
}

pub fn state(assessment: &Assessment) -> Note {
    match assessment.state {
        FileState::Unmatched => Note::new("d drafts an entry", Tone::Notable),
        FileState::Ready => Note::plain(assessment.text()),
        FileState::Held | FileState::Failed => Note::bad(assessment.text()),
        FileState::Staged | FileState::Committed => Note::good(assessment.text()),
        FileState::Staging | FileState::Arriving | FileState::Spare => {
            Note::faint(assessment.text())
        }
    }
}

/// A bar while the file is being read, and otherwise the step that the work is at.
pub fn progress(sample: &Sample) -> Note {
    if sample.bytes == 0 || sample.bytes >= sample.total_bytes {
        return Note::new(format!("{}…", sample.step), Tone::Accent);
    }
    let filled = (sample.fraction() * BAR_CELLS as f64) as usize;
    let bar = "█".repeat(filled) + &"░".repeat(BAR_CELLS - filled);
    Note::new(
        format!("{bar} {:.0}%", sample.fraction() * 100.0),
        Tone::Accent,
    )
}
