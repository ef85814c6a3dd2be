//! What is safe by default, and changing what was committed.

use crate::site::{ID_AND_N, Site, finish, numbered, on_both, wait_for};

on_both!(duplicates_and_resends_are_held);
fn duplicates_and_resends_are_held(site: &Site) {
    site.entry(ID_AND_N, "");
    site.load("data_0301.csv", "id,n\n1,5\n");
    site.land("data_0302.csv", "id,n\n1,5\n");
    site.says("load", 1, "committed as data_0301.csv");
    site.run("commit last", 1);
    site.run("load --again", 0);
    site.land("data_0301.csv", "id,n\n1,50\n");
    site.says("load", 1, "reload 1 --with");
    site.run("reload 1 --with landing/data_0301.csv", 0);
    assert_eq!(site.data("n"), ["5", "50"]);
    assert_eq!(
        site.archived(),
        ["data_0301.csv", "data_0301.load-4.csv", "data_0302.csv"]
    );
    site.says("reload 1", 1, "superseded by load 4");
}

on_both!(mended_rejects_belong_to_their_load);
fn mended_rejects_belong_to_their_load(site: &Site) {
    site.entry(ID_AND_N, "mode = \"replace\"\nskip_lines = 1");
    site.land("data.csv", "Title\nid,n\n1,5\n2,x\n");
    site.run("load --accept-rejects", 0);
    site.load("data.load-1.rejects.csv", "id,n\n2,6\n");
    assert_eq!(site.data("id, n"), ["1|5", "2|6"]);
    site.says("undo 1", 0, "removed 2 rows");
    site.run("reload 1 --accept-rejects", 0);
    assert_eq!(site.data("id, n"), ["1|5"]);
}

#[test]
fn nothing_comes_in_twice_by_way_of_a_mend_a_container_or_an_undone_load() {
    let site = Site::new();
    site.entry(ID_AND_N, "max_rejects = 2");
    let held = |name: &str, content: &[u8], words: &str| {
        site.land(name, content);
        site.says("load", 1, words);
        std::fs::remove_file(site.path("landing").join(name)).unwrap();
    };
    site.load("data_1.csv", "id,n\n1,5\n2,x\n3,x\n");
    site.load("data_1.load-1.rejects.csv", "id,n\n2,6\n");
    held("data_1.load-1.rejects.csv", b"id,n\n2,6\n3,7\n", "a resend");
    held(
        "data_1.csv.gz",
        &crate::files::gzip(b"id,n\n1,6\n"),
        "a resend",
    );
    site.says("reload 1", 1, "would remove the mended rejects");
    site.run("undo 1", 0);
    held(
        "data_1.load-1.rejects.csv",
        b"id,n\n3,7\n",
        "load 1, which is undone",
    );
    site.load("data_1.csv", "id,n\n1,50\n");
    site.says("reload 1", 1, "a resend");
    site.load(
        "week_1.zip",
        crate::files::zip(&[("data.csv", b"id,n\n8,8\n")]),
    );
    site.load(
        "week_2.zip",
        crate::files::zip(&[("data.csv", b"id,n\n9,9\n")]),
    );
    held(
        "week_1.zip",
        &crate::files::zip(&[("data.csv", b"id,n\n8,80\n")]),
        "a resend",
    );
    assert_eq!(site.data("id, n"), ["1|50", "8|8", "9|9"]);
}

on_both!(reload_and_undo_refuse_what_they_cannot_do_exactly);
fn reload_and_undo_refuse_what_they_cannot_do_exactly(site: &Site) {
    site.entry(ID_AND_N, "mode = \"replace\"");
    site.load("data_1.csv", "id,n\n1,5\n");
    site.load("data_2.csv", "id,n\n2,6\n");
    site.says("undo 2", 1, "cannot bring back");
    site.says("reload 1", 1, "reload 2 instead");
    site.sql("DROP TABLE data; CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    site.load("data_3.csv", "id,n\n3,7\n");
    site.says("reload 3", 1, "etl_load_id");
    site.says("undo 3", 1, "etl_load_id");
    assert_eq!(site.data("id"), ["3"]);
}

on_both!(a_replacement_neither_blanks_nor_shrinks_nor_goes_back_unasked);
fn a_replacement_neither_blanks_nor_shrinks_nor_goes_back_unasked(site: &Site) {
    site.entry(ID_AND_N, "mode = \"replace\"");
    site.load("data_2.csv", numbered(0..500));
    for empty in ["", "id,n\n"] {
        site.land("data_3.csv", empty);
        site.run("load", 1);
    }
    site.says("commit last", 1, "allow_empty");
    site.land("data_3.csv", numbered(0..249));
    site.says("load", 1, "replace 500 rows with 249");
    site.run("commit last", 0);
    site.land("data_1.csv", numbered(0..300));
    site.says("load", 1, "data_3.csv is already committed");
    assert_eq!(site.data("COUNT(*)"), ["249"]);
}

on_both!(a_merge_waits_behind_any_earlier_file_that_is_held);
fn a_merge_waits_behind_any_earlier_file_that_is_held(site: &Site) {
    site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
    site.land("data_10.csv", "id,n\n1,10\n");
    for held in ["id,size\n1,2\n", "id,n\n1,x\n"] {
        site.land("data_2.csv", held);
        site.says("load", 1, "waits for data_2.csv");
    }
    site.says("load data_10.csv", 1, "data_2.csv comes first");
    site.load("data_2.csv", "id,n\n1,2\n");
    assert_eq!(site.data("n"), ["10"]);
}

#[test]
fn two_entries_for_one_file_hold_it() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.write(
        "control.toml",
        site.read("control.toml") + "[[entry]]\nmatch = \"*.csv\"\ntable = \"other\"\n",
    );
    site.land("data.csv", numbered(1..2));
    site.says("load", 1, "data (data*), other (*.csv)");
    site.run("load data.csv --entry data", 0);
}

