"""Prints the seconds that each question takes in a process that is already loaded.

python -m benchmarks.speed_run.warm seenit|embeddings QUESTIONS.jsonl...
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bot.core.home import Home
from index.processes import collect_less

WARM_UP = "My build stops here:\nmain.c:1:10: fatal error: zlib.h: No such file or directory"
PLAIN_WORDS = "How do I build it on Windows?"


def pastes_in(*files: Path) -> list[str]:
    return [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()]


def load(system: str, home: Home) -> Callable[[str], object]:
    if system != "seenit":
        from benchmarks.baselines import Baseline

        return Baseline(system, home.path).ask
    # As the `seenit` command does.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    collect_less()
    from bot.core.answering import Answerer
    from bot.core.archive import Archive
    from bot.settings import Settings

    return Answerer(Archive(home, Settings())).ask


def main() -> None:
    ask, seconds = load(sys.argv[1], Home.from_environment()), []
    ask(WARM_UP)
    ask(PLAIN_WORDS)
    # Each question is asked once, so that no cache has met it.
    for paste in pastes_in(*map(Path, sys.argv[2:])):
        started = time.perf_counter()
        ask(paste)
        seconds.append(time.perf_counter() - started)
    print(f"\n{json.dumps(seconds)}")


if __name__ == "__main__":
    main()
