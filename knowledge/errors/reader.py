"""Finds the errors in a paste."""

import re
from collections import Counter

from msgspec.structs import replace

from knowledge.errors.layout import Layout, lay_out
from knowledge.errors.model import FoundError
from knowledge.errors.names import distinct, names_in
from knowledge.errors.paste import Paste
from knowledge.errors.ranking import ranked
from knowledge.errors.rules import Finding
from knowledge.errors.scanner import Scan
from knowledge.errors.signatures import normal_form
from knowledge.errors.teaching import Lessons, taught, with_lessons
from knowledge.problems import TooLargeError
from knowledge.text.secrets import MASK, mask_credentials, mask_secrets

MAX_PASTE_BYTES = 20 * 1024 * 1024

_LONGEST_TEXT = 1000
_LONGEST_MESSAGE = 4000
_MOST_MESSAGE_LINES = 30
_TRIES_PER_ERROR = 20  # findings given a signature, for each error asked for


def read_errors(text: str, limit: int = 10, lessons: Lessons | None = None) -> list[FoundError]:
    """The distinct errors in a text, most likely cause first. Raises `TooLargeError` past `MAX_PASTE_BYTES`.

    `lessons` are by default those of the open home.
    """
    _check_size(text)
    lessons = lessons or taught()
    if not (layout := lay_out(text, lessons)):
        return []
    findings = with_lessons(lessons, Scan(layout.paste, layout.cued).findings, layout.paste, layout.cued)
    findings = ranked(findings, len(layout.paste))
    counts = Counter((finding.role, finding.statement) for finding in findings)
    errors: dict[str, FoundError] = {}
    tries = limit * _TRIES_PER_ERROR
    for finding in findings:
        repeats = counts.pop((finding.role, finding.statement), 0)
        if not repeats:
            continue
        statement = _without_secrets(finding.statement, layout.paste[finding.at])
        signature = _signature(finding, statement)
        if known := errors.get(signature):
            errors[signature] = replace(known, repeats=known.repeats + repeats)
        elif len(errors) >= limit:
            break
        elif signature:
            errors[signature] = _reported(finding, statement, signature, repeats, layout)
        if not (tries := tries - 1):
            break
    return list(errors.values())


def _check_size(text: str) -> None:
    could_be_over = len(text) * 4 > MAX_PASTE_BYTES and not text.isascii()
    if len(text) > MAX_PASTE_BYTES or (could_be_over and len(text.encode("utf-8", "replace")) > MAX_PASTE_BYTES):
        raise TooLargeError(
            f"This text is over the limit of {MAX_PASTE_BYTES >> 20} MB. Send the part of the log where it first fails."
        )


def _without_secrets(statement: str, line: str) -> str:
    """A rule may have lifted a secret out of the words around it, which alone show that it is one."""
    masked = mask_credentials(line)
    if masked == line:
        return mask_secrets(statement)
    hidden = set(re.findall(r"\w+", line)) - set(re.findall(r"\w+", masked))
    return re.sub(r"\w+", lambda word: MASK if word[0] in hidden else word[0], mask_secrets(statement))


def _signature(finding: Finding, statement: str) -> str:
    signature = normal_form(statement)
    # One or two words mean little without their code: "KeyError: 'size'".
    if finding.code and signature.count(" ") < 2 and not (signature and finding.code == "Exception"):
        code = normal_form(finding.code)
        return signature if code in signature else f"{code} {signature}".strip()
    return signature


def _reported(finding: Finding, statement: str, signature: str, repeats: int, layout: Layout) -> FoundError:
    paste = layout.paste
    text = paste.printed(finding.at).strip()
    text = mask_secrets(text if text != paste[finding.at].strip() else finding.quote or text)
    lines = _message_lines(finding, paste)
    message = mask_secrets("\n".join(lines)).strip("\n") if len(lines) > 1 else text
    # A name that the masking took out of the text is part of a secret.
    names = distinct(name for name in finding.names if name in statement or name in message) or names_in(statement)
    return FoundError(
        line=layout.numbers[finding.at],
        text=text[:_LONGEST_TEXT],
        message="\n".join(line[:_LONGEST_TEXT] for line in message.split("\n"))[:_LONGEST_MESSAGE],
        tool=finding.tool,
        signature=signature,
        role=finding.role,
        code=finding.code,
        names=() if finding.role == "wrapper" and not finding.names else names,
        score=round(finding.score, 2),
        repeats=repeats,
        crash=finding.crash,
    )


def _message_lines(finding: Finding, paste: Paste) -> list[str]:
    first = max(finding.first, finding.at - _MOST_MESSAGE_LINES // 3)
    places = {*range(first, min(finding.last + 1, first + _MOST_MESSAGE_LINES)), *finding.context[:_MOST_MESSAGE_LINES]}
    lines = [paste.printed(place) for place in sorted(places)]
    # Notes and threads know an error by its English words.
    return lines if paste.printed(finding.at) == paste[finding.at] else [*lines, paste[finding.at]]
