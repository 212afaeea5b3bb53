"""Puts the most likely cause first."""

from knowledge.errors.rules import Finding

_WRAPPER = 0.37  # just under the weakest cause
_FOLLOW_ON_LOSS = 0.3
_WARNING_SHARE = 0.6
_EARLY_BONUS = 0.06  # between near equals the first wins, since later errors tend to follow from it
_DEFINITE = 0.87  # from this score on, an error is taken to stop a build wherever it stands
_LONG_LOG = 150  # lines
_LAST_WORDS = 20  # lines
_LAST_WORDS_SCORE = 0.6
_RUNNERS = ("make", "ninja", "general", "ci", "python")
_FAR_FROM_THE_END_LOSS = 0.25


def ranked(findings: list[Finding], length: int) -> list[Finding]:
    """Order the findings of a paste of `length` lines, which come in the order of their lines."""

    def merit(order: int) -> float:
        finding = findings[order]
        value = _standing(finding) + finding.weight + _EARLY_BONUS / (1 + order / 2)
        if length > _LONG_LOG and (finding.score < _DEFINITE or finding.role == "wrapper"):
            # A long run logs many errors that it survives. The one that stopped it is among its last words.
            distance = max((finding.run_end or length) - finding.last, _LAST_WORDS)
            value -= _FAR_FROM_THE_END_LOSS * (1 - (_LAST_WORDS / distance) ** 0.5)
        return value

    return _with_last_words([findings[order] for order in sorted(range(len(findings)), key=merit, reverse=True)])


def _with_last_words(findings: list[Finding]) -> list[Finding]:
    """Where nothing says more, a crash or a whole traceback is the cause: there are no lines above to ask for."""
    last_words = [found for found in findings if found.role == "wrapper" and (found.crash or found.ends_traceback)]
    if not last_words:
        return findings
    best = last_words[0]
    if best.code == "CalledProcessError" and findings[0].role == "wrapper":
        # The program that it ran has had its own say, above.
        said = [found for found in findings if found.at < best.first and found.role == "wrapper"]
        if own := next((found for found in said if found.tool not in _RUNNERS), None):
            return [own, *(finding for finding in findings if finding is not own)]
    if findings[0] is best or findings[0].role in ("wrapper", "warning"):
        best.role, best.score = "cause", _LAST_WORDS_SCORE
        findings = [best, *(finding for finding in findings if finding is not best)]
    for finding in last_words:
        if finding.role == "wrapper":
            finding.role, finding.score = "follow-on", _LAST_WORDS_SCORE
    return findings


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
