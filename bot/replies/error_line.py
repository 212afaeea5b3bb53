"""Shortens an error line from its least telling parts, since what went wrong usually stands at its end."""

import re

from bot.replies.model import clip, one_line

_READ_LENGTH = 8000
_COMFORTABLE_LENGTH = 120  # three lines on a phone
_LINKER_OFFSET = re.compile(r":?\(\.[a-z][^\s()]*+\)(?=:)")
_PATH = re.compile(r"""(?<![^\s'"`(=])(?:[A-Za-z]:)?+[\w.+~-]*+(?:[/\\]++[\w.+@~-]++){3,}+""")
_SEPARATOR = re.compile(r"([/\\]+)")
_LOCATION = re.compile(r"(?:[^\s:]*[./\\][^\s]*: )+")


def _last_two_parts(path: re.Match[str]) -> str:
    return "…" + "".join(_SEPARATOR.split(path[0])[-4:])


def error_line(text: str, length: int) -> str:
    """A short line stays as it is. A long one loses the linker's offsets and its folders, then where it happened."""
    text = one_line(text, _READ_LENGTH)
    if len(text) > min(length, _COMFORTABLE_LENGTH):
        text = _PATH.sub(_last_two_parts, _LINKER_OFFSET.sub("", text)).removeprefix(": ")
    if len(text) > length and (location := _LOCATION.match(text[:length])):
        text = text[location.end() :]
    return clip(text, length)
