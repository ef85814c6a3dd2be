//! Puts each part of a detected layout into a finding for the operator.

use super::dialect::Doubts;
use super::finding::{Certainty, Finding, Reason};
use super::hints::Hints;
use super::row::Row;
use super::sample::Sample;
use crate::question::Guess;
use crate::source::code_page::{CodePage, Verdict};
use crate::source::encoding::UTF_8;
use crate::source::layout::Layout;
use crate::words::plural;

pub fn encoding(layout: &Layout, hints: &Hints, sample: &Sample) -> Finding {
    let reason = encoding_reason(layout, hints, sample);
    Finding::new("encoding", layout.encoding_name(), reason)
}

pub fn delimiter(layout: &Layout, reason: Reason) -> Finding {
    Finding::new("delimiter", layout.dialect.name(), reason)
}

/// The quote of a delimited file, and its escape character if it has one.
pub fn quoting(layout: &Layout, hints: &Hints, rows: &[Row], doubts: Doubts) -> Vec<Finding> {
    let Some(dialect) = layout.dialect.delimited() else {
        return Vec::new();
    };
    let quote = dialect.quote.map_or("none".into(), String::from);
    let reason = match doubts.quote {
        Some(guess) => Reason::open("the sample does not prove it", guess),
        None => quote_reason(hints, rows),
    };
    let mut findings = vec![Finding::new("quote", quote, reason)];
    if let Some(escape) = dialect.escape {
        let reason = match doubts.escape {
            Some(guess) => Reason::open("the rows split better with it", guess),
            None if hints.escape.is_some() => Reason::stated(),
            None => {
                Reason::proven("it stands before several quotes or delimiters, and never alone")
            }
        };
        findings.push(Finding::new("escape", escape, reason));
    } else if let Some(guess) = doubts.escape {
        let reason = Reason::open("every backslash is doubled", guess);
        findings.push(Finding::new("escape", "none", reason));
    }
    findings
}

pub fn header(layout: &Layout, reason: Reason) -> Finding {
    let value = if layout.has_header { "yes" } else { "no" };
    Finding::new("header", value, reason)
}

/// `None` if no lines stand above the table, and none could.
pub fn titles(layout: &Layout, hints: &Hints, guess: Option<Guess>) -> Option<Finding> {
    let last_line = layout.last_title_line();
    let reason = match guess {
        Some(guess) => Reason::open("the table could start on another line", guess),
        None if last_line.is_none() => return None,
        None if hints.skip_lines.is_some() => Reason::stated(),
        None => Reason::proven("they stand above the table and cannot be its rows"),
    };
    let value = last_line.unwrap_or(0).to_string();
    Some(Finding::new("skip_lines", value, reason))
}

fn encoding_reason(layout: &Layout, hints: &Hints, sample: &Sample) -> Reason {
    if sample.has_byte_order_mark() {
        return Reason::proven("it starts with a byte order mark");
    }
    if sample.is_sheet() {
        return Reason::proven("a workbook holds Unicode");
    }
    if hints.encoding.is_some() {
        return Reason::stated();
    }
    let Some(verdict) = sample.verdict() else {
        if sample.is_whole_file() {
            return Reason::proven("the file is plain ASCII");
        }
        return Reason::proven("plain ASCII so far; a load judges the rest");
    };
    // The guess itself is raised by a pass, which has seen all the bytes.
    match (verdict, layout.code_page) {
        (Verdict::Settled(found), _) if found == UTF_8 => {
            Reason::proven("the bytes outside ASCII are UTF-8")
        }
        (Verdict::Settled(_), CodePage::Stated(_)) => {
            Reason::new(Certainty::Stated, "not UTF-8, and code_page says so")
        }
        (Verdict::Settled(_), _) => Reason::proven("not UTF-8, and the detector agrees"),
        (Verdict::Disputed { .. }, _) => {
            Reason::guess("not UTF-8, and the detector doubts Windows-1252: set code_page")
        }
        (Verdict::Mixed { .. }, _) => Reason::guess("some of it is UTF-8, and some is not"),
    }
}

fn quote_reason(hints: &Hints, rows: &[Row]) -> Reason {
    if hints.quote.is_some() {
        return Reason::stated();
    }
    let quoted: usize = rows.iter().map(|row| row.quoted_cells).sum();
    if quoted == 0 {
        return Reason::proven("no field of the sample is quoted");
    }
    let fields = plural(quoted as u64, "field");
    Reason::proven(format!("it encloses {fields} of the sample"))
}
