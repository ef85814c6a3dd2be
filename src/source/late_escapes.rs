//! Weighs backslash escapes that first appear past the sample.

use super::container::Source;
use super::layout::{Delimited, Dialect, Layout};
use super::pass::Pass;
use super::records::Records;
use crate::error::Result;
use crate::progress::Progress;

/// What the backslashes of a block show.
#[derive(Default)]
struct Evidence {
    /// How many stand before quotes, in records that are not whole without escapes.
    escaped_quotes: usize,
    /// A record that is whole has one, so that escapes could change its cells.
    in_whole_record: bool,
}

/// `layout` with a backslash as its escape, if several quotes need that and no whole record could
/// change by it. `None` also where the escape has been decided.
pub fn with_proven_backslashes(
    source: &Source,
    layout: &Layout,
    progress: &Progress,
) -> Result<Option<Layout>> {
    let (Some(dialect), Some(_)) = (layout.dialect.delimited(), layout.escape_guess()) else {
        return Ok(None);
    };
    let mut pass = Pass::new(source, layout, evidence_of_block)?;
    let mut escaped_quotes = 0;
    while let Some(evidence) = pass.read()? {
        progress.check()?;
        if evidence.in_whole_record {
            return Ok(None);
        }
        escaped_quotes += evidence.escaped_quotes;
    }
    if escaped_quotes < 2 {
        return Ok(None);
    }
    let dialect = Dialect::Delimited(Delimited {
        escape: Some('\\'),
        ..dialect.clone()
    });
    Ok(Some(Layout {
        dialect,
        ..layout.clone()
    }))
}

fn evidence_of_block(records: &mut Records) -> Evidence {
    let mut evidence = Evidence::default();
    while let Some(record) = records.read() {
        if record.has_stray_quote() {
            evidence.escaped_quotes += memchr::memmem::find_iter(record.raw, b"\\\"").count();
        } else {
            evidence.in_whole_record |= record.raw.contains(&b'\\');
        }
    }
    evidence
}
