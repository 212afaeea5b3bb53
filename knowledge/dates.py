"""Dates as archives spell them."""

import re
from datetime import UTC, datetime, timedelta, timezone

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ZONE_HOURS = {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONE_HOURS |= {"cet": 1, "cest": 2, "jst": 9}
_EPOCH = re.compile(r"\d{9,13}(?:\.\d+)?")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|\bat |\b)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]\.?m\b\.?)?"
    r" ?(z\b|utc|gmt|[ecmp][sd]t\b|cest|cet|jst)? ?(?:([+-])(\d\d?):?(\d\d)?\b)?(?: ?\(.*\))?"
)
_NUMERIC_DAY = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})")
_MONTH_NAME = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*")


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
    except (ValueError, OverflowError, OSError):
        return None


def _parse(text: str) -> datetime:
    if len(text) > 80:
        raise ValueError(text)
    if "-" not in text and _EPOCH.fullmatch(text):
        seconds = float(text)
        return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = " ".join(text.lower().split())
    if not (clock := _CLOCK.search(text)):
        return _day(text)
    hour, minute, second, fraction, half, zone, sign, zone_hours, zone_minutes = clock.groups("")
    offset = timedelta(hours=int(zone_hours or _ZONE_HOURS.get(zone, 0)), minutes=int(zone_minutes or 0))
    return _day(f"{text[: clock.start()]} {text[clock.end() :]}").replace(
        hour=int(hour) % 12 + 12 * half.startswith("p") if half else int(hour),
        minute=int(minute),
        second=int(second or 0),
        microsecond=int(fraction[:6].ljust(6, "0")),
        tzinfo=timezone(-offset if sign == "-" else offset),
    )


def _day(text: str) -> datetime:
    if name := _MONTH_NAME.search(text):
        month, numbers = _MONTHS.index(name[1]) + 1, re.findall(r"'?\d+", text)
        if len(numbers) == 1 and len(numbers[0]) > 2:  # "May 2019" or "May '19"
            numbers.insert(0, "1")
        day, year = reversed(numbers) if numbers and len(numbers[0]) == 4 else numbers
        return datetime(_full_year(year), month, int(day))
    if not (found := _NUMERIC_DAY.fullmatch(text.strip(" ,"))):
        raise ValueError(text)
    first, separator, second, last = found.groups()
    if len(first) == 4:
        return datetime(int(first), int(second), int(last))
    month, day = sorted([int(first), int(second)])
    if separator == "." and int(second) <= 12:
        day, month = int(first), int(second)
    elif day <= 12 and day != month:
        raise ValueError(text)
    return datetime(_full_year(last), month, day)


def _full_year(digits: str) -> int:
    year = int(digits.lstrip("'"))
    return year if year >= 100 else year + (2000 if year < 70 else 1900)
