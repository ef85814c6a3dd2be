"""Loads into SQLite and checks, against the peers."""
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

from bench import LANDFALL, Bench, module, run, timed
from shapes import SHAPES, Shape


def sqlite_peers(bench: Bench, shape: Shape, first: str) -> dict:
    """`first` makes or empties the table."""
    peers, duckdb, polars = {}, module("duckdb"), module("polars")
    if shutil.which("sqlite3"):
        peers["sqlite3"] = lambda: run(["sqlite3", bench.db, "begin", first, f".import --csv --skip 1 {bench.data} data", "commit"], bench.work)[0]
    def after_first(load):
        def work():
            with closing(sqlite3.connect(bench.db)) as db:
                db.executescript(first)
            load()
        return lambda: timed(work)
    if polars and module("adbc_driver_sqlite"):
        read = lambda: polars.read_csv(bench.data, ignore_errors=True, schema_overrides={"c0": polars.Int64})
        peers["polars"] = after_first(lambda: read().write_database("data", f"sqlite:///{bench.db}", if_table_exists="append", engine="adbc"))
    if duckdb and has_sqlite_writer(duckdb):
        peers["duckdb"] = after_first(lambda: duckdb.connect().execute(f"attach '{bench.db}' as s (type sqlite); insert into s.data select * from {duckdb_scan(bench, shape)}").close())
    return peers


def duckdb_scan(bench: Bench, shape: Shape) -> str:
    names = {"nvarchar": "varchar", "datetime2": "timestamp", "bit": "boolean", "float": "double"}
    columns = {name: names.get(type_.split("(")[0], type_) for name, type_ in shape.columns}
    return f"read_csv('{bench.data}', columns={columns}, header=true, auto_detect=false, store_rejects=true)"


def one_shape(bench: Bench, shape: Shape, scale: float, with_rows: bool) -> None:
    rows = int(shape.rows * scale)
    good, total = shape.write(bench.data, rows)
    create = f"create table data ({', '.join(name + ' ' + affinity(type_) for name, type_ in shape.columns)})"
    ours = {"landfall": lambda: bench.landfall("load")}
    bench.compare(f"load, {shape.name}", ours | sqlite_peers(bench, shape, create), lambda _: bench.set_up(shape), lambda: bench.expect(good, total))
    if duckdb := module("duckdb"):
        def scan():
            found = duckdb.connect().execute(f"select {', '.join(f'count({name})' for name, _ in shape.columns)} from {duckdb_scan(bench, shape)}").fetchone()
            assert found[0] == good
        bench.set_up(shape)
        report = json.loads(subprocess.run([LANDFALL, "check", "--json"], cwd=bench.work, capture_output=True).stdout)
        assert report["read"] - report["rejected"] == good
        bench.compare(f"check, {shape.name}", {"landfall": lambda: bench.landfall("check"), "duckdb": lambda: timed(scan)}, lambda _: None)
    if not with_rows:
        return
    old = bench.folder / "data-old.csv"
    old_good, old_total = shape.write(old, rows, first=rows + 1)
    bench.set_up(shape, files=[old])
    bench.landfall("load")
    shutil.copy(bench.db, bench.folder / "ours.db")
    (bench.folder / "theirs.db").unlink(missing_ok=True)
    with closing(sqlite3.connect(bench.folder / "theirs.db")) as db:
        db.executescript(f"{create}; attach '{bench.db}' as ours; insert into data select {', '.join(name for name, _ in shape.columns)} from ours.data")
    for mode, first, expected in [("append", "select 1", (good + old_good, total + old_total)), ("replace", "delete from data", (good, total))]:
        prepare = lambda name: bench.set_up(shape, f'mode = "{mode}"', start=bench.folder / ("ours.db" if name == "landfall" else "theirs.db"))
        bench.data = bench.data.rename(bench.folder / "data-z.csv")
        bench.compare(f"load, {mode} with rows", ours | sqlite_peers(bench, shape, first), prepare, lambda: bench.expect(*expected))


def small_files(bench: Bench, count: int) -> None:
    shape, files = SHAPES[0], [bench.folder / f"data_{number}.csv" for number in range(count)]
    sums = [shape.write(file, 100, first=1 + 100 * number) for number, file in enumerate(files)]
    create = f"create table if not exists data ({', '.join(name + ' ' + affinity(type_) for name, type_ in shape.columns)})"
    contenders = {"landfall": lambda: bench.landfall("load")}
    if shutil.which("sqlite3"):
        script = f'for file in landing/*; do sqlite3 landfall.db "{create}" ".import --csv --skip 1 $file data"; done'
        contenders["sqlite3"] = lambda: run(["sh", "-c", script], bench.work)[0]
    bench.compare(f"load, {count:,} files of 100 rows", contenders, lambda _: bench.set_up(shape, files=files), lambda: bench.expect(*map(sum, zip(*sums))))


def affinity(type_: str) -> str:
    return "integer" if type_ in ("int", "bigint", "bit") else "real" if type_.startswith(("decimal", "float")) else "text"


def has_sqlite_writer(duckdb) -> bool:
    try:
        duckdb.connect(config={"autoinstall_known_extensions": False}).execute("load sqlite")
        return True
    except duckdb.Error:
        return False
