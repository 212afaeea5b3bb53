"""How each level of caution would have done, and which one to suggest."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

LEVELS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
FEWEST_JUDGEMENTS = 10
TARGET = 0.8
_FEWEST_NEARBY = 3
_NEARBY = 0.2
_MOSTLY = 2 / 3
_Z = 1.645  # one-sided, 95%

Standing = Literal["right", "wrong", "unknown"]


class GivenAnswer(NamedTuple):
    """One answer that the bot would have given."""

    confidence: float
    standing: Standing
    judged: bool  # by a maintainer
    solved: bool
    waited: float | None


class Level(Struct, frozen=True, kw_only=True):
    caution: float
    answered: int
    share: float  # of all the questions
    right: int
    wrong: int
    unknown: int
    median_wait_seconds: float | None  # of these askers, those whose own thread came to a fix
    never_solved: int


class CautionAdvice(Struct, frozen=True, kw_only=True):
    caution: float | None
    judged: int
    reason: str
    rests_on: int = 0  # the judgements at or above the suggested caution
    judge_from: float | None = None  # the answers to judge next have at least this confidence
    judge_below: float | None = None  # and less than this


def level_at(caution: float, answers: Sequence[GivenAnswer], questions: int) -> Level:
    given = [answer for answer in answers if answer.confidence >= caution]
    waits = [answer.waited for answer in given if answer.waited is not None]
    standings = [answer.standing for answer in given]
    return Level(
        caution=caution,
        answered=len(given),
        share=len(given) / questions if questions else 0.0,
        right=standings.count("right"),
        wrong=standings.count("wrong"),
        unknown=standings.count("unknown"),
        median_wait_seconds=median(waits) if waits else None,
        never_solved=sum(not answer.solved for answer in given),
    )


def band_of(confidence: float) -> float:
    """The highest level of caution that lets this answer through."""
    return max((level for level in LEVELS if level <= confidence), default=0.0)


def _judgements(answers: Iterable[GivenAnswer]) -> list[bool]:
    return [answer.standing == "right" for answer in answers if answer.judged]


def _likely_right(band: Sequence[GivenAnswer], given: Sequence[GivenAnswer]) -> float:
    """How many of a band's answers. Its unknown ones are taken to be like its judged ones, leaning on all `given`.

    The archive's evidence cannot stand in for a judgement here, since it only ever shows answers to be right.
    """
    here, everywhere = _judgements(band), _judgements(given)
    rate = (sum(here) + sum(everywhere) / (len(everywhere) + 1)) / (len(here) + 1)
    return sum({"right": 1.0, "wrong": 0.0, "unknown": rate}[answer.standing] for answer in band)


def _at_least(judgements: Sequence[bool]) -> float:
    """The share that is right, at the low end of what so many judgements allow: Wilson's bound."""
    count, right = len(judgements), sum(judgements)
    spread = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
    return max(0.0, (right + _Z**2 / 2 - spread) / (count + _Z**2))


def _is_mostly_right(band: Sequence[GivenAnswer]) -> bool:
    """By its own judgements alone, so that the sure answers above it cannot outvote them."""
    return sum(judgements := _judgements(band)) >= _MOSTLY * len(judgements)


def _is_known(caution: float, bands: dict[float, list[GivenAnswer]]) -> bool:
    """Confident answers that were right do not vouch for doubtful ones, so a level needs judgements of its own."""
    nearby = [answer for level, band in bands.items() if 0 <= round(level - caution, 2) < _NEARBY for answer in band]
    all_settled = all(answer.standing != "unknown" for answer in bands[caution])
    return bool(_judgements(bands[caution])) and (all_settled or len(_judgements(nearby)) >= _FEWEST_NEARBY)


def advise(answers: Sequence[GivenAnswer]) -> CautionAdvice:
    """The lowest caution at which four answers in five are likely right, as are most of those that it adds."""
    judged = len(_judgements(answers))
    if len(answers) < FEWEST_JUDGEMENTS:
        reason = f"A suggested caution needs {FEWEST_JUDGEMENTS} judged answers, and there are too few to judge."
        return CautionAdvice(caution=None, judged=judged, reason=reason)
    bands = {level: band for level in LEVELS[::-1] if (band := [a for a in answers if band_of(a.confidence) == level])}
    if judged < FEWEST_JUDGEMENTS:
        reason = f"Judge {FEWEST_JUDGEMENTS - judged} more to get a suggested caution."
        return _with_next_step(CautionAdvice(caution=None, judged=judged, reason=reason), bands)
    known = [level for level in bands if _is_known(level, bands)]
    reason = f"By {judged} judgements, no caution makes {TARGET:.0%} of the answers likely right."
    advice = CautionAdvice(
        caution=None, judged=judged, reason=reason if known else "No level has enough judgements yet."
    )
    for caution in known:
        given = [answer for answer in answers if answer.confidence >= caution]
        right = {level: _likely_right(band, given) for level, band in bands.items() if level >= caution}
        judgements = _judgements(given)
        if _is_mostly_right(bands[caution]) and sum(right.values()) / len(given) >= TARGET:
            reason = (
                f"That rests on {len(judgements)} judgements, with {sum(judgements)} right. If its other answers are "
                f"like those, at least {_at_least(judgements):.0%} of the {len(given)} are right."
            )
            advice = CautionAdvice(caution=caution, judged=judged, reason=reason, rests_on=len(judgements))
    return _with_next_step(advice, bands)


def _with_next_step(advice: CautionAdvice, bands: dict[float, list[GivenAnswer]]) -> CautionAdvice:
    """The band just below the suggestion, or with none the highest that has few judgements."""
    open_bands = [level for level, band in bands.items() if any(answer.standing == "unknown" for answer in band)]
    thin = [level for level in open_bands if len(_judgements(bands[level])) < _FEWEST_NEARBY]
    lower = [level for level in thin if advice.caution is None or level < advice.caution]
    level = next(iter(lower or thin or (open_bands if advice.caution is None else [])), None)
    if level is None:
        return advice
    below = next((above for above in LEVELS if above > level), None)
    sure = f"{level:.0%} to {below:.0%}" if below else f"{level:.0%} or more"
    reason = f"{advice.reason} Next, judge the answers that are {sure} sure."
    return replace(advice, reason=reason, judge_from=level, judge_below=below)
