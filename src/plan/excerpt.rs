//! How much of a cell is kept for a person to read, and how to know the cell again by it.

use crate::words::shorten;

/// The most characters of a cell that an error keeps.
pub(super) const IN_AN_ERROR: usize = 1_000;
/// The most characters of a cell that the preview keeps.
pub(super) const IN_THE_PREVIEW: usize = 4_000;

/// Not every server stores a NUL, so a visible sign takes its place.
pub(super) fn without_nul(text: &str) -> String {
    text.replace('\0', "␀")
}

/// Whether `excerpt` is `text`, either whole or as an error or the preview shows it.
pub(super) fn is_excerpt_of(excerpt: &str, text: &str) -> bool {
    let excerpt = without_nul(excerpt);
    let text = without_nul(text);
    excerpt == text
        || excerpt == shorten(&text, IN_AN_ERROR)
        || excerpt == shorten(&text, IN_THE_PREVIEW)
}
