"""The Go compiler, modules, tests and panics."""

import re

from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.rules import Finding, Rule, Toolchain, wrapper


def _failed_test(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    finding.last = paste.run_end(finding.at, compiled(r"\s+(?!---)\S|\S+_test\.go:\d+: "), 20)
    said = paste.find(compiled(r"\bError: +\s*(\S.*)"), finding.at, finding.last - finding.at)
    if said := said or paste.find(compiled(r"\.go:\d+: (\S.*)"), finding.at, finding.last - finding.at):
        finding.point_at(said[0], said[1][1])
    elif f"--- FAIL: {finding.names[0]}/" in paste[finding.last + 1]:
        finding.role = "wrapper"  # of its subtests


def _compiler_line(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """Without a column, only the package's name above tells a compiler's line from a logger's."""
    if not match["column"] and not paste.find(compiled(r"^# [\w./-]+"), finding.at, -3):
        finding.score = 0.45 if compiled(r"(?i)error|fail|cannot|undefined|unable").search(finding.statement) else 0


TOOLCHAIN = Toolchain(
    "go",
    lines=[
        Rule("--- fail: ", r"--- FAIL: (?P<name>\S+)", says="test {name} failed", weight=0.05, refine=_failed_test),
        Rule(".go:", r"^(?:vet: |# \S+ )?[\w./\\:@$-]+\.go:\d+(?P<column>:\d+)?: (?P<what>.+)", refine=_compiler_line),
        Rule(
            "\npanic: |\nfatal error: ",
            r"^(?:panic: (?P<what>.+?)(?: \[recovered\])?$|fatal error: (?P<what_2>all goroutines.*|concurrent map.*))",
        ),
        Rule(
            "\ngo: ",
            r"^go: (?!downloading|finding|extracting|found|added|upgraded|creating|to add|warning)(?P<what>.+)",
            score=0.85,
        ),
    ],
    phrases=[
        Rule(
            "no required module|cannot find package|cannot find module providing",
            r"(?:no required module provides package|cannot find (?:module providing )?package) \"?(?P<name>[\w./-]+)",
            says="no required module provides package {name}",
        ),
        wrapper("\nfail|\nexit status", r"^FAIL(?:\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))?$|^exit status [1-9]\d*$"),
    ],
)
