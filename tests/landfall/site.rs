//! A folder with a configuration, a landing folder and an empty database.

use landfall::config::{Config, Database};
use landfall::progress::Progress;
use landfall::target::{self, Access, Target};
use serde_json::Value;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

/// Makes the tests `scenario::sqlite` and `scenario::server` of a `fn scenario(site: &Site)`.
macro_rules! on_both {
    ($scenario:ident) => {
        mod $scenario {
            #[test]
            fn sqlite() {
                super::$scenario(&$crate::site::Site::new());
            }

            #[test]
            #[ignore = "needs LANDFALL_TEST_SQL_SERVER"]
            fn server() {
                super::$scenario(&$crate::site::Site::with_server());
            }
        }
    };
}

/// Makes the test `scenario::server` of a `fn scenario(site: &Site)`.
macro_rules! on_server {
    ($scenario:ident) => {
        mod $scenario {
            #[test]
            #[ignore = "needs LANDFALL_TEST_SQL_SERVER"]
            fn server() {
                super::$scenario(&$crate::site::Site::with_server());
            }
        }
    };
}

pub(crate) use {on_both, on_server};

/// The columns of the files that [`numbered`] makes.
pub const ID_AND_N: &[&str] = &["id int", "n int"];

/// An empty list of rows, files or tables, to compare with.
pub const NOTHING: [&str; 0] = [];

pub struct Site {
    folder: tempfile::TempDir,
    /// The connection string, if the database is on a server.
    pub server: Option<String>,
    database: String,
}

impl Site {
    /// A site whose database is a SQLite file.
    pub fn new() -> Self {
        Self::create(false)
    }

    /// A site with a database of its own on the test server.
    pub fn with_server() -> Self {
        Self::create(true)
    }

    /// A fresh site on the same kind of database, for the next row of a table of cases.
    pub fn another(&self) -> Self {
        Self::create(self.server.is_some())
    }

