"""The rows of a plain-text PostgreSQL dump, read with no database server."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TextIO

from knowledge.sources.files.containers import CUT_OFF, PlainFile
from knowledge.sources.limits import MAX_RECORD_SIZE, MEGABYTE
from knowledge.sources.model import BadInputError
from knowledge.text.decoding import open_text

Row = dict[str, str]  # without its nulls

_COPY = re.compile(r'COPY (?:"?public"?\.)?(\S+) \((.*)\) FROM stdin;')
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def rows(entry: PlainFile, wanted: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Row]]:
    """The wanted columns of the wanted tables, as far as the dump has them. Raises BadInputError."""
    text = open_text(entry.stream, entry.encoding)
    text.reconfigure(newline=None)
    lines = _lines(text)
    is_open = False  # pg_dump says where it starts and where it ends
    for _, line in lines:
        if line.startswith(("-- Dumped ", "-- PostgreSQL database dump complete")):
            is_open = line.startswith("-- Dumped ")
        if line.startswith("INSERT INTO public."):
            raise BadInputError("unknown format", "Its rows are INSERT statements. Dump it again without `--inserts`.")
        if not (copy := _COPY.match(line)):
            continue
        table, columns = copy[1].strip('"'), [name.strip('" ') for name in copy[2].split(",")]
        places = [(name, columns.index(name)) for name in wanted.get(table, ()) if name in columns]
        for number, line in lines:
            if line.startswith("\\.") and not line[2:].strip():
                break
            if not places or line == "\n":
                continue
            cells = line.removesuffix("\n").split("\t")
            if len(cells) == len(columns):
                yield table, {name: _unescaped(cells[at]) for name, at in places if cells[at] != "\\N"}
            elif len(line) > MAX_RECORD_SIZE:
                raise BadInputError("too large", f"One row is larger than {MAX_RECORD_SIZE // MEGABYTE} MB.", number)
            elif line.endswith("\n"):
                detail = f"A row of {table} has {len(cells)} of its {len(columns)} columns. Import the unedited backup."
                raise BadInputError("damaged", detail, number)
        else:
            raise BadInputError("cut off", CUT_OFF)
    if is_open:
        raise BadInputError("cut off", CUT_OFF)


def _lines(text: TextIO) -> Iterator[tuple[int, str]]:
    """Of a line past the limit, only the start."""
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_SIZE + 1), ""), 1):
        yield number, line
        while line and not line.endswith("\n"):
            line = text.readline(MEGABYTE)


def _unescaped(cell: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), cell) if "\\" in cell else cell
