//! bcp format files, XML and non-XML, for character data.

mod column;
mod description;
mod field;
mod from_source;
mod read;
mod read_plain;
mod read_xml;
mod type_names;
mod write;

pub use column::FormatColumn;
pub use description::FormatFile;
pub use read::parse;
