//! What detection may take as given.

use crate::convert::SqlType;
use crate::source::encoding::Encoding;
use crate::source::layout::{FieldEnd, Subtotals, WidthUnit};
use crate::words::name_key;
use std::collections::HashSet;

/// What an entry states about a file, and what it expects of it. `None` leaves a part to detection.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    pub encoding: Option<Encoding>,
    pub code_page: Option<Encoding>,
    pub width_unit: Option<WidthUnit>,
    /// A file with nothing in it is a failed export.
    pub needs_content: bool,
    pub delimiter: Option<String>,
    /// An empty one states that any line break ends a record.
    pub terminator: Option<String>,
    /// `Some(None)` states that there is no quote.
    pub quote: Option<Option<char>>,
    /// `Some(None)` states that there is no escape character.
    pub escape: Option<Option<char>>,
    pub fields: Option<Vec<FieldEnd>>,
    pub header: Option<bool>,
    pub skip_lines: Option<u64>,
    pub skip_footer: Option<usize>,
    pub comment: Option<String>,
    pub subtotals: Option<Subtotals>,
    pub pads_short_rows: bool,
    pub trailing_delimiter: Option<bool>,
    /// The entry finds its fields by their places, so that it loads whatever the header says.
    pub by_position: bool,
    pub leading_control_record: bool,
    pub trailing_control_record: bool,
    /// The header names that the entry looks for, as `name_key` gives them.
    pub names: HashSet<String>,
    /// The types of the fields in order, where the entry fixes their number.
    pub types: Vec<SqlType>,
    /// Some column names its field by number, which in a sheet counts from column A.
    pub picks_by_position: bool,
}

impl Hints {
    /// Whether the entry looks for a header cell with this text.
    pub(super) fn has_name(&self, cell: &str) -> bool {
        self.names.contains(&name_key(cell))
    }

    /// How many of `cells` the entry looks for.
    pub(super) fn count_names(&self, cells: &[String]) -> usize {
        cells.iter().filter(|cell| self.has_name(cell)).count()
    }

    pub(super) fn expects_one_field(&self) -> bool {
        self.types.len() == 1
    }
}
