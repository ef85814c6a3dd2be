//! Column types as an entry declares them.

use crate::convert::SqlType;

#[track_caller]
fn check_refused(declaration: &str, message: &str) {
    assert_eq!(declaration.parse::<SqlType>().unwrap_err(), message);
}

#[test]
fn a_slip_in_a_type_names_the_nearest_word() {
    check_refused("intger", "unknown type `intger`; did you mean `int`?");
}

#[test]
fn text_needs_a_length() {
    check_refused("nvarchar", "`nvarchar` needs a size from 1 to 4000");
}

#[test]
fn a_scale_cannot_exceed_its_precision() {
    check_refused("decimal(3,4)", "`decimal(3,4)` needs a size from 0 to 3");
}

#[test]
fn a_size_that_the_type_does_not_take_is_refused() {
    check_refused("int(4)", "`int(4)` has more sizes than int takes");
}
