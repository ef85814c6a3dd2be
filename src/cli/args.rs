//! The command line.

use crate::load::Consent;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "Examples:
  landfall demo                    try the console on sample files
  landfall ~/Downloads             look at a folder; its files stay where they are
  landfall init                    write landfall.toml here
  landfall load                    load all that is waiting, as a nightly job would
  landfall errors last             see which cells held it

Exit status: 0 all done; 1 a file or load needs the operator; 2 could not run.";

/// Previews, checks and loads flat files into SQL Server or SQLite. Without a command it opens the console.
#[derive(Debug, Parser)]
#[command(name = "landfall", version, after_help = EXAMPLES)]
pub struct Cli {
    /// Open the console on this folder instead of the configured one
    pub folder: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The settings file [default: landfall.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Report as JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Look, and change nothing
    #[arg(long, global = true)]
    pub read_only: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a sample set-up and open the console on it
    Demo {
        /// Where to write it [default: a temporary folder]
        dir: Option<PathBuf>,
        /// Only write it
        #[arg(long)]
        no_console: bool,
    },
    /// Write a commented landfall.toml and make its folders
    Init {
        /// Load into SQL Server: "Server=db1;Database=Sales;User ID=loader"
        #[arg(long, value_name = "CONNECTION")]
        sql_server: Option<String>,
    },
    /// Check folders, connection, permissions and entries
    Doctor,
    /// List the landing folder: structure, entry and state of each file
    Scan,
    /// Show a file's detected structure with its evidence, and a profile of each column
    Inspect(OneFile),
    /// Show a file's split columns as text
    Preview {
        #[command(flatten)]
        file: OneFile,
        /// How many records
        #[arg(long, default_value_t = 20, value_name = "N")]
        rows: u64,
        /// Every record
        #[arg(long, conflicts_with = "rows")]
        all: bool,
        /// Exact UTF-8 CSV for a pipe, under one line of column names
        #[arg(long)]
        csv: bool,
    },
    /// Infer a control entry from a whole file
    Draft {
        #[command(flatten)]
        file: OneFile,
        /// Add it to the control file
        #[arg(long)]
        save: bool,
    },
    /// Convert and validate every cell, and write nothing
    Check(Files),
    /// Stage, commit what is within its entry's allowance, and archive
    #[command(
        after_help = "Examples:\n  landfall load\n  landfall load --draft new_feed.csv\n  landfall load --entry orders /tmp/late.csv"
    )]
    Load {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        consent: ConsentFlags,
        /// Draft and save entries for unmatched files
        #[arg(long)]
        draft: bool,
        /// Exit 1 if no file is waiting
        #[arg(long)]
        require_files: bool,
    },
    /// Convert files into staging tables, for review
    Stage(Files),
    /// Commit a staged load and archive its file
    Commit {
        #[command(flatten)]
        load: OneLoad,
        #[command(flatten)]
        consent: ConsentFlags,
    },
    /// Drop a staged load; its file stays
    Discard(OneLoad),
    /// List a load's bad cells
    Errors {
        #[command(flatten)]
        load: OneLoad,
        /// As CSV that is safe to open in a spreadsheet
        #[arg(long)]
        csv: bool,
    },
    /// List past loads
    History {
        /// How many of the newest
        #[arg(long, default_value_t = 50, value_name = "N")]
        last: u32,
    },
    /// Swap a load's rows for today's reading of its archived file
    #[command(
        after_help = "Examples:\n  landfall reload 12\n  landfall reload 12 --with landing/orders_0309.csv"
    )]
    Reload {
        #[command(flatten)]
        load: OneLoad,
        /// Read this corrected file instead
        #[arg(long, value_name = "FILE")]
        with: Option<PathBuf>,
        /// The member of that zip, or the sheet of that workbook
        #[arg(long, value_name = "NAME", requires = "with")]
        part: Option<String>,
        #[command(flatten)]
        consent: ConsentFlags,
    },
    /// Remove a load's rows
    Undo(OneLoad),
    /// Load files as they arrive, until stopped
    Watch {
        /// How often to look
        #[arg(long, default_value = "2s", value_parser = humantime::parse_duration, value_name = "TIME")]
        every: Duration,
    },
    /// Remove the listed errors and the raw text of old loads
    Prune {
        /// Such as 90d
        #[arg(long, value_parser = humantime::parse_duration, value_name = "AGE")]
        older_than: Duration,
    },
    /// Print the statements that a load would run
    Sql {
        #[arg(required_unless_present = "setup")]
        file: Option<PathBuf>,
        /// Use this entry, whatever the file's name
        #[arg(long, value_name = "NAME")]
        entry: Option<String>,
        /// Print Landfall's own tables and the least grants, for a DBA to run
        #[arg(long, conflicts_with = "file")]
        setup: bool,
    },
    /// Print a bcp format file for a file
    FormatFile {
        #[command(flatten)]
        file: OneFile,
        /// In the older, plain form
        #[arg(long)]
        non_xml: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Debug, Args)]
pub struct OneFile {
    pub file: PathBuf,
    /// The member of a zip, or the sheet of a workbook
    #[arg(long, value_name = "NAME")]
    pub part: Option<String>,
}

#[derive(Debug, Default, Args)]
pub struct Files {
    /// From anywhere [default: all that are waiting, in the order of their names and dates]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Use this entry, whatever the files' names
    #[arg(long, value_name = "NAME", requires = "files")]
    pub entry: Option<String>,
    /// Only this member of a zip, or this sheet of a workbook
    #[arg(long, value_name = "NAME", requires = "files")]
    pub part: Option<String>,
}

#[derive(Debug, Args)]
pub struct OneLoad {
    /// Its number, or `last` for your newest
    pub load: String,
}

#[derive(Debug, Args)]
pub struct ConsentFlags {
    /// Commit the good rows, however many are rejected
    #[arg(long)]
    pub accept_rejects: bool,
    /// Load a duplicate or a resend all the same
    #[arg(long)]
    pub again: bool,
}

impl From<&ConsentFlags> for Consent {
    fn from(flags: &ConsentFlags) -> Self {
        Self {
            rejects: flags.accept_rejects,
            again: flags.again,
            shown: Vec::new(),
        }
    }
}
