//! Snapshots of the T-SQL that Landfall sends, which can be read and parsed without a server.

use landfall::control::{Entry, Lineage};
use landfall::convert::{Moment, SqlType};
use landfall::plan::{ForeignKey, StagedColumn, Staging, Table, TableColumn, TableName};
use landfall::target::change::{self, Change};
use landfall::target::sql_server::{self, TSql};
use landfall::target::{Reference, SqlDialect, checks, values};

#[test]
fn the_statements_for_a_new_table_of_every_type() {
    let mut types = Vec::new();
    for name in SqlType::NAMES {
        let needs_length = name.contains("char") || name.contains("binary");
        let length = if needs_length { "(9)" } else { "" };
        types.push(format!("{name}{length}"));
    }
    let sizes_that_are_staged_differently = [
        "decimal(38,9)",
        "decimal(9,2)",
        "time(3)",
        "nvarchar(4000)",
        "varchar(max)",
    ];
    types.extend(sizes_that_are_staged_differently.map(String::from));

    let load = Load::new(staging(&types), "mode = 'merge'\nkey = ['a0']", None);
    insta::assert_snapshot!(load.script());
}

#[test]
fn the_statements_for_an_existing_table_in_every_mode() {
    let replace_by_with_a_rule = "replace_by = ['a2']\n\
        check_sql = \"select etl_line, 'a0', 'negative' from {staging} where a0 < 0\"";
    let cases = [
        (replace_by_with_a_rule, keyed_table()),
        ("mode = 'replace'", plain_table()),
        ("mode = 'replace'", keyed_table()),
        ("mode = 'recreate'", plain_table()),
        ("mode = 'merge'\nkey = ['a0']", keyed_table()),
    ];
    let mut scripts = Vec::new();
    for (options, table) in cases {
        let load = Load::new(staging(&USUAL_TYPES), options, Some(table));
        let title = options.lines().next().unwrap();
        scripts.push(format!("-- {title}\n{}", load.script()));
    }
    insta::assert_snapshot!(scripts.join("\n"));
}

#[test]
fn the_statements_for_a_merge_of_keys_alone() {
    let mut only_the_key = staging(&["int"]);
    only_the_key.columns.truncate(1);
    let load = Load::new(
        only_the_key,
        "mode = 'merge'\nkey = ['a0']",
        Some(plain_table()),
    );
    insta::assert_snapshot!(load.script());
}

#[test]
fn the_questions_about_replaced_values() {
    let by = ["a0".to_owned(), "a1".to_owned()];
    let with_load_ids = Load::new(staging(&USUAL_TYPES), "", Some(plain_table()));
    let mut table = plain_table();
    table.columns.retain(|column| column.name != "etl_load_id");
    let without_load_ids = Load::new(staging(&USUAL_TYPES), "", Some(table));

    insta::assert_snapshot!(script([
        values::shrinking_query(&with_load_ids.change(), &by),
        values::owners_query(&with_load_ids.change(), &by),
        values::owners_query(&without_load_ids.change(), &by),
        values::distinct_query(&with_load_ids.change(), &by, 50),
    ]));
}

#[test]
fn the_questions_about_referring_rows() {
    let reference = |child: &str, column: &str| Reference {
        child: in_sales(child),
        key: foreign_key(column, "orders", "a0"),
    };
    let query = |references: &[Reference]| {
        change::referring_rows_query(&TSql, &plain_table(), &[3, 4], references)
    };
    insta::assert_snapshot!(script([
        query(&[
            reference("lines", "sold_in"),
            reference("lines", "returned_in")
        ]),
        query(&[reference("orders", "follows")]),
    ]));
}

#[test]
fn the_fixed_statements() {
    let mut statements = sql_server::grants("loader", &["sales.orders".into()]);
    statements.extend(sql_server::fixed_statements());
    insta::assert_snapshot!(script(statements));
}

const USUAL_TYPES: [&str; 3] = ["int", "varchar(20)", "date"];

/// Load 7 into `sales.orders`, which takes the place of load 3.
struct Load {
    staging: Staging,
    entry: Entry,
    name: TableName,
    table: Option<Table>,
}

impl Load {
    fn new(staging: Staging, options: &str, table: Option<Table>) -> Self {
        Self {
            staging,
            entry: toml::from_str(options).unwrap(),
            name: in_sales("orders"),
            table,
        }
    }

    fn change(&self) -> Change<'_> {
        Change {
            dialect: &TSql,
            load: 7,
            entry: &self.entry,
            name: &self.name,
            table: self.table.as_ref(),
            staging: &self.staging,
            supersedes: &[3],
            widens: true,
        }
    }

    /// Staging, the checks and the commit.
    fn script(&self) -> String {
        let change = self.change();
        let mut statements = TSql.staging_statements(&self.staging);
        for check in checks::of(&change) {
            statements.extend(check.statements());
        }
        for step in change.steps(Moment::default()).unwrap() {
            statements.push(step.sql().to_owned());
        }
        script(statements)
    }
}

fn script(statements: impl IntoIterator<Item = String>) -> String {
    statements
        .into_iter()
        .map(|statement| format!("{statement}\nGO\n"))
        .collect()
}

/// Columns `a0`, `a1` and so on, of which the first is required, and two of lineage.
fn staging(types: &[impl AsRef<str>]) -> Staging {
    let mut columns = Vec::new();
    for (index, sql_type) in types.iter().enumerate() {
        columns.push(StagedColumn {
            name: format!("a{index}"),
            sql_type: sql_type.as_ref().parse().unwrap(),
            required: index == 0,
            lineage: None,
        });
    }
    columns.push(Lineage::LoadId.into());
    columns.push(Lineage::Timestamp.into());
    Staging {
        name: Staging::name_for(7),
        columns,
        is_checked: true,
    }
}

/// Against `USUAL_TYPES`, its `a1` is too narrow and it has no `a2`.
fn plain_table() -> Table {
    let column = |name: &str, sql_type: &str| TableColumn {
        name: name.into(),
        sql_type: sql_type.parse().ok(),
        nullable: true,
        ..TableColumn::default()
    };
    Table {
        name: in_sales("orders"),
        columns: vec![
            column("a0", "int"),
            TableColumn {
                collation: Some("Latin1_General_CI_AS".into()),
                ..column("a1", "varchar(5)")
            },
            column("etl_load_id", "int"),
            column("etl_timestamp", "datetime2"),
        ],
        is_plain: true,
        ..Table::default()
    }
}

/// The plain table with an identity, two unique keys and a parent.
fn keyed_table() -> Table {
    let mut table = plain_table();
    table.columns[0].identity = true;
    table.unique_keys = vec![vec!["a0".into()], vec!["a1".into()]];
    table.foreign_keys = vec![foreign_key("a1", "co]des", "code")];
    table.is_plain = false;
    table
}

fn foreign_key(column: &str, parent: &str, parent_column: &str) -> ForeignKey {
    ForeignKey {
        columns: vec![column.into()],
        parent: in_sales(parent),
        parent_columns: vec![parent_column.into()],
    }
}

fn in_sales(name: &str) -> TableName {
    TableName {
        schema: Some("sales".into()),
        name: name.into(),
    }
}
