"""How the fixes for one error were received. A vote belongs to the words that were shown."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from knowledge.fixes.model import Fix

VOTED_DOWN = -2  # from here on a fix is no answer


class Vote(NamedTuple):
    thread_key: str
    fix_id: str  # empty where only a link was shown, or the text is not known
    net: int  # those for it less those against it
    is_veto: bool = False

    def is_on(self, fix: Fix) -> bool:
        """An id ends in the digest of its words, which outlasts a post's number."""
        return not self.fix_id or fix.is_named_by(self.fix_id) or fix.id.endswith(self.fix_id[-9:])

    def is_on_post_of(self, fix: Fix) -> bool:
        return fix.kind == "thread" and self.fix_id.startswith(f"{fix.key} {fix.post_number}:")


class Reception:
    def __init__(self, votes: Iterable[Vote] = ()) -> None:
        self._votes: dict[str, list[Vote]] = defaultdict(list)
        self.by_thread: dict[str, int] = Counter()
        for vote in votes:
            self._votes[vote.thread_key].append(vote)
            self.by_thread[vote.thread_key] += vote.net

    def of(self, fix: Fix) -> int:
        return sum(vote.net for vote in self._votes.get(fix.key, ()) if vote.is_on(fix))

    def vetoes(self, fix: Fix) -> bool:
        """A moderator took it out, and with it the rest of its post."""
        return any(one.is_veto and (one.is_on(fix) or one.is_on_post_of(fix)) for one in self._votes.get(fix.key, ()))

    def vetoes_thread(self, key: str) -> bool:
        return any(vote.is_veto for vote in self._votes.get(key, ()))


NO_VOTES = Reception()
