//! Any file gets a valid draft or a refusal.
#![no_main]

use landfall::control::Entry;
use landfall::source::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("landfall-fuzz-{}.csv", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    let source = Source::file(&path);
    if let Ok(entry) =
        landfall::analysis::draft::draft(&source, &Entry::default(), &[], &Default::default())
    {
        assert_eq!(entry.validate(), Ok(()));
        _ = landfall::source::detect::detect(&source, &entry.hints());
    }
    std::fs::remove_file(path).unwrap();
});
