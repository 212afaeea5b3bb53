"""The index lags the store during a long import. What was deleted, forgotten or made private must not wait for it."""

from msgspec.structs import replace

from index.cards import Card
from index.results import Match
from index.snapshot import Audiences, Snapshot, is_visible
from knowledge.addresses import address_key
from knowledge.fixes import Fix, follow
from knowledge.store import Store
from knowledge.threads import Thread


class Screen:
    """Holds what one index found against the store as it stands now."""

    def __init__(self, store: Store, index: Snapshot, audiences: Audiences) -> None:
        self._threads, self._index, self._audiences = store.threads, index, audiences
        self._is_level = store.threads.revision == index.revision

    def shows(self, card: Card) -> bool:
        return self._is_level or self._thread(card.key) is not None

    def standing(self, card: Card) -> Card | None:
        """The card, less the errors and the fix of posts that are gone."""
        if self._is_level:
            return card if is_visible(card, self._audiences) else None
        thread = self._thread(card.key)
        if thread is None:
            return None
        numbers = {0, *(post.number for post in thread.posts)}  # 0 is the title
        errors = tuple(error for error in card.errors if error.post_number in numbers)
        return replace(card, errors=errors, fix=_standing(card.fix, thread))

    def passed(self, match: Match) -> Match | None:
        if self._is_level:
            return match
        thread = self._thread(match.key)
        if thread is None:
            return None
        fix = _standing(match.fix, thread)
        if fix and fix.leads_to:
            fix = follow(fix, self._fix_at)
        return replace(match, fix=fix, audience=thread.audience)

    def _thread(self, key: str) -> Thread | None:
        thread = self._threads.get(key)
        return thread if thread and is_visible(thread, self._audiences) else None

    def _fix_at(self, url: str) -> Fix | None:
        key = address_key(url)
        card, thread = self._index.card(key, self._audiences), self._thread(key)
        return _standing(card.fix, thread) if card and thread else None


def _standing(fix: Fix | None, thread: Thread) -> Fix | None:
    """The fix, less the posts that the thread no longer has."""
    posts = {(post.number, post.author) for post in thread.posts}
    if fix is None or (fix.post_number, fix.author) not in posts:
        return None
    if fix.follow_up and (fix.follow_up.post_number, fix.follow_up.author) not in posts:
        return replace(fix, follow_up=None)
    return fix
