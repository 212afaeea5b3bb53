"""Pages saved as plain text: a forum's topic list, and a lone post."""

import re
from collections.abc import Iterator

from knowledge.markup import to_body
from knowledge.sources.model import Skipped
from knowledge.sources.records import digest, error_title, one_line, unclear_date
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_COUNT = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d{1,9})|(\d{1,4}(?:[.,]\d)?)k", re.I)
_RECENT = re.compile(r"\d{1,2}[mhd]|[A-Z][a-z]{2} \d{1,2}|\d{1,2} [A-Z][a-z]{2}")  # shown with no year
_NUMERIC_DAY = re.compile(r"\d\d?[/-]\d\d?[/-]\d{2,4}")  # It ends a row even where day and month cannot be told apart.
_COLUMN_NAMES = {"topic", "replies", "views", "activity", "posters", "users", "category"}


def lone_post(text: str, place: str) -> Thread | Skipped:
    """An unanswered thread, titled by its error."""
    body = to_body(text, "text")
    if not (title := error_title(body)):
        detail = "It is text with no error in it, and in none of the formats that docs/sources.md lists."
        return Skipped(place=place, reason="unknown format", detail=detail)
    return Thread(id=f"text:{digest(body)}", title=title, posts=(Post(number=1, body=body),))


def is_topic_list(head: str) -> bool:
    """Rows of title, replies, views and date, which make up most of the text."""
    cells = list(_cells(head))[:200]
    rows = sum(_ends_row([cell for _, cell in cells[end - 4 : end]]) for end in range(4, len(cells) + 1))
    return rows > 0 and rows * 12 >= len(cells)


def listed_topics(text: str, place: str) -> Iterator[Thread | Skipped]:
    lines: list[int] = []
    row: list[str] = []
    for line, cell in _cells(text):
        if cell.lower() == "replies":  # The table starts here, below whatever else the page showed.
            lines, row = [], []
        elif row or cell.lower() not in _COLUMN_NAMES:
            lines.append(line)
            row.append(cell)
        if not _ends_row(row):
            continue
        # What stands between the title and the counts is a category, tags or an excerpt. A count there ends a row
        # that lacks a column.
        counts = [at for at, cell in enumerate(row[:-4]) if at and (_COUNT.fullmatch(cell) or parse_date(cell))]
        if counts:
            yield _broken_row(place, lines[0])
        title = one_line(row[counts[-1] + 1 if counts else 0])
        yield Thread(
            id=f"title:{digest(title)}",
            title=title,
            kind="title",
            listed_at=parse_date(row[-1]),
            listed_replies=_count(row[-3]),
        )
        if _NUMERIC_DAY.match(row[-1]) and not parse_date(row[-1]):
            yield unclear_date(row[-1], f"{place}, line {lines[-1]}")
        lines, row = [], []
    if row:
        yield _broken_row(place, lines[0])


def _broken_row(place: str, line: int) -> Skipped:
    detail = "A row needs a title, the numbers of replies and views, and a date."
    return Skipped(place=f"{place}, line {line}", reason="broken record", detail=detail)


def _cells(text: str) -> Iterator[tuple[int, str]]:
    """A browser copies a table with each cell on a line of its own, or with tabs or bars between them."""
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        for cell in line.split("|" if line.startswith("|") else "\t"):
            if cell.strip("-: "):
                yield number, cell.strip()


def _ends_row(cells: list[str]) -> bool:
    if len(cells) < 4 or not (_COUNT.fullmatch(cells[-3]) and _COUNT.fullmatch(cells[-2])):
        return False
    date = cells[-1]
    return not date.isdigit() and bool(_RECENT.fullmatch(date) or _NUMERIC_DAY.match(date) or parse_date(date))


def _count(cell: str) -> int:
    if cell[-1] in "kK":
        return round(float(cell[:-1].replace(",", ".")) * 1000)
    return int(re.sub(r"\D", "", cell)[:9])
