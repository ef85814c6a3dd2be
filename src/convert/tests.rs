use super::*;
use proptest::prelude::*;

fn converted(converter: &Converter, cell: &str) -> Result<String, Cause> {
    let value = converter.convert(cell, &mut Evidence::default())?;
    Ok(if value == Value::Null {
        "NULL".into()
    } else {
        value.spelled(converter.sql_type)
    })
}

#[track_caller]
fn check_with(sql_type: &str, rules: Rules, cases: &[(&str, Result<&str, Cause>)]) {
    let converter = Converter::new(sql_type.parse().unwrap(), rules).unwrap();
    for (cell, expected) in cases {
        assert_eq!(
            converted(&converter, cell),
            expected.map(str::to_owned),
            "{cell:?} as {sql_type}"
        );
    }
}

#[track_caller]
fn check(sql_type: &str, cases: &[(&str, Result<&str, Cause>)]) {
    check_with(sql_type, Rules::default(), cases);
}

#[test]
fn integers_keep_their_ranges() {
    check(
        "tinyint",
        &[
            ("255", Ok("255")),
            ("256", Err(Cause::Range)),
            ("-1", Err(Cause::Range)),
            (" ", Ok("NULL")),
            ("null", Ok("NULL")),
        ],
    );
    check(
        "bigint",
        &[
            ("-9223372036854775808", Ok("-9223372036854775808")),
            ("9223372036854775808", Err(Cause::Range)),
        ],
    );
    check(
        "int",
        &[
            ("5.0", Ok("5")),
            ("4.6", Err(Cause::Decimals)),
            ("1e3", Ok("1000")),
            ("1e999", Err(Cause::Range)),
            ("1,234", Ok("1234")),
        ],
    );
    check(
        "int",
        &[
            ("-", Err(Cause::NotNumber)),
            (".", Err(Cause::NotNumber)),
            ("1,2", Err(Cause::NotNumber)),
            ("--1", Err(Cause::NotNumber)),
        ],
    );
}

#[test]
fn decimals_are_exact_or_rejected() {
    let most = "9".repeat(38);
    check(
        "decimal(38,0)",
        &[
            (&most, Ok(&most)),
            (&format!("1{}", "0".repeat(38)), Err(Cause::Range)),
        ],
    );
    check(
        "decimal(38,0)",
        &[
            (&format!("{most}.000"), Ok(&most)),
            (&format!("{most}.001"), Err(Cause::Decimals)),
        ],
    );
    check(
        "decimal(5,2)",
        &[
            ("1.005", Err(Cause::Decimals)),
            ("2.500", Ok("2.50")),
            ("1000", Err(Cause::Range)),
            (".5", Ok("0.50")),
        ],
    );
    check(
        "money",
        &[
            ("-922337203685477.5808", Ok("-922337203685477.5808")),
            ("922337203685477.5808", Err(Cause::Range)),
        ],
    );
    let round = Rules {
        round: true,
        ..Rules::default()
    };
    check_with(
        "decimal(5,2)",
        round,
        &[
            ("1.005", Ok("1.01")),
            ("-1.005", Ok("-1.01")),
            ("999.995", Err(Cause::Range)),
            ("1e-60", Ok("0.00")),
        ],
    );
}

#[test]
fn money_is_read_as_ledgers_write_it() {
    let good = [
        "-1234.50",
        "$-1,234.50",
        "-$1,234.50",
        "(1,234.50)",
        "($1,234.50)",
        "1 234.50-",
        "−1'234.5 CHF",
        "-1.2345E3",
    ];
    check("decimal(9,2)", &good.map(|cell| (cell, Ok("-1234.50"))));
    let bad = [
        "12 apples",
        "1,23.4",
        "(5",
        "5%",
        "$5€",
        "1 2",
        "0,123.5",
        "1.2.3",
        "NaN",
        "-(5)",
    ];
    check(
        "decimal(9,2)",
        &bad.map(|cell| (cell, Err(Cause::NotNumber))),
    );
}

#[test]
fn floats_stay_within_sql_servers_range() {
    check(
        "float",
        &[
            ("0.1", Ok("0.1")),
            ("1e309", Err(Cause::Range)),
            ("1e-320", Err(Cause::Range)),
            ("inf", Err(Cause::NotNumber)),
        ],
    );
    check(
        "real",
        &[
            ("0.1", Ok("0.1")),
            ("3.5e38", Err(Cause::Range)),
            ("-0", Ok("0.0")),
        ],
    );
}

