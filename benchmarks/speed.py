"""Speed and memory, beside sentence-transformers with a flat FAISS index in the same run.

    python -m benchmarks.speed ../shared/data WORK

Linux only, on an otherwise idle machine with at least two cores. The baseline needs the extra `models`. The table
of targets comes first, and the options add others after it.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click

from benchmarks.data import BASE_URLS, archives
from benchmarks.speed_run.copies import write_copies
from benchmarks.speed_run.processes import SEENIT, run
from benchmarks.speed_run.running import Serving, measure_serving, texts_embedded_again
from benchmarks.speed_run.timing import Subject, model_code_loaded
from benchmarks.speed_run.warm import PLAIN_WORDS, WARM_UP, pastes_in
from benchmarks.tables import print_table

COPIES = 10
TARGETS = {
    "Import and index": "8 times",
    "Warm question": "4 times",
    "`ask --batch`, for each question after the first": "4 times",
    "Cold `ask`": "15 times",
    "Serving both bots": "under 300 MB",
}
Row = dict[str, str]


def amount(value: float, unit: str) -> str:
    digits = 2 if unit == "s" and value < 10 else 1 if unit in ("s", "ms") else 0
    return f"{value:,.{digits}f} {unit}"


def faster(ours: float, theirs: float, unit: str) -> str:
    return f"{theirs / ours:.1f} times ({amount(ours, unit)} against {amount(theirs, unit)})"


def alone(ours: float, unit: str) -> Row:
    return {"seenit": amount(ours, unit), "Compared with": "", "Ratio": ""}


def beside(ours: float, other: float, unit: str, ratio: float) -> Row:
    return alone(ours, unit) | {"Compared with": amount(other, unit), "Ratio": f"{ratio:.2f}"}


def better(ours: float, theirs: float, unit: str) -> Row:
    return beside(ours, theirs, unit, theirs / ours)


def times(ours: float, smaller: float, unit: str) -> Row:
    return beside(ours, smaller, unit, ours / smaller)


def in_turn(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each. They take turns, so that a slow spell of the machine meets them alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*results, strict=True)]


def serving(subject: Subject, rounds: int) -> Serving:
    click.echo(f"Serving {subject.home}", err=True)
    results = [asyncio.run(measure_serving(subject.home, pastes_in(subject.questions))) for _ in range(rounds)]
    return Serving(*map(median, zip(*results, strict=True)))


def against_targets(ours: Subject, theirs: Subject, rounds: int, baseline_imports: int) -> list[str]:
    """One community's column, in the order of `TARGETS`."""
    (our_import,) = in_turn(rounds, lambda: ours.import_archive().seconds)
    (their_import,) = in_turn(baseline_imports, lambda: theirs.import_archive().seconds)
    for _ in range(rounds):
        ours.ask_all()
        theirs.ask_all()
    return [
        faster(our_import, their_import, "s"),
        faster(ours.median_ms, theirs.median_ms, "ms"),
        faster(*in_turn(rounds, ours.batch_ms, theirs.batch_ms), "ms"),
        faster(*in_turn(rounds, ours.cold, theirs.cold), "s"),
        amount(serving(ours, rounds).peak_mb, "MB"),
    ]


def other_figures(ours: Subject, theirs: Subject, rounds: int) -> dict[str, Row]:
    """Of two homes that `against_targets` has built and asked."""
    two_cores, one_core = in_turn(rounds, lambda: ours.rebuild(cores=2), lambda: ours.rebuild(cores=1))
    plain, their_plain = in_turn(rounds, lambda: ours.cold(PLAIN_WORDS), lambda: theirs.cold(PLAIN_WORDS))
    served = serving(ours, rounds)
    replay, importing_mb = in_turn(rounds, ours.replay_ms, lambda: ours.import_archive().peak_mb)
    return {
        "`rebuild` on two cores, beside one": better(two_cores, one_core, "s"),
        "Warm question, 95th percentile, beside the baseline": better(ours.p95_ms, theirs.p95_ms, "ms"),
        "Cold `ask` in plain words, beside the baseline": better(plain, their_plain, "s"),
        "Replay, for each question, in warm questions": times(replay, ours.median_ms, "ms"),
        "Peak memory, serving both bots, beside the baseline with no bot": better(served.peak_mb, theirs.peak_mb, "MB"),
        "Peak memory, importing, with the workers": alone(importing_mb, "MB"),
        "A new thread, from `import` to the bot's reply": alone(served.new_thread_seconds, "s"),
    }


