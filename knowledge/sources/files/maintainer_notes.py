"""A maintainer's known errors and fixes, in Markdown: one note a file, or one under each heading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.markup import to_body
from knowledge.markup.drafts import fenced
from knowledge.markup.fences import split_fences
from knowledge.sources.model import Skipped
from knowledge.sources.pages.labels import label_at
from knowledge.sources.pages.markdown import front_matter
from knowledge.sources.records import digest, error_title, one_line, title_from, unclear_date
from knowledge.text.addresses import address_key, is_web_address
from knowledge.text.dates import parse_date
from knowledge.threads import Post, Thread

_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_HEADING_LINE = re.compile(r"^##+ ", re.MULTILINE)
_FIELDS = {"title", "author", "date", "tags", "url", "id"}
_HOW_TO = 'Put the error in a code block and the fix below it, or use the headings "Error" and "Fix".'


class _Block(NamedTuple):
    """A line of prose, or a whole code block."""

    text: str
    level: int = 0  # of a heading that is not a role
    role: str | None = None
    is_code: bool = False


class _Note(NamedTuple):
    title: str
    error: str
    fix: str


class NotesFile:
    def __init__(self, text: str, name: str, place: str) -> None:
        self._name, self._place = name, place
        self._fields, text = front_matter(text)
        blocks = list(_blocks(text))
        several = _several(blocks)
        self._notes = several or list(filter(None, [_note(blocks, self._fields.get("title"))]))
        self.titles = [note.title for note in self._notes]
        self.has_several = bool(several)
        self.names_itself = not {"id", "author"}.isdisjoint(self._fields) and self._fields.keys() <= _FIELDS
        self.is_labelled = any(block.role in ("cause", "fix") for block in blocks)
        self.fix_labels = sum(block.role == "fix" for block in blocks)
        self.opens_with_error = any(not _HEADING_LINE.search(note.error) for note in self._notes)

    def read(self) -> Iterator[Thread | Skipped]:
        name, place, fields = self._name, self._place, self._fields
        if not self._notes:
            is_readme = name.lower().startswith(("readme", "index", "license", "licence"))
            yield Skipped(place=place, reason="note without an error", detail=_HOW_TO, broken=not is_readme)
        elif fields.get("date") and not parse_date(fields["date"]):
            yield unclear_date(fields["date"], place)
        for note in self._notes:
            if note.fix:
                yield _thread(note, fields, name, is_section=self.has_several)
            else:
                yield Skipped(place=f"{place}, {note.title!r}", reason="note without a fix", detail=_HOW_TO)


def _blocks(text: str) -> Iterator[_Block]:
    for piece in split_fences(text):
        if piece.language is not None:
            yield _Block(fenced(piece.text, piece.language), is_code=True)
            continue
        for line in piece.text.split("\n"):
            # A bare "Error: ..." is the error itself. As a label it needs the marks of a heading or of bold.
            if (label := label_at(line)) and (line[0] in "#*" or label.role == "fix"):
                yield _Block(line[label.end :], role=label.role)
            else:
                heading = _HEADING.match(line)
                yield _Block(line, level=len(heading[1]) if heading else 0)


def _several(blocks: list[_Block]) -> list[_Note]:
    """The notes of a troubleshooting page: the level of headings with the most errors under it, if that is several."""
    best: list[_Note] = []
    for level in sorted({block.level for block in blocks} - {0}):
        starts = [at for at, block in enumerate(blocks) if 0 < block.level <= level]
        sections = (blocks[start:end] for start, end in zip(starts, [*starts[1:], len(blocks)], strict=True))
        notes = [note for section in sections if (note := _note(section, None, must_show_error=True))]
        if len(notes) > max(len(best), 1):
            best = notes
    return best


def _note(blocks: list[_Block], title: str | None, must_show_error: bool = False) -> _Note | None:
    first = next((at for at, block in enumerate(blocks) if block.text.strip() or block.role), 0)
    if blocks and blocks[first].level:
        title, blocks = title or blocks[first].text.strip("# "), blocks[first + 1 :]
    split = next((at for at, block in enumerate(blocks) if block.role in ("cause", "fix")), None)
    if split is None:
        code = [at for at, block in enumerate(blocks) if block.is_code]
        split = next((at + 1 for at in code if error_title(blocks[at].text)), None)
        if split is None and code and any(block.role == "error" for block in blocks):
            split = code[0] + 1
        if split is None:
            split = _after_unfenced_error(blocks, title, must_show_error)
        if split is None:
            return None
    error, fix = (
        to_body("\n".join(block.text for block in part), "markdown") for part in (blocks[:split], blocks[split:])
    )
    if not error and not title:
        return None
    return _Note(one_line(to_body(title, "markdown")) if title else title_from(error), error or str(title), fix)


def _after_unfenced_error(blocks: list[_Block], title: str | None, must_show_error: bool) -> int | None:
    """The error is the heading, or stands in the prose or an indented block."""
    if title and error_title(title.replace("`", "")):
        return 0
    if must_show_error:
        return None
    from knowledge.errors import read_errors

    lines = ["" if block.is_code else block.text for block in blocks]
    if not (errors := read_errors("\n".join(lines))):
        return None
    return next((at for at in range(errors[0].line, len(lines)) if not lines[at].strip()), len(lines))


def _thread(note: _Note, fields: dict[str, str], name: str, is_section: bool) -> Thread:
    anchor = re.sub(r"[^\w -]", "", note.title.lower()).replace(" ", "-")
    identity = fields.get("id") or f"{name.rpartition('.')[0] or name}:{digest(note.title)[:8]}"
    if is_section and fields.get("id"):
        identity = f"{identity}#{anchor}"
    url = fields.get("url") if is_web_address(fields.get("url")) else None
    # A thread is known by its address, and a note must not take the place of a forum topic or of another note.
    own_url = url if url and "#" in url and not is_section else url and f"{url.partition('#')[0]}#{anchor}"
    if own_url and "#" not in address_key(own_url):
        own_url = None
    url = own_url or url
    author, written = fields.get("author") or None, parse_date(fields.get("date"))
    return Thread(
        id=f"note:{identity}",
        kind="note",
        url=own_url,
        title=note.title,
        tags=tuple(filter(None, (tag.strip("[]'\" ") for tag in fields.get("tags", "").split(",")))),
        posts=(
            Post(number=1, body=note.error, author=author, created_at=written, url=url),
            Post(number=2, body=note.fix, author=author, created_at=written, url=url, accepted=True, staff=True),
        ),
    )
