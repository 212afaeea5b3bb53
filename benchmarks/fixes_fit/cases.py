"""The labelled threads that the fix model is fitted and scored on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from benchmarks.data import LABELS, archives, read_threads, rows
from knowledge.fixes.conversation.features import Table, feature_table
from knowledge.fixes.conversation.reading import Conversation, read_conversation
from knowledge.threads import Thread

COMMUNITIES = ("monero", "slicer", "urho3d")


@dataclass(frozen=True)
class Case:
    community: str
    origin: str  # "marks", "questions", or the name of a file in labels/
    number: int  # the thread's, in its community
    thread: Thread
    posts: tuple[int, ...]  # the numbers of the posts that hold a fix
    best: int | None  # the one to quote, where the label says

    @property
    def is_fair_sample(self) -> bool:
        """Chosen neither for being solved nor for being hard."""
        return self.origin not in ("marks", "fixes-doubtful")

    @property
    def unmarked_thread(self) -> Thread:
        """So that a figure shows inference alone."""
        return replace(self.thread, posts=tuple(replace(post, accepted=False) for post in self.thread.posts))

    @cached_property
    def conversation(self) -> Conversation:
        return read_conversation(self.thread)

    @cached_property
    def table(self) -> Table:
        return feature_table(self.conversation)


def load(data: Path) -> list[Case]:
    """A label whose thread the archive lacks is passed over."""
    cases = list(_marks(data))
    for community, archive in archives(data).items():
        if community in COMMUNITIES:
            threads = read_threads(archive, community)
            cases += _questions(data, community, threads)
            cases += _labels(community, threads)
    return cases


def _marks(data: Path) -> Iterator[Case]:
    files = list(data.glob("fixes/threads.jsonl*"))
    threads = read_threads(files[0], "urho3d") if files else {}
    for row in rows(data / "fixes/accepted.jsonl"):
        yield Case("urho3d", "marks", int(row["id"]), threads[row["id"]], tuple(row["posts"]), row["posts"][0])


def _questions(data: Path, community: str, threads: dict[str, Thread]) -> Iterator[Case]:
    fixes: dict[str, set[int]] = {}
    for question in rows(data / f"questions/{community}.jsonl"):
        for number, posts in question["same"].items():
            fixes.setdefault(number, set()).update(posts)
    for number, posts in fixes.items():
        if number in threads:
            yield Case(community, "questions", int(number), threads[number], tuple(sorted(posts)), None)


def _labels(community: str, threads: dict[str, Thread]) -> Iterator[Case]:
    for path in sorted(LABELS.glob("fixes/fixes*.jsonl")):
        for row in rows(path):
            if row["community"] == community and row["id"] in threads:
                posts = tuple(row["posts"])
                yield Case(community, path.stem, int(row["id"]), threads[row["id"]], posts, posts[0] if posts else None)
