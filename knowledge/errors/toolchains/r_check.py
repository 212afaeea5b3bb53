"""The findings of `R CMD check`, as it prints them and as CRAN's mails and pages do."""

import re

from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.prose import is_personal
from knowledge.errors.rules import Finding, Rule, Toolchain, wrapper

_HEADING = (
    r"(?:\b[Cc]hecking (?P<check>.{3,120}?) ?\.\.\.(?: ?\[[^\]]{1,20}\])? ?|\bCheck: (?P<check_2>.{3,120}?),? Result: "
    r"|^Result: )(?P<level>NOTE|WARN(?:ING)?|ERROR)\b"
)
_SCORES = {"NOTE": 0.8, "WARN": 0.83, "ERRO": 0.86}
_NEXT_CHECK = r"\W*(?:[Cc]hecking |Check: |Flavors?: |Status: |DONE$|\d+ errors? )"
# Every submission is told these.
_ROUTINE = r"\W*(?:$|Maintainer:|\[address\]|\S+ at \S+$|New submission|Days since last|See below)"
# The check only ran something, whose own error follows.
_RAN = r"Installation failed|Error\b|Running |See \S+ for details|--- re-building|.{0,60}: (?:fatal )?error: "
_PACKAGES_OWN = r"(?<!\w)(?:'[^']*'|\?[^?\s]+\?|\"[^\"]*\")"
_LINES = 8


def _finding(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """The heading names the check. What it found comes below, and is the same for any package but for the names."""
    check = compiled(_PACKAGES_OWN).sub("", match["check"] or match["check_2"] or "")
    finding.score, finding.statement = _SCORES[match["level"][:4]], f"checking {check}"
    below = range(finding.at + 1, finding.at + _LINES)
    at = next((place for place in below if not compiled(_ROUTINE).match(paste[place])), None)
    said = paste[at].strip(" ?") if at else ""
    if at is None or compiled(_NEXT_CHECK).match(said) or is_personal(said) or said.endswith("?"):
        if not check or "incoming feasibility" in check:
            finding.role, finding.score = "warning", 0.3
    elif compiled(_RAN).match(said):
        finding.role = "wrapper"
    else:
        last = paste.run_end(at, compiled(rf"(?!{_NEXT_CHECK})\s+\S"), _LINES)
        finding.point_at(at, compiled(_PACKAGES_OWN).sub("", said))
        finding.last = last
        if said.endswith(":"):
            finding.quote = paste.joined(at, at + 1)
        if compiled(r"Found the following (?:significant|problems|notes)").match(said):
            finding.statement = paste[at + 1].strip(" ?") or said
        elif finding.statement.count(" ") < 2 or said.startswith("Found the following files"):
            finding.statement = f"checking {check} {finding.statement}"


def _known(cues: str, pattern: str) -> Rule:
    return Rule(cues, f"(?P<what>{pattern})", score=0.8)


TOOLCHAIN = Toolchain(
    "r-check",
    lines=[Rule(" note|...note|warn|error", _HEADING, refine=_finding)],
    # People often quote a finding without its heading.
    phrases=[
        _known("no visible ", r"no visible (?:binding for global variable|global function definition)"),
        _known("undefined global", r"Undefined global functions or variables"),
        _known("undocumented ", r"Undocumented (?:code objects|arguments|data sets|S4 \w+)"),
        _known("not in \\usage|codoc mis", r"Documented arguments not in \\usage|Codoc mismatches"),
        _known("non-standard file", r"Non-standard files?/director(?:y|ies) found"),
        _known("not imported from|not declared from", r"in Imports field not imported from|imports? not declared from"),
        _known("but not available", r"Packages? (?:required|suggested) but not available"),
        _known("possibly mis|possibly) invalid", r"Possibly mis-?spelled words|\(possibly\) invalid (?:file )?UR[LI]"),
        _known("installed size is|examples with cpu", r"installed size is|Examples with CPU\b"),
        _known("non-api call|lost braces", r"Found non-API calls? to R|Lost braces"),
        wrapper("status: ", r"^Status: \d+ (?:ERROR|WARNING|NOTE)"),
    ],
)
