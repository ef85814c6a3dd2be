#!/usr/bin/env python3
"""Runs Landfall and its peers in turn on generated files, checks what each loaded, and prints ratios.

A ratio is the fastest peer's time over Landfall's, each the best of its runs. A peer that is not installed is left out:
the sqlite3 shell and freebcp on PATH; duckdb, polars, adbc-driver-sqlite, openpyxl and python-tds for this Python.
DuckDB's writer also needs `INSTALL sqlite`, run once in DuckDB.
The SQL Server part runs when LANDFALL_TEST_SQL_SERVER is set, in a database `landfall_bench` that it drops and makes anew.
"""
import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import alone
import peers
from bench import ROOT, Bench
from server import Server
from shapes import SHAPES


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
            peers.one_shape(bench, shape, options.scale, with_rows=shape is SHAPES[0])
        if "small" in options.only:
            peers.small_files(bench, int(1000 * options.scale))
        if "memory" in options.only and Path("/proc/self").exists():
            alone.memory(bench, options.scale)
        if "rest" in options.only:
            alone.the_rest(bench, options.scale)
            alone.review(bench, options.scale)
            alone.new_feeds(bench, int(300 * options.scale))
        if "server" in options.only and (connection := os.environ.get("LANDFALL_TEST_SQL_SERVER")):
            Server(bench, connection).compare(1, int(1_000_000 * options.scale))
            Server(bench, connection).compare(10, int(100_000 * options.scale))


if __name__ == "__main__":
    main()
