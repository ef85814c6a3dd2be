//! Keeps the manual true.

use crate::site::{files_in, name_of};
use clap::CommandFactory;
use landfall::cli::Cli;
use landfall::config::Config;
use landfall::control::{self, Column, Entry};
use landfall::convert::SqlType;
use std::path::{Path, PathBuf};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// The text of every TOML block in the manual.
fn toml_examples() -> Vec<String> {
    let mut examples = Vec::new();
    for page in files_in(&path("docs")) {
        let text = std::fs::read_to_string(page).unwrap();
        for rest in text.split("```toml\n").skip(1) {
            let (example, _) = rest.split_once("```").unwrap();
            examples.push(example.to_owned());
        }
    }
    examples
}

/// With `INSTA_UPDATE=always` it rewrites the table, as that does the snapshots.
#[test]
fn the_key_table_is_the_consoles() {
    let page = read("docs/console.md");
    let (before_the_table, _) = page.split_once("## Keys").unwrap();
    let table = landfall::console::key_table();
    let expected = format!("{before_the_table}## Keys\n\n{table}");
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        std::fs::write(path("docs/console.md"), expected).unwrap();
    } else {
        assert_eq!(page, expected);
    }
}

#[test]
fn every_toml_example_is_valid() {
    let examples = toml_examples();
    assert!(examples.len() >= 10);
    // The examples name format files that the demo has.
    let file = path("assets/demo/example.toml");
    for example in examples {
        let problem = if example.contains("[[entry]]") {
            control::file::parse(&file, &example).err()
        } else {
            Config::parse(&file, &example).err()
        };
        assert_eq!(problem, None, "{example}");
    }
}

#[test]
fn every_entry_option_is_in_the_manual() {
    let page = read("docs/configuration.md");
    for (key, ..) in Entry::OPTIONS {
        assert!(page.contains(&format!("`{key}`")), "{key}");
    }
}

#[test]
fn every_column_option_is_in_the_manual() {
    let page = read("docs/configuration.md");
    let column = serde_json::to_value(Column::new("", SqlType::Bit)).unwrap();
    for key in column.as_object().unwrap().keys() {
        assert!(page.contains(&format!("`{key}`")), "{key}");
    }
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let page = read("docs/commands.md");
    for command in Cli::command().get_subcommands() {
        let name = command.get_name();
        assert!(page.contains(&format!("| `{name}")), "{name}");
        for flag in command.get_arguments().filter_map(clap::Arg::get_long) {
            assert!(page.contains(&format!("--{flag}")), "--{flag}");
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = read("README.md");
    for page in files_in(&path("docs")) {
        let name = name_of(&page);
        assert!(readme.contains(&format!("(docs/{name})")), "{name}");
    }
}
