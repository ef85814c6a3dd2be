//! `inspect`: a file's structure with the evidence for it, and a profile of each column.

use super::args::OneFile;
use super::invocation::Invocation;
use super::output::Output;
use super::selection;
use crate::analysis::{self, Depth, FileProfile, Profile};
use crate::error::Result;
use crate::load::Item;
use crate::source::Layout;
use crate::source::detect::Detected;
use crate::words::{count, list, plural, shorten};
use serde_json::{Value, json};

/// How many of a column's commonest values are shown, and how much of each.
const COMMONEST: usize = 3;
const VALUE_WIDTH: usize = 20;

pub(super) fn run(call: &mut Invocation, file: &OneFile) -> Result<()> {
    let (item, detected) = selection::detected(call, file)?;
    let profile = analysis::profile(
        &item.source(),
        &detected.layout,
        item.stated_conventions(),
        Depth::Values,
        &call.progress,
    );
    let profile = profile.map_err(|error| error.about(&item.label()))?;
    call.out.hide_progress();
    if call.out.json {
        call.out.object(&as_json(&item, &detected, &profile))
    } else {
        print(&mut call.out, &item, &detected, &profile)
    }
}

fn as_json(item: &Item, detected: &Detected, profile: &FileProfile) -> Value {
    let layout = &detected.layout;
    let delimited = layout.dialect.delimited();
    let mut columns = Vec::new();
    for (name, field) in layout.names.iter().zip(&profile.fields) {
        let (least, greatest) = range_of(field).unzip();
        columns.push(json!({
            "name": name,
            "type": field.sql_type(),
            "empty": field.empty,
            "longest": field.longest,
            "least": least,
            "greatest": greatest,
            "distinct": field.distinct(),
            "commonest": field.commonest(COMMONEST),
        }));
    }
    json!({
        "file": item.label(),
        "delimiter": layout.dialect.delimiter(),
        "quote": delimited.and_then(|delimited| delimited.quote),
        "escape": delimited.and_then(|delimited| delimited.escape),
        "widths": layout.dialect.widths(),
        "encoding": profile.encoding.map_or("UTF-8", |encoding| encoding.name()),
        "header": layout.has_header,
        "rows": profile.records,
        "malformed": profile.malformed,
        "entry": item.entry().map(|entry| entry.name()),
        "evidence": detected.findings,
        "columns": columns,
    })
}

fn print(out: &mut Output, item: &Item, detected: &Detected, profile: &FileProfile) -> Result<()> {
    // Only the whole file can show its encoding.
    let layout = Layout {
        encoding: profile.encoding,
        ..detected.layout.clone()
    };
    let rows = plural(profile.records, "row");
    let mut heading = format!("{}: {}; {rows}", item.label(), layout.summary());
    if profile.malformed > 0 {
        heading += &format!(", {} of them malformed", count(profile.malformed));
    }
    out.line(&heading)?;
    out.line("")?;

    let mut evidence = Vec::new();
    for finding in &detected.findings {
        evidence.push(vec![
            finding.part.into(),
            finding.value.clone(),
            finding.certainty.name().into(),
            finding.why.clone(),
        ]);
    }
    out.table(&["Part", "Reading", "How sure", "Why"], &evidence)?;
    out.line("")?;

    let mut columns = Vec::new();
    for (name, field) in layout.names.iter().zip(&profile.fields) {
        columns.push(vec![
            name.clone(),
            field.sql_type().to_string(),
            count(field.empty),
            field.longest.to_string(),
            describe_values(field),
        ]);
    }
    out.table(
        &["Column", "Drafted type", "Empty", "Longest", "Values"],
        &columns,
    )
}

fn describe_values(field: &Profile) -> String {
    if let Some((least, greatest)) = range_of(field) {
        return format!("{least} to {greatest}");
    }
    let commonest = field.commonest(COMMONEST).into_iter();
    list(
        commonest
            .map(|(value, times)| format!("{} ({})", shorten(value, VALUE_WIDTH), count(times))),
    )
}

fn range_of(field: &Profile) -> Option<(&str, &str)> {
    field.range(field.sql_type(), field.conventions)
}
