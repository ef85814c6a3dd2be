//! What is particular to SQL Server: lost connections, locks, collations and procedures.

use crate::relay::through_a_relay;
use crate::site::{ID_AND_N, NOTHING, Site, finish, numbered, on_server};
use std::net::TcpListener;
use std::process::Child;
use std::sync::atomic::Ordering::SeqCst;

const PASSWORD: &str = "hunter2";

/// A site with a file to load, and a listener that its configuration takes for the server.
fn site_without_a_server() -> (Site, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let connection = format!("Server=127.0.0.1,{port};User ID=loader;Connect Timeout=5");
    let site = Site::new();
    site.write(
        "landfall.toml",
        format!("[target]\nsql_server = \"{connection}\""),
    );
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..1));
    (site, listener)
}

fn start_load_with_password(site: &Site) -> Child {
    let mut command = site.command("load");
    command.env("LANDFALL_PASSWORD", PASSWORD).spawn().unwrap()
}

#[track_caller]
fn check_cannot_connect(site: &Site, loading: Child) {
    let said = finish(loading, 2);
    let complaints = said.matches("cannot connect to SQL Server on 127.0.0.1");
    assert_eq!(complaints.count(), 1, "{said}");
    assert!(!said.contains(PASSWORD));
    assert!(!site.read("landfall.log").contains(PASSWORD));
    assert_eq!(site.landing(), ["data.csv"]);
}

#[test]
fn a_login_without_a_password_is_told_where_to_put_one() {
    let (site, _listener) = site_without_a_server();
    site.says("load", 2, "loader needs a password: set LANDFALL_PASSWORD");
}

#[test]
fn a_dropped_connection_is_said_plainly_and_leaks_nothing() {
    let (site, listener) = site_without_a_server();
    let loading = start_load_with_password(&site);
    drop(listener.accept().unwrap());
    check_cannot_connect(&site, loading);
}

#[test]
fn a_refused_connection_is_said_plainly_and_leaks_nothing() {
    let (site, listener) = site_without_a_server();
    drop(listener);
    check_cannot_connect(&site, start_load_with_password(&site));
}

#[test]
fn a_preview_needs_no_server() {
    let (site, listener) = site_without_a_server();
    drop(listener);
    site.says("preview data.csv", 0, "id");
}

/// Cuts the connection when the load has sent `bytes` more from the crash point `point` on.
#[track_caller]
fn check_loads_once_despite_a_cut(site: &Site, point: &str, bytes: i64) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..50_000));
    let bytes_until_the_cut = through_a_relay(site, usize::MAX);
    let loading = site.pause("load --config relayed.toml", point);
    bytes_until_the_cut.store(bytes, SeqCst);
    site.resume();

    assert!(finish(loading, 0).contains("committed  data.csv: 50,000 rows"));
    assert!(site.read("landfall.log").contains("trying again"));
    assert_eq!(site.data("COUNT(*)"), ["50000"]);
    assert_eq!(site.staging_tables(), NOTHING);
    assert_eq!(site.archived().len(), 1);
}

on_server!(a_cut_in_the_bulk_load_loads_the_file_once);
fn a_cut_in_the_bulk_load_loads_the_file_once(site: &Site) {
    check_loads_once_despite_a_cut(site, "recorded", 200_000);
}

on_server!(a_cut_in_the_middle_of_the_commit_loads_the_file_once);
fn a_cut_in_the_middle_of_the_commit_loads_the_file_once(site: &Site) {
    check_loads_once_despite_a_cut(site, "rows moved", 0);
}

on_server!(a_lost_reply_to_the_commit_loads_the_file_once);
fn a_lost_reply_to_the_commit_loads_the_file_once(site: &Site) {
    check_loads_once_despite_a_cut(site, "before commit", 0);
}

on_server!(rows_that_change_on_the_server_fail_the_load);
fn rows_that_change_on_the_server_fail_the_load(site: &Site) {
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..10));
    let loading = site.pause("load", "rows sent");
    site.sql("UPDATE landfall.stage_1 SET c2 = c2 + 1 WHERE c1 = 3");
    site.resume();

    assert!(finish(loading, 1).contains("control totals"));
    site.run("commit last", 1);
    assert_eq!(site.data("id"), NOTHING);
}

#[cfg(unix)]
on_server!(a_blocked_commit_says_so_and_can_be_cancelled);
#[cfg(unix)]
fn a_blocked_commit_says_so_and_can_be_cancelled(site: &Site) {
    use crate::site::wait_for;

    site.sql("CREATE TABLE data (id int, n int); INSERT INTO data VALUES (1, 1)");
    site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("stage", 0);
    let mut colleague = site.connect();
    colleague.begin("other work").unwrap();
    colleague.execute("UPDATE data SET n = 2", &[]).unwrap();

    let committing = site.command("commit last").spawn().unwrap();
    wait_for("the wait to be logged", || {
        let log = site.read("landfall.log");
        log.contains("waiting for a lock held by session")
    });
    crate::site::signal(&committing, "INT");
    assert!(finish(committing, 1).contains("cancelled"));
    colleague.commit().unwrap();
    assert_eq!(site.data("n"), ["2"]);

    // The server may take a moment to let go of the cancelled commit's locks.
    wait_for("the next commit", || {
        let output = site.command("commit last").output().unwrap();
        output.status.success()
    });
    assert_eq!(site.data("n"), ["5"]);
}

on_server!(a_table_made_after_staging_numbers_the_rows_in_the_files_order);
fn a_table_made_after_staging_numbers_the_rows_in_the_files_order(site: &Site) {
    site.entry(ID_AND_N, "lineage = []");
    site.land("data.csv", "id,n\n9,1\n7,2\n");
    site.run("stage", 0);
    site.sql("CREATE TABLE data (number int IDENTITY, id int, n int)");
    site.run("commit last", 0);
    assert_eq!(site.data("number, id"), ["1|9", "2|7"]);
}

on_server!(code_pages_and_collations_are_the_servers);
fn code_pages_and_collations_are_the_servers(site: &Site) {
    site.sql("CREATE TABLE data (code varchar(9) COLLATE Latin1_General_CI_AS PRIMARY KEY)");
    site.entry(&["code nvarchar(9)"], "");
    site.land("data.csv", "code\ncafé\nCAFÉ\n水\n");
    site.run("load --accept-rejects", 0);
    assert_eq!(site.errors(), ["3 code", "4 code"]);
    assert_eq!(site.data("code"), ["café"]);
}

on_server!(the_doctor_names_each_table_that_the_login_can_load);
fn the_doctor_names_each_table_that_the_login_can_load(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int)");
    site.entry(ID_AND_N, "");
    site.says("doctor", 0, "can read and insert into dbo.data");
}
