//! What must hold for any cell.

use super::check::{converted, evidence_of};
use crate::convert::{
    Conventions, Converter, DateOrder, DecimalMark, SqlType, Value, moment, number,
};
use proptest::prelude::*;

const GREATEST_DECIMAL: i128 = 10i128.pow(38) - 1;

/// The names that make a type without a length: all but those of text and bytes.
fn types_without_length() -> Vec<SqlType> {
    SqlType::NAMES
        .iter()
        .filter_map(|name| name.parse().ok())
        .collect()
}

/// What `cell` shows about the decimal mark when it is read with `mark`.
fn evidence_under(mark: DecimalMark, cell: &str) -> String {
    let mut converter = Converter::plain(SqlType::Float);
    converter.follow(Conventions {
        date_order: None,
        decimal_mark: Some(mark),
    });
    format!("{:?}", evidence_of(&converter, &[cell]).numbers)
}

#[test]
fn a_mark_after_the_last_digit_shows_the_same_however_it_is_read() {
    for cell in ["11,", "11."] {
        let under_dot = evidence_under(DecimalMark::Dot, cell);
        let under_comma = evidence_under(DecimalMark::Comma, cell);
        assert_eq!(under_dot, under_comma, "{cell}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn plain_numbers_agree_with_the_full_grammar(cell in "-?[0-9.]{0,20}") {
        if let Some(plain) = number::read_plain(&cell, DecimalMark::Dot) {
            let amount = number::read_decorated(&cell, DecimalMark::Dot);
            prop_assert_eq!(Some(plain), amount.map(|amount| amount.number));
        }
    }

    #[test]
    fn iso_dates_agree_with_the_full_grammar(
        cell in "[12][0-9]{3}-[01][0-9]-[0-3][0-9]( [0-2][0-9]:[0-6][0-9]:[0-6][0-9])?",
    ) {
        prop_assert_eq!(moment::read_iso(&cell), moment::read_spelled(&cell, DateOrder::Dmy));
    }

    #[test]
    fn what_a_number_shows_does_not_depend_on_how_it_is_read(
        cell in "-?[0-9]{0,4}[.,][0-9]{0,4}([.,][0-9]{0,3})?",
    ) {
        let under_dot = evidence_under(DecimalMark::Dot, &cell);
        let under_comma = evidence_under(DecimalMark::Comma, &cell);
        prop_assert_eq!(under_dot, under_comma, "{}", cell);
    }

    #[test]
    fn a_decimal_reads_back_as_it_was_written(
        units in -GREATEST_DECIMAL..=GREATEST_DECIMAL,
        scale in 0u8..=38,
    ) {
        let sql_type = SqlType::Decimal { precision: 38, scale };
        let text = Value::Decimal { units, scale }.spelled(sql_type);
        prop_assert_eq!(converted(&Converter::plain(sql_type), &text), Ok(text));
    }

    #[test]
    fn a_float_is_the_one_that_rust_parses(
        cell in "-?[1-9][0-9]{0,18}(\\.[0-9]{1,12})?(e-?[0-9]{1,2})?",
    ) {
        let number = number::read(&cell, DecimalMark::Dot).unwrap();
        prop_assert_eq!(number.to_f64(), cell.parse::<f64>().unwrap());
    }

    #[test]
    fn what_is_accepted_is_accepted_again_in_its_own_spelling(
        cell in "[0-9:/., TZaApPmM+()$é−e-]{0,24}",
        sql_type in prop::sample::select(types_without_length()),
    ) {
        let converter = Converter::plain(sql_type);
        if let Ok(text) = converted(&converter, &cell) {
            prop_assert_eq!(converted(&converter, &text), Ok(text));
        }
    }
}
