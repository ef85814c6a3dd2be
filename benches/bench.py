"""A working folder, and the timing of contenders in it."""
import importlib
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from shapes import Shape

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

    def set_up(self, shape: Shape, options: str = "", target: str = "", start: Path | None = None, files: list[Path] | None = None, max_rejects: str = '"10%"') -> None:
        shutil.rmtree(self.work, ignore_errors=True)
        (self.work / "landing").mkdir(parents=True)
        columns = ", ".join(f'{{ name = "{name}", type = "{type_}" }}' for name, type_ in shape.columns)
        (self.work / "control.toml").write_text(f'[[entry]]\nmatch = "data*"\ntable = "data"\nmax_rejects = {max_rejects}\n{options}\ncolumns = [{columns}]\n')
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
