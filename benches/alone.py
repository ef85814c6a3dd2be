"""Work that has no peer."""
import csv
import gzip
import shutil
from contextlib import closing

from bench import LANDFALL, Bench, module, run
from console import END, ENTER, ESCAPE, Console
from shapes import SHAPES


def memory(bench: Bench, scale: float) -> None:
    for rows in (1_100_000, 11_000_000):
        expected = SHAPES[0].write(bench.data, int(rows * scale))
        bench.set_up(SHAPES[0])
        seconds, _, peak = run([LANDFALL, "load"], bench.work, {"WATCH_MEMORY": "1"})
        bench.expect(*expected)
        print(f"{f'load, {bench.data.stat().st_size / 1e6:,.0f} MB':<44} {peak:>4} MB   landfall {seconds:.2f} s", flush=True)


def the_rest(bench: Bench, scale: float) -> None:
    """Beside a plain load of the same rows."""
    shape, rows = SHAPES[0], int(1_000_000 * scale)
    shape.write(bench.data, rows)
    text = bench.data.read_text()
    def alone(label: str, words: list[str], **set_up) -> None:
        bench.compare(label, {"landfall": lambda: bench.landfall(*words)}, lambda _: bench.set_up(shape, **set_up))
    alone("load", ["load"])
    alone("draft", ["draft", bench.data.name])
    alone("inspect", ["inspect", bench.data.name])
    for name, content in [("data.csv.gz", gzip.compress(text.encode(), 1)), ("data-utf16.csv", text.encode("utf-16"))]:
        (bench.folder / name).write_bytes(content)
        alone(f"load, {name}", ["load"], files=[bench.folder / name])
    cells = list(csv.reader(text.splitlines()))
    (fixed := bench.folder / "data-fixed.txt").write_text("".join("".join(cell.ljust(22) for cell in row) + "\n" for row in cells))
    alone("load, fixed width", ["load"], files=[fixed])
    if openpyxl := module("openpyxl"):
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in cells[:rows // 20 + 1]:
            sheet.append(row)
        book.save(bench.folder / "data.xlsx")
        alone(f"load, workbook of {rows // 20:,} rows", ["load"], files=[bench.folder / "data.xlsx"])
    bench.set_up(shape, 'mode = "merge"\nkey = ["c0"]')
    bench.landfall("load")
    shutil.copy(bench.db, bench.folder / "ours.db")
    alone("load, merge that updates every row", ["load"], options='mode = "merge"\nkey = ["c0"]', start=bench.folder / "ours.db")
    files = [bench.folder / f"data_{number}.csv" for number in range(int(10_000 * scale))]
    for file in files:
        file.write_text(text[:text.index("\n", 9000) + 1])
    alone(f"scan, {len(files):,} files", ["scan"], files=files)
    with closing(Console(LANDFALL, bench.work)) as console:
        print(f"console, those files: first frame {console.until('Landfall'):.0f} ms, list {console.until('data_0.csv'):.0f} ms, keys {console.key_times(50)}")
    bench.set_up(shape)
    with closing(Console(LANDFALL, bench.work)) as console:
        print(f"console, the large file: preview {console.until('nvarchar'):.0f} ms", end="")
        console.settle(0, "s")
        print(f", keys while it is staged {console.key_times(6)}", flush=True)


def review(bench: Bench, scale: float) -> None:
    """An operator's way through a large file with 5% bad rows."""
    shape, rows = SHAPES[-1], int(50_000 * scale) * 20
    shape.write(bench.data, rows)
    bench.set_up(shape, max_rejects="0")
    with closing(Console(LANDFALL, bench.work)) as console:
        console.until("nvarchar")
        print(f"console, 5% bad rows: to the end of the preview {console.until(f'{rows + 1:,} ', ENTER + END):.0f} ms", end="")
        console.until("would be rejected")
        print(f", stage {console.until('held: ', 's'):.0f} ms", end="")
        console.until("as NULL: fixes")
        print(f", first page of errors {console.until('  41  c0', ENTER):.0f} ms", end="")
        print(f", last page {console.until(f'{rows - 19:,}  c0', END):.0f} ms", end="")
        console.settle(0.5, ESCAPE)
        print(f", fix and restage {console.until(f'staged: {rows:,} rows', 'f'):.0f} ms", flush=True)


def new_feeds(bench: Bench, count: int) -> None:
    files = [bench.folder / f"feed{''.join(chr(ord('q') + int(digit)) for digit in str(number))}_1.csv" for number in range(count)]
    for file in files:
        SHAPES[0].write(file, 100)
    bench.compare(f"load --draft, {count:,} new feeds", {"landfall": lambda: bench.landfall("load", "--draft")}, lambda _: bench.set_up(SHAPES[0], files=files))
