//! The questions that are asked about loads. Each is answered exactly, however long the history.

use super::format::Format;
use super::records::{Commit, Detail, Load, Namesake, State};
use super::rows::{COMMIT_COLUMNS, commit_from, load_columns, load_from, name_key, namesake_from};
use super::stored;
use crate::error::{Error, Result};
use crate::target::{Datum, Row, Target};

const IS_UNFINISHED: &str = "l.state IN ('staging', 'staged', 'held')";
const WAS_COMMITTED: &str = "l.state IN ('committed', 'superseded', 'undone')";
/// An entry is often named after its table, whose name is the same in any case.
const OF_ENTRY: &str =
    "l.table_name = @P1 AND l.state = 'committed' AND LOWER(l.entry) = LOWER(@P2)";

/// Lists come oldest first, unless they say otherwise.
pub struct Loads<'a> {
    target: &'a mut dyn Target,
    format: Format,
    /// The table of loads, called `l`.
    loads: String,
    /// The table of sources.
    sources: String,
}

impl<'a> Loads<'a> {
    pub(super) fn new(target: &'a mut dyn Target, format: Format) -> Self {
        Self {
            loads: format!("{} l", format.loads_table(target)),
            sources: target.own("sources"),
            target,
            format,
        }
    }

    pub fn find(mut self, id: i64) -> Result<Option<Load>> {
        let ids = self.ids_where("l.id = @P1");
        Ok(self.whole_loads(&ids, &[id.into()])?.pop())
    }

    pub fn get(self, id: i64) -> Result<Load> {
        let found = self.find(id)?;
        found.ok_or_else(|| Error::Refused(format!("there is no load {id}")))
    }

    /// `None` for a load that was never staged.
    pub fn detail(mut self, id: i64) -> Result<Option<Detail>> {
        let sql = format!("SELECT detail FROM {} WHERE l.id = @P1", self.loads);
        self.first_detail(&sql, &[id.into()])
    }

    pub fn all(mut self) -> Result<Vec<Load>> {
        let ids = self.ids_where("1 = 1");
        self.whole_loads(&ids, &[])
    }

    pub fn newest(mut self, most: u64) -> Result<Vec<Load>> {
        let ids = self.last_ids("1 = 1", "id", most);
        self.whole_loads(&ids, &[])
    }

    /// Passes over holds before staging, and loads that were started early and given up.
    pub fn newest_by(mut self, who: &str) -> Result<Option<Load>> {
        let condition = "l.started_by = @P1 \
            AND (l.state NOT IN ('discarded', 'held') OR l.detail IS NOT NULL)";
        let ids = self.last_ids(condition, "id", 1);
        Ok(self.whole_loads(&ids, &[who.into()])?.pop())
    }

    /// Those that a run has yet to see through: being staged, not archived, or owed their hook.
    pub fn in_progress(mut self) -> Result<Vec<Load>> {
        let ids = [
            self.ids_where("l.state = 'staging'"),
            self.ids_where("l.is_hook_due = 1 AND l.state <> 'held'"),
            self.ids_with_source("s.is_pending = 1"),
        ];
        self.whole_loads(&ids.join(" UNION "), &[])
    }

    pub fn held_unstaged(mut self) -> Result<Vec<Load>> {
        let ids = self.ids_where("l.state = 'held' AND l.is_unstaged = 1");
        self.whole_loads(&ids, &[])
    }

    /// All that may be about a file which is still in the landing folder.
    pub fn of_waiting_files(mut self, files_are_kept: bool) -> Result<Vec<Load>> {
        let mut ids = vec![
            self.ids_where(IS_UNFINISHED),
            self.ids_with_source("s.is_pending = 1"),
            self.ids_with_source(&self.is_last_try_and_failed()),
        ];
        if files_are_kept {
            ids.push(self.ids_with_source(&format!("{WAS_COMMITTED} AND s.is_kept = 1")));
        }
        self.whole_loads(&ids.join(" UNION "), &[])
    }

    /// An entry's loads that are held, or failed and were not tried again.
    pub fn stuck_of_entry(mut self, entry: &str, with_staged: bool) -> Result<Vec<Load>> {
        let states = if with_staged {
            "'staged', 'held'"
        } else {
            "'held'"
        };
        let failed = format!("l.entry = @P1 AND {}", self.is_last_try_and_failed());
        let ids = [
            self.ids_where(&format!("l.state IN ({states}) AND l.entry = @P1")),
            self.ids_with_source(&failed),
        ];
        self.whole_loads(&ids.join(" UNION "), &[entry.into()])
    }

