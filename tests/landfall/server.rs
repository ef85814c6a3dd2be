//! What is particular to SQL Server: its statements without a server, and its faults with one.

use crate::relay::through_a_relay;
use crate::site::{ID_AND_N, Site, finish, numbered, on_server, wait_for};
use landfall::control::Entry;
use landfall::convert::{Moment, SqlType};
use landfall::plan::{ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName};
use landfall::target::SqlDialect;
use landfall::target::change::Change;
use landfall::target::sql_server::{self, TSql};
use std::net::TcpListener;
use std::sync::atomic::Ordering::SeqCst;

fn script(statements: impl IntoIterator<Item = String>) -> String {
    statements
        .into_iter()
        .map(|statement| format!("{statement}\nGO\n"))
        .collect()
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
        .chain(
            landfall::control::Lineage::ALL[..2]
                .iter()
                .map(|lineage| (*lineage).into()),
        )
        .collect();
    let (staging, entry) = (
        Staging {
            name: "stage_7".into(),
            columns,
            is_checked: true,
        },
        toml::from_str::<Entry>(options).unwrap(),
    );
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
    let checks = landfall::target::checks::of(&change)
        .into_iter()
        .flat_map(landfall::target::checks::Check::statements);
    let steps = change
        .steps(Moment::default())
        .unwrap()
        .into_iter()
        .map(|step| step.sql().to_owned());
    script(
        TSql.staging_statements(&staging)
            .into_iter()
            .chain(checks)
            .chain(steps),
    )
}

fn name(name: &str) -> TableName {
    TableName {
        schema: Some("sales".into()),
        name: name.into(),
    }
}

#[test]
fn the_statements_for_a_new_table_of_every_type() {
    let sized = |name: &str| {
        if name.contains("char") || name.contains("binary") {
            format!("{name}(9)")
        } else {
            name.to_owned()
        }
    };
    let types: Vec<String> = SqlType::NAMES
        .map(sized)
        .into_iter()
        .chain(
            [
                "decimal(38,9)",
                "decimal(9,2)",
                "time(3)",
                "nvarchar(4000)",
                "varchar(max)",
            ]
            .map(String::from),
        )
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
    let text = TableColumn {
        collation: Some("Latin1_General_CI_AS".into()),
        ..column("a1", "varchar(5)")
    };
    let plain = Table {
        name: name("orders"),
        columns: vec![
            column("a0", "int"),
            text,
            column("etl_load_id", "int"),
            column("etl_timestamp", "datetime2"),
        ],
        is_plain: true,
        ..Table::default()
    };
    let foreign_keys = vec![ForeignKey {
        columns: vec!["a1".into()],
        parent: name("co]des"),
        parent_columns: vec!["code".into()],
    }];
    let mut keyed = Table {
        unique_keys: vec![vec!["a0".into()], vec!["a1".into()]],
        foreign_keys,
        is_plain: false,
        ..plain.clone()
    };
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
        [
            sql_server::grants("loader", &["sales.orders".into()]),
            sql_server::fixed_statements()
        ]
        .concat()
    ));
}

fn connect_to(site: &Site, port: u16) {
    site.write(
        "landfall.toml",
        format!(
            "[target]\nsql_server = \"Server=127.0.0.1,{port};User ID=loader;Connect Timeout=5\""
        ),
    );
}

#[test]
fn a_refused_or_dropped_connection_is_said_plainly_and_leaks_nothing() {
    let (site, listener) = (Site::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    site.entry(ID_AND_N, "");
    site.land("data.csv", numbered(0..1));
    connect_to(&site, listener.local_addr().unwrap().port());
    site.says("load", 2, "loader needs a password: set LANDFALL_PASSWORD");
    let attempt = || {
        site.command("load")
            .env("LANDFALL_PASSWORD", "hunter2")
            .spawn()
            .unwrap()
    };
    let dropped = attempt();
    drop(listener.accept().unwrap());
    let mut said = finish(dropped, 2);
    drop(listener);
    said += &finish(attempt(), 2);
    assert_eq!(
        said.matches("cannot connect to SQL Server on 127.0.0.1")
            .count(),
        2,
        "{said}"
    );
    assert!(!(said + &site.read("landfall.log")).contains("hunter2"));
    assert_eq!(site.landing(), ["data.csv"]);
    site.says("preview data.csv", 0, "id");
}

on_server!(a_connection_cut_in_a_bulk_load_or_in_a_commit_loads_the_file_once);
fn a_connection_cut_in_a_bulk_load_or_in_a_commit_loads_the_file_once(site: &Site) {
    for (point, bytes) in [
        ("recorded", 200_000),
        ("rows moved", 0),
        ("before commit", 0),
    ] {
        let site = &site.another();
        site.entry(ID_AND_N, "");
        site.land("data.csv", numbered(0..50_000));
        let (budget, loading) = (
            through_a_relay(site, usize::MAX),
            site.pause("load --config relayed.toml", point),
        );
        budget.store(bytes, SeqCst);
        site.resume();
        assert!(
            finish(loading, 0).contains("committed  data.csv: 50,000 rows"),
            "{point}"
        );
        assert!(
            site.read("landfall.log").contains("trying again"),
            "{point}"
        );
        assert_eq!(
            (
                site.data("COUNT(*)"),
                site.staging_tables(),
                site.archived().len()
            ),
            (vec!["50000".to_owned()], vec![], 1),
            "{point}"
        );
    }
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
    assert_eq!(site.data("id"), [""; 0]);
}

#[cfg(unix)]
on_server!(a_blocked_commit_says_so_and_can_be_cancelled);
#[cfg(unix)]
fn a_blocked_commit_says_so_and_can_be_cancelled(site: &Site) {
    site.sql("CREATE TABLE data (id int, n int); INSERT INTO data VALUES (1, 1)");
    site.entry(ID_AND_N, "mode = \"merge\"\nkey = [\"id\"]");
    site.land("data.csv", "id,n\n1,5\n");
    site.run("stage", 0);
    let mut colleague = site.connect();
    colleague
        .begin("other work")
        .and_then(|()| colleague.execute("UPDATE data SET n = 2", &[]))
        .unwrap();
    let committing = site.command("commit last").spawn().unwrap();
    wait_for("the wait to be logged", || {
        site.read("landfall.log")
            .contains("waiting for a lock held by session")
    });
    crate::crashes::signal(&committing, "INT");
    assert!(finish(committing, 1).contains("cancelled"));
    colleague.commit().unwrap();
    assert_eq!(site.data("n"), ["2"]);
    wait_for("the next commit", || {
        site.command("commit last")
            .output()
            .unwrap()
            .status
            .success()
            && site.data("n") == ["5"]
    });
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
    assert_eq!(
        (site.errors(), site.data("code")),
        (
            vec!["3 code".to_owned(), "4 code".to_owned()],
            vec!["café".to_owned()]
        )
    );
    site.says("doctor", 0, "can read and insert into dbo.data");
}
