"""What every live source offers, and how it fails."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, Protocol, runtime_checkable

from msgspec import Struct

from knowledge.problems import SeenitError
from knowledge.pull_requests import PullRequest
from knowledge.sources.model import Skipped
from knowledge.sources.pages.names import PageFormat
from knowledge.threads import Thread

Order = Literal["last changed first", "oldest first", "solved"]  # Only a forum is asked for the last.


class SourceError(SeenitError):
    """The sync cannot go on. What it stored so far is kept."""


class BadReplyError(SourceError):
    """One address gives an unusable reply. Others may still work."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class ForbiddenError(SourceError):
    """The key or token may not read this."""


class RefusedError(BadReplyError):
    """The site will not serve this request, however often it is made."""


class MissingError(RefusedError):
    """There is nothing at this address, or nothing that we may see."""


class Listed(Struct, frozen=True):
    """A line of a source's list."""

    number: int
    stamp: str | None = None  # changes whenever the list shows that the thread has
    changed_at: datetime | None = None  # None for what stands out of order, as a pinned topic does
    record: Any = None  # what the list gave, where that saves a request
    is_thread: bool = True  # GitHub lists pull requests among its issues


class PullRequestRead(Struct, frozen=True):
    pull: PullRequest
    thread: Thread | None  # if it is merged and quotes an error

    @property
    def key(self) -> str:
        return self.pull.key


Result = Thread | PullRequestRead | Skipped


class Batch(Struct, frozen=True):
    entries: list[Listed]
    next: str | None  # the position of the next page; None on the last
    part: str = ""  # where the list is made of several, which may overlap


class LiveSource(Protocol):
    """Every method raises SourceError."""

    @property
    def url(self) -> str: ...

    @property
    def thread_prefix(self) -> str | None:
        """Every thread whose URL starts so belongs to this source. None where the URL does not tell."""

    async def size(self) -> int | None:
        """Roughly how many lines the list has, for a progress bar."""

    async def page(self, order: Order, position: str | None) -> Batch: ...

    async def keys_in_no_list(self) -> list[str]:
        """Of threads that the source may have although its list leaves them out. A full pass asks for each."""

    async def read(self, listed: Listed) -> Result:
        """The whole thread, given no more than its number. What is skipped and not broken must not be kept."""


class ListedPage(Struct, frozen=True):
    url: str
    path: str  # within the source
    stamp: str  # changes whenever the list shows that the page has


class PageList(Struct, frozen=True):
    pages: list[ListedPage]
    is_whole: bool  # If not, a page that it lacks may still be there.


class PageText(Struct, frozen=True):
    data: bytes
    format: PageFormat


@runtime_checkable
class PageSource(Protocol):
    """A project's docs. Every method raises SourceError."""

    @property
    def url(self) -> str: ...

    async def listing(self) -> PageList: ...

    async def read(self, page: ListedPage) -> PageText | None:
        """None if it is gone, or is no page."""


class Repeats:
    """Notices a list that gives the same lines under ever new page numbers, and so would never end."""

    def __init__(self, place: str) -> None:
        self._place = place
        self._seen: set[int] = set()

    def check(self, lines: Sequence[object], part: str = "") -> None:
        sign = hash((part, frozenset(map(repr, lines))))
        if lines and sign in self._seen:
            message = f"{self._place} gives the same page again and again. Check for a cache that ignores queries."
            raise RefusedError("unexpected reply", message)
        self._seen.add(sign)


def left_out(place: str, reason: str) -> Skipped:
    return Skipped(place=place, reason=reason, broken=False)
