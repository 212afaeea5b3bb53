"""The details that signatures and terms leave out. Two logs that share one often come from the same broken version."""

import re
from datetime import date

_SOURCE_FILE = r"(?<![\w+-])[\w+-]{1,60}\.(?:[ch](?:pp|xx|c)?|inl|[it]xx|py|rs|go|java|ts|js|cmake|txt)"
_PLACE = re.compile(rf'({_SOURCE_FILE})(?::|\(|", line )(\d{{1,5}})')
_DAY = re.compile(r"(20\d\d)-([01]\d|[A-Z][a-z]{2})-([0-3]\d)")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MOST = 60


def places_in(text: str) -> list[str]:
    """Source files with a line number, as terms."""
    return list(dict.fromkeys(f"{file.lower()}:{line}" for file, line in _PLACE.findall(text)))[:_MOST]


def latest_day_in(text: str) -> date | None:
    """From time stamps and the names of nightly builds."""
    days = []
    for year, month, day in set(_DAY.findall(text)):
        try:
            days.append(date(int(year), int(month) if month.isdigit() else _MONTHS.index(month) + 1, int(day)))
        except ValueError:
            continue
    return max(days, default=None)
