"""The figures for a fix model, on threads that it was not fitted on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.fixes_fit.cases import Case
from knowledge.fixes.conversation.weighing import ConversationModel
from knowledge.fixes.resolving import MIN_SOLVED, infer, resolve

CUT_OFFS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
BANDS = (0.0, 0.3, 0.5, 0.7, 0.9, 1.01)


@dataclass(frozen=True)
class Outcome:
    case: Case
    solved: float
    best_post: int  # the model's choice, however unsure it is
    best_chance: float
    given_post: int | None  # what `resolve` gives


def outcome_of(case: Case, model: ConversationModel) -> Outcome:
    solved, chances, best = infer(case.conversation, model)
    fix = resolve(case.unmarked_thread, model).fix
    return Outcome(case, solved, case.conversation.posts[best].number, chances[best], fix and fix.post_number)


def print_figures(samples: dict[str, list[Outcome]]) -> None:
    print(f"\n{'':28}solved  unsolved   AUC  right_post/left_alone: as shipped ({MIN_SOLVED}), then by cut-off")
    print(" " * 61 + "".join(f"{cut_off:11.1f}" for cut_off in CUT_OFFS))
    for name, outcomes in samples.items():
        is_solved = [bool(one.case.posts) for one in outcomes]
        auc = "-" if all(is_solved) else f"{roc_auc_score(is_solved, [one.solved for one in outcomes]):.2f}"
        choices = [[one.given_post for one in outcomes]]
        choices += [[one.best_post if one.solved >= cut_off else None for one in outcomes] for cut_off in CUT_OFFS]
        figures = "".join(f"{_right_and_left_alone(outcomes, posts):>11}" for posts in choices)
        print(f"{name:28}{sum(is_solved):6}{is_solved.count(False):10}{auc:>6}{figures}")


def print_calibration(outcomes: Sequence[Outcome]) -> None:
    claims = {
        "solved": [(one.solved, bool(one.case.posts)) for one in outcomes],
        "the best post holds a fix": [(one.best_chance, one.best_post in one.case.posts) for one in outcomes],
    }
    print("\nClaimed -> found (threads), each community left out")
    for name, pairs in claims.items():
        claimed, true = np.array(pairs).T
        bands = np.digitize(claimed, BANDS)
        cells = [
            f"{claimed[bands == band].mean():.2f} -> {true[bands == band].mean():.2f} ({sum(bands == band)})"
            for band in np.unique(bands)
        ]
        print(f"{name:28}{'   '.join(cells)}")


def _right_and_left_alone(outcomes: Sequence[Outcome], posts: Sequence[int | None]) -> str:
    pairs = list(zip((one.case.posts for one in outcomes), posts, strict=True))
    right = _share(post in wanted for wanted, post in pairs if wanted)
    left_alone = _share(post is None for wanted, post in pairs if not wanted)
    return f"{right}/{left_alone}"


def _share(hits: Iterable[bool]) -> str:
    hits = list(hits)
    return f"{sum(hits) / len(hits):.2f}" if hits else "-"
