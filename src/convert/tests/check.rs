//! Runs tables of cells through a converter.

use crate::convert::{Cause, Converter, Evidence, Rules, Value};

/// A cell, and the spelling of its value or the cause of its rejection.
pub type Case<'a> = (&'a str, Result<&'a str, Cause>);

#[track_caller]
pub fn check(sql_type: &str, cases: &[Case]) {
    check_with(sql_type, Rules::default(), cases);
}

/// Checks that each of `cells` has the same outcome.
#[track_caller]
pub fn check_all(sql_type: &str, cells: &[&str], expected: Result<&str, Cause>) {
    for cell in cells {
        check(sql_type, &[(cell, expected)]);
    }
}

#[track_caller]
pub fn check_with(sql_type: &str, rules: Rules, cases: &[Case]) {
    let converter = Converter::new(sql_type.parse().unwrap(), rules).unwrap();
    for (cell, expected) in cases {
        let expected = expected.map(str::to_owned);
        assert_eq!(
            converted(&converter, cell),
            expected,
            "{cell:?} as {sql_type}"
        );
    }
}

/// The spelling of a cell's value, or `NULL`.
pub fn converted(converter: &Converter, cell: &str) -> Result<String, Cause> {
    match converter.convert(cell, &mut Evidence::default())? {
        Value::Null => Ok("NULL".to_owned()),
        value => Ok(value.spelled(converter.sql_type)),
    }
}

/// What `cells` show of their conventions, whether or not they convert.
pub fn evidence_of(converter: &Converter, cells: &[&str]) -> Evidence {
    let mut evidence = Evidence::default();
    for cell in cells {
        converter.convert(cell, &mut evidence).ok();
    }
    evidence
}

pub fn rounding() -> Rules {
    Rules {
        round: true,
        ..Rules::default()
    }
}
