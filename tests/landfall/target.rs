//! What the loader asks of a database, on every engine.

use crate::site::{ID_AND_N, NOTHING, Site, on_both};
use landfall::control::Entry;
use landfall::convert::SqlType;
use landfall::plan::{StagedColumn, Staging, Table, TableName};
use landfall::progress::Progress;
use landfall::target::change::{self, Change, Referrers};
use landfall::target::values::{self, Owners, ValueRows};
use landfall::target::{Target, Transaction};

/// Rows of `shop` and `day` that are staged for the table `data`.
struct Staged {
    target: Box<dyn Target>,
    staging: Staging,
    entry: Entry,
    name: TableName,
    table: Option<Table>,
}

impl Staged {
    fn new(site: &Site, rows: &str) -> Self {
        let column = |name: &str, sql_type| StagedColumn {
            name: name.into(),
            sql_type,
            required: false,
            lineage: None,
        };
        let staging = Staging {
            name: Staging::name_for(9),
            columns: vec![
                column("shop", "nvarchar(9)".parse().unwrap()),
                column("day", SqlType::Int),
            ],
            is_checked: false,
        };
        let mut target = site.connect();
        let dialect = target.dialect();
        if let Some(sql) = dialect.prepare_ledger() {
            site.sql(&sql);
        }
        site.sql(&dialect.create_staging(&staging));
        let bulk = dialect.bulk_table(&staging);
        let (shop, _) = &bulk.columns[0];
        let (day, _) = &bulk.columns[1];
        site.sql(&format!(
            "INSERT INTO {} ({shop}, {day}) VALUES {rows}",
            bulk.name
        ));

        let name = target.resolve("data").unwrap();
        let table = target.describe(&name).unwrap();
        Self {
            target,
            staging,
            entry: Entry::default(),
            name,
            table,
        }
    }

    fn ask<T>(&mut self, question: impl FnOnce(&Change, &mut dyn Target, &[String]) -> T) -> T {
        let change = Change {
            dialect: self.target.dialect(),
            load: 9,
            entry: &self.entry,
            name: &self.name,
            table: self.table.as_ref(),
            staging: &self.staging,
            supersedes: &[],
            widens: false,
        };
        question(&change, &mut *self.target, &["shop".into(), "day".into()])
    }

    fn shrinking(&mut self) -> Vec<ValueRows> {
        self.ask(|change, target, by| values::shrinking(change, target, by).unwrap())
    }

    fn owners(&mut self) -> Owners {
        self.ask(|change, target, by| values::owners(change, target, by).unwrap())
    }

    fn distinct(&mut self, most: usize) -> Option<Vec<Vec<String>>> {
        self.ask(|change, target, by| values::distinct(change, target, by, most).unwrap())
    }
}

/// Shop a has four rows of day 1 from two loads, b three, c two, and d one without a load.
fn store_shops(site: &Site) {
    site.sql("CREATE TABLE data (shop nvarchar(9), day int, etl_load_id int)");
    site.sql(
        "INSERT INTO data VALUES ('a', 1, 1), ('a', 1, 1), ('a', 1, 2), ('a', 1, 2), ('a', 2, 3), \
         ('b', 1, 4), ('b', 1, 4), ('b', 1, 4), ('c', 1, 5), ('c', 1, 5), ('d', 1, NULL), (NULL, 1, 6)",
    );
}

on_both!(the_values_that_shrink_come_greatest_loss_first);
fn the_values_that_shrink_come_greatest_loss_first(site: &Site) {
    store_shops(site);
    let rows = "('b', 1), ('b', 1), ('a', 1), ('c', 1), ('c', 1), ('new', 1)";
    let mut staged = Staged::new(site, rows);
    let shop_a = ValueRows {
        stored: 4,
        staged: 1,
        values: 1,
    };
    let shop_b = ValueRows {
        stored: 3,
        staged: 2,
        values: 1,
    };
    assert_eq!(staged.shrinking(), [shop_a, shop_b]);
}

on_both!(values_are_told_apart_as_the_table_tells_them);
fn values_are_told_apart_as_the_table_tells_them(site: &Site) {
    let case_blind = match site.server {
        Some(_) => "Latin1_General_CI_AS",
        None => "NOCASE",
    };
    site.sql(&format!(
        "CREATE TABLE data (shop nvarchar(9) COLLATE {case_blind}, day int)"
    ));
    site.sql("INSERT INTO data VALUES ('ab', 1), ('AB', 1), ('aB', 1)");
    let both_spellings = ValueRows {
        stored: 3,
        staged: 2,
        values: 1,
    };
    let mut staged = Staged::new(site, "('ab', 1), ('Ab', 1)");
    assert_eq!(staged.shrinking(), [both_spellings]);
}

on_both!(the_owners_are_the_loads_with_rows_of_the_staged_values);
fn the_owners_are_the_loads_with_rows_of_the_staged_values(site: &Site) {
    store_shops(site);
    let mut staged = Staged::new(site, "('c', 1), ('a', 1), ('d', 1), (NULL, 1)");
    assert_eq!(staged.owners(), Owners::Loads(vec![1, 2, 5]));
}

on_both!(without_load_ids_the_owned_rows_are_counted);
fn without_load_ids_the_owned_rows_are_counted(site: &Site) {
    site.sql("CREATE TABLE data (shop nvarchar(9), day int)");
    site.sql("INSERT INTO data VALUES ('a', 1), ('a', 1), ('a', 2)");
    let mut staged = Staged::new(site, "('a', 1), ('a', 1), ('a', 1)");
    assert_eq!(staged.owners(), Owners::Unknown { rows: 2 });
}

