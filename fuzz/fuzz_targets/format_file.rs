//! Any format file is read or refused, and what is read can be written.
#![no_main]

use landfall::source::format_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(format) = format_file::parse(bytes) else {
        return;
    };
    for column in &format.columns {
        assert!(column.field < format.ends.len());
    }
    assert!(!format.to_xml().is_empty());
    assert!(!format.to_plain().is_empty());
});