#[test]
fn dates_are_read_in_their_usual_spellings() {
    let spellings = [
        "2031-03-09",
        "20310309",
        "2031/3/9",
        "09-Mar-2031",
        "9 MARCH 31",
        "March 9th, 2031",
        "09MAR2031",
        "9.3.2031",
        "9. März 2031",
        "Sunday, March 9, 2031",
        "Sun, 09 Mar 2031",
        "2031-03-09T00:00:00Z",
        "2031-Mar-09",
        "Mar  9 2031 12:00AM",
    ];
    check("date", &spellings.map(|cell| (cell, Ok("2031-03-09"))));
    check(
        "date",
        &[
            "2031-02-30",
            "March 2031",
            "9/3",
            "1/2-2031",
            "14:05",
            "9/3/203",
        ]
        .map(|cell| (cell, Err(Cause::NotDate))),
    );
    check(
        "date",
        &[
            ("9/3/50", Ok("1950-03-09")),
            ("2031-03-09 14:05", Err(Cause::TimeOfDay)),
            ("0000-01-01", Err(Cause::Range)),
        ],
    );
    let times = [
        "9/3/2031 2:05 PM",
        "20310309140500",
        "20310309T140500",
        "Sun Mar 9 14:05:00 2031",
        "2031-03-09 14:05:00.000",
    ];
    check(
        "datetime2(0)",
        &times.map(|cell| (cell, Ok("2031-03-09 14:05:00"))),
    );
}

#[test]
fn times_lose_nothing_unasked() {
    check(
        "time(3)",
        &[
            ("12:00:00.5 am", Ok("00:00:00.500")),
            ("1:02:03.0004", Err(Cause::Fraction)),
            ("24:00", Err(Cause::NotDate)),
        ],
    );
    check(
        "datetime2(7)",
        &[
            ("2031-03-09 01:02:03.12345678", Err(Cause::Fraction)),
            ("2031-03-09 01:02+01:00", Err(Cause::Offset)),
        ],
    );
    check(
        "smalldatetime",
        &[
            ("2079-06-07", Err(Cause::Range)),
            ("2031-03-09 01:02:03", Err(Cause::Fraction)),
        ],
    );
    check(
        "datetimeoffset(0)",
        &[
            ("2031-03-09 01:02 -0530", Ok("2031-03-09 01:02:00-05:30")),
            ("0001-01-01 00:00+01", Err(Cause::Range)),
        ],
    );
    check(
        "datetime",
        &[
            ("2031-03-09 23:59:59.999", Ok("2031-03-10 00:00:00")),
            ("2031-03-09 00:00:00.995", Ok("2031-03-09 00:00:00.997")),
        ],
    );
    check(
        "datetime",
        &[
            ("1752-12-31", Err(Cause::Range)),
            ("9999-12-31 23:59:59.999", Err(Cause::Range)),
        ],
    );
    check_with(
        "time(0)",
        Rules {
            round: true,
            ..Rules::default()
        },
        &[
            ("01:02:03.5", Ok("01:02:04")),
            ("23:59:59.9", Err(Cause::Range)),
        ],
    );
}

#[test]
fn a_pattern_is_followed_to_the_letter() {
    let format = |pattern: &str| Rules {
        format: Some(pattern.into()),
        ..Rules::default()
    };
    check_with(
        "date",
        format("%m/%d/%Y"),
        &[
            ("04/07/2031", Ok("2031-04-07")),
            ("04/07/31", Err(Cause::NotDate)),
        ],
    );
    check_with("date", format("%b-%y"), &[("Oct-55", Ok("1955-10-01"))]);
}

#[test]
fn text_is_measured_as_the_column_measures_it() {
    check(
        "nvarchar(5)",
        &[
            ("ééééé", Ok("ééééé")),
            ("abcd😀", Err(Cause::TooLong)),
            (" a ", Ok(" a ")),
            ("NULL", Ok("NULL")),
            ("\0", Ok("")),
        ],
    );
    let code_page = |number| Rules {
        charset: Charset::of_code_page(number),
        ..Rules::default()
    };
    check_with(
        "varchar(2)",
        code_page(1252),
        &[("é€", Ok("é€")), ("水", Err(Cause::CodePage))],
    );
    check_with(
        "varchar(3)",
        code_page(932),
        &[("水a", Ok("水a")), ("水水", Err(Cause::TooLong))],
    );
    check_with(
        "varchar(2)",
        code_page(65001),
        &[("é", Ok("é")), ("水", Err(Cause::TooLong))],
    );
}

#[test]
fn bits_identifiers_and_bytes() {
    check(
        "bit",
        &[("Yes", Ok("1")), ("F", Ok("0")), ("7", Err(Cause::NotBit))],
    );
    let id = "0a1b2c3d-0000-4000-8000-00000000beef";
    check(
        "uniqueidentifier",
        &[
            (&format!("{{{}}}", id.to_uppercase()), Ok(id)),
            (&format!("{id}0"), Err(Cause::NotGuid)),
        ],
    );
    check(
        "varbinary(2)",
        &[
            ("0xBEEF", Ok("BEEF")),
            ("abc", Err(Cause::NotHex)),
            ("010203", Err(Cause::TooLong)),
        ],
    );
}

