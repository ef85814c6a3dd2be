//! A snapshot of everything that Landfall stores.
//!
//! Ledgers outlive the program that wrote them. When this snapshot changes, either every stored
//! ledger still reads as it did, or the change needs a new format version and a migration.

use crate::samples::{STOCK_WORKBOOK, windows_1252, zip};
use crate::site::{ID_AND_N, Site, entry_text, numbered};
use regex::Regex;

const TABLES: [&str; 5] = ["format", "loads", "sources", "errors", "corrections"];

/// Columns whose values differ from run to run.
const VARYING: [&str; 5] = [
    "started_by",
    "committed_by",
    "stage_ms",
    "commit_ms",
    "stamp",
];

#[test]
fn what_is_stored_has_not_changed() {
    let site = Site::new();
    write_entries(&site);
    load_and_take_back(&site);
    load_other_kinds_of_file(&site);
    leave_loads_open(&site);

    let mut stored = site.rows("SELECT sql FROM sqlite_schema WHERE name LIKE 'landfall%'");
    for table in TABLES {
        stored.extend(rows_of(&site, table));
    }
    insta::assert_snapshot!(masked(&site, &stored.join("\n\n")));
}

fn write_entries(site: &Site) {
    let order_columns = [
        "{ name = 'id', type = 'int', nullable = false, from = ['No', 'Order'] }",
        "{ name = 'placed', type = 'date' }",
        "{ name = 'total', type = 'decimal(9,2)', round = true, nulls = ['-'] }",
        "{ name = 'shop', type = 'int', value = 7 }",
    ];
    let stock_columns = [
        "part varchar(9)",
        "on_hand int",
        "counted date",
        "value decimal(9,2)",
    ];
    let fixed_columns = ["{ name = 'id', type = 'int', width = 3 }"];
    let entries = [
        entry_text(
            "orders",
            &order_columns,
            "max_rejects = '50%'\nkeep_raw = true",
        ),
        entry_text(
            "stock",
            &stock_columns,
            "max_rejects = 1\nlineage = ['file', 'line']",
        ),
        entry_text("codes", &fixed_columns, "header = false"),
        entry_text(
            "rates",
            ID_AND_N,
            "replace_by = ['id']\nadd_new_columns = true",
        ),
        entry_text("parts", ID_AND_N, "mode = 'replace'"),
        entry_text("trips", &["began date"], ""),
        entry_text(
            "sums",
            ID_AND_N,
            "count_record = { at = 'last', field = 2 }",
        ),
        entry_text("logs", ID_AND_N, "after_sql = 'DELETE FROM nowhere'"),
    ];
    site.write("control.toml", entries.concat());
}

fn load_and_take_back(site: &Site) {
    let orders = "Übersicht\nNo;placed;total\n1;25.03.2026;1,50\n2;soon;2,50\n";
    site.load("orders_1.csv", windows_1252(orders));
    site.load(
        "orders_1.load-1.rejects.csv",
        "No;placed;total\n2;26.03.2026;2,50\n",
    );
    site.load("codes_1.txt", "001\n002\n");
    site.run("reload 3", 0);
    site.run("undo 4", 0);
}

fn load_other_kinds_of_file(site: &Site) {
    site.load("stock.xlsx", STOCK_WORKBOOK);
    site.load("week.zip", zip(&[("rates_2.csv", "id,n,city\n1,5,Graz\n")]));
    site.load("parts_2.csv", numbered(0..100));
}

fn leave_loads_open(site: &Site) {
    site.land("parts_1.csv", numbered(0..1));
    site.land("trips_1.csv", "began\n04/05/2026\n");
    site.land("sums_1.csv", "id,n\n1,5\nT,2\n");
    site.land("orders_2.csv", "No,colour\n3,red\n");
    site.land("logs_1.csv", "id,n\n1,5\n");
    site.run("load", 1);
    site.land("codes_2.txt", "003\n");
    site.run("stage codes_2.txt", 0);
}

/// Each row as a heading and a line for each column that is not NULL.
fn rows_of(site: &Site, table: &str) -> Vec<String> {
    let table = site.own(table);
    let mut database = site.connect();
    let columns = format!("SELECT name FROM pragma_table_info('{table}') ORDER BY cid");
    let columns = database.rows(&columns, &[]).unwrap();
    let rows = database
        .rows(&format!("SELECT * FROM {table}"), &[])
        .unwrap();

    let mut texts = Vec::new();
    for row in rows {
        let mut text = format!("-- {table}");
        for (index, column) in columns.iter().enumerate() {
            let column = column.text(0);
            let Some(value) = row.optional_text(index) else {
                continue;
            };
            if VARYING.contains(&column.as_str()) {
                text += &format!("\n{column}: {}", shape_of(&value));
            } else {
                text += &format!("\n{column}: {value}");
            }
        }
        texts.push(text);
    }
    texts
}

/// `value` with every number as 0, which keeps the keys of a stamp.
fn shape_of(value: &str) -> String {
    if value.contains('@') {
        return value.to_owned();
    }
    Regex::new("-?[0-9]+")
        .unwrap()
        .replace_all(value, "0")
        .into_owned()
}

fn masked(site: &Site, text: &str) -> String {
    let loads = site.own("loads");
    let user = &site.rows(&format!("SELECT started_by FROM {loads}"))[0];
    let text = text.replace(user, "[user]");
    let time = Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d").unwrap();
    let text = time.replace_all(&text, "[time]");
    let day_folder = Regex::new(r"\d{4}/\d\d/\d\d/").unwrap();
    day_folder.replace_all(&text, "[day]/").into_owned()
}
