//! What is particular to SQL Server: its statements without a server, and its faults with one.

use crate::site::{ID_AND_N, Site, finish, numbered, on_server, wait_for};
use landfall::control::Entry;
use landfall::convert::{Moment, SqlType};
use landfall::target::change::Change;
use landfall::target::sql_server::{self, Address, TSql};
use landfall::target::{Dialect, ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};

fn script(statements: impl IntoIterator<Item = String>) -> String {
    statements.into_iter().map(|statement| format!("{statement}\nGO\n")).collect()
}

fn statements(types: &[&str], options: &str, table: Option<&Table>) -> String {
    let column = |(index, name): (usize, &&str)| StagedColumn {
        name: format!("a{index}"),
        sql_type: name.parse().unwrap(),
        required: index == 0,
        lineage: None,
    };
    let columns = types
        .iter()
        .enumerate()
        .map(column)
        .chain(landfall::control::Lineage::ALL[..2].iter().map(|lineage| (*lineage).into()))
        .collect();
    let (staging, entry) =
        (Staging { name: "stage_7".into(), columns, is_checked: true }, toml::from_str::<Entry>(options).unwrap());
    let change = Change {
        dialect: &TSql,
        load: 7,
        entry: &entry,
        name: &name("orders"),
        table,
        staging: &staging,
        supersedes: &[3],
        widens: true,
    };
    let checks = change.checks().into_iter().flat_map(landfall::target::checks::Check::statements);
    let steps = change.steps(Moment::default()).unwrap().into_iter().map(|step| step.sql().to_owned());
    script(TSql.staging_statements(&staging).into_iter().chain(checks).chain(steps))
}

fn name(name: &str) -> TableName {
    TableName { schema: Some("sales".into()), name: name.into() }
}

#[test]
fn the_statements_for_a_new_table_of_every_type() {
    let sized =
        |name: &str| if name.contains("char") || name.contains("binary") { format!("{name}(9)") } else { name.to_owned() };
    let types: Vec<String> = SqlType::NAMES
        .map(sized)
        .into_iter()
        .chain(["decimal(38,9)", "decimal(9,2)", "time(3)", "nvarchar(4000)", "varchar(max)"].map(String::from))
        .collect();
    insta::assert_snapshot!(statements(
        &types.iter().map(String::as_str).collect::<Vec<_>>(),
        "mode = 'merge'\nkey = ['a0']",
        None
    ));
}

#[test]
fn the_statements_for_an_existing_table_in_every_mode() {
    let column = |name: &str, sql_type: &str| TableColumn {
        name: name.into(),
        sql_type: sql_type.parse().ok(),
        nullable: true,
        ..TableColumn::default()
    };
    let text = TableColumn { collation: Some("Latin1_General_CI_AS".into()), ..column("a1", "varchar(5)") };
    let plain = Table {
        name: name("orders"),
        columns: vec![column("a0", "int"), text, column("etl_load_id", "int"), column("etl_timestamp", "datetime2")],
        is_plain: true,
        ..Table::default()
    };
    let foreign_keys =
        vec![ForeignKey { columns: vec!["a1".into()], parent: name("co]des"), parent_columns: vec!["code".into()] }];
    let mut keyed =
        Table { unique_keys: vec![vec!["a0".into()], vec!["a1".into()]], foreign_keys, is_plain: false, ..plain.clone() };
    keyed.columns[0].identity = true;
    let rule = "replace_by = ['a2']\ncheck_sql = \"select etl_line, 'a0', 'negative' from {staging} where a0 < 0\"";
    let cases = [
        (rule, &keyed),
        ("mode = 'replace'", &plain),
        ("mode = 'replace'", &keyed),
        ("mode = 'recreate'", &plain),
        ("mode = 'merge'\nkey = ['a0']", &keyed),
    ];
    insta::assert_snapshot!(
        cases
            .map(|(options, table)| format!(
                "-- {}\n{}",
                options.lines().next().unwrap(),
                statements(&["int", "varchar(20)", "date"], options, Some(table))
            ))
            .join("\n")
    );
}

