//! Whatever a type accepts, it accepts unchanged in its own spelling.
#![no_main]

use landfall::convert::{
    Conventions, Converter, DateOrder, DecimalMark, Evidence, Rules, SqlType, Value,
};

const TYPES: [&str; 14] = [
    "bit",
    "int",
    "bigint",
    "decimal(38,10)",
    "decimal(5,5)",
    "money",
    "float",
    "date",
    "time(3)",
    "smalldatetime",
    "datetime",
    "datetimeoffset(7)",
    "uniqueidentifier",
    "nvarchar(3)",
];

libfuzzer_sys::fuzz_target!(|input: (u8, bool, bool, Option<bool>, &str)| {
    let (type_number, round, other_conventions, epoch_format, cell) = input;
    let type_name = TYPES[usize::from(type_number) % TYPES.len()];
    let sql_type: SqlType = type_name.parse().unwrap();
    let rules = Rules {
        round,
        format: format_for(sql_type, epoch_format),
        ..Rules::default()
    };
    let mut converter = Converter::new(sql_type, rules).unwrap();
    converter.follow(conventions(other_conventions));
    check(&converter, sql_type, cell);
});

fn check(converter: &Converter, sql_type: SqlType, cell: &str) {
    let Ok(value) = converter.convert(cell, &mut Evidence::default()) else {
        return;
    };
    // In a file, these two texts stand for NULL and for the empty text.
    if matches!(value, Value::Text("" | "\0")) {
        return;
    }
    let spelled = value.spelled(sql_type);
    let plain = Converter::plain(sql_type);
    assert_eq!(plain.convert(&spelled, &mut Evidence::default()), Ok(value));
}

/// No format, seconds since 1970, or a pattern. Only dates and times take one.
fn format_for(sql_type: SqlType, epoch_format: Option<bool>) -> Option<String> {
    if !sql_type.is_moment() {
        return None;
    }
    let format = if epoch_format? {
        "%s"
    } else {
        "%d/%m/%Y %H:%M%z"
    };
    Some(format.into())
}

fn conventions(other_conventions: bool) -> Conventions {
    if !other_conventions {
        return Conventions::default();
    }
    Conventions {
        date_order: Some(DateOrder::Mdy),
        decimal_mark: Some(DecimalMark::Comma),
    }
}
