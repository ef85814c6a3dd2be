//! A line that could be data is never skipped on a guess, and one that is none is never loaded on one.

use super::support::TestFile;
use crate::source::detect::{Hints, detect};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    /// So many rows are read, and nothing is asked.
    Rows(usize),
    /// This option is asked about.
    Asks(&'static str),
}
use Outcome::{Asks, Rows};

#[track_caller]
fn check(hints: &Hints, cases: &[(&str, Outcome)]) {
    for &(text, expected) in cases {
        let file = TestFile::new(text);
        let detected = detect(&file.source, hints).unwrap();
        let mut options = ["header", "skip_lines", "skip_footer"].into_iter();
        let outcome = match options.find(|option| detected.leaves_open(option)) {
            Some(option) => Asks(option),
            None => Rows(file.rows(&detected.layout).len()),
        };
        assert_eq!(outcome, expected, "{text:?}");
    }
}

#[test]
fn a_total_that_adds_up_is_skipped() {
    let cases = [
        ("part,n\nbolt,5\nnut,6\nTotal,11\n", Rows(2)),
        ("part;n\nbolt;5,25\nnut;6,50\nRazem;11,75\n", Rows(2)),
        ("id,t,n\n1,a,10.25\n2,b,4.75\nEverything,,15.00\n", Rows(2)),
        ("id,t,n\n1,a,10.25\n2,b,4.75\n,,15.00\n", Rows(2)),
        (
            "id,n\n1,5\n2,6\n---,---\nTotal,11\nPrinted by Ann,\n",
            Rows(2),
        ),
    ];
    check(&Hints::default(), &cases);
}

#[test]
fn a_last_row_that_is_like_the_others_is_a_row() {
    let cases = [
        ("name,n\nAnn,1\nBob,2\nCy,3\n", Rows(3)),
        ("id,n\n1,100\n2,200\n3,300\n", Rows(3)),
        ("name,n\nAnn,1\nBob,2\nCy Young,\n", Rows(3)),
        (
            "day,payee,n\n2031-03-09,Mill,5\n2031-03-10,Total Wine,7\n",
            Rows(2),
        ),
        ("msg,n\nStarted,1\nCompletion time: 5 min,2\n", Rows(2)),
        ("id,n\n\n1,5\n\n2,6\n\n3,\n", Rows(3)),
    ];
    check(&Hints::default(), &cases);
}

#[test]
fn other_odd_last_rows_are_asked_about() {
    let texts = [
        "part,n\nbolt,5\nnut,6\nTotal,12\n",
        "id,n\n1,5\n2,6\n,\nFigures are provisional until audited,\n",
        "id,n\n1,5\n2,6\nTRL,2\n",
        "day,t,n\n2031-03-09,a,5\n2031-03-10,b,6\nClosing balance,,90\n",
        "name,city\nAnn,Rome\nBob,Oslo\n\nEnd of list,\n",
    ];
    check(
        &Hints::default(),
        &texts.map(|text| (text, Asks("skip_footer"))),
    );
}

#[test]
fn a_total_that_could_be_a_row_or_has_rows_below_it_is_asked_about() {
    let sales = "name,qty,amount\nAnn,3,10.50\nBob,4,20.25\nCy,8,31.00\n";
    let ledger = "date,text,amount\n2024-01-02,Shop,5.00\n2024-01-03,Fuel,50.00\n";
    let cases = [
        (sales, "Total,15,61.75\nAverage,5,20.58\n"),
        (sales, "Total,15,61.75\nCount,3,3\n"),
        (sales, "All regions,15,61.76\n"),
        (sales, "TRAILER,3,\n"),
        (ledger, ",Closing balance,157.50\n"),
        ("t,n,m\na,120,7.25\nb,233,1.50\n", "Kaikki,353,8.75\n"),
        (
            "name,amount\nRent,1200.50\nPower,310.25\nWater,45.10\n",
            "Transfer from savings,1555.85\n",
        ),
    ];
    for (table, end) in cases {
        check(
            &Hints::default(),
            &[(&format!("{table}{end}"), Asks("skip_footer"))],
        );
    }
}