#[test]
fn the_fixed_statements() {
    insta::assert_snapshot!(script(
        [sql_server::grants("loader", &["sales.orders".into()]), sql_server::fixed_statements()].concat()
    ));
}

fn connect_to(site: &Site, port: u16) {
    site.write("landfall.toml", format!("[target]\nsql_server = \"Server=127.0.0.1,{port};User ID=loader;Connect Timeout=5\""));
}

#[test]
fn a_refused_or_dropped_connection_is_said_plainly_and_leaks_nothing() {
    let (site, listener) = (Site::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..1));
    connect_to(&site, listener.local_addr().unwrap().port());
    site.says("load", 2, "loader needs a password: set LANDFALL_PASSWORD");
    let attempt = || site.command("load").env("LANDFALL_PASSWORD", "hunter2").spawn().unwrap();
    let dropped = attempt();
    drop(listener.accept().unwrap());
    let mut said = finish(dropped, 2);
    drop(listener);
    said += &finish(attempt(), 2);
    assert_eq!(said.matches("cannot connect to SQL Server on 127.0.0.1").count(), 2, "{said}");
    assert!(!(said + &site.read("landfall.log")).contains("hunter2"));
    assert_eq!(site.landing(), ["data.csv"]);
    site.says("preview data.csv", 0, "id");
}

/// Passes bytes between the site and its server, and cuts a connection once the client has sent `budget` more.
/// What was sent before the cut still reaches the server; no answer comes back.
fn through_a_relay(site: &Site) -> Arc<AtomicI64> {
    let connection = site.server.clone().unwrap();
    let (address, listener, budget) =
        (Address::parse(&connection).unwrap(), TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicI64::new(i64::MAX)));
    let relayed = format!("{connection};Server=127.0.0.1,{}", listener.local_addr().unwrap().port());
    site.write("relayed.toml", format!("settle = \"0s\"\n[target]\nsql_server = {}", toml::Value::from(relayed)));
    let shared = budget.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let (mut server, budget) =
                (TcpStream::connect((address.host.as_str(), address.port.unwrap_or(1433))).unwrap(), shared.clone());
            let (mut answers, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            server.set_nodelay(true).and_then(|()| client.set_nodelay(true)).unwrap();
            std::thread::spawn(move || std::io::copy(&mut answers, &mut back));
            std::thread::spawn(move || {
                let mut buffer = [0; 1 << 16];
                while let Ok(length @ 1..) = client.read(&mut buffer) {
                    let cuts = budget
                        .fetch_update(SeqCst, SeqCst, |left| {
                            Some(if left < length as i64 { i64::MAX } else { left - length as i64 })
                        })
                        .unwrap()
                        < length as i64;
                    cuts.then(|| client.shutdown(Shutdown::Both));
                    _ = server.write_all(&buffer[..length]);
                }
                _ = server.shutdown(Shutdown::Write);
            });
        }
    });
    budget
}

#[test]
fn a_connection_cut_in_a_bulk_load_or_in_a_commit_loads_the_file_once() {
    for (point, bytes) in [("recorded", 200_000), ("rows moved", 0), ("before commit", 0)] {
        on_server(|site| {
            site.entry(ID_AND_N, "");
            site.land("data.csv", numbered(0..50_000));
            let (budget, loading) = (through_a_relay(site), site.pause("load --config relayed.toml", point));
            budget.store(bytes, SeqCst);
            site.resume();
            assert!(finish(loading, 0).contains("committed  data.csv: 50,000 rows"), "{point}");
            assert!(site.read("landfall.log").contains("trying again"), "{point}");
            assert_eq!(
                (site.data("COUNT(*)"), site.staging_tables(), site.archived().len()),
                (vec!["50000".to_owned()], vec![], 1),
                "{point}"
            );
        });
    }
}

