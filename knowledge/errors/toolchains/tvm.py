"""Apache TVM, and the checks of the dmlc and glog libraries that it shares with other projects."""

import re

from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.prose import is_personal
from knowledge.errors.rules import Finding, Rule, Toolchain, harmless, wrapper

_FRAME = r"\s*(?:\[bt\] \(\d+\)|Stack trace(?::| returned)|\d+: (?:0x|_Z|\S+::|TVM|\w+ \S*::)|at \S+:\d+$)"
_SCRIPT_EXCERPT = r"\s*+(?:--> |\d* *\|)"
_SOURCE = r"(?:\[[\d:]+\] )?\S+\.(?:cc|h|cpp|cu|mm):\d+: "
_CHECK = r"Check failed: (?P<condition>.*)"
# These only test whether a call went well, and go on with its error.
_OUTER_CHECK = r"(?:(?:ret|rv|ret_code) == 0|code == RPCCode::kReturn) *(?::+ *|$)"
_VALUES = r" ?\([^()]{0,80}(?:\([^()]{0,80}\)[^()]{0,80})? vs\. [^()]{0,80}(?:\([^()]{0,80}\))?\)"


def _check(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """CHECK and ICHECK word the same test differently, and the wording has changed between releases."""
    said = compiled(_VALUES).sub("", match["condition"].rpartition("Check failed: ")[2])
    said = compiled(r"^\((.*?)\) is false:?").sub(r"\1:", said)
    if compiled(r"(?:false|0)\s*+:?\s*+(?:$|\[[\d:]+\]|\S+:\d+:$)").match(said):
        finding.role = "wrapper"
    finding.statement = f"Check failed: {said}"
    if outer := compiled(_OUTER_CHECK).match(said):
        if inner := _without_heading(said[outer.end() :]):
            finding.statement = inner
        else:
            finding.role = "follow-on"
    if raised := compiled(r"\b[A-Z]\w+Error(?=: )").search(match.string, 0, match.start()):
        finding.code = raised[0]
    finding.last = paste.run_end(finding.at, compiled(_FRAME), 80)
    finding.first = paste.run_end(
        finding.at, compiled(r"\s*(?:-{5,}|-- *$|An (?:internal )?(?:error|invariant)|For more info)"), -5
    )
    if not paste.find(compiled(r"(?i)(?:t|nn)vm|\[bt\]"), min(finding.at + 12, len(paste)), -24):
        finding.tool = "tvm" if finding.first < finding.at or "InternalError" in match.string else "check"


def _without_heading(said: str) -> str:
    return compiled(rf"^\s*(?:\w+Error: |{_SOURCE})+").sub("", said + " ").strip()


def _measured(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """A tuner prints each failed trial, with what it raised. A long message is cut down to its end."""
    end = paste.find(compiled(r"all_cost[:=]"), finding.at - 1, 40)
    finding.last = end[0] if end else finding.at
    said = re.split(r",? (?:error_no=\S+ )?all_cost", paste.joined(finding.at, finding.last))[0].replace("\\n", "\n")
    said = compiled(r"Error\(['\"]").sub("Error: ", said)
    if raised := compiled(r"(?:Check failed|\w+Error): (?!Traceback)[^\n]+").findall(said[-1500:]):
        finding.statement = raised[-1].rpartition("Error: ")[2]
    elif number := compiled(r"error_no=(?:MeasureErrorNo\.)?(\w+)").search(match.string):
        finding.statement += f" error {number[1]:0>2}"


def _raised(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    finding.statement = said = _without_heading(finding.statement)
    if not said or compiled(r"Traceback \(most|TVMCall CFunc Error").match(said):
        finding.role, finding.statement = "wrapper", ""
        finding.ends_traceback = paste.find(compiled(r"File \".*, line \d"), finding.at, -4) is not None
    finding.last = paste.run_end(finding.at, compiled(rf"{_FRAME}|{_SCRIPT_EXCERPT}"), 80)
    if "in the schedule primitive" in said and (why := paste.find(compiled("^Error message: (.+)"), finding.at, 400)):
        finding.point_at(why[0], why[1][1])  # below the whole function, which it prints first
        finding.context = (finding.first,)
        finding.first = why[0]


def _in_ir(finding: Finding, match: re.Match[str], _: Paste) -> None:
    if not is_personal(match.string):
        finding.quote = match.string[match.start() :]
    if call := compiled(r"(?<![\w.])([a-z][\w.]*+)\(%").search(match.string, 0, match.start()):
        finding.names = (call[1],)
        finding.statement += f" in {call[1]}"


def _mark_masking_errors(findings: list[Finding], paste: Paste) -> None:
    """An exception raised while TVM's own error was being carried into Python only hides it."""
    for finding in findings:
        if (
            finding.tool == "python"
            and finding.code == "AttributeError"
            and "in get_last_ffi_error" in paste[finding.first]
        ):
            finding.role = "follow-on"


TOOLCHAIN = Toolchain(
    "tvm",
    review=_mark_masking_errors,
    lines=[
        harmless("[bt] (|tvm::|tvmfunccall", r"^(?:\[bt\] \(\d+\)|\d+: )(?!.*Check failed)"),
        harmless(
            "execution of tvm|errors.html|invariant was violated",
            r"An error occurred during the execution of TVM\.?$|please see: \S+errors\.html$"
            r"|internal invariant was violated during the execution of TVM",
        ),
        Rule(
            "conflicts",
            r"(?:in particular )?dimension \d+ conflicts:? \S+ does not match [^\s;.]+",
            says="dimension conflicts: does not match",
            score=0.98,
            refine=_in_ir,
        ),
        Rule(
            "measureresult(",
            r"MeasureResult\((?:error_type:(?P<code>\w+)|costs=\((?:.*?[ (n])??(?P<code_2>[A-Z]\w*Error)\b)",
            says="MeasureResult {code}",
            score=0.9,
            refine=_measured,
        ),
        Rule("localbuilder: |runner: ", r"(?:LocalBuilder|(?:Local|RPC)Runner): (?P<what>Timeout, killed)", score=0.9),
        Rule("check failed: ", _CHECK, score=0.98, refine=_check),
        Rule("unable to unify", r"unable to unify: .+", says="unable to unify tensor types", score=0.96, refine=_in_ir),
        Rule(
            "tvmerror|tvm.error.|nnvmerror|internalerror|diagnosticerror|opnotimplemented|scheduleerror",
            r"(?:\btvm\.error\.(?P<code>\w+)"
            r"|\b(?P<code_2>TVMError|NNVMError|OpNotImplemented|ScheduleError)):(?P<what>.*)",
            refine=_raised,
        ),
    ],
    phrases=[
        Rule(
            "not supported for frontend|supported in frontend|operators are not",
            r"(?P<what>(?:The following operators are not (?:supported|implemented)[\w ]*"
            r"|Operator (?P<name>\S+) is not supported)\b.*)",
        ),
        Rule(
            "relay type checker",
            r"(?P<what>The Relay type checker is unable to show the following types match)",
            weight=-0.05,
        ),
        wrapper(
            "error(s) have occurred|one or more error diagnostics|error during compile|an internal invariant",
            r"Error\(s\) have occurred|one or more error diagnostics were emitted|^Error during compile \w+",
        ),
    ],
)
