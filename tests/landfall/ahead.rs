//! Several files at a time on a server, with the outcome of one after another.

use crate::relay::through_a_relay;
use crate::site::{ID_AND_N, NOTHING, Site, finish, numbered, on_server, wait_for};
use std::sync::atomic::Ordering::SeqCst;

/// Files `data_1.csv` and on, large enough to be written ahead of their turn. Each has the last id of the one before.
fn land_overlapping_files(site: &Site, files: u32) {
    (0..files).for_each(|file| {
        site.land(
            &format!("data_{}.csv", file + 1),
            numbered(file * 40_000..(file + 1) * 40_000 + 1),
        )
    });
}

fn loads(site: &Site, columns: &str) -> Vec<String> {
    site.rows(&format!("SELECT id, {columns} FROM landfall.loads"))
}

on_server!(files_are_written_at_once_and_checked_and_committed_in_order);
fn files_are_written_at_once_and_checked_and_committed_in_order(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int, etl_load_id int)");
    site.entry(ID_AND_N, "max_rejects = 1\nafter_sql = \"INSERT INTO seen SELECT @load_id, COUNT(*) FROM landfall.loads\"");
    site.sql("CREATE TABLE seen (id int, loads int)");
    land_overlapping_files(site, 5);
    site.run("load", 0);
    assert_eq!(
        site.rows("SELECT id, loads FROM seen"),
        ["1|1", "2|4", "3|5", "4|5", "5|5"]
    );
    assert_eq!(
        loads(site, "rows_rejected"),
        ["1|0", "2|1", "3|1", "4|1", "5|1"]
    );
    let firsts = site.rows("SELECT etl_load_id, MIN(id) FROM data GROUP BY etl_load_id");
    assert_eq!(
        firsts,
        ["1|0", "2|40001", "3|80001", "4|120001", "5|160001"]
    );
    assert_eq!(
        (
            site.data("COUNT(*)"),
            site.staging_tables(),
            site.archived().len()
        ),
        (vec!["200001".to_owned()], vec![], 9)
    );
}

on_server!(rows_written_ahead_are_dropped_when_an_earlier_commit_changes_the_table);
fn rows_written_ahead_are_dropped_when_an_earlier_commit_changes_the_table(site: &Site) {
    site.entry(
        ID_AND_N,
        "after_sql = \"IF @load_id = 2 EXEC('ALTER TABLE data ADD etl_line bigint')\"",
    );
    land_overlapping_files(site, 4);
    site.run("load", 0);
    assert_eq!(
        loads(site, "state"),
        [
            "1|committed",
            "2|committed",
            "3|discarded",
            "4|discarded",
            "5|committed",
            "6|committed"
        ]
    );
    let lines =
        site.rows("SELECT etl_load_id, MIN(id), COUNT(etl_line) FROM data GROUP BY etl_load_id");
    assert_eq!(
        lines,
        ["1|0|0", "2|40000|0", "5|80000|40001", "6|120000|40001"]
    );
    assert_eq!(site.staging_tables(), NOTHING);
}

on_server!(rows_written_ahead_never_overtake_a_held_merge);
fn rows_written_ahead_never_overtake_a_held_merge(site: &Site) {
    site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
    land_overlapping_files(site, 4);
    site.land("data_2.csv", numbered(40_000..80_001) + "x,1\n");
    assert_eq!(
        site.run("load", 1).matches("waits for data_2.csv").count(),
        2
    );
    assert_eq!(
        (site.data("MAX(id)"), site.staging_tables()),
        (vec!["40000".to_owned()], vec!["stage_2".to_owned()])
    );
    let known = loads(site, "state");
    site.run("load", 1);
    assert_eq!(
        (loads(site, "state"), site.errors()),
        (known, vec!["40003 id".to_owned()])
    );
    site.run("commit last --accept-rejects", 0);
    site.run("load", 0);
    assert_eq!(
        (site.data("COUNT(*)"), site.landing().len()),
        (vec!["160001".to_owned()], 0)
    );
}

on_server!(a_crash_or_a_cut_while_rows_are_written_ahead_loads_each_file_once);
fn a_crash_or_a_cut_while_rows_are_written_ahead_loads_each_file_once(site: &Site) {
    for is_cut in [false, true] {
        let site = &site.another();
        site.sql("CREATE TABLE data (id int, n int)");
        site.entry(ID_AND_N, "");
        land_overlapping_files(site, 4);
        let (budget, mut loading) = (
            through_a_relay(site, usize::MAX),
            site.pause("load --config relayed.toml", "moved"),
        );
        budget.store(if is_cut { 300_000 } else { i64::MAX }, SeqCst);
        site.resume();
        if is_cut {
            finish(loading, 0);
            assert!(site.read("landfall.log").contains("trying again"));
        } else {
            wait_for("loads ahead", || loads(site, "state").len() == 4);
            loading.kill().and_then(|()| loading.wait()).unwrap();
            wait_for("the next run", || {
                site.command("load").output().is_ok() && site.landing().is_empty()
            });
        }
        assert_eq!(
            (
                site.data("COUNT(*)"),
                site.staging_tables(),
                site.archived().len()
            ),
            (vec!["160004".to_owned()], vec![], 4)
        );
    }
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
        loads(site, "state"),
        ["1|committed", "2|committed", "3|discarded", "4|committed"]
    );
    assert_eq!(
        (site.data("COUNT(*)"), site.staging_tables()),
        (vec!["120003".to_owned()], vec![])
    );
}

on_server!(one_connection_is_enough);
fn one_connection_is_enough(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    land_overlapping_files(site, 3);
    site.land("data_4.csv", numbered(0..200_000));
    through_a_relay(site, 1);
    site.run("load --config relayed.toml", 0);
    assert_eq!(
        loads(site, "state"),
        ["1|committed", "2|committed", "3|committed", "4|committed"]
    );
    assert_eq!(site.data("COUNT(*)"), ["320003"]);
}
