use super::*;
use crate::control::Entry;
use crate::progress::Progress;
use crate::source::Source;

fn drafted(text: &str) -> Entry {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("feed_01.csv"), text).unwrap();
    draft::draft(
        &Source::file(folder.path().join("feed_01.csv")),
        &Entry::default(),
        &[],
        &Progress::default(),
    )
    .unwrap()
}

#[test]
fn a_draft_loses_nothing_and_leaves_room() {
    let cases: [(&[&str], &str); 17] = [
        (&["0", "1"], "int"),
        (&["123456789"], "bigint"),
        (&["00417", "5"], "nvarchar(20)"),
        (&["+436601234567"], "nvarchar(20)"),
        (&["40000000000000000017"], "nvarchar(50)"),
        (&["4", "4.6"], "decimal(12,2)"),
        (&["1.234,5", "7"], "decimal(12,2)"),
        (&["1,234"], "decimal(12,4)"),
        (&["3E-2", "1"], "float"),
        (&["5", "NA"], "int"),
        (&["yes", "NO"], "bit"),
        (&["19/07/2031", "2031-01-01"], "date"),
        (&["20310719", "20310720"], "date"),
        (&["2031-07-19 08:00:00.25"], "datetime2(3)"),
        (&["2031-07-19T08:00+02:00"], "datetimeoffset(0)"),
        (&["1.2.10", "1.3.11"], "nvarchar(20)"),
        (
            &["0a1b2c3d-0000-4000-8000-00000000beef"],
            "uniqueidentifier",
        ),
    ];
    for (cells, expected) in cases {
        let text: String = cells.iter().map(|cell| format!("1\t{cell}\n")).collect();
        assert_eq!(
            drafted(&format!("id\tvalue\n{text}")).columns[1]
                .sql_type
                .to_string(),
            expected,
            "{cells:?}"
        );
    }
}

#[test]
fn a_draft_has_plain_names_that_still_find_their_fields() {
    let entry = drafted("Order No.,%,etl_line,Order No\n1,2,3,4\n");
    assert_eq!(
        entry
            .columns
            .iter()
            .map(|column| column.name.as_str())
            .collect::<Vec<_>>(),
        ["Order_No", "column2", "source_etl_line", "Order_No_2"]
    );
    assert_eq!(
        (entry.table.as_str(), entry.pattern.as_str()),
        ("feed", "feed_[0-9]*.csv")
    );
}
