//! Finds a file's layout from a bounded sample, and says why it thinks so.

mod binary;
mod dialect;
mod header;
mod sample;

use super::{Blocks, Delimited, Dialect, Layout, MAX_COLUMNS, Position, Skip, Source};
use crate::convert::SqlType;
use crate::error::{Result, refuse};
use crate::words::{count, plural};
use encoding_rs::Encoding;
use serde::Serialize;

/// The sample is this long, or as much longer as it takes to hold a few wide lines.
const SAMPLE: usize = 48 << 10;

/// What an entry states about a file, and what it expects of it.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    pub encoding: Option<&'static Encoding>,
    pub delimiter: Option<String>,
    pub quote: Option<Option<char>>,
    pub escape: Option<Option<char>>,
    pub fields: Option<Vec<super::FieldEnd>>,
    pub header: Option<bool>,
    pub skip_lines: Option<u64>,
    pub skip_footer: Option<usize>,
    pub leading_control_record: bool,
    pub trailing_control_record: bool,
    /// The header names that the entry looks for, as `name_key` gives them.
    pub names: std::collections::HashSet<String>,
    /// The types of the fields in order, where the entry fixes their number.
    pub types: Vec<SqlType>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Detected {
    pub layout: Layout,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub part: &'static str,
    pub value: String,
    pub certainty: Certainty,
    pub why: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Stated,
    Sure,
    Likely,
    Guess,
}

impl Certainty {
    pub fn name(self) -> &'static str {
        ["stated", "sure", "likely", "guess"][self as usize]
    }
}

type Reason = (Certainty, String);

fn stated() -> Reason {
    (Certainty::Stated, "the entry says so".into())
}

