//! Commands that set things up: the console, `demo`, `init`, `doctor`, `completions` and `man`.

use super::args::Cli;
use super::invocation::{Invocation, password_from_environment};
use crate::config::{self, Config, Database};
use crate::error::{Error, Result};
use crate::load::{self, Access};
use crate::words::{plural, suggestion};
use clap::CommandFactory;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

pub(super) fn console(mut config: Config, folder: Option<PathBuf>) -> Result<()> {
    if let Some(folder) = folder {
        if !folder.is_dir() {
            return Err(neither_folder_nor_command(&folder));
        }
        config = config.with_landing(folder);
    }
    if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        return Err(Error::Setup(
            "the console needs a terminal; `landfall --help` lists the commands that do not".into(),
        ));
    }
    crate::console::run(config, password_from_environment())
}

pub(super) fn demo(call: &mut Invocation, folder: Option<&Path>, no_console: bool) -> Result<()> {
    // A temporary folder goes when the console closes.
    let temporary;
    let folder = match folder {
        Some(folder) => folder,
        None => {
            let made = tempfile::Builder::new()
                .prefix("landfall-demo-")
                .disable_cleanup(no_console)
                .tempdir();
            temporary = made.map_err(|error| Error::setup(&std::env::temp_dir(), error))?;
            temporary.path()
        }
    };
    let config = crate::demo::write(folder)?;
    call.out.hide_progress();
    if no_console {
        return call.out.line(&format!(
            "The demo is in {}. Run `landfall` there for the console, or `landfall load`.",
            folder.display()
        ));
    }
    console(
        Config {
            read_only: call.config.read_only,
            ..config
        },
        None,
    )
}

pub(super) fn init(
    call: &mut Invocation,
    path: Option<&Path>,
    sql_server: Option<&str>,
) -> Result<()> {
    if call.config.read_only {
        return Err(Error::read_only());
    }
    let mut database = Config::default().target;
    if let Some(connection) = sql_server {
        load::check_for_saving(connection)?;
        database = Database::SqlServer(connection.to_owned());
    }
    let path = path.unwrap_or(Path::new(config::FILE_NAME));
    let config = config::write_new(path, Path::new("landing"), &database)?;
    call.out.line(&format!(
        "Wrote {}. `landfall doctor` checks it. Put files in {} and run `landfall`.",
        path.display(),
        config.landing.display()
    ))
}

pub(super) fn doctor(call: &mut Invocation) -> Result<()> {
    let loader = call.connect(Access::Read);
    let mut problems = 0;
    for finding in load::doctor::examine(&call.config, loader) {
        let verdict = if finding.ok { "ok" } else { "PROBLEM" };
        call.out
            .report(&finding, &format!("{verdict:<7}  {}", finding.message))?;
        problems += u64::from(!finding.ok);
    }
    if problems > 0 {
        return Err(Error::Setup(plural(problems, "problem")));
    }
    Ok(())
}

pub(super) fn completions(call: &mut Invocation, shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "landfall", &mut script);
    call.out.exact(&script)
}

pub(super) fn man(call: &mut Invocation) -> Result<()> {
    let mut page = Vec::new();
    let rendered = clap_mangen::Man::new(Cli::command()).render(&mut page);
    rendered.map_err(|error| Error::Setup(error.to_string()))?;
    call.out.exact(&page)
}

fn neither_folder_nor_command(word: &Path) -> Error {
    let cli = Cli::command();
    let commands = cli.get_subcommands().map(|command| command.get_name());
    let nearest = suggestion(&word.to_string_lossy(), commands);
    Error::Setup(format!(
        "{} is neither a folder nor a command{nearest}",
        word.display()
    ))
}
