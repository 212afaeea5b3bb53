"""Java's exceptions, Maven, Gradle, sbt and the Kotlin compiler. javac itself prints as GCC does."""

import re
from itertools import pairwise

from knowledge.errors.labels import without_labels
from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.rules import Finding, Rule, Toolchain, harmless, wrapper

_FRAME = r"(?:\[\w+\])?\s*(?:at [\w$./<>-]+ ?\(|\.\.\. \d+ (?:more|common))"


def _exception(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    if not finding.statement and (below := without_labels(paste[finding.at + 1])) and not compiled(_FRAME).match(below):
        finding.statement = below if compiled(r"(?i)expect").match(below) else ""
    finding.last = paste.run_end(finding.at, compiled(_FRAME), 400)


def name_missing_symbol(finding: Finding, paste: Paste) -> int | None:
    """javac names the symbol that it cannot find a few lines below. Returns that line's place."""
    found = paste.find(compiled(r"symbol *: +\w+ (\w+)"), finding.at, 3)
    if not found:
        return None
    place, symbol = found
    finding.statement, finding.names = f"cannot find symbol {symbol[1]}", (symbol[1],)
    return place


def _maven_compiler(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    if "cannot find symbol" in finding.statement and (place := name_missing_symbol(finding, paste)) is not None:
        finding.last = place


def _what_went_wrong(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    """Gradle lists reasons within reasons. The innermost comes last."""
    end = paste.run_end(finding.at, compiled(r"(?!\* Try)\s*\S"), 12)
    reasons = [place for place in range(finding.at + 1, end + 1) if _arrows(paste, place) > _arrows(paste, finding.at)]
    if end > finding.at:
        place = reasons[-1] if reasons else finding.at + 1
        finding.point_at(place, paste[place].lstrip("> "))
        finding.last = end


def _without_heading(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """People often leave out "What went wrong"."""
    if paste[finding.at + 1] and _arrows(paste, finding.at + 1) > _arrows(paste, finding.at):
        finding.role = "cause"
        _what_went_wrong(finding, match, paste)


def _arrows(paste: Paste, place: int) -> int:
    """Counted before cleaning, which takes them for the marks of a quoted reply."""
    margin = paste.raw[place][:60]
    return margin.count("> ") + margin.count("&gt; ")


def _prefer_root_causes(findings: list[Finding], paste: Paste) -> None:
    for outer, inner in pairwise(findings):
        if outer.tool == "java" and inner.at - outer.last <= 2 and "Caused by: " in paste[inner.at]:
            outer.role = "follow-on"


TOOLCHAIN = Toolchain(
    "java",
    review=_prefer_root_causes,
    lines=[
        harmless("\nat ", r"^at [\w$./<>-]+ ?\([^()]*\)(?: ~?\[.*\])?$"),
        harmless(
            "[help 1]|re-run maven|full stack trace|for more information about|after correcting the",
            r"^\[ERROR\] (?:-> )?(?:\[Help|Re-run Maven|To see the full|For more information|After correcting)",
        ),
        Rule(
            ".java:[",
            r"\[ERROR\] .{1,400}?\.java:\[\d+(?:,\d+)?\] (?:error: )?(?P<what>.+)",
            tool="javac",
            refine=_maven_compiler,
        ),
        Rule("[error] ", r"\[error\] \S+\.(?:scala|java):\d+(?::\d+)?: (?P<what>.+)", tool="sbt"),
        Rule("\ne: ", r"^e: \S+\.kts?(?::\d+:\d+|: \(\d+, \d+\):) (?P<what>.+)", tool="kotlinc"),
        Rule(
            "failed to execute goal",
            r"Failed to execute goal (?:\S+ (?:\(\S+\) )?)?on project \S+ (?P<what>.+?)(?: -> \[Help \d\])?$",
            score=0.9,
            tool="maven",
        ),
        Rule(" failed", r"^(?:Task )?(?P<what>:\S+ FAILED)$", role="wrapper", score=0.9, tool="gradle"),
        Rule("what went wrong", r"^\*? ?What went wrong:$", score=0.9, tool="gradle", refine=_what_went_wrong),
        Rule(
            "a problem occurred|execution failed for task",
            r"^(?:A problem occurred (?:configuring|evaluating)|Execution failed for task) .*\.$",
            role="wrapper",
            score=0.9,
            tool="gradle",
            refine=_without_heading,
        ),
        Rule(
            "exception|error|failure",
            r"(?<![\w.$/(])(?:java|javax|org|com|io|net|scala|kotlin|android|sun|junit|System"
            r"|Microsoft)\.(?:\w+\.){0,10}"
            r"(?P<code>[A-Z][\w$]*(?:Exception|Error|Failure)|Exception|Error)(?::\s*(?P<what>.*)|(?P<what_2>)$)",
            score=0.84,
            refine=_exception,
        ),
    ],
    phrases=[
        Rule("does not exist", r"(?P<what>package (?P<name>[a-z][\w.]+) does not exist)", score=0, tool="javac"),
        Rule(
            "could not find artifact|could not transfer artifact",
            r"Could not (?P<verb>find|transfer) artifact (?P<name>[\w.-]+:[\w.-]+)",
            says="Could not {verb} artifact {name}",
            score=0.9,
            tool="maven",
        ),
        wrapper(
            "compilation fail|compilation error|test failures|failing tests|build failure|tests run:",
            r"(?i:compilation (?:failure|failed|error))\b(?:$|[:;]| :)|There (?:are test failures|were failing tests)"
            r"|BUILD FAILURE|Tests run: \d+, (?:Failures: [1-9]|Failures: 0, Errors: [1-9])",
            tool="maven",
        ),
        wrapper(
            "build failed|execution failed for task",
            r"^BUILD FAILED|FAILURE: Build failed|Execution failed for task",
            tool="gradle",
        ),
    ],
)
