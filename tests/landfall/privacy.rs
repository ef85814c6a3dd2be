//! What a load leaves behind tells no more than its file did.

use crate::site::{ID_AND_N, Site, on_both};

const SECRET: &str = "tangerine";

/// All that the ledger holds, as text.
fn ledger_text(site: &Site) -> String {
    let mut text = String::new();
    for table in ["loads", "sources", "errors", "corrections"] {
        text += &site
            .rows(&format!("SELECT * FROM {}", site.own(table)))
            .join("\n");
    }
    text
}

on_both!(the_log_holds_no_cells_value);
fn the_log_holds_no_cells_value(site: &Site) {
    let check = |columns: &[&str], options: &str, content: &str, secret: &str| {
        let site = site.another();
        site.entry(columns, options);
        site.land("data.csv", content);
        site.run("load", 1);
        let log = site.read("landfall.log");
        assert!(log.contains("data.csv"), "{log}");
        assert!(!log.contains(secret), "{log}");
    };
    let with_a_bad_cell = "id,n\n1,tangerine\n";
    check(ID_AND_N, "", with_a_bad_cell, SECRET);

    let without_its_header = "walnut,tangerine\nquince,medlar\n";
    check(ID_AND_N, "", without_its_header, SECRET);

    let with_an_ambiguous_date = "id,born\n1,04/07/1961\n";
    check(&["id int", "born date"], "", with_an_ambiguous_date, "1961");

    let with_a_bad_trailer = "id,n\n1,5\nT,tangerine\n";
    let count_record = "count_record = { at = 'last', field = 2 }";
    check(ID_AND_N, count_record, with_a_bad_trailer, SECRET);
}

on_both!(prune_leaves_no_rejected_value_in_the_ledger);
fn prune_leaves_no_rejected_value_in_the_ledger(site: &Site) {
    site.entry(ID_AND_N, "max_rejects = 2");
    site.load("data_1.csv", "id,n\n1,5\n2,tangerine\n3,tangerine,4\n");
    assert!(ledger_text(site).contains(SECRET));

    site.run("prune --older-than 0s", 0);
    let ledger = ledger_text(site);
    assert!(!ledger.contains(SECRET), "{ledger}");
    site.says("errors 1", 0, "not a whole number");
}

on_both!(prune_leaves_no_value_of_a_discarded_load_in_the_ledger);
fn prune_leaves_no_value_of_a_discarded_load_in_the_ledger(site: &Site) {
    let check = |columns: &[&str], content: &str, secret: &str| {
        let site = site.another();
        site.entry(columns, "");
        site.land("data.csv", content);
        site.run("load", 1);
        site.run("discard 1", 0);
        site.run("prune --older-than 0s", 0);
        let ledger = ledger_text(&site);
        assert!(!ledger.contains(secret), "{ledger}");
    };
    check(ID_AND_N, "id,n\n1,tangerine\n", SECRET);
    check(ID_AND_N, "walnut,tangerine\nquince,medlar\n", SECRET);
    check(
        &["id int", "born date"],
        "id,born\n1,04/07/1961\n",
        "04/07/1961",
    );
}

on_both!(prune_leaves_an_open_load_its_errors);
fn prune_leaves_an_open_load_its_errors(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", "id,n\n1,tangerine\n");
    site.run("load", 1);
    site.run("prune --older-than 0s", 0);
    site.says("errors 1", 0, SECRET);
}

#[cfg(unix)]
mod permissions {
    use crate::site::{ID_AND_N, Site};
    use std::os::unix::fs::PermissionsExt;

    /// Loads the file at `path`, which has a reject and these permissions.
    #[track_caller]
    fn check(site: &Site, path: &str, mode: u32) {
        site.entry(ID_AND_N, "max_rejects = 1");
        site.write(path, "id,n\n1,5\n2,x\n");
        let permissions = std::fs::Permissions::from_mode(mode);
        std::fs::set_permissions(site.path(path), permissions).unwrap();
        site.run(&format!("load {path}"), 0);

        for name in ["data.csv", "data.load-1.rejects.csv"] {
            let archived = site.archive_path(name).metadata().unwrap();
            let archived_mode = archived.permissions().mode();
            let new_readers = archived_mode & !mode & 0o444;
            assert_eq!(new_readers, 0, "{name} has mode {archived_mode:o}");
        }
    }

    #[test]
    fn rejects_are_no_more_readable_than_their_file() {
        check(&Site::new(), "landing/data.csv", 0o600);
        check(&Site::new(), "landing/data.csv", 0o640);
    }

    #[test]
    fn a_copy_is_no_more_readable_than_its_source() {
        check(&Site::new(), "data.csv", 0o600);
        check(&Site::new(), "data.csv", 0o400);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_move_to_another_file_system_makes_nothing_more_readable() {
        let site = Site::new();
        let archive = tempfile::tempdir_in("/dev/shm").unwrap();
        site.configure(&format!("archive = {:?}", archive.path()));
        check(&site, "landing/data.csv", 0o600);
    }
}
