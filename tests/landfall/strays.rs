//! Subtotals, page lines and reordered headers between the rows of a table.

use crate::site::Site;

const COLUMNS: &[&str] = &[
    "region nvarchar(40)",
    "name nvarchar(40)",
    "amount decimal(9,2)",
];
const ASKED: &str = "could be a row, or a subtotal or page line";

fn report_with(line: &str) -> String {
    format!("region,name,amount\nN,Ann,10.50\nN,Bob,20.25\n{line}\nS,Cy,5.00\nS,Di,7.10\n")
}

fn site_with(options: &str, content: &str) -> Site {
    let site = Site::new();
    site.entry(COLUMNS, options);
    site.land("data.csv", content);
    site
}

#[test]
fn subtotals_and_page_lines_are_asked_about() {
    for line in [
        "Subtotal,,30.75",
        "N Total,,30.75",
        ",GRAND TOTAL:,30.75",
        "Итого,,30.75",
        "Page 1 of 2,,",
    ] {
        site_with("", &report_with(line)).says("load", 1, &format!("line 4 {ASKED}"));
    }
}

#[test]
fn a_draft_asks_about_them_too() {
    for line in ["Subtotal,,30.75", "Page 1 of 2,,"] {
        let site = Site::new();
        site.land("data.csv", report_with(line));
        site.says("load --draft", 1, ASKED);
    }
}

#[test]
fn rows_that_only_mention_a_total_load() {
    for line in [
        "Total Energies,Paris,5.00",
        "Total,Paris,5.00",
        "total loss,,5.00",
    ] {
        let site = site_with("", &report_with(line));
        site.says("load", 0, "5 rows");
    }
}

#[test]
fn either_answer_lets_the_file_load() {
    for (answer, rows) in [("skip", "4"), ("load", "6")] {
        let content = report_with("Subtotal,,30.75\nPage 1 of 2,,");
        let site = site_with(&format!("subtotals = \"{answer}\""), &content);
        site.says("load", 0, "committed");
        assert_eq!(site.rows("SELECT COUNT(*) FROM data"), [rows]);
    }
}

#[test]
fn a_total_in_the_first_row_is_asked_about() {
    let content = "region,name,amount\nTotal,,30.75\nN,Ann,10.50\nN,Bob,20.25\n";
    site_with("", content).says("load", 1, &format!("line 2 {ASKED}"));
}

#[test]
fn a_subtotal_far_into_the_file_is_asked_about() {
    let rows = "N,Ann,10.50\n".repeat(90_000);
    let content = report_with(&format!("{rows}Subtotal,,30.75"));
    site_with("", &content).says("load", 1, &format!("line 90,004 {ASKED}"));
}

#[test]
fn a_stated_footer_covers_only_the_last_totals() {
    let content = report_with("N Total,,30.75") + "S Total,,12.10\nGrand Total,,42.85\n";
    site_with("skip_footer = 2", &content).says("load", 1, ASKED);

    let site = site_with("skip_footer = 2\nsubtotals = \"skip\"", &content);
    site.says("load", 0, "3 lines skipped");
    assert_eq!(site.rows("SELECT COUNT(*) FROM data"), ["4"]);
}

#[test]
fn skipped_subtotals_take_no_row_with_them_at_the_end() {
    let content = report_with("N Total,,30.75") + "S Total,,12.10\nGrand Total,,42.85\n";
    let site = site_with("subtotals = \"skip\"", &content);
    site.says("load", 0, "3 lines skipped");
    assert_eq!(site.rows("SELECT COUNT(*) FROM data"), ["4"]);
}

#[test]
fn a_header_in_another_order_holds_the_file() {
    for header in ["name,region,amount", "Amount,Name,Region"] {
        let site = site_with("max_rejects = 10", &report_with(header));
        site.says("load", 1, "line 4 repeats the header in another order");
    }
}
