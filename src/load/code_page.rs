//! Whether a staged load's text is what its files would be decoded to now.

use crate::config::Config;
use crate::control::{Entry, hints};
use crate::ledger::Detail;
use crate::source::encoding::WINDOWS_1252;
use crate::source::{CodePage, Layout};

/// False if the site's `code_page` has changed, or if format 1 guessed another than is in force.
pub(super) fn still_applies(config: &Config, entry: &Entry, detail: &Detail) -> bool {
    let hints = hints(entry);
    if hints.encoding.is_some() {
        return true;
    }
    let stated = hints.code_page.or(config.code_page);
    let applies = |layout: &Layout| match layout.encoding {
        None => true,
        Some(encoding) if encoding.is_unicode() => true,
        Some(_) if layout.code_page == CodePage::new(stated) => true,
        Some(encoding) => encoding == stated.unwrap_or(WINDOWS_1252) && detail.question.is_none(),
    };
    detail.layouts.iter().all(applies)
}
