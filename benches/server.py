"""Loads into SQL Server, against bulk copy into text columns and INSERT … SELECT CONVERT."""
import csv
import json
import shutil
from contextlib import closing
from pathlib import Path

from bench import LANDFALL, Bench, module, run, timed
from shapes import SHAPES

DATABASE, SHAPE = "landfall_bench", SHAPES[0]


class Server:
    def __init__(self, bench: Bench, connection: str) -> None:
        self.bench = bench
        self.keys = {key.strip().lower(): value for key, value in (part.split("=", 1) for part in connection.split(";") if part)}
        self.host, _, port = self.keys["server"].removeprefix("tcp:").partition(",")
        self.port = int(port or 1433)

    def connect(self, database: str = DATABASE):
        return closing(module("pytds").connect(self.host, database, self.keys["user id"], self.keys["password"], port=self.port, autocommit=True))

    def sql(self, *statements: str, database: str = DATABASE):
        with self.connect(database) as connection:
            cursor = connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def landfall(self, *words: str) -> tuple[float, float, int]:
        return run([LANDFALL, *words], self.bench.work, {"LANDFALL_PASSWORD": self.keys["password"]})

    def prepare(self, files: list[Path]) -> None:
        self.sql(f"drop database if exists {DATABASE}", f"create database {DATABASE}", database="master")
        self.sql(f"create table text_rows ({', '.join(f'{name} varchar(100)' for name, _ in SHAPE.columns)})",
                 f"create table data ({', '.join(f'{name} {type_}' for name, type_ in SHAPE.columns)})")
        kept = "".join(f"{key}={value};" for key, value in self.keys.items() if key not in ("password", "database"))
        self.bench.set_up(SHAPE, target=f"[target]\nsql_server = {json.dumps(f'{kept}Database={DATABASE}')}", files=files)
        # Any command that writes makes the ledger, which is no part of a nightly load.
        self.landfall("prune", "--older-than", "1d")

    def bulk_copy(self, file: Path) -> tuple[float, float, int]:
        login = ["-S", f"{self.host}:{self.port}", "-D", DATABASE, "-U", self.keys["user id"], "-P", self.keys["password"]]
        return run(["freebcp", "text_rows", "in", file.with_suffix(".tsv"), *login, "-c", "-b", "10000000", "-h", "TABLOCK"], self.bench.work)

    def copy_and_convert(self, files: list[Path]) -> None:
        converted = ", ".join(f"convert({type_}, {name})" for name, type_ in SHAPE.columns)
        with self.connect() as connection:
            for file in files:
                self.bulk_copy(file)
                connection.cursor().execute(f"insert into data select {converted} from text_rows where c0 <> 'pad'; truncate table text_rows")

    def compare(self, count: int, rows: int) -> None:
        files = [self.bench.folder / f"data_{number}.csv" for number in range(count)]
        expected = tuple(map(sum, zip(*[SHAPE.write(file, rows, first=1 + rows * number) for number, file in enumerate(files)])))
        for file in files:
            write_for_freebcp(file)
        def verify() -> None:
            found = tuple(self.sql("select count(*), sum(cast(c0 as bigint)) from data")[0])
            assert found == expected, f"loaded {found}, not {expected}"
        def against(peer: str, ours, theirs) -> dict:
            return {"landfall": ours} | ({peer: theirs} if shutil.which("freebcp") else {})
        prepare = lambda _: self.prepare(files)
        if count == 1:
            contenders = against("freebcp", lambda: self.landfall("stage")[1], lambda: self.bulk_copy(files[0])[1])
            self.bench.compare("SQL Server, client CPU to stage", contenders, prepare)
        contenders = against("freebcp and CONVERT", lambda: self.landfall("load")[0], lambda: timed(lambda: self.copy_and_convert(files)))
        self.bench.compare(f"SQL Server, load {count} x {rows:,} rows", contenders, prepare, verify)


def write_for_freebcp(file: Path) -> None:
    """It knows no quoting, so it gets tabs. Babelfish loses up to the last 1,000 rows that it sends, so those are padding."""
    with file.open() as text:
        rows = list(csv.reader(text))[1:] + [["pad"] * len(SHAPE.columns)] * 1000
    file.with_suffix(".tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