#[test]
fn conventions_come_from_the_column_then_from_the_file() {
    let settled = |columns: &[(&str, &[&str])], semicolons| {
        let seen = columns.iter().map(|(sql_type, cells)| {
            let (converter, mut evidence) = (
                Converter::plain(sql_type.parse().unwrap()),
                Evidence::default(),
            );
            cells
                .iter()
                .for_each(|cell| _ = converter.convert(cell, &mut evidence));
            (converter.sql_type, evidence)
        });
        let seen: Vec<_> = seen.collect();
        let columns: Vec<_> = seen
            .iter()
            .map(|(sql_type, evidence)| ("c", *sql_type, Conventions::default(), evidence))
            .collect();
        let (conventions, question) = settle(&columns, semicolons);
        question.map_or(Ok(conventions[0]), |question| Err(question.topic))
    };
    let month_first = Ok(Conventions {
        date_order: Some(DateOrder::Mdy),
        decimal_mark: None,
    });
    assert_eq!(
        settled(&[("date", &["04/07/2031", "04/19/2031"])], false),
        month_first
    );
    assert_eq!(
        settled(
            &[("date", &["04/07/2031"]), ("date", &["04/19/2031"])],
            false
        ),
        month_first
    );
    assert_eq!(
        settled(
            &[("date", &["04/07/2031", "04/19/2031", "19/04/2031"])],
            false
        ),
        Err(Topic::DateOrder)
    );
    assert_eq!(
        settled(&[("date", &["04/04/2031"])], false),
        Ok(Conventions::default())
    );
    assert_eq!(
        settled(&[("date", &["24-03-09"])], false),
        Err(Topic::YearPlace)
    );
    assert_eq!(
        settled(&[("date", &["24-03-09", "24-03-98"])], false)
            .unwrap()
            .date_order,
        Some(DateOrder::Dmy)
    );
    assert_eq!(
        settled(&[("float", &["1.234"])], false),
        Ok(Conventions::default())
    );
    assert_eq!(
        settled(&[("float", &["1.234"])], true),
        Err(Topic::DecimalMark)
    );
    assert_eq!(
        settled(&[("float", &["1,234"])], false),
        Err(Topic::DecimalMark)
    );
    assert_eq!(
        settled(&[("float", &["1.234", "2,5"])], true)
            .unwrap()
            .decimal_mark,
        Some(DecimalMark::Comma)
    );
}

#[test]
fn a_slip_in_a_type_names_the_nearest_word() {
    assert_eq!(
        "intger".parse::<SqlType>().unwrap_err(),
        "unknown type `intger`; did you mean `int`?"
    );
    assert!("nvarchar".parse::<SqlType>().is_err() && "decimal(3,4)".parse::<SqlType>().is_err());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_short_forms_agree_with_the_full_grammar(cell in "-?[0-9.]{0,20}", date in "[12][0-9]{3}-[01][0-9]-[0-3][0-9]( [0-2][0-9]:[0-6][0-9]:[0-6][0-9])?") {
        if let Some(plain) = number::plain(cell.as_bytes(), b'.') {
            prop_assert_eq!(Some(plain), number::decorated(&cell, DecimalMark::Dot));
        }
        prop_assert_eq!(moment::iso(date.as_bytes()), moment::spelled(&date, DateOrder::Dmy));
    }

    #[test]
    fn what_a_number_shows_does_not_depend_on_how_it_is_read(cell in "-?[0-9]{0,4}[.,][0-9]{0,4}([.,][0-9]{0,3})?") {
        for cell in [cell.as_str(), "11,", "11."] {
            let [dot, comma] = [DecimalMark::Dot, DecimalMark::Comma].map(|mark| {
                let (mut converter, mut evidence) = (Converter::plain(SqlType::Float), Evidence::default());
                converter.follow(Conventions { date_order: None, decimal_mark: Some(mark) });
                _ = converter.convert(cell, &mut evidence);
                format!("{evidence:?}")
            });
            prop_assert_eq!(dot, comma, "{}", cell);
        }
    }

    #[test]
    fn a_decimal_reads_back_as_it_was_written(units in -(10i128.pow(38) - 1)..10i128.pow(38), scale in 0u8..=38) {
        let sql_type = SqlType::Decimal { precision: 38, scale };
        let text = Value::Decimal { units, scale }.spelled(sql_type);
        prop_assert_eq!(converted(&Converter::plain(sql_type), &text), Ok(text));
    }

    #[test]
    fn a_float_is_the_one_that_rust_parses(cell in "-?[1-9][0-9]{0,18}(\\.[0-9]{1,12})?(e-?[0-9]{1,2})?") {
        prop_assert_eq!(number::read(&cell, DecimalMark::Dot).unwrap().to_f64(), cell.parse::<f64>().unwrap());
    }

    #[test]
    fn what_is_accepted_is_accepted_again_in_its_own_spelling(cell in "[0-9:/., TZaApPmM+()$é−e-]{0,24}", name in prop::sample::select(&SqlType::NAMES[..17])) {
        let converter = Converter::plain(name.parse().unwrap());
        if let Ok(text) = converted(&converter, &cell) {
            prop_assert_eq!(converted(&converter, &text), Ok(text));
        }
    }
}
