"""Times the console on a pseudo-terminal, from a key going in to its text coming out."""
import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path


class Console:
    def __init__(self, program: Path, folder: Path) -> None:
        self.terminal, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        self.started = time.perf_counter()
        self.child = subprocess.Popen([program], cwd=folder, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
        os.close(theirs)

    def until(self, word: str, keys: str = "") -> float:
        """Milliseconds to `word`, from the keys or else from the start. Spaces are not drawn, so it is one word."""
        since, seen = time.perf_counter() if keys else self.started, b""
        os.write(self.terminal, keys.encode())
        while word.encode() not in seen:
            assert select.select([self.terminal], [], [], 20)[0], f"the console never showed {word}"
            seen = seen[-100:] + os.read(self.terminal, 1 << 16)
        return (time.perf_counter() - since) * 1000

    def settle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while select.select([self.terminal], [], [], max(0, end - time.perf_counter()))[0] and time.perf_counter() < end:
            os.read(self.terminal, 1 << 16)

    def key_times(self, presses: int) -> str:
        """Opens and closes the help, which redraws most of the screen."""
        times = []
        for _ in range(presses):
            times.append(self.until("Keys", "?"))
            os.write(self.terminal, b"\x1b")
            self.settle(0.03)
        return f"median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"

    def close(self) -> None:
        self.child.kill()
        self.child.wait()
        os.close(self.terminal)
