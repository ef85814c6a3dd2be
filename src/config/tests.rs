use super::*;
use std::path::Path;

fn parse(text: &str) -> crate::error::Result<Config> {
    Config::parse(Path::new(FILE_NAME), text)
}

fn problem(text: &str) -> String {
    parse(text).unwrap_err().to_string()
}

#[test]
fn the_example_shows_the_defaults() {
    let mut example = parse(EXAMPLE).unwrap();
    example.file = None;
    assert_eq!(example, Config::default());
}

#[test]
fn every_commented_setting_of_the_example_is_valid() {
    let commented_setting = regex::Regex::new(r"(?m)^# (\[[a-z_.]+\]$|[a-zA-Z_]+ = )").unwrap();
    let uncommented = commented_setting.replace_all(EXAMPLE, "$1");
    let with_one_target = uncommented.replace("sqlite = ", "# ");

    let config = parse(&with_one_target).unwrap();

    assert!(config.control_table.is_some());
    assert!(config.existing_tables.is_some());
    assert!(!config.on_commit.is_empty());
}

#[test]
fn a_slip_is_reported_with_its_line_and_the_nearest_word() {
    let cases = [
        (
            "\nlandng = \"in\"",
            "landfall.toml:2: unknown setting `landng`; did you mean `landing`?",
        ),
        (
            "[control_table]\nname = \"t\"\nverson = \"1\"",
            "landfall.toml:3: unknown setting `verson`; did you mean `version`?",
        ),
        (
            "[existing_tables]\nmode = \"replce\"",
            "landfall.toml:2: unknown value `replce`; did you mean `replace`?",
        ),
        (
            "[existing_tables]",
            "landfall.toml:1: [existing_tables] needs a `mode`",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(problem(text), expected);
    }
}

#[test]
fn a_slip_never_quotes_the_connection_string() {
    let unclosed = "[target]\nsql_server = \"Server=a;Password=hunter2";
    let misspelled = "[target]\nsqlserver = \"Server=a;Password=hunter2\"";
    for text in [unclosed, misspelled] {
        assert!(!problem(text).contains("hunter2"), "{text}");
    }
}
