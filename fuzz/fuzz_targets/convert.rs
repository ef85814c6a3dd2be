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
    let (kind, round, other_way, pattern, cell) = input;
    let sql_type: SqlType = TYPES[usize::from(kind) % TYPES.len()].parse().unwrap();
    let format = pattern
        .filter(|_| sql_type.is_moment())
        .map(|epoch| if epoch { "%s" } else { "%d/%m/%Y %H:%M%z" }.into());
    let mut converter = Converter::new(
        sql_type,
        Rules {
            round,
            format,
            ..Rules::default()
        },
    )
    .unwrap();
    converter.follow(Conventions {
        date_order: other_way.then_some(DateOrder::Mdy),
        decimal_mark: other_way.then_some(DecimalMark::Comma),
    });
    if let Some(value) = converter
        .convert(cell, &mut Evidence::default())
        .ok()
        .filter(|value| !matches!(value, Value::Text("" | "\0")))
    {
        assert_eq!(
            Converter::plain(sql_type).convert(&value.spelled(sql_type), &mut Evidence::default()),
            Ok(value)
        );
    }
});
