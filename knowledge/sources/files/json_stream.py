"""JSON records one at a time, from JSON Lines, an array, or documents one after another."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TextIO

import ijson
import msgspec

from knowledge.sources.files.containers import CUT_OFF
from knowledge.sources.limits import MAX_JSON_DEPTH, MAX_RECORD_SIZE, MEGABYTE
from knowledge.sources.model import BadInputError

_CHUNK = 1 << 16
_NOT_BLANK = re.compile(r"[^ \t\r\n\ufeff]")
# What Python and JavaScript write or accept, but at which ijson gives up the whole export. None of it spans a comma.
_LAX_SPELLINGS = (
    (re.compile(r"[\x00-\x1f]"), " "),
    (re.compile("\ufeff"), ""),
    (re.compile(r'"(?<!\\"): ?(?:NaN|-?Infinity)\b'), '":null'),
    (re.compile(r"\\u[dD][c-fC-F]..(?<!\\u[dD][89abAB].{8})(?<!\\.{6})"), "?"),  # the second half of an emoji, alone
)
_LAST_COMMA = re.compile(r"^,(?= *\] *$)")
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def is_json_lines(head: str) -> bool:
    """True also for a single line, and where the first line is broken."""
    lines = [line.strip() for line in head.split("\n", 40)[:40] if line.strip()]
    if not lines or lines[0].startswith("["):
        return False
    if lines[0].startswith("{") and (len(lines) == 1 or lines[0].endswith("}")):
        return True
    return lines[0] != "{" and sum(line.startswith('{"') for line in lines[1:]) * 2 >= max(len(lines) - 1, 1)


def json_lines(text: TextIO) -> Iterator[tuple[int, Any]]:
    """Each record with its line number. A broken line gives a BadInputError in place of its record."""
    number = 0
    while line := text.readline(MAX_RECORD_SIZE + 1):
        number += 1
        if len(line) > MAX_RECORD_SIZE:
            yield number, _too_large()
            while line and not line.endswith("\n"):
                line = text.readline(MEGABYTE)
        elif _NOT_BLANK.search(line):
            try:
                yield number, msgspec.json.decode(line)
            except (ValueError, RecursionError):
                yield from ((number, value) for value in _decode_leniently(line))


def _decode_leniently(line: str) -> Iterator[Any]:
    """Takes raw tabs, half an emoji and records with no line break between them; explains anything else."""
    try:
        yield from JsonStream(io.StringIO(line.strip().replace("\t", "\\t"))).records()
    except BadInputError as error:
        if error.reason == "cut off" and line.endswith("\n"):
            yield BadInputError("broken JSON", "The record ends before it is complete. Each must be on one line.")
        else:
            yield error


def _too_large() -> BadInputError:
    return BadInputError("too large", f"One record is larger than {MAX_RECORD_SIZE // MEGABYTE} MB.")


class JsonStream:
    """Holds only one record of a document at a time. Its methods raise BadInputError."""

    def __init__(self, text: TextIO) -> None:
        self._source = _Source(text)
        self._events = self._parse()

    def records(self) -> Iterator[Any]:
        """The items of top-level arrays, and any other top-level value."""
        for event, value in self._events:
            yield from self._items() if event == "start_array" else [self._value(event, value)]

    def fields(self, streamed: str) -> Iterator[tuple[str, Any]]:
        """Those of the top-level object. The array named `streamed` comes as an iterator, to be used up first."""
        next(self._events)
        for event, name in self._events:
            if event == "end_map":
                return
            event, value = next(self._events)
            yield name, self._items() if (name, event) == (streamed, "start_array") else self._value(event, value)

    def _items(self) -> Iterator[Any]:
        for event, value in self._events:
            if event == "end_array":
                return
            yield self._value(event, value)

    def _value(self, event: str, value: Any) -> Any:
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            builder.event(event, float(value) if isinstance(value, Decimal) else value)
            depth += _DEPTH_CHANGES.get(event, 0)
            if depth > MAX_JSON_DEPTH:
                raise BadInputError("nested too deeply", "The JSON is nested too deeply.")
            if not depth:
                self._source.record_size = 0
                return builder.value
            event, value = next(self._events)

    def _parse(self) -> Iterator[tuple[str, Any]]:
        try:
            yield from ijson.basic_parse(self._source, multiple_values=True)
        except BadInputError:
            raise
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            if self._source.is_blank:
                return
            if self._source.has_ended:
                raise BadInputError("cut off", CUT_OFF) from None
            cause = str(error).partition("\\n")[0].splitlines()[0].rpartition("error: ")[2].rstrip(".")
            raise BadInputError("broken JSON", f"It is not valid JSON: {cause}.") from None


class _Source:
    """Text as the UTF-8 that ijson reads, within the limit on one record."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._held = text, ""
        self.record_size = 0
        self.is_blank, self.has_ended = True, False

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        if self.record_size > MAX_RECORD_SIZE + _CHUNK:
            raise _too_large()
        # ijson starts an unfinished string again with each chunk, so a long record gets larger ones.
        more = self._text.read(max(_CHUNK, min(self.record_size, MEGABYTE)))
        self.record_size += len(more)
        chunk = self._held + more
        end = last_comma if more and (last_comma := chunk.rfind(",")) > 0 else len(chunk)
        chunk, self._held, self.has_ended = chunk[:end], chunk[end:], not chunk
        for spelling, strict in _LAX_SPELLINGS:
            chunk = spelling.sub(strict, chunk)
        chunk = chunk if more else _LAST_COMMA.sub("", chunk)
        self.is_blank = self.is_blank and not chunk.strip()
        return b"" if self.has_ended else chunk.encode(errors="replace") or b" "
