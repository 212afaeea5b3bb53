from hypothesis import given
from hypothesis import strategies as st

from bot.replay.caution import LEVELS, GivenAnswer, advise, level_at


def answers(confidence, right=0, wrong=0, unknown=0, shown=0):
    kinds = [("right", True)] * right + [("wrong", True)] * wrong + [("unknown", False)] * unknown
    return [GivenAnswer(confidence, *kind, True, None) for kind in kinds + [("right", False)] * shown]


def test_a_level_counts_the_answers_at_or_above_it():
    outcomes = [
        GivenAnswer(0.9, "right", False, True, 100),
        GivenAnswer(0.7, "wrong", True, True, 300),
        GivenAnswer(0.6, "unknown", False, False, None),
        GivenAnswer(0.59, "unknown", False, True, 9000),
    ]
    level = level_at(0.6, outcomes, 12)
    assert (level.answered, level.share, level.right, level.wrong, level.unknown) == (3, 0.25, 1, 1, 1)
    assert (level.median_wait_seconds, level.never_solved) == (200, 1)


def test_the_archives_evidence_alone_suggests_nothing():
    advice = advise(answers(0.95, shown=40, right=3))
    assert advice.caution is None and "Judge 7 more" in advice.reason


def test_the_lowest_caution_that_stays_right_is_suggested():
    outcomes = answers(0.95, right=8) + answers(0.75, right=4, wrong=1) + answers(0.45, right=1, wrong=5)
    assert advise(outcomes).caution == 0.7


def test_judging_only_the_confident_answers_does_not_vouch_for_the_rest():
    assert advise(answers(0.95, right=30, unknown=30) + answers(0.55, unknown=3, shown=1)).caution == 0.9


def test_no_caution_is_suggested_when_even_the_confident_answers_are_wrong():
    advice = advise(answers(0.95, right=5, wrong=5))
    assert advice.caution is None and "By 10 judgements, no caution" in advice.reason


@given(st.lists(st.sampled_from(LEVELS), min_size=12, max_size=12))
def test_twelve_right_judgements_suggest_a_caution_wherever_they_fall(judged_at):
    unknown = [answer for level in LEVELS for answer in answers(level + 0.05, unknown=15)]
    advice = advise(unknown + [answer for level in judged_at for answer in answers(level + 0.05, right=1)])
    assert advice.caution in judged_at
    assert f"rests on {sum(level >= advice.caution for level in judged_at)} judgements" in advice.reason


def test_the_advice_names_the_answers_to_judge_next():
    advice = advise(answers(0.95, right=12) + answers(0.85, unknown=9) + answers(0.45, unknown=9))
    assert (advice.caution, advice.judge_from, advice.judge_below) == (0.9, 0.8, 0.9)
    assert "80% to 90% sure" in advice.reason


def test_few_judgements_promise_little_and_a_band_that_was_judged_wrong_is_not_suggested():
    sure = answers(0.95, right=10, unknown=40)
    assert "with 10 right" in advise(sure).reason and "at least 79% of the 50" in advise(sure).reason
    assert advise(sure + answers(0.85, right=1, wrong=2, unknown=4, shown=6)).caution == 0.9
