"""Gives each error of a paste to the adviser for what it lacks."""

import re
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from knowledge.errors import FoundError
from knowledge.fixes import Fix
from knowledge.notes.packages import commands, libraries, modules, symbols
from knowledge.notes.packages.missing import Missing, find_missing
from knowledge.notes.packages.paste import BuildContext
from knowledge.questions.setups import Setup

_MAX_ERRORS = 8
_MAX_ADVICE = 3
_MAX_PACKAGES_AT_ONCE = 5
# These errors sum up a check or a script whose own lines, beside them, name the package.
_SUMMARY = re.compile(r"required packages? (?:was|were) not found|Package requirements \(")
_FAILED_SCRIPT = re.compile(r"failed to run custom build command|did not run successfully|subprocess-exited|Error 127")
_LINES_ABOVE, _LINES_BELOW = 10, 80
# Build scripts learn what a machine has by letting small programs fail.
_PROBE = re.compile(r"\bCheck(?:Symbol|Function|Include)\w+\.c|\bcmTC_|\bconftest\.|\bsrc\.c(?:xx)?:\(")
# CMake also reports the optional packages that it does not find, and goes on.
_STATUS_LINE = re.compile(r"(?:^|\s)--\s+(?:Could NOT find|No package|Package )")
_ONE_LINE_CHARS = 200

_BY_NAME = {
    "header": libraries.advise_header,
    "soname": libraries.advise_soname,
    "dependency": libraries.advise_dependency,
    "command": commands.advise_command,
    "python": modules.advise_python,
    "perl": modules.advise_perl,
    "r": modules.advise_r,
    "typelib": modules.advise_typelib,
    "tex": modules.advise_tex,
    "dso": symbols.advise_dso,
}


def advise(errors: Sequence[FoundError], text: str, setup: Setup) -> list[Fix]:
    """What to install or link for `errors`, which were read from `text`, in their order and each thing once."""
    errors = errors[:_MAX_ERRORS]
    messages = [error.message if error.text in error.message else f"{error.text}\n{error.message}" for error in errors]
    lacking = [_lacking(error, message, text) for error, message in zip(errors, messages, strict=True)]
    if not any(lacking):
        return []
    paste = BuildContext(text, setup)
    everything = list(dict.fromkeys(missing for each in lacking for missing in each))
    advice: dict[str, Fix] = {}
    for place, error in enumerate(errors):
        for missing in lacking[place]:
            alike = [each for each in everything if each.kind == missing.kind][:_MAX_PACKAGES_AT_ONCE]
            if found := _advise(missing, alike, messages[place], paste):
                if found.reach == "cure" and (_is_optional(error) or _is_a_side_show(place, errors, advice)):
                    found = replace(found, reach="likely")
                advice.setdefault(found.key, replace(found, error_place=place))
                break
    return list(advice.values())[:_MAX_ADVICE]


def _lacking(error: FoundError, message: str, text: str) -> list[Missing]:
    if _PROBE.search(message) or (error.role == "warning" and len(text) > _ONE_LINE_CHARS):
        return []
    missing = find_missing(message)
    if _STATUS_LINE.search(error.text) and len(text) > _ONE_LINE_CHARS:
        return missing if "Could NOT" not in error.text and _SUMMARY.search(text) else []
    if _SUMMARY.search(message):
        missing += [each for each in _lacking_near(error, text) if each.kind == "pkgconfig"]
    elif _FAILED_SCRIPT.search(message):
        missing += [each for each in _lacking_near(error, text) if each.kind in ("pkgconfig", "command", "dependency")]
    return list(dict.fromkeys(missing))


def _lacking_near(error: FoundError, text: str) -> list[Missing]:
    start = max(0, error.line - _LINES_ABOVE)
    lines = islice(re.finditer(r"(?m)^.*", text), start, error.line + _LINES_BELOW)
    return [missing for line in lines for missing in find_missing(line[0])]


def _is_optional(error: FoundError) -> bool:
    return error.role == "warning" or "-- Could NOT" in error.text


def _is_a_side_show(place: int, errors: Sequence[FoundError], advice: dict[str, Fix]) -> bool:
    """Whether a likelier cause than this error has been left without a package."""
    return place > 0 and errors[0].role == "cause" and not advice


def _advise(missing: Missing, alike: list[Missing], message: str, paste: BuildContext) -> Fix | None:
    together = [missing, *(each for each in alike if each != missing)]
    match missing.kind:
        case "library":
            return libraries.advise_library(together, paste)
        case "pkgconfig":
            return libraries.advise_pkgconfig(together, message, paste)
        case "cmake":
            return libraries.advise_cmake(missing, message, paste)
        case "symbol":
            return symbols.advise_symbol(missing, message, paste)
        case _:
            return _BY_NAME[missing.kind](missing, paste)
