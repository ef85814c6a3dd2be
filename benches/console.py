"""Times the console on a pseudo-terminal, from a key going in to its text coming out."""
import codecs
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path

ENTER, ESCAPE, END = "\r", "\x1b", "\x1b[F"
PIECE = re.compile(r"\x1b\[(?P<row>\d+);(?P<column>\d+)H|\x1b\[[0-?]*[@-~]|\x1b[^\[]|(?P<text>[^\x1b]+)")


class Console:
    def __init__(self, program: Path, folder: Path) -> None:
        self.terminal, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        self.screen, self.row, self.column = [" " * 120] * 40, 0, 0
        self.decoder, self.unread = codecs.getincrementaldecoder("utf-8")(), ""
        self.started = time.perf_counter()
        self.child = subprocess.Popen([program], cwd=folder, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
        os.close(theirs)

    def draw(self, output: bytes) -> None:
        """The console draws only what changed, so its text is pieced together by the cursor's moves."""
        self.unread += self.decoder.decode(output)
        while piece := PIECE.match(self.unread):
            self.unread = self.unread[piece.end():]
            if piece["row"]:
                self.row, self.column = int(piece["row"]) - 1, int(piece["column"]) - 1
            elif text := piece["text"]:
                line = self.screen[self.row]
                self.screen[self.row] = line[:self.column] + text + line[self.column + len(text):]
                self.column += len(text)

    def until(self, words: str, keys: str = "") -> float:
        """Milliseconds until the screen shows `words`, from the keys or else from the start."""
        since = time.perf_counter() if keys else self.started
        os.write(self.terminal, keys.encode())
        while not any(words in line for line in self.screen):
            assert select.select([self.terminal], [], [], 20)[0], "\n".join([f"the console never showed {words}", *self.screen])
            self.draw(os.read(self.terminal, 1 << 16))
        return (time.perf_counter() - since) * 1000

    def settle(self, seconds: float, keys: str = "") -> None:
        os.write(self.terminal, keys.encode())
        end = time.perf_counter() + seconds
        while select.select([self.terminal], [], [], max(0, end - time.perf_counter()))[0] and time.perf_counter() < end:
            self.draw(os.read(self.terminal, 1 << 16))

    def key_times(self, presses: int) -> str:
        """Opens and closes the help, which redraws most of the screen."""
        times = []
        for _ in range(presses):
            times.append(self.until("Keys", "?"))
            self.settle(0.03, ESCAPE)
        return f"median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"

    def close(self) -> None:
        self.child.kill()
        self.child.wait()
        os.close(self.terminal)
