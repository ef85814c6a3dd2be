#!/usr/bin/env python3
"""Runs Landfall and its peers in turn on generated files, checks what each loaded, and prints ratios.

A ratio is the fastest peer's time over Landfall's, each the best of its runs. A peer that is not installed is left out:
the sqlite3 shell and freebcp on PATH; duckdb, polars, adbc-driver-sqlite, openpyxl and python-tds for this Python.
The SQL Server part runs when LANDFALL_TEST_SQL_SERVER is set, in a database `landfall_bench` that it drops and makes anew.
"""
import argparse
import csv
import gzip
import importlib
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from console import Console
from shapes import SHAPES, Shape

ROOT = Path(__file__).resolve().parent.parent
LANDFALL = ROOT / "target/release/landfall"


def module(name: str):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def run(command: list, folder: Path, env: dict | None = None) -> tuple[float, float, int]:
    """Seconds, CPU seconds and peak megabytes."""
    started = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | (env or {}))
    peak = 0
    # The child's own high-water mark: what wait4 reports includes this process's.
    while env and env.get("WATCH_MEMORY") and os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        status = [line for line in Path(f"/proc/{child.pid}/status").read_text().splitlines() if line.startswith("VmHWM")]
        peak = max([peak] + [int(line.split()[1]) // 1024 for line in status])
        time.sleep(0.005)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in (0, 1), f"{command} exited {child.returncode}"
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak


def timed(work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Bench:
    def __init__(self, folder: Path, runs: int) -> None:
        self.folder, self.runs, self.work = folder, runs, folder / "work"
        self.data, self.db = folder / "data.csv", folder / "work/landfall.db"

    def set_up(self, shape: Shape, options: str = "", target: str = "", start: Path | None = None, files: list[Path] | None = None) -> None:
        shutil.rmtree(self.work, ignore_errors=True)
        (self.work / "landing").mkdir(parents=True)
        columns = ", ".join(f'{{ name = "{name}", type = "{type_}" }}' for name, type_ in shape.columns)
        (self.work / "control.toml").write_text(f'[[entry]]\nmatch = "data*"\ntable = "data"\nmax_rejects = "10%"\n{options}\ncolumns = [{columns}]\n')
        (self.work / "landfall.toml").write_text(target)
        if start:
            shutil.copy(start, self.db)
        for file in files or [self.data]:
            os.utime(file, (time.time() - 3600,) * 2)
            os.link(file, self.work / "landing" / file.name)
        os.sync()
        # A file that changed a moment ago is watched for 0.3 s before it is committed.
        time.sleep(0.3)

    def expect(self, rows: int, total: int) -> None:
        with closing(sqlite3.connect(self.db)) as db:
            found = db.execute("select count(*), sum(c0) from data where typeof(c0) = 'integer'").fetchone()
        assert found == (rows, total), f"loaded {found}, not {(rows, total)}"

    def compare(self, label: str, contenders: dict, prepare, verify=lambda: None) -> None:
        best = {}
        for _ in range(self.runs):
            for name, work in contenders.items():
                prepare(name)
                best[name] = min(best.get(name, 1e9), work())
                verify()
        ours, peers = best.pop("landfall"), "".join(f"; {name} {seconds:.2f}" for name, seconds in best.items())
        ratio = f"{min(best.values()) / ours:.1f}x" if best else "no peer"
        print(f"{label:<44} {ratio:>7}   landfall {ours:.2f} s{peers}", flush=True)

    def landfall(self, *words: str) -> float:
        return run([LANDFALL, *words], self.work)[0]

    def sqlite_peers(self, shape: Shape, first: str) -> dict:
        """`first` makes or empties the table."""
        peers, duckdb, polars = {}, module("duckdb"), module("polars")
        if shutil.which("sqlite3"):
            peers["sqlite3"] = lambda: run(["sqlite3", self.db, "begin", first, f".import --csv --skip 1 {self.data} data", "commit"], self.work)[0]
        def after_first(load):
            def work():
                with closing(sqlite3.connect(self.db)) as db:
                    db.executescript(first)
                load()
            return lambda: timed(work)
        if polars and module("adbc_driver_sqlite"):
            read = lambda: polars.read_csv(self.data, ignore_errors=True, schema_overrides={"c0": polars.Int64})
            peers["polars"] = after_first(lambda: read().write_database("data", f"sqlite:///{self.db}", if_table_exists="append", engine="adbc"))
        if duckdb and has_sqlite_writer(duckdb):
            peers["duckdb"] = after_first(lambda: duckdb.connect().execute(f"attach '{self.db}' as s (type sqlite); insert into s.data select * from {self.scan(shape)}").close())
        return peers

    def scan(self, shape: Shape) -> str:
        names = {"nvarchar": "varchar", "datetime2": "timestamp", "bit": "boolean", "float": "double"}
        columns = {name: names.get(type_.split("(")[0], type_) for name, type_ in shape.columns}
        return f"read_csv('{self.data}', columns={columns}, header=true, auto_detect=false, store_rejects=true)"

    def shape(self, shape: Shape, scale: float, with_rows: bool) -> None:
        rows = int(shape.rows * scale)
        good, total = shape.write(self.data, rows)
        create = f"create table data ({', '.join(name + ' ' + affinity(type_) for name, type_ in shape.columns)})"
        ours = {"landfall": lambda: self.landfall("load")}
        self.compare(f"load, {shape.name}", ours | self.sqlite_peers(shape, create), lambda _: self.set_up(shape), lambda: self.expect(good, total))
        if duckdb := module("duckdb"):
            def scan():
                found = duckdb.connect().execute(f"select {', '.join(f'count({name})' for name, _ in shape.columns)} from {self.scan(shape)}").fetchone()
                assert found[0] == good
            self.set_up(shape)
            report = json.loads(subprocess.run([LANDFALL, "check", "--json"], cwd=self.work, capture_output=True).stdout)
            assert report["read"] - report["rejected"] == good
            self.compare(f"check, {shape.name}", {"landfall": lambda: self.landfall("check"), "duckdb": lambda: timed(scan)}, lambda _: None)
        if not with_rows:
            return
        old = self.folder / "data-old.csv"
        old_good, old_total = shape.write(old, rows, first=rows + 1)
        self.set_up(shape, files=[old])
        self.landfall("load")
        shutil.copy(self.db, self.folder / "ours.db")
        (self.folder / "theirs.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(self.folder / "theirs.db")) as db:
            db.executescript(f"{create}; attach '{self.db}' as ours; insert into data select {', '.join(name for name, _ in shape.columns)} from ours.data")
        for mode, first, expected in [("append", "select 1", (good + old_good, total + old_total)), ("replace", "delete from data", (good, total))]:
            prepare = lambda name: self.set_up(shape, f'mode = "{mode}"', start=self.folder / ("ours.db" if name == "landfall" else "theirs.db"))
            self.data = self.data.rename(self.folder / "data-z.csv")
            self.compare(f"load, {mode} with rows", ours | self.sqlite_peers(shape, first), prepare, lambda: self.expect(*expected))

    def small_files(self, count: int) -> None:
        shape, files = SHAPES[0], [self.folder / f"data_{number}.csv" for number in range(count)]
        sums = [shape.write(file, 100, first=1 + 100 * number) for number, file in enumerate(files)]
        create = f"create table if not exists data ({', '.join(name + ' ' + affinity(type_) for name, type_ in shape.columns)})"
        contenders = {"landfall": lambda: self.landfall("load")}
        if shutil.which("sqlite3"):
            script = f'for file in landing/*; do sqlite3 landfall.db "{create}" ".import --csv --skip 1 $file data"; done'
            contenders["sqlite3"] = lambda: run(["sh", "-c", script], self.work)[0]
        self.compare(f"load, {count:,} files of 100 rows", contenders, lambda _: self.set_up(shape, files=files), lambda: self.expect(*map(sum, zip(*sums))))

    def memory(self, scale: float) -> None:
        for rows in (1_100_000, 11_000_000):
            expected = SHAPES[0].write(self.data, int(rows * scale))
            self.set_up(SHAPES[0])
            seconds, _, peak = run([LANDFALL, "load"], self.work, {"WATCH_MEMORY": "1"})
            self.expect(*expected)
            print(f"{f'load, {self.data.stat().st_size / 1e6:,.0f} MB':<44} {peak:>4} MB   landfall {seconds:.2f} s", flush=True)

    def the_rest(self, scale: float) -> None:
        """Work that has no peer, beside a plain load of the same rows."""
        shape, rows = SHAPES[0], int(1_000_000 * scale)
        shape.write(self.data, rows)
        text = self.data.read_text()
        def alone(label: str, words: list[str], **set_up) -> None:
            self.compare(label, {"landfall": lambda: self.landfall(*words)}, lambda _: self.set_up(shape, **set_up))
        alone("load", ["load"])
        alone("draft", ["draft", self.data.name])
        alone("inspect", ["inspect", self.data.name])
        for name, content in [("data.csv.gz", gzip.compress(text.encode(), 1)), ("data-utf16.csv", text.encode("utf-16"))]:
            (self.folder / name).write_bytes(content)
            alone(f"load, {name}", ["load"], files=[self.folder / name])
        cells = list(csv.reader(text.splitlines()))
        (fixed := self.folder / "data-fixed.txt").write_text("".join("".join(cell.ljust(22) for cell in row) + "\n" for row in cells))
        alone("load, fixed width", ["load"], files=[fixed])
        if openpyxl := module("openpyxl"):
            book = openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for row in cells[:rows // 20 + 1]:
                sheet.append(row)
            book.save(self.folder / "data.xlsx")
            alone(f"load, workbook of {rows // 20:,} rows", ["load"], files=[self.folder / "data.xlsx"])
        self.set_up(shape, 'mode = "merge"\nkey = ["c0"]')
        self.landfall("load")
        shutil.copy(self.db, self.folder / "ours.db")
        alone("load, merge that updates every row", ["load"], options='mode = "merge"\nkey = ["c0"]', start=self.folder / "ours.db")
        files = [self.folder / f"data_{number}.csv" for number in range(int(10_000 * scale))]
        for file in files:
            file.write_text(text[:text.index("\n", 9000) + 1])
        alone(f"scan, {len(files):,} files", ["scan"], files=files)
        with closing(Console(LANDFALL, self.work)) as console:
            print(f"console, those files: first frame {console.until('Landfall'):.0f} ms, list {console.until('data_0.csv'):.0f} ms, keys {console.key_times(50)}")
        self.set_up(shape)
        with closing(Console(LANDFALL, self.work)) as console:
            print(f"console, the large file: preview {console.until('nvarchar'):.0f} ms", end="")
            os.write(console.terminal, b"s")
            print(f", keys while it is staged {console.key_times(6)}", flush=True)

    def sql_server(self, connection: str, scale: float) -> None:
        pytds, shape = module("pytds"), SHAPES[0]
        keys = {key.strip().lower(): value for key, value in (part.split("=", 1) for part in connection.split(";") if part)}
        host, _, port = keys["server"].removeprefix("tcp:").partition(",")
        def sql(text: str, database: str = "landfall_bench"):
            with closing(pytds.connect(host, database, keys["user id"], keys["password"], port=int(port or 1433), autocommit=True)) as db:
                cursor = db.cursor()
                cursor.execute(text)
                return cursor.fetchall() if cursor.description else None
        good, total = shape.write(self.data, int(400_000 * scale))
        # freebcp knows no quoting, so it gets the same rows with tabs.
        plain = self.folder / "plain.tsv"
        # Babelfish loses up to the last 1,000 rows that freebcp sends, so those are padding.
        padding = [["pad"] * len(shape.columns)] * 1000
        plain.write_text("".join("\t".join(row) + "\n" for row in list(csv.reader(self.data.open()))[1:] + padding))
        kept = ";".join(f"{key}={value}" for key, value in keys.items() if key not in ("password", "database"))
        target, secret = f"[target]\nsql_server = {json.dumps(kept + ';Database=landfall_bench')}", {"LANDFALL_PASSWORD": keys["password"]}
        def prepare(_: str) -> None:
            sql("drop database if exists landfall_bench", "master")
            sql("create database landfall_bench", "master")
            sql(f"create table text_rows ({', '.join(f'{name} varchar(100)' for name, _ in shape.columns)})")
            sql(f"create table data ({', '.join(f'{name} {type_}' for name, type_ in shape.columns)})")
            self.set_up(shape, target=target)
            run([LANDFALL, "prune", "--older-than", "1d"], self.work, secret)
        bcp = ["freebcp", "text_rows", "in", plain, "-S", f"{host}:{port or 1433}", "-D", "landfall_bench", "-U", keys["user id"], "-P", keys["password"], "-c", "-b", "1000000", "-h", "TABLOCK"]
        def convert() -> float:
            seconds = run(bcp, self.work)[0]
            return seconds + timed(lambda: sql(f"insert into data select {', '.join(f'convert({type_}, {name})' for name, type_ in shape.columns)} from text_rows where c0 <> 'pad'"))
        def verify() -> None:
            found = tuple(sql("select count(*), sum(cast(c0 as bigint)) from data")[0])
            assert found == (good, total), f"loaded {found}, not {(good, total)}"
        has_bcp = shutil.which("freebcp")
        self.compare("SQL Server, client CPU to stage", {"landfall": lambda: run([LANDFALL, "stage"], self.work, secret)[1]} | ({"freebcp": lambda: run(bcp, self.work)[1]} if has_bcp else {}), prepare)
        self.compare("SQL Server, whole load", {"landfall": lambda: run([LANDFALL, "load"], self.work, secret)[0]} | ({"freebcp and CONVERT": convert} if has_bcp else {}), prepare, verify)


def affinity(type_: str) -> str:
    return "integer" if type_ in ("int", "bigint", "bit") else "real" if type_.startswith(("decimal", "float")) else "text"


def has_sqlite_writer(duckdb) -> bool:
    try:
        duckdb.connect(config={"autoinstall_known_extensions": False}).execute("load sqlite")
        return True
    except duckdb.Error:
        return False


def main() -> None:
    parts = ["shapes", "small", "memory", "rest", "server"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="a share of the usual number of rows")
    options = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    # Beside the build, because the system's temporary folder may be in memory, where nothing has to be synced.
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        bench = Bench(Path(folder), options.runs)
        for shape in SHAPES if "shapes" in options.only else []:
            bench.shape(shape, options.scale, with_rows=shape is SHAPES[0])
        if "small" in options.only:
            bench.small_files(int(1000 * options.scale))
        if "memory" in options.only and Path("/proc/self").exists():
            bench.memory(options.scale)
        if "rest" in options.only:
            bench.the_rest(options.scale)
        if "server" in options.only and (connection := os.environ.get("LANDFALL_TEST_SQL_SERVER")):
            bench.sql_server(connection, options.scale)


if __name__ == "__main__":
    main()
