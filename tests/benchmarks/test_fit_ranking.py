"""A small fit of the ranking, on a made-up community whose labels say that one odd word marks the real fix."""

import pytest

from benchmarks.ranking_fit.cases import Case
from benchmarks.ranking_fit.fitting import fit
from benchmarks.ranking_fit.measuring import measure_case
from index.ranking.scoring import select
from tests.samples import link_error, make_thread

ANIMALS = "wombat numbat quokka dingo koala bilby possum emu galah kea tui weka".split()
USUAL, ODD = "You need to add `-l{}`.", "Run `git submodule update` for {}?"


def cases_for(number, animal, right_post):
    same, paste = {str(number): [right_post]}, link_error(f"{animal}_dig", "other")
    verdicts = {f"{number} {post}": post == right_post for post in (2, 4)}
    return [
        Case("one", "pairs", animal, paste, same, judged=(str(number),), verdicts=verdicts),
        Case("one", "pairs", animal, f"why does the {animal} not link", same, judged=(str(number),)),
        Case("one", "everyday", animal, link_error("SSL_new", animal), keys=[["-lssl"]]),
    ]


@pytest.mark.parametrize("right_post", [2, 4])
def test_a_fit_learns_which_thread_and_which_passage_the_labels_prefer(archive, right_post):
    archive.store.threads.put(
        make_thread(
            number, f"No {animal}", link_error(f"{animal}_dig"), USUAL.format(animal), "Hm.", ODD.format(animal)
        )
        for number, animal in enumerate(ANIMALS)
    )
    archive.indexer.update()
    cases = [case for number, animal in enumerate(ANIMALS) for case in cases_for(number, animal, right_post)]
    *training, held_out = [measure_case(case, archive, archive.weights) for case in reversed(cases)]
    weights = fit(training * 5)
    best = max(select(held_out.under(weights), weights.fixes), key=lambda fix: fix.confidence)
    assert held_out.label_of(best) == f"0 {right_post}"
    assert weights.fitted_on == {"one everyday": 60, "one pairs": 115}