#[test]
fn without_a_configuration_and_from_elsewhere_files_are_copied() {
    let site = Site::new();
    site.entry(ID_AND_N, "");
    site.write("data_elsewhere.csv", numbered(1..2));
    site.run("load data_elsewhere.csv", 0);
    std::fs::remove_file(site.path("landfall.toml")).unwrap();
    site.land("data.csv", numbered(2..3));
    site.run("load", 0);
    site.says("load", 0, "already committed as load 2");
    site.configure("");
    assert_eq!(
        (
            site.data("id").len(),
            site.landing().len(),
            site.archived().len(),
            site.path("data_elsewhere.csv").exists()
        ),
        (2, 1, 2, true)
    );
}

on_both!(a_file_that_changed_or_vanished_after_staging_is_not_committed);
fn a_file_that_changed_or_vanished_after_staging_is_not_committed(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("stage", 0);
    site.land("data.csv", "id,n\n1,6\n");
    site.says("commit last", 1, "changed");
    std::fs::remove_file(site.path("landing/data.csv")).unwrap();
    site.says("commit last", 1, "vanished");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("commit last", 0);
    assert_eq!(site.data("n"), ["5"]);
}

#[test]
fn a_file_waits_while_it_is_young_growing_or_unmarked() {
    let site = Site::new();
    site.configure("settle = \"1h\"");
    site.entry(ID_AND_N, "marker = \".done\"");
    site.write("landing/data.done", "");
    site.write("landing/data.csv", numbered(1..3));
    site.says("load --require-files", 1, "still arriving");
    site.configure("");
    site.land("data.csv", numbered(1..3));
    let loading = site.pause("load", "staged");
    site.land("data.csv", numbered(1..4));
    site.resume();
    assert!(finish(loading, 0).contains("still arriving"));
    std::fs::remove_file(site.path("landing/data.done")).unwrap();
    site.says("load", 0, "waits for data.csv.done");
    site.load("data.csv.done", "");
    assert_eq!((site.data("id").len(), site.landing()), (3, vec![]));
}

#[test]
fn a_new_file_of_the_same_name_is_not_archived_in_the_old_ones_place() {
    for point in ["committed", "rejects written"] {
        let site = Site::new();
        site.entry(ID_AND_N, "");
        site.land("data.csv", "id,n\n1,5\n");
        let loading = site.pause("load", point);
        site.land("data.csv", "id,n\n2,6\n");
        site.resume();
        assert!(finish(loading, 1).contains("replaced or removed before it could be archived"));
        assert_eq!(
            (site.read("landing/data.csv").as_str(), site.archived()),
            ("id,n\n2,6\n", vec![])
        );
        site.run("load", 0);
        assert_eq!(site.data("id"), ["1", "2"]);
    }
}

on_both!(colleagues_load_each_file_once_and_losing_a_race_is_no_error);
fn colleagues_load_each_file_once_and_losing_a_race_is_no_error(site: &Site) {
    site.entry(ID_AND_N, "");
    (0..24).for_each(|file| {
        site.land(
            &format!("data_{file}.csv"),
            numbered(file * 100..file * 100 + 100),
        )
    });
    let runs: Vec<_> = (0..3)
        .map(|_| site.command("load").spawn().unwrap())
        .collect();
    runs.into_iter().for_each(|run| _ = finish(run, 0));
    assert_eq!(
        (
            site.data("COUNT(*), COUNT(DISTINCT id)"),
            site.archived().len(),
            site.landing()
        ),
        (vec!["2400|2400".to_owned()], 24, vec![])
    );
}

#[cfg(unix)]
#[test]
fn watch_tries_a_held_file_again_only_when_something_changed_and_runs_the_hooks() {
    let site = Site::new();
    let hook = "[\"sh\", \"-c\", \"echo \\\"$LANDFALL_OUTCOME $LANDFALL_FILE $LANDFALL_ROWS\\\" >> hooks.txt\"]";
    site.configure(&format!("on_commit = {hook}\non_hold = {hook}"));
    site.entry(ID_AND_N, "");
    site.land("data_$(touch x).csv", "id,n\n1,x\n");
    let watching = site.command("watch --every 20ms").spawn().unwrap();
    wait_for("the hold", || site.read("hooks.txt").lines().count() == 1);
    std::fs::rename(site.path("landing"), site.path("away")).unwrap();
    wait_for("the outage", || {
        site.read("landfall.log").contains("cannot be read")
    });
    std::fs::rename(site.path("away"), site.path("landing")).unwrap();
    site.land("data_2.csv", "id,n\n2,6\n");
    wait_for("the commit", || site.read("hooks.txt").lines().count() == 2);
    site.write(
        "next.toml",
        site.read("control.toml")
            .replace("table =", "max_rejects = 1\ntable ="),
    );
    std::fs::rename(site.path("next.toml"), site.path("control.toml")).unwrap();
    wait_for("the second commit", || {
        site.read("hooks.txt").lines().count() == 3
    });
    crate::crashes::signal(&watching, "TERM");
    finish(watching, 0);
    assert_eq!(
        site.read("hooks.txt"),
        "held data_$(touch x).csv 0\ncommitted data_2.csv 1\ncommitted data_$(touch x).csv 0\n"
    );
    assert!(!site.path("x").exists());
}