#[test]
fn what_follows_the_only_blank_line_is_asked_about_if_it_is_unlike_the_rows() {
    let asks = Asks("skip_footer");
    let cases = [
        (
            "name,city\nAnn,Oslo\nBob,Rome\n\nGenerated on Jan 4, 2027\n",
            asks,
        ),
        ("name,n\nAnn,5\nBob,6\n\nGenerated on Jan 4, 2027\n", asks),
        (
            "name,city\nAnn,Oslo\nBob,Rome\n\nproduct,colour\nX,red\n",
            asks,
        ),
        ("email\na@x.org\nb@x.org\n\n2 rows selected.\n", asks),
        ("email\na@x.org\nb@x.org\n\n2 rows in set\n", asks),
        ("name,city\nAnn,Oslo\nBob,Rome\n\nCy,Bonn\n", Rows(3)),
        ("name,n\nAnn,5\nBob,6\n\nCy Young,7\n", Rows(3)),
    ];
    check(&Hints::default(), &cases);
}

#[test]
fn a_last_row_that_is_written_like_the_others_needs_no_question() {
    let people = "name,email,phone\nAnn Lee,a@x.org,555-1\nBob Ray,b@x.org,555-2\n";
    let invoices = "inv,customer,amount\nA1,Ann,100.00\nA2,Bob,250.00\nA3,Cy,150.00\n";
    let cases = [
        (people, "Mary Jane Watson,,\n", Rows(3)),
        (people, "Company Confidential,,\n", Asks("skip_footer")),
        (invoices, "A4,Di,500.00\n", Rows(4)),
        ("name,n\nShell,5\nEsso,6\n", "Total,9\nAral,4\n", Rows(4)),
    ];
    for (table, end, outcome) in cases {
        check(&Hints::default(), &[(&format!("{table}{end}"), outcome)]);
    }
}

#[test]
fn a_first_row_of_text_is_a_header_if_it_reads_like_one() {
    let cases = [
        ("Name,City\nAnn,Rome\nBob,Oslo\n", Rows(2)),
        ("pet,keeper\nRex,Ann\nTom,Bob\n", Rows(2)),
        ("Ann,Rome\nBob,Oslo\nCy,Bonn\n", Asks("header")),
        ("Ann,1O0\nBob,200\nCy,300\n", Asks("header")),
        ("Region,2030\nEast,5\nWest,6\n", Asks("header")),
    ];
    check(&Hints::default(), &cases);
}

#[test]
fn an_entry_that_goes_by_position_needs_more_than_one_odd_cell() {
    let hints = Hints {
        by_position: true,
        ..Hints::default()
    };
    let cases = [
        ("Ann,none\nBob,5\nCy,6\n", Asks("header")),
        ("Name,City\nAnn,Rome\nBob,Oslo\n", Asks("header")),
        ("who,n,day\nBob,5,2031-03-09\nCy,6,2031-03-10\n", Rows(2)),
    ];
    check(&hints, &cases);
}

#[test]
fn only_what_cannot_be_data_is_skipped_at_the_top() {
    let cases = [
        ("Stock export\n\nid,n\n1,5\n2,6\n", Rows(2)),
        ("id,mass,length\n,kg,m\n1,2,3\n4,5,6\n", Rows(2)),
        ("name,n\n(none),(blank)\nBo,5\nCy,6\n", Rows(3)),
        (
            "name,n\nA,out\nB,out\nC,out\nD,out\nE,1\nF,2\nG,3\nH,4\n",
            Rows(8),
        ),
        (
            "a,b,c\nx,y,1\n\nid,t,u,n,m\n1,a,b,2,3\n2,c,d,4,5\n3,e,f,6,7\n",
            Asks("skip_lines"),
        ),
        ("id,n\nx,y\n1,2\n3,4\n", Asks("skip_lines")),
    ];
    check(&Hints::default(), &cases);
}

#[test]
fn a_header_is_known_again_however_it_is_written() {
    let cases = [
        ("id,n\n1,5\n\u{FEFF}\"id\",\"n\"\n2,6\n", Rows(2)),
        ("id,n,n\n1,5,5\n2,6,6\nid,n,n\n3,7,7\n", Rows(3)),
    ];
    check(&Hints::default(), &cases);
}

#[test]
fn a_comment_may_hold_anything() {
    let hints = Hints {
        comment: Some("#".into()),
        ..Hints::default()
    };
    check(&hints, &[("# a;b;\"c\nid,n\n1,5\n#2,6\n3,7\n", Rows(2))]);
}
