//! Files that belong together: each part comes in once, and none is left out.

use crate::site::{ID_AND_N, NOTHING, Site, on_both};

fn land_parts(site: &Site, names: &[&str]) {
    site.entry(ID_AND_N, "mode = 'replace'\nwhen_several = 'together'");
    for (id, name) in names.iter().enumerate() {
        site.land(name, format!("id,n\n{id},0\n"));
    }
}

#[test]
fn a_part_that_is_named_twice_comes_in_once() {
    let site = Site::new();
    land_parts(&site, &["data_1.csv", "data_2.csv"]);
    site.run("load data_1.csv data_2.csv data_1.csv", 0);
    assert_eq!(site.data("id"), ["0", "1"]);
}

#[test]
fn a_copy_beside_its_original_is_held() {
    let site = Site::new();
    land_parts(&site, &["data_1.csv", "data_2.csv", "data_2 (1).csv"]);
    site.says("load", 1, "two copies of one part");
    assert_eq!(site.data("id"), NOTHING);

    site.take_away("data_2.csv");
    site.run("load", 0);
    assert_eq!(site.data("id"), ["0", "2"]);
}

on_both!(a_part_that_comes_after_staging_stops_the_commit);
fn a_part_that_comes_after_staging_stops_the_commit(site: &Site) {
    for latecomer in ["data_2.csv", "data_2.csv.part"] {
        let site = site.another();
        land_parts(&site, &["data_1.csv"]);
        site.run("stage", 0);
        site.land(latecomer, "id,n\n9,9\n");
        site.says("commit 1", 1, "came after the other parts");
        assert_eq!(site.data("id"), NOTHING, "{latecomer}");
    }
}

#[test]
fn what_is_left_of_one_night_is_no_part_of_the_next() {
    let site = Site::new();
    land_parts(&site, &["data_20260308_1.csv", "data_20260308_2.csv"]);
    site.run("load", 0);
    let names = [
        "data_20260309_1.csv",
        "data_20260310_1.csv",
        "data_20260310_2.csv",
    ];
    land_parts(&site, &names);
    site.says("load", 1, "its parts are of 2 dates");
    assert_eq!(site.data("id"), ["0", "1"]);
}
