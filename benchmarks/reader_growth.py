"""Fuzzes the error reader for input whose reading time grows faster than its size.

    python -m benchmarks.reader_growth [--seed N] [--shapes N]

A shape is a scrap or a few lines of a sample log, repeated on one huge line or on very many. Each is timed small, and
the slowest again at two large sizes. Growth is the time a byte takes at the larger size over the same at the smaller:
1 is linear, and 8 would be quadratic. Times are the process's CPU time.
"""

import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click

from knowledge.errors import clean_text, prose_of, read_errors
from knowledge.text.secrets import mask_secrets

SAMPLES = Path(__file__).parents[1] / "tests/knowledge/errors/samples"
FUNCTIONS = (read_errors, clean_text, prose_of, mask_secrets)
SMALL, MEDIUM, LARGE = 12_000, 60_000, 480_000  # characters
SLOWEST = 5
MOST_GROWTH = 2.5
MARKS = [*" \t\r'\"`([{<:/\\.-_*#>&@=?aA1", "::", "a ", "a/", "a.", "1.", "a:1", "_Z1", "[0m", "\x1b[", "<!--", "’"]
OPENINGS = ["", "error: ", "password=", "https://", "-----BEGIN PRIVATE KEY-----", "Authorization: ", "eyJ", "curl -u "]
OPENINGS += ["{\\rtf1 ", "<html>", "╰─▶ Because a depends on ", "a.c:1: Fehler: nicht deklariert ", "mysql ", "/home/"]

Reader = Callable[[str], object]


class Shape(NamedTuple):
    head: str
    unit: str
    tail: str
    line_length: int | None  # None: all on one line

    def text(self, size: int) -> str:
        units = self.unit * ((self.line_length or size) // len(self.unit) + 1)
        line = f"{self.head}{units}{self.tail}\n"
        return line * max(1, size // len(line))


def shapes(seed: int, count: int) -> Iterator[Shape]:
    chance = random.Random(seed)
    lines = [line for path in sorted(SAMPLES.glob("*/*.txt")) for line in path.read_text("utf-8").splitlines()]
    telling = [line for line in lines if read_errors(line)]
    for _ in range(count // 5):
        start = chance.randrange(len(lines))
        yield Shape("", "\n".join(lines[start : start + chance.randint(2, 6)]) or " ", "", 1)
    for _ in range(count - count // 5):
        line = chance.choice(chance.choice([lines, telling, telling])) or " "
        start = chance.randrange(len(line))
        end = start + chance.choice([1, 2, 4, 8, 30, 300])
        unit = chance.choice([line[start:end], chance.choice(MARKS), "".join(chance.choices(MARKS, k=2))])
        head = chance.choice([line[:start], line[:start], chance.choice(OPENINGS)])
        yield Shape(head, unit, chance.choice([line[start:], ""]), chance.choice([None, None, 2700, 1]))


def seconds_per_megabyte(function: Reader, text: str) -> float:
    started = time.process_time()
    function(text)
    return (time.process_time() - started) / len(text) * 1e6


def slowest_shapes(function: Reader, tried: list[Shape]) -> list[Shape]:
    """Huge lines are ranked apart, or the steady cost of many short ones would hide their growth."""
    ranked = sorted(tried, key=lambda shape: -seconds_per_megabyte(function, shape.text(SMALL)))
    on_one_line = [shape for shape in ranked if not shape.line_length]
    return on_one_line[:SLOWEST] + [shape for shape in ranked if shape.line_length][:SLOWEST]


@click.command(help=__doc__)
@click.option("--seed", default=1)
@click.option("--shapes", "count", default=2000)
def main(seed: int, count: int) -> None:
    tried = list(shapes(seed, count))
    worst_growth = 0.0
    for function in FUNCTIONS:
        click.echo(f"{function.__name__}: the slowest of {count} shapes")
        for shape in slowest_shapes(function, tried):
            medium = min(seconds_per_megabyte(function, shape.text(MEDIUM)) for _ in range(2))
            large = seconds_per_megabyte(function, shape.text(LARGE))
            worst_growth = max(worst_growth, large / medium)
            click.echo(f"  growth {large / medium:4.1f}  {large:6.2f} s/MB  {shape}")
    click.echo(f"Worst growth: {worst_growth:.1f}")
    if worst_growth > MOST_GROWTH:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
