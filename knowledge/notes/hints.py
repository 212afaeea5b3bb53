"""The advice that a tool prints with its own message."""

import re
from collections.abc import Sequence

from knowledge.errors import FoundError, clean_text
from knowledge.errors.patterns import lazy
from knowledge.errors.prose import is_personal
from knowledge.fixes import Fix
from knowledge.text.ends import both_ends
from knowledge.text.secrets import mask_secrets
from knowledge.text.terms import terms_of

_READ_AT_EACH_END = 6000
_LINES_OF_A_HINT = 4
_ADVISES = lazy(
    r"(?i)\b(?:hint|help|tip):|\b(?:try|consider|either|did you forget|fixable by|by running|you (?:can|may|should|must"
    r"|need to)|please (?:run|use|install|set|add|pass|remove)|to (?:fix|see|install|resolve)\b.{0,60}(?:run|use))\b"
    r"|(?:^|[.;,:] +)(?:run|use|pass|set|add):?(?: |$)"
)
_CODE = lazy(r"```\n?([^`]+)```|`([^`\n]+)`")
_WORDS_OF_A_STEP = 3
_FEWEST_TERMS = 3
_STATED = lazy(
    r"(?i:\b(?:run|running|use|try|execute|with))(?::? +['`\"](?P<quoted>[^'`\"\n]{5,120})['`\"]"
    r"|:\s+(?P<bare>[^\n]{5,120}?)\.?$)"
)
# A paste is anyone's words. So it starts as one of these, and holds no address, path or shell syntax.
_COMMAND = lazy(
    r"(?:xcodebuild -(?:download\w+|runFirstLaunch|license)|xcode-select --install|sdkmanager --licenses|autoreconf"
    r"|rustup (?:update|default|(?:component|target) add|toolchain install)|cargo (?:update|fetch|generate-lockfile)"
    r"|go (?:mod (?:tidy|vendor)|work sync)|git (?:submodule (?:update|init|sync)|lfs (?:install|pull)|fetch)"
    r"|npm (?:rebuild|ci|dedupe)|(?:pod|bundle) (?:install|update)|pod repo update|(?:flutter|dart) pub (?:get|upgrade)"
    r"|dotnet (?:restore|workload (?:restore|install|update))|uv (?:lock|sync|venv|python install)|poetry lock"
    r"|lake (?:update|build)|meson (?:setup|subprojects download)|conda init|playwright install|terraform init"
    r"|composer (?:install|dump-autoload)|mix deps\.get|swift package (?:resolve|update))"
    r"(?: +-{0,2}[A-Za-z0-9][\w.=+-]{0,40}){0,4}"
)
_RISKY = lazy(r"(?i)force|clear|wipe|prune|insecure|verify|trust|unsafe|allow|index|source|registry|exec|pack\b| -f\b")


def hints_in(text: str) -> str:
    """Each line in which a tool says what to do, with those that it runs on into."""
    lines = clean_text(both_ends(text, _READ_AT_EACH_END)).split("\n")
    starts = (at for at, line in enumerate(lines) if _ADVISES.search(line.strip()) and not is_personal(line))
    # A command is often set off by a blank line. Any later one ends the hint.
    hints = (f"{lines[at]} " + "\n".join(lines[at + 1 : at + _LINES_OF_A_HINT]).partition("\n\n")[0] for at in starts)
    return " ".join(" ".join(hints).lower().split())


def repeats(fix: Fix, hints: str, error: FoundError | None) -> bool:
    """Whether the hints name one of the fix's steps, or say most of what it opens with."""
    if not hints:
        return False
    named = [name for name in error.names if name in error.text] if error else []
    lead = fix.text.partition(". ")[0]
    news = lead if fix.kind == "package" else fix.text  # no message names the package, whatever else it says
    codes = (line for block, span in _CODE.findall(news) for line in (block or span).splitlines())
    steps = (_step(code) for code in codes if code not in named)
    if any(re.search(rf"(?<![\w-]){re.escape(step)}(?![\w-])", hints) for step in steps if re.search(r"\W", step)):
        return True
    opening = set(terms_of(lead)) - set(terms_of(error.text) if error else ())
    return len(opening) >= _FEWEST_TERMS and 2 * len(opening.intersection(terms_of(hints))) > len(opening)


def _step(code: str) -> str:
    """How a command starts, up to what the asker must fill in."""
    words = re.split(r" [A-Z][A-Z-]+\b(?!=)", code.removeprefix("sudo "))[0].lower().split()
    return " ".join(words[:_WORDS_OF_A_STEP])


def stated_command(errors: Sequence[FoundError]) -> Fix | None:
    """The command that the first error's own message tells one to run."""
    if not errors or errors[0].role == "warning":
        return None
    for line in errors[0].message.replace(":\n", ": ").splitlines():
        for stated in _STATED.finditer(line):
            command = (stated["quoted"] or stated["bare"]).strip()
            is_plain = " " in command and _COMMAND.fullmatch(command) and mask_secrets(command) == command
            if is_plain and not _RISKY.search(command):
                return Fix(
                    key="id:package/stated-command",
                    kind="builtin",
                    title="The message names its own fix",
                    text=f"The message itself says what to run: `{command}`. Then try again.",
                    reach="familiar",
                )
    return None
