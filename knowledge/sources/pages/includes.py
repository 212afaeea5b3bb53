"""The lines by which MyST, Sphinx and MkDocs put one file into another."""

import posixpath
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from knowledge.markup.drafts import fenced
from knowledge.sources.limits import MAX_INCLUDES, MAX_TEXT_SIZE
from knowledge.sources.pages.markdown import front_matter
from knowledge.sources.pages.names import format_of

_OPTIONS = r"(?P<options>(?:\n(?P=indent) *:[\w-]+:.*)*)"
_SPELLINGS = tuple(
    re.compile(rf"^(?P<indent>[ \t]*){spelling}[ \t]*$", re.MULTILINE)
    for spelling in (
        r"(?P<fence>`{3,9}|:{3,9})\{(?P<code>literal)?include\} +(?P<name>\S+) *" + _OPTIONS + r"\n\s{0,99}(?P=fence)",
        r"\.\. +(?:(?P<code>literal)|md)?include:: +(?P<name>\S+) *" + _OPTIONS,
        r"-+8<-+ +[\"'](?P<name>[^\"':\n]+)[^\"'\n]*[\"']",
        r"\{%-?\s{0,99}include(?:-markdown)?\s{1,99}[\"'](?P<name>[^\"'\n]+)[\"'](?P<options>[^%]{0,500})%\}",
        r"\{! *(?P<name>[^\s!]+) *!\}",
    )
)
_OPTION = re.compile(r":([\w-]+): *(.*)|(start|end)=[\"'](.*?)[\"']")
_HEADING = re.compile(r"^#{1,6} \S|\S\n(?:={3,}|-{3,}|~{3,}|\*{3,}|\^{3,})$", re.MULTILINE)
_CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)

TextAt = Callable[[str], str | None]  # by its path inside the folder; nothing outside it can be named


class Expanded(NamedTuple):
    text: str
    parts: set[str]  # the files that now stand in it whole


def with_includes(path: str, text: str, text_at: TextAt) -> Expanded:
    """A chapter with headings of its own stays a page by itself, unless the page that includes it is only its frame."""
    parts: set[str] = set()
    room, turns = MAX_TEXT_SIZE, MAX_INCLUDES

    def expand(text: str, inside: tuple[str, ...]) -> str:
        is_frame = not (_has_heading(text) or _is_partial(inside[-1]))

        def included(found: re.Match[str]) -> str:
            nonlocal room, turns
            turns -= 1
            groups, is_code = found.groupdict(), bool(found.groupdict().get("code"))
            places = _places(groups["name"], inside[-1]) if turns >= 0 else ()
            target, whole = next(((one, held) for one in places if (held := text_at(one)) is not None), ("", ""))
            is_partial = _is_partial(target)
            part = _chosen(
                front_matter(whole)[1] if format_of(target) == "markdown" else whole, groups.get("options") or ""
            )
            is_chapter = format_of(target) and not (is_frame or is_partial or is_code) and _has_heading(part)
            if not whole or target in inside or is_chapter or len(whole) > room:
                return ""
            room -= len(whole)
            if not (is_code or _OPTION.search(groups.get("options") or "")) or is_partial:
                parts.add(target)
            part = _as_code(part, path) if is_code else expand(part, (*inside, target))
            return textwrap.indent(part, groups["indent"]) + "\n"

        for spelling in _SPELLINGS:
            text = spelling.sub(included, text)
        return text

    return Expanded(expand(text, (path,)), parts)


def _is_partial(path: str) -> bool:
    return any(name.startswith("_") for name in path.split("/")[-2:])


def _has_heading(text: str) -> bool:
    return _HEADING.search(_CODE_BLOCK.sub("", front_matter(text)[1])) is not None


def _places(name: str, includer: str) -> Iterator[str]:
    """Beside the page, or from the root of the docs, which may be any folder above it."""
    folder = includer
    while folder.strip("/"):
        folder = posixpath.dirname(folder)
        yield posixpath.normpath(posixpath.join(folder, name.lstrip("/")))


def _chosen(text: str, options: str) -> str:
    for name, value, short_name, short_value in _OPTION.findall(options):
        name, value = name or short_name, (value or short_value).strip().strip("\"'")
        if name in ("start-after", "start") and value:
            text = text.partition(value)[2].partition("\n")[2]
        elif name in ("end-before", "end") and value and value in text:
            text = text.partition(value)[0].rpartition("\n")[0]
        elif name == "lines" and (span := re.fullmatch(r"([1-9]\d{0,5})-(\d{0,6})", value)):
            text = "\n".join(text.split("\n")[int(span[1]) - 1 : int(span[2]) if span[2] else None])
    return text.strip("\n")


def _as_code(text: str, page: str) -> str:
    return f".. code::\n\n{textwrap.indent(text, '   ')}" if format_of(page) == "rst" else fenced(text, "")
