//! Pairs and sets of names, with the order that a careful person gives them.

use super::Timeline;
use crate::convert::DateOrder;
use std::cmp::Ordering;

fn compare(a: &str, b: &str, stated: Option<DateOrder>, earlier: &[&str]) -> Option<Ordering> {
    let mut timeline = Timeline::new(stated, 2027);
    let a = timeline.read(a);
    let b = timeline.read(b);
    timeline.settle(&Vec::from_iter(earlier.iter().map(|name| name.to_string())));
    timeline.compare(&a, &b)
}

fn check_older_first(stated: Option<DateOrder>, pairs: &[(&str, &str)]) {
    for (older, newer) in pairs {
        let forwards = compare(older, newer, stated, &[]);
        assert_eq!(forwards, Some(Ordering::Less), "{older} {newer}");
        let backwards = compare(newer, older, stated, &[]);
        assert_eq!(backwards, Some(Ordering::Greater), "{older} {newer}");
    }
}

/// The names oldest first, or `None` if their order is open.
fn sort(names: &[String]) -> Option<Vec<String>> {
    let mut timeline = Timeline::new(None, 2027);
    let deliveries = Vec::from_iter(names.iter().map(|name| timeline.read(name)));
    let sorted = timeline.sort(&deliveries).ok()?;
    Some(sorted.iter().map(|index| names[*index].clone()).collect())
}

/// The twelve months, each in place of the `{}` of `frame`.
fn months(frame: &str) -> Vec<String> {
    let months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(' ');
    months.map(|month| frame.replace("{}", month)).collect()
}

#[test]
fn names_go_by_their_dates_in_any_usual_spelling_and_else_by_name() {
    check_older_first(
        None,
        &[
            ("a_31-01-2026.csv", "a_01-02-2026.csv"),
            ("a_01.31.2026.csv", "a_02.01.2026.csv"),
            ("a_12312026.csv", "a_01012027.csv"),
            ("a_311220262359.csv", "a_010120270001.csv"),
            ("a_2026-3-9.csv", "a_2026-03-10.csv"),
            ("a_20261231.csv", "a_2027-01-01.csv"),
            ("a_20260309_0930.csv", "a_20260309_1405.csv"),
            ("a_Mar_2026.csv", "a_Apr_2026.csv"),
            ("aDecember2026.csv", "aJanuary2027.csv"),
            ("a_2026_Sept.csv", "a_2026_OCT.csv"),
            ("a_28Feb2026.csv", "a_01Mar2026.csv"),
            ("a March 31st, 2026.csv", "a April 1st, 2026.csv"),
            ("a_31-Dec-26.csv", "a_01-Jan-27.csv"),
            ("a_31-12-26.csv", "a_01-01-27.csv"),
            ("a_260131.csv", "a_260201.csv"),
            ("a_202612.csv", "a_202701.csv"),
            ("a_12-2026.csv", "a_01-2027.csv"),
            ("a_Q4_2026.csv", "a_Q1_2027.csv"),
            ("a_jan.csv", "a_feb.csv"),
            ("us_20260308.csv", "eu_20260309.csv"),
            ("w_31-01-2026.zip/a.csv", "w_01-02-2026.zip/a.csv"),
            ("w_9.zip/a_20260101.csv", "w_1.zip/a_20260102.csv"),
            ("a_01-02-2026.csv", "a_02-02-2026.csv"),
            ("a_2.csv", "A_10.csv"),
            ("a_100126.csv", "a_100217.csv"),
            ("é_20260309.csv", "é_20260309 (1).csv"),
        ],
    );
}

#[test]
fn an_order_that_depends_on_the_reading_needs_proof_or_a_setting() {
    use DateOrder::{Dmy, Mdy};
    let cases: [(Option<DateOrder>, &[&str], Option<Ordering>); 5] = [
        (None, &[], None),
        (Some(Dmy), &[], Some(Ordering::Less)),
        (Some(Mdy), &[], Some(Ordering::Greater)),
        (None, &["a_31-12-2025.csv"], Some(Ordering::Less)),
        (Some(Dmy), &["a_12-31-2025.csv"], Some(Ordering::Greater)),
    ];
    for (stated, earlier, expected) in cases {
        let found = compare("a_02-01-2026.csv", "a_01-02-2026.csv", stated, earlier);
        assert_eq!(found, expected, "{stated:?} {earlier:?}");
    }
}

#[test]
fn one_name_among_many_proves_the_reading_for_all() {
    let mut timeline = Timeline::new(None, 2027);
    let deliveries = ["01-02-2026", "02-01-2026"].map(|name| timeline.read(name));
    assert_eq!(timeline.sort(&deliveries), Err([1, 0]));
    timeline.read("13-01-2026");
    assert_eq!(timeline.sort(&deliveries), Ok(vec![1, 0]));
}

