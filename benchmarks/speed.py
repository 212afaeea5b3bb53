"""Speed and memory, beside sentence-transformers with a flat FAISS index in the same run.

    python -m benchmarks.speed ../shared/data WORK

Linux only, on an otherwise idle machine. It takes about half an hour on two cores, and 3 GB of disk in WORK.
"""

import asyncio
import json
import shutil
import sys
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import click

from benchmarks import baselines
from benchmarks.speed_run.copies import write_copies
from benchmarks.speed_run.processes import SEENIT, Run, run
from benchmarks.speed_run.running import measure_serving, texts_embedded_again
from benchmarks.speed_run.warm import WARM_UP, pastes_in
from benchmarks.tables import print_table

BASELINE = (*baselines.COMMAND, "embeddings")
MODEL_CODE = ("onnxruntime", "torch", "faiss", "tokenizers")
ROUNDS = 3
COPIES = 10
LINEAR = 1.25  # how much more a thread may cost in the larger archive


class Warm(NamedTuple):
    median_ms: float
    p95_ms: float
    peak_mb: float


def imported(command: tuple[str, ...], archive: Path, home: Path) -> Run:
    shutil.rmtree(home, ignore_errors=True)
    click.echo(f"Importing into {home}", err=True)
    return run([*command, "import", archive], home)


def warm(system: str, home: Path, questions: list[Path]) -> Warm:
    """Each question's time is its median over several processes."""
    runs = [run([sys.executable, "-m", "benchmarks.speed_run.warm", system, *questions], home) for _ in range(ROUNDS)]
    rounds = [json.loads(one.printed.splitlines()[-1]) for one in runs]
    times = [1000 * median(seconds) for seconds in zip(*rounds, strict=True)]
    return Warm(median(times), quantiles(times, n=20)[-1], max(one.peak_mb for one in runs))


def cold(command: tuple[str, ...], home: Path) -> float:
    return median(run([*command, "ask", WARM_UP], home).seconds for _ in range(2 * ROUNDS - 1))


def model_code_loaded(home: Path) -> int:
    printed = [
        run([*SEENIT, *words], home, PYTHONPROFILEIMPORTTIME="1").printed for words in (["--help"], ["errors", WARM_UP])
    ]
    return sum(f" {module}\n" in imports for module in MODEL_CODE for imports in printed)


def row(ours: str, theirs: str, ratio: float | None, target: str, met: bool) -> dict[str, str]:
    shown = "" if ratio is None else f"{ratio:.1f}×"
    return {"seenit": ours, "Compared with": theirs, "Ratio": shown, "Target": target, "Met": "yes" if met else "NO"}


def better(ours: float, theirs: float, unit: str, times: float) -> dict[str, str]:
    return row(
        f"{ours:,.1f} {unit}", f"{theirs:,.1f} {unit}", theirs / ours, f"{times}× or more", theirs >= times * ours
    )


def grown(large: float, small: float, unit: str, times: float) -> dict[str, str]:
    return row(
        f"{large:,.1f} {unit}", f"{small:,.1f} {unit}", large / small, f"{times}× or less", large <= times * small
    )


def within(ours: float, unit: str, limit: float) -> dict[str, str]:
    return row(f"{round(ours, 1):,} {unit}".strip(), "", None, f"at most {limit:,} {unit}".strip(), ours <= limit)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, work: Path) -> None:
    archive, questions = data / "archives" / "slicer.jsonl.gz", sorted(data.glob("questions/*.jsonl"))
    ours, theirs, large = (work / "speed" / name for name in ("seenit", "baseline", "large"))
    run([*SEENIT, "ask", WARM_UP], work / "speed" / "empty")  # no download is timed
    run([sys.executable, "-c", "from benchmarks.baselines import *; Embeddings(Path())"], theirs)

    our_import, their_import = imported(SEENIT, archive, ours), imported(BASELINE, archive, theirs)
    our_warm, their_warm = warm("seenit", ours, questions), warm("embeddings", theirs, questions)
    serving = asyncio.run(measure_serving(ours, pastes_in(*questions)))
    beside_baseline = {
        "Import and index from nothing": better(our_import.seconds, their_import.seconds, "s", 4),
        "Warm question, median": better(our_warm.median_ms, their_warm.median_ms, "ms", 2),
        "Warm question, 95th percentile": better(our_warm.p95_ms, their_warm.p95_ms, "ms", 2),
        "`ask` from a cold process": better(cold(SEENIT, ours), cold(BASELINE, theirs), "s", 6),
        "Model libraries that `--help` and `errors` load": within(model_code_loaded(ours), "", 0),
        "Peak memory, serving both bots": within(serving.peak_mb, "MB", 400),
        "The same, beside the baseline with no bot": better(serving.peak_mb, their_warm.peak_mb, "MB", 2),
        "Texts embedded by a second import and a rebuild": within(texts_embedded_again(ours, archive), "", 0),
        "A new thread, from `import` to the bot's reply": within(serving.new_thread_seconds, "s", 2),
    }
    print_table("Beside the baseline", beside_baseline)

    copies = work / "speed" / "copies.jsonl.gz"
    write_copies(archive, COPIES, copies)
    large_import = imported(SEENIT, copies, large)
    large_warm, small_warm = warm("seenit", large, questions), warm("seenit", ours, questions)
    large_serving = asyncio.run(measure_serving(large, pastes_in(*questions)))
    ten_times = {
        "Import": grown(large_import.seconds, our_import.seconds, "s", COPIES * LINEAR),
        "Warm question, median": grown(large_warm.median_ms, small_warm.median_ms, "ms", 2),
        "Warm question, 95th percentile": grown(large_warm.p95_ms, small_warm.p95_ms, "ms", 2),
        "Peak memory, importing": within(large_import.peak_mb, "MB", 1500),
        "Peak memory, serving both bots": within(large_serving.peak_mb, "MB", 1500),
    }
    print_table("Ten times the archive, beside once", ten_times)
    sys.exit(any(figure["Met"] != "yes" for figure in [*beside_baseline.values(), *ten_times.values()]))


if __name__ == "__main__":
    main()