    fn create(is_on_server: bool) -> Self {
        let database = format!("landfall_test_{}", fastrand::u32(..));
        let mut server = None;
        if is_on_server {
            server = Some(format!("{};Database={database}", test_server()));
            on_master(&format!("CREATE DATABASE {database}")).unwrap();
        }
        let site = Self {
            folder: tempfile::tempdir().unwrap(),
            server,
            database,
        };
        std::fs::create_dir(site.path("landing")).unwrap();
        site.configure("");
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn config(&self) -> Config {
        Config::read(Some(&self.path("landfall.toml"))).unwrap()
    }

    /// Writes landfall.toml. Files need no time to settle unless the settings say so.
    pub fn configure(&self, settings: &str) {
        let mut text = String::new();
        if !settings.contains("settle") {
            text += "settle = \"0s\"";
        }
        text += &format!("\n{settings}\n");
        if let Some(connection) = &self.server {
            let connection = toml::Value::from(connection.as_str());
            text += &format!("[target]\nsql_server = {connection}");
        }
        self.write("landfall.toml", text);
    }

    /// Writes a control file with one entry, for `data*` files and the table `data`.
    pub fn entry(&self, columns: &[&str], options: &str) {
        self.write("control.toml", entry_text("data", columns, options));
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// The file's text, or nothing if it is not there.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// A whole file, written an hour ago, appears in the landing folder.
    pub fn land(&self, name: &str, content: impl AsRef<[u8]>) {
        let incoming = self.path("incoming");
        std::fs::write(&incoming, content).unwrap();
        let file = std::fs::File::options().append(true).open(&incoming);
        let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
        file.unwrap().set_modified(an_hour_ago).unwrap();
        std::fs::rename(incoming, self.path("landing").join(name)).unwrap();
    }

    /// A file is taken out of the landing folder.
    pub fn take_away(&self, name: &str) {
        std::fs::remove_file(self.path("landing").join(name)).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_landfall"));
        command
            .args(line.split_whitespace())
            .current_dir(self.folder.path())
            .env_remove("LANDFALL_PASSWORD")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs a command, checks its exit status and returns all that it said.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> String {
        finish(self.command(line).spawn().unwrap(), status)
    }

    /// Runs a command that may or may not need the operator.
    #[track_caller]
    pub fn run_to_any_end(&self, line: &str) {
        let ended = self.command(line).output().unwrap();
        assert!(matches!(ended.status.code(), Some(0 | 1)), "{ended:?}");
    }

    #[track_caller]
    pub fn says(&self, line: &str, status: i32, words: &str) {
        let said = self.run(line, status);
        assert!(
            said.contains(words),
            "`{line}` does not say {words:?}: {said}"
        );
    }

    /// Runs a command with `--json` and returns the object on each line.
    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Vec<Value> {
        let said = self.run(&format!("{line} --json"), status);
        said.lines()
            .map(|line| serde_json::from_str(line).expect(line))
            .collect()
    }

    /// Lands a file and loads it, which must go well.
    #[track_caller]
    pub fn load(&self, name: &str, content: impl AsRef<[u8]>) {
        self.land(name, content);
        self.run("load", 0);
    }

    /// Starts a command, which waits at a crash point until `resume`.
    pub fn pause(&self, line: &str, point: &str) -> Child {
        let wait_there = format!("{point}:{}", self.path("go").display());
        let mut command = self.command(line);
        command.env("LANDFALL_CRASH_AT", wait_there);
        let child = command.spawn().unwrap();
        wait_for(point, || self.path("go.reached").exists());
        child
    }

    pub fn resume(&self) {
        self.write("go", "");
    }

    /// Runs a command that must die at a crash point.
    #[track_caller]
    pub fn crash(&self, line: &str, point: &str) {
        let mut command = self.command(line);
        let ended = command.env("LANDFALL_CRASH_AT", point).output().unwrap();
        let has_exited = matches!(ended.status.code(), Some(0..=2));
        assert!(!has_exited, "`{line}` never reached {point:?}");
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        wait_for(words, || self.read("landfall.log").contains(words));
    }

    /// The state of each load in the history, oldest first.
    #[track_caller]
    pub fn states(&self) -> Vec<String> {
        let history = self.json("history --last 5000", 0);
        history.iter().map(|load| text_of(&load["state"])).collect()
    }

    /// Each waiting file as `name state`, as `scan` lists it.
    #[track_caller]
    pub fn scan(&self) -> Vec<String> {
        let mut listed = Vec::new();
        for file in self.json("scan", 0) {
            let name = text_of(&file["file"]);
            let state = text_of(&file["state"]);
            listed.push(format!("{name} {state}"));
        }
        listed
    }

    pub fn connect(&self) -> Box<dyn Target> {
        let database = self.config().target;
        target::open(&database, None, Access::Write, Progress::default()).unwrap()
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) {
        self.connect().execute(sql, &[]).unwrap();
    }

    /// Sorted, with `|` between the cells.
    #[track_caller]
    pub fn rows(&self, select: &str) -> Vec<String> {
        let rows = self.connect().rows(select, &[]).unwrap();
        let mut rows: Vec<String> = rows.iter().map(row_text).collect();
        rows.sort();
        rows
    }

    /// Some columns of the table `data`; no rows if it is not there.
    #[track_caller]
    pub fn data(&self, columns: &str) -> Vec<String> {
        let tables = self.connect().tables(None).unwrap();
        if !tables.contains(&"data".into()) {
            return Vec::new();
        }
        self.rows(&format!("SELECT {columns} FROM data"))
    }

    /// The name in SQL of one of Landfall's own tables.
    pub fn own(&self, table: &str) -> String {
        match self.server {
            Some(_) => format!("[landfall].[{table}]"),
            None => format!("landfall_{table}"),
        }
    }

    pub fn staging_tables(&self) -> Vec<String> {
        self.rows(match self.server {
            Some(_) => "SELECT name FROM sys.tables WHERE name LIKE 'stage%'",
            None => "SELECT name FROM sqlite_schema WHERE name LIKE 'landfall_stage%'",
        })
    }

    /// The last load's errors as `line column`.
    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        let mut places = Vec::new();
        for error in self.json("errors last", 0) {
            let column = error["column"].as_str().unwrap_or("-");
            places.push(format!("{} {column}", error["line"]));
        }
        places
    }

    /// The names of the files in the landing folder.
    pub fn landing(&self) -> Vec<String> {
        names_of(&files_in(&self.path("landing")))
    }

    /// The name and the content of each file in the archive.
    pub fn archive(&self) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        for path in files_in(&self.config().archive) {
            let content = std::fs::read(&path).unwrap();
            files.push((name_of(&path), content));
        }
        files.sort();
        files
    }

    /// Where the archive keeps the file of this name.
    #[track_caller]
    pub fn archive_path(&self, name: &str) -> PathBuf {
        let files = files_in(&self.config().archive);
        let found = files.into_iter().find(|path| name_of(path) == name);
        found.unwrap_or_else(|| panic!("{name} is not in the archive"))
    }

    #[track_caller]
    pub fn archived_content(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.archive_path(name)).unwrap()
    }

