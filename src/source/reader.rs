//! The blocks of any source: of text, or of typed rows.

use super::blocks::{Block, Blocks, Position};
use super::code_page::{CodePage, Verdict};
use super::container::Source;
use super::encoding::{Encoding, UTF_8};
use super::typed_blocks::TypedBlocks;
use crate::error::Result;

pub enum Reader {
    Text(Box<Blocks>),
    Typed(TypedBlocks),
}

impl Reader {
    /// `quote` guides where text is cut into blocks.
    pub fn open(source: &Source, from: Position, quote: Option<char>) -> Result<Self> {
        if source.is_sheet() {
            Ok(Self::Typed(TypedBlocks::open(source, from)?))
        } else {
            Ok(Self::Text(Box::new(Blocks::open(source, from, quote)?)))
        }
    }

    pub fn read(&mut self) -> Result<Option<Block>> {
        match self {
            Self::Text(blocks) => blocks.read(),
            Self::Typed(blocks) => blocks.read(),
        }
    }

    /// For what only text has or needs.
    pub fn text(&mut self) -> Option<&mut Blocks> {
        match self {
            Self::Text(blocks) => Some(blocks),
            Self::Typed(_) => None,
        }
    }

    /// The encoding as far as reading has come.
    pub fn encoding(&self) -> Option<Encoding> {
        match self {
            Self::Text(blocks) => blocks.encoding(),
            Self::Typed(_) => Some(UTF_8),
        }
    }

    pub fn code_page(&self) -> CodePage {
        match self {
            Self::Text(blocks) => blocks.code_page(),
            Self::Typed(_) => CodePage::NotNeeded,
        }
    }

    /// What the bytes so far say of the encoding.
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Text(blocks) => blocks.verdict(),
            Self::Typed(_) => None,
        }
    }

    pub fn has_byte_order_mark(&self) -> bool {
        match self {
            Self::Text(blocks) => blocks.has_byte_order_mark(),
            Self::Typed(_) => false,
        }
    }

    pub fn hash(&self) -> Option<String> {
        match self {
            Self::Text(blocks) => blocks.hash(),
            Self::Typed(blocks) => blocks.hash(),
        }
    }
}
