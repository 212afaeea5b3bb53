"""The labelled and unlabelled threads that the fix model is fitted and scored on."""

import json
from dataclasses import dataclass
from pathlib import Path

import msgspec

from knowledge.fixes.features import Conversation, read_conversation
from knowledge.sources.model import ReadOptions
from knowledge.sources.reading import read_path
from knowledge.threads import Thread

COMMUNITIES = ("monero", "slicer", "urho3d")
BASE_URLS = {"urho3d": "https://discourse.urho3d.io"}
LABELS = Path(__file__).parent.parent / "labels"


@dataclass(frozen=True)
class Case:
    community: str
    origin: str  # the file or folder of its label: "fixes", "fixes-held-back", "questions" or "marks"
    conversation: Conversation
    posts: tuple[int, ...]  # the numbers of the posts that hold a fix
    best: int | None  # the one to quote, where the label says

    @property
    def thread(self) -> Thread:
        return self.conversation.thread


def load(data: Path, cache: Path | None) -> tuple[list[Case], dict[str, list[Conversation]]]:
    """The labelled cases, and by community every other thread that has a reply."""
    unmarked = _threads(data / "fixes/threads.jsonl.gz", "marked", cache)
    cases = [
        Case("urho3d", "marks", read_conversation(unmarked[row["id"]]), tuple(row["posts"]), row["posts"][0])
        for row in _rows(data / "fixes/accepted.jsonl")
    ]
    unlabelled = {}
    for community in COMMUNITIES:
        threads = _threads(next(data.glob(f"archives/{community}.*")), community, cache)
        same: dict[str, set[int]] = {}
        for question in _rows(data / f"questions/{community}.jsonl"):
            for thread_id, posts in question["same"].items():
                same.setdefault(thread_id, set()).update(posts)
        for thread_id, posts in same.items():
            cases.append(Case(community, "questions", read_conversation(threads[thread_id]), tuple(posts), None))
        for path in sorted(LABELS.glob("fixes*.jsonl")):
            for row in _rows(path):
                if row["community"] == community:
                    conversation, posts = read_conversation(threads[row["id"]]), tuple(row["posts"])
                    cases.append(Case(community, path.stem, conversation, posts, posts[0] if posts else None))
        labelled = {case.thread.id for case in cases if case.community == community}
        unlabelled[community] = [
            read_conversation(thread) for key, thread in threads.items() if key not in labelled and thread.reply_count
        ]
    return cases, unlabelled


def _rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def _threads(archive: Path, name: str, cache: Path | None) -> dict[str, Thread]:
    saved = cache / f"{name}.msgpack" if cache else None
    if saved and saved.exists():
        threads = msgspec.msgpack.decode(saved.read_bytes(), type=list[Thread])
    else:
        options = ReadOptions(base_url=BASE_URLS.get(name))
        threads = [thread for thread in read_path(archive, options) if isinstance(thread, Thread)]
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_bytes(msgspec.msgpack.encode(threads))
    return {(thread.url or thread.id).rstrip("/").rsplit("/", 1)[-1]: thread for thread in threads if thread.posts}
