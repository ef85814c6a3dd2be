//! Several files at a time on a server, with the outcome of one after another.

use crate::relay::through_a_relay;
use crate::site::{ID_AND_N, NOTHING, Site, finish, numbered, on_server, wait_for};
use std::sync::atomic::Ordering::SeqCst;

/// Enough for a file to be written ahead of its turn.
const ROWS: u32 = 40_000;

/// Lands `data_1.csv` and on. Each begins with the last id of the one before.
fn land_overlapping_files(site: &Site, files: u32) {
    for number in 1..=files {
        let first = (number - 1) * ROWS;
        let content = numbered(first..first + ROWS + 1);
        site.land(&format!("data_{number}.csv"), content);
    }
}

#[track_caller]
fn assert_four_files_are_loaded_once(site: &Site) {
    assert_eq!(site.data("COUNT(*)"), ["160004"]);
    assert_eq!(site.staging_tables(), NOTHING);
    assert_eq!(site.archived().len(), 4);
}

on_server!(files_are_written_at_once_and_checked_and_committed_in_order);
fn files_are_written_at_once_and_checked_and_committed_in_order(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int, etl_load_id int)");
    site.sql("CREATE TABLE seen (id int, loads int)");
    site.entry(
        ID_AND_N,
        "max_rejects = 1
        after_sql = 'INSERT INTO seen SELECT @load_id, COUNT(*) FROM landfall.loads'",
    );
    land_overlapping_files(site, 5);
    site.run("load", 0);

    let loads_begun_at_each_commit = site.rows("SELECT id, loads FROM seen");
    assert_eq!(
        loads_begun_at_each_commit,
        ["1|1", "2|4", "3|5", "4|5", "5|5"]
    );
    let rejected = site.rows("SELECT id, rows_rejected FROM landfall.loads");
    assert_eq!(rejected, ["1|0", "2|1", "3|1", "4|1", "5|1"]);
    let first_ids = site.rows("SELECT etl_load_id, MIN(id) FROM data GROUP BY etl_load_id");
    assert_eq!(
        first_ids,
        ["1|0", "2|40001", "3|80001", "4|120001", "5|160001"]
    );
    assert_eq!(site.data("COUNT(*)"), ["200001"]);
    assert_eq!(site.staging_tables(), NOTHING);
    assert_eq!(
        site.archived().len(),
        9,
        "five files and four rejects files"
    );
}

on_server!(rows_written_ahead_are_dropped_when_an_earlier_commit_changes_the_table);
fn rows_written_ahead_are_dropped_when_an_earlier_commit_changes_the_table(site: &Site) {
    site.entry(
        ID_AND_N,
        r#"after_sql = "IF @load_id = 2 EXEC('ALTER TABLE data ADD etl_line bigint')""#,
    );
    land_overlapping_files(site, 4);
    site.run("load", 0);

    assert_eq!(
        site.states(),
        [
            "committed",
            "committed",
            "discarded",
            "discarded",
            "committed",
            "committed"
        ]
    );
    let by_load = "SELECT etl_load_id, MIN(id), COUNT(etl_line) FROM data GROUP BY etl_load_id";
    assert_eq!(
        site.rows(by_load),
        ["1|0|0", "2|40000|0", "5|80000|40001", "6|120000|40001"]
    );
    assert_eq!(site.staging_tables(), NOTHING);
}

on_server!(rows_written_ahead_never_overtake_a_held_merge);
fn rows_written_ahead_never_overtake_a_held_merge(site: &Site) {
    site.entry(ID_AND_N, "mode = 'merge'\nkey = ['id']");
    land_overlapping_files(site, 4);
    site.land("data_2.csv", numbered(40_000..80_001) + "x,1\n");

    let said = site.run("load", 1);
    assert_eq!(said.matches("waits for data_2.csv").count(), 2, "{said}");
    assert_eq!(site.data("MAX(id)"), ["40000"]);
    assert_eq!(site.staging_tables(), ["stage_2"]);

    let after_the_first_run = site.states();
    site.run("load", 1);
    assert_eq!(site.states(), after_the_first_run);
    assert_eq!(site.errors(), ["40003 id"]);

    site.run("commit last --accept-rejects", 0);
    site.run("load", 0);
    assert_eq!(site.data("COUNT(*)"), ["160001"]);
    assert_eq!(site.landing(), NOTHING);
}

on_server!(a_crash_while_rows_are_written_ahead_loads_each_file_once);
fn a_crash_while_rows_are_written_ahead_loads_each_file_once(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    land_overlapping_files(site, 4);

    let mut loading = site.pause("load", "moved");
    site.resume();
    wait_for("all four loads to begin", || {
        site.rows("SELECT id FROM landfall.loads").len() == 4
    });
    loading.kill().unwrap();
    loading.wait().unwrap();

    wait_for("the next run", || {
        site.command("load").output().unwrap();
        site.landing().is_empty()
    });
    assert_four_files_are_loaded_once(site);
}

on_server!(a_cut_while_rows_are_written_ahead_loads_each_file_once);
fn a_cut_while_rows_are_written_ahead_loads_each_file_once(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    land_overlapping_files(site, 4);

    let bytes_until_the_cut = through_a_relay(site, usize::MAX);
    let loading = site.pause("load --config relayed.toml", "moved");
    bytes_until_the_cut.store(300_000, SeqCst);
    site.resume();
    finish(loading, 0);

    assert!(site.read("landfall.log").contains("trying again"));
    assert_four_files_are_loaded_once(site);
}

on_server!(a_file_whose_early_write_fails_is_staged_again_in_its_turn);
fn a_file_whose_early_write_fails_is_staged_again_in_its_turn(site: &Site) {
    site.entry(ID_AND_N, "");
    land_overlapping_files(site, 3);

    let loading = site.pause("load", "moved");
    site.sql("CREATE TABLE landfall.stage_3 (in_the_way int)");
    site.resume();
    finish(loading, 0);

    assert_eq!(
        site.states(),
        ["committed", "committed", "discarded", "committed"]
    );
    assert_eq!(site.data("COUNT(*)"), ["120003"]);
    assert_eq!(site.staging_tables(), NOTHING);
}

on_server!(one_connection_is_enough);
fn one_connection_is_enough(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    land_overlapping_files(site, 3);
    site.land("data_4.csv", numbered(0..200_000));

    through_a_relay(site, 1);
    site.run("load --config relayed.toml", 0);

    assert_eq!(site.states(), ["committed"; 4]);
    assert_eq!(site.data("COUNT(*)"), ["320003"]);
}
