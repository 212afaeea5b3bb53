"""What the readers share when they turn a record into a thread."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec

from knowledge.markup.drafts import clean_characters
from knowledge.problems import TooLargeError
from knowledge.sources.limits import MAX_TEXT_SIZE
from knowledge.sources.model import BadInputError, Skipped

T = TypeVar("T")
Record = dict[str, Any]
Count = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]

MAX_TITLE = 300
_SHORT_TITLE = 120
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://[^\s()]+\)")


def guarded(place: str, convert: Callable[..., T], *arguments: Any) -> T | Skipped:
    """A record of the wrong shape costs only itself."""
    try:
        return convert(*arguments)
    except BadInputError as error:
        return error.at(place)
    except TooLargeError as error:
        return Skipped(place=place, reason="too large", detail=str(error))
    except RecursionError:
        return Skipped(place=place, reason="nested too deeply", detail="The record is nested too deeply.")
    except msgspec.ValidationError as error:
        return Skipped(place=place, reason="broken record", detail=f"{error}.".replace("`$.", "`"))


def shaped(record: object, shape: type[T]) -> T:
    """Checks a record against a Struct. Numbers and booleans may be spelled as text, and null means absent."""
    try:
        return msgspec.convert(record, shape, strict=False)
    except msgspec.ValidationError:
        return msgspec.convert(_without_nulls(record), shape, strict=False)


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value


def unclear_date(date: object, place: str) -> Skipped:
    """Only the date is left out."""
    detail = (
        f'"{one_line(str(date), 60)}" is not one certain date, so the thread has none there. Write it as YYYY-MM-DD.'
    )
    return Skipped(place=place, reason="unclear date", detail=detail)


def one_line(text: str, limit: int = MAX_TITLE) -> str:
    if len(text) <= limit and text.isprintable() and "  " not in text:
        return text.strip()
    line = " ".join(clean_characters(text[: limit * 8]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def title_from(body: str) -> str:
    """For a thread with no title of its own: its error, or else its first line with a word in it."""
    lines = (line for line in body.split("\n") if not line.startswith("```") and any(map(str.isalpha, line)))
    return error_title(body) or one_line(_LINK.sub(r"\1", next(lines, "Untitled")[:MAX_TITLE]), _SHORT_TITLE)


def error_title(body: str) -> str | None:
    from knowledge.errors import read_errors

    errors = read_errors(body[:MAX_TEXT_SIZE], limit=1)
    return one_line(errors[0].text, 200) if errors else None


def digest(*parts: str) -> str:
    """A stable id for what has none. Spacing does not count, so it survives CRLF and blank lines."""
    text = unicodedata.normalize("NFC", "\0".join("".join(part.split()) for part in parts))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]
