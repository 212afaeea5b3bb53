"""A maintainer's note makes its own line an error."""

from functools import lru_cache

from msgspec.structs import replace

from knowledge.errors import FoundError, read_errors
from knowledge.errors.prose import is_personal, is_prose
from knowledge.errors.teaching import NO_LESSONS, taught

_FEWEST_WORDS, _FEWEST_PLAIN_WORDS = 2, 4
_LONGEST_LINE = 1000


@lru_cache(maxsize=4096)
def own_line(body: str) -> str | None:
    """The one line that a note is for, where no error would be read in it otherwise."""
    lines = [line.strip() for line in body.splitlines() if line.strip() and not line.startswith("```")]
    if len(lines) != 1 or len(line := lines[0]) > _LONGEST_LINE or is_personal(line) or line.endswith("?"):
        return None
    if len(line.split()) < (_FEWEST_PLAIN_WORDS if is_prose(line) else _FEWEST_WORDS):
        return None
    return line if all(error.role == "warning" for error in read_errors(body, lessons=NO_LESSONS)) else None


def errors_of_note(body: str) -> list[FoundError]:
    """As they are read once the note is saved."""
    line = own_line(body)
    return read_errors(body, lessons=replace(taught(), noted=(line,)) if line else None)
