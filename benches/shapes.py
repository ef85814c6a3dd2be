"""The files that the benchmark loads. They are the same on every run."""
import random
from dataclasses import dataclass
from typing import Callable

WORDS = "bolt nut washer hinge screw rivet plug cable clamp spring valve gasket bracket bearing pulley".split()
FOREIGN = "Müller Besançon Øresund Łódź Ålesund Москва Αθήνα 東京 北京市 서울 señor crème".split()
MIXED = ["int", "bigint", "nvarchar(40)", "decimal(12,2)", "date", "datetime2(0)", "bit", "float", "varchar(8)", "nvarchar(60)"]


@dataclass
class Shape:
    name: str
    types: list[str]
    rows: int
    row: Callable[[random.Random, int], list[str]]
    bad_every: int = 0

    @property
    def columns(self) -> list[tuple[str, str]]:
        return [(f"c{index}", type_) for index, type_ in enumerate(self.types)]

    def is_bad(self, number: int) -> bool:
        return bool(self.bad_every) and number % self.bad_every == 0

    def write(self, path, rows: int, first: int = 1) -> tuple[int, int]:
        """Returns how many rows are good, and the sum of their first column."""
        chance = random.Random(first)
        # Rows differ in their number; the rest comes from a pool, which keeps generating quick.
        pool = [",".join(self.row(chance, number)) for number in range(min(rows, 50_000))]
        good = [number for number in range(first, first + rows) if not self.is_bad(number)]
        with open(path, "w", encoding="utf-8", newline="") as out:
            out.write(",".join(name for name, _ in self.columns) + "\n")
            out.writelines(f"{'n/a' if self.is_bad(n) else n},{pool[n * 7919 % len(pool)]}\n" for n in range(first, first + rows))
        return len(good), sum(good)


def mixed(chance: random.Random, number: int, words=WORDS) -> list[str]:
    day = f"20{chance.randrange(15, 27)}-{chance.randrange(1, 13):02}-{chance.randrange(1, 29):02}"
    clock = f"{chance.randrange(24):02}:{chance.randrange(60):02}:{chance.randrange(60):02}"
    note = f'"{chance.choice(words)}, {chance.choice(words)}"' if number % 4 == 0 else chance.choice(words)
    return [str(chance.randrange(10**10)), " ".join(chance.choices(words, k=2)), f"{chance.randrange(10**6) / 100:.2f}", day, f"{day} {clock}",
            str(number % 2), f"{chance.random() * 100:.4f}", f"K{chance.randrange(10**5)}", "" if number % 10 == 3 else note]


def wide(chance: random.Random, number: int) -> list[str]:
    return [cell for _ in range(12) for cell in [str(chance.randrange(1000)), *mixed(chance, number)]][1:]


def prose(chance: random.Random, _: int) -> list[str]:
    lines = [" ".join(chance.choices(WORDS, k=chance.randrange(6, 30))) for _ in range(chance.randrange(2, 8))]
    return [chance.choice(WORDS), '"' + ',\n'.join(lines) + ' ""quoted"""']


SHAPES = [
    Shape("mixed types", MIXED, 1_000_000, mixed),
    Shape("120 columns", MIXED * 12, 85_000, wide),
    Shape("quoted multi-line text", ["int", "nvarchar(20)", "nvarchar(max)"], 180_000, prose),
    Shape("non-ASCII", MIXED, 1_000_000, lambda chance, number: mixed(chance, number, FOREIGN)),
    Shape("5% bad rows", MIXED, 1_000_000, mixed, bad_every=20),
]
