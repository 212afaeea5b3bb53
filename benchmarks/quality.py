"""score.py's figures for seenit, with each community left out of the weights in turn.

    python -m benchmarks.quality DATA WORK [--baselines]

Run fit_fixes and fit_ranking first, as README.md shows: they leave their left-out weights in WORK's homes.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks import baselines, left_out
from benchmarks.tables import print_table

SUITES = ("replies", "answers", "duplicates", "links", "chatter", "resolved", "everyday")
OF_SEARCH_ALONE = ("answers", "duplicates", "links")


def score(data: Path, suite: str, command: Sequence[str], homes: Path) -> dict[str, float]:
    scorer = [sys.executable, Path(__file__).with_name("score.py"), suite]
    options = ["--data", data, "--command", shlex.join(command), "--homes", homes]
    return json.loads(subprocess.run([*scorer, *options], check=True, stdout=subprocess.PIPE).stdout)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--baselines", "with_baselines", is_flag=True, help="Also score embedding search and BM25, which is slow."
)
def main(data: Path, work: Path, with_baselines: bool) -> None:
    rows = {}
    for suite in SUITES:
        if suite == "everyday" and not (data / "everyday.jsonl").exists():
            continue
        columns = {"seenit": score(data, suite, [left_out.SEENIT], work / "homes")}
        for method in ("embeddings", "bm25") if with_baselines and suite in OF_SEARCH_ALONE else ():
            columns[method] = score(data, suite, (*baselines.COMMAND, method), work / method)
        for figure in columns["seenit"]:
            rows[f"{suite}: {figure}"] = {name: figures.get(figure, "") for name, figures in columns.items()}
    print_table("Figure", rows)


if __name__ == "__main__":
    main()