    /// Those with a source of this name that may not have left the landing folder.
    pub fn of_waiting_file(mut self, own_name: &str) -> Result<Vec<Load>> {
        let ids = self.ids_with_source(&format!(
            "s.name_key = @P1 AND ({IS_UNFINISHED} \
             OR ({WAS_COMMITTED} AND (s.is_kept = 1 OR s.archive_path IS NULL)))"
        ));
        self.whole_loads(&ids, &[Datum::Text(name_key(own_name))])
    }

    /// Whether a source of this name has been archived at `path`.
    pub fn has_archived(mut self, own_name: &str, path: &str) -> Result<bool> {
        let sql = format!(
            "SELECT archive_path FROM {} WHERE name_key = @P1 AND archive_path = @P2",
            self.sources
        );
        let rows = self.rows(&sql, &[Datum::Text(name_key(own_name)), path.into()])?;
        Ok(!rows.is_empty())
    }

    /// Those that put rows of this content into the table.
    pub fn with_content(mut self, table: &str, hash: &str) -> Result<Vec<Load>> {
        let ids = format!(
            "SELECT load_id AS id FROM {} WHERE hash = @P1",
            self.sources
        );
        let mut loads = self.whole_loads(&ids, &[hash.into()])?;
        loads.retain(|load| {
            load.state == State::Committed && load.table == table && load.counts.staged > 0
        });
        Ok(loads)
    }

    /// The sources of this name that put rows into the table. One whose load was reloaded counts
    /// as a source of the reload, whatever file that read.
    pub fn namesakes(mut self, table: &str, own_name: &str) -> Result<Vec<Namesake>> {
        // Said this way, no engine is tempted to start from all the loads of the table.
        let sql = format!(
            "SELECT s.load_id, s.name, s.inside, s.archive_path, (SELECT l.state FROM {} \
             WHERE l.id = s.load_id AND l.table_name = @P2 AND l.rows_staged > 0) AS state \
             FROM {} s WHERE s.name_key = @P1 AND s.is_loaded = 1 ORDER BY s.load_id",
            self.loads, self.sources
        );
        let mut namesakes = Vec::new();
        for row in self.rows(&sql, &[Datum::Text(name_key(own_name)), table.into()])? {
            let namesake = namesake_from(&row)?;
            let state = row.text("state");
            if state == State::Committed.name() {
                namesakes.push(namesake);
            } else if state == State::Superseded.name()
                && let Some(load) = self.standing_reload_of(namesake.load)?
            {
                namesakes.push(Namesake { load, ..namesake });
            }
        }
        Ok(namesakes)
    }

