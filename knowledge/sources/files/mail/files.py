"""Cutting a file into mails. `mailbox` cannot read a stream, and cuts at every line that starts with "From "."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.mail.messages import compose, parse_mail
from knowledge.sources.files.mail.model import Mail
from knowledge.sources.limits import MAX_MAIL_LINES, MAX_RECORD_SIZE, MEGABYTE
from knowledge.sources.model import Skipped
from knowledge.sources.records import guarded
from knowledge.text.dates import parse_date

_BLOCK_SIZE = 1 << 16
# "From" also starts sentences, so a line with no date in it must have a usual header below it.
_SEPARATOR = (
    rb"\S.{0,300} \d\d?:\d\d\b.{0,40}\b\d{4}\b.{0,60}\n(?=[A-Za-z][\w-]{0,70}:)"
    rb"|(?:\S{0,300}[ \r]*|.{0,300} \d\d?:\d\d\b.{0,100})\n"
    rb"(?=(?i:X-[\w-]+|From|To|Date|Subject|Received|Return-Path|Delivered-To|Message-ID|In-Reply-To|References"
    rb"|MIME-Version|Content-Type|List-\w+|Sender|Reply-To|Status|Path):)"
)
_PATCH = rb"[0-9a-f]{40,64} Mon Sep 17 00:00:00 2001"  # how `git format-patch` starts one, also inside a mail
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_POSTED = re.compile(
    r"^Posted (?:to (?P<list>\S+) )?by (?P<sender>.{0,200}<[^<>\n]+>)(?: on (?P<date>.+)|\.) *$", re.MULTILINE
)


def mails_in(entry: PlainFile, base_url: str | None) -> Iterator[Mail | Skipped]:
    """An mbox, or one mail as .eml files and Maildirs hold it."""
    is_mbox = entry.head.startswith(("From ", "From\n"))
    holds_patches = re.match(b"From " + _PATCH, entry.head[:200].encode())
    separator = re.compile(
        rb"^From(?: |(?=\r?\n))%s(?:%s)" % (b"" if holds_patches else b"(?!%s)" % _PATCH, _SEPARATOR), re.M
    )
    mail, line = _Pieces(entry, 1 if is_mbox else None, base_url), 1
    for block in _blocks(entry):
        for position, piece in enumerate(separator.split(block) if is_mbox else [block]):
            if position:
                if mail.size:
                    yield mail.parsed(is_last=False)
                mail, line = _Pieces(entry, line, base_url), line + 1
            mail.add(_ESCAPED_FROM.sub(rb"\1", piece) if is_mbox else piece)
            line += piece.count(b"\n")
    yield mail.parsed(is_last=True)


class _Pieces:
    """One mail as it is read. Past the limits, only its size is kept."""

    def __init__(self, entry: PlainFile, line: int | None, base_url: str | None) -> None:
        self._place = f"{entry.place}, line {line}" if line else entry.place
        self._base_url, self._file_name = base_url, entry.name
        self._pieces: list[bytes] = []
        self._lines = self.size = 0

    def add(self, piece: bytes) -> None:
        piece = piece if self.size else piece.lstrip()
        self.size += len(piece)
        self._lines += piece.count(b"\n")
        if self.size <= MAX_RECORD_SIZE:
            self._pieces.append(piece)

    def parsed(self, is_last: bool) -> Mail | Skipped:
        if self.size > MAX_RECORD_SIZE or self._lines > MAX_MAIL_LINES:
            detail = f"The mail has more than {MAX_RECORD_SIZE // MEGABYTE} MB or {MAX_MAIL_LINES:,} lines."
            return Skipped(place=self._place, reason="too large", detail=detail)
        return guarded(
            self._place, parse_mail, b"".join(self._pieces), self._place, is_last, self._base_url, self._file_name
        )


def _blocks(entry: PlainFile) -> Iterator[bytes]:
    """Whole lines, with no separator parted from the header after it."""
    # Each mail names its own charset, so bytes pass as they are, unless the whole file was saved as Unicode.
    is_unicode = entry.encoding.startswith(("utf_16", "utf_32"))
    newline = "\n" if b"\n" in entry.start else None  # Old Macs end their lines with CR alone.
    text = entry.text() if is_unicode else io.TextIOWrapper(entry.stream, "latin-1", newline=newline)
    held = b""
    while lines := text.read(_BLOCK_SIZE) + text.readline(MEGABYTE):
        block = held + lines.encode("utf-8" if is_unicode else "latin-1", "replace").removeprefix(BOM_UTF8)
        last_line = block.rfind(b"\n", 0, -1) + 1
        end = (
            last_line
            if block.startswith((b"From ", b"From\n", b"From\r"), last_line) and len(block) - last_line < 1000
            else len(block)
        )
        held = block[end:]
        yield block[:end]
    yield held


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