#[test]
fn rows_that_change_on_the_server_fail_the_load() {
    on_server(|site| {
        site.entry(ID_AND_N, "");
        site.land("data.csv", numbered(0..10));
        let loading = site.pause("load", "rows sent");
        site.sql("UPDATE landfall.stage_1 SET c2 = c2 + 1 WHERE c1 = 3");
        site.resume();
        assert!(finish(loading, 1).contains("control totals"));
        site.run("commit last", 1);
        assert_eq!(site.data("id"), [""; 0]);
    });
}

#[cfg(unix)]
#[test]
fn a_blocked_commit_says_so_and_can_be_cancelled() {
    on_server(|site| {
        site.sql("CREATE TABLE data (id int, n int); INSERT INTO data VALUES (1, 1)");
        site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
        site.land("data.csv", "id,n\n1,5\n");
        site.run("stage", 0);
        let mut colleague = site.connect();
        colleague.begin("other work").and_then(|()| colleague.execute("UPDATE data SET n = 2", &[])).unwrap();
        let committing = site.command("commit last").spawn().unwrap();
        wait_for("the wait to be logged", || site.read("landfall.log").contains("waiting for a lock held by session"));
        crate::crashes::signal(&committing, "INT");
        assert!(finish(committing, 1).contains("cancelled"));
        colleague.commit().unwrap();
        assert_eq!(site.data("n"), ["2"]);
        wait_for("the next commit", || site.command("commit last").output().unwrap().status.success() && site.data("n") == ["5"]);
    });
}

/// Files `data_1.csv` and on, large enough to be written ahead of their turn. Each has the last id of the one before.
fn land_overlapping_files(site: &Site, files: u32) {
    (0..files).for_each(|file| site.land(&format!("data_{}.csv", file + 1), numbered(file * 40_000..(file + 1) * 40_000 + 1)));
}

fn loads(site: &Site, columns: &str) -> Vec<String> {
    site.rows(&format!("SELECT id, {columns} FROM landfall.loads"))
}

#[test]
fn files_are_written_at_once_and_checked_and_committed_in_order() {
    on_server(|site| {
        site.sql("CREATE TABLE data (id int PRIMARY KEY, n int, etl_load_id int)");
        site.entry(ID_AND_N, "max_rejects = 1\nafter_sql = \"INSERT INTO seen SELECT @load_id, COUNT(*) FROM landfall.loads\"");
        site.sql("CREATE TABLE seen (id int, loads int)");
        land_overlapping_files(site, 5);
        site.run("load", 0);
        assert_eq!(site.rows("SELECT id, loads FROM seen"), ["1|1", "2|4", "3|5", "4|5", "5|5"]);
        assert_eq!(loads(site, "rows_rejected"), ["1|0", "2|1", "3|1", "4|1", "5|1"]);
        let firsts = site.rows("SELECT etl_load_id, MIN(id) FROM data GROUP BY etl_load_id");
        assert_eq!(firsts, ["1|0", "2|40001", "3|80001", "4|120001", "5|160001"]);
        assert_eq!((site.data("COUNT(*)"), site.staging_tables(), site.archived().len()), (vec!["200001".to_owned()], vec![], 9));
    });
}

#[test]
fn rows_written_ahead_are_dropped_when_an_earlier_commit_changes_the_table() {
    on_server(|site| {
        site.entry(ID_AND_N, "after_sql = \"IF @load_id = 2 EXEC('ALTER TABLE data ADD etl_line bigint')\"");
        land_overlapping_files(site, 4);
        site.run("load", 0);
        assert_eq!(
            loads(site, "state"),
            ["1|committed", "2|committed", "3|discarded", "4|discarded", "5|committed", "6|committed"]
        );
        let lines = site.rows("SELECT etl_load_id, MIN(id), COUNT(etl_line) FROM data GROUP BY etl_load_id");
        assert_eq!(lines, ["1|0|0", "2|40000|0", "5|80000|40001", "6|120000|40001"]);
        assert_eq!(site.staging_tables(), [""; 0]);
    });
}

