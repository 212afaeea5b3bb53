"""Cutting a file into mails."""

import re
from collections.abc import Iterator

from knowledge.dates import parse_date
from knowledge.decoding import encoding_of
from knowledge.sources.containers import Entry
from knowledge.sources.limits import MAX_RECORD_SIZE, MEGABYTE
from knowledge.sources.mail.messages import compose, parse_mail
from knowledge.sources.mail.model import Mail
from knowledge.sources.model import BadInputError, Skipped
from knowledge.sources.records import guarded

_SEPARATOR = re.compile(rb"From (?:\S+\s*$|\S.{0,300} \d\d?:\d\d\b)")
_HEADER = re.compile(rb"[A-Za-z][\w-]{0,70}:")
_ESCAPED_FROM = re.compile(rb">+From ")
_POSTED = re.compile(
    r"^Posted (?:to (?P<list>\S+) )?by (?P<sender>.{0,200}<[^<>\n]+>)(?: on (?P<date>.+)|\.) *$", re.MULTILINE
)


def mails_in(entry: Entry) -> Iterator[Mail | Skipped]:
    """An mbox, or one mail as .eml files and Maildirs hold it."""
    is_mbox = entry.head.startswith("From ")
    held: list[bytes] = []
    size, start = 0, 1
    separator = None  # It is one only if a header follows: "From" also starts sentences.
    for number, line in enumerate(_lines(entry), 1):
        if separator and _HEADER.match(line):
            if held:
                yield _mail(held, size, f"{entry.place}, line {start}", is_last=False)
            held, size, start = [], 0, number - 1
        elif separator and size <= MAX_RECORD_SIZE:
            held.append(separator)
        separator = line if is_mbox and _SEPARATOR.match(line) else None
        if not separator and (held or line.strip()):
            size += len(line)
            if size <= MAX_RECORD_SIZE or not held:
                held.append(line[1:] if is_mbox and _ESCAPED_FROM.match(line) else line)
    yield _mail(held, size, f"{entry.place}, line {start}" if is_mbox else entry.place, is_last=True)


def _lines(entry: Entry) -> Iterator[bytes]:
    """Bytes, since each mail names its own charset, unless the whole file was saved as Unicode."""
    if encoding_of(entry.start).startswith(("utf-16", "utf-32")):
        text = entry.text()
        while line := text.readline(MEGABYTE):
            yield line.encode(errors="replace")
    else:
        yield entry.stream.readline(MEGABYTE).removeprefix(b"\xef\xbb\xbf")
        yield from iter(lambda: entry.stream.readline(MEGABYTE), b"")


def _mail(lines: list[bytes], size: int, place: str, is_last: bool) -> Mail | Skipped:
    if size > MAX_RECORD_SIZE:
        return BadInputError("too large", f"The mail is larger than {MAX_RECORD_SIZE // MEGABYTE} MB.").at(place)
    return guarded(place, parse_mail, b"".join(lines), place, is_last)


def mails_on_page(text: str, place: str) -> Iterator[Mail]:
    """A thread's page in a Pony Mail archive, such as lists.apache.org, saved as text.

    The first mail has its subject below the "Posted to" line, and each reply has it above its "Posted by" line.
    """
    headings = list(_POSTED.finditer(text))
    first, list_id = None, ""
    subject = ""
    for heading, following in zip(headings, [*headings[1:], None], strict=True):
        body = text[heading.end() : following.start() if following else len(text)].strip("\n")
        if heading["list"]:
            first, list_id = None, heading["list"]
            subject, _, body = body.partition("\n")
        next_subject = ""
        if following:
            body, _, next_subject = body.rstrip().rpartition("\n")
        mail = compose(body, subject=subject, sender=heading["sender"], list_id=list_id, place=place)
        mail.sent_at = parse_date(heading["date"])
        if first:
            mail.ancestors, mail.is_reply = (first.id,), True
        first, subject = first or mail, next_subject
        yield mail
