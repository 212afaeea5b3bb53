"""Who may see a thread.

A thread with no audience is for anyone. The audience of a private channel or thread is "PLATFORM:ID". That of a
channel which a whole workspace or server can read is "open:COMMUNITY", with "/CHANNEL" after it where a channel can
have readers from outside. These are stored, so their form stays.
"""

import re
from typing import Self

from msgspec import Struct

_OPEN = "open:"
_CHAT_KEY = re.compile(r"slack\.com/archives/(?P<channel>[^/]+)|discord\.com/channels/(?P<server>[^/]+)")


def open_audience(community: str, channel: str | None = None) -> str:
    """`community` is "slack", "discord:SERVER" or the like."""
    return f"{_OPEN}{community}/{channel}" if channel else f"{_OPEN}{community}"


def is_private(audience: str | None) -> bool:
    """Whether it is a private channel, a private thread or a direct message, and not a community's open channels."""
    return audience is not None and not audience.startswith(_OPEN)


def audience_by_link(key: str) -> str | None:
    """The widest audience that a thread with this key can have had."""
    if key.startswith("matrix.to#/"):
        return open_audience("matrix", key.split("/")[1])
    if not (found := _CHAT_KEY.match(key)):
        return None
    if found["server"] == "@me":
        return "discord:@me"
    return open_audience("slack", found["channel"]) if found["channel"] else open_audience(f"discord:{found['server']}")


def _community(audience: str) -> str:
    return audience if is_private(audience) else audience.partition("/")[0]


class Viewer(Struct, frozen=True):
    """Whoever a reply or a page is for."""

    audiences: frozenset[str] = frozenset()
    sees_all: bool = False
    sees_open: bool = False  # the open channels of every community

    @classmethod
    def of(cls, *audiences: str | None) -> Self:
        """A member, who reads all of a community's open channels and not just one."""
        return cls(frozenset(map(_community, filter(None, audiences))))

    def may_see(self, audience: str | None) -> bool:
        if audience is None or self.sees_all or (self.sees_open and not is_private(audience)):
            return True
        return audience in self.audiences or _community(audience) in self.audiences


PUBLIC = Viewer()
MEMBER = Viewer(sees_open=True)
MAINTAINER = Viewer(sees_all=True)