#[test]
fn rows_written_ahead_never_overtake_a_held_merge() {
    on_server(|site| {
        site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
        land_overlapping_files(site, 4);
        site.land("data_2.csv", numbered(40_000..80_001) + "x,1\n");
        assert_eq!(site.run("load", 1).matches("waits for data_2.csv").count(), 2);
        assert_eq!((site.data("MAX(id)"), site.staging_tables()), (vec!["40000".to_owned()], vec!["stage_2".to_owned()]));
        let known = loads(site, "state");
        site.run("load", 1);
        assert_eq!((loads(site, "state"), site.errors()), (known, vec!["40003 id".to_owned()]));
        site.run("commit last --accept-rejects", 0);
        site.run("load", 0);
        assert_eq!((site.data("COUNT(*)"), site.landing().len()), (vec!["160001".to_owned()], 0));
    });
}

#[test]
fn a_crash_or_a_cut_while_rows_are_written_ahead_loads_each_file_once() {
    for is_cut in [false, true] {
        on_server(|site| {
            site.sql("CREATE TABLE data (id int, n int)");
            site.entry(ID_AND_N, "");
            land_overlapping_files(site, 4);
            let (budget, mut loading) = (through_a_relay(site), site.pause("load --config relayed.toml", "moved"));
            budget.store(if is_cut { 300_000 } else { i64::MAX }, SeqCst);
            site.resume();
            if is_cut {
                finish(loading, 0);
                assert!(site.read("landfall.log").contains("trying again"));
            } else {
                wait_for("loads ahead", || loads(site, "state").len() == 4);
                loading.kill().and_then(|()| loading.wait()).unwrap();
                wait_for("the next run", || site.command("load").output().is_ok() && site.landing().is_empty());
            }
            assert_eq!(
                (site.data("COUNT(*)"), site.staging_tables(), site.archived().len()),
                (vec!["160004".to_owned()], vec![], 4)
            );
        });
    }
}

#[test]
fn a_file_whose_early_write_fails_is_staged_again_in_its_turn() {
    on_server(|site| {
        site.entry(ID_AND_N, "");
        land_overlapping_files(site, 3);
        let loading = site.pause("load", "moved");
        site.sql("CREATE TABLE landfall.stage_3 (in_the_way int)");
        site.resume();
        finish(loading, 0);
        assert_eq!(loads(site, "state"), ["1|committed", "2|committed", "3|discarded", "4|committed"]);
        assert_eq!((site.data("COUNT(*)"), site.staging_tables()), (vec!["120003".to_owned()], vec![]));
    });
}

#[test]
fn a_table_made_after_staging_numbers_the_rows_in_the_files_order() {
    on_server(|site| {
        site.entry(ID_AND_N, "lineage = []");
        site.land("data.csv", "id,n\n9,1\n7,2\n");
        site.run("stage", 0);
        site.sql("CREATE TABLE data (number int IDENTITY, id int, n int)");
        site.run("commit last", 0);
        assert_eq!(site.data("number, id"), ["1|9", "2|7"]);
    });
}

#[test]
fn code_pages_and_collations_are_the_servers() {
    on_server(|site| {
        site.sql("CREATE TABLE data (code varchar(9) COLLATE Latin1_General_CI_AS PRIMARY KEY)");
        site.entry(&["code nvarchar(9)"], "");
        site.land("data.csv", "code\ncafé\nCAFÉ\n水\n");
        site.run("load --accept-rejects", 0);
        assert_eq!((site.errors(), site.data("code")), (vec!["3 code".to_owned(), "4 code".to_owned()], vec!["café".to_owned()]));
        site.says("doctor", 0, "can read and insert into dbo.data");
    });
}
