"""All the ranking's weights: first for threads, and then for the fixes in them."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from benchmarks.ranking_fit.fix_fitting import fit_fixes, labelled
from benchmarks.ranking_fit.measuring import Measured
from benchmarks.ranking_fit.thread_fitting import fit_threads
from index.weights import Weights, load_weights


def fit(questions: Sequence[Measured]) -> Weights:
    counts = Counter(f"{one.case.community} {one.case.origin}" for one in questions if one.case.origin != "links")
    weights = replace(
        load_weights(),
        fitted_on=dict(sorted(counts.items())),
        errors=fit_threads(questions, has_error=True),
        plain_words=fit_threads(questions, has_error=False),
    )
    fixes = (labelled(one, one.under(weights).scores.same_problem) for one in questions)
    return replace(weights, fixes=fit_fixes(list(filter(None, fixes))))
