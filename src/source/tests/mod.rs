//! Tests of reading, from files in a temporary folder.

mod detection;
mod dialects;
mod encodings;
mod format_files;
mod properties;
mod splitting;
mod support;
mod zips;