    /// The names of the files in the archive.
    pub fn archived(&self) -> Vec<String> {
        names_of(&files_in(&self.config().archive))
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if self.server.is_none() {
            return;
        }
        if let Err(error) = on_master(&format!("DROP DATABASE {}", self.database)) {
            eprintln!("{} is left on the server: {error}", self.database);
        }
    }
}

/// An entry for the files `table*`. A column is `name type`, or TOML in braces.
pub fn entry_text(table: &str, columns: &[&str], options: &str) -> String {
    let columns: Vec<String> = columns.iter().copied().map(column_text).collect();
    let columns = columns.join(", ");
    format!(
        "[[entry]]\nmatch = \"{table}*\"\ntable = \"{table}\"\n{options}\ncolumns = [{columns}]\n"
    )
}

/// `id,n` and a row for each number.
pub fn numbered(ids: Range<u32>) -> String {
    let mut text = "id,n\n".to_owned();
    for id in ids {
        text += &format!("{id},{}\n", id % 7);
    }
    text
}

/// Waits for a command to end, checks its exit status and returns all that it said.
#[track_caller]
pub fn finish(child: Child, status: i32) -> String {
    let output = child.wait_with_output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    let said = String::from_utf8_lossy(&said).into_owned();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

#[track_caller]
pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    const PATIENCE: Duration = Duration::from_secs(40);
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Sends a signal such as `INT` to a command that a test started.
#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    let line = format!("kill -{name} {}", child.id());
    let status = Command::new("sh").args(["-c", &line]).status().unwrap();
    assert!(status.success());
}

/// The seeds that an environment `variable` asks for, as `N` or `N..M`, or else the `quick` ones.
pub fn seeds(variable: &str, quick: Range<u64>) -> Range<u64> {
    let Ok(wanted) = std::env::var(variable) else {
        return quick;
    };
    let (start, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    let number = |text: &str| text.parse().expect("seeds are N or N..M");
    number(start)..number(end)
}

#[track_caller]
pub fn text_of(value: &Value) -> String {
    value.as_str().expect("a JSON string").to_owned()
}

/// Everything but folders, in a folder and below it.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    let mut files = Vec::new();
    for entry in entries.flatten() {
        let path = entry.path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into_owned()
}

fn names_of(paths: &[PathBuf]) -> Vec<String> {
    let mut names: Vec<String> = paths.iter().map(|path| name_of(path)).collect();
    names.sort();
    names
}

fn column_text(column: &str) -> String {
    if column.starts_with('{') {
        return column.to_owned();
    }
    let (name, sql_type) = column.split_once(' ').expect("a name and a type");
    format!("{{ name = \"{name}\", type = \"{sql_type}\" }}")
}

fn row_text(row: &target::Row) -> String {
    let cells: Vec<String> = (0..row.width())
        .map(|index| row.optional_text(index).unwrap_or("NULL".into()))
        .collect();
    cells.join("|")
}

fn test_server() -> String {
    match std::env::var("LANDFALL_TEST_SQL_SERVER") {
        Ok(connection) if !connection.is_empty() => connection,
        _ => panic!("this test needs a server: set LANDFALL_TEST_SQL_SERVER (docs/sql-server.md)"),
    }
}

fn on_master(sql: &str) -> landfall::error::Result<u64> {
    // Babelfish cannot make or drop two databases at once.
    static TURN: Mutex<()> = Mutex::new(());
    let master = Database::SqlServer(format!("{};Database=master", test_server()));
    let _turn = TURN.lock();
    let mut connection = target::open(&master, None, Access::Write, Progress::default())?;
    connection.execute(sql, &[])
}
