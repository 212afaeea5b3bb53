"""The rows of a database dump in XML, one at a time. `iterparse` would stop at the first colour code in a log."""

import re
from collections.abc import Iterator
from typing import TextIO
from xml.parsers import expat

from knowledge.sources.files.containers import CUT_OFF
from knowledge.sources.limits import MAX_RECORD_SIZE, MAX_XML_NESTING, MEGABYTE
from knowledge.sources.model import BadInputError

Row = dict[str, str]

_CONTROL_REFERENCE = re.compile(r"&#x0*(?:[0-8BCEF]|1[0-9A-F]|D[89A-F][0-9A-F]{2}|FFF[EF]);", re.I)


def xml_rows(text: TextIO, root: str) -> Iterator[tuple[int, Row | BadInputError]]:
    """Each row is parsed by itself: a broken one costs no other, and no entity that the file declares is ever known.

    Raises BadInputError where the file as a whole is at fault.
    """
    strays, closed, line = 0, False, 1
    for line, tag in _tags(text):
        if tag.startswith(("!DOCTYPE", "!ENTITY")):
            raise BadInputError("XML entities", "It declares XML entities or a DTD, which no real dump does.", line)
        if re.match(r"row\s", tag):
            strays = 0
            yield line, _row(tag)
        elif tag.startswith(f"/{root}") or re.match(rf"{root}[^>]*/>", tag):
            closed = True
        elif (strays := strays + (not tag.startswith("/"))) > MAX_XML_NESTING:
            raise BadInputError("nested too deeply", "It has nested elements where a dump has only rows.", line)
    if not closed:
        raise BadInputError("cut off", CUT_OFF, line)


def _row(tag: str) -> Row | BadInputError:
    rows: list[Row] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: rows.append(attributes)
    try:
        parser.Parse("<" + _CONTROL_REFERENCE.sub("", tag.rstrip()))  # Real dumps hold some that XML forbids.
    except expat.ExpatError as error:
        return BadInputError("broken XML", f"The row is not valid XML: {expat.ErrorString(error.code)}.")
    return rows[0] if rows else BadInputError("broken XML", "The row ends before it is complete.")


def _tags(text: TextIO) -> Iterator[tuple[int, str]]:
    """What follows each "<", with its line. XML allows that character nowhere else in a row."""
    line, rest, started = 1, "", False
    while chunk := text.read(max(1 << 16, len(rest))):
        *tags, rest = (rest + chunk).split("<")
        for tag in tags:
            if started:
                yield line, tag
            line, started = line + tag.count("\n"), True
        if len(rest) > MAX_RECORD_SIZE:
            raise BadInputError("too large", f"One row is larger than {MAX_RECORD_SIZE // MEGABYTE} MB.", line)
    if rest.rstrip().endswith(">"):
        yield line, rest
