//! Any file gets a valid draft or a refusal.
#![no_main]

use landfall::analysis::draft::draft;
use landfall::control::{Entry, hints, validate};
use landfall::source::Source;
use landfall::source::detect::detect;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = format!("landfall-fuzz-{}.csv", std::process::id());
    let path = std::env::temp_dir().join(name);
    std::fs::write(&path, bytes).unwrap();
    check(&Source::file(&path));
    std::fs::remove_file(path).unwrap();
});

fn check(source: &Source) {
    let Ok(entry) = draft(source, &Entry::default(), &[], &Default::default()) else {
        return;
    };
    assert_eq!(validate(&entry), Ok(()));
    // With the draft's hints, detection takes other paths. It may refuse, but must not panic.
    detect(source, &hints(&entry)).ok();
}
