"""The index lags the store during a long import. What was deleted, forgotten or made private must not wait for it."""

from msgspec.structs import replace

from index.extract.records import ThreadRecord
from index.storage.snapshot import Snapshot
from index.storage.view import View
from knowledge.fixes import Fix
from knowledge.pull_requests import fate_of
from knowledge.store import Store
from knowledge.threads import Thread
from knowledge.viewer import Viewer


class LiveView(View):
    """Holds what one index found against the store as it stands now."""

    def __init__(self, store: Store, index: Snapshot, viewer: Viewer) -> None:
        super().__init__(index, viewer)
        self._store = store
        self._is_level = store.threads.revision == index.revision

    def standing(self, record: ThreadRecord) -> ThreadRecord | None:
        """The record, less the errors and fixes of posts that are gone."""
        if self._is_level:
            return super().standing(record)
        if (thread := self.thread(record.key)) is None:
            return None
        numbers = {0, *(post.number for post in thread.posts)}  # 0 is the title
        errors = tuple(error for error in record.errors if error.post_number in numbers)
        passages = [passage for one in record.passages() if (passage := _standing(one, thread))]
        fix = _standing(record.fix, thread) if record.fix else None
        return replace(record, errors=errors, fix=fix, audience=thread.audience).with_passages(passages)

    def thread(self, key: str) -> Thread | None:
        thread = self._store.threads.get(key)
        return thread if thread and self.viewer.may_see(thread.audience) else None

    def change_named(self, url: str) -> str:
        pull = self._store.changes.describe(url)
        return fate_of(pull) if pull else ""


def _standing(fix: Fix, thread: Thread) -> Fix | None:
    """The fix, less the posts that the thread no longer has, or that may no longer be quoted."""
    posts = {(post.number, post.author) for post in thread.posts if post.is_quotable}
    if (fix.post_number, fix.author) not in posts or (fix.joined_post and not thread.post(fix.joined_post)):
        return None
    fix = replace(fix, audience=thread.audience)
    if fix.follow_up and (fix.follow_up.post_number, fix.follow_up.author) not in posts:
        return replace(fix, follow_up=None)
    return fix
