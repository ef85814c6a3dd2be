//! Any format file is read or refused, and what is read can be written.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(format) = landfall::source::format_file::parse(bytes) {
        assert!(
            format
                .columns
                .iter()
                .all(|column| column.field < format.ends.len())
        );
        assert!(!format.to_xml().is_empty() && !format.to_plain().is_empty());
    }
});
