//! Cells that an operator corrected. The console records them; here they go straight into the ledger.

use crate::site::{ID_AND_N, NOTHING, Site, on_both};

const WITH_A_BAD_CELL: &str = "id,n\n1,5\n2,six\n";

/// Records that `n` on line 3 of load 1's file reads 6 instead of `old_value`.
fn correct(site: &Site, old_value: &str) {
    let corrections = site.own("corrections");
    let sources = site.own("sources");
    site.sql(&format!(
        "INSERT INTO {corrections}
            (hash, line, column_name, old_value, new_value, corrected_by, corrected_at)
        SELECT hash, 3, 'n', '{old_value}', '6', 'ada@desk', '2026-03-09 08:00:00+00:00'
        FROM {sources} WHERE load_id = 1"
    ));
}

fn hold_and_correct(site: &Site, old_value: &str) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", WITH_A_BAD_CELL);
    site.run("load", 1);
    correct(site, old_value);
    site.run("discard 1", 0);
}

on_both!(a_correction_applies_to_the_next_staging);
fn a_correction_applies_to_the_next_staging(site: &Site) {
    hold_and_correct(site, "six");
    site.run("load", 0);
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
    assert_eq!(
        site.archived_content("data.csv"),
        WITH_A_BAD_CELL.as_bytes()
    );
}

on_both!(a_correction_of_another_value_is_not_applied);
fn a_correction_of_another_value_is_not_applied(site: &Site) {
    hold_and_correct(site, "seven");
    site.run("load", 1);
    assert_eq!(site.errors(), ["3 n"]);
    assert_eq!(site.data("id"), NOTHING);
}

on_both!(a_correction_does_not_follow_its_column_to_another_field);
fn a_correction_does_not_follow_its_column_to_another_field(site: &Site) {
    hold_and_correct(site, "six");
    let swapped = [
        "{ name = 'n', type = 'int', from = 'id' }",
        "{ name = 'word', type = 'varchar(9)', from = 'n' }",
    ];
    site.entry(&swapped, "");
    site.run("load", 0);
    assert_eq!(site.data("n, word"), ["1|5", "2|six"]);
}

on_both!(a_correction_survives_other_files_of_the_same_name_and_size);
fn a_correction_survives_other_files_of_the_same_name_and_size(site: &Site) {
    hold_and_correct(site, "six");
    for word in ["one", "two", "ten", "nil", "few"] {
        site.land("data.csv", WITH_A_BAD_CELL.replace("six", word));
        site.run("load", 1);
    }
    site.load("data.csv", "id,n\n8,5\n9,100\n");
    site.load("data.csv", WITH_A_BAD_CELL);
    assert_eq!(site.rows("SELECT n FROM data WHERE id = 2"), ["6"]);
}
