"""Structured files of kinds that are not read. Taken for a log, one would be stored whole, secrets and all."""

import csv
import io
import re
from itertools import islice

from knowledge.sources.model import BadInputError

_CONVERT = "Convert its threads to JSON Lines, as docs/json.md shows."
_AS_JSON = "Export the chat again as JSON."
# Each kind, the start of its text, the end of its name, and the remedy.
_KINDS = (
    ("a PostgreSQL archive", r"PGDMP", "", "Turn it into SQL with `pg_restore -f dump.sql`, and import that."),
    ("a chat export in text", r"={20,}\nGuild: ", "", _AS_JSON),
    ("a chat export in HTML", r"<[\s\S]*(?:chatlog__|mx_EventTile|mx_RoomView)", "", _AS_JSON),
    ("a forum's page, and not Discourse's", r"<[\s\S]*schema\.org/DiscussionForumPosting", "", _CONVERT),
    (
        "an SQL dump",
        r"(?:(?:--|/\*).*\n|\n)*+"
        r"(?:-- MySQL dump|(?:CREATE|DROP) TABLE |INSERT INTO |PRAGMA |BEGIN TRANSACTION;|SET \w+ ?=.*;)",
        "sql",
        _CONVERT,
    ),
    ("a script with data in it", r"(?:(?:var|let|const) |window\.)[\w.]+ ?= ?[\[{]", "", _CONVERT),
    ("rich text", r"\{\\rtf", "rtf", "Save it as plain text."),
    ("YAML", r"%YAML|(?:---\n)?(?:[a-z_]+:\n *)?- [a-z_]+: .*\n +[a-z_]+:", "ya?ml", _CONVERT),
    ("a table", r"(?!)", "[ct]sv", _CONVERT),
    ("a file of settings", r"(?!)", "toml|ini|env", "Import only archives, logs and docs."),
)
_COLUMN_NAME = re.compile(r"[A-Za-z_][\w ()./#-]{0,40}")


def refuse_foreign(head: str, name: str) -> None:
    """Raises BadInputError for a file that starts or is named like one."""
    for kind, start, ending, remedy in _KINDS:
        is_named_so = ending and re.search(rf"\.(?:{ending})$", name, re.I)
        if is_named_so or re.match(start, head) or (kind == "a table" and _is_table(head)):
            raise BadInputError("unknown format", f"It is {kind}, which seenit does not read. {remedy}")


def _is_table(head: str) -> bool:
    """A row of three names or more, and rows of as many cells below it."""
    for delimiter in ",;\t":
        names, *rows = filter(
            None, islice(csv.reader(io.StringIO(head[:60_000].replace("\r", "")), delimiter=delimiter), 6)
        )
        is_header = len(names) > 2 and all(map(_COLUMN_NAME.fullmatch, names))
        if is_header and rows and all(len(row) == len(names) for row in rows[:-1] or rows):
            return True
    return False
