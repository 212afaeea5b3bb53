"""Brings a stored signature up to date, from the little that was kept of its error."""

import re
import zlib
from functools import cache
from pathlib import Path

from knowledge.errors.reader import read_errors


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


def completed_signature(partial: str, paste: str) -> str | None:
    """That of the paste's cause, if `partial` is only its start, its heading or its consequence."""
    errors = read_errors(paste)
    if not errors or errors[0].signature == partial:
        return None
    parts = [
        *signatures_in(errors[0].message.partition("\n")[0]),
        *(it.signature for it in errors if it.role == "follow-on"),
    ]
    return errors[0].signature if partial in parts or errors[0].signature.startswith(f"{partial} ") else None


def signatures_in(text: str) -> list[str]:
    """For a text that is known to be an error, though the heading that showed it may be gone."""
    return [error.signature for error in read_errors(text) or read_errors(f"error: {text}")]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.lower()))
