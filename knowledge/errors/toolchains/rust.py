"""rustc, cargo and panics."""

import re

from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.rules import Finding, Rule, Toolchain, harmless, wrapper

_EXCERPT = r"\s*+(?:--> |::: |\d* *[|+~-](?: |$)|= (?:help|note): (?!.*(?:ld|error):)|\.\.\.$)|(?:help|note): "


def _diagnostic(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    finding.last = paste.run_end(finding.at, compiled(_EXCERPT), 40)


def _uncoded(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """Many tools begin a line with `error:`. Only the arrow below tells that it is rustc, or TVMScript."""
    if arrow := compiled(r"\s*--> (\S+?):\d").match(paste[finding.at + 1]):
        _diagnostic(finding, match, paste)
        finding.score, finding.tool = 0.95, "tvm" if arrow[1].endswith((".py", ">")) else "rustc"
    else:
        finding.tool = "general"
    if match["level"] == "warning":
        finding.role, finding.score = "warning", 0.3


def _panic(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """Since Rust 1.73 the message stands on the next line."""
    if not (match["what"] or match["what_2"]) and paste[finding.at + 1]:
        finding.point_at(finding.at + 1, paste[finding.at + 1].strip())


TOOLCHAIN = Toolchain(
    "rustc",
    imitated=True,
    lines=[
        harmless("rustc --explain|detailed explanations", r"try `rustc --explain|^Some errors have detailed expl"),
        Rule("error[e", r"error\[(?P<code>E\d{4})\]: (?P<what>.+)", refine=_diagnostic),
        Rule("\nerror: |\nwarning: ", r"^(?P<level>error|warning): (?P<what>.+)", score=0.82, refine=_uncoded),
        Rule(
            "panicked at",
            r"thread '[^']*'(?: \(\d+\))? panicked at (?:'(?P<what>.*?)(?:', \S+:\d+.*)?$|\S+:$"
            r"|\S+:\d+: (?P<what_2>.+))",
            tool="rust",
            refine=_panic,
        ),
    ],
    phrases=[
        Rule(
            "no matching package|failed to select a version",
            r"(?:no matching package named|failed to select a version for(?: the requirement)?) `(?P<name>[\w-]+)",
            tool="cargo",
        ),
        wrapper(
            "could not compile|aborting due to|test failed, to rerun|build failed|test result: failed",
            r"[Cc]ould not compile `|aborting due to|test failed, to rerun|^build failed|test result: FAILED",
            tool="cargo",
        ),
        wrapper(
            "custom build command|linking with `|exit successfully",
            r"failed to run custom build command for `(?P<name>[\w-]+)|linking with `[^`]+` failed"
            r"|process didn't exit successfully",
            weight=0.03,
            tool="cargo",
        ),
    ],
)
