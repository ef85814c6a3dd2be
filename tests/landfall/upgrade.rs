//! A site that release 0.1.0 left opens whole. `tests/fixtures/format-1/README.md` lists its loads.

use crate::samples::zip;
use crate::site::{ID_AND_N, NOTHING, Site, files_in, finish, on_both};
use serde_json::Value;
use std::path::{Path, PathBuf};

const LOADS: u32 = 22;

fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    folder.join(name)
}

/// A text of the fixture that depends on the kind of database.
fn recorded(site: &Site, name: &str) -> String {
    let folder = match site.server {
        Some(_) => "server",
        None => "sqlite",
    };
    std::fs::read_to_string(fixture(folder).join(name)).unwrap()
}

fn restore(site: &Site) {
    let folder = fixture("site");
    for original in files_in(&folder) {
        let copy = site.path("").join(original.strip_prefix(&folder).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(original, copy).unwrap();
    }
    let mut database = site.connect();
    for statement in recorded(site, "dump.sql").split("\n\n") {
        database.execute(statement, &[]).expect(statement);
    }
}

/// A command that opens the ledger for writing, and changes no load.
const MIGRATING_COMMAND: &str = "prune --older-than 1000y";

fn format_version(site: &Site) -> String {
    let select = format!("SELECT version FROM {}", site.own("format"));
    site.rows(&select).join(", ")
}

/// Every row of the ledger, with however many columns it has.
fn ledger_rows(site: &Site) -> Vec<String> {
    let mut rows = Vec::new();
    for table in ["format", "loads", "sources", "errors", "corrections"] {
        rows.extend(site.rows(&format!("SELECT * FROM {}", site.own(table))));
    }
    rows
}

#[track_caller]
fn assert_reads_as_the_release_did(site: &Site) {
    let history = site.json("history --last 100", 0);
    assert_same_lines(&history, &recorded(site, "history.jsonl"));

    let mut errors = Vec::new();
    for load in 1..=LOADS {
        errors.extend(site.json(&format!("errors {load}"), 0));
    }
    assert_same_lines(&errors, &recorded(site, "errors.jsonl"));
}

/// Keys may have been added since, and none may have changed.
#[track_caller]
fn assert_same_lines(objects: &[Value], recorded: &str) {
    assert_eq!(objects.len(), recorded.lines().count());
    for (object, line) in objects.iter().zip(recorded.lines()) {
        let expected: Value = serde_json::from_str(line).unwrap();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(object.get(key), Some(value), "{key} of {line}");
        }
    }
}

on_both!(history_and_errors_read_the_same_before_and_after_the_migration);
fn history_and_errors_read_the_same_before_and_after_the_migration(site: &Site) {
    restore(site);
    assert_reads_as_the_release_did(site);
    assert_eq!(format_version(site), "1");

    site.run(MIGRATING_COMMAND, 0);
    assert_eq!(format_version(site), "2");
    assert_reads_as_the_release_did(site);
}

on_both!(reading_leaves_format_1_untouched);
fn reading_leaves_format_1_untouched(site: &Site) {
    restore(site);
    let before = ledger_rows(site);
    site.run("history", 0);
    site.run("errors 12 --csv", 0);
    site.run("scan", 0);
    site.run("check payments_1.csv", 1);
    site.run("sql orders_5.csv", 0);
    site.run("doctor", 0);
    site.run("history --read-only", 0);
    site.run("load --read-only", 2);
    site.run("commit 11 --read-only", 2);
    assert_eq!(ledger_rows(site), before);
}

/// A list knows a file by its stamp, and restoring gave each a new one. A real upgrade does not.
#[cfg(unix)]
fn record_the_new_stamps(site: &Site) {
    use std::os::unix::fs::MetadataExt;
    const NANOSECONDS: i64 = 1_000_000_000;
    for name in site.landing() {
        let file = site.path("landing").join(&name).metadata().unwrap();
        let stamp = serde_json::json!({
            "size": file.len(),
            "modified": file.mtime() * NANOSECONDS + file.mtime_nsec(),
            "changed": file.ctime() * NANOSECONDS + file.ctime_nsec(),
            "identity": file.ino(),
        });
        let sources = site.own("sources");
        site.sql(&format!(
            "UPDATE {sources} SET stamp = '{stamp}' WHERE name = '{name}'"
        ));
    }
}

