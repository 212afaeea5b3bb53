"""Whole threads for people other than maintainers. The policy on harmful advice holds for every post of them."""

from msgspec.structs import replace

from bot.core.archive import Archive
from bot.core.visibility import LiveView
from knowledge.notes.builtin import builtin_threads
from knowledge.threads import Post, Thread
from knowledge.viewer import Viewer


class ThreadReader:
    """Uses the CPU, so call it off the event loop."""

    def __init__(self, archive: Archive, viewer: Viewer) -> None:
        self.view = LiveView(archive.store, archive.index(), viewer)

    def find(self, key: str) -> Thread | None:
        """A private thread looks just like one that does not exist."""
        return self.view.thread(key) or next((note for note in builtin_threads() if note.key == key), None)

    def title(self, title: str) -> str:
        return "A thread whose title is left out" if self.view.harm_in(title) else title

    def post(self, thread: Thread, post: Post) -> Post:
        is_projects = thread.kind in ("builtin", "note", "page", "change") or post.staff or post.approved
        if is_projects or not (harm := self.view.harm_in(post.body)):
            return post
        return replace(post, body=f"(This post is left out: it may hold advice that {harm}.)", url=None, accepted=False)
