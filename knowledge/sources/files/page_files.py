"""The files of a docs folder: a maintainer's notes, the project's pages, or some of each."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, urlsplit

from msgspec import Struct
from msgspec.structs import replace

from knowledge.sources.files.containers import PlainFile
from knowledge.sources.files.maintainer_notes import NotesFile
from knowledge.sources.gathering import Gatherer
from knowledge.sources.model import ReadOptions, Skipped
from knowledge.sources.pages.includes import Expanded, with_includes
from knowledge.sources.pages.names import PageFormat, format_of, is_no_help
from knowledge.sources.pages.reading import Page, read_page, threads_of
from knowledge.sources.records import guarded
from knowledge.threads import Thread

_SOURCE_VIEW = re.compile(r"/(?:blob|tree|src)/")
_MOST_SECTIONS_OF_A_NOTE = 5


class _PageFile(Struct):
    place: str
    path: str
    inner_path: str
    named: bool
    format: PageFormat


class PageFiles(Gatherer):
    """A page may include a file that comes later. Only what the import itself has read can be included."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__(options)
        self._texts, self._pages = self.spool(str), self.spool(_PageFile)

    def add(self, file: PlainFile, text: str, format: PageFormat | None = None) -> None:
        """With no format it is no page, but one may include it."""
        self._texts.put("", file.path, text)
        if format:
            self._pages.put("", file.path, _PageFile(file.place, file.path, file.inner_path, file.named, format))

    def finish(self) -> Iterator[Thread | Skipped]:
        parts = {file.path: self._expanded(file).parts for file in self._pages.values("")}
        included = {part for path, own in parts.items() for part in own if path not in parts.get(part, ())}
        for file in self._pages.values(""):
            if file.path in included and not file.named:
                yield Skipped(place=file.place, reason="part of another page", broken=False)
            else:
                yield from _read(self._expanded(file).text, file, self.options.base_url)

    def _expanded(self, file: _PageFile) -> Expanded:
        text = self._texts.get("", file.path) or ""
        if file.format not in ("markdown", "rst"):
            return Expanded(text, set())
        return with_includes(file.path, text, lambda path: self._texts.get("", path))


def _read(text: str, file: _PageFile, base_url: str | None) -> Iterator[Thread | Skipped]:
    format = file.format
    notes = NotesFile(text, posixpath.basename(file.path), file.place) if format == "markdown" else None
    if not file.named and is_no_help(file.inner_path) and not (notes and notes.is_labelled):
        yield Skipped(place=file.place, reason="page with no help", broken=False)
        return
    page = guarded(file.place, read_page, text, format, file.inner_path, base_url and _link(file, format, base_url))
    if isinstance(page, Skipped):
        yield from notes.read() if notes and notes.titles else [page]
    elif notes and (notes.titles or file.named):
        yield from _notes_and_sections(notes, page)
    elif threads := [thread for _, thread in threads_of(page)]:
        yield from threads
    else:
        detail = "It has no text under a heading. If it is a download, it may have met an error or a login page."
        yield Skipped(place=file.place, reason="page with no text", detail=detail, broken=file.named)


def _notes_and_sections(notes: NotesFile, page: Page) -> Iterator[Thread | Skipped]:
    sections = list(threads_of(page))
    if not sections or _is_one_note(notes, page, len(sections)):
        yield from (_linked(item, page.url) for item in notes.read())
        return
    places = {_bare(section.heading): thread for section, thread in sections}
    noted = set()
    for item in notes.read() if notes.has_several else ():
        if isinstance(item, Thread):
            noted.add(_bare(item.title))
            if place := places.get(_bare(item.title)):
                item = replace(item, headings=place.headings)
            yield _linked(item, place.posts[0].url if place else page.url)
        elif item.reason != "note without a fix":  # On a page, the fix may stand under the next heading.
            yield item
    for section, thread in sections:
        only_lists_notes = noted and section.level == 1 and len(thread.posts) == 1
        if _bare(section.heading) not in noted and not only_lists_notes:
            yield thread


def _is_one_note(notes: NotesFile, page: Page, sections: int) -> bool:
    """A page that shows an error somewhere reads as a note too, whose fix would be all the rest of it."""
    if len(notes.titles) != 1 or notes.has_several:
        return False
    questions = sum(section.heading.endswith("?") for section in page.outline.sections if section.level > 1)
    if notes.names_itself or notes.is_labelled:
        return notes.names_itself or (min(questions, notes.fix_labels) < 2 and sections <= _MOST_SECTIONS_OF_A_NOTE)
    return sections <= _MOST_SECTIONS_OF_A_NOTE if notes.opens_with_error else sections < 3 and not questions


def _bare(title: str) -> str:
    return re.sub(r"^\d+|[\W_]", "", re.sub(r"^Q:|[\W_]", "", title)).lower()


def _linked(item: Thread | Skipped, link: str | None) -> Thread | Skipped:
    """Only its posts get the link, since a note must stay known by what it always was."""
    if isinstance(item, Skipped) or not link:
        return item
    return replace(item, posts=tuple(replace(post, url=post.url or link) for post in item.posts))


def _link(file: _PageFile, format: PageFormat, base_url: str) -> str:
    """A repository shows a page under its file's name. On a site, Sphinx's ends in .html and others' in nothing."""
    if file.named and format_of(urlsplit(base_url).path):
        return base_url
    path, stem = file.inner_path, posixpath.splitext(file.inner_path)[0]
    if _SOURCE_VIEW.search(base_url + "/"):
        base_url = base_url.replace("/tree/", "/blob/", 1)
    elif format in ("rst", "gallery", "notebook"):
        path = f"{stem}.html"
    elif format == "markdown":
        path = re.sub(r"(^|/)(?:index|README)$", r"\1", stem)
    return f"{base_url.rstrip('/')}/{quote(path)}"
