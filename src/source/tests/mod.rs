//! Tests of reading, from files in a temporary folder.

mod detection;
mod dialects;
mod encodings;
mod format_files;
mod lines;
mod not_tables;
mod properties;
mod splitting;
mod support;
mod zips;