    /// The last of the reloads that followed load `id`, if its rows are in the table.
    fn standing_reload_of(&mut self, mut id: i64) -> Result<Option<i64>> {
        let sql = format!(
            "SELECT id, state FROM {} WHERE l.id > @P1 AND l.supersedes = @P1 AND {WAS_COMMITTED}",
            self.loads
        );
        while let Some(reload) = self.rows(&sql, &[id.into()])?.pop() {
            id = reload.int("id");
            if reload.text("state") == State::Committed.name() {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// The committed loads of a load's mended rejects, of their mended rejects, and so on.
    pub fn committed_mends_of(mut self, id: i64) -> Result<Vec<Load>> {
        // A rejects file can name any load, so one of another table, or a later one, is no origin.
        let ids = self.ids_where(&format!(
            "l.mends = @P1 AND l.id > @P1 AND l.state = 'committed' \
             AND l.table_name = (SELECT table_name FROM {} WHERE id = @P1)",
            self.target.own("loads")
        ));
        let mut mends = Vec::new();
        let mut origins = vec![id];
        while let Some(origin) = origins.pop() {
            let found = self.whole_loads(&ids, &[origin.into()])?;
            origins.extend(found.iter().map(|mend| mend.id));
            mends.extend(found);
        }
        mends.sort_by_key(|mend| mend.id);
        Ok(mends)
    }

    /// An entry's last committed loads, without those of mended rejects.
    pub fn recent(mut self, table: &str, entry: &str, most: u64) -> Result<Vec<Load>> {
        let condition = format!("{OF_ENTRY} AND l.mends IS NULL");
        let ids = self.last_ids(&condition, "commit_number", most);
        self.whole_loads(&ids, &[table.into(), entry.into()])
    }

    /// The detail of an entry's last commit.
    pub fn last_detail(mut self, table: &str, entry: &str) -> Result<Option<Detail>> {
        let sql = format!(
            "SELECT detail FROM {} WHERE {OF_ENTRY} ORDER BY commit_number DESC {}",
            self.loads,
            self.target.dialect().first_rows(1)
        );
        self.first_detail(&sql, &[table.into(), entry.into()])
    }

    /// An entry's last commits, newest first.
    pub fn commits_of_entry(mut self, table: &str, entry: &str, most: u64) -> Result<Vec<Commit>> {
        let sql = format!(
            "SELECT {COMMIT_COLUMNS} FROM {} WHERE {OF_ENTRY} ORDER BY commit_number DESC {}",
            self.loads,
            self.target.dialect().first_rows(most)
        );
        let rows = self.rows(&sql, &[table.into(), entry.into()])?;
        rows.iter().map(commit_from).collect()
    }

    /// What any entry has committed to a load's table since that load, newest first.
    pub fn commits_after(mut self, load: &Load) -> Result<Vec<Commit>> {
        let Some(number) = load.commit_number else {
            return Ok(Vec::new());
        };
        let sql = format!(
            "SELECT {COMMIT_COLUMNS} FROM {} WHERE l.table_name = @P1 AND l.state = 'committed' \
             AND l.commit_number > @P2 ORDER BY commit_number DESC",
            self.loads
        );
        let rows = self.rows(&sql, &[load.table.as_str().into(), number.into()])?;
        rows.iter().map(commit_from).collect()
    }

    /// The names of all the deliveries that an entry has committed, newest first.
    pub fn deliveries_of_entry(mut self, entry: &str) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT delivery FROM {} WHERE l.state = 'committed' AND l.entry = @P1 \
             ORDER BY id DESC",
            self.loads
        );
        let rows = self.rows(&sql, &[entry.into()])?;
        Ok(rows.iter().map(|row| row.text("delivery")).collect())
    }

    fn ids_where(&self, condition: &str) -> String {
        format!("SELECT id FROM {} WHERE {condition}", self.loads)
    }

    /// `condition` is on a load `l` and one of its sources `s`.
    fn ids_with_source(&self, condition: &str) -> String {
        format!(
            "SELECT l.id FROM {} s JOIN {} ON l.id = s.load_id WHERE {condition}",
            self.sources, self.loads
        )
    }

    fn last_ids(&self, condition: &str, order: &str, most: u64) -> String {
        let first_rows = self.target.dialect().first_rows(most);
        let ids = self.ids_where(condition);
        format!("{ids} ORDER BY {order} DESC {first_rows}")
    }

    fn is_last_try_and_failed(&self) -> String {
        format!(
            "l.state = 'failed' AND NOT EXISTS (SELECT 1 FROM {} n \
             WHERE n.name_key = s.name_key AND n.size = s.size AND n.load_id > s.load_id)",
            self.sources
        )
    }

    /// The loads whose numbers the query `ids` gives, each with all of its sources.
    fn whole_loads(&mut self, ids: &str, values: &[Datum]) -> Result<Vec<Load>> {
        let sql = format!(
            "SELECT {} FROM {} JOIN {} s ON s.load_id = l.id \
             WHERE l.id IN (SELECT id FROM ({ids}) chosen) ORDER BY l.id, s.part",
            load_columns(),
            self.loads,
            self.sources
        );
        let rows = self.rows(&sql, values)?;
        let loads = rows.chunk_by(|one, next| one.int("id") == next.int("id"));
        loads.map(load_from).collect()
    }

    fn first_detail(&mut self, sql: &str, values: &[Datum]) -> Result<Option<Detail>> {
        let rows = self.rows(sql, values)?;
        match rows.first().and_then(|row| row.optional_text("detail")) {
            Some(text) => Ok(Some(stored::read_detail(&text)?)),
            None => Ok(None),
        }
    }

    fn rows(&mut self, sql: &str, values: &[Datum]) -> Result<Vec<Row>> {
        self.format.rows(self.target, sql, values)
    }
}
