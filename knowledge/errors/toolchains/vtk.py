"""VTK and ITK, whose errors give the source location first and the message on a later line."""

import re

from knowledge.errors.labels import without_labels
from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.rules import Finding, Rule, Toolchain

_OBJECT = r"\w+ ?\((?:0x)?[0-9A-Fa-f]{6,16}\): "
_ITK_ERROR = rf"(?:(?:itk::ERROR|ITK ERROR): +)+(?:{_OBJECT})?(?P<what>.+)"


def _located(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    if "arning" in match["level"]:
        finding.role, finding.score = "warning", 0.4
    below = paste.next_filled(finding.at, 2)
    if not finding.statement.strip() and below is not None:
        finding.point_at(below, without_labels(paste[below]))
    finding.statement = compiled(rf"^\W*{_OBJECT}").sub("", finding.statement)


TOOLCHAIN = Toolchain(
    "vtk",
    lines=[
        Rule(", line ", r"(?P<level>ERROR|Warning): In .{1,400}?, line \d+(?P<what>.*)", score=0.85, refine=_located),
        Rule(
            "itk::error|itk error",
            _ITK_ERROR,
            score=0.92,
            tool="itk",
        ),
    ],
    phrases=[
        Rule("itk::error|itk error", _ITK_ERROR, score=0),
    ],
)