pub fn detect(source: &Source, hints: &Hints) -> Result<Detected> {
    let encoding = if source.is_sheet() {
        Some(encoding_rs::UTF_8)
    } else {
        hints.encoding
    };
    let mut blocks = Blocks::open(source, Position::start(encoding), None)?;
    blocks.block_size = SAMPLE;
    binary::refuse_unless_text(blocks.peek()?, encoding)?;
    let mut sample = sample::Sample::read(&mut blocks, source.is_sheet())?;
    let mut layout = Layout {
        encoding: blocks.encoding(),
        trailer: hints.trailing_control_record,
        ..Layout::default()
    };
    (layout.skip_footer, layout.escape_is_stated) =
        (hints.skip_footer.unwrap_or(0), hints.escape.is_some());

    let mut top = hints.skip_lines.unwrap_or(0);
    let announced = sample.separator_hint();
    top = top.max(announced.is_some().into());
    if top > 0 {
        layout.head.push((top, Skip::Title));
        sample.drop_lines_through(top, &mut blocks)?;
    }
    if hints.leading_control_record {
        let line = sample.first_filled_line();
        layout
            .head
            .extend([(line - 1, Skip::Blank), (line, Skip::Control)]);
        sample.drop_lines_through(line, &mut blocks)?;
    }

    let (dialect, dialect_reason) = match (&hints.fields, announced) {
        _ if source.is_sheet() => {
            let csv = Delimited {
                delimiter: ",".into(),
                quote: Some('"'),
                ..Delimited::default()
            };
            (
                Dialect::Delimited(csv),
                (Certainty::Sure, "the cells of a sheet".into()),
            )
        }
        (Some(fields), _) => (Dialect::Fields(fields.clone()), stated()),
        (None, Some(delimiter)) if hints.delimiter.is_none() => {
            let (dialect, _) = dialect::choose(
                &sample,
                &Hints {
                    delimiter: Some(delimiter),
                    ..hints.clone()
                },
            );
            (dialect, (Certainty::Sure, "the first line names it".into()))
        }
        _ => dialect::choose(&sample, hints),
    };
    let unbroken = |fields: &Vec<_>| matches!(fields.last(), Some(super::FieldEnd::Terminator(end)) if !end.ends_with(['\r', '\n']));
    sample.by_record |= hints.fields.as_ref().is_some_and(unbroken);
    (layout.dialect, layout.by_record) = (dialect, sample.by_record);
    // Where the entry's names are in the first row, nothing has to be told from the rows below.
    let few = sample.rows(&layout, 24, 20_000);
    let is_known = few.first().is_some_and(|row| {
        row.cells
            .iter()
            .all(|name| hints.names.contains(&crate::words::name_key(name)))
    });
    let rows = if is_known || few.len() < 24 {
        few
    } else {
        sample.rows(&layout, 400, 20_000)
    };
    let header_reason = header::find(&rows, hints, &mut layout)?;
    let top = layout
        .head
        .iter()
        .rfind(|(_, skip)| *skip == Skip::Title)
        .map_or(0, |(line, _)| *line);
    let mut later_cells = rows
        .iter()
        .filter(|row| row.line > top && row.quoted == 0)
        .flat_map(|row| row.cells.iter().skip(1))
        .filter(|cell| !cell.is_empty())
        .peekable();
    if let Dialect::Delimited(dialect) = &mut layout.dialect {
        dialect.spaced = hints.delimiter.is_none()
            && later_cells.peek().is_some()
            && later_cells.all(|cell| cell.starts_with(' '));
    }
    if layout.width() > MAX_COLUMNS {
        refuse!(
            "has more than the limit of {} columns",
            count(MAX_COLUMNS as u64)
        );
    }

    let encoding_reason = match layout.encoding {
        _ if blocks.has_byte_order_mark => {
            (Certainty::Sure, "it starts with a byte order mark".into())
        }
        _ if source.is_sheet() => (Certainty::Sure, "a workbook holds Unicode".into()),
        _ if hints.encoding.is_some() => stated(),
        None if sample.is_whole() => (Certainty::Sure, "the file is plain ASCII".into()),
        None => (
            Certainty::Likely,
            "plain ASCII so far; it is judged where the first other byte appears".into(),
        ),
        Some(found) if found == encoding_rs::UTF_8 => (
            Certainty::Sure,
            "the bytes outside ASCII are valid UTF-8".into(),
        ),
        Some(_) => (
            Certainty::Likely,
            "not UTF-8, and the bytes outside ASCII read best this way".into(),
        ),
    };
    let finding = |part, value: String, (certainty, why): Reason| Finding {
        part,
        value,
        certainty,
        why,
    };
    let mut findings = vec![
        finding("encoding", layout.encoding_name().into(), encoding_reason),
        finding("delimiter", layout.dialect.name(), dialect_reason),
    ];
    if let Some(dialect) = layout.dialect.delimited() {
        let quoted: usize = rows.iter().map(|row| row.quoted).sum();
        let reason = match quoted {
            _ if hints.quote.is_some() => stated(),
            0 => (Certainty::Likely, "no field of the sample is quoted".into()),
            _ => (
                Certainty::Sure,
                format!(
                    "it encloses {} of the sample",
                    plural(quoted as u64, "field")
                ),
            ),
        };
        findings.push(finding(
            "quote",
            dialect.quote.map_or("none".into(), String::from),
            reason,
        ));
        let reason = hints.escape.map_or(
            (
                Certainty::Likely,
                "the rows split evenly only with it".into(),
            ),
            |_| stated(),
        );
        findings.extend(
            dialect
                .escape
                .map(|escape| finding("escape", escape.into(), reason)),
        );
    }
    findings.push(finding(
        "header",
        if layout.has_header { "yes" } else { "no" }.into(),
        header_reason,
    ));
    if let Some((last, _)) = layout.head.iter().rfind(|(_, skip)| *skip == Skip::Title) {
        let reason = hints.skip_lines.map_or(
            (
                Certainty::Likely,
                "they stand above the table and cannot be its rows".into(),
            ),
            |_| stated(),
        );
        findings.push(finding("skip_lines", last.to_string(), reason));
    }
    Ok(Detected { layout, findings })
}