on_both!(the_distinct_values_are_listed_up_to_a_limit);
fn the_distinct_values_are_listed_up_to_a_limit(site: &Site) {
    store_shops(site);
    let mut staged = Staged::new(site, "('b', 1), ('a', 2), ('b', 1), (NULL, 3)");
    assert_eq!(staged.distinct(2).unwrap(), [["a", "2"], ["b", "1"]]);
    assert_eq!(staged.distinct(1), None);
}

on_both!(without_a_table_only_the_staged_values_are_there);
fn without_a_table_only_the_staged_values_are_there(site: &Site) {
    let mut staged = Staged::new(site, "('a', 1)");
    assert_eq!(staged.shrinking(), []);
    assert_eq!(staged.owners(), Owners::Loads(Vec::new()));
    assert_eq!(
        staged.distinct(9),
        Some(vec![vec!["a".to_owned(), "1".to_owned()]])
    );
}

/// Each referring table without its schema, and its number of rows.
fn referrers(site: &Site, loads: &[i64]) -> Vec<String> {
    let mut target = site.connect();
    let name = target.resolve("data").unwrap();
    let table = target.describe(&name).unwrap().unwrap();
    let found = change::referring_rows(&mut *target, &table, loads).unwrap();
    let spell = |Referrers { table, rows }| format!("{} {rows}", table.trim_start_matches("dbo."));
    found.into_iter().map(spell).collect()
}

on_both!(a_row_that_refers_to_a_load_twice_counts_once);
fn a_row_that_refers_to_a_load_twice_counts_once(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, etl_load_id int)");
    site.sql("CREATE TABLE trips (origin int REFERENCES data, goal int REFERENCES data (id))");
    site.sql("CREATE TABLE notes (about int REFERENCES data (id))");
    site.sql("INSERT INTO data VALUES (10, 1), (20, 2), (30, 3)");
    site.sql("INSERT INTO trips VALUES (10, 10), (20, 10), (20, NULL)");
    site.sql("INSERT INTO notes VALUES (20)");

    assert_eq!(referrers(site, &[1]), ["trips 2"]);
    assert_eq!(referrers(site, &[1, 2]), ["notes 1", "trips 3"]);
    assert_eq!(referrers(site, &[3]), NOTHING);
}

on_both!(a_loads_own_rows_do_not_count_as_referring_to_it);
fn a_loads_own_rows_do_not_count_as_referring_to_it(site: &Site) {
    site.sql(
        "CREATE TABLE data (id int PRIMARY KEY, boss int REFERENCES data (id), etl_load_id int)",
    );
    site.sql("INSERT INTO data VALUES (1, NULL, 1), (2, 1, 1), (3, 1, 2), (4, 2, NULL)");
    assert_eq!(referrers(site, &[1]), ["data 2"]);
    assert_eq!(referrers(site, &[1, 2]), ["data 1"]);
}

on_both!(a_dropped_transaction_rolls_back_even_after_a_cancel);
fn a_dropped_transaction_rolls_back_even_after_a_cancel(site: &Site) {
    site.sql("CREATE TABLE data (id int)");
    let progress = Progress::default();
    let mut target = site.connect();
    target.report_to(progress.clone());

    let mut transaction = Transaction::begin(&mut *target, "data").unwrap();
    let insert = "INSERT INTO data VALUES (1)";
    transaction.target().execute(insert, &[]).unwrap();
    progress.cancel();
    drop(transaction);

    let reported_to = target.report_to(Progress::default());
    assert!(reported_to.is_cancelled());
    let name = target.resolve("data").unwrap();
    assert_eq!(change::count_rows(&mut *target, &name), Ok(0));
}

const MERGE: &str = "mode = \"merge\"\nkey = [\"id\"]";

/// The table has the row 1, and silently drops any with a negative id.
fn create_picky_table(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY, n int); INSERT INTO data VALUES (1, 0)");
    site.sql(
        "CREATE TRIGGER picky BEFORE INSERT ON data WHEN new.id < 0 BEGIN SELECT raise(ignore); END",
    );
}

#[test]
fn a_trigger_that_drops_a_row_fails_a_merge_that_updates_nothing() {
    let site = Site::new();
    create_picky_table(&site);
    site.entry(ID_AND_N, MERGE);
    site.land("data.csv", "id,n\n2,5\n-3,6\n");
    site.says("load", 1, "took 1 of the 2 staged rows");
    assert_eq!(site.data("id"), ["1"]);
}

#[test]
fn a_trigger_that_drops_a_row_fails_a_merge_of_keys_alone() {
    let site = Site::new();
    create_picky_table(&site);
    site.entry(&["id int"], MERGE);
    site.land("data.csv", "id\n1\n2\n-3\n");
    site.says("load", 1, "took 2 of the 3 staged rows");
    assert_eq!(site.data("id"), ["1"]);
}

on_both!(a_merge_of_keys_alone_passes_over_those_that_are_there);
fn a_merge_of_keys_alone_passes_over_those_that_are_there(site: &Site) {
    site.sql("CREATE TABLE data (id int PRIMARY KEY); INSERT INTO data VALUES (1)");
    site.entry(&["id int"], MERGE);
    site.load("data.csv", "id\n1\n2\n");
    assert_eq!(site.data("id"), ["1", "2"]);
}
