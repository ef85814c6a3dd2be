//! How a source was read, as a load's detail keeps it.

use crate::source::{
    CodePage, CsvForm, Delimited, Dialect, Encoding, FieldEnd, Layout, Skip, Spelling, Subtotals,
    Typed, WidthUnit,
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredLayout {
    encoding: Option<Encoding>,
    /// Only where the text was read in a code page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code_page: Option<StoredCodePage>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    widths_count_bytes: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    width_unit_is_stated: bool,
    dialect: StoredDialect,
    escape_is_stated: bool,
    head: Vec<(u64, StoredSkip)>,
    names: Vec<String>,
    has_header: bool,
    trailing_delimiter: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spare_fields: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pads_short_rows: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    skips_subtotals: Option<bool>,
    skip_footer: usize,
    trailer: bool,
    notes: bool,
    by_record: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDialect {
    Delimited {
        delimiter: String,
        quote: Option<char>,
        escape: Option<char>,
        runs: bool,
        spaced: bool,
        #[serde(default)]
        terminator: Option<String>,
        #[serde(default)]
        framed: bool,
    },
    Fields(Vec<StoredFieldEnd>),
    Typed {
        margin: usize,
        delimiter: Option<String>,
        needs_byte_order_mark: bool,
        spellings: Vec<StoredSpelling>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSpelling {
    Plain,
    Shown,
    DecimalComma,
    Pattern(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredFieldEnd {
    Width(usize),
    Terminator(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSkip {
    Title,
    Header,
    Footer,
    Blank,
    Control,
    Comment,
    Subtotal,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredCodePage {
    NotNeeded,
    Stated(Encoding),
    Unstated,
}

impl From<Layout> for StoredLayout {
    fn from(layout: Layout) -> Self {
        let is_in_code_page = layout.encoding.is_some_and(|one| !one.is_unicode());
        let head = layout.head.into_iter();
        Self {
            encoding: layout.encoding,
            code_page: is_in_code_page.then(|| layout.code_page.into()),
            widths_count_bytes: layout.width_unit == WidthUnit::Bytes,
            width_unit_is_stated: layout.width_unit_is_stated,
            dialect: layout.dialect.into(),
            escape_is_stated: layout.escape_is_stated,
            head: head.map(|(line, skip)| (line, skip.into())).collect(),
            names: layout.names,
            has_header: layout.has_header,
            trailing_delimiter: layout.trailing_delimiter,
            spare_fields: layout.spare_fields,
            pads_short_rows: layout.pads_short_rows,
            comment: layout.comment,
            skips_subtotals: layout.subtotals.map(|stated| stated == Subtotals::Skip),
            skip_footer: layout.skip_footer,
            trailer: layout.trailer,
            notes: layout.notes,
            by_record: layout.by_record,
        }
    }
}

impl From<StoredLayout> for Layout {
    fn from(stored: StoredLayout) -> Self {
        let head = stored.head.into_iter();
        Self {
            encoding: stored.encoding,
            code_page: stored.code_page.map(Into::into).unwrap_or_default(),
            width_unit: if stored.widths_count_bytes {
                WidthUnit::Bytes
            } else {
                WidthUnit::Characters
            },
            width_unit_is_stated: stored.width_unit_is_stated,
            dialect: stored.dialect.into(),
            escape_is_stated: stored.escape_is_stated,
            head: head.map(|(line, skip)| (line, skip.into())).collect(),
            names: stored.names,
            has_header: stored.has_header,
            trailing_delimiter: stored.trailing_delimiter,
            spare_fields: stored.spare_fields,
            pads_short_rows: stored.pads_short_rows,
            comment: stored.comment,
            subtotals: stored.skips_subtotals.map(|skips| {
                if skips {
                    Subtotals::Skip
                } else {
                    Subtotals::Load
                }
            }),
            skip_footer: stored.skip_footer,
            trailer: stored.trailer,
            notes: stored.notes,
            by_record: stored.by_record,
        }
    }
}

impl From<CodePage> for StoredCodePage {
    fn from(code_page: CodePage) -> Self {
        match code_page {
            CodePage::NotNeeded => Self::NotNeeded,
            CodePage::Stated(encoding) => Self::Stated(encoding),
            CodePage::Unstated => Self::Unstated,
        }
    }
}

impl From<StoredCodePage> for CodePage {
    fn from(stored: StoredCodePage) -> Self {
        match stored {
            StoredCodePage::NotNeeded => Self::NotNeeded,
            StoredCodePage::Stated(encoding) => Self::Stated(encoding),
            StoredCodePage::Unstated => Self::Unstated,
        }
    }
}

impl From<Dialect> for StoredDialect {
    fn from(dialect: Dialect) -> Self {
        match dialect {
            Dialect::Delimited(delimited) => Self::Delimited {
                delimiter: delimited.delimiter,
                quote: delimited.quote,
                escape: delimited.escape,
                runs: delimited.runs,
                spaced: delimited.spaced,
                terminator: delimited.terminator,
                framed: delimited.framed,
            },
            Dialect::Typed(Typed { margin, copied_as }) => Self::Typed {
                margin,
                delimiter: copied_as.delimiter,
                needs_byte_order_mark: copied_as.needs_byte_order_mark,
                spellings: copied_as.spellings.into_iter().map(Into::into).collect(),
            },
            Dialect::Fields(ends) => Self::Fields(ends.into_iter().map(Into::into).collect()),
        }
    }
}

impl From<StoredDialect> for Dialect {
    fn from(stored: StoredDialect) -> Self {
        match stored {
            StoredDialect::Delimited {
                delimiter,
                quote,
                escape,
                runs,
                spaced,
                terminator,
                framed,
            } => Self::Delimited(Delimited {
                delimiter,
                quote,
                escape,
                runs,
                spaced,
                terminator,
                framed,
            }),
            StoredDialect::Typed {
                margin,
                delimiter,
                needs_byte_order_mark,
                spellings,
            } => {
                let copied_as = CsvForm {
                    delimiter,
                    needs_byte_order_mark,
                    spellings: spellings.into_iter().map(Into::into).collect(),
                };
                Self::Typed(Typed { margin, copied_as })
            }
            StoredDialect::Fields(ends) => Self::Fields(ends.into_iter().map(Into::into).collect()),
        }
    }
}

impl From<Spelling> for StoredSpelling {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Plain => Self::Plain,
            Spelling::Shown => Self::Shown,
            Spelling::DecimalComma => Self::DecimalComma,
            Spelling::Pattern(pattern) => Self::Pattern(pattern),
        }
    }
}

impl From<StoredSpelling> for Spelling {
    fn from(stored: StoredSpelling) -> Self {
        match stored {
            StoredSpelling::Plain => Self::Plain,
            StoredSpelling::Shown => Self::Shown,
            StoredSpelling::DecimalComma => Self::DecimalComma,
            StoredSpelling::Pattern(pattern) => Self::Pattern(pattern),
        }
    }
}

impl From<FieldEnd> for StoredFieldEnd {
    fn from(end: FieldEnd) -> Self {
        match end {
            FieldEnd::Width(width) => Self::Width(width),
            FieldEnd::Terminator(text) => Self::Terminator(text),
        }
    }
}

impl From<StoredFieldEnd> for FieldEnd {
    fn from(stored: StoredFieldEnd) -> Self {
        match stored {
            StoredFieldEnd::Width(width) => Self::Width(width),
            StoredFieldEnd::Terminator(text) => Self::Terminator(text),
        }
    }
}

impl From<Skip> for StoredSkip {
    fn from(skip: Skip) -> Self {
        match skip {
            Skip::Title => Self::Title,
            Skip::Header => Self::Header,
            Skip::Footer => Self::Footer,
            Skip::Blank => Self::Blank,
            Skip::Control => Self::Control,
            Skip::Comment => Self::Comment,
            Skip::Subtotal => Self::Subtotal,
        }
    }
}

impl From<StoredSkip> for Skip {
    fn from(stored: StoredSkip) -> Self {
        match stored {
            StoredSkip::Title => Self::Title,
            StoredSkip::Header => Self::Header,
            StoredSkip::Footer => Self::Footer,
            StoredSkip::Blank => Self::Blank,
            StoredSkip::Control => Self::Control,
            StoredSkip::Comment => Self::Comment,
            StoredSkip::Subtotal => Self::Subtotal,
        }
    }
}
