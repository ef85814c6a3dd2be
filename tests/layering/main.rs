//! Keeps the code map in `docs/code.md` true: who may import whom.

mod examples;
mod parse;
mod resolve;
mod rules;

use parse::Crate;
use std::collections::BTreeSet;
use std::path::Path;

#[test]
fn the_code_keeps_to_its_map() {
    assert_none(rules::violations(&read_sources()));
}

#[test]
fn the_faces_take_from_target_only_what_logging_in_needs() {
    assert_none(rules::borrowed_targets(&read_sources()));
}

#[track_caller]
fn assert_none(violations: BTreeSet<String>) {
    let lines = Vec::from_iter(violations);
    assert!(lines.is_empty(), "\n{}", lines.join("\n"));
}

fn read_sources() -> Crate {
    let source_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut code = Crate::default();
    add_folder(&mut code, &source_folder, "");
    assert!(code.mentions.len() > 1_000, "the sources were not read");
    code
}

/// `prefix` is the folder's path below `src`, ending in a slash.
fn add_folder(code: &mut Crate, folder: &Path, prefix: &str) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() {
            add_folder(code, &path, &format!("{name}/"));
        } else if name.ends_with(".rs") && name != "main.rs" {
            code.add_file(&name, &std::fs::read_to_string(path).unwrap());
        }
    }
}