#[cfg(unix)]
on_both!(the_waiting_files_are_listed_with_their_loads);
#[cfg(unix)]
fn the_waiting_files_are_listed_with_their_loads(site: &Site) {
    let expected = [
        "deliveries_1.csv committed",
        "notes_1.csv staged",
        "orders_5.csv staged",
        "payments_1.csv held",
        "stock_2.csv held",
        "stores_1.csv staged",
        "trips_1.csv held",
        "week_10.zip/parcels_north.csv committed",
        "week_10.zip/parcels_south.csv held",
    ];
    restore(site);
    record_the_new_stamps(site);
    let listed = || {
        let mut listed = site.scan();
        listed.sort();
        listed
    };
    assert_eq!(listed(), expected);
    site.run(MIGRATING_COMMAND, 0);
    assert_eq!(listed(), expected);
}

on_both!(a_staged_load_commits_with_its_raw_text);
fn a_staged_load_commits_with_its_raw_text(site: &Site) {
    restore(site);
    site.run("commit 11", 0);
    assert_eq!(format_version(site), "2");
    let rows = site.rows("SELECT id, total FROM orders WHERE etl_load_id = 11");
    assert_eq!(rows, ["6|60.35"]);
    let raw = site.rows("SELECT total FROM orders_raw WHERE etl_load_id = 11");
    assert_eq!(raw, ["60.35"]);
}

on_both!(a_load_with_an_edit_of_its_own_commits_as_it_was_staged);
fn a_load_with_an_edit_of_its_own_commits_as_it_was_staged(site: &Site) {
    restore(site);
    site.run("commit 2", 0);
    assert_eq!(
        site.rows("SELECT note FROM notes"),
        ["rather long", "short"]
    );
}

on_both!(a_load_by_an_entry_without_columns_commits);
fn a_load_by_an_entry_without_columns_commits(site: &Site) {
    restore(site);
    site.run("commit 17", 0);
    assert_eq!(
        site.rows("SELECT id, city FROM stores"),
        ["1|Linz", "2|Besançon"]
    );
}

on_both!(a_staged_load_notices_that_its_entry_has_changed);
fn a_staged_load_notices_that_its_entry_has_changed(site: &Site) {
    restore(site);
    let control = site.read("control.toml");
    site.write(
        "control.toml",
        control.replace("max_rejects = 1", "mode = 'replace'"),
    );
    site.says("commit 11", 1, "entry");
}

on_both!(a_load_held_for_rejects_commits_when_they_are_accepted);
fn a_load_held_for_rejects_commits_when_they_are_accepted(site: &Site) {
    restore(site);
    site.says("commit 12", 1, "--accept-rejects");
    site.run("commit 12 --accept-rejects", 0);
    assert_eq!(site.rows("SELECT id, amount FROM payments"), ["1|100"]);
    let rejects = site.archived_content("payments_1.load-12.rejects.csv");
    assert_eq!(rejects, b"id,amount\n2,lots\n");
}

on_both!(a_load_held_for_shrinking_needs_one_commit);
fn a_load_held_for_shrinking_needs_one_commit(site: &Site) {
    restore(site);
    site.run("commit 14", 0);
    assert_eq!(site.rows("SELECT part, on_hand FROM stock"), ["1|7", "2|8"]);
}

on_both!(a_load_held_with_a_question_stays_held);
fn a_load_held_with_a_question_stays_held(site: &Site) {
    restore(site);
    site.says("commit 16 --accept-rejects --again", 1, "date_order");
}

on_both!(a_correction_still_applies);
fn a_correction_still_applies(site: &Site) {
    restore(site);
    site.run("reload 4", 0);
    let rows = site.rows("SELECT id, pieces, etl_load_id FROM returns");
    assert_eq!(rows, ["1|2|23", "2|3|23"]);
}

on_both!(a_settled_date_order_still_applies);
fn a_settled_date_order_still_applies(site: &Site) {
    restore(site);
    site.land("visits_2.csv", "id,seen\n2,03/04/2026\n");
    site.run("load visits_2.csv", 0);
    assert_eq!(
        site.rows("SELECT seen FROM visits"),
        ["2026-03-25", "2026-04-03"]
    );
}

on_both!(old_loads_can_be_reloaded_and_undone);
fn old_loads_can_be_reloaded_and_undone(site: &Site) {
    restore(site);
    site.says("reload 7", 1, "superseded by load 8");
    site.run("reload 8", 0);
    site.run("reload 9", 0);
    site.says("undo 5", 0, "removed 2 rows");
    assert_eq!(
        site.rows("SELECT id, etl_load_id FROM orders"),
        ["3|23", "4|24"]
    );
}

on_both!(old_loads_count_as_duplicates_and_resends);
fn old_loads_count_as_duplicates_and_resends(site: &Site) {
    restore(site);
    site.land("orders_9.csv", site.archived_content("orders_2.csv"));
    site.says("load orders_9.csv", 1, "committed as orders_2.csv");
    site.land("orders_2.csv", "id,total\n3,31.00\n");
    site.says("load orders_2.csv", 1, "reload 8 --with");
}

