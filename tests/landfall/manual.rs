//! Keeps the manual true.

use clap::CommandFactory;
use landfall::config::Config;
use landfall::control::{self, Column, Entry};
use std::path::{Path, PathBuf};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    folder
        .read_dir()
        .unwrap()
        .flatten()
        .flat_map(|entry| {
            if entry.path().is_dir() {
                files(&entry.path())
            } else {
                vec![entry.path()]
            }
        })
        .collect()
}

#[test]
fn the_key_table_is_the_consoles() {
    let page = read("docs/console.md");
    let expected = format!(
        "{}## Keys\n\n{}",
        page.split("## Keys").next().unwrap(),
        landfall::console::key_table()
    );
    match std::env::var("INSTA_UPDATE").as_deref() {
        Ok("always") => std::fs::write(path("docs/console.md"), expected).unwrap(),
        _ => assert_eq!(page, expected),
    }
}

#[test]
fn every_toml_example_is_valid() {
    let pages: String = files(&path("docs"))
        .iter()
        .map(|page| std::fs::read_to_string(page).unwrap())
        .collect();
    let examples: Vec<&str> = pages
        .split("```toml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(examples.len() >= 10);
    for example in examples {
        let file = path("assets/demo/example.toml");
        let parsed = if example.contains("[[entry]]") {
            control::file::parse(&file, example).map(drop)
        } else {
            Config::parse(&file, example).map(drop)
        };
        assert_eq!(parsed, Ok(()), "{example}");
    }
}

#[test]
fn every_option_command_and_page_is_in_the_manual() {
    let (configuration, commands, readme) = (
        read("docs/configuration.md"),
        read("docs/commands.md"),
        read("README.md"),
    );
    let column = serde_json::to_value(Column::new("", landfall::convert::SqlType::Bit)).unwrap();
    for key in Entry::OPTIONS
        .iter()
        .map(|(key, ..)| *key)
        .chain(column.as_object().unwrap().keys().map(String::as_str))
    {
        assert!(configuration.contains(&format!("`{key}`")), "{key}");
    }
    for command in landfall::cli::Cli::command().get_subcommands() {
        assert!(
            commands.contains(&format!("| `{}", command.get_name())),
            "{}",
            command.get_name()
        );
        command
            .get_arguments()
            .filter_map(|argument| argument.get_long())
            .for_each(|flag| assert!(commands.contains(&format!("--{flag}")), "--{flag}"));
    }
    for page in files(&path("docs")) {
        assert!(
            readme.contains(&format!("(docs/{})", page.file_name().unwrap().display())),
            "{}",
            page.display()
        );
    }
}

#[test]
fn imports_point_down_the_code_map() {
    let layers = [
        "cli", "console", "demo", "load", "analysis", "target", "landing", "config", "control",
        "source", "convert",
    ];
    for (depth, layer) in layers.iter().enumerate() {
        for file in files(&path("src").join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            layers[..depth].iter().for_each(|above| {
                assert!(
                    !text.contains(&format!("crate::{above}::")),
                    "{} uses {above}",
                    file.display()
                )
            });
        }
    }
}
