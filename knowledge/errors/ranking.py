"""Puts the most likely cause first."""

import bisect
import re

from knowledge.errors.paste import Paste
from knowledge.errors.rules import Finding

_WRAPPER = 0.37  # just under the weakest cause
_FOLLOW_ON_LOSS = 0.3
_WARNING_SHARE = 0.6
_EARLY_BONUS = 0.06  # between near equals the first wins, since later errors tend to follow from it
_OUTSIDE_FAILED_STEP = 0.5
_LONG_LOG = 150  # lines
_NEAR_THE_END_BONUS = 0.25
_NEAR = 25  # lines
_DEFINITE = 0.85

_STEP_START = re.compile(
    r"(?:^|\r)(?:\S+Z )?(?:\$ |##\[group\]Run |##\[section\]Starting|\[Pipeline\] sh)|travis_time:start"
)


def ranked(findings: list[Finding], paste: Paste) -> list[Finding]:
    steps = _failed_steps(findings, paste)
    ends = [last for _, last in steps]
    is_long = bool(steps) or len(paste) > _LONG_LOG

    def merit(order: int) -> float:
        finding = findings[order]
        value = _standing(finding) + finding.weight
        end = len(paste)
        if steps:
            step = bisect.bisect_left(ends, finding.at)
            if step == len(steps) or finding.at < steps[step][0]:
                return value - _OUTSIDE_FAILED_STEP
            value -= 0.05 * min(step, 3)
            end = ends[step]
        if is_long and finding.role != "wrapper" and finding.score < _DEFINITE:
            # A long run logs many errors that it survives. The one that stopped it is among its last words.
            return value + _NEAR_THE_END_BONUS * (_NEAR / (_NEAR + end - finding.at) - 0.6)
        return value + _EARLY_BONUS / (1 + order / 2)

    return [findings[order] for order in sorted(range(len(findings)), key=merit, reverse=True)]


def _standing(finding: Finding) -> float:
    match finding.role:
        case "cause":
            return finding.score
        case "follow-on":
            return max(finding.score - _FOLLOW_ON_LOSS, _WRAPPER + 0.01)
        case "wrapper":
            return _WRAPPER
        case "warning":
            return finding.score * _WARNING_SHARE


def _failed_steps(findings: list[Finding], paste: Paste) -> list[tuple[int, int]]:
    """The first and last line of each step that a CI service reports as failed."""
    steps: list[tuple[int, int]] = []
    for finding in findings:
        if finding.tool == "ci":
            earliest = steps[-1][1] + 1 if steps else 0
            above = range(finding.at - 1, earliest, -1)
            steps.append((next((at for at in above if _STEP_START.search(paste.raw[at])), earliest), finding.at))
    return steps
