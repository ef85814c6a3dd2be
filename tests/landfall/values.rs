//! Dates and numbers are read as they are meant, or asked about.

use crate::site::Site;

#[test]
fn the_entrys_century_applies_to_a_format_too() {
    let site = Site::new();
    let born = "{ name = 'born', type = 'date', format = '%d%m%y' }";
    site.entry(&["id int", born], "years_from = 1925");
    site.load("data_1.csv", "id,born\n1,160748\n2,231004\n");
    assert_eq!(site.data("born"), ["1948-07-16", "2004-10-23"]);
}

#[test]
fn a_columns_century_goes_before_the_entrys() {
    let site = Site::new();
    let due = "{ name = 'due', type = 'date', years_from = 2000 }";
    site.entry(&["born date", due], "years_from = 1925");
    site.load("data.csv", "born,due\n16/07/48,16/07/58\n");
    assert_eq!(site.data("born, due"), ["1948-07-16|2058-07-16"]);
}

#[test]
fn only_the_names_of_utc_are_read_as_zones() {
    let site = Site::new();
    let seen = "{ name = 'seen', type = 'datetimeoffset(0)', format = '%F %R %Z' }";
    site.entry(&["id int", seen], "");
    site.land(
        "data.csv",
        "id,seen\n1,2031-07-19 08:00 GMT\n2,2031-07-19 08:00 CET\n3,2031-07-19 08:00 UTC+2\n",
    );
    site.says("load --accept-rejects", 0, "2 rejected");
    assert_eq!(site.data("id"), ["1"]);
}

#[test]
fn several_currencies_load_only_if_the_entry_says_so() {
    let site = Site::new();
    site.entry(&["id int", "price money"], "");
    site.land("data.csv", "id,price\n1,$10\n2,£12\n");
    site.says("load --accept-rejects", 1, "mixed_currencies");

    site.entry(&["id int", "price money"], "mixed_currencies = true");
    site.run("load", 0);
    assert_eq!(site.data("price"), ["10", "12"]);
}

#[test]
fn proof_against_the_sites_date_order_is_asked_about() {
    let site = Site::new();
    site.configure("date_order = 'mdy'");
    site.entry(&["id int", "d date"], "");
    site.land("data.csv", "id,d\n1,04/07/2031\n2,19/07/2031\n");
    site.says("load --accept-rejects", 1, "date_order");
}

#[test]
fn proof_against_an_earlier_files_decimal_mark_is_asked_about() {
    let site = Site::new();
    site.entry(&["id int", "v float"], "");
    site.load("data_1.csv", "id;v\n1;1,5\n");
    site.land("data_2.csv", "id;v\n2;1.250\n3;2.5\n");
    site.says("load --accept-rejects", 1, "decimal_mark");
    assert_eq!(site.data("v"), ["1.5"]);
}

#[test]
fn a_stated_date_order_stands_against_the_file() {
    let site = Site::new();
    site.entry(&["id int", "d date"], "date_order = 'mdy'");
    site.land("data.csv", "id,d\n1,04/07/2031\n2,19/07/2031\n");
    site.run("load --accept-rejects", 0);
    assert_eq!(site.data("d"), ["2031-04-07"]);
}

#[test]
fn a_majority_among_both_orders_settles_nothing_for_later_files() {
    let site = Site::new();
    site.entry(&["id int", "d date"], "max_rejects = 1");
    site.load(
        "data_1.csv",
        "id,d\n1,19/07/2031\n2,20/07/2031\n3,07/21/2031\n",
    );
    site.land("data_2.csv", "id,d\n4,04/07/2031\n");
    site.says("load", 1, "date_order");
}
