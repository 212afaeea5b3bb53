"""Dates as archives spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "JST": 9}
_EPOCH = re.compile(r"\d{9,13}(?:\.\d+)?")
_DOTTED_DAY = re.compile(r"\b\d\d?\. ?\d\d?\. ?\d\d")
_SHORT_YEAR = re.compile(r"'(?=[0-6]\d\b)")  # as in Discourse's "May '19"
_YEAR_FIRST = re.compile(r"\d{4}\b")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)| ?\(.*\)$")  # dateutil reads GMT+1 as POSIX does: -1.


def parse_date(value: object) -> datetime | None:
    """In UTC, which is also assumed where no zone is given. None for anything that is not a date.

    Reads ISO 8601, Unix seconds or milliseconds, mail dates, month names, and numeric days.
    `3.4.2020` is in April wherever it is written. `3/4/2020` may be in March too, so it gives None.
    """
    if value is None:
        return None
    try:
        moment = value if isinstance(value, datetime) else _parse(str(value).strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError, OSError):
        return None


def _parse(text: str) -> datetime:
    if len(text) > 80:
        raise ValueError(text)
    if "-" not in text and _EPOCH.fullmatch(text):
        seconds = float(text)
        return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return _spelled_out(_SHORT_YEAR.sub("20", _ZONE_BEFORE_OFFSET.sub("", text.upper())))


def _spelled_out(text: str) -> datetime:
    """One call of dateutil would take "10:30" for today. A date is certain if two ways of filling it in agree."""
    from dateutil.parser import parse

    orders = (False, False) if _YEAR_FIRST.match(text) else (bool(_DOTTED_DAY.search(text)), True)
    one, other = (
        parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
        for default, day_first in zip((datetime(2000, 1, 1), datetime(2004, 3, 1)), orders, strict=True)
    )
    if one != other:
        raise ValueError(text)
    return one


def _zone(name: str | None, offset: int | None) -> int:
    return offset or _ZONE_HOURS.get(name or "", 0) * 3600
