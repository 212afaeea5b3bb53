"""tsc, Node.js, npm, Yarn, ESLint and bundlers."""

import re

from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.rules import Finding, Rule, Toolchain, continued_by, harmless, wrapper

_PACKAGE = r"(?:@[\w.-]+/)?[\w.-]+"
_NPM_DETAIL = (
    r"(?:code|errno|syscall|path|argv|node|npm|cwd|System|Linux|Darwin|Windows_NT|command|Exit status|Failed at|This is"
    r"|A complete log|Make sure|If you|not with|Tell the|You can|Or if|There is|Please include|signal|not ok"
    r"|stack +at)\b|\S*$"
)


def _npm(finding: Finding, match: re.Match[str], paste: Paste) -> None:
    """npm spreads one error over many labelled lines, most of them about itself."""
    said = match["what"].strip()
    if compiled(_NPM_DETAIL).match(said) or paste.raw[finding.at].partition(match["label"])[2].startswith("   "):
        finding.score = 0
    elif compiled(r"@?[^\s@]+@\S+ \S+: `").match(said):
        finding.role = "wrapper"  # the script that failed
    elif code := paste.find(compiled(r"npm (?:ERR!|error) code (E\w+)"), finding.at, -5):
        finding.code, finding.first = code[1][1], code[0]
        if compiled(r"ERESOLVE|E40\d|ETARGET|ENOENT|EACCES").match(finding.code):
            finding.last = paste.run_end(finding.at, compiled(r"\s*npm (?:ERR!|error)"), 30)
            _name_package(finding, paste)


def _name_package(finding: Finding, paste: Paste) -> None:
    block = paste.joined(finding.at, finding.last)
    if peer := compiled(rf"dependency: npm \S+ (?:peer\w* )?({_PACKAGE})@.{{0,100}}? from ({_PACKAGE})").search(block):
        finding.names = peer.groups()
        finding.statement = f"ERESOLVE could not resolve dependency {peer[1]} from {peer[2]}"
        finding.quote = f"{paste[finding.at].strip()}: {peer[0].split(' ', 3)[3]}"
    elif absent := compiled(rf"'({_PACKAGE})@[^']*' is not in|No matching version found for ({_PACKAGE})").search(
        block
    ):
        finding.names = (absent[1] or absent[2],)
        finding.statement = f"404 {absent[1]} is not in this registry" if absent[1] else absent[0]
    else:
        return
    finding.statement, finding.score = finding.statement.replace("/", " "), 0.95


def _plain_error(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    """Many tools begin a line with `Error:`. Only the frames below tell that it was thrown."""
    finding.last = paste.run_end(finding.at, compiled(r"\s*at \S.*[\d)]$"), 100)
    if finding.last > finding.at:
        finding.tool, finding.score = "node", 0.9


TOOLCHAIN = Toolchain(
    "node",
    imitated=True,
    lines=[
        Rule(
            "error ts|: ts1|: ts2|: ts7",
            r"(?:error |: )(?P<code>TS\d{4,5}): (?P<what>.+)",
            tool="tsc",
            refine=continued_by(r"\s{2,}[A-Z]", 6),
        ),
        Rule(
            ".ts (|.tsx (|.ts(|.tsx(",
            r"^\S{1,300}\.tsx? ?\(\d+,\d+\): (?P<what>[A-Z'].+)",
            score=0.9,
            tool="tsc",
        ),
        Rule(
            "npm err|gyp err!",
            r"^(?P<label>npm ERR!|npm error|gyp ERR!)(?P<what>(?!.*(?:error|Error):).*)",
            score=0.75,
            tool="npm",
            refine=_npm,
        ),
        harmless("npm warn|\nwarning ", r"^npm (?:WARN|warn) (?:deprecated|optional|notsup)|^warning \S+(?: > \S+)*: "),
        Rule(
            " error ",
            r"^\d+:\d+ +error +(?P<what>.+?)(?:(?:  +| (?=[a-z@]\S*[/-]))(?P<code>[\w@/-]+))?$",
            tool="eslint",
        ),
        Rule("error: ", r"^(?:Uncaught )?Error: (?P<what>.+)", score=0.8, tool="general", refine=_plain_error),
        Rule(
            "[vite",
            r"^(?:\[\w+\] )?\[vite[\w:-]*\]:? (?P<what>.*(?:[Ff]ailed|[Cc]ould not|[Ee]rror).*)",
            score=0.9,
            tool="vite",
        ),
        Rule("error [err_", r"Error \[(?P<code>ERR_\w+)\]: (?P<what>.+)"),
        Rule("\nerror ", r"^error (?P<what>(?:[A-Z]|\S+: ).+)", score=0.75, tool="general"),
    ],
    phrases=[
        Rule(
            "find module|find package|t resolve|resolve import",
            r"(?:Cannot find (?:module|package)|Can't resolve|[Ff]ailed to resolve import|Could not resolve(?= \"))"
            r" ['\"](?:(?:/|[A-Z]:)[^'\"]*[\\/])?(?P<name>[^'\"]+)['\"]",
            says="Cannot find module '{name}'",
        ),
        Rule(
            "enoent: ",
            r"(?P<code>ENOENT): no such file or directory, \w+ '(?P<file>[^']+)",
            says="{file}: No such file or directory",
            score=0.8,
        ),
        wrapper("build failed in", r"Build failed in [\d.]+m?s", tool="vite"),
        wrapper(
            "elifecycle|test failed.|command failed|lifecycle script",
            r"ELIFECYCLE|Test failed\. +See above|Command failed with exit code|Lifecycle script `[^`]+` failed",
            tool="npm",
        ),
    ],
)