on_both!(old_loads_count_in_the_order);
fn old_loads_count_in_the_order(site: &Site) {
    restore(site);
    site.run("reload 18", 1);
    site.land("rates_2.csv", "day,rate\n2026-03-01,2\n");
    site.says("load rates_2.csv", 1, "rates_3.csv");
    assert_eq!(site.rows("SELECT rate FROM rates"), ["3"]);
}

on_both!(a_half_committed_zip_is_finished);
fn a_half_committed_zip_is_finished(site: &Site) {
    restore(site);
    site.run("commit 21 --accept-rejects", 0);
    assert_eq!(site.rows("SELECT id FROM parcels"), ["1", "2"]);
    assert!(site.archived().contains(&"week_10.zip".to_owned()));
}

on_both!(a_half_committed_zip_that_is_sent_again_adds_only_the_other_half);
fn a_half_committed_zip_that_is_sent_again_adds_only_the_other_half(site: &Site) {
    restore(site);
    let members = [
        ("parcels_north.csv", "id,grams\n1,500\n"),
        ("parcels_south.csv", "id,grams\n2,750\n3,9000\n"),
    ];
    site.land("week_10.zip", zip(&members));
    site.run("load week_10.zip", 0);
    assert_eq!(site.rows("SELECT id FROM parcels"), ["1", "2", "3"]);
}

on_both!(a_plain_load_carries_on_where_the_release_stopped);
fn a_plain_load_carries_on_where_the_release_stopped(site: &Site) {
    restore(site);
    site.run("load", 1);
    let still_held = [
        "payments_1.csv",
        "stock_2.csv",
        "trips_1.csv",
        "week_10.zip",
    ];
    assert_eq!(site.landing(), still_held);
    assert_eq!(
        site.states().len(),
        LOADS as usize,
        "a file was staged again"
    );

    assert_eq!(
        site.archived_content("deliveries_1.csv"),
        b"id,boxes\n1,12\n"
    );
    assert_eq!(site.rows("SELECT id FROM deliveries"), ["1"]);
    assert_eq!(site.rows("SELECT id FROM parcels"), ["1"]);
    assert_eq!(site.rows("SELECT COUNT(*) FROM stock"), ["100"]);
}

on_both!(a_crash_in_the_migration_leaves_format_1_whole);
fn a_crash_in_the_migration_leaves_format_1_whole(site: &Site) {
    restore(site);
    let before = ledger_rows(site);
    site.crash(MIGRATING_COMMAND, "migrating");
    assert_eq!(ledger_rows(site), before);

    site.run("commit 11", 0);
    assert_eq!(format_version(site), "2");
}

on_both!(colleagues_who_start_at_once_migrate_once);
fn colleagues_who_start_at_once_migrate_once(site: &Site) {
    restore(site);
    let first = site.pause(MIGRATING_COMMAND, "migrating");
    let second = site.command("commit 11").spawn().unwrap();
    site.wait_for_log("waiting for");
    site.resume();
    finish(first, 0);
    finish(second, 0);
    assert_eq!(format_version(site), "2");
}

on_both!(a_newer_ledger_is_refused_untouched);
fn a_newer_ledger_is_refused_untouched(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.sql(&format!("UPDATE {} SET version = 3", site.own("format")));
    let before = ledger_rows(site);

    site.land("data_2.csv", "id,n\n2,6\n");
    for command in ["load", "history", "undo 1", MIGRATING_COMMAND] {
        site.says(command, 2, "format version 3");
    }
    assert_eq!(ledger_rows(site), before);
    assert_eq!(site.data("id"), ["1"]);
    assert_eq!(site.staging_tables(), NOTHING);
}

#[test]
fn a_migrated_ledger_has_the_columns_and_indexes_of_a_new_one() {
    let definitions = |site: &Site| {
        site.run(MIGRATING_COMMAND, 0);
        let columns = site.rows(
            "SELECT t.name, c.cid, c.name, c.type, c.\"notnull\", c.pk
            FROM sqlite_schema t, pragma_table_info(t.name) c
            WHERE t.name LIKE 'landfall%' AND t.name NOT LIKE 'landfall_stage%'",
        );
        let indexes = site.rows("SELECT sql FROM sqlite_schema WHERE name LIKE 'landfall_index%'");
        [columns, indexes].concat()
    };
    let migrated = Site::new();
    restore(&migrated);
    assert_eq!(definitions(&migrated), definitions(&Site::new()));
}
