"""Reads the notes from notes/*.toml, where each is a table with the fields of `Note`.

After adding one, count it in benchmarks/README.md, and run `python -m scripts.builtin.cues` and the notes' tests. Its
table's name is its slug, which votes refer to, so that never changes.

Lead with what to do, give one remedy or two, and stay within 420 characters. Never advise turning off a protection.
Delete only what a tool makes again, and put a name into an install command only from `values`. Claim the reach "cure"
only where a maintainer would bet nine to one. `title` and `example` are what plain questions are matched with, and the
example must bring up its note. `cure_when` is a pattern that raises the reach to "cure".

Patterns ignore case, and see an error's message on one line with every kind of quote turned into '. `.*` is a gap of at
most 200 characters. Each needs four characters of plain text, which are looked for first. Of two notes of one reach
that fit, the earlier in the file wins.

{name}, {other}, {library}, {package}, {file}, {path}, {option} and {version} capture a name for the fix. They take no
spaces or shell syntax, so a paste cannot turn the fix into another command. <<compiler>> and the other steps in
phrases.toml expand to the wording for the asker's platform.
"""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec

from knowledge.fixes import Reach

Scope = Literal["own", "others"]


class Note(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    slug: str = ""  # the name of its table
    tool: str = ""  # the name of its file
    title: str
    example: str
    match: tuple[str, ...]  # any one will do
    when: str | None = None  # the paste must hold this too
    unless: str | None = None  # and must not hold this
    scope: Scope | None = None  # whose code the error must be in
    anywhere: bool = False  # so telling that it counts outside the paste's errors too
    fallback: bool = False  # only for an error that no other note or package fits
    values: Mapping[str, str] = {}  # each {value} with the names that it is for; any other name does not fit
    reach: Reach = "likely"
    cure_when: str | None = None
    fix: str
    on: Mapping[str, str] = {}  # the fix for a package manager, toolchain or system
    source: str | None = None  # the vendor's page, source or message that it was checked against

    @property
    def thread_id(self) -> str:
        return f"builtin/{self.slug}"


@cache
def builtin_notes() -> tuple[Note, ...]:
    """In order of precedence within each file."""
    paths = [path for path in files(__package__).joinpath("notes").iterdir() if path.name.endswith(".toml")]
    tools = [name.removesuffix(".toml") for name in sorted(path.name for path in paths)]
    return tuple(read_note(tool, slug) for tool in tools for slug in _tables(tool))


@cache
def read_note(tool: str, slug: str) -> Note:
    """Parses this note alone, since parsing them all takes longer than an answer."""
    note = msgspec.toml.decode(_tables(tool)[slug], type=dict[str, Note])[slug]
    return msgspec.structs.replace(note, slug=slug, tool=tool)


@cache
def _tables(tool: str) -> dict[str, str]:
    """The text of each note in a file, by slug."""
    text = files(__package__).joinpath("notes", f"{tool}.toml").read_text(encoding="utf-8")
    _, *parts = re.split(r'\n(?=\["?([\w+-]+)"?\]\n)', f"\n{text}")
    return dict(zip(parts[::2], parts[1::2], strict=True))


@cache
def phrases() -> dict[str, dict[str, str]]:
    """Steps that several notes share, each worded for every platform."""
    return msgspec.toml.decode(files(__package__).joinpath("phrases.toml").read_bytes(), type=dict[str, dict[str, str]])
