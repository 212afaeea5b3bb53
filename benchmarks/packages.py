"""Scores the package advice or the built-in notes alone, before any ranking, and times it against reading the errors.

python -m benchmarks.packages DATA [--notes]
"""

import time
from collections import defaultdict
from pathlib import Path

import click

from benchmarks.data import rows
from benchmarks.score import states
from benchmarks.tables import print_table
from knowledge.errors import read_errors
from knowledge.notes import builtin, packages
from knowledge.notes.packages.table import look_up
from knowledge.questions.setups import read_setup


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--notes", is_flag=True, help="Score the built-in notes instead.")
def main(data: Path, notes: bool) -> None:
    advise = builtin.advise if notes else packages.advise
    suites = {
        "everyday": rows(data / "everyday.jsonl"),
        "remedies": [case for file in sorted(data.glob("remedies/*.jsonl")) for case in rows(file) if case["keys"]],
    }
    reading = advising = 0.0
    right: dict[str, list[bool]] = defaultdict(list)
    for suite, cases in suites.items():
        for case in cases:
            look_up.cache_clear()
            start = time.process_time()
            errors = read_errors(case["text"])
            read = time.process_time()
            advice = advise(errors, case["text"], read_setup(case["text"]))
            reading, advising = reading + read - start, advising + time.process_time() - read
            for first in advice[:1]:
                foreign = any(word in first.text for word in case.get("never", ()))
                right[f"{suite} ({len(cases)} cases), {first.reach}"].append(
                    states(first.text, case["keys"]) and not foreign
                )
    print_table(
        "Suite and reach", {name: {"Advised": len(r), "States the fix": sum(r)} for name, r in sorted(right.items())}
    )
    click.echo(f"\nReading the setup and advising took {advising / reading:.2f} of the time of reading the errors.")


if __name__ == "__main__":
    main()
