"""Failed tests, as the common test runners report them."""

import re

from knowledge.errors.labels import without_labels
from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.prose import is_prose
from knowledge.errors.rules import Finding, Refine, Rule, Toolchain, harmless, wrapper

_REASON = (
    r"(?:Error|Exception|Failure)\b(?!/)|(?i:^\W*(?:expect|assert|failed|timeout))|\*\* \(|did not|was not"
    r"|should (?:be|have|equal)"
)
_NEXT_TEST = r"^\s*(?:\d+\) |g?make\b|● |FAIL|ERROR: |\[ +(?:RUN|FAILED|OK) +\]|(?:not )?ok \d|[✓✔✗✖] )"


def _reason_below(within: int, *, required: bool = False) -> Refine:
    """The heading names the test. Why it failed comes a few lines later, and is what others will have seen."""

    def refine(finding: Finding, match: re.Match[str], paste: Paste) -> None:
        for place in range(finding.at + 1, min(finding.at + within + 1, len(paste))):
            line = without_labels(paste[place]).strip()
            if compiled(_NEXT_TEST).match(paste[place]) or line.startswith("Traceback"):
                break
            if compiled(_REASON).search(line):
                finding.point_at(place, line)
                finding.names = ()
                if line.endswith(":") and (below := paste.next_filled(place, 1)):
                    finding.statement, finding.last = f"{line} {paste[below].strip()}", below
                if required and is_prose(line) and not paste[place].startswith(" ") and not line.startswith("Failed a"):
                    break
                return
        if required:
            finding.score, finding.last = 0, finding.first
        else:
            finding.weight -= 0.15
            finding.names = tuple(name for name in finding.names if " " not in name)

    return refine


def _test(cues: str, pattern: str, tool: str, within: int = 4) -> Rule:
    return Rule(cues, pattern, says="test {name} failed", weight=0.08, tool=tool, refine=_reason_below(within))


def _pytest_detail(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    finding.last = paste.run_end(finding.at, compiled(r"E(?: |$)"), 30)
    if raised := compiled(r"(?:\w+\.)*(\w+(?:Error|Exception)): ").match(finding.statement):
        finding.code, finding.statement = raised[1], finding.statement[raised.end() :]


def _minitest(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    """`Failure:`, then the test's name, then the reason."""
    if compiled(r"\s*\S+#test").match(paste[finding.at + 1]) and paste[finding.at + 2]:
        finding.point_at(finding.at + 2, paste[finding.at + 2].strip())
    else:
        finding.score = 0


def _gtest(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    if below := paste.next_filled(finding.at, 1):
        last = paste.run_end(below, compiled(r"\s+\S|Expected|Actual|Which is"), 8)
        finding.point_at(below, paste.joined(below, min(last, below + 1)))
        finding.last = last


TOOLCHAIN = Toolchain(
    "test",
    lines=[
        harmless(
            "✓|✔| ok| passed|\nok |\npass",
            r"^(?:[✓✔√] |ok \d+ |PASS\b|\[ +OK +\])|\.\.\. ok$| PASSED(?: +\[ *\d+%\])?$",
        ),
        Rule("\ne   ", r"^E {3,}(?P<what>\S.*)", weight=0.08, tool="pytest", refine=_pytest_detail),
        Rule(
            "\nfailed |\nerror ",
            r"^(?:FAILED|ERROR) \S+\.py(?:::(?P<name>\S+))?(?: - (?P<what>.+))?$",
            score=0.85,
            tool="pytest",
        ),
        Rule(
            "\nfail: |\nerror: test",
            r"^(?:FAIL|ERROR): (?P<name>\w+) \([\w.]+\)",
            says="test {name} failed",
            score=0.85,
            tool="unittest",
        ),
        Rule(
            ": failure",
            r"\.\w{1,3}:\d+: Failure$",
            says="test failed",
            weight=0.08,
            tool="gtest",
            refine=_gtest,
        ),
        Rule("failure:|error:", r"^(?:\d+\) )?(?:Failure|Error):$", weight=0.08, tool="minitest", refine=_minitest),
        Rule(
            "[  failed  ]|[ failed ]",
            r"\[ +FAILED +\] (?P<name>[\w/]+\.[\w/]+)",
            says="test {name} failed",
            score=0.85,
            tool="gtest",
        ),
        _test(
            "<<< failure|<<< error",
            r"^(?:\[ERROR\] )?(?!Tests run)(?P<name>[\w.$\[\]]++)\S*+ +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)",
            "junit",
        ),
        _test("*** failed ***", r"- (?P<name>.+) \*\*\* FAILED \*\*\*", "scalatest", 1),
        _test("\nnot ok ", r"^not ok \d+ (?:- )?(?P<name>(?!.*# (?:TODO|SKIP)).+)", "tap"),
        _test("● ", r"^● (?!Console|\S+\.(?:service|socket|timer|mount)\b)(?P<name>.+)", "jest"),
        _test("failed test", r"^# +Failed test (?P<name>.+)", "tap"),
        Rule(
            "\n1) ",
            r"^1\) (?P<name>\S.{3,})",
            says="test {name} failed",
            weight=0.08,
            refine=_reason_below(5, required=True),
        ),
        _test(
            "[fail]|\nfail |\nfail: |\n[-] |✗ |✘ |✕ |test failed: ",
            r"^(?:\[FAIL\]:?|FAIL:?|\[-\]|[✗✘✕]|Test Failed:) +(?P<name>(?![\w./-]+\s+(?:[\d.]+s$|\[))\S.*)",
            "test",
        ),
        _test(
            " failed|[fail]| fail| error|\tfail",
            r"^(?!.*\b(?:BUILD|Build|TEST|Task|Building|building)\b)(?P<name>\S.{2,400}?)(?:[ .]\[?FAIL(?:ED)?\]?"
            r"|(?:\.\.\.|  ) ?ERROR)(?: +\[ *\d+%\])?$",
            "test",
            2,
        ),
    ],
    phrases=[
        Rule("failed asserting", r"(?P<what>Failed asserting that .+)", tool="phpunit"),
        wrapper(
            "failed|failure|failing",
            r"(?i)^\W*(?:(?:tests?(?: suites)?:? *)?(?:\d+ [a-z]+[,;] )*[1-9]\d* (?:tests? |specs? )?(?:failed"
            r"|failures?|failing)\b"
            r"|(?:some )?tests? failed\W*$|failures?[:!]+$|failed tests?:$|FAILED \((?:failures|errors)="
            r"|the following tests failed)|^Tests: \d+, Assertions",
        ),
    ],
)
