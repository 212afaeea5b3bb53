"""Fit the ranking, and score it with each community left out in turn.

    python -m benchmarks.fit_fixes DATA --left-out WORK
    python -m benchmarks.fit_ranking DATA WORK [--write]

The archives are imported into WORK/homes once. Each home keeps the weights that were fitted without it.
"""

from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from benchmarks.left_out import home_of, save_weights
from benchmarks.ranking_fit.fitting import fit
from benchmarks.ranking_fit.measuring import Measured, measure_all
from benchmarks.ranking_fit.scoring import (
    Outcome,
    of,
    outcome_of,
    reliability,
    reply_figures,
    thread_figures,
    with_known_remedy,
)
from benchmarks.tables import print_table
from index.results import Caution
from index.weights import SHIPPED_WEIGHTS, Weights

CAUTIONS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.9)


def encoded(weights: Weights) -> bytes:
    return msgspec.json.format(msgspec.json.encode(weights)) + b"\n"


def left_out_weights(questions: Sequence[Measured]) -> dict[str, Weights]:
    communities = sorted({one.case.community for one in questions})
    return {name: fit([one for one in questions if one.case.community != name]) for name in communities}


def outcomes_of(questions: Sequence[Measured], weights: dict[str, Weights], caution: Caution) -> list[Outcome]:
    return [outcome_of(one, weights[one.case.community], caution) for one in questions]


def report(questions: Sequence[Measured], weights: dict[str, Weights]) -> None:
    outcomes = outcomes_of([one for one in questions if one.case.origin != "linked"], weights, Caution())
    known = with_known_remedy(outcomes)
    pastes = of(known, "questions") + of(known, "passages", has_error=True)
    replies = {
        "Benchmark questions": of(known, "questions"),
        "Archive questions with an error": of(known, "passages", has_error=True),
        "Both": pastes,
        **{
            f"Both, in {name}": group
            for name in weights
            if (group := of(pastes, "questions", "passages", community=name))
        },
        "Archive questions in plain words": of(known, "passages", has_error=False),
        "Everyday failures, nothing imported": of(known, "everyday"),
    }
    print_table("Replies", {name: reply_figures(group) for name, group in replies.items()})
    asked = [one.measured for one in pastes]
    by_caution = {
        str(level): reply_figures(outcomes_of(asked, weights, Caution(min_confidence=level))) for level in CAUTIONS
    }
    print_table("Caution", by_caution)
    print_table("Confidence", reliability(pastes))
    threads = {
        "Benchmark questions": of(outcomes, "questions"),
        "Archive questions with an error": of(outcomes, "pairs", has_error=True),
        "Cut down to the error alone": of(outcomes, "bare"),
        "Archive questions in plain words": of(outcomes, "pairs", has_error=False),
        "Archives of four threads": of(outcomes, "four"),
        "Duplicates": of(outcomes, "duplicates"),
        "Links": of(outcomes, "links"),
    }
    print_table("Threads", {name: thread_figures(group) for name, group in threads.items()})


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--write", is_flag=True, help="Replace the shipped weights with ones fitted on all communities.")
def main(data: Path, work: Path, write: bool) -> None:
    questions = measure_all(data, work)
    weights = left_out_weights(questions)
    for community, without in weights.items():
        if home_of(community, work).path.exists():
            save_weights(encoded(without), "ranking.json", community, work)
    if write:
        SHIPPED_WEIGHTS.write_bytes(encoded(fit(questions)))
    report(questions, weights)


if __name__ == "__main__":
    main()