#[test]
fn times_order_the_files_of_one_day() {
    check_older_first(
        None,
        &[
            ("o_20260309060000.csv", "o_20260309180000.csv"),
            ("o_202603090600.csv", "o_202603091800.csv"),
            ("o_20260309060000 (1).csv", "o_20260309180000.csv"),
            ("o_20260309060000001.csv", "o_20260309060000120.csv"),
            ("o_090320260600.csv", "o_090320261800.csv"),
            ("us_20260309T0930.csv", "eu_20260309T1000.csv"),
            ("o_2026-03-09 09-30-00.csv", "o_2026-03-09 10-00-00.csv"),
            ("o_2026-03-09 9.00 AM.csv", "o_2026-03-09 1.00 PM.csv"),
            ("o_2026-03-09 12.30 AM.csv", "o_2026-03-09 1.00 AM.csv"),
            ("o_2026-03-09 12.30 p.m..csv", "o_2026-03-09 1.00 p.m..csv"),
            ("9am_2026-03-09.csv", "1pm_2026-03-09.csv"),
            (
                "o_01-01-2026_to_31-01-2026.csv",
                "o_01-01-2026_to_01-02-2026.csv",
            ),
        ],
    );
}

#[test]
fn a_member_goes_by_its_own_date_only_if_that_says_as_much() {
    check_older_first(
        None,
        &[
            ("s_20261231.xlsx/December", "s_20270102.xlsx/January"),
            ("s_20260301.xlsx/March", "s_20260302.xlsx/January"),
            ("s_20260301.xlsx/March", "s_20260301 (1).xlsx/January"),
            ("s_2026.xlsx/March", "s_2027.xlsx/January"),
            ("s_2026.xlsx/January", "s_2026.xlsx/December"),
            ("s_1.xlsx/March", "s_2.xlsx/January"),
            (
                "e_31-03-2026.zip/o_202603.csv",
                "e_01-04-2026.zip/o_202603.csv",
            ),
            (
                "e_31-03-2026.zip/o_20260330.csv",
                "e_01-04-2026.zip/o_20260330.csv",
            ),
            (
                "e_20260402.zip/o_20260330.csv",
                "e_20260401.zip/o_20260331.csv",
            ),
            ("e_20260401.zip/o_999999.csv", "e_20260402.zip/o_000001.csv"),
            ("e.zip/31-03-2026/o.csv", "e.zip/01-04-2026/o.csv"),
        ],
    );
}

#[test]
fn an_evening_time_is_not_a_year() {
    check_older_first(
        None,
        &[
            ("o_09-03-26_2030.csv", "o_13-03-26_0600.csv"),
            ("o_09_03_26_2026.csv", "o_13_03_26_0600.csv"),
            ("o_09Mar26_2030.csv", "o_13Mar26_0600.csv"),
            ("o_250604 20-27-00.csv", "o_250821 21-02-25.csv"),
            ("o_31Dec_22-30.csv", "o_01Jan_21-00.csv"),
            ("o_31Dec_2000.csv", "o_01Jan_0600.csv"),
            ("o_12_31-03-2026.csv", "o_12_01-04-2026.csv"),
            ("o_2001_31-03-2026.csv", "o_2001_01-04-2026.csv"),
        ],
    );
}

#[test]
fn an_evening_time_is_not_a_year_with_the_month_first() {
    check_older_first(
        Some(DateOrder::Mdy),
        &[
            ("o_03-31-26_2000.csv", "o_04-01-26_2000.csv"),
            ("o_12-31-26_2026.csv", "o_01-01-27_2026.csv"),
        ],
    );
}

#[test]
fn periods_go_by_their_years_first() {
    check_older_first(
        None,
        &[
            ("o_Q4_26", "o_Q1_27"),
            ("o_4Q26", "o_1Q27"),
            ("o_H2_26", "o_H1_27"),
            ("o_Dec_26", "o_Jan_27"),
            ("o_W52_26", "o_W01_27"),
            ("o_Q4_FY26", "o_Q1_FY27"),
            ("o_Q4FY2026-27", "o_Q1FY2027-28"),
            ("o_P12_FY26", "o_P01_FY27"),
            ("o_Mar_FY26", "o_Feb_FY27"),
            ("2026_sales_Mar", "2027_sales_Feb"),
        ],
    );
}

#[test]
fn close_dates_without_a_year_take_the_shorter_way_round() {
    check_older_first(
        None,
        &[
            ("o_31Dec", "o_01Jan"),
            ("o_Nov", "o_Feb"),
            ("o_Mar", "o_Jul"),
            ("o_W52", "o_W01"),
            ("o_Q4", "o_Q1"),
        ],
    );
}

