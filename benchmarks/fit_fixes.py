"""Fit the model that infers a thread's fix, and score it on threads that it was not fitted on.

python -m benchmarks.fit_fixes ../shared/data [--write] [--left-out WORK]
"""

import argparse
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

from benchmarks.data import archives
from benchmarks.fixes_fit.cases import COMMUNITIES, Case, load
from benchmarks.fixes_fit.fitting import fit, folds
from benchmarks.fixes_fit.scoring import Outcome, outcome_of, print_calibration, print_figures
from benchmarks.left_out import save_weights
from knowledge.fixes.conversation.weighing import SHIPPED_WEIGHTS, ConversationModel, ConversationWeights

FOLDS = 5


def by_community(cases: list[Case], communities: Iterable[str], work: Path | None) -> list[Outcome]:
    outcomes = []
    # A community with no labels of its own is left out of the one fit on all that have some.
    fit_without = cache(lambda name: fit([case for case in cases if case.community != name]))
    for community in communities:
        weights = fit_without(community if community in COMMUNITIES else None)
        if work:
            save_weights(encoded(weights), "fixes.json", community, work)
        model = ConversationModel(weights)
        outcomes += [outcome_of(case, model) for case in cases if case.community == community]
    return outcomes


def by_folds(cases: list[Case]) -> list[Outcome]:
    outcomes = []
    for train, test in folds(cases, FOLDS):
        model = ConversationModel(fit(train))
        outcomes += [outcome_of(case, model) for case in test]
    return outcomes


def report(left_out: list[Outcome], folded: list[Outcome]) -> None:
    def of(origin: str, outcomes: list[Outcome]) -> list[Outcome]:
        return [outcome for outcome in outcomes if outcome.case.origin == origin]

    print_figures(
        {
            "resolved, left out": of("questions", left_out),
            "fresh labels, left out": of("fixes-fresh", left_out),
            "labels, left out": of("fixes", left_out),
            **{
                f"  {community}": [outcome for outcome in of("fixes", left_out) if outcome.case.community == community]
                for community in COMMUNITIES
            },
            "labels, by folds": of("fixes", folded),
            "accepted marks, left out": of("marks", left_out),
            "accepted marks, by folds": of("marks", folded),
        }
    )
    print_calibration([outcome for outcome in left_out if outcome.case.is_fair_sample])


def encoded(weights: ConversationWeights) -> bytes:
    return msgspec.json.encode(weights) + b"\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights with ones fitted on all")
    parser.add_argument("--left-out", type=Path, metavar="WORK", help="save the left-out weights in its homes")
    options = parser.parse_args()
    if not (options.data / "archives").is_dir():
        parser.error(f"{options.data} holds no archives/ folder. Give the folder of benchmark data.")
    cases = load(options.data)
    if options.write:
        SHIPPED_WEIGHTS.write_bytes(encoded(fit(cases)))
    report(by_community(cases, archives(options.data), options.left_out), by_folds(cases))


if __name__ == "__main__":
    main()
