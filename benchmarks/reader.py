"""How fast whole CI logs are read, beside buildlog-consultant in the same run.

    python -m venv ../rival && ../rival/bin/pip install buildlog-consultant
    python -m benchmarks.reader ../shared/data/logs/logchunks.jsonl.gz --rival-python ../rival/bin/python

The rival is GPL, so it runs in an environment and a process of its own. They take turns, log by log. Each is timed
by its process's CPU time, from the text in memory to its errors, after one log to warm up.
"""

import gzip
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from knowledge.errors import read_errors

LEAST_RATIO = 7.5
RIVAL = """
import json, sys, time
from buildlog_consultant.common import find_build_failure_description
for request in sys.stdin:
    text = json.loads(request)
    started = time.process_time()
    try:
        find_build_failure_description(text.splitlines(keepends=True))
    except BaseException as problem:  # it panics on some logs; the time until then counts
        print("buildlog-consultant gave up on a log:", problem, file=sys.stderr)
    print(time.process_time() - started, flush=True)
"""


def our_seconds(log: str) -> float:
    started = time.process_time()
    read_errors(log)
    return time.process_time() - started


@contextmanager
def rival(python: str) -> Iterator[Callable[[str], float]]:
    with subprocess.Popen([python, "-c", RIVAL], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def seconds(log: str) -> float:
            try:
                print(json.dumps(log), file=process.stdin, flush=True)
                return float(process.stdout.readline())
            except (BrokenPipeError, ValueError):
                raise click.ClickException(f"The rival stopped. Can {python} import it?") from None

        yield seconds


@click.command(help=__doc__)
@click.argument("logs_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rival-python", type=click.Path(exists=True, dir_okay=False), help="It has buildlog-consultant.")
@click.option("--every", default=1, type=click.IntRange(1), help="Take every Nth log.")
def main(logs_file: Path, rival_python: str | None, every: int) -> None:
    with gzip.open(logs_file, "rt", encoding="utf-8", newline="\n") as rows:
        logs = [json.loads(row)["text"] for row in rows][::every]
    with ExitStack() as running:
        timers = {"seenit": our_seconds}
        if rival_python:
            timers["buildlog-consultant"] = running.enter_context(rival(rival_python))
        times = [[timer(log) for timer in timers.values()] for log in [logs[0], *logs]][1:]
    megabytes = sum(len(log.encode()) for log in logs) / 1e6
    speeds = [megabytes / sum(column) for column in zip(*times, strict=True)]
    click.echo(f"{len(logs)} logs, {megabytes:.1f} MB")
    for name, speed in zip(timers, speeds, strict=True):
        click.echo(f"{name}: {speed:.2f} MB/s, ratio {speeds[0] / speed:.2f}")
    if rival_python and speeds[0] / speeds[1] < LEAST_RATIO:
        raise click.ClickException(f"The aim is {LEAST_RATIO} times the speed of buildlog-consultant.")


if __name__ == "__main__":
    main()
