//! Loads that remove much are held, and a commit lifts only the holds that were shown.

use crate::site::{ID_AND_N, Site, numbered, on_both};

const REPLACE: &str = "mode = 'replace'";
const BY_DAY: &str = "replace_by = ['day']";
const DAY_AND_N: &[&str] = &["day int", "n int"];

/// A file with this many rows for each of these days.
fn days(rows_by_day: &[(u32, u32)]) -> String {
    let mut text = "day,n\n".to_owned();
    for (day, rows) in rows_by_day {
        for n in 0..*rows {
            text += &format!("{day},{n}\n");
        }
    }
    text
}

on_both!(a_replacement_without_rows_is_held_until_the_entry_allows_it);
fn a_replacement_without_rows_is_held_until_the_entry_allows_it(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.load("data_1.csv", numbered(0..500));
    for empty in ["", "id,n\n"] {
        site.land("data_2.csv", empty);
        site.run("load", 1);
    }
    site.says("commit last", 1, "allow_empty");
    assert_eq!(site.data("COUNT(*)"), ["500"]);
}

on_both!(a_shrinking_replacement_goes_ahead_with_one_commit);
fn a_shrinking_replacement_goes_ahead_with_one_commit(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.load("data_1.csv", numbered(0..500));
    site.land("data_2.csv", numbered(0..249));
    site.says("load", 1, "replace 500 rows with 249");
    site.run("commit last", 0);
    assert_eq!(site.data("COUNT(*)"), ["249"]);
}

on_both!(a_stray_row_does_not_wipe_its_value);
fn a_stray_row_does_not_wipe_its_value(site: &Site) {
    site.entry(DAY_AND_N, BY_DAY);
    site.load("data_1.csv", days(&[(1, 140), (2, 900)]));
    site.land("data_2.csv", days(&[(1, 2), (3, 900)]));
    site.says("load", 1, "140");
    assert_eq!(site.data("COUNT(*)"), ["1040"]);
    site.run("commit last", 0);
    assert_eq!(site.data("COUNT(*)"), ["1802"]);
}

on_both!(many_small_values_do_not_shrink_their_table_unasked);
fn many_small_values_do_not_shrink_their_table_unasked(site: &Site) {
    site.entry(DAY_AND_N, BY_DAY);
    site.load("data_1.csv", days(&[(1, 60), (2, 60), (3, 60)]));
    site.land("data_2.csv", days(&[(1, 1), (2, 1), (3, 1)]));
    site.says("load", 1, "180");
    assert_eq!(site.data("COUNT(*)"), ["180"]);
}

on_both!(a_small_value_may_shrink_and_a_large_one_may_lose_half);
fn a_small_value_may_shrink_and_a_large_one_may_lose_half(site: &Site) {
    site.entry(DAY_AND_N, BY_DAY);
    site.load("data_1.csv", days(&[(1, 99), (2, 200), (3, 500)]));
    site.load("data_2.csv", days(&[(1, 1)]));
    site.load("data_3.csv", days(&[(2, 100)]));
    assert_eq!(site.data("COUNT(*)"), ["601"]);
}

on_both!(consent_to_shrinking_is_no_consent_to_going_back);
fn consent_to_shrinking_is_no_consent_to_going_back(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.load("data_1.csv", numbered(0..400));
    site.land("data_2.csv", numbered(0..10));
    site.says("load", 1, "replace 400 rows with 10");

    // A colleague puts a later file in first.
    site.land("data_3.csv", numbered(1_000..1_400));
    site.run("stage data_3.csv", 1);
    site.run("commit 3", 0);

    site.says("commit 2", 1, "data_3.csv is already committed");
    assert_eq!(site.data("COUNT(*), MIN(id)"), ["400|1000"]);
    site.run("commit 2", 0);
    assert_eq!(site.data("COUNT(*), MIN(id)"), ["10|0"]);
}

on_both!(a_staged_load_that_has_come_to_shrink_its_table_is_held_once);
fn a_staged_load_that_has_come_to_shrink_its_table_is_held_once(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.load("data_1.csv", numbered(0..60));
    site.land("data_2.csv", numbered(0..50));
    site.run("stage", 0);

    site.sql("INSERT INTO data SELECT * FROM data");
    site.says("commit 2", 1, "replace 120 rows with 50");
    assert_eq!(site.data("COUNT(*)"), ["120"]);
    site.run("commit 2", 0);
    assert_eq!(site.data("COUNT(*)"), ["50"]);
}

on_both!(a_staged_load_that_has_fallen_behind_is_held_once);
fn a_staged_load_that_has_fallen_behind_is_held_once(site: &Site) {
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    site.land("data_2.csv", "id,n\n1,2\n");
    site.run("stage", 0);
    site.land("data_1.csv", "id,n\n1,x\n");
    site.run("stage data_1.csv", 1);

    site.says("commit 1", 1, "data_1.csv comes first");
    site.run("commit 1", 0);
    assert_eq!(site.data("n"), ["2"]);
}

on_both!(consent_to_overwriting_one_later_file_is_no_consent_for_another);
fn consent_to_overwriting_one_later_file_is_no_consent_for_another(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.load("data_2.csv", "id,n\n1,2\n");
    site.land("data_1.csv", "id,n\n1,1\n");
    site.says("load", 1, "data_2.csv is already committed");

    site.land("data_3.csv", "id,n\n1,3\n");
    site.run("stage data_3.csv", 1);
    site.run("commit 3", 0);

    site.says("commit 2", 1, "data_3.csv is already committed");
    assert_eq!(site.data("n"), ["3"]);
}

on_both!(accepting_rejects_lifts_no_hold_that_came_later);
fn accepting_rejects_lifts_no_hold_that_came_later(site: &Site) {
    site.entry(ID_AND_N, REPLACE);
    site.land("data_1.csv", "id,n\n1,1\n2,x\n");
    site.says("load", 1, "1 rejected");
    site.land("data_2.csv", "id,n\n1,2\n");
    site.run("stage data_2.csv", 1);
    site.run("commit 2", 0);

    site.says(
        "commit 1 --accept-rejects",
        1,
        "data_2.csv is already committed",
    );
    assert_eq!(site.data("n"), ["2"]);
}

on_both!(staged_mended_rejects_whose_load_has_gone_are_held_once);
fn staged_mended_rejects_whose_load_has_gone_are_held_once(site: &Site) {
    site.entry(ID_AND_N, "max_rejects = 1");
    site.load("data_1.csv", "id,n\n1,5\n2,x\n");
    site.land("data_1.load-1.rejects.csv", "id,n\n2,6\n");
    site.run("stage", 0);
    site.run("undo 1", 0);

    site.says("commit 2", 1, "load 1, which is undone");
    site.run("commit 2", 0);
    assert_eq!(site.data("id"), ["2"]);
}

on_both!(a_small_value_that_shrinks_is_seen_among_many_that_lose_more_rows);
fn a_small_value_that_shrinks_is_seen_among_many_that_lose_more_rows(site: &Site) {
    let file = |large, small| {
        let mut rows_by_day = Vec::from_iter((1..=101).map(|day| (day, large)));
        rows_by_day.push((999, small));
        days(&rows_by_day)
    };
    site.entry(DAY_AND_N, BY_DAY);
    site.load("data_1.csv", file(200, 100));
    site.land("data_2.csv", file(120, 40));
    site.says("load", 1, "the 100 rows of one day with 40");
}
