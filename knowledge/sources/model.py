"""What a source yields besides threads."""

from msgspec import Struct

from knowledge.problems import SeenitError
from knowledge.pull_requests import PullRequest, Release
from knowledge.threads import Thread


class Skipped(Struct, frozen=True, kw_only=True):
    """A record or a file that did not become a thread."""

    place: str  # such as "forum.zip: topics/12.json, line 3"
    reason: str  # short and alike for its kind, so that a summary can count by it
    detail: str = ""  # the cause and the remedy
    broken: bool = True  # False when left out on purpose, as a private message is
    foreign: bool = False  # a file of no known kind that only came along in a folder


Item = Thread | PullRequest | Release | Skipped


class ReadOptions(Struct, frozen=True):
    base_url: str | None = None  # the site's address, for formats that do not hold it
    tags: tuple[str, ...] = ()  # if any are given, only threads with one of them are read
    include_private: bool = False  # also read private channels, whose threads then carry an audience


class BadInputError(SeenitError):
    """A file or record cannot be read. Readers raise it, and it reaches their callers as a `Skipped`."""

    def __init__(self, reason: str, detail: str, line: int | None = None) -> None:
        super().__init__(detail)
        self.reason = reason
        self.line = line

    def at(self, place: str) -> Skipped:
        return Skipped(place=f"{place}, line {self.line}" if self.line else place, reason=self.reason, detail=str(self))