#[test]
fn numbers_stay_in_natural_order() {
    check_older_first(
        None,
        &[
            ("o_0101", "o_1231"),
            ("o_202612", "o_202613"),
            ("o_v1.2.26", "o_v1.3.21"),
            ("o_1.2.10", "o_1.3.0"),
            ("o_0309_2000", "o_0310_1930"),
            ("o_20260309_0059", "o_20260309_0060"),
            ("o_20260309_9999", "o_20260309_10000"),
        ],
    );
}

#[test]
fn a_resend_follows_its_original() {
    check_older_first(
        None,
        &[
            ("o_20260310.csv", "o_20260310-2.csv"),
            ("o_20260310.csv", "o_20260310_2.csv"),
            ("o_20260310.csv", "o_20260310_v2.csv"),
            ("o_20260310.csv", "o_20260310 (1).csv"),
            ("20260310.csv", "20260310-2.csv"),
            ("o_20260310_0600.csv", "o_20260310_0600-2.csv"),
            ("o_2026-03.csv", "o_2026-03 (1).csv"),
            ("a.csv", "a-2.csv"),
            ("a.zip/x.csv", "a-2.zip/x.csv"),
        ],
    );
}

#[test]
fn an_order_that_the_names_do_not_give_is_open() {
    for (one, other) in [
        ("o_Jan", "o_Aug"),
        ("o_01Mar", "o_01Oct"),
        ("o_March", "o_April_2026"),
        ("o_Jan_26", "o_Dec_26"),
        ("o_Jan_FY26", "o_Dec_FY26"),
        ("o_0100_Jan", "o_0111_Dec"),
        (
            "e_02-01-2026.zip/o_202601.csv",
            "e_01-02-2026.zip/o_202601.csv",
        ),
    ] {
        assert_eq!(compare(one, other, None, &[]), None, "{one} {other}");
    }
}

#[test]
fn months_that_go_right_round_the_year_are_not_sorted() {
    let mut names = months("o_{}.csv");
    let mut random = fastrand::Rng::with_seed(13);
    names.extend(months("o_15{}.csv"));
    names.extend(months("o_28{}.csv"));
    for _ in 0..50 {
        assert_eq!(sort(&names), None, "{names:?}");
        random.shuffle(&mut names);
    }
}

#[test]
fn the_monthly_sheets_of_workbooks_keep_their_order() {
    let older = months("s_31-12-2026.xlsx/{}");
    let newer = months("s_02-01-2027.xlsx/{}");
    let by_name = [newer.clone(), older.clone()].concat();
    assert_eq!(sort(&by_name), Some([older, newer].concat()));
}

#[test]
fn a_number_that_many_months_share_is_their_year() {
    let expected = months("o_{}_26.csv");
    let mut by_name = expected.clone();
    by_name.sort();
    assert_eq!(sort(&by_name), Some(expected));
}

#[test]
fn a_committed_copy_holds_up_only_a_name_that_identifies_its_delivery() {
    for (waiting, committed, expected) in [
        ("stock.csv", "stock (1).csv", Ordering::Equal),
        ("stock (1).csv", "stock (2).csv.gz", Ordering::Equal),
        (
            "stock.xlsx/Sheet1",
            "stock (1).xlsx/Sheet1",
            Ordering::Equal,
        ),
        ("stock.zip/a.csv", "stock (1).zip/a.csv", Ordering::Equal),
        ("stock.zip/a_7.csv", "stock (1).zip/a_7.csv", Ordering::Less),
        ("o_0309.csv", "o_0309 (1).csv", Ordering::Less),
        ("o_March.csv", "o_March (1).csv", Ordering::Less),
    ] {
        let mut timeline = Timeline::new(None, 2027);
        let own = timeline.read(waiting);
        let other = timeline.read(committed);
        let found = timeline.compare_with_commit(&own, &other);
        assert_eq!(found, Some(expected), "{waiting} {committed}");
    }
}

#[test]
fn random_ids_and_dates_without_a_year_have_no_series() {
    for (name, expected) in [
        ("o_3f2a11bc-2026-4b03-9dec-5e1f20260309.csv", false),
        ("o_9e107d9d372bb20260309d3542a419d6.csv", false),
        ("o_March.csv", false),
        ("o_3f2a11bc-2026-4b03-9dec-5e1f20260309_7.csv", true),
        ("o_9e107d9d372bb6826bd81d3542a419d6_20260309.csv", true),
        ("stock.csv", true),
    ] {
        let delivery = Timeline::new(None, 2027).read(name);
        assert_eq!(delivery.has_series(), expected, "{name}");
    }
}
