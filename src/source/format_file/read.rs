//! Reads a format file of either form.

use super::description::FormatFile;
use super::{read_plain, read_xml};

/// The error is a clause about the format file, such as `it names no columns`.
pub fn parse(bytes: &[u8]) -> Result<FormatFile, String> {
    // A byte order mark overrides UTF-8, so a format file in UTF-16 is read too.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let file = if text.trim_start().starts_with('<') {
        read_xml::parse(&text)?
    } else {
        read_plain::parse(&text)?
    };
    if file.columns.is_empty() {
        return Err("it names no columns".into());
    }
    Ok(file)
}
