//! What the Loads screen says of one load: its row, and the facts below the list.

use crate::config::Config;
use crate::console::survey::Survey;
use crate::console::widgets::text::sparkline;
use crate::console::widgets::{Column, Note, Tone};
use crate::ledger::{Load, State};
use crate::plan::Correction;
use crate::words::{count, list};

const CORRECTIONS_SHOWN: usize = 3;
/// What a narrow list leaves off the start of a date.
const YEAR: usize = "2027-".len();

pub fn columns(is_wide: bool) -> Vec<Column> {
    let mut columns = vec![
        Column::right("Load", 5),
        Column::left("When", if is_wide { 16 } else { 11 }),
        Column::rest("File"),
        Column::left("State", 10),
        Column::right("Rows", 9),
        Column::right("Rejected", 8),
    ];
    if is_wide {
        columns.push(Column::left("Entry", 16));
        columns.push(Column::left("Trend", 12));
    }
    columns
}

pub fn cells(load: &Load, survey: &Survey, is_wide: bool) -> Vec<Note> {
    let when = if is_wide {
        load.when()
    } else {
        load.when().get(YEAR..).unwrap_or_default()
    };
    let rejected_tone = if load.counts.rejected > 0 {
        Tone::Bad
    } else {
        Tone::Faint
    };
    vec![
        Note::plain(load.id),
        Note::plain(when),
        Note::plain(load.files()),
        Note::new(load.state.name(), tone_of(load.state)),
        Note::plain(count(load.counts.staged)),
        Note::new(count(load.counts.rejected), rejected_tone),
        Note::plain(&load.entry),
        Note::new(trend(load, survey), Tone::Accent),
    ]
}

/// The sizes of its entry's commits up to this one.
pub fn trend(load: &Load, survey: &Survey) -> String {
    sparkline(&survey.trend(&load.entry, load.id))
}

/// What the filter looks at.
pub fn words(load: &Load) -> String {
    let Load {
        id,
        entry,
        table,
        started_by,
        ..
    } = load;
    let state = load.state.name();
    format!(
        "{id} {} {} {entry} {table} {state} {started_by}",
        load.when(),
        load.files()
    )
    .to_lowercase()
}

pub fn facts(load: &Load, corrections: &[Correction], config: &Config) -> Vec<Note> {
    let mut facts = vec![
        Note::plain(effect(load)),
        Note::faint(who_and_how_long(load)),
    ];
    let archived = archived_files(load, config);
    if !archived.is_empty() {
        facts.push(Note::faint(list(archived)));
    }
    // The review says why an open load is held.
    if let Some(note) = &load.note
        && !load.state.is_open()
    {
        facts.push(Note::new(
            format!("{}: {note}", load.state.name()),
            Tone::Notable,
        ));
    }
    for correction in corrections.iter().take(CORRECTIONS_SHOWN) {
        let Correction {
            column,
            old,
            new,
            by,
            ..
        } = correction;
        let line = count(correction.line);
        let text = format!("line {line}, {column}: \"{old}\" corrected to \"{new}\" by {by}");
        facts.push(Note::new(text, Tone::Notable));
    }
    facts
}

fn tone_of(state: State) -> Tone {
    match state {
        State::Committed | State::Staged => Tone::Good,
        State::Held | State::HeldUnstaged | State::Failed => Tone::Bad,
        State::Staging | State::Discarded | State::Superseded | State::Undone => Tone::Faint,
    }
}

fn effect(load: &Load) -> String {
    format!(
        "{} {}: {} inserted, {} updated, {} removed",
        load.mode.name(),
        load.table,
        count(load.effect.inserted),
        count(load.effect.updated),
        count(load.effect.removed)
    )
}

fn who_and_how_long(load: &Load) -> String {
    let mut text = format!(
        "staged by {} in {} ms",
        load.started_by,
        count(load.stage_ms)
    );
    if let Some(who) = &load.committed_by {
        text += &format!("; committed by {who} in {} ms", count(load.commit_ms));
    }
    text
}

fn archived_files(load: &Load, config: &Config) -> Vec<String> {
    let archive = config.archive.file_name().unwrap_or_default().display();
    let paths = load
        .sources
        .iter()
        .filter_map(|source| source.archive_path.as_ref());
    paths.map(|path| format!("{archive}/{path}")).collect()
}
