//! A folder with a configuration, a landing folder and an empty database.

use landfall::config::{Config, Database};
use landfall::progress::Progress;
use landfall::target::{self, Access, Target};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

pub struct Site {
    folder: tempfile::TempDir,
    /// The connection string, if the database is on a server.
    pub server: Option<String>,
    database: String,
}

pub fn server() -> Option<String> {
    std::env::var("LANDFALL_TEST_SQL_SERVER")
        .ok()
        .filter(|connection| !connection.is_empty())
}

pub fn on_both(test: impl Fn(&Site)) {
    test(&Site::new());
    on_server(test);
}

pub fn on_server(test: impl Fn(&Site)) {
    server()
        .into_iter()
        .for_each(|connection| test(&Site::on(Some(connection))));
}

/// Babelfish cannot make or drop two databases at once.
fn on_master(sql: &str) -> landfall::error::Result<u64> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    target::open(
        &Database::SqlServer(format!("{};Database=master", server().unwrap())),
        None,
        Access::Write,
        Progress::default(),
    )?
    .execute(sql, &[])
}

pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(40),
            "waited in vain for {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Site {
    pub fn new() -> Self {
        Self::on(None)
    }

    fn on(server: Option<String>) -> Self {
        let database = format!("landfall_test_{}", fastrand::u32(..));
        server
            .iter()
            .for_each(|_| _ = on_master(&format!("CREATE DATABASE {database}")).unwrap());
        let site = Self {
            folder: tempfile::tempdir().unwrap(),
            server: server.map(|connection| format!("{connection};Database={database}")),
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

    pub fn configure(&self, settings: &str) {
        let settle = if settings.contains("settle") {
            ""
        } else {
            "settle = \"0s\""
        };
        let target = self.server.as_ref().map_or(String::new(), |connection| {
            format!(
                "[target]\nsql_server = {}",
                toml::Value::from(connection.as_str())
            )
        });
        self.write("landfall.toml", format!("{settle}\n{settings}\n{target}"));
    }

    /// An entry for `data*` files and the table `data`. A column is `name type`, or TOML in braces.
    pub fn entry(&self, columns: &[&str], options: &str) {
        let column =
            |column: &&str| match column.split_once(' ').filter(|_| !column.starts_with('{')) {
                Some((name, sql_type)) => format!("{{ name = \"{name}\", type = \"{sql_type}\" }}"),
                None => (*column).to_owned(),
            };
        let columns = columns.iter().map(column).collect::<Vec<_>>().join(", ");
        self.write(
            "control.toml",
            format!(
                "[[entry]]\nmatch = \"data*\"\ntable = \"data\"\n{options}\ncolumns = [{columns}]\n"
            ),
        );
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// A whole file, written an hour ago, appears in the landing folder.
    pub fn land(&self, name: &str, content: impl AsRef<[u8]>) {
        self.write("incoming", content);
        std::fs::File::options()
            .append(true)
            .open(self.path("incoming"))
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(3600))
            .unwrap();
        std::fs::rename(self.path("incoming"), self.path("landing").join(name)).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_landfall"));
        command
            .args(line.split_whitespace())
            .current_dir(self.folder.path())
            .env_remove("LANDFALL_PASSWORD");
        command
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

    #[track_caller]
    pub fn says(&self, line: &str, status: i32, words: &str) {
        let said = self.run(line, status);
        assert!(
            said.contains(words),
            "`{line}` does not say {words:?}: {said}"
        );
    }

    #[track_caller]
    pub fn load(&self, name: &str, content: impl AsRef<[u8]>) {
        self.land(name, content);
        self.run("load", 0);
    }

    /// Starts a command, which waits at a crash point until `resume`.
    pub fn pause(&self, line: &str, point: &str) -> Child {
        let child = self
            .command(line)
            .env(
                "LANDFALL_CRASH_AT",
                format!("{point}:{}", self.path("go").display()),
            )
            .spawn()
            .unwrap();
        wait_for(point, || self.path("go.reached").exists());
        child
    }

    pub fn resume(&self) {
        self.write("go", "");
    }

    pub fn connect(&self) -> Box<dyn Target> {
        target::open(
            &self.config().target,
            None,
            Access::Write,
            Progress::default(),
        )
        .unwrap()
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) {
        self.connect().execute(sql, &[]).unwrap();
    }

    /// Sorted, with `|` between the cells.
    #[track_caller]
    pub fn rows(&self, select: &str) -> Vec<String> {
        let spell = |row: target::Row| {
            (0..row.0.len())
                .map(|index| row.optional_text(index).unwrap_or("NULL".into()))
                .collect::<Vec<_>>()
                .join("|")
        };
        let mut rows: Vec<String> = self
            .connect()
            .rows(select, &[])
            .unwrap()
            .into_iter()
            .map(spell)
            .collect();
        rows.sort();
        rows
    }

    /// Some columns of the table `data`; no rows if it is not there.
    #[track_caller]
    pub fn data(&self, columns: &str) -> Vec<String> {
        let exists = self
            .connect()
            .tables(None)
            .unwrap()
            .contains(&"data".into());
        if exists {
            self.rows(&format!("SELECT {columns} FROM data"))
        } else {
            Vec::new()
        }
    }

    pub fn own(&self, table: &str) -> String {
        self.connect().own(table)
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
        let spell = |error: serde_json::Value| {
            format!(
                "{} {}",
                error["line"],
                error["column"].as_str().unwrap_or("-")
            )
        };
        self.run("errors last --json", 0)
            .lines()
            .map(|line| spell(serde_json::from_str(line).unwrap()))
            .collect()
    }

    pub fn landing(&self) -> Vec<String> {
        files_in(&self.path("landing"))
            .into_iter()
            .map(|(name, _)| name)
            .collect()
    }

    pub fn archive(&self) -> Vec<(String, Vec<u8>)> {
        files_in(&self.config().archive)
    }

    pub fn archived(&self) -> Vec<String> {
        self.archive().into_iter().map(|(name, _)| name).collect()
    }
}

#[track_caller]
pub fn finish(child: Child, status: i32) -> String {
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let content = |path: &Path| {
        path.is_file()
            .then(|| std::fs::read(path).ok())
            .flatten()
            .unwrap_or_default()
    };
    let mut files: Vec<_> = paths
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![(
                    path.file_name().unwrap().to_string_lossy().into(),
                    content(&path),
                )]
            }
        })
        .collect();
    files.sort();
    files
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server
            .iter()
            .for_each(|_| _ = on_master(&format!("DROP DATABASE {}", self.database)));
    }
}

/// `id,n` and a row for each number.
pub fn numbered(rows: std::ops::Range<u32>) -> String {
    rows.fold("id,n\n".to_owned(), |text, id| {
        text + &format!("{id},{}\n", id % 7)
    })
}

pub const ID_AND_N: &[&str] = &["id int", "n int"];