def ten_times(once: Subject, work: Path, rounds: int) -> dict[str, Row]:
    """Each archive is imported and served once."""
    large = Subject("seenit", work / "large", work / "copies.jsonl.gz", once.questions)
    small = Subject("seenit", once.home, once.archive, once.questions)
    write_copies(once.archive, COPIES, large.archive)
    large_import, small_import = large.import_archive(), small.import_archive()
    for _ in range(rounds):
        large.ask_all()
        small.ask_all()
    return {
        "Import": times(large_import.seconds, small_import.seconds, "s"),
        "Warm question, median": times(large.median_ms, small.median_ms, "ms"),
        "Warm question, 95th percentile": times(large.p95_ms, small.p95_ms, "ms"),
        "Peak memory, importing": times(large_import.peak_mb, small_import.peak_mb, "MB"),
        "Peak memory, serving both bots": times(serving(large, 1).peak_mb, serving(small, 1).peak_mb, "MB"),
    }


def work_not_done(subject: Subject) -> dict[str, dict[str, int]]:
    again = texts_embedded_again(subject.home, subject.archive, subject.base_url)
    return {
        "Model libraries that `--help` and `errors` load": {"Count": model_code_loaded(subject.home)},
        "Texts embedded by a second import and a rebuild": {"Count": again},
    }


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--community", "communities", multiple=True, default=["monero", "slicer"], help="Repeatable.")
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True, help="Each figure is their median.")
@click.option("--baseline-imports", type=click.IntRange(1), help="Rounds of the baseline's slow import, if fewer.")
@click.option("--ten-times", "grow", is_flag=True, help="Also ten altered copies of the last community's archive.")
@click.option("--more", is_flag=True, help="Also the figures that have no target, such as rebuild and replay.")
def main(
    data: Path,
    work: Path,
    communities: tuple[str, ...],
    rounds: int,
    baseline_imports: int | None,
    grow: bool,
    more: bool,
) -> None:
    work, files = work / "speed", archives(data)
    questions = {name: data / "questions" / f"{name}.jsonl" for name in communities}
    if missing := [name for name in communities if name not in files or not questions[name].is_file()]:
        raise click.UsageError(f"{data} needs an archive and questions for {', '.join(missing)}.")
    if grow and not files[communities[-1]].name.endswith(".jsonl.gz"):
        raise click.UsageError("--ten-times needs an archive that is a .jsonl.gz file.")
    if len(os.sched_getaffinity(0)) < 2:
        raise click.UsageError("This needs two cores.")
    run([*SEENIT, "ask", WARM_UP], work / "empty")  # no download is timed
    run([sys.executable, "-c", "from benchmarks.baselines import *; Embeddings(Path())"], work / "empty")

    def subject(name: str, system: str) -> Subject:
        return Subject(system, work / f"{name}-{system}", files[name], questions[name], BASE_URLS.get(name))

    pairs = {name: (subject(name, "seenit"), subject(name, "embeddings")) for name in communities}
    table: dict[str, Row] = {figure: {} for figure in TARGETS}
    for name, (ours, theirs) in pairs.items():
        column = against_targets(ours, theirs, rounds, baseline_imports or rounds)
        click.echo(f"{name}: {'; '.join(column)}", err=True)
        for figure, cell in zip(TARGETS, column, strict=True):
            table[figure][name] = cell
    print_table("Against the plain stack", {figure: row | {"Target": TARGETS[figure]} for figure, row in table.items()})
    if grow:
        print_table(f"Ten times {communities[-1]}, beside once", ten_times(pairs[communities[-1]][0], work, rounds))
    if more:
        for name, (ours, theirs) in pairs.items():
            print_table(name, other_figures(ours, theirs, rounds))
        smallest = min(communities, key=lambda name: files[name].stat().st_size)
        print_table("Work that is left undone", work_not_done(pairs[smallest][0]))


if __name__ == "__main__":
    main()
