import pytest

from knowledge.fixes.conversation.weighing import ConversationModel
from knowledge.fixes.resolving import resolve
from tests.knowledge.fixes.conversations import thread_of

pytest.importorskip("lightgbm")

from benchmarks.fixes_fit.cases import Case
from benchmarks.fixes_fit.fitting import fit, folds

MAGIC, PLAIN = ("bob", "Abracadabra."), ("cy", "Rhubarb.")
KINDS = [((MAGIC, PLAIN), (2,)), ((PLAIN, MAGIC), (3,)), ((PLAIN, PLAIN), ())]
CASES = [
    Case(community, "fixes", number, thread_of(*replies), posts, None)
    for community in ("one", "another")
    for number, (replies, posts) in enumerate(KINDS * 20)
]


def test_fitted_weights_teach_resolve_a_new_word():
    model = ConversationModel(fit(CASES))
    fixes = [resolve(thread_of(*replies), model).fix for replies, _ in KINDS]
    assert [fix and fix.post_number for fix in fixes] == [2, 3, None]


def test_no_thread_is_on_both_sides_of_a_fold():
    for train, test in folds(CASES, 5):
        assert len(train) + len(test) == len(CASES)
        assert {case.number for case in train}.isdisjoint(case.number for case in test)
