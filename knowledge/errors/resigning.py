"""Brings a stored signature up to date, from the little that was kept of its error."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from knowledge.errors.model import FoundError
from knowledge.errors.reader import read_errors

_MOST_LINES = 12
_FEWEST_WORDS = 3


@cache
def reader_checksum() -> int:
    """Changes whenever a signature might."""
    folder = Path(__file__).parent
    files = [*sorted(folder.rglob("*.py")), folder / "translations.json"]
    files += [folder.parent / "text/secrets.py", folder.parent / "text/ends.py"]
    return zlib.crc32(b"".join(map(Path.read_bytes, files)))


def current_signature(stored: str, text: str | None) -> str:
    """What today's reader makes of an error that was signed `stored`. Without its text, the signature's words serve."""
    if not stored:
        return stored
    text = text or stored
    found = signatures_in(text)
    if not found or stored in found:
        return stored
    # One line of a longer message gives fewer words, without any change in the reader.
    old, new = _words(stored), _words(found[0])
    return stored if new <= old and not old - new <= _words(text) else found[0]


def earlier_signatures(signature: str, line: str, errors: Sequence[FoundError]) -> list[str]:
    """What stands in the store for this error, if the reader of the time saw only a part of it.

    That reader may have stopped at the end of a line, or taken a heading or a consequence for the cause.
    """
    words = signature.split()
    lines = [line, *(errors[0].message.split("\n")[:_MOST_LINES] if errors else ())]
    return [
        *(" ".join(words[:length]) for length in range(_FEWEST_WORDS, len(words))),
        *(found for part in lines for found in signatures_in(part)[:1]),
        *(error.signature for error in errors if error.role == "follow-on"),
    ]


def signatures_in(text: str) -> list[str]:
    """For a text that is known to be an error, though the heading that showed it may be gone."""
    return [error.signature for error in read_errors(text) or read_errors(f"error: {text}")]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.lower()))
