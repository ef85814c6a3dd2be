//! The checker itself, on small crates.

use crate::parse::Crate;
use crate::rules::{borrowed_targets, violations};

/// Every example has these files besides its own.
const GIVEN: [(&str, &str); 8] = [
    ("lib.rs", ""),
    (
        "load/mod.rs",
        "pub struct Loader; pub use crate::convert::Cell;",
    ),
    (
        "ledger/mod.rs",
        "pub use queries::Loads; pub use records::*;",
    ),
    ("ledger/records.rs", "pub struct Load; pub struct Counts;"),
    ("ledger/queries.rs", "pub struct Loads;"),
    ("target/mod.rs", "pub struct Table; pub fn open() {}"),
    ("control/mod.rs", "pub struct Entry; pub struct Mode;"),
    ("convert/mod.rs", "pub struct Cell;"),
];

#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let mut code = Crate::default();
    for (file, text) in GIVEN.iter().chain(files) {
        code.add_file(file, text);
    }
    let mut found = violations(&code);
    found.extend(borrowed_targets(&code));
    assert_eq!(Vec::from_iter(found), expected);
}

#[track_caller]
fn check_looks_up(text: &str) {
    check(
        &[("source/mod.rs", ""), ("source/a.rs", text)],
        &["source/a.rs uses load, which is above it"],
    );
}

#[test]
fn every_form_of_import_is_seen() {
    check_looks_up("use crate::load::Loader;");
    check_looks_up("use crate::load;");
    check_looks_up("use crate::{convert::Cell, load::{self, Loader}};");
    check_looks_up("use {crate::{load::{Loader}}};");
    check_looks_up("use super::super::load::Loader;");
    check_looks_up("use self::super::super::load::Loader;");
    check_looks_up("use crate::load::*;");
    check_looks_up("use crate::load::Loader as Harmless;");
    check_looks_up("pub use crate::load::Loader;");
    check_looks_up("fn f() { use crate::load::Loader; }");
    check_looks_up("mod inner { use super::super::super::load::Loader; }");
}

#[test]
fn every_form_of_path_in_code_is_seen() {
    check_looks_up("fn f(loader: &crate::load::Loader) {}");
    check_looks_up("fn f() { Vec::<crate::load::Loader>::new(); }");
    check_looks_up("fn f() { vec![(1, crate::load::Loader)]; }");
    check_looks_up("macro_rules! m { () => { $crate::load::Loader }; }");
    check_looks_up("use crate as root; type T = root::load::Loader;");
    check_looks_up("use crate::*; type T = load::Loader;");
}

#[test]
fn a_way_through_a_higher_module_is_seen() {
    check_looks_up("use crate::load::Cell;");
}

#[test]
fn comments_texts_variables_and_lower_modules_are_no_violation() {
    let text = r#"
        use crate::convert::Cell; // Not crate::load::Loader.
        fn f(load: u8) { println!("crate::load::Loader {}", load); }
    "#;
    check(&[("source/mod.rs", text)], &[]);
}

#[test]
fn a_single_file_uses_no_folder_and_a_new_folder_needs_its_place() {
    let uses_convert = [("words.rs", "use crate::convert::Cell;")];
    check(&uses_convert, &["words.rs uses convert, which is above it"]);
    check(&[("utils/mod.rs", "")], &["utils is not on the map"]);
}

#[test]
fn a_plan_knows_no_target() {
    let files = [("plan/mod.rs", "use crate::target::Table;")];
    check(&files, &["plan/mod.rs uses target, which is above it"]);
}

#[test]
fn a_face_knows_no_target_even_by_a_re_export() {
    let files = [
        (
            "load/facade.rs",
            "pub use crate::target::Table as Destination;",
        ),
        ("cli/mod.rs", "use crate::load::facade::Destination;"),
    ];
    check(&files, &["cli/mod.rs must not know target::Table"]);
}

#[test]
fn a_face_knows_no_target() {
    let files = [("console/mod.rs", "use crate::target;")];
    check(&files, &["console/mod.rs must not know target"]);
}

#[test]
fn a_face_knows_only_some_records_of_the_ledger() {
    check(&[("console/mod.rs", "use crate::ledger::Load;")], &[]);
    check(
        &[(
            "console/mod.rs",
            "use crate::ledger::*; fn f(loads: Loads) {}",
        )],
        &["console/mod.rs must not know ledger::Loads"],
    );
}

#[test]
fn the_policy_does_no_input_or_output() {
    let check_policy = |text: &str, expected: &[&str]| {
        check(&[("load/policy/order.rs", text)], expected);
    };
    check_policy("use crate::ledger::{Counts, Load};", &[]);
    check_policy(
        "use std::{fs as disk};",
        &["load/policy/order.rs does I/O with std::fs"],
    );
    check_policy(
        "fn f() { crate::target::open() }",
        &["load/policy/order.rs must not know target"],
    );
    check_policy(
        "use crate::ledger::Loads;",
        &["load/policy/order.rs must not know ledger::Loads"],
    );
}

#[test]
fn the_ledger_names_no_live_settings() {
    check(
        &[("ledger/a.rs", "use crate::control::Mode; struct Entry;")],
        &[],
    );
    check(
        &[(
            "ledger/a.rs",
            "use crate::control; struct Stored(control::Entry);",
        )],
        &["ledger/a.rs must not know control::Entry"],
    );
}

#[test]
fn a_circle_is_seen_through_re_exports() {
    let files = [
        (
            "source/mod.rs",
            "pub use a::A; pub use self::b::*; pub use c::C as Other;",
        ),
        ("source/a.rs", "pub struct A(super::B);"),
        ("source/b.rs", "pub struct B(crate::source::Other);"),
        ("source/c.rs", "use super::a; pub struct C(a::A);"),
    ];
    check(
        &files,
        &["a circle: source/a.rs -> source/b.rs -> source/c.rs"],
    );
}

#[test]
fn a_parent_and_its_file_can_form_a_circle() {
    let files = [
        ("source/mod.rs", "pub struct Shared(a::A);"),
        ("source/a.rs", "use super::Shared; pub struct A;"),
    ];
    check(&files, &["a circle: source/a.rs -> source/mod.rs"]);
}

#[test]
fn a_re_export_or_a_test_closes_no_circle() {
    let files = [
        ("source/mod.rs", "pub use a::A; pub use b::b;"),
        (
            "source/a.rs",
            "pub struct A; mod tests { use crate::source::b; }",
        ),
        ("source/b.rs", "pub fn b(a: super::A) {}"),
    ];
    check(&files, &[]);
}

#[test]
fn inherent_methods_stay_with_their_type() {
    let with = |text| {
        [
            ("source/mod.rs", ""),
            ("source/a.rs", "pub struct A; impl A {}"),
            ("source/b.rs", text),
        ]
    };
    check(&with("impl Clone for super::a::A {}"), &[]);
    check(&with("struct A; impl A {}"), &[]);
    check(
        &with("use super::a::A as Mine; impl Mine {}"),
        &["source/b.rs has methods of A, which source/a.rs defines"],
    );
}
