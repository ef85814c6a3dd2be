//! The last records of a file.

use crate::source::detect::row::Row;
use crate::source::layout::Skip;
use crate::source::record::Kind;
use crate::source::records::Records;

/// Enough to hold a footer, and to show what the rows above it are like.
const MOST_RECORDS: usize = 100;

#[derive(Debug, Clone)]
pub struct Tail {
    /// Those that would be loaded, and a control record after them.
    pub(super) rows: Vec<Row>,
    /// How many lines of a query tool follow them.
    pub(super) query_lines: usize,
}

impl Tail {
    /// `None` unless the block of `records` ends a file whose footer is still to be found.
    pub fn of(records: &Records) -> Option<Self> {
        if !records.layout().notes {
            return None;
        }
        let mut last = records.last_of_file(MOST_RECORDS)?;
        let mut tail = Self {
            rows: Vec::new(),
            query_lines: 0,
        };
        loop {
            let is_below_head = !last.is_in_head();
            let Some(record) = last.read() else {
                return Some(tail);
            };
            match record.kind {
                Kind::Skipped(Skip::Footer) => tail.query_lines += 1,
                Kind::Skipped(Skip::Title | Skip::Header | Skip::Blank | Skip::Comment) => {}
                Kind::Data | Kind::Unclosed | Kind::Skipped(Skip::Control | Skip::Subtotal) => {
                    let mut row = Row::of(&record);
                    row.last_line = last.line() - 1;
                    if is_below_head {
                        tail.rows.push(row);
                    }
                }
            }
        }
    }
}
